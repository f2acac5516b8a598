"""A witness's text: its graphs as one array, and everything else as positions in that array."""

import hashlib
import io
import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from corpus.engine.graphs import ENTITY_BASE, LACUNA_CODES, LOSS, Codes, encode, spell, spellings_of
from corpus.engine.paratext import Paratext, find_paratext

LAYOUT_FORMAT = 2
LAYERS = ("main", "note", "paratext")
_LANDMARKS = ("pages", "juan", "headings", "marks")
# Format 2 adds these. A text that has none is still written in format 1, and so keeps its digest.
_MORE_LANDMARKS = ("outline", "passages", "citations", "lines", "repeats", "note_openings", "note_closings")
_MORE_ARRAYS = ("titles", "paragraphs", "damaged", "ellipses")
_OPENING_MARKS = "「『《〈（(【〔[［“‘"
_COUNT = "[一二三四五六七八九十百千餘幾數]+[字行句葉頁首篇]?"
_GAP_NOTE = regex.compile(f"(?:原本?|[以此]?下|[以此]?上|中|此處)?[闕缺](?:文|字|{_COUNT})?")


def _no_positions() -> NDArray[np.int32]:
    return np.empty(0, np.int32)


def _no_spans() -> NDArray[np.int32]:
    return np.empty((0, 2), np.int32)


def split_mark(mark: str) -> tuple[str, str]:
    """What belongs to the graph before a mark, and what to the graph after it: 。」 and 「."""
    closing, line_end, opening = mark.rpartition("\n")
    if line_end:
        return closing + line_end, opening
    closing = mark.rstrip(_OPENING_MARKS)
    return closing, mark[len(closing) :]


def outline_label(level: int, number: str, title: str) -> str:
    return "\t".join([str(level), " ".join(number.split()), " ".join(title.split())])


class Section(NamedTuple):
    """One of the work's own divisions. It ends where the next of its level, or of a higher one, begins."""

    start: int
    end: int
    level: int
    number: str
    title: str


