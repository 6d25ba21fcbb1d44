from collections.abc import Callable
from contextlib import suppress

from django.contrib.auth.models import AnonymousUser
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from trainer.accounts.models import User
from trainer.core.errors import Refusal
from trainer.core.middleware import refuse


class TimeZoneMiddleware:
    """Pages show times in the player's zone. The API always speaks UTC."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/") or not request.user.is_authenticated:
            return self.get_response(request)
        with timezone.override(request.user.zone):
            return self.get_response(request)


class AccountDeleted(Refusal):
    status = 401


class DeletedAccountMiddleware:
    """A request that its own account's deletion overtakes may fail at any row. That is no fault of ours."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        with suppress(Error):  # With the database down, the first error is the one to report.
            user = request.user
            if user.is_authenticated and not User.objects.filter(pk=user.pk, closed_at=None).exists():
                request.user = AnonymousUser()
                return refuse(request, AccountDeleted("account_deleted", "This account has just been deleted."))
        return None
