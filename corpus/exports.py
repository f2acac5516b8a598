"""Downloads: CSV that Excel opens rightly, and other files."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

# What a spreadsheet would run as a formula, or turn into a number or a date: 001, 3-12, 1e5.
_NOT_KEPT_AS_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|0[0-9]+$|[0-9]+[-/:eE][0-9]+(?:[-/:][0-9]+)?$")


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Excel needs the byte-order mark to read UTF-8, and an apostrophe to leave some text alone."""
    yield "\ufeff"
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line).writerow(
            f"'{cell}" if isinstance(cell, str) and _NOT_KEPT_AS_TEXT.match(cell) else cell for cell in row
        )
        yield line.getvalue()


def _attachment(filename: str) -> dict[str, str]:
    name = "".join(c if c.isprintable() and c not in "/\\" else "_" for c in filename)
    return {"Content-Disposition": str(content_disposition_header(True, name))}


def csv_response(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        csv_lines(header, rows), content_type="text/csv; charset=utf-8", headers=_attachment(filename)
    )


def file_response(filename: str, content: str | bytes, content_type: str) -> HttpResponse:
    return HttpResponse(content, content_type=f"{content_type}; charset=utf-8", headers=_attachment(filename))