class Repetition(NamedTuple):
    """A run of graphs with repetition marks. Read out, it takes as many positions as it does written."""

    start: int
    end: int
    once: list[int]
    """The codes of the graphs that are repeated."""
    pattern: str
    """As written, with _ for each of them: "_＝_＝"."""


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Labels that each stand just before the graph at their position, in order of position."""

    starts: NDArray[np.int32] = field(default_factory=_no_positions)
    labels: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.labels)

    def index_at(self, position: int) -> int:
        """Which landmark is in force at a graph; -1 before the first."""
        # Not numpy's search, which gives up the GIL: a page that asks for each line would wait each time.
        return bisect_right(self.starts.data, position) - 1

    def at(self, position: int) -> str:
        index = self.index_at(position)
        return self.labels[index] if index >= 0 else ""

    def between(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """(position, label) of the landmarks with start <= position < end."""
        low, high = bisect_left(self.starts.data, start), bisect_left(self.starts.data, end)
        return zip(self.starts[low:high].tolist(), self.labels[low:high], strict=True)


@dataclass(frozen=True, eq=False)
class Text:
    codes: Codes
    spellings: dict[int, str] = field(default_factory=dict)
    notes: NDArray[np.int32] = field(default_factory=_no_spans)
    """One half-open (start, end) row for each note, in order."""
    pages: Landmarks = field(default_factory=Landmarks)
    """Printed pages, such as "001-1b". Plain text has none."""
    juan: Landmarks = field(default_factory=Landmarks)
    """Juan numbers, each used once. A text that was read from a file has one at position 0."""
    headings: Landmarks = field(default_factory=Landmarks)
    """An editor's headings, which are not among the graphs."""
    marks: Landmarks = field(default_factory=Landmarks)
    """Punctuation, spaces and line ends: at most one label a position, and maybe one at len(text)."""
    outline: Landmarks = field(default_factory=Landmarks)
    """An `outline_label` for each section. `sections` reads them."""
    titles: NDArray[np.int32] = field(default_factory=_no_spans)
    """The spans of the headings that the source prints, whose graphs are text."""
    passages: Landmarks = field(default_factory=Landmarks)
    """The numbers by which passages are cited, such as "1.1"."""
    citations: Landmarks = field(default_factory=Landmarks)
    """The source's own references, such as "MENG 2A01:01; tr. D. C. Lau 1.51"."""
    lines: Landmarks = field(default_factory=Landmarks)
    """Numbered lines or slips, such as "0848c06" or "甲1"."""
    paragraphs: NDArray[np.int32] = field(default_factory=_no_positions)
    """Where paragraphs begin, if the source tells them from lines."""
    repeats: Landmarks = field(default_factory=Landmarks)
    """The pattern of each run of repetition marks. `repetitions` reads them."""
    damaged: NDArray[np.int32] = field(default_factory=_no_positions)
    """Graphs that are damaged, but can be read."""
    ellipses: NDArray[np.int32] = field(default_factory=_no_positions)
    """Losses of unknown length that were written as ……."""
    note_openings: Landmarks = field(default_factory=Landmarks)
    """At a note's start, the end of the mark there that is inside the note."""
    note_closings: Landmarks = field(default_factory=Landmarks)
    """At a note's end, the beginning of the mark there that is inside the note."""

    @classmethod
    def of_graphs(cls, graphs: list[str]) -> "Text":
        return cls(encode(graphs), spellings_of(graphs))

    def __len__(self) -> int:
        return len(self.codes)

    def graphs(self, start: int = 0, end: int | None = None) -> list[str]:
        return [spell(code, self.spellings) for code in self.codes[max(start, 0) : end].tolist()]

    def wording(self, start: int = 0, end: int | None = None) -> str:
        """The graphs joined. A list of a whole book's would take hundreds of megabytes."""
        codes, pieces, done = self.codes[max(start, 0) : end].astype("<u4", copy=False), list[str](), 0
        for at in np.flatnonzero(codes >= ENTITY_BASE).tolist():
            pieces += codes[done:at].tobytes().decode("utf-32-le"), spell(codes[at], self.spellings)
            done = at + 1
        return "".join([*pieces, codes[done:].tobytes().decode("utf-32-le")])

    def repetitions(self, start: int = 0, end: int | None = None) -> Iterator[Repetition]:
        """Those that touch a passage. One that a correction has broken is no longer a repetition."""
        first = self.repeats.index_at(start)
        low = int(self.repeats.starts[first]) if first >= 0 else 0
        for at, pattern in self.repeats.between(low, len(self) if end is None else end):
            codes, half = self.codes[at : at + len(pattern)].tolist(), len(pattern) // 2
            if len(codes) == len(pattern) and at + len(pattern) > start:
                if codes[:half] == codes[half:]:
                    yield Repetition(at, at + len(pattern), codes[:half], pattern)
                elif codes[::2] == codes[1::2]:
                    yield Repetition(at, at + len(pattern), codes[::2], pattern)

    def as_written(self, start: int, end: int) -> dict[int, str]:
        """What the source has at those positions of a passage where `graphs` reads it out."""
        written = {at: "……" for at in self.ellipses.tolist() if self.graphs(at, at + 1) == [LOSS]}
        for run in self.repetitions(start, end):
            once = iter(run.once)
            for at, sign in enumerate(run.pattern, run.start):
                written[at] = spell(next(once), self.spellings) if sign == "_" else sign
        return {at: sign for at, sign in written.items() if start <= at < end}

    def mark_parts(self, position: int, mark: str) -> tuple[str, str, str]:
        """A mark's part inside the note that ends there, outside, and inside the note that begins."""
        closing = "".join(label for _, label in self.note_closings.between(position, position + 1))
        opening = "".join(label for _, label in self.note_openings.between(position, position + 1))
        closing = closing if mark.startswith(closing) else ""
        rest = mark.removeprefix(closing)
        opening = opening if rest.endswith(opening) else ""
        return closing, rest.removesuffix(opening), opening

    @cached_property
    def sections(self) -> list[Section]:
        """In order. A text of format 1 has one for each heading."""
        source = self.outline if len(self.outline) else self.headings
        sections: list[Section] = []
        unclosed: list[int] = []
        for start, label in zip(source.starts.tolist(), source.labels, strict=True):
            level, number, title = label.split("\t") if source is self.outline else ("1", "", label)
            while unclosed and sections[unclosed[-1]].level >= int(level):
                index = unclosed.pop()
                sections[index] = sections[index]._replace(end=start)
            unclosed.append(len(sections))
            sections.append(Section(start, len(self), int(level), number, title))
        return sections

    def punctuated(self, start: int = 0, end: int | None = None) -> str:
        """A passage with its punctuation and line ends, and its notes in parentheses."""
        start, end = max(start, 0), len(self) if end is None else min(end, len(self))
        marks = dict(self.marks.between(start + (start > 0), end + 1))
        notes = self.notes[(self.notes[:, 1] > start) & (self.notes[:, 0] < end)].clip(start, end)
        opens, closes = set(notes[:, 0].tolist()), set(notes[:, 1].tolist())
        pieces = []
        for position, graph in enumerate([*self.graphs(start, end), ""], start):
            mark = marks.get(position, "")
            if position in opens or position in closes:
                closing, outside, opening = self.mark_parts(position, mark)
                mark = closing + ")" * (position in closes) + outside + "(" * (position in opens) + opening
            pieces.append(mark + graph)
        return "".join(pieces)

    def juan_range(self, index: int) -> tuple[int, int]:
        end = self.juan.starts[index + 1] if index + 1 < len(self.juan) else len(self)
        return int(self.juan.starts[index]), int(end)

    @cached_property
    def in_note(self) -> NDArray[np.bool_]:
        steps = np.zeros(len(self) + 1, np.int8)
        steps[self.notes[:, 0]] += 1
        steps[self.notes[:, 1]] -= 1
        return steps[:-1].cumsum(dtype=np.int8) > 0

    @cached_property
    def paratext(self) -> list[Paratext]:
        return find_paratext(self)

    @cached_property
    def layers(self) -> NDArray[np.int8]:
        """Each graph's index into LAYERS. A note within paratext is paratext."""
        layers = self.in_note.astype(np.int8)
        for piece in self.paratext:
            layers[piece.start : piece.end] = LAYERS.index("paratext")
        return layers

    def lacunae(self) -> NDArray[np.bool_]:
        """True at each sign of a lost graph, and within a scribe's note of a gap such as (闕二字)."""
        lost = np.isin(self.codes, LACUNA_CODES)
        signs = np.flatnonzero(((self.codes == ord("闕")) | (self.codes == ord("缺"))) & self.in_note)
        for start, end in self.notes[np.unique(self.notes[:, 0].searchsorted(signs, side="right") - 1)]:
            if end - start <= 10 and _GAP_NOTE.fullmatch(self.wording(start, end)):
                lost[start:end] = True
        return lost

    def _layout(self) -> dict[str, NDArray]:
        more = [name for name in _MORE_LANDMARKS if len(getattr(self, name))]
        arrays = {name: array.astype("<i4") for name in _MORE_ARRAYS if len(array := getattr(self, name))}
        names = {name: getattr(self, name).labels for name in (*_LANDMARKS, *more)}
        header = {"format": 1, "spellings": sorted(self.spellings.items()), "labels": names}
        if more or arrays:
            header |= {"format": LAYOUT_FORMAT, "arrays": {name: len(arrays[name]) for name in arrays}}
        return {
            "header": np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8),
            "notes": self.notes.astype("<i4"),
            **{name: getattr(self, name).starts.astype("<i4") for name in names},
            **arrays,
        }

    def digest(self) -> str:
        """Changes whenever a graph, note, page or mark does."""
        sha = hashlib.sha256(self.codes.astype("<u4").tobytes())
        for array in self._layout().values():
            sha.update(array.tobytes())
        return sha.hexdigest()

    def to_bytes(self) -> tuple[bytes, bytes]:
        """The graphs as little-endian 32-bit codes, and the rest as an .npz archive."""
        layout = io.BytesIO()
        np.savez_compressed(layout, allow_pickle=False, **self._layout())
        return self.codes.astype("<u4").tobytes(), layout.getvalue()

    @classmethod
    def from_bytes(cls, codes: bytes | memoryview, layout: bytes | memoryview) -> "Text":
        arrays = np.load(io.BytesIO(layout))
        header = json.loads(arrays["header"].tobytes())
        if header["format"] > LAYOUT_FORMAT:
            raise ValueError(f"This text was stored in layout format {header['format']}: upgrade Jiaokan.")
        layers = {name: arrays[name] for name in ("notes", *header.get("arrays", ()))}
        layers |= {name: Landmarks(arrays[name], labels) for name, labels in header["labels"].items()}
        return cls(np.frombuffer(codes, "<u4"), dict(header["spellings"]), **layers)
