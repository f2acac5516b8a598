"""Change some graphs of a text, so that its notes, pages, punctuation and anchors stay with the others."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from difflib import SequenceMatcher
from itertools import compress, groupby
from typing import Any, NamedTuple

import numpy as np

from corpus.editions.engine.plain import number_of
from corpus.engine.alignment.runs import GAP, Runs
from corpus.engine.graphs import encode, spellings_of
from corpus.engine.text import Landmarks, Text, outline_label

_OF_GRAPHS = ("damaged", "ellipses", "repeats")
"""These positions name a graph. All the others name the point before one."""


class Edit(NamedTuple):
    start: int
    end: int
    graphs: Sequence[str]
    leads: bool = False
    """Whether graphs that are only put in belong with the next graph, and not with the one before."""


def edits_of(text: Text, start: int, end: int, graphs: Sequence[str]) -> list[Edit]:
    """What really changes when a passage is typed again."""
    old = text.graphs(start, end)
    edits = [
        Edit(start + low, start + high, graphs[new_low:new_high], low == 0 and start < end)
        for tag, low, high, new_low, new_high in SequenceMatcher(None, old, graphs, False).get_opcodes()
        if tag != "equal"
    ]
    if len(old) == len(graphs):
        singly = [Edit(at, at + 1, [new]) for at, new in enumerate(graphs, start) if new != old[at - start]]
        if len(singly) <= sum(max(edit.end - edit.start, len(edit.graphs)) for edit in edits):
            return singly
    return edits


def edited(text: Text, edits: Iterable[Edit]) -> Text:
    for edit in sorted(edits, reverse=True):
        text = spliced(text, *edit)
    return text


def step_of(length: int, edits: Iterable[Edit]) -> Runs:
    """The alignment of a text with itself once it is edited."""
    facing, kept, grown = np.arange(length), np.ones(length, bool), 0
    for start, end, graphs, _ in edits:
        facing[end:] += start + len(graphs) - end
        kept[start + len(graphs) : end] = False
        grown += start + len(graphs) - end
    return Runs.from_facing(np.where(kept, facing, GAP), length + grown)


def spliced(text: Text, start: int, end: int, graphs: Sequence[str], leads: bool = False) -> Text:
    """The text with these graphs for that span."""
    new_end, stays = start + len(graphs), start if leads else 0

    def moved(positions: np.ndarray, of_graphs: bool) -> np.ndarray:
        onward = (positions >= end) & ((positions > stays) | of_graphs)
        return np.where(onward, positions + new_end - end, np.minimum(positions, new_end)).astype(np.int32)

    changed: dict[str, Any] = {}
    for name, value in ((field.name, getattr(text, field.name)) for field in fields(text)):
        if name in ("codes", "spellings"):
            continue
        positions = value.starts if isinstance(value, Landmarks) else value
        places = moved(positions, name in _OF_GRAPHS)
        kept = (positions < new_end) | (positions >= end) | (name not in _OF_GRAPHS)
        if isinstance(value, Landmarks):
            changed[name] = Landmarks(places[kept], list(compress(value.labels, kept.tolist())))
        else:
            changed[name] = (
                places[places[:, 1] > places[:, 0]] if places.ndim == 2 else np.unique(places[kept])
            )
    changed["marks"] = _one_a_position(changed["marks"])
    codes = np.concatenate([text.codes[:start], encode(graphs), text.codes[end:]])
    new = replace(text, **changed, codes=codes, spellings=text.spellings | spellings_of(graphs))
    for title in text.titles[(text.titles[:, 0] <= end) & (text.titles[:, 1] >= start)]:
        low, high = moved(title, False).tolist()
        new = _retitled(new, low, text.wording(*title.tolist()), new.wording(low, high))
    return new


def _retitled(text: Text, at: int, before: str, after: str) -> Text:
    """A section is cited by its printed heading, and a chapter by the number in that."""
    labels = list(text.outline.labels)
    for index in np.flatnonzero(text.outline.starts == at).tolist():
        level, number, title = labels[index].split("\t")
        if after and before in title:
            if number and number == number_of(before.strip("第章")):
                number = number_of(after.strip("第章"))
            labels[index] = outline_label(int(level), number, title.replace(before, after, 1))
    return replace(text, outline=Landmarks(text.outline.starts, labels))


def _one_a_position(marks: Landmarks) -> Landmarks:
    if np.diff(marks.starts).all():
        return marks
    groups = groupby(zip(marks.starts.tolist(), marks.labels, strict=True), key=lambda mark: mark[0])
    return Landmarks(np.unique(marks.starts), ["".join(label for _, label in own) for _, own in groups])


def has_boundary(text: Text, at: int) -> bool:
    """Whether a mark, a page, a note or the like begins or ends just before this graph."""
    layout = (getattr(text, field.name) for field in fields(text) if field.name not in (*_OF_GRAPHS, "codes"))
    return any(at in getattr(value, "starts", value) for value in layout if not isinstance(value, dict))


def with_repetitions(text: Text, start: int, end: int) -> tuple[int, int]:
    """A span, drawn out over the whole of any repetition that it cuts."""
    for run in list(text.repetitions(start, end)):
        start, end = min(start, run.start), max(end, run.end)
    return start, end
