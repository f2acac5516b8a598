"""Read inscriptions from a table or a list of lines."""

import unicodedata
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from itertools import chain, islice

import regex

from common.errors import BadInput
from common.files.tables import (
    MAX_COLUMNS,
    MAX_UNPACKED_BYTES,
    Row,
    each_sheet,
    is_packed,
)
from corpus.engine.graphs import GRAPH
from restoration.inscriptions.engine import notation
from restoration.inscriptions.engine.periods import read_date
from restoration.inscriptions.engine.tables.sheets import (
    DATE_HEADERS,
    PHASE_HEADERS,
    TITLE_ROWS,
    Table,
    few_rows,
    find_header,
    numbered_lines,
    rows_under,
    sheet_name,
)

JICHENG = "集成"
MAX_INSCRIPTIONS = 20_000
MAX_NUMBER = 40
MAX_NAMES = 500  # characters of other names, or of other numbers
UNPACKED_BYTES = 5_000  # of a workbook, for each row that may be read

_NUMBERED = "(?:[編编器]?[號号]|id|no|number)?"
INSCRIPTION_HEADERS = {
    "text": "(?:inscription)?text|transcription|inscription|(?:[銘铭]文)?[釋释]文|[銘铭]文|文本|正文",
    "jicheng": f"(?:(?:yinzhoujinwen)?jicheng|jc|(?:殷周金文)?集成){_NUMBERED}",
    "number": "器[號号]|cat(?:alog|alogue)?(?:no|number)|(?:inscription)?(?:id|number)|[編编]?[號号]",
    "counter": "(?:inscription)?no|序[號号]",
    "catalogue": "catalog(?:ue)?",
    "other_numbers": "other(?:catalog(?:ue)?)?numbers?|(?:其他)?著[錄录録][號号]?",
    "name": "(?:vessel)?name|title|vessel|器名|(?:器物)?名[稱称]",
    "other_names": "othernames?|alias(?:es)?|alsoknownas|[別别又異异舊旧][名稱称]",
    "vessel_type": "(?:vessel)?type|器[類类型形種种]|[類类][別别型]",
    "maker": "maker|作器者|器主",
    "dynasty": DATE_HEADERS,
    "phase": PHASE_HEADERS,
    "date": "date|dating|年代|[斷断]代",
    "source": "source",
}
# A column may be headed with the name of its catalogue.
CATALOGUES = {
    "新收": "新收|xinshou|na",
    "銘圖": "[銘铭][圖图]|mingtu",
    "銘續": "[銘铭][續续]|mingxu",
    "銘三": "[銘铭]三|mingsan",
    "近出": "近出|jinchu",
    "近二": "近二|近出二[編编]?",
    "三代": "三代|sandai",
    "總集": "[總总]集|zongji",
    "銘文選": "[銘铭]文[選选]|mingwenxuan",
}
INSCRIPTION_HEADERS |= {name: f"(?:{written}){_NUMBERED}" for name, written in CATALOGUES.items()}
DESCRIBING = {"name", "other_names", "vessel_type", "maker", "other_numbers", *CATALOGUES}
NUMBERING = {"jicheng", "number", "counter", *CATALOGUES}


@dataclass(frozen=True)
class Record:
    """One inscription as a table gives it. `date` is what the table said, which may say more."""

    text: str
    number: str = ""
    name: str = ""
    dynasty: str = ""
    phase: str = ""
    date: str = ""
    catalogue: str = ""
    other_names: str = ""
    other_numbers: str = ""
    vessel_type: str = ""
    maker: str = ""
    source: str = ""


@dataclass
class Contents:
    """A record with no text describes the vessel of its number."""

    records: list[Record] = field(default_factory=list)
    sheets_left_out: list[str] = field(default_factory=list)


def read_inscriptions(
    data: bytes, name: str, encoding: str = "utf-8", limit: int | None = None
) -> list[Record]:
    """Those records of a file that have a text."""
    if records := [record for record in read_contents(data, name, encoding, limit).records if record.text]:
        return records
    raise _no_text_column(name)


def read_contents(data: bytes, name: str, encoding: str = "utf-8", limit: int | None = None) -> Contents:
    """Every sheet that has the columns, or a .txt file with one inscription on each line."""
    limit = limit or MAX_INSCRIPTIONS
    too_many = BadInput("{name} has more than {limit} inscriptions.", name=name, limit=limit)
    contents, rows_read, has_header = Contents(), 0, False
    for title, table in _tables(data, name, encoding, limit, too_many):
        if table is None:
            contents.sheets_left_out.append(title)
            continue
        has_header, rows_read = True, rows_read + len(table)
        if rows_read > limit:
            raise too_many
        records = (_record(cells, sheet_name(name, title), line) for line, cells in table)
        contents.records += [record for record in records if record.text or _describes(record)]
    if contents.sheets_left_out and not has_header:
        raise _no_text_column(name)
    if not contents.records:
        raise BadInput("{name} holds no inscription.", name=name)
    return contents


def _no_text_column(name: str) -> BadInput:
    return BadInput("{name} has no column headed “text”, “釋文” or “銘文”.", name=name)


def _describes(it: Record) -> bool:
    return bool(it.number and (it.name or it.other_names or it.vessel_type or it.maker or it.other_numbers))


