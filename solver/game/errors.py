"""Errors for input that cannot be read, or that no game allows."""

from typing import Any

_SHOWN_LENGTH = 30


class InputError(ValueError):
    """Bad input. `code` is stable for programs, and `field` names the request field at fault."""

    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        super().__init__(code, message, field)
        self.code = code
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, Any]:
        error = {"code": self.code, "message": self.message}
        if self.field:
            error["field"] = self.field
        return {"error": error}


class MalformedInputError(InputError):
    """The text or JSON could not be read."""


class IllegalInputError(InputError):
    """It was read, but the rules do not allow it."""


def quoted(value: object) -> str:
    """A user's value, made short and printable enough for a one-line message."""
    text = str(value)
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:_SHOWN_LENGTH])
    return f"'{shown}…'" if len(text) > _SHOWN_LENGTH else f"'{shown}'"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def either(choices: Any) -> str:
    """'a, b or c'."""
    *rest, last = map(str, choices)
    return f"{', '.join(rest)} or {last}" if rest else last
