"""Write a collation as a TEI document with a parallel-segmentation apparatus."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby

import numpy as np

from corpus.collation.differences import NO_BLOCK, Kind, Segment, Segments, as_segments
from corpus.graphs import ENTITY_BASE, spell
from corpus.text import Text

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A name that can be an xml:id, and cannot be that of a glyph or a block.
_SIGLUM = re.compile("[A-Z\u4e00-\u9fa5][A-Za-z0-9\u4e00-\u9fa5]*")
_NOTE = '<note place="inline">'
_PRACTICE = (
    "Collated automatically, graph by graph; no graph is normalised. The type of an app is variant "
    "(one word, written in two ways), reading, omission or addition (by the second witness), "
    "lacuna, or moved.",
    "A moved block has two apps that point to each other: one where the base has it, which holds the "
    "differences within it, and one where the other witness has it. So each witness can be read off in its "
    "own order. Outside rdg, the punctuation, line breaks and notes are those of the base.",
)


@dataclass(frozen=True)
class Source:
    """A witness, and how the header describes it."""

    name: str
    description: str
    text: Text


@dataclass(frozen=True)
class Header:
    title: str
    author: str = ""
    credit: str = ""
    method: str = ""


def write_tei(header: Header, base: Source, other: Source, segments: Segments) -> Iterator[str]:
    """The document in pieces, so that a long one can be streamed."""
    names = [base.name, other.name]
    if not all(_SIGLUM.fullmatch(name) for name in names):
        names = ["base", "other"]
    yield _header(header, dict(zip(names, (base, other), strict=True)))
    body = _Body(_Witness(names[0], base.text, True), _Witness(names[1], other.text, False), segments)
    pieces = []
    for piece in body.pieces():
        pieces.append(piece)
        if len(pieces) == 2000:
            yield "".join(pieces)
            pieces = []
    yield "".join(pieces) + "</ab></body></text>\n</TEI>\n"


def _xml(value: str) -> str:
    return escape(_NOT_XML.sub("", value))


def _glyph_id(code: int) -> str:
    return f"g{code:x}"


def _header(header: Header, sources: dict[str, Source]) -> str:
    witnesses = "".join(
        f'\n<witness xml:id="{siglum}" n="{_xml(source.name)}">{_xml(source.description)}</witness>'
        for siglum, source in sources.items()
    )
    unencoded = {
        code: spell(code, text.spellings)
        for text in (source.text for source in sources.values())
        for code in np.unique(text.codes[text.codes >= ENTITY_BASE]).tolist()
    }
    glyphs = "".join(
        f'\n<glyph xml:id="{_glyph_id(code)}"><mapping type="source">{_xml(graph)}</mapping></glyph>'
        for code, graph in sorted(unencoded.items())
    )
    author = f"<author>{_xml(header.author)}</author>" if header.author else ""
    practice = "".join(f"\n<p>{_xml(line)}</p>" for line in (*_PRACTICE, header.method) if line)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader>
<fileDesc>
<titleStmt><title>{_xml(header.title)}</title>{author}</titleStmt>
<publicationStmt><p>{_xml(f"Exported from Jiaokan. {header.credit}".strip())}</p></publicationStmt>
<sourceDesc><listWit>{witnesses}</listWit></sourceDesc>
</fileDesc>
<encodingDesc>
<editorialDecl>{practice}</editorialDecl>
<variantEncoding method="parallel-segmentation" location="internal"/>
{f"<charDecl>{glyphs}</charDecl>" if glyphs else ""}
</encodingDesc>
</teiHeader>
<text xml:lang="lzh"><body><ab>"""


