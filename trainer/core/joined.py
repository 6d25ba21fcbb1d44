"""A query that is written once, for the busiest request. The ORM takes ten times as long to write one as to run it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import Model


class Joined:
    """`Joined("FROM {q} JOIN {s} ON ...", q=Question, s=Spot)` gives a question and a spot for each row."""

    def __init__(self, clauses: str, *, also: str = "", **models: type[Model]) -> None:
        """The value of `also`, an expression, follows the models."""
        self._models = models
        columns = [f'{alias}."{field.column}"' for alias, model in models.items() for field in model._meta.fields]
        tables = {alias: f"{model._meta.db_table} {alias}" for alias, model in models.items()}
        self._sql = f"SELECT {', '.join(filter(None, [*columns, also]))} {clauses.format(**tables)}"

    def rows(self, *parameters: object) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(self._sql, parameters)  # type: ignore[arg-type]
            return [tuple(self._read(list(row))) for row in cursor.fetchall()]

    def _read(self, row: list[Any]) -> Iterator[Any]:
        for at, convert, column in self._converters:
            row[at] = convert(row[at], column, connection)
        for model in self._models.values():
            count = len(model._meta.fields)
            yield model.from_db(connection.alias, [], row[:count])
            del row[:count]
        yield from row

    @cached_property
    def _converters(self) -> list[tuple[int, Any, Any]]:
        columns = [field.cached_col for model in self._models.values() for field in model._meta.fields]
        return [
            (at, convert, column)
            for at, column in enumerate(columns)
            for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        ]
