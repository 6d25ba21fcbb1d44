from django.db import connection

from trainer.accounts.models import User


def lock_player(user_id: int | None) -> None:
    """Takes turns with the player's other requests, and with workers, until the transaction ends."""
    if user_id and connection.features.has_select_for_update:  # SQLite's transactions take turns as it is
        list(User.objects.select_for_update(no_key=True).filter(pk=user_id).values_list("pk"))