class _Witness:
    """Turns passages of one witness into markup."""

    def __init__(self, siglum: str, text: Text, is_base: bool) -> None:
        self.siglum, self.text = siglum, text
        self.note_starts, self.note_ends = text.notes.T.tolist()
        self.before: dict[int, str] = {}
        self.after: dict[int, str] = {}
        for landmarks, element in ((text.juan, 'milestone unit="juan"'), (text.pages, "pb")):
            for at, label in landmarks.between(0, len(text)):
                if label:
                    self.before[at] = (
                        self.before.get(at, "") + f'<{element} ed="#{siglum}" n="{_xml(label)}"/>'
                    )
        self.landmarks = sorted(self.before)
        for at, label in text.marks.between(0, len(text) + 1) if is_base else ():
            signs = "".join(label.split())
            # The line ends inside the tag, where it adds no space to the text.
            mark = (f"<pc>{_xml(signs)}</pc>" if signs else "") + ("<lb\n/>" if "\n" in label else "")
            if at:
                self.after[at - 1] = mark
            else:
                self.before[0] = self.before.get(0, "") + mark

    def graphs(self, start: int, end: int, inserted: dict[int, str]) -> str:
        before, after = self.before.get, self.after.get
        return "".join(
            f"{before(at, '')}{inserted.get(at, '')}"
            f"{chr(code) if code < ENTITY_BASE else self._glyph(code)}{after(at, '')}"
            for at, code in enumerate(self.text.codes[start:end].tolist(), start)
        )

    def _glyph(self, code: int) -> str:
        return f'<g ref="#{_glyph_id(code)}">{_xml(spell(code, self.text.spellings))}</g>'

    def by_note(self, start: int, end: int) -> Iterator[tuple[int, int, int | None]]:
        """The parts of a passage, each with the number of the note that it is in."""
        for note in range(bisect_right(self.note_ends, start), bisect_left(self.note_starts, end)):
            if start < self.note_starts[note]:
                yield start, self.note_starts[note], None
            yield max(start, self.note_starts[note]), min(end, self.note_ends[note]), note
            start = self.note_ends[note]
        if start < end:
            yield start, end, None

    def reading(self, element: str, start: int, end: int, in_note: bool = False) -> str:
        content = "".join(
            self.graphs(low, high, {})
            if note is None or in_note
            else f"{_NOTE}{self.graphs(low, high, {})}</note>"
            for low, high, note in (self.by_note(start, end) if start < end else ())
        )
        return f'<{element} wit="#{self.siglum}">{content}</{element}>'


class _Body:
    def __init__(self, base: _Witness, other: _Witness, segments: Segments) -> None:
        self.base, self.other, self.segments = base, other, segments
        # What the other witness has out of step with the base is written where that witness has it.
        rows, runs = segments.rows, segments.runs
        stray = as_segments(rows[(rows[:, 5] == NO_BLOCK) & (rows[:, 3] > rows[:, 2])])
        moved = [
            Segment._make((0, 0, *runs.block_spans[block, 2:].tolist(), Kind.ADDITION, block))
            for block in np.flatnonzero(runs.moved).tolist()
        ]
        self.out_of_step = deque(sorted(stray + moved, key=lambda segment: segment.other_start))

    def pieces(self) -> Iterator[str]:
        for block, group in groupby(self.segments, key=lambda segment: segment.block):
            if block == NO_BLOCK:
                yield from self._in_notes(segment for segment in group if segment.start < segment.end)
            elif self.segments.is_moved(block):
                yield f'<app type="moved" xml:id="block{block}" corresp="#block{block}-other">'
                yield f'<lem wit="#{self.base.siglum}">'
                yield from self._in_notes(group, with_other_pages=False)
                yield f'</lem><rdg wit="#{self.other.siglum}"/></app>'
            else:
                yield from self._catch_up(self.segments.runs.block_spans[block, 2])
                yield from self._in_notes(group)
        yield from self._catch_up(len(self.other.text))

    def _catch_up(self, position: int) -> Iterator[str]:
        while self.out_of_step and self.out_of_step[0].other_start < position:
            _, _, start, end, kind, block = self.out_of_step.popleft()
            moved = f'"moved" xml:id="block{block}-other" corresp="#block{block}"'
            yield "<app type=" + (f'"{kind.key}"' if block == NO_BLOCK else moved) + ">"
            yield f'<lem wit="#{self.base.siglum}"/>{self.other.reading("rdg", start, end)}</app>'

    def _in_notes(self, segments: Iterable[Segment], with_other_pages: bool = True) -> Iterator[str]:
        """Segments as markup, with one note element round all that lies within one note of the base."""
        parts = (part for segment in segments for part in self._parts(segment, with_other_pages))
        for note, group in groupby(parts, key=lambda part: part[0]):
            if note is not None:
                yield _NOTE
            yield from (markup for _, markup in group)
            if note is not None:
                yield "</note>"

    def _parts(self, segment: Segment, with_other_pages: bool) -> Iterator[tuple[int | None, str]]:
        start, end, other_start, other_end, kind, _ = segment
        base, other = self.base, self.other
        parts = list(base.by_note(start, end))
        if kind == Kind.SAME:
            low, high = bisect_left(other.landmarks, other_start), bisect_left(other.landmarks, other_end)
            places = other.landmarks[low:high] if with_other_pages else []
            inserted = {at - other_start + start: other.before[at] for at in places}
            yield from ((note, base.graphs(low, high, inserted)) for low, high, note in parts)
        else:
            note = parts[0][2] if len(parts) == 1 else None
            lemma = base.reading("lem", start, end, note is not None)
            reading = other.reading("rdg", other_start, other_end, note is not None)
            yield note, f'<app type="{kind.key}">{lemma}{reading}</app>'
