"""What may be tagged, and how much of it."""

from typing import IO

from corpus.decoding import decode
from corpus.graphs import GRAPH
from jobs.errors import BadInput
from tagging.formats import plain_text

VISITOR_LIMIT = 20_000
STAFF_LIMIT = 200_000
"""These count characters, punctuation included."""
BYTES_PER_CHARACTER = 4


def _too_long(limit: int) -> BadInput:
    return BadInput(
        "This text is longer than the limit of {limit:,} characters. Take it a juan or a part at a time.",
        limit=limit,
    )


def check_chinese(text: str) -> None:
    if not GRAPH.search(text):
        raise BadInput("There is no Chinese text to tag.")


def text_to_tag(text: str, file: IO[bytes] | None, encoding: str, limit: int) -> str:
    """What was typed or uploaded, with plain line ends."""
    if bool(text.strip()) == bool(file):
        raise BadInput("Give either a text or a file.")
    if file:
        data = file.read(most := (limit + 2) * BYTES_PER_CHARACTER)
        if len(data) == most:
            raise _too_long(limit)
        text = plain_text(data, str(file.name), encoding)
    else:
        text = decode(text.encode(), "")
    if len(text) > limit:
        raise _too_long(limit)
    check_chinese(text)
    return text