def _tables(
    data: bytes, name: str, encoding: str, limit: int, too_many: BadInput
) -> Iterator[tuple[str, Table | None]]:
    """Each sheet that is not empty, with None if it has no header."""
    if rows := few_rows(_plain_rows(data, name, encoding), limit, too_many):
        yield "", [(line, _labelled(*cells)) for line, cells in rows if GRAPH.search(cells[-1])]
        return
    unpacked = min(max(limit * UNPACKED_BYTES, 1_000_000), MAX_UNPACKED_BYTES)
    for title, sheet in each_sheet(data, name, encoding, unpacked):
        if top := list(islice(sheet, TITLE_ROWS)):
            header = find_header(top, INSCRIPTION_HEADERS, _has_inscriptions)
            rows = few_rows(chain(top, sheet), limit, too_many) if header else []
            yield title, header and rows_under(rows, *header, sheet_name(name, title))


def _has_inscriptions(columns: Set[str]) -> bool:
    return "text" in columns or any(columns & NUMBERING - {other} for other in columns & DESCRIBING)


def _labelled(*cells: str) -> dict[str, str]:
    """A line as an export writes it, with a label before its text."""
    label = regex.fullmatch(r"(?:((?:\S+ )?\d\S*) ?)?(.*)", cells[0][:250] if len(cells) > 1 else "", regex.S)
    text = cells[-1].replace(notation.LINE_BREAK, "\n")
    return {"text": text, "number": (label and label[1]) or "", "name": label[2] if label else ""}


def read_lines(data: bytes, name: str, encoding: str = "utf-8") -> list[list[str]]:
    """The tokens of each line of a .txt file, or of each inscription of a table, to train or test on."""
    records = read_inscriptions(data, name, encoding)
    rows = _plain_rows(data, name, encoding)
    texts = [cells[-1] for _, cells in rows] or [record.text for record in records]
    return [notation.tokenise(text) for text in texts]


def _plain_rows(data: bytes, name: str, encoding: str) -> list[Row]:
    """The lines of a .txt file, unless it is a table that a spreadsheet saved with tabs."""
    lines = (
        numbered_lines(data, name, encoding) if name.lower().endswith(".txt") and not is_packed(data) else []
    )
    rows = [(line, text.split("\t", MAX_COLUMNS)) for line, (text,) in lines if not text.startswith("#")]
    widest = max((len(cells) for _, cells in rows), default=0)
    is_table = widest > 2 or (widest == 2 and find_header(rows, INSCRIPTION_HEADERS, _has_inscriptions))
    return [] if is_table else rows


def _record(cells: dict[str, str], name: str, line: int) -> Record:
    text, numbers = cells.get("text", ""), _numbers(cells)
    catalogue, number = numbers[0] if numbers else ("", "")
    others = [" ".join(other).strip() for other in numbers[1:]]
    try:
        if text:
            notation.check_transcription(text)
        if max(len(number), len(catalogue)) > MAX_NUMBER:
            raise BadInput("The number is longer than {limit} characters.", limit=MAX_NUMBER)
    except BadInput as error:
        raise BadInput("{name}, line {line}: {cause}", name=name, line=line, cause=error) from None
    date = " ".join(filter(None, [cells.get("dynasty"), cells.get("phase")]))[:100]
    period = read_date(date)
    if words := cells.get("date", "")[:100]:
        # Beside a dynasty and a period, the date in words may say more, as a reign does.
        is_whole = read_date(f"{words} {period[1]}") == period or not date
        date = words if is_whole else f"{date} {words}"[:100]
        period = period if period[0] else read_date(date)
    return Record(
        text,
        number,
        cells.get("name", "")[:200],
        *period,
        date,
        catalogue,
        other_names=cells.get("other_names", "")[:MAX_NAMES],
        other_numbers="; ".join(filter(None, [*others, cells.get("other_numbers")]))[:MAX_NAMES],
        vessel_type=cells.get("vessel_type", "")[:40],
        maker=cells.get("maker", "")[:100],
        source=cells.get("source", "")[:200],
    )


def _numbers(cells: dict[str, str]) -> list[tuple[str, str]]:
    """Each catalogue and number. Beside a column that names its catalogue, “No.” only counts the rows."""
    named = [(JICHENG, cells.get("jicheng")), *((name, cells.get(name)) for name in CATALOGUES)]
    is_named = any(number is not None for _, number in named)
    plain = cells.get("catalogue", ""), cells.get("number", None if is_named else cells.get("counter"))
    if plain[1] is None:  # The catalogue's column holds its numbers too.
        plain = "", plain[0]
    numbers = named if "jicheng" in cells and "catalogue" not in cells else [plain, *named]
    return [(catalogue, _number(number, catalogue)) for catalogue, number in numbers if number]


def _number(written: str, catalogue: str) -> str:
    """A spreadsheet may have turned 2839 into 2839.0, 2,839 or 2 839, and the 集成 itself prints 02839."""
    number = unicodedata.normalize("NFKC", written[: 2 * MAX_NUMBER])
    digits = r"\s*0*(\d{1,3}(?:[, ]\d{3})+|\d+)(?:\.0+)?"
    match = regex.fullmatch(rf"(?:《?{regex.escape(catalogue or JICHENG)}》?)?{digits}", number)
    return regex.sub("[, ]", "", match[1]) if match else number
