"""What the other apps' migrations need to read the rows of release 1.0.0."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db import migrations

import solver
from solver import Result
from trainer.analysis.store import fields_of

_PRICES = {
    "pineapple": {"14": 9.3},
    "progressive": {"14": 8.3, "15": 13.6, "16": 19.4, "17": 25.4},
    "ultimate": {"14": 7.7, "15": 14.2, "16": 24.4, "17": 45.1},
    "jokers": {"14": 2.8, "15": 14.0, "16": 34.4, "17": 77.7},
    "deuce": {"14": 5.7, "15": 11.2},
    "classic": {"13": 11.3},
    "taiwanese": {},
}
_BATCH = 200


def prices_of(format_key: str, house: Mapping[str, Any] | None) -> dict[str, float]:
    return _PRICES[format_key] | (house or {}).get("fantasy_values", {})


def key_of(request: Mapping[str, Any]) -> str:
    return solver.parse_request(request).position.key()


def result_of(reply: Mapping[str, Any]) -> Result:
    request = reply["request"]
    return Result.from_json({**reply, "fantasy_values": prices_of(request["format"], request.get("house"))})


def stored(apps: Any, result: Result, *, imported: bool = False) -> Any:
    """1.0.0 did not record whether figures were a solver's whole reply, so none of them is taken for one."""
    fields = fields_of(result, imported=imported, derived=True)
    return apps.get_model("analysis", "Analysis").objects.get_or_create(identity=fields["identity"], defaults=fields)[0]


def each(rows: Any) -> Iterator[Any]:
    """In batches, so that the rows may be changed on the way."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk")[:_BATCH]):
        last = batch[-1].pk
        yield from batch


def converting(convert: Any) -> migrations.RunPython:
    def run(apps: Any, editor: Any) -> None:
        convert(apps)
        editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending

    return migrations.RunPython(run)
