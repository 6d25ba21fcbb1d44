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
