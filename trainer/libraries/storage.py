"""Writing solved openings into a library's rows. Callers hold a transaction."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.db.models import F
from django.utils import timezone

from solver.study.themes import theme_bits, themes_of
from trainer.libraries.figures import pack_estimates
from trainer.libraries.models import Candidate, Library, Opening
from trainer.libraries.patterns import tags_of
from trainer.libraries.records import Heading, SolvedOpening, seat_of

_BATCH = 500
_REPLACED = [
    "number",
    "themes",
    "patterns",
    "best_board",
    "ev",
    "gap",
    "engine",
    "effort",
    "seed",
    "notes",
    "estimates",
]


def heading_fields(heading: Heading) -> dict[str, Any]:
    return {
        "name": heading.name,
        "format": heading.rules.format.key,
        "house": heading.rules.house(),
        "fantasy_values": heading.fantasy_values,
        "engine": heading.engine,
        "effort": heading.effort,
        "seed": heading.seed,
    }


def store_openings(library: Library, numbered: Iterable[tuple[int, SolvedOpening]]) -> None:
    """An opening that the library already has keeps its row, so that whatever points at it still does."""
    remaining = iter(numbered)
    while batch := list(islice(remaining, _BATCH)):
        rows = [opening_row(library, number, record) for number, record in batch]
        known = Opening.objects.filter(library=library, key__in=[row.key for row in rows]).order_by()
        known_ids = list(known.values_list("pk", flat=True))
        Candidate.objects.filter(opening__in=known_ids).delete()
        Opening.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["key", "library"], update_fields=_REPLACED
        )
        Candidate.objects.bulk_create(
            Candidate(opening_id=row.pk, rank=rank, board=str(board), figures=figures)
            for row, (_, record) in zip(rows, batch, strict=True)
            for rank, (board, figures) in enumerate(record.measured.items())
        )
        added = len(rows) - len(known_ids)
        Library.objects.filter(pk=library.pk).update(size=F("size") + added, updated_at=timezone.now())
    library.refresh_from_db(fields=["size", "updated_at"])


def opening_row(library: Library, number: int, record: SolvedOpening) -> Opening:
    position = record.position
    format, seat, written = position.rules.format, seat_of(position), position.to_json()
    return Opening(
        library=library,
        number=number,
        key=position.key(),
        hand=written["hand"],
        opponents=written["opponents"],
        seat=seat,
        themes=theme_bits(themes_of(position.hand, format)),
        patterns=tags_of(record.best_board, seat=seat, taiwanese=format.is_taiwanese),
        best_board=str(record.best_board),
        ev=record.best["ev"],
        gap=record.gap,
        engine=record.engine,
        effort=record.effort,
        seed=record.seed,
        notes=record.notes,
        estimates=pack_estimates(record.estimates),
    )
