"""Restoring against the database: what the pages, the API and the commands all call."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from common.errors import BadInput
from common.progress import N_, Progress, silent
from corpus.dictionaries.services.lookup import dictionary_table
from restoration.dating.services import date_signs
from restoration.inscriptions.engine import notation
from restoration.inscriptions.engine.tables.inscriptions import read_inscriptions
from restoration.inscriptions.services import loading
from restoration.restorers.services import serving
from restoration.workbench.engine import restoring
from restoration.workbench.engine.damage import DamagedText

MAX_FILE_BYTES = 200_000
MAX_FILE_TEXTS = 200
MAX_FILE_LOST = 300


def restore(
    text: str,
    accepted: Mapping[str, str] | None = None,
    dynasty: str = "",
    label: str = "",
    progress: Progress = silent,
) -> dict[str, Any]:
    damaged, collection = DamagedText(text, accepted), loading.collection()
    progress(0, 0, N_("Loading the model"))
    restorer = serving.restorer(collection, notation.tokens_of(damaged.signs))
    progress(0, 0, N_("Dating"))
    try:
        dating = date_signs(damaged.signs, collection)
    except BadInput:  # too few inscriptions are dated, which is no reason not to restore
        dating = None
    estimated = dating["dynasties"][0]["label"] if dating and not dating["unsure"] else ""
    result = restoring.restore(
        damaged, restorer, collection, dynasty or estimated, progress, dictionary_table()
    )
    return result | {"label": label, "dating": dating and {"text": text} | dating}


def restore_all(
    texts: Sequence[Mapping[str, Any]],
    progress: Progress = silent,
    earlier: Mapping[str, Any] = {},
) -> dict[str, Any]:
    """`earlier` is what this gave before. A text that has not changed since keeps its result."""
    known = dict(zip(earlier.get("digests", ()), earlier.get("results", ()), strict=False))
    digests = [hashlib.sha256(json.dumps(each, sort_keys=True).encode()).hexdigest()[:16] for each in texts]
    results = []
    for done, (each, digest) in enumerate(zip(texts, digests, strict=True)):

        def report(*_: object, done: int = done) -> None:
            progress(done, len(texts), N_("Restoring"))

        report()
        results.append(known.get(digest) or restore(**each, progress=report))
    # A file names one model and one body of evidence for all its texts.
    if known and any(it[key] != results[0][key] for it in results for key in ("model", "evidence")):
        return restore_all(texts, progress)
    return {"results": results, "digests": digests}


def texts_of(data: bytes, name: str, encoding: str, limited: bool = True) -> list[dict[str, str]]:
    """The inscriptions of a file, checked, for `restore_all`. They are not stored."""
    if limited and len(data) > MAX_FILE_BYTES:
        raise BadInput("{name} is larger than {limit} kB.", name=name, limit=MAX_FILE_BYTES // 1000)
    records, lost, texts = read_inscriptions(data, name, encoding, MAX_FILE_TEXTS if limited else None), 0, []
    for number, record in enumerate(records, 1):
        label = f"{record.number} {record.name}".strip() or str(number)
        try:
            lost += DamagedText(record.text).lost
        except BadInput as error:
            raise BadInput("{name}, {label}: {cause}", name=name, label=label, cause=error) from None
        texts.append({"text": record.text, "dynasty": record.dynasty, "label": label})
    if limited and lost > MAX_FILE_LOST:
        raise BadInput("{name} has more than {limit} lost graphs. Divide it.", name=name, limit=MAX_FILE_LOST)
    return texts
