"""The ways a service says no. Pages, the API and the command line each show these in their own form."""

from typing import Any


class Refusal(Exception):
    """A request that cannot be done, with a message fit to show to the person who made it."""

    status = 400

    def __init__(self, code: str, message: str, field: str | None = None, **details: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.field = field
        self.details = details

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, Any]:
        named = {"field": self.field} if self.field else {}
        return {"error": {"code": self.code, "message": self.message, **named, **self.details}}


class SignInRequired(Refusal):
    """A page leads to the sign-in form, and back."""

    status = 401


class PlanRefusal(Refusal):
    """The account's plan, or what is left of its solves, does not cover this."""

    status = 402


class Conflict(Refusal):
    """The request was sound, but the thing it names has moved on."""

    status = 409


class TooLarge(Refusal):
    status = 413


class RateLimited(Refusal):
    """`details["retry_after"]` holds the seconds to wait."""

    status = 429


class Unavailable(Refusal):
    """Nothing is wrong with the request, and it may be sent again."""

    status = 503
