"""A citation in Chinese or Western style, and as BibTeX or RIS."""

import re
from dataclasses import dataclass

from corpus.citing.engine.divisions import label
from corpus.citing.engine.names import romanised, romanised_person

_WITNESSES = {
    "文淵閣四庫全書": "Wenyuange Siku quanshu",
    "四部叢刊": "Sibu congkan",
    "大正藏": "Taishō",
    "高麗藏": "Koryŏ canon",
}
_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_TEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"} | {sign: f"\\{sign}" for sign in "&%$#_"}
_MADE_UP = "Made up: not for citation."


@dataclass(frozen=True)
class Cited:
    work: str
    title: str
    author: str
    dynasty: str
    witness: str
    witness_name: str
    revision: int
    name: str
    number: str
    lent_by: str
    juan: str
    pages: str
    """Without their juan, unless the passage is in two."""
    graphs: str
    """Where a text with no pages has it."""
    repository: str
    is_sample: bool
    url: str
    function: str = ""
    """注 or the like, if the author is only its commentator."""

    @property
    def section(self) -> str:
        return label(self.name, self.number)


def _joined(separator: str, *pieces: object) -> str:
    return separator.join(str(piece) for piece in pieces if piece)


def _edition(cited: Cited) -> str:
    name = cited.witness_name
    return name if name.endswith("本") else f"{name} 本" if name[-1].isascii() else f"{name}本"


def chinese(cited: Cited) -> str:
    """〔周〕荀況：《荀子·勸學》，四部叢刊本，卷1，頁7a。"""
    author = f"〔{cited.dynasty}〕" * bool(cited.dynasty) + f"{cited.author}{cited.function}："
    author *= bool(cited.author)
    number = cited.number if cited.name else cited.section
    line = _joined(
        "，",
        f"{author}《{_joined('·', cited.title, cited.name)}》{number}"
        + f"（篇章據{cited.lent_by}）" * bool(cited.lent_by),
        _edition(cited) + f"（第{cited.revision}次修訂）" * (cited.revision > 1),
        cited.juan and f"卷{cited.juan}",
        f"頁{cited.pages}" if cited.pages else f"第{cited.graphs}字",
    )
    return "虛構樣例，請勿引用。" * cited.is_sample + _joined(" ", f"{line}。", cited.repository, cited.url)


def _in_both(spelt: str, name: str) -> str:
    return _joined(" ", spelt, name)


def _graphs(cited: Cited) -> str:
    return f"{'graphs' if '–' in cited.graphs else 'graph'} {cited.graphs}"


def western(cited: Cited) -> str:
    """Xun Kuang 荀況, Xunzi 荀子, “Quanxue” 勸學, Sibu congkan 四部叢刊 ed., juan 1, p. 7a."""
    spelt = romanised(cited.name)
    section = _joined(" ", spelt and f"“{spelt}”", cited.name, cited.number)
    title = _in_both(romanised(cited.title), cited.title)
    place = _joined(", " if cited.name else " ", title, section)
    line = _joined(
        ", ",
        _in_both(romanised_person(cited.author), cited.author) + ", comm." * bool(cited.function),
        place + f" (as divided in {cited.lent_by})" * bool(cited.lent_by),
        _in_both(_WITNESSES.get(cited.witness_name, ""), cited.witness_name) + " ed.",
        cited.revision > 1 and f"revision {cited.revision}",
        cited.juan and f"juan {cited.juan}",
        f"{'pp' if '–' in cited.pages else 'p'}. {cited.pages}" if cited.pages else _graphs(cited),
    )
    return _joined(" ", cited.is_sample and _MADE_UP, f"{line}.", cited.repository, cited.url)


def _note(cited: Cited) -> str:
    return _joined(
        " ",
        cited.is_sample and _MADE_UP,
        cited.function and f"With the commentary of {cited.author}.",
        cited.lent_by and f"As divided in {cited.lent_by}.",
        cited.revision > 1 and f"Revision {cited.revision}.",
        not cited.pages and f"{_graphs(cited).capitalize()}.",
        cited.repository,
    )


def _one_line(value: str) -> str:
    return " ".join(value.split())


def bibtex(cited: Cited) -> str:
    fields = {
        (role := "editor" if cited.function else "author"): cited.author,
        "title": cited.title,
        "chapter": cited.section,
        "edition": cited.witness_name,
        "volume": cited.juan,
        "pages": cited.pages.replace("–", "--"),
        "note": _note(cited),
    }
    values = {
        name: _one_line(value).translate(str.maketrans(_TEX)) for name, value in fields.items() if value
    }
    if role in values:
        # One name, which is not to be turned round.
        values[role] = f"{{{values[role]}}}"
    key = re.sub(r"[^A-Za-z0-9.]+", "-", f"{cited.work} {cited.witness} {cited.graphs}").strip("-")
    lines = "".join(
        f"  {name} = {{{value}}},\n" for name, value in (values | {"url": cited.url}).items() if value
    )
    return f"@{'inbook' if cited.section or cited.pages else 'book'}{{{key},\n{lines}}}\n"


def ris(cited: Cited) -> str:
    first, _, last = cited.pages.partition("–")
    titles = [("TI", cited.section), ("T2", cited.title)] if cited.section else [("TI", cited.title)]
    fields = [
        ("TY", "CHAP" if cited.section else "BOOK"),
        ("A2" if cited.function else "AU", cited.author),
        *titles,
        ("ET", cited.witness_name),
        ("VL", cited.juan),
        ("SP", first),
        ("EP", last),
        ("LA", "lzh"),
        ("N1", _note(cited)),
        ("UR", cited.url),
    ]
    return "".join(f"{tag}  - {_one_line(value)}\r\n" for tag, value in fields if value) + "ER  - \r\n"


STYLES = {"chinese": chinese, "western": western, "bibtex": bibtex, "ris": ris}
