"""The kinds of difference, and the evidence by which a reading is given one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from enum import IntEnum
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from corpus.collation.engine.apparatus.spellings import BUILT_IN, COMMON_LOANS, SAME_WORD, WORDS_OF
from corpus.collation.engine.table import Table
from corpus.dictionaries.engine.graphic import GraphicVariants
from corpus.engine.alignment.runs import GAP
from corpus.engine.graphs import ENTITY, code_of, spell
from corpus.engine.tallies import join_codes, part_codes, tally
from corpus.engine.text import Text
from corpus.engine.variants.builtin import builtin_table, common_headwords
from corpus.engine.variants.links import ATTESTED, COMPATIBILITY, GAIJI, MOE, SIMPLIFIED, UNIHAN
from corpus.engine.variants.taboos import TABOOS
from corpus.lexicon.engine.lexicon import CONFUSIONS, EMPTY, Lexicon
from corpus.lexicon.engine.sounds import CLOSE, SAME_SERIES, SAME_SOUND

AGREES = -1
# A rare form is a scribe's way with a word if it faces it this often, and in this share of its places.
HABIT_PLACES, HABIT_SHARE = 2, 0.6
# These link two words for reasons of their own: a modern merger, or one old use. A user's table is believed.
_LOOSE = {SIMPLIFIED, UNIHAN, MOE, GAIJI}
# Copyists exchange these whatever their sounds, and many of them happen to rhyme.
PARTICLES = frozenset("之乎者也矣焉哉而以於于其則乃不未為有某耶邪與諸所是此")
# What a Song print has in the place of a taboo graph ends so.
STAND_INS = ("御名", "嫌名", "諱")
_TABOO = {
    frozenset((named, avoidance)): taboo
    for taboo in TABOOS
    for named, avoidance in product(taboo.spellings + taboo.avoidances, taboo.avoidances)
    # Two ordinary words that both avoid a third say nothing of it.
    if named in taboo.spellings or named not in common_headwords()
}


class Kind(IntEnum):
    """From the lightest. An omission or an addition is the witness's, as seen from the base."""

    GRAPHIC = 0
    LACUNA = 1
    LAYER = 2
    LOAN = 3
    OMISSION = 4
    ADDITION = 5
    TRANSPOSITION = 6
    SUBSTITUTION = 7

    @property
    def key(self) -> str:
        return self.name.lower()


def weightiest(kinds: Iterable[Kind | None]) -> Kind | None:
    return max((kind for kind in kinds if kind is not None), default=None)


class Evidence(NamedTuple):
    """Why two graphs are thought related. `detail` is the word, sounds, component, count or person."""

    basis: str
    """dictionary, habit, loan, sound, component, shape, taboo or unencoded."""
    first: str
    second: str
    detail: str = ""
    source: str = ""


class Verdict(NamedTuple):
    kind: Kind | None
    evidence: tuple[Evidence, ...] = ()


class Wording(NamedTuple):
    graphs: tuple[str, ...]
    lost: bytes
    """For each graph, whether it is the sign of a lost one."""
    in_note: bool = False


def facing_counts(table: Table, texts: Mapping[str, Text]) -> dict[str, Counter[str]]:
    """For each graph, in how many columns each other graph stands beside it."""
    codes = np.zeros(table.columns.shape[::-1], np.uint32)
    for row, name in zip(codes, table.names, strict=True):
        positions, text = table.positions(name), texts[name]
        row[positions != GAP] = np.where(text.lacunae(), 0, text.codes)[positions[positions != GAP]]
    codes = np.sort(codes[:, ((codes != codes.max(axis=0)) & (codes != 0)).any(axis=0)], axis=0)
    codes[1:][codes[1:] == codes[:-1]] = 0
    pairs = [join_codes(a, b)[(a != 0) & (b != 0)] for a, b in combinations(codes, 2)]
    spellings = {code: graph for name in table.names for code, graph in texts[name].spellings.items()}
    counts: dict[str, Counter[str]] = {}
    for pair, count in tally(np.concatenate([np.empty(0, np.uint64), *pairs])).items():
        a, b = (spell(code, spellings) for code in part_codes(pair))
        counts.setdefault(a, Counter())[b] = counts.setdefault(b, Counter())[a] = count
    return counts


