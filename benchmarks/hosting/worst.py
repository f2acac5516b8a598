"""The costliest requests that a visitor may make within the limits, and values that no form would send."""

import io
import json
from collections.abc import Iterator
from typing import Any

import openpyxl

Request = tuple[str, dict[str, Any]]
"""An address, and the arguments for `requests`. It is a POST if they have a body."""

QUOTED = "KR3a0002"
FORMULA = "王休用作寶尊彝其萬年子子孫孫永寶"
COMMON = "之不以也而其人為有者"
ODD_VALUES = ["", "-1", "9" * 30, "²", "nan", "\ud800", "[⿰木", "之" * 7000]


def queries(work: Any, second: Any) -> dict[str, list[dict[str, Any]]]:
    """By the names of the routes that take them. `work` and `second` are the two longest works."""
    edition = work.editions.order_by("-length").first()
    last, text = edition.length - 1, edition.text.wording(50_000, 52_000)[:2000]
    most = {"page_size": 500, "context": 100}
    searches = [
        {"q": "之", "sort": "left", **most},
        {"q": "之?", "sort": "right", **most},
        {"q": "之*100不*100以*100也", **most},
        {"q": f"({'|'.join(COMMON[:4])})曰", **most},
        {"q": "之", "near": "不", "within": 500, "exclude": [f"之{one}" for one in COMMON], **most},
        # The web process keeps those with somewhat fewer hits.
        *({"q": f"{one}???", "sort": "left", **most} for one in "天王"),
        {"q": "AABB"},
        {"q": "璠璵"},
        {"q": "禮", "work": work.pk, "span": 10, **most},
        {"q": "孔子", **most},
        {"q": text[:200]},
    ]
    places = [{"at": last}, {"at": 0, "to": last}, {"page": "999-9b"}, {"at": last // 2, "view": "apparatus"}]
    quoted = [
        {"work": work.pk, "witness": edition.witness, "at": 50_000, "to": 50_000 + n} for n in (1000, 200)
    ]
    quoted.append({"work": work.pk, "at": 1, "to": 9})
    table = {
        "search search-csv collocates api-search api-search-csv api-collocates": searches,
        "compare-terms api-compare-terms": [{"term": list(terms)} for terms in ("璠", "之不", COMMON[:6])],
        "parallels nearest-parallels parallels-csv api-parallels": [
            {"text": one, "min_score": 0, "page_size": 500}
            for one in (text, text[:200], "之" * 2000, COMMON * 200, COMMON * 20, "⿰木" * 9000, "青取之於藍")
        ],
        "quoters api-quoters": quoted,
        "quotations quotations-csv api-quotations": [
            {"work": one, "of": other, "page_size": 500}
            for one, other in ((work.pk, second.pk), (work.pk, QUOTED), ("KR1c0066", QUOTED))
        ],
        "read read-revision": [*places, {"at": last // 2, "punctuation": "lent"}],
        "compare collation-apparatus collation-table cite contents": places,
        "collation-agreement": [{"kind": ["graphic", "substitution"], "a": "SBCK", "b": "WYG", "differ": 1}],
        "api-table": [{"limit": 200_000, "offset": last // 2}],
        "api-passage": [{"start": last // 2, "length": 20_000}],
        "go api-locate": [{"q": one} for one in (f"{work.title}卷九十", "《" * 400, text[:400], "1." * 200)],
        "graph-panel gloss-places": [{"graph": one, "gloss": "往也", "passage": text} for one in "之也"],
        "api-definition": [{"places": 5000, "passage": f"之爲{text[2:]}"}],
        "formulae api-formulae": [{"q": one} for one in ("寶用", "作□□□□彝", FORMULA, "用?" * 100)],
        "inscriptions api-inscription-list": [{"q": one} for one in ("用", "用?" * 100, "用*" * 50)],
        "substitution substitution-csv api-substitution-places": [
            {"from": "爲", "to": "為", "from_witness": "SBCK", "to_witness": "WYG"}
        ],
        "substitutions substitutions-csv api-substitution-list": [{"min_places": 1, "page_size": 500}],
        "edition-version api-edition-version-export": [
            {"form": form, "footnotes": True} for form in ("docx", "tei", "text")
        ],
        "restoration": [{"format": "epidoc"}, {"format": "text"}],
        "api-treebank-compare": [{"other": "sample"}],
    }
    return {name: asked for names, asked in table.items() for name in names.split()}


def submissions(text: str) -> Iterator[Request]:
    """Each to a page and to its route. `text` is long, and has variants in it."""
    from restoration.inscriptions.engine import notation
    from restoration.workbench.engine import damage
    from restoration.workbench.services import restoring
    from tagging.services import limits as tagging
    from variants.normaliser import services as normaliser

    def typed(page: str, route: str, texts: list[str]) -> Iterator[Request]:
        for one in texts:
            yield f"/{page}/", {"data": {"text": one, "convention": "pooled", "threshold": 0.9}}
            yield f"/api/v1/{route}/", {"json": {"text": one}}

    longest = notation.MAX_CHARACTERS
    inscriptions = [
        "子子孫孫永□用" * damage.MAX_LOST + text[: notation.MAX_GRAPHS - 7 * damage.MAX_LOST - 60],
        *("王□" + sign * ((longest - 5) // len(sign)) + "(唯)" for sign in (",", " ", "(", "[", "⿰木")),
        "," * 2_000_000,
    ]
    yield from typed("restore", "restorations", inscriptions)
    yield from typed("date", "datings", inscriptions)
    for page, limit in (("normalize", normaliser.VISITOR_LIMIT), ("tagging", tagging.VISITOR_LIMIT)):
        yield from typed(page, page, [text[:limit], "爲" * limit, "⿰木" * (limit // 2), "[" * limit])
    size, lines = restoring.MAX_FILE_BYTES, restoring.MAX_FILE_TEXTS
    for name, content, encoding in (
        ("a.txt", f"王□{text[: size // lines // 3 - 9]}\n" * lines, "utf-8"),
        ("a.txt", f"王{' ' * (size // lines - 20)}(唯)\n" * lines, "utf-8"),
        ("a.txt", "," * (size - 1000), "utf-8"),
        ("a.csv", "text" + "," * (size // 2) + "\n" * (size // 3), "utf-8"),
        ("a.txt", "a" * (size - 1), "punycode"),
        ("a.xlsx", _far_apart(), "utf-8"),
        ("a.xlsx", _far_apart()[:-200], "utf-8"),
        ("學" * 84 + ".txt", "永□用", "utf-8"),
        ("a.txt", "a" * 50_000_000, "utf-8"),
    ):
        for address in ("/restore/", "/api/v1/restorations/file/", "/api/v1/normalize/", "/api/v1/tagging/"):
            yield address, {"files": {"file": (name, content)}, "data": {"encoding": encoding}}
    yield "/account/sign-in/", {"data": {"username": "nobody", "password": "a" * 600_000}}
    yield "/language/", {"data": {"language": "en", "next": "/" + "a" * 60_000}}


def passages(text: str) -> Iterator[Request]:
    """Too long for an address."""
    for one in (text[:2000], "⿰木" * 38_000, "[" * 230_000):
        yield "/api/v1/parallels/", {"json": {"text": one, "min_score": 0, "page_size": 500}}


def bodies() -> Iterator[dict[str, Any]]:
    """That cannot be parsed, or only slowly."""
    for body, content_type in (
        ("[" * 2_000_000, "application/json"),
        (json.dumps({"text": [[]] * 600_000}), "application/json"),
        (json.dumps({"text": "\ud800", "dynasty": "\0"}), "application/json"),
        ("[]", "application/json"),
        ("{}", "application/json; charset=hex"),
        ("text=%00&" + "%00" * 230_000, "application/x-www-form-urlencoded"),
        ("--a\r\n" * 400_000, "multipart/form-data; boundary=a"),
        ("a", "a/b; c*=klingon''d"),
    ):
        yield {"data": body, "headers": {"Content-Type": content_type}}


def _far_apart() -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet["A1"], sheet["A2"], sheet["XFD1048576"] = "text", "永□用", "a"
    for row in range(3, 3000):
        sheet.cell(row, 16_000, "a")
    book.save(data := io.BytesIO())
    return data.getvalue()
