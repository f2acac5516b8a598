"""Find an inscription by its graphs as cast or as read, or by a name or a number in either script."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import accumulate, groupby
from typing import Any

from restoration.inscriptions.engine import notation, vessels
from restoration.inscriptions.engine.notation import Sign
from restoration.inscriptions.engine.revising import Particulars
from restoration.inscriptions.engine.spelling import search_key
from restoration.inscriptions.engine.tables.inscriptions import CATALOGUES, JICHENG
from restoration.inscriptions.engine.tokens import LOSS, unpunctuated

CAST, READ, EITHER = "cast", "read", "either"
_ANY = f"[^ {LOSS}]+ "
_JICHENG = re.compile(r"^(?:殷周金文集成|(?:yinzhoujinwen)?jicheng|jc)(?:no)?(?=\d)")

Slot = tuple[str, int]
"""What a search may match at one place, and the position of the graph there."""


def spaced(graphs: Iterable[str]) -> str:
    """Graphs as text in which a search cannot match a part of a composed one."""
    return f" {' '.join(graphs)} "


def slots(signs: Sequence[Sign], layer: str) -> list[Slot]:
    placed = list(_placed(signs))
    if layer == EITHER and (other := _repeated_otherwise(placed)) != placed:
        placed += [(Sign("loss", LOSS), -1), *other]
    found = []
    for sign, at in placed:
        if sign.kind == "loss":
            found.append((LOSS, at))
        elif layer == READ:
            found += [(search_key(word), at) for word in sign.words]
        else:
            forms = [sign.text, *sign.words] if layer == EITHER and len(sign.words) == 1 else [sign.text]
            found.append(("|".join(dict.fromkeys(map(search_key, forms))), at))
    return found


def _placed(signs: Sequence[Sign]) -> Iterator[tuple[Sign, int]]:
    at = 0
    for sign in signs:
        if sign.counts or sign.kind == "loss":
            yield sign, at
            at += sign.counts


def _repeated_otherwise(placed: list[tuple[Sign, int]]) -> list[tuple[Sign, int]]:
    """子孫== may also be read 子子孫孫, and 周=公= as 周公周公."""
    other, at = list(placed), 0
    while at + 4 <= len(other):
        a, b, c, d = other[at : at + 4]
        marks = [sign.repeated for sign, _ in (a, b, c, d)]
        if is_pair := marks in ([False, False, True, True], [False, True, False, True]):
            other[at + 1 : at + 3] = c, b
        at += 4 if is_pair else 1
    return other


def name_key(name: str) -> str:
    """Without case, script, spaces, punctuation or leading zeros."""
    name = re.sub(r"(?<!\d)0+(?=\d)", "", unicodedata.normalize("NFKC", name).casefold())
    kept = re.sub(r"(?<!\d)[.-]|[.-](?!\d)|[^\w.\-\U00020000-\U0003ffff]|_", "", name)
    return "".join(map(search_key, _JICHENG.sub(JICHENG, kept)))


def other_spellings(number: str) -> list[str]:
    """新收 102 is also cited as NA0102, or in pinyin."""
    key = name_key(number)
    for catalogue, written in CATALOGUES.items():
        if cited := re.fullmatch(rf"(?:{written})(\d.*)", key):
            return [name + cited[1] for name in (catalogue, *filter(str.isascii, written.split("|")))]
    return []


def maker_key(maker: str) -> str:
    """白 is 伯, but two graphs with no code point are not the same."""
    signs = notation.read_leniently(maker)
    return "".join(sign.text if len(sign.text) > 1 else vessels.plain([sign]) for sign in signs) or name_key(
        maker
    )


def measures(it: Particulars, signs: Sequence[Sign]) -> dict[str, Any]:
    """The columns by which an inscription is counted, sorted and found."""
    graphs, vessel = unpunctuated(notation.tokens_of(signs)), vessels.identify(it, signs)
    cast, read, either = (spaced(key for key, _ in slots(signs, layer)) for layer in (CAST, READ, EITHER))
    label = f"{it.catalogue} {it.number}" if it.number else ""
    numbers = [label, it.number, *vessels.listed(it.other_numbers)]
    # 集成 2837.1 and 2837A are sides of one vessel.
    numbers += [
        side[1] for number in numbers if (side := re.fullmatch(r"(.*\d{3})(?:[.-]\d|[A-Za-z])", number))
    ]
    names = dict.fromkeys(filter(None, map(name_key, [*numbers, *vessel.names, f"{label} {vessel.name}"])))
    return {
        "order": int(it.number) if it.number.isdecimal() and len(it.number) < 10 else 0,
        "length": sum(sign.counts for sign in signs),
        "lost": sum(sign.kind == "gap" for sign in signs),
        "losses": sum(sign.kind == "loss" for sign in signs),
        "undeciphered": sum(graph.startswith("[UNK") for graph in graphs),
        "spaced_graphs": spaced(graphs),
        "spaced_keys": cast,
        "spaced_words": read,
        "spaced_either": either * (either != cast),
        "spaced_names": spaced(names),
        "wording": vessels.plain(signs),
        "known_name": vessel.name * (not it.name),
        "counted_type": vessels.TYPES.get(vessel.vessel_type, vessel.vessel_type),
        "counted_maker": maker_key(vessel.maker),
    }


def written_for_each_other(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """The edges of a glyph net, both ways, by their keys."""
    linked = defaultdict(set)
    for variant, anchor in pairs:
        linked[search_key(variant)].add(search_key(anchor))
        linked[search_key(anchor)].add(search_key(variant))
    return dict(linked)


class Wording:
    """A search, read as a transcription. Its patterns match the columns that `measures` gives."""

    def __init__(self, query: str, layer: str = EITHER, net: Mapping[str, Set[str]] | None = None) -> None:
        signs = [sign for sign, _ in _placed(notation.read_leniently(query))]
        # With nothing beside it, a graph's loans would mostly be other words.
        self.layer, self.net = layer, net if net and len(signs) > 1 else {}
        self.stretches = [
            list(run) for is_loss, run in groupby(signs, lambda it: it.kind == "loss") if not is_loss
        ]

    def __bool__(self) -> bool:
        return bool(self.stretches)

    def patterns(self, column: str) -> list[str]:
        """One for each stretch between losses. An inscription must have them all."""
        return [
            " " + "".join(self._pattern(sign, column, sign is run[-1]) for sign in run)
            for run in self.stretches
        ]

    def positions(self, signs: Sequence[Sign]) -> set[int]:
        """The graphs of an inscription that match."""
        found: set[int] = set()
        for column in (CAST, READ, EITHER) if self.layer == EITHER else [self.layer]:
            places = slots(signs, column)
            text = spaced(key for key, _ in places)
            number = {
                start: at for at, start in enumerate(accumulate((len(k) + 1 for k, _ in places), initial=0))
            }
            for pattern in self.patterns(column):
                for match in re.finditer(f"(?=({pattern}))", text):
                    found.update(at for _, at in places[number[match.start(1)] : number[match.end(1) - 1]])
        return found

    def _pattern(self, sign: Sign, column: str, is_last: bool) -> str:
        ways = {CAST: [[sign.text]], READ: [sign.words], EITHER: [[sign.text], sign.words]}[self.layer]
        if sign.kind == "gap":
            ways = [sign.words] if sign.reading and self.layer != CAST else []
        spelt = dict.fromkeys("".join(self._slot(graph, column) for graph in way) for way in ways)
        # A question mark after a graph may also be meant for any one graph.
        more = f"(?:{_ANY})?" if sign.doubtful and not is_last else ""
        return f"(?:{'|'.join(spelt) or _ANY}){more}"

    def _slot(self, graph: str, column: str) -> str:
        keys = "|".join(map(re.escape, [key := search_key(graph), *sorted(self.net.get(key, ()))]))
        return rf"(?:[^ |]+\|)?(?:{keys})(?:\|[^ |]+)? " if column == EITHER else f"(?:{keys}) "
