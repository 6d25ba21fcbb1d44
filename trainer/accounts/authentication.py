from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from rest_framework import authentication, exceptions

from trainer.accounts import services
from trainer.accounts.models import ApiToken, User


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token ...`, checked against stored digests."""

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = services.use_token(key)
        if token is None:
            raise exceptions.AuthenticationFailed("That token is wrong or has been revoked.", "bad_token")
        return token.user, token


class PasswordBackend(AuthenticationBackend):
    """allauth's sign-in, with names matched alike on every database."""

    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> User:
        if user := super().authenticate(request, **credentials):
            return user
        # allauth's own backend is listed next, for the sessions that name it. It must not try the password again.
        raise PermissionDenied

    def _authenticate_by_username(self, username: str, password: str) -> User | None:
        return next((user for user in services.users_named(username) if self._check_password(user, password)), None)
