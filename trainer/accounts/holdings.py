"""The tables that hold an account's rows: all that a deletion of the user would cascade to, in any app."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import CASCADE, Model, QuerySet

from trainer.accounts.models import User


class Holding(NamedTuple):
    model: type[Model]
    lookup: str  # from the model to the user

    def rows_of(self, user_id: int) -> QuerySet:
        return self.model._base_manager.filter(**{self.lookup: user_id}).order_by()


def _children(model: type[Model]) -> Iterator[Holding]:
    for relation in model._meta.get_fields(include_hidden=True):
        if getattr(relation, "on_delete", None) is CASCADE and isinstance(relation.related_model, type):
            yield Holding(relation.related_model, relation.remote_field.name)  # type: ignore[union-attr]


def _branch(holding: Holding, above: frozenset[type[Model]]) -> Iterator[Holding]:
    above |= {holding.model}
    for child in _children(holding.model):
        if child.model not in above:
            yield from _branch(Holding(child.model, f"{child.lookup}__{holding.lookup}"), above)
    yield holding


def branches() -> list[list[Holding]]:
    """For each table that refers to the user, all that hangs from it, children first, and then the table itself."""
    return [list(_branch(child, frozenset({User}))) for child in _children(User)]


def held_models() -> set[type[Model]]:
    return {holding.model for branch in branches() for holding in branch}


def count_rows(user_id: int) -> dict[type[Model], int]:
    """How many rows of each table go with the account. A row that is reached in two ways counts once."""
    ids = defaultdict(list)
    for branch in branches():
        for holding in branch:
            ids[holding.model].append(holding.rows_of(user_id).values("pk"))
    counts = {model: first.union(*others).count() for model, (first, *others) in ids.items()}
    return {model: count for model, count in counts.items() if count}
