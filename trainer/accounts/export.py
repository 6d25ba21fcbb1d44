"""Everything that an account holds, as one JSON file.

Each app lists its tables as `TABLES` in a module `personal_data`. Nothing is exported unless it is listed there, and a
test fails for a table that holds an account's rows and is not.
"""

import base64
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from typing import Any

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model, Q
from django.http import StreamingHttpResponse
from django.utils.module_loading import module_has_submodule

from trainer.accounts.models import User
from trainer.core import ratelimit

ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Exported:
    """The rows of `model` that the lookup `by` ties to the player."""

    model: type[Model]
    _: KW_ONLY
    by: str
    only: Q | None = None  # where some of them are not the player's to see
    without: Sequence[str] = ()  # secrets, hidden cards and other people's data
    more: Callable[[Any], dict[str, Any]] | None = None  # values to add to a row
    related: Sequence[str] = ()  # the relations that `more` reads
    name: str = ""  # for a table that is listed twice

    @property
    def title(self) -> str:
        return self.name or self.model._meta.label_lower

    def rows(self, user: User) -> Iterator[dict[str, Any]]:
        fields = [field for field in self.model._meta.concrete_fields if field.name not in self.without]
        table = self.model._base_manager.order_by("pk")
        # Ids first, so that no cursor stays open while a slow client reads.
        ids = list(table.filter(self.only or Q(), **{self.by: user.pk}).values_list("pk", flat=True))
        if self.related:
            table = table.select_related(*self.related)
        for start in range(0, len(ids), ROWS_AT_ONCE):
            for row in list(table.filter(pk__in=ids[start : start + ROWS_AT_ONCE])):
                values = {field.name: field.value_from_object(row) for field in fields}
                yield values | (self.more(row) if self.more else {})


@dataclass(frozen=True)
class Withheld:
    """A table that goes with the account but has nothing for its player, and why."""

    model: type[Model]
    reason: str


def listed_tables() -> list[Exported | Withheld]:
    return [
        table
        for app in apps.get_app_configs()
        if app.module and module_has_submodule(app.module, "personal_data")
        for table in import_module(f"{app.name}.personal_data").TABLES
    ]


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return base64.b64encode(o).decode() if isinstance(o, bytes | memoryview) else super().default(o)


def _text(user: User) -> Iterator[str]:
    yield '{"format": "setwise-account", "version": 1'
    for table in listed_tables():
        if isinstance(table, Exported):
            yield f",\n{json.dumps(table.title)}: ["
            for index, row in enumerate(table.rows(user)):
                yield ("," if index else "") + "\n  " + json.dumps(row, cls=_Encoder, ensure_ascii=False)
            yield "]"
    yield "}\n"


def download(user: User) -> StreamingHttpResponse:
    ratelimit.EXPORTS.check(user)
    headers = {"Content-Disposition": 'attachment; filename="setwise-account.json"', "Cache-Control": "no-store"}
    return StreamingHttpResponse(_text(user), content_type="application/json", headers=headers)
