import bz2
import io
import json
import lzma
import tarfile

import pytest

from common.reporter import Reporter
from corpus.glosses.services import tables
from corpus.lexicon.engine.table import pack
from corpus.lexicon.models import LexiconTable

GUANGYUN = """音韻地位,反切,字頭,釋義,釋義補充
書合三仙入,失爇,說,告也,
以合三仙入,弋雪,悅,喜也,
以合三仙入,弋雪,說,上同,喜也
"""
SHUOWEN = {
    "id": 1, "wordhead": "說", "explanation": "說，釋也。", "pronunciation": "失爇切",
    "variants": [], "indexes": ["說"],
}  # fmt: skip
SCHUESSLER = "Language_ID,Value,Chinese_Characters,Chinese_Character_Variants\nMiddleChinese,śjwät,說,\n"
UNIHAN = "U+8AAA\tkDefinition\tspeak\nU+8AAA\tkMandarin\tshuō\nU+8AAA\tkHanyuPinyin\t63979.030:shuō,yuè\n"


def _tar(name, data):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:xz") as archive:
        (entry := tarfile.TarInfo(name)).size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


@pytest.fixture
def published(db, settings):
    """The path of each dictionary, cut down to 說."""
    files = {
        "guangyun": lzma.compress(GUANGYUN.encode()),
        "shuowen": _tar("shuowen/data/1.json", json.dumps(SHUOWEN).encode()),
        "unihan": bz2.compress(UNIHAN.encode()),
        "schuessler": lzma.compress(SCHUESSLER.encode()),
    }
    paths = {key: settings.JIAOKAN_SOURCES / tables.TABLES[key][0].local for key in files}
    for key, path in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files[key])
    rows = {"dphon": [["*l̥ot", "l", "o", "t"]], "tongjiazi": ["悅"], "ids": ["⿰言兌"]}
    for key, own in rows.items():
        LexiconTable.objects.create(key=key, digest=f"說 {key}", graph_count=1, packed=pack({"說": own}))
    return paths


@pytest.fixture
def loaded(published):
    tables.load(Reporter())
