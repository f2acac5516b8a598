"""What each witness of a work has in each layer."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from corpus.editions.models import Edition, Work
from corpus.engine.paratext import TITLE
from corpus.engine.text import LAYERS
from corpus.layers.engine.dates import OF_THE_SIKU, Date
from corpus.layers.services.dating import dates_in, dates_of
from jobs.services.aside import hand_over

OPENING = 14
QUICK_GRAPHS = 1_500_000


@dataclass(frozen=True)
class Piece:
    kind: str
    start: int
    end: int
    dynasty: str
    opening: str
    url: str


def described(date: Date) -> dict[str, Any]:
    return date._asdict() | {"persons": [person._asdict() for person in date.persons]}


def survey(work: Work) -> dict[str, Any]:
    """In the shape of `WorkLayersSerializer`."""
    dates, editions, witnesses = dates_of(work), list(work.editions.all()), []
    if sum(edition.length for edition in editions) > QUICK_GRAPHS:
        hand_over()
    for edition in editions:
        main, note = dates_in(edition, dates)
        counts = np.bincount(edition.text.layers, minlength=len(LAYERS)).tolist()
        witnesses.append(
            {
                "witness": edition.witness,
                "graphs": dict(zip(LAYERS, counts, strict=True)),
                "main": described(main),
                "note": described(note),
                "running_titles": sum(piece.kind == TITLE for piece in edition.text.paratext),
                "paratext": [asdict(piece) for piece in _pieces(edition)],
            }
        )
    return {
        "work": work.pk,
        "main": described(dates.main),
        "note": described(dates.note),
        "witnesses": witnesses,
    }


def _pieces(edition: Edition) -> list[Piece]:
    return [
        Piece(
            kind,
            start,
            end,
            OF_THE_SIKU.dynasty if is_siku else "",
            edition.text.wording(start, min(end, start + OPENING)),
            edition.passage_url(start, min(end, start + OPENING)),
        )
        for start, end, kind, is_siku in edition.text.paratext
        if kind != TITLE
    ]
