"""Read what follows a title in a citation, and find it in a witness: 1.1, 2A2, 勸學, 周南·關雎, 卷3 2b."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from corpus.citing.engine.divisions import Contents, Division, read_title
from corpus.citing.engine.names import Typed
from corpus.engine.numerals import NUMERAL, read_number
from corpus.engine.text import Text

SEPARATORS = ' ·•・‧∙.。,、:/《》〈〉<>「」『』“”"*_'
_MOST_LETTERS = 60
_COUNT = rf"(?:\d{{1,6}}|{NUMERAL})"
_PAGE = r"(?:pp?\.?|page|[頁页葉叶])?\s*(?P<page>\d{1,5}[a-c]?)[頁页葉叶]?"
_JUAN = re.compile(rf"(?i)(?:[卷巻]之?第?|juan|j\.)\s*(?P<juan>{_COUNT})(?:[\s,.:/·-]*{_PAGE})?")
_JUAN_PAGE = re.compile(r"(?i)(?P<juan>\d{1,4})[-./:](?P<page>\d{1,5}[a-c])|(?=0\d\d-)(\d+-\d+)")
_NUMBER = re.compile(
    r"(?i)(?:(?:chapter|chap|ch|book|bk|no|ode|mao|section)\.?\s*|[§#第])?"
    r"(?P<first>[a-z]?\d{1,6}(?:(?:[.:/·,]\s?|\s|\s?\.?[ab][.:/\s]?)\d{1,6}){0,3}(?:[ab])?)"
    r"(?:\s*[-–—~]\s*(?P<last>[\dab.:]{1,12}))?\s*[章篇首]?$"
)
_CHINESE_NUMBER = re.compile(rf"(?:第(?P<a>{NUMERAL})[章篇首]?|(?P<b>{NUMERAL})[章篇首]|^(?P<c>{NUMERAL}))$")


class Span(NamedTuple):
    start: int
    end: int
    lent_by: str = ""
    key: object = None
    """What was found, as it is the same in every witness."""


def tidied(citation: str) -> str:
    """Full-width digits and letters become plain ones, and runs of white space one space."""
    shown = (sign for sign in unicodedata.normalize("NFKC", citation) if unicodedata.category(sign) != "Cf")
    return " ".join("".join(shown).split()).strip(SEPARATORS)


def readings(citation: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to cut it into a title and a reference, longest title first, and if a sign parts them."""
    for cut in range(min(len(citation), _MOST_LETTERS), 0, -1):
        before, after = citation[cut - 1], citation[cut : cut + 1]
        is_parted = not after or after in SEPARATORS or (after.isdigit() and not before.isdigit())
        if before not in SEPARATORS and (is_parted or not (before.isascii() and after.isascii())):
            yield citation[:cut], citation[cut:].strip(SEPARATORS), is_parted


def is_numbered(reference: str) -> bool:
    return bool(re.search(r"\d", reference) or _JUAN.fullmatch(reference))


def find(reference: str, contents: Contents, text: Callable[[], Text]) -> list[Span]:
    """Every place that it can mean. The text is read only for a juan or a page."""
    if as_numbered := [each for each in _whole(contents) if each.number == reference]:
        return _joined(as_numbered)
    if found := _JUAN.fullmatch(reference):
        return _in_print(text(), read_number(found["juan"]), found["page"])
    if (found := _JUAN_PAGE.fullmatch(reference)) and (spans := find_page(text(), reference)):
        return spans
    if found and found["juan"]:
        return _in_print(text(), int(found["juan"]), found["page"])
    if spans := _by_names(contents, reference):
        return spans
    names, first, last = _names_and_numbers(reference)
    if not first:
        return []
    spans = _by_number(contents, names, first)
    if last and len(spans) == 1:
        kept = first.split(".")[: max(first.count(".") - last.count("."), 0)]
        ends = _by_number(contents, names, ".".join([*kept, last]))
        start = spans[0]
        return [start._replace(end=end.end) for end in ends[:1] if end.end >= start.end]
    return spans


def _names_and_numbers(reference: str) -> tuple[str, str, str]:
    if found := _CHINESE_NUMBER.search(reference):
        number = read_number(found["a"] or found["b"] or found["c"])
        return reference[: found.start()].strip(SEPARATORS), str(number), ""
    for at in range(len(reference)):
        # In Quanxue 1, the e is not a part of the number.
        is_within_word = at and reference[at - 1 : at + 1].isalpha() and reference[at - 1].isascii()
        if not is_within_word and (found := _NUMBER.match(reference, at)):
            return reference[:at].strip(SEPARATORS), _dotted(found["first"]), _dotted(found["last"] or "")
    return reference, "", ""


