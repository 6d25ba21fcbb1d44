"""When two usernames are the same name. Python decides, as SQLite folds only ASCII and PostgreSQL goes by locale."""

import unicodedata

from django.db import models

NAME_TAKEN = "An account with that name already exists."


def fold(name: str) -> str:
    """The form that a name has in any letter case, width or way of composing its accents."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name.strip()).casefold())


class FoldedNameField(models.TextField):
    """Follows `username`, in bulk inserts too."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        folded = fold(model_instance.serializable_value("username"))
        setattr(model_instance, self.attname, folded)
        return folded
