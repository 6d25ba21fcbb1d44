from typing import cast

from django.http import HttpRequest

from trainer.accounts.models import User


def signed_in(request: HttpRequest) -> User:
    """The user of a view that already requires one, typed as such."""
    return cast(User, request.user)
