"""A library as a download."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from solver.study.themes import themes_of
from trainer.core import ratelimit
from trainer.core.spreadsheet import csv_lines, csv_response
from trainer.libraries.figures import solved
from trainer.libraries.files import save_library, write_library
from trainer.libraries.models import Library
from trainer.libraries.records import SolvedOpening, figure_names, seat_of

_BATCH = 200


def solved_openings(library: Library) -> Iterator[SolvedOpening]:
    """A query for each batch, so that no cursor stays open while a slow client downloads."""
    last = 0
    while batch := list(library.openings.filter(number__gt=last).prefetch_related("candidates")[:_BATCH]):
        yield from map(solved, batch)
        last = batch[-1].number


def csv_rows(library: Library) -> Iterator[list[Any]]:
    """One row for each set that was rolled out."""
    names = figure_names(library.rules)
    about = [library.name, library.format, "; ".join(library.rules.describe()), library.source]
    yield [
        "hand",
        "opponent",
        "seat",
        "themes",
        "rank",
        "set",
        *names,
        "library",
        "format",
        "house",
        "source",
        "engine",
    ]
    for opening in solved_openings(library):
        position = opening.position
        written, themes = position.to_json(), " ".join(themes_of(position.hand, position.rules.format))
        dealt = [written["hand"], written["opponents"][0].replace("//", ""), seat_of(position), themes]
        for rank, (board, figures) in enumerate(opening.measured.items(), start=1):
            numbers = (round(value, 4) if isinstance(value, float) else value for value in figures.values())
            yield [*dealt, rank, str(board), *numbers, *about, opening.engine]


def download(*, request: Any, library: Library, kind: str) -> StreamingHttpResponse:
    ratelimit.EXPORTS.check(request)
    if kind == "csv":
        return csv_response(f"{library.slug}.csv", csv_rows(library))
    return StreamingHttpResponse(
        write_library(library.heading, solved_openings(library)),
        content_type="application/json",
        headers={"Content-Disposition": content_disposition_header(True, f"{library.slug}.json")},
    )


def save_export(library: Library, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(csv_lines(csv_rows(library)))
    else:
        save_library(path, library.heading, solved_openings(library))
