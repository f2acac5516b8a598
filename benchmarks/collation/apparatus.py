"""Collate the witnesses that CBETA's apparatus gives, and look for its entries in ours.

    python -m benchmarks.collation.apparatus [--misses]

It needs JIAOKAN_SOURCES. An entry is found if, for every witness that it names, one of ours is at its place
and makes the same change to the base. CBETA writes an addition as 吏] 唐吏, so the lemmata may differ in
graphs that do not change. Where entries of either apparatus touch, they are also compared together.
"""

import argparse
import os
import tarfile
import tempfile
import time
from collections import Counter
from pathlib import Path

from corpus.collation.engine.apparatus.entries import apparatus_of
from corpus.collation.engine.apparatus.kinds import Judge
from corpus.collation.engine.collate import collate_table
from corpus.editions import read_editions
from corpus.editions.engine.formats.tei import read_entries
from corpus.engine.text import Text
from corpus.engine.variants.builtin import builtin_table

ARCHIVE = Path(os.environ["JIAOKAN_SOURCES"]) / "tls" / "cbeta-apparatus.tar.xz"
BASE = "the lemmata"
Change = tuple[int, int, str]


def changed(base: Text, changes: list[Change], start: int, end: int) -> str:
    pieces = []
    for low, high, reading in sorted(changes):
        pieces += [*base.graphs(start, low), reading]
        start = high
    return "".join([*pieces, *base.graphs(start, end)])


def touching(changes: list[Change], start: int, end: int) -> list[Change]:
    return [change for change in changes if change[0] <= end and change[1] >= start]


def outcome(base: Text, wanted: Change, theirs: list[Change], ours: list[Change]) -> int:
    """2 if one entry of ours does the same; 1 if those that touch it do, taken together; otherwise 0."""
    start, end, _ = wanted
    for one in touching(ours, start, end):
        span = min(start, one[0]), max(end, one[1])
        if changed(base, [one], *span) == changed(base, [wanted], *span):
            return 2
    while True:
        both = touching(theirs, start, end), touching(ours, start, end)
        span = min(one[0] for side in both for one in side), max(one[1] for side in both for one in side)
        if span == (start, end):
            return int(changed(base, both[0], *span) == changed(base, both[1], *span))
        start, end = span


def measure(path: Path, misses: bool) -> Counter[str]:
    base, entries = read_entries(path.read_bytes())
    texts = {witness.name: witness.text for witness in read_editions(path)} | {BASE: base}
    apparatus = apparatus_of(collate_table(texts, builtin_table().pairs()), texts, BASE, Judge())
    ours: dict[str, list[Change]] = {name: [] for name in texts}
    for entry in apparatus.entries():
        for name, reading in entry.readings.items():
            ours[name].append((entry.start, entry.end, reading.text))
    for statement in apparatus.statements():
        for name, span in statement.witnesses.items():
            ours[name].append((statement.start, statement.end, "".join(texts[name].graphs(*span))))
    theirs = {
        name: [(*one[:2], one.readings[name]) for one in entries if name in one.readings] for name in texts
    }
    counts: Counter[str] = Counter()
    for start, end, readings in entries:
        lemma = base.wording(start, end)
        differing = {name: text for name, text in readings.items() if text != lemma and name in texts}
        found = [
            outcome(base, (start, end, text), theirs[name], ours[name]) for name, text in differing.items()
        ]
        result = ("missed", "with its neighbours", "one for one")[min(found)] if found else "no graph differs"
        counts[result] += 1
        if misses and result != "one for one":
            near = [touching(ours[name], start - 2, end + 2) for name in differing]
            print(f"  {result}: {start} {lemma}] {readings}; ours {near}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--misses", action="store_true", help="list what was not found one for one")
    misses, total, started = parser.parse_args().misses, Counter[str](), time.process_time()
    with tempfile.TemporaryDirectory() as folder, tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
        for path in sorted(Path(folder).rglob("*.xml")):
            total += (counts := measure(path, misses))
            print(path.name, dict(counts))
    alone, together = total["one for one"], total["one for one"] + total["with its neighbours"]
    print(f"{total.total():,} entries: {dict(total)}; cpu {time.process_time() - started:.1f} s")
    print(
        f"found one for one {alone / total.total():.1%}; with their neighbours {together / total.total():.1%}"
    )


if __name__ == "__main__":
    main()
