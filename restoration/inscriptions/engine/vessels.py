"""What can be said of a vessel that its source does not name: from its own formula, or from a small table."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import resources

import regex
from rapidfuzz import fuzz

from restoration.inscriptions.engine.notation import Sign, read
from restoration.inscriptions.engine.revising import Particulars
from restoration.inscriptions.engine.spelling import search_key
from restoration.inscriptions.engine.tables.inscriptions import JICHENG

TABLE, FORMULA = "model-labelled", "derived"
AGREEING = 70  # the percentage of an entry's wording that another editor's text must have

# The word for each type, and what vessels call themselves by. 尊 and 彝 are said of any vessel.
_TYPES = "鐘鍾钟 鎛镈 鐸 鉦 鬲 甗 鼎 簋𣪘𣪕 盨𨬗 簠筐𠤳 敦 豆 鋪𥮉 盞盏 盂 盆 "
_TYPES += "壺壶 罍 缶 觶 爵 盉 盤盘 匜 鑑鑒鉴 戈 戟 矛 劍剑 節"
TYPES = {form: group[0] for group in _TYPES.split() for form in group}
# The commonest graphs that one editor prints as cast and another as read.
_READ = str.maketrans(
    "隹乍才易赐令於彊為爲铸择对扬万𩒨𪜵賸肈肁册各白弔昜乎女",
    "唯作在賜賜命于疆爲爲鑄擇對揚萬稽稽媵肇肇冊格伯叔揚呼汝",
)

_NAME = "[^，。、：…]"
_TYPE = f"[{''.join(TYPES)}]"
_DATE = regex.compile(
    r"(?:唯(?=.{0,9}[年月祀]))?(?:王?[元正一二三四五六七八九十廿卄卅又有□]{1,5}[年月祀])+|初吉|既[生死]霸|既[望朢]"
    r"|(?:辰在|吉日)?[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥]"
)
_DEDICATION = regex.compile(
    rf"(?:作(?!冊)|[鑄爲媵])[^。：]{{0,22}}?(?P<type>{_TYPE})(?=[，。、其用子永萬以一二三四五六七八九十]|{_TYPE}|$)"
)
_DESCENT = f"唯?(?:{_NAME}{{1,8}}(?:之元?[子孫]|有𤔲)|乃[子孫])?"
_CLAUSE, _OPENING = f"(?<=^|[，。：]){_DESCENT}", f"(?<=^[，。]*){_DESCENT}"
_OF_MAKER = [
    regex.compile(f"{start}(?P<maker>{_NAME}{{1,{longest}}}?){rest}")
    for start, longest, rest in [
        (_CLAUSE, 10, "，?廼?[擇用][其厥余之]?[吉良]金"),
        (_CLAUSE, 4, "既?敢?三?拜手?，?稽首"),
        (_CLAUSE, 4, f"[敢用則奉]?(?:對揚|[對揚]{_NAME}{{1,4}}休)"),
        (_OPENING, 9, f"，?(?:其?肇其?|又?自|用)?(?:作(?!冊)|鑄|爲|媵){_NAME}"),
        (_CLAUSE, 4, "其萬年"),
        (_CLAUSE, 6, f"(?:其?肇其?|自|用)?(?:作(?!冊)|鑄)[^。：]{{0,12}}(?:{_TYPE}|[尊彝])"),
        (_OPENING, 5, "曰"),
        ("[賜賞]", 3, "(?:貝|金|馬|鬯)"),
    ]
]
_NO_NAME = regex.compile(
    r"^(?:王|天子|余|朕|我|汝|乃|厥|之|敢|則|廼|誕|三|肇|自|鑄|赤|伯|侯|子)$|^[用其以唯永在對揚拜敢自于]|^作(?!冊)"
    r"|[□用曰賜賞擇眔以于蔑事欲分與貺弗汝余朕合]|.[令命]|^[令命]..|[子孫]{2}$|眉壽|萬年|王若|稽首|拜手|吉金|[之厥]$"
)


@dataclass(frozen=True)
class Vessel:
    name: str = ""
    other_names: tuple[str, ...] = ()
    vessel_type: str = ""
    maker: str = ""
    origins: dict[str, str] = field(default_factory=dict)
    """TABLE or FORMULA, for each field that no person gave."""
    wording: str = ""
    """What was found in the text, to check an entry of the table."""

    @property
    def derived_name(self) -> str:
        """A vessel is named after its maker and its type."""
        return self.maker + self.vessel_type if self.maker and self.vessel_type and not self.name else ""

    @property
    def names(self) -> list[str]:
        return [name for name in (self.name, *self.other_names, self.derived_name) if name]


def identify(it: Particulars, signs: Sequence[Sign] | None = None) -> Vessel:
    """What a person gave comes first, then the table, then the formula."""
    signs = read(it.text) if signs is None else signs
    given = Vessel(it.name, tuple(listed(it.other_names)), it.vessel_type, it.maker)
    known = well_known(it, signs)
    others = tuple(
        name for name in (known.name, *known.other_names) if name not in ("", it.name or known.name)
    )
    known = Vessel(known.name, others, known.vessel_type, known.maker, wording=known.wording)
    sources = {"": given, TABLE: known, FORMULA: Vessel() if known.name else from_formula(signs)}
    said, origins = {}, dict[str, str]()
    for name in ("name", "other_names", "vessel_type", "maker"):
        origin = next((origin for origin, source in sources.items() if getattr(source, name)), "")
        said[name] = getattr(sources[origin], name)
        origins |= {name: origin} if origin else {}
    return Vessel(**said, origins=origins, wording=known.wording)


def listed(names: str) -> list[str]:
    return [name.strip() for name in regex.split(r"[、，,;；/／\n]", names) if name.strip()]


@cache
def table() -> dict[str, list[Vessel]]:
    """By the number in the 集成. It is model-labelled."""
    entries = defaultdict(list)
    with resources.files(__package__).joinpath("well_known.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            number, others = row.pop("number"), tuple(listed(row.pop("other_names")))
            entries[number].append(Vessel(**row, other_names=others))  # type: ignore[arg-type]
    return dict(entries)


def well_known(it: Particulars, signs: Sequence[Sign] | None = None) -> Vessel:
    """The number is not enough, since a sheet may count its rows, and BIRD gives two vessels one number."""
    if it.catalogue == JICHENG and (entries := table().get(it.number)):
        text = plain(read(it.text) if signs is None else signs)
        for entry in entries:
            wording = plain(read(entry.wording))
            if len(text) >= len(wording) and fuzz.partial_ratio(wording, text) >= AGREEING:
                return entry
    return Vessel()


def plain(signs: Iterable[Sign]) -> str:
    """The words, a character each, as any editor might print them."""
    words = "".join(_one_character(word) for sign in signs if sign.counts for word in sign.words)
    return "".join(map(search_key, words.translate(_READ)))


def _one_character(word: str) -> str:
    return word if len(word) == 1 else "〓"


def from_formula(signs: Sequence[Sign]) -> Vessel:
    """The maker and the type, as in 伯姜作寶鬲 or 盂用對王休，用作祖南公寶鼎. Either is empty if in doubt."""
    words = [word for sign in signs if sign.token for word in (sign.words if sign.counts else [sign.token])]
    text = "".join(map(_one_character, words)).translate(_READ)
    text = _DATE.sub(lambda date: "，" * len(date[0]), text)
    types = [TYPES[found["type"]] for found in _DEDICATION.finditer(text)]
    makers = (
        "".join(words[found.start("maker") : found.end("maker")])
        for pattern in _OF_MAKER
        for found in pattern.finditer(text)
        if not _NO_NAME.search(found["maker"])
    )
    return Vessel(vessel_type=types[-1] if types else "", maker=next(makers, ""))
