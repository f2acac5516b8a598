"""What the commands `search` and `parallels` share."""

from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from corpus.exports import csv_lines
from corpus.search.library import FIELDS
from jobs.errors import BadInput


def add_scope_arguments(parser: ArgumentParser) -> None:
    for name in FIELDS:
        parser.add_argument(
            f"--{name}", action="append", default=[], help=f"only this {name}; may be repeated"
        )


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were set, so that the others take the API's defaults."""
    if options.get("limit", 0) < 0:
        raise BadInput("--limit cannot be negative.")
    return {name: value for name, value in options.items() if value is not None}


def citation(hit: Mapping[str, Any]) -> str:
    words = [hit["work"], hit["witness"], hit["page"], hit["is_sample"] and "(made up, not for citation)"]
    return " ".join(filter(None, words))


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(csv_lines(header, rows))
    except OSError as error:
        raise BadInput("{name} cannot be written: {reason}.", name=path, reason=error.strerror) from error
