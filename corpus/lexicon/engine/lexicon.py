"""The published tables in memory. Every answer about two graphs carries its evidence."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import chain, product
from typing import NamedTuple

from common.progress import N_
from corpus.lexicon.engine import shapes
from corpus.lexicon.engine.published import Rows
from corpus.lexicon.engine.sounds import CLOSE, Reading, closeness
from corpus.lexicon.engine.table import Table, pack

DPHON, SCHUESSLER, LOANS, IDS, CONFUSIONS = "dphon", "schuessler", "tongjiazi", "ids", "confusions"
CITATIONS = {
    DPHON: N_("Baxter and Sagart (2014), from dphon"),
    SCHUESSLER: N_("Schuessler (2007)"),
    LOANS: N_("Wang, Zhang, Zhang and Hu (2023), table of loans"),
    IDS: N_("Yi Bai's descriptions of graphs"),
    CONFUSIONS: N_("Jiaokan's model-written list of like shapes"),
}
# Of the 21,000 commonest graphs, a phonetic is a part of up to about this many, and a radical of hundreds.
RARE = 100
RECENT = 4096
"""So many graphs are kept unpacked."""
_COMMONEST = [chr(code) for code in range(0x4E00, 0xA000)]


class Loan(NamedTuple):
    written: str
    meant: str
    source: str = LOANS


class Sound(NamedTuple):
    first: Reading
    second: Reading
    closeness: int
    """One of the grades in `sounds`."""


class Component(NamedTuple):
    component: str
    graphs: int
    """How many of the commonest graphs have it."""
    source: str = IDS


class Likeness(NamedTuple):
    first: str
    second: str
    """The two shapes that are alike: the graphs themselves, or the one component in which they differ."""
    source: str


class Lexicon:
    """A table is unpacked when it is first asked, so a lexicon is cheap to make and to send to a process."""

    def __init__(self, packed: Mapping[str, bytes] | None = None) -> None:
        self._packed = dict(packed or {})
        self._tables: dict[str, Table] = {}
        self.readings, self.rows = lru_cache(RECENT)(self._readings), lru_cache(2 * RECENT)(self._rows)

    @classmethod
    def of(cls, **tables: Rows) -> "Lexicon":
        return cls({key: pack(rows) for key, rows in tables.items()})

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[dict[str, bytes]]]:
        return Lexicon, (self._packed,)

    def __bool__(self) -> bool:
        return bool(self._packed)

    @cached_property
    def digest(self) -> str:
        """Of the tables that sway an alignment. Empty if none is loaded."""
        tables = b"".join(self._packed.get(key, b"") for key in (DPHON, SCHUESSLER, LOANS, IDS))
        return hashlib.sha256(tables).hexdigest()[:16] if tables else ""

    def unpack(self) -> None:
        """Otherwise each table is unpacked when it is first asked about."""
        for key in self._packed:
            self._table(key)

    def _table(self, key: str) -> Table:
        if key not in self._tables:
            self._tables[key] = Table(self._packed.get(key) or pack({}))
        return self._tables[key]

    def _rows(self, key: str, graph: str) -> list:
        table = self._table(key)
        return table.rows(graph) or table.rows(_plain(graph))

    def _readings(self, graph: str) -> list[Reading]:
        """In Old Chinese."""
        return [Reading._make([*row, key]) for key in (DPHON, SCHUESSLER) for row in self.rows(key, graph)]

    def lent_for(self, graph: str) -> list[str]:
        return self.rows(LOANS, graph)

    @cached_property
    def lenders(self) -> dict[str, list[str]]:
        """The characters that are written for each word."""
        found: dict[str, list[str]] = {}
        for graph in self._table(LOANS).characters():
            for meant in self.lent_for(graph):
                found.setdefault(meant, []).append(graph)
        return found

    def loan(self, a: str, b: str) -> Loan | None:
        """Whether either is listed as written for the other."""
        return next((Loan(x, y) for x, y in ((a, b), (b, a)) if _plain(y) in self.lent_for(x)), None)

    def sound(self, a: str, b: str, least: int = CLOSE) -> Sound | None:
        """Their closest readings. By default, these must rhyme, with initials made in one place."""
        pairs = (Sound(x, y, closeness(x, y)) for x, y in product(self.readings(a), self.readings(b)))
        best = max(pairs, key=lambda pair: (pair.closeness, pair[0].source == pair[1].source), default=None)
        return best if best and best.closeness >= least else None

    def descriptions(self, graph: str) -> list[str]:
        return [graph] if shapes.is_description(graph) else self.rows(IDS, graph)

    def components(self, graph: str) -> list[str]:
        """Its own parts, under any of its descriptions."""
        return list(dict.fromkeys(shapes.components("".join(self.descriptions(graph)))))

    def parts(self, graph: str) -> set[str]:
        """The graph itself and its components."""
        return {_plain(graph), *self.components(graph)}

    def inner_parts(self, graph: str) -> set[str]:
        """Its parts, and theirs."""
        return set().union(*map(self.parts, self.parts(graph)))

    @cached_property
    def commonness(self) -> Counter[str]:
        """How many of the commonest graphs have each component."""
        table = self._table(IDS)
        described = (set("".join(table.rows(graph))) for graph in _COMMONEST)
        counts = Counter(chain.from_iterable(described))
        return Counter({part: counts[part] for part in shapes.components("".join(counts))})

    def shared_component(self, a: str, b: str) -> Component | None:
        """The rarest part of one that the other has, if it is rare. It may be all of one, as 谷 is of 浴."""
        shared = self.parts(a) & self.inner_parts(b) | self.inner_parts(a) & self.parts(b)
        count, part = min(((self.commonness[part], part) for part in shared), default=(0, ""))
        return Component(part, count) if part and count <= RARE and a != b else None

    def look_alike(self, a: str, b: str) -> Likeness | None:
        """Whether they differ by a stroke, or in one component that is itself like the other's."""
        if (a := _plain(a)) == (b := _plain(b)):
            return None
        if likeness := self._like_as_wholes(a, b):
            return likeness
        for first, second in product(*(map(shapes.pieces, self.descriptions(graph)) for graph in (a, b))):
            differing = [(x, y) for x, y in zip(first, second, strict=False) if x != y]
            one_apart = len(first) == len(second) and len(differing) == 1
            if one_apart and (likeness := self._like_as_wholes(*differing[0])):
                return likeness
        return None

    def _like_as_wholes(self, a: str, b: str) -> Likeness | None:
        if b in shapes.CONFUSED.get(a, ()):
            return Likeness(a, b, CONFUSIONS)
        if {a, b} <= shapes.STROKES or set(self.descriptions(a)) & set(self.descriptions(b)):
            return Likeness(a, b, IDS)
        for less, more in ((a, b), (b, a)):
            for description in self.descriptions(more):
                if len(description) == 3 and shapes.components(description) == [less]:
                    return Likeness(a, b, IDS)
        return None


def _plain(graph: str) -> str:
    """A compatibility form, a radical or a character with a selector is looked up as the character."""
    return unicodedata.normalize("NFKC", graph[0]) if len(graph) <= 2 else graph


EMPTY = Lexicon()
