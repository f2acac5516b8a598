"""What may be normalised, and how much of it."""

from typing import IO

from corpus.decoding import decode
from corpus.graphs import GRAPH
from jobs.errors import BadInput

VISITOR_LIMIT = 50_000
STAFF_LIMIT = 1_000_000
COMMAND_LIMIT = 10_000_000
"""These count characters, punctuation included."""
BYTES_PER_CHARACTER = 4


def check_length(length: int, limit: int) -> None:
    if length > limit:
        raise BadInput(
            "This text is longer than the limit of {limit:,} characters. Take it a juan or a part at a time.",
            limit=limit,
        )


def checked(text: str, limit: int) -> str:
    """Typed text, with the line ends that a file would have."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    check_length(len(text), limit)
    if "\0" in text:
        raise BadInput("This is not plain text. If it was saved as UTF-16, name that encoding.")
    if not GRAPH.search(text):
        raise BadInput("There is no Chinese text to normalise.")
    return text


def read_text(file: IO[bytes], name: str, encoding: str, limit: int) -> str:
    data = file.read((limit + 1) * BYTES_PER_CHARACTER + 1)
    check_length((len(data) - 1) // BYTES_PER_CHARACTER, limit)
    return checked(decode(data, name, encoding), limit)