class Judge:
    """`facing` is from `facing_counts`, and shows the habits of one work's scribes."""

    def __init__(
        self,
        graphic: GraphicVariants | None = None,
        lexicon: Lexicon = EMPTY,
        facing: Mapping[str, Counter[str]] | None = None,
    ) -> None:
        self.graphic = graphic or GraphicVariants(builtin_table())
        self.lexicon, self.facing = lexicon, facing or {}
        self._verdicts: dict[tuple[str, str], Verdict] = {}
        self._words: dict[str, dict[str, str]] = {}
        self._habits: dict[str, str] = {}

    def wordings(self, lemma: Wording, reading: Wording) -> Verdict:
        a, b = lemma.graphs, reading.graphs
        if (lemma.lost != reading.lost and any(lemma.lost + reading.lost)) or (a and all(lemma.lost)):
            same_loss = len(a) == len(b) and lemma.lost == reading.lost
            if same_loss or not self._differ_where_legible(lemma, reading):
                return Verdict(None if same_loss else Kind.LACUNA)
        if not a or not b:
            return Verdict(Kind.ADDITION if b else Kind.OMISSION if a else None)
        if lemma.in_note != reading.in_note and self._is_much_the_same(a, b):
            return Verdict(Kind.LAYER)
        if len(a) != len(b):
            shorter, longer = sorted((a, b), key=len)
            if (
                len(shorter) == 1
                and shorter[0] not in longer
                and (stand_in := "".join(longer)).endswith(STAND_INS)
            ):
                named = [
                    taboo for taboo in TABOOS if set(taboo.spellings) & {*shorter, *self.words(shorter[0])}
                ]
                detail = f"{named[0].graph}: {named[0].person}" if named else f"{shorter[0]}: {stand_in}"
                return Verdict(Kind.SUBSTITUTION, (Evidence("taboo", "".join(a), "".join(b), detail),))
            if self._is_within(shorter, longer):
                return Verdict(Kind.OMISSION if longer is a else Kind.ADDITION)
            return Verdict(Kind.SUBSTITUTION)
        lost = (x or y for x, y in zip(lemma.lost, reading.lost, strict=True))
        pairs = [(x, y) for x, y, gone in zip(a, b, lost, strict=True) if x != y and not gone]
        verdicts = [self.graphs(*pair) for pair in pairs]
        kind = weightiest(verdict.kind for verdict in verdicts)
        if len(pairs) > 1 and kind != Kind.GRAPHIC and self._is_reordering(pairs, kind):
            return Verdict(Kind.TRANSPOSITION)
        return Verdict(kind, tuple(dict.fromkeys(one for verdict in verdicts for one in verdict.evidence)))

    def _differ_where_legible(self, lemma: Wording, reading: Wording) -> bool:
        if len(lemma.graphs) != len(reading.graphs):
            return False
        cells = zip(lemma.graphs, reading.graphs, lemma.lost, reading.lost, strict=True)
        return any(not (x or y or self._is_same(a, b)) for a, b, x, y in cells)

    def _is_same(self, a: str, b: str, most: Kind = Kind.GRAPHIC) -> bool:
        return a == b or self.graphs(a, b).kind in (Kind.GRAPHIC, most)

    def _is_much_the_same(self, a: Sequence[str], b: Sequence[str]) -> bool:
        return Indel.normalized_similarity(a, b) >= 0.5 or (len(a) == len(b) and self._is_within(a, b))

    def _is_within(self, shorter: Sequence[str], longer: Sequence[str]) -> bool:
        rest = iter(longer)
        return all(any(self._is_same(graph, other) for other in rest) for graph in shorter)

    def _is_reordering(self, pairs: Sequence[tuple[str, str]], in_order: Kind | None) -> bool:
        a, b = zip(*pairs, strict=True)
        left, right = (list((Counter(x) - Counter(y)).elements()) for x, y in ((a, b), (b, a)))
        if left and in_order == Kind.LOAN:
            return False
        for graph in left:
            twin = next((other for other in right if self._is_same(graph, other, Kind.LOAN)), None)
            if twin is None:
                return False
            right.remove(twin)
        return True

    def graphs(self, a: str, b: str) -> Verdict:
        """Graphic, a loan or a substitution. The order of the two changes only that of the evidence."""
        if (verdict := self._verdicts.get((a, b))) is None:
            if code_of(a) > code_of(b):
                kind, evidence = self.graphs(b, a)
                evidence = tuple(one._replace(first=a, second=b) for one in evidence)
            else:
                kind, evidence = self._judge(a, b)
                taboos = (_TABOO.get(frozenset(pair)) for pair in product(self._forms(a), self._forms(b)))
                if taboo := next(filter(None, taboos), None):
                    evidence += (Evidence("taboo", a, b, f"{taboo.graph}: {taboo.person}"),)
            verdict = self._verdicts[a, b] = Verdict(kind, evidence)
        return verdict

    def is_one_word(self, a: str, b: str) -> bool:
        """Graphic or a loan. It is quicker than `graphs`, since most pairs need no look at their shapes."""
        a, b = sorted((a, b), key=code_of)
        if (a, b) not in self._verdicts:
            if self._spelling(a, b):
                return True
            if not any(self._may_be_lent(x, y) for x, y in product(self._read_as(a), self._read_as(b))):
                return False
        return self.graphs(a, b).kind in (Kind.GRAPHIC, Kind.LOAN)

    def _may_be_lent(self, x: str, y: str) -> bool:
        return bool(
            {x, y} in COMMON_LOANS or self.lexicon.sound(x, y, SAME_SERIES) or self.lexicon.loan(x, y)
        )

    def _read_as(self, graph: str) -> list[str]:
        return sorted(self.words(graph)) or [self._habit(graph) or graph]

    def grounds(self, graphs: Set[str]) -> list[object]:
        """All that the dictionaries contribute to a verdict on any two of these graphs."""
        links_of = self.graphic.table.links_of
        return [
            (self._forms(one), self.words(one), [li[:3] for li in links_of(one) if li.other(one) in graphs])
            for one in sorted(graphs)
        ]

    def _forms(self, graph: str) -> list[str]:
        links = self.graphic.table.links_of(graph) if len(graph) > 1 else ()
        return [graph, *(link.standard for link in links)]

    def words(self, graph: str) -> dict[str, str]:
        """The standard graphs that a form may stand for, each with the source that says so."""
        if graph not in self._words:
            found = self._linked_words(graph)
            if not found:
                # KR-Gaiji and Unicode may lead to another rare form.
                for link in self.graphic.table.links_of(graph):
                    if link.variant == graph or not link.directed:
                        found |= dict.fromkeys(self._linked_words(link.other(graph)), link.source)
            self._words[graph] = found
        return self._words[graph]

    def _linked_words(self, graph: str) -> dict[str, str]:
        links = list(self.graphic.table.links_of(graph))
        for link in links:
            if link.source == COMPATIBILITY and link.variant == graph:
                return dict.fromkeys(self._linked_words(link.standard), COMPATIBILITY)
        found = dict.fromkeys(WORDS_OF.get(graph, ()), BUILT_IN)
        if graph in common_headwords():
            return {graph: ""} | found
        # Unihan makes 歴 a form of 曆 as well as of 歷, which would hide the choice between them.
        links = [
            link for link in links if not found or link.source not in _LOOSE or link.other(graph) in found
        ]
        return found | {
            word: link.source for link in links if (word := link.other(graph)) in common_headwords()
        }

    def _judge(self, a: str, b: str) -> Verdict:
        if evidence := self._spelling(a, b):
            return Verdict(Kind.GRAPHIC, evidence)
        words = [self._read_as(a), self._read_as(b)]
        verdicts = [self._between_words(a, b, x, y) for x, y in product(*words)]
        verdict = min(verdicts, key=lambda verdict: (verdict.kind, not verdict.evidence))
        unread = [graph for graph in (a, b) if ENTITY.fullmatch(graph) and [graph] in words]
        return (
            verdict
            if verdict.evidence or not unread
            else Verdict(verdict.kind, (Evidence("unencoded", a, b),))
        )

    def _spelling(self, a: str, b: str) -> tuple[Evidence, ...]:
        of_a, of_b = self.words(a), self.words(b)
        links = self.graphic.table.links_between(a, b)
        is_settled = (a in of_a or a in WORDS_OF) and (b in of_b or b in WORDS_OF)
        sources = [link.source for link in links if not is_settled or link.source not in _LOOSE]
        for x, y in product(of_a, of_b):
            if x == y or {x, y} in SAME_WORD:
                sources += [of_a[x], of_b[y]] if x == y else [link.source for link in links] or [BUILT_IN]
        if any(sources):
            return tuple(Evidence("dictionary", a, b, "", key) for key in dict.fromkeys(sources) if key)
        # What is left is a form that no table knows, or one that a table knows only for another word.
        for form, word, known in ((a, b, of_a), (b, a, of_b)):
            if not known and self._habit(form) in {word, *self.words(word), self._habit(word) or word}:
                return (Evidence("habit", a, b, str(self.facing[a][b] if a in self.facing else 0)),)
            if not known and frozenset((a, b)) in self.graphic.attested:
                return (Evidence("dictionary", a, b, "", ATTESTED),)
        return ()

    def _habit(self, form: str) -> str:
        """The word for which this work's witnesses write a form that is not itself a known word."""
        if form not in self._habits:
            self._habits[form] = self._find_habit(form)
        return self._habits[form]

    def _find_habit(self, form: str) -> str:
        if self.words(form) or self.lexicon.readings(form):
            return ""
        counts: Counter[str] = Counter()
        for graph, count in self.facing.get(form, {}).items():
            counts[min(self.words(graph), default=graph)] += count
        word, count = max(sorted(counts.items()), key=lambda item: item[1], default=("", 0))
        return word if count >= max(HABIT_PLACES, HABIT_SHARE * counts.total()) else ""

    def _between_words(self, a: str, b: str, x: str, y: str) -> Verdict:
        """`x` and `y` are the words that the graphs `a` and `b` write."""
        lexicon = self.lexicon
        listed = [Evidence("loan", a, b, "", BUILT_IN)] if {x, y} in COMMON_LOANS else []
        like = lexicon.look_alike(x, y) or lexicon.look_alike(a, b)
        shape = (Evidence("shape", a, b, f"{like.first}/{like.second}", like.source),) if like else ()
        if like and not listed and like.source == CONFUSIONS and {like.first, like.second} == {x, y}:
            return Verdict(Kind.SUBSTITUTION, shape)
        if loan := lexicon.loan(x, y):
            listed = [Evidence("loan", a, b, f"{loan.written}→{loan.meant}", loan.source)]
        sound = lexicon.sound(x, y, SAME_SERIES)
        if not listed and (like or not sound):
            return Verdict(Kind.SUBSTITUTION, shape)
        # The phonetic is the whole of one graph or a part of both, and not something deep within them.
        shared = lexicon.shared_component(x, y)
        if shared and not all(shared.component in (word, *lexicon.components(word)) for word in (x, y)):
            shared = shared if sound and sound.closeness >= CLOSE else None
        if not listed and {x, y} <= PARTICLES:
            return Verdict(Kind.SUBSTITUTION)
        recurs = a in self.facing and self.facing[a][b] >= HABIT_PLACES
        if not (listed or shared or (sound and sound.closeness >= (CLOSE if recurs else SAME_SOUND))):
            return Verdict(Kind.SUBSTITUTION)
        if sound:
            forms = f"{x} {sound.first.form}, {y} {sound.second.form}"
            listed.append(Evidence("sound", a, b, forms, sound.first.source))
        if shared:
            listed.append(Evidence("component", a, b, shared.component, shared.source))
        return Verdict(Kind.LOAN, tuple(listed))
