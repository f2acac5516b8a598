"""Find a table's header and its rows, wherever they stand in a sheet."""

import unicodedata
from collections.abc import Callable, Iterable, Set
from functools import cache
from itertools import islice
from pathlib import Path

import regex

from common.errors import BadInput
from common.files.decoding import decode, read_bytes
from common.files.tables import (
    MAX_BYTES,
    Row,
    as_written,
)

TITLE_ROWS = 30  # where the header is looked for
DATE_HEADERS = "dynasty|date|dating|era|朝代|[時时]代|年代|[斷断]代"
PHASE_HEADERS = "period|phase|subperiod|分期|[時时]期|期[別别]?"

Table = list[tuple[int, dict[str, str]]]


def read_file(path: Path) -> bytes:
    return read_bytes(path, MAX_BYTES)


def sheet_name(name: str, title: str) -> str:
    return f"{name} ({title})" if title else name


def few_rows(rows: Iterable[Row], limit: int, refusal: BadInput) -> list[Row]:
    """Refuse a huge file before it is all read. Titles and repeated headers may double the rows."""
    most = 2 * limit + TITLE_ROWS
    if len(taken := list(islice(rows, most + 1))) > most:
        raise refusal
    return taken


def numbered_lines(data: bytes, name: str, encoding: str) -> list[Row]:
    if len(data) > MAX_BYTES:
        raise BadInput("{name} is larger than {megabytes} MB.", name=name, megabytes=MAX_BYTES // 1_000_000)
    lines = decode(data, name, encoding).split("\n")
    return [(number, [line.strip()]) for number, line in enumerate(lines, 1) if line.strip()]


def find_header(
    rows: list[Row], headers: dict[str, str], is_enough: Callable[[Set[str]], bool]
) -> tuple[int, dict[str, int]] | None:
    """Which row is the header, and the column of each field. A title may stand above it."""
    for at, (_, titles) in enumerate(rows[:TITLE_ROWS]):
        plain = [unicodedata.normalize("NFKC", title).lower() if len(title) < 80 else "" for title in titles]
        plain = [regex.sub(r"\(.*\)|[\W_]", "", title) for title in plain]
        columns: dict[str, int] = {}
        for name, patterns in headers.items():
            # The names are in order of preference: a table may have both a 銘文 and a 釋文 column.
            matches = (
                c for p in _alternatives(patterns) for c, t in enumerate(plain) if t and p.fullmatch(t)
            )
            if (column := next((c for c in matches if c not in columns.values()), None)) is not None:
                columns[name] = column
        if is_enough(columns.keys()):
            return at, columns
    return None


def rows_under(rows: list[Row], header: int, columns: dict[str, int], name: str) -> Table:
    """The rows below the header, by field."""
    titles, table = rows[header][1], []
    for line, cells in rows[header + 1 :]:
        if any(cells[len(titles) :]):
            raise BadInput(
                "{name}, line {line}, has more cells than the header. Put a text with commas in quotes.",
                name=name,
                line=line,
            )
        if cells != titles:
            padded = cells + [""] * len(titles)
            table.append((line, {name: as_written(padded[column]) for name, column in columns.items()}))
    return table


@cache
def _alternatives(pattern: str) -> list[regex.Pattern[str]]:
    return [
        regex.compile(each)
        for each in regex.split(r"(\((?:[^()]|(?1))*\))(*SKIP)(*FAIL)|\|", pattern)
        if each
    ]
