"""Readers for the published dictionaries. Each gives rows: a list of JSON values for each graph."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable

from corpus.engine.graphs import is_graph, split
from corpus.lexicon.engine.published import Rows

_UNIHAN_ROW = re.compile(r"^U\+([0-9A-F]{4,5})\t(kDefinition|kMandarin|kHanyuPinyin|kXHC1983)\t(.+)$", re.M)
_RUN_ON = re.compile(r";?\s+(?:<|``|(?:Sin Sukchu|ONW|LH|Tang period|is|are|in|\((?:a|the|Wei-Jin))\b)")


def read_shuowen(files: Iterable[bytes]) -> Rows:
    """Headword, explanation and fanqie. Its 重文 lead to an entry too, after the entries that they head."""
    own: Rows = defaultdict(list)
    others: Rows = defaultdict(list)
    for entry in sorted(map(json.loads, files), key=lambda entry: entry["id"]):
        head, text, fanqie = entry["wordhead"], entry["explanation"], entry["pronunciation"]
        own[head].append([head, text, fanqie])
        forms = {form["wordhead"]: form["explanation"] for form in entry["variants"]}
        for graph in {*forms, *entry["indexes"]} - {head}:
            said = f"{graph}，{forms[graph]}" if graph in forms else ""
            others[graph].append([head, text + said, fanqie])
    return {graph: own[graph] + others[graph] for graph in {*own, *others} if is_graph(graph)}


def read_guangyun(text: str) -> Rows:
    """Position (端一東平), fanqie, gloss, and the earlier gloss to which a 上同 refers."""
    rows: Rows = defaultdict(list)
    for row in csv.DictReader(io.StringIO(text)):
        rows[row["字頭"]].append([row["音韻地位"], row["反切"], row["釋義"], row["釋義補充"]])
    return rows


def read_unihan(text: str) -> Rows:
    """Mandarin readings, the customary one first, and the English gloss."""
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    for code, field, value in _UNIHAN_ROW.findall(text):
        fields[chr(int(code, 16))][field] = value
    rows: Rows = {}
    for graph, given in fields.items():
        listed = " ".join(given.get(field, "") for field in ("kMandarin", "kHanyuPinyin", "kXHC1983"))
        readings = re.sub(r"\S*:", "", listed).replace(",", " ").split()
        rows[graph] = [[list(dict.fromkeys(readings)), given.get("kDefinition", "")]]
    return rows


def read_middle_chinese(text: str) -> Rows:
    """Schuessler's forms, without the other periods and the remarks that run on after some in the table."""
    rows: Rows = defaultdict(list)
    for row in csv.DictReader(io.StringIO(text)):
        if row["Language_ID"] == "MiddleChinese" and is_graph(row["Chinese_Characters"]):
            form = _RUN_ON.split(row["Value"])[0]
            for graph in split(row["Chinese_Characters"] + row["Chinese_Character_Variants"]):
                if form not in rows[graph]:
                    rows[graph].append(form)
    return rows
