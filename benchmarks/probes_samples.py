"""The samples of the profiles that Kessler kept, for the other probe benchmarks.

Needs JIAOKAN_SOURCES. What is mined and embedded is kept under JIAOKAN_HOME, so a run can be resumed.
"""

import csv
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from corpus.collation.aligner import align
from corpus.dictionaries.builtin import builtin_table
from corpus.dictionaries.reading import read_dictionary
from corpus.dictionaries.table import VariantTable
from corpus.editions import read_editions
from corpus.encoder.cache import EmbeddingCache
from corpus.encoder.embedder import Embedder
from corpus.encoder.model import load_encoder
from corpus.text import Text
from variants.mining import Findings, Samples, survey
from variants.probes.material import Material, Reader
from variants.probes.options import Options

SOURCES, HOME = Path(os.environ["JIAOKAN_SOURCES"]), Path(os.environ["JIAOKAN_HOME"])
FOLDER = HOME / "benchmarks" / "probes"
CALENDAR = "暦歴"
CAP = 200
"""Samples for each profile in each work, except for 暦/歴, which has the usual cap."""


@dataclass(frozen=True)
class Combination:
    work: str
    source: str
    targets: str
    path: Path

    def read(self) -> tuple[Text, Samples]:
        stored = np.load(self.path)
        text = Text.from_bytes(stored["codes"].tobytes(), stored["layout"].tobytes())
        return text, Samples.from_bytes(stored["samples"].tobytes())

    def material(self, reader: Reader) -> Material:
        options = reader.settle(Options() if self.targets == CALENDAR else Options(max_samples=CAP))
        read_as = reader.token_for(self.source, self.targets)
        return reader.material(*self.read(), len(self.targets), read_as, options)


@cache
def published() -> set[tuple[str, str]]:
    with (SOURCES / "reference" / "published-profiles.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["kept_by_dictionary_filter"] == "yes"]
    return {(row["source"], "".join(sorted(row["targets"]))) for row in rows}


def keep(work: str, x: Text, y: Text, findings: Findings) -> None:
    """Store the published profiles of one work. The paper deletes unencoded graphs, so they are left out."""
    (FOLDER / work).mkdir(parents=True, exist_ok=True)
    for side, (text, profiles) in enumerate([(x, findings.forward), (y, findings.backward)]):
        for mined in profiles:
            encoded = [number for number, form in enumerate(mined.targets) if len(form) == 1]
            targets, found = "".join(mined.targets[number] for number in encoded), mined.samples
            if (mined.source, targets) in published():
                rows = np.isin(found.forms, encoded)
                forms = np.searchsorted(encoded, found.forms[rows])
                samples = Samples(found.source_at[rows], found.target_at[rows], forms).to_bytes()
                parts = zip(("codes", "layout", "samples"), (*text.to_bytes(), samples), strict=True)
                path = FOLDER / work / f"{mined.source}-{targets}-{side}.npz"
                np.savez(path, **{name: np.frombuffer(data, np.uint8) for name, data in parts})
    (FOLDER / work / "done").touch()


def combinations() -> Iterator[Combination]:
    for archive in sorted((SOURCES / "kanripo").iterdir()):
        work = archive.name.partition(".")[0]
        if not (FOLDER / work / "done").exists():
            x, y = (witness.text for witness in read_editions(archive))
            nothing, pairs = Findings([], [], []), builtin_table().pairs()
            keep(work, x, y, survey(x, y, align(x.codes, y.codes, pairs)) if len(x) and len(y) else nothing)
        for path in sorted((FOLDER / work).glob("*.npz")):
            source, targets, _ = path.stem.split("-")
            yield Combination(work, source, targets, path)


def default_reader(exact: bool = False, cached: bool = True) -> Reader:
    """With the dictionaries of a default installation that has not imported KR-Gaiji."""
    unihan = read_dictionary(SOURCES / "dictionaries" / "Unihan_Variants.txt.bz2", "unihan")
    table = VariantTable([*builtin_table().links, *unihan.links], builtin_table().headwords)
    encoder = load_encoder(os.environ["JIAOKAN_ENCODERS"].split(","))
    return Reader(Embedder(encoder, EmbeddingCache(HOME / "embeddings") if cached else None, exact), table)
