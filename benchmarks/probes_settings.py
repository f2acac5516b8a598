"""Choose the context and the chooser's inputs, on works that no reported figure uses (six core-minutes).

These works write both 暦 and 歴, but too seldom to make a profile under the paper's thresholds.
"""

from dataclasses import replace

import numpy as np

from benchmarks.probes_calendar import compare_approaches
from benchmarks.probes_samples import CALENDAR, SOURCES, default_reader
from corpus.collation.aligner import align
from corpus.editions import read_editions
from corpus.encoder.vocabulary import MASK
from corpus.text import Text
from variants.mining import PAPER, Samples, reliable_columns, rewritten
from variants.probes.options import Options

WORKS = [
    "KR2a0028", "KR3j0124", "KR3l0084", "KR3l0125", "KR4c0003", "KR4c0009", "KR4c0028", "KR4c0044",
    "KR4c0049", "KR4c0051", "KR4c0069", "KR4d0001", "KR4d0009", "KR4d0025", "KR4d0026", "KR4d0042",
    "KR4d0048", "KR4d0091", "KR4d0104", "KR4d0105", "KR4d0233", "KR4d0261", "KR4d0365", "KR4d0497",
    "KR4d0505", "KR4e0190", "KR4e0215", "KR4i0012", "KR6r0138",
]  # fmt: skip


def samples_of(work: str) -> tuple[Text, Samples]:
    texts = {found.name: found.text for found in read_editions(SOURCES / "kanripo" / f"{work}.tar.xz")}
    x, y = texts["WYG"], texts["SBCK"]
    at_x, at_y = reliable_columns(x, y, align(x.codes, y.codes), PAPER)
    source, target = rewritten(x, PAPER)[at_x], rewritten(y, PAPER)[at_y]
    rows = np.flatnonzero(np.isin(source, [*map(ord, "厯歴")]) & np.isin(target, [*map(ord, CALENDAR)]))
    rows = rows[at_x[rows].argsort()]
    return x, Samples(at_x[rows], at_y[rows], (target[rows] == ord(CALENDAR[1])).astype(int))


def main() -> None:
    reader, found = default_reader(), [samples_of(work) for work in WORKS]
    options = reader.settle(Options(max_samples=40))
    groups = [str(number % 5) for number in range(len(WORKS))]
    for context, read_as in [(8, "歷"), (8, MASK), (8, "历"), (2, "歷"), (4, "歷"), (20, "歷")]:
        materials = [reader.material(*one, 2, read_as, replace(options, context=context)) for one in found]
        print(f"{context} each side, read as {read_as}; {sum(len(m.forms) for m in materials)} samples")
        compare_approaches(materials, groups, reader.spread_layers)


if __name__ == "__main__":
    main()