def _dotted(number: str) -> str:
    """02a:02 is 2A.2."""
    number = re.sub(r"(?<=\d)[\s.]*([AB])", r"\1.", number.upper())
    return ".".join(part.lstrip("0") or "0" for part in re.split(r"[.:/·,\s]+", number) if part)


def _whole(contents: Contents) -> list[Division]:
    return [each for each in contents.divisions if not each.is_piece]


def _by_number(contents: Contents, names: str, number: str) -> list[Span]:
    book, dot, rest = number.partition(".")
    book = next((plain for plain, half in contents.halves.items() if half == book), book)
    number = book + dot + rest
    if not names:
        return _joined([each for each in _whole(contents) if each.number == number])
    found = []
    for outer in _named(contents, names):
        inner = [each for each in contents.within(outer) if not each.is_piece]
        children = [each for each in inner if each.depth == outer.depth + 1]
        found += (
            [each for each in inner if each.number == number]
            or [each for each in children if each.number.endswith(f".{number}")]
            or [outer] * (outer.number == number)
        )
    return _joined(found)


def _by_names(contents: Contents, reference: str) -> list[Span]:
    if re.search(r"\d", reference):
        return []
    name, number = read_title(reference)
    found = _named(contents, reference)
    if not found and name and number and not reference.endswith(("章", "首")):
        named = _named(contents, name)
        found = [each for each in named if each.number == number]
        found = found or [each for each in named if not contents.within(each) and len(named) == 1]
    return _joined(found)


def _named(contents: Contents, path: str) -> list[Division]:
    """The whole of it as one name, or else as a section and one within it: 邶風·柏舟, 周南關雎."""
    whole = _whole(contents)
    if found := _called(whole, path):
        return found
    for cut in range(min(len(path), _MOST_LETTERS) - 1, 0, -1):
        outer, inner = path[:cut].strip(SEPARATORS), path[cut:].strip(SEPARATORS)
        if outer and inner and (path[cut] in SEPARATORS or not path[cut].isascii()):
            for each in (named := _called(whole, outer)):
                found += _called([one for one in contents.within(each) if not one.is_piece], inner)
            # Of 小雅·文王之什·文王, the middle may be what this witness does not name.
            if named and not found and (last := re.split(f"[{re.escape(SEPARATORS)}]", inner)[-1]) != inner:
                found = [one for each in named for one in _called(contents.within(each), last)]
            if found:
                return found
    return []


def _called(divisions: list[Division], name: str) -> list[Division]:
    typed = Typed(name.removesuffix("篇") or name)
    tests = [typed.is_, typed.is_in, typed.sounds_as] if len(typed.key) > 1 else [typed.is_]
    for test in tests:
        if found := [
            each for each in divisions if any(map(test, filter(None, (each.name, *each.other_names))))
        ]:
            # 孟春紀 is both a book and its first chapter.
            return [
                each
                for each in found
                if not any(o.depth < each.depth and o.start <= each.start < o.end for o in found)
            ]
    return []


def _joined(divisions: list[Division]) -> list[Span]:
    """Neighbours that answer to one name, such as 梁惠王上 and 下, are one place."""
    spans: list[Span] = []
    for each in divisions:
        if spans and spans[-1].end == each.start:
            spans[-1] = spans[-1]._replace(end=each.end)
        else:
            spans.append(Span(each.body, each.end, each.lent_by, each.number or each.name))
    return spans


def _unpadded(label: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", label.lower())


def find_page(text: Text, label: str) -> list[Span]:
    """A page by the whole of its mark, such as 001-1a; without its side, the whole leaf."""
    wanted, starts = _unpadded(label), [*text.pages.starts.tolist(), len(text)]
    indexes = [
        index
        for index, page in enumerate(map(_unpadded, text.pages.labels))
        if wanted in (page, page.rstrip("abc")) and starts[index] < len(text)
    ]
    if not indexes:
        return []
    first = last = next((index for index in indexes if starts[index] < starts[index + 1]), indexes[0])
    while last + 1 in indexes:
        last += 1
    return [Span(starts[first], max(starts[last + 1], starts[first] + 1), key=wanted)]


def _in_print(text: Text, juan: int, page: str | None) -> list[Span]:
    if page:
        return find_page(text, f"{juan}-{page}")
    labels = text.juan.labels
    return [Span(*text.juan_range(labels.index(str(juan))), key=juan)] if str(juan) in labels else []
