"""Read a glyph net from a table or a list of pairs."""

from collections.abc import Iterator
from pathlib import PurePath

import regex

from common.errors import BadInput
from common.files.tables import (
    Row,
    each_sheet,
    is_packed,
)
from corpus.engine.graphs import is_graph, split
from restoration.inscriptions.engine.glyphnet import Edge
from restoration.inscriptions.engine.periods import read_era
from restoration.inscriptions.engine.tables.sheets import (
    DATE_HEADERS,
    PHASE_HEADERS,
    Table,
    few_rows,
    find_header,
    numbered_lines,
    rows_under,
    sheet_name,
)

MAX_EDGES = 20_000
NET_HEADERS = {
    "variant": "variant|form|from|source|[異异][體体]字?|通假字?|借字|字形",
    "anchor": "base|anchor|standard|to|target|正字|本字|正[體体]字?",
    "era": f"{DATE_HEADERS}|{PHASE_HEADERS}",
    "reversible": "reversible|可逆|[雙双]向|互通",
}
YES, NO = {"yes", "y", "true", "1", "是", "x", "✓"}, {"no", "n", "false", "0", "否", ""}


def read_glyph_net(data: bytes, name: str, era: str = "", encoding: str = "utf-8") -> list[Edge]:
    """Pairs of a variant and its anchor. The era comes from a column, from `era`, or from the file's name."""
    is_table = is_packed(data) or name.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods"))
    too_many = BadInput("{name} has more than {limit} pairs.", name=name, limit=MAX_EDGES)
    sheets = each_sheet(data, name, encoding) if is_table else [("", _listed_pairs(data, name, encoding))]
    table, headless = Table(), Table()
    for title, sheet in sheets:
        rows = few_rows(sheet, MAX_EDGES - len(table), too_many)
        if header := find_header(rows, NET_HEADERS, lambda columns: {"variant", "anchor"} <= columns):
            of_era = {} if era else {"era": read_era(title)}
            table += [
                (line, of_era | cells) for line, cells in rows_under(rows, *header, sheet_name(name, title))
            ]
        elif not headless:
            headless = [(line, dict(zip(NET_HEADERS, [*cells, ""], strict=False))) for line, cells in rows]
    table = table or headless
    if len(table) > MAX_EDGES:
        raise too_many
    era = era or read_era(PurePath(name).stem)
    edges = [edge for line, cells in table for edge in _edges(cells, era, name, line)]
    if not edges:
        raise BadInput("{name} holds no pair of graphs.", name=name)
    return edges


def _listed_pairs(data: bytes, name: str, encoding: str) -> Iterator[Row]:
    for line, (text,) in numbered_lines(data, name, encoding):
        if not text.startswith("#"):
            yield line, regex.split(r"[\s,，]+", text)


def _edges(cells: dict[str, str], era: str, name: str, line: int) -> Iterator[Edge]:
    variants, anchor = split(cells["variant"]), cells["anchor"]
    if not variants or not is_graph(anchor) or len(anchor) > 40 or max(map(len, variants)) > 40:
        raise BadInput("{name}, line {line}, is not a variant followed by its anchor.", name=name, line=line)
    if cells.get("era") and not (era := read_era(cells["era"])):
        raise BadInput(
            "{name}, line {line}: “{era}” is not Shang, Western Zhou or Eastern Zhou.",
            name=name,
            line=line,
            era=cells["era"][:40],
        )
    reversible = cells.get("reversible", "").lower()
    if reversible not in YES | NO:
        raise BadInput("{name}, line {line}: under “reversible”, write yes or no.", name=name, line=line)
    for variant in variants:
        if variant != anchor:
            yield Edge(variant, anchor, era)
            if reversible in YES:
                yield Edge(anchor, variant, era)
