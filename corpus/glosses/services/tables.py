"""Fetch the published dictionaries, and give the site's."""

import hashlib
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from common.downloads import Source, fetch
from common.errors import BadInput
from common.files import archives
from common.files.decoding import decode, read_bytes
from common.progress import N_
from common.reporter import Reporter
from corpus.dictionaries.services.starter import UNIHAN as UNIHAN_VARIANTS
from corpus.glosses.engine import published
from corpus.glosses.models import GlossTable
from corpus.lexicon import services as lexicon
from corpus.lexicon.engine.lexicon import SCHUESSLER, Lexicon
from corpus.lexicon.engine.published import Rows
from corpus.lexicon.engine.table import pack

SHUOWEN, GUANGYUN, UNIHAN = "shuowen", "guangyun", "unihan"
_SHUOWEN_FILES = r"data/[0-9]+\.json"


def _text(path: Path) -> str:
    if path.suffix != ".zip":
        return decode(read_bytes(path, lexicon.MAX_BYTES), path.name)
    [data] = (data for name, data in archives.members(path) if name.name == "Unihan_Readings.txt")
    return decode(data, path.name)


def _shuowen(path: Path) -> Rows:
    files = (data for name, data in archives.members(path) if re.search(f"/{_SHUOWEN_FILES}$", str(name)))
    return published.read_shuowen(files)


# The last two are files that the variant dictionaries and the lexicon download too, so they cost no request.
TABLES: dict[str, tuple[Source, Callable[[Path], Rows]]] = {
    GUANGYUN: (
        Source(
            "sound/guangyun/廣韻.csv.xz",
            "https://raw.githubusercontent.com/nk2028/tshet-uinh-data/3417ae0f5e387612c07659e8f52afb923ae10b25"
            "/%E9%9F%BB%E6%9B%B8/%E5%BB%A3%E9%9F%BB.csv",
        ),
        lambda path: published.read_guangyun(_text(path)),
    ),
    SHUOWEN: (
        Source(
            "glosses/shuowen.tar.xz",
            "https://github.com/shuowenjiezi/shuowen/archive/6553a350763ce4feca2c5d1cc2cad7e594dc2975.zip",
            "32c635b8f0823e6ebe82ba60cbee009d83bc07605c66983588b7aa4584896c77",
            _SHUOWEN_FILES,
        ),
        _shuowen,
    ),
    UNIHAN: (
        Source("glosses/Unihan_Readings.txt.bz2", UNIHAN_VARIANTS.url, UNIHAN_VARIANTS.sha256),
        lambda path: published.read_unihan(_text(path)),
    ),
    SCHUESSLER: (lexicon.TABLES[SCHUESSLER][0], lambda path: published.read_middle_chinese(_text(path))),
}


def _revision() -> tuple[tuple[str, str], ...]:
    """Changes when another process loads a table."""
    return tuple(GlossTable.objects.order_by("key").values_list("key", "digest"))


@cached(LRUCache(1), key=_revision, lock=threading.Lock())
def dictionaries() -> Lexicon:
    """Empty until they have been loaded."""
    return Lexicon({key: bytes(packed) for key, packed in GlossTable.objects.values_list("key", "packed")})


def is_loaded() -> bool:
    return bool(lexicon.lexicon()) and GlossTable.objects.count() >= len(TABLES)


def load(reporter: Reporter) -> dict[str, Any]:
    """Gives the number of graphs in each table. One that cannot be had does not keep the others out."""
    counts, failures = {}, []
    for done, (key, (source, read)) in enumerate(TABLES.items()):
        try:
            path = fetch(source, reporter.progress)
            reporter.progress(done, len(TABLES), N_("Reading the dictionaries"))
            rows = _checked(path, read)
        except BadInput as failure:
            failures.append(failure)
            continue
        packed, counts[key] = pack(rows), len(rows)
        values = {"digest": hashlib.sha256(packed).hexdigest(), "packed": packed}
        with reporter.commit():
            GlossTable.objects.update_or_create(key=key, defaults=values)
    if not lexicon.lexicon():
        lexicon.load(reporter)
    if failures:
        raise failures[0]
    return counts


def _checked(path: Path, read: Callable[[Path], Rows]) -> Rows:
    try:
        rows = read(path)
    except BadInput:
        raise
    except (ValueError, LookupError, TypeError):
        rows = {}
    if not rows:
        raise BadInput("{name} is not the table that its publisher describes.", name=path.name)
    return rows
