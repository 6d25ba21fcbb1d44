"""CSV downloads in which no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

# A spreadsheet that splits on semicolons ignores our quotes, so for it a cell begins after each ; and line break.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\r\n]))(?=(?:[^\S\r\n]|")*[=+\-@＝＋－＠])|^(?=[\t\r\n])""")


def safe_cell(value: Any) -> Any:
    """Mark text that a spreadsheet would run with a leading apostrophe. Numbers stay numbers."""
    if value is None or isinstance(value, int | float):
        return value
    return _FORMULA_START.sub("'", str(value))


def csv_lines(rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    yield "\ufeff"  # without this mark Excel reads UTF-8 as a local code page
    for row in rows:
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(safe_cell, row))
        yield line.getvalue()


def csv_response(filename: str, rows: Iterable[Iterable[Any]]) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=" ".join(filename.split()))
    return StreamingHttpResponse(
        csv_lines(rows), content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )
