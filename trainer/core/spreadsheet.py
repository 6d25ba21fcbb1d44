"""CSV downloads in which no cell runs as a formula."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def safe_cell(value: Any) -> Any:
    """Mark text that a spreadsheet would run with a leading apostrophe. Numbers stay numbers."""
    if value is None or isinstance(value, int | float):
        return value
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r", "\n")) else text


def csv_lines(rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    yield "\ufeff"  # without this mark Excel reads UTF-8 as a local code page
    for row in rows:
        line = io.StringIO()
        # Quoted text stays one cell even where a spreadsheet splits on semicolons.
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(safe_cell, row))
        yield line.getvalue()


def csv_response(filename: str, rows: Iterable[Iterable[Any]]) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=" ".join(filename.split()))
    return StreamingHttpResponse(
        csv_lines(rows), content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )
