"""Fetch the published tables, and give the site's lexicon."""

import hashlib
import threading
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from common.downloads import Source, fetch
from common.errors import BadInput
from common.files.decoding import decode, read_bytes
from common.progress import N_
from common.reporter import Reporter
from corpus.lexicon.engine import published
from corpus.lexicon.engine.lexicon import DPHON, IDS, LOANS, SCHUESSLER, Lexicon
from corpus.lexicon.engine.table import pack
from corpus.lexicon.models import LexiconTable

MAX_BYTES = 50_000_000
LOANS_FILE = "tongjia_links.jsonl"
LOANS_PASSWORD = b"BEIJING_NORMAL_UNIVERSITY"  # as the repository's README publishes it

_GITHUB = "https://raw.githubusercontent.com"
TABLES: dict[str, tuple[Source, Callable[[str], published.Rows]]] = {
    DPHON: (
        Source(
            "sound/dphon/sound_table_v2.json.xz",
            f"{_GITHUB}/direct-phonology/dphon/35a909b59bb48dc9485bc2947e87f3919853fa21"
            "/src/dphon/data/sound_table_v2.json",
            "79c821daa8717f77ce14b54e7e47be7dcb95af667c542d47fa29107abc4c248f",
        ),
        published.read_dphon,
    ),
    SCHUESSLER: (
        Source(
            "sound/schuessler/forms.csv.xz",
            f"{_GITHUB}/yinyunxue/schuesslerhanchinese/d6b39a89a73b06501dfcde4cd7a4cb92eed4373a"
            "/cldf/forms.csv",
            "7039f2334056d753001ab2a04a70efcf99c65e7f54421e13180392944e61e9bb",
        ),
        published.read_schuessler,
    ),
    LOANS: (
        Source(
            "sound/tongjiazi/tongjia_links.jsonl.xz",
            f"{_GITHUB}/frederick-wang/tongjiazi-resources/cbf4665293aa19dc12b600d8f2b2c6ae80df8ea7"
            "/knowledge_base/tongjiazi_knowledge_base.zip",
        ),
        published.read_loans,
    ),
    IDS: (
        Source(
            "ids/ids_lv1.txt.xz",
            f"{_GITHUB}/yi-bai/ids/718bde0c93aa2bf1041a12056f8f3b946c9431ed/ids_lv1.txt",
            "d0beeeae7e78153c80e6c6d7743fa1384b7d8709a715804b3be824e9e1a8ac0a",
        ),
        published.read_ids,
    ),
}


def _revision() -> tuple[tuple[str, str], ...]:
    """Changes when another process loads a table."""
    return tuple(LexiconTable.objects.order_by("key").values_list("key", "digest"))


@cached(LRUCache(1), key=_revision, lock=threading.Lock())
def lexicon() -> Lexicon:
    """Empty until it has been loaded."""
    return Lexicon({key: bytes(packed) for key, packed in LexiconTable.objects.values_list("key", "packed")})


def load(reporter: Reporter) -> dict[str, Any]:
    """Gives the number of graphs in each table. One that cannot be had does not keep the others out."""
    counts, failures = {}, []
    for done, (key, (source, read)) in enumerate(TABLES.items()):
        try:
            path = fetch(source, reporter.progress)
            reporter.progress(done, len(TABLES), N_("Reading sounds, loans and components"))
            rows = read_table(path, read)
        except BadInput as failure:
            failures.append(failure)
            continue
        packed, counts[key] = pack(rows), len(rows)
        values = {"digest": hashlib.sha256(packed).hexdigest(), "graph_count": len(rows), "packed": packed}
        with reporter.commit():
            LexiconTable.objects.update_or_create(key=key, defaults=values)
    if failures:
        raise failures[0]
    return counts


def read_table(path: Path, read: Callable[[str], published.Rows]) -> published.Rows:
    try:
        data = _unzipped(path) if path.suffix == ".zip" else read_bytes(path, MAX_BYTES)
        rows = read(decode(data, path.name))
    except BadInput:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RuntimeError, zipfile.BadZipFile, zlib.error):
        rows = {}
    if not rows:
        raise BadInput("{name} is not the table that its publisher describes.", name=path.name)
    return rows


def _unzipped(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        [name] = (name for name in archive.namelist() if name.rpartition("/")[2] == LOANS_FILE)
        with archive.open(name, pwd=LOANS_PASSWORD) as file:
            return file.read(MAX_BYTES)
