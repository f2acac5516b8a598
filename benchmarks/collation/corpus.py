"""Import, index, collate and mine every Kanripo work in JIAOKAN_SOURCES, into an empty JIAOKAN_HOME.

    python -m benchmarks.collation.corpus [STEP...]

Each step is one of the site's own commands, in a process of its own. Without a step, all are run.
"""

import argparse
import csv
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

SOURCES = Path(os.environ["JIAOKAN_SOURCES"])
# An import ends by indexing what it stored. Here that is left to the next step, to time the two apart.
WITHOUT_INDEXING = """
import os, django
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jiaokan.settings")
django.setup()
from corpus.search.services.indexing import follow_changes
from corpus.editions.signals import texts_changed
from jiaokan.cli import main
assert texts_changed.disconnect(follow_changes)
main()
"""
STEPS = {
    "tables": ["manage.py", "download", "catalogue", "dictionaries", "lexicon", "glosses"],
    "import": ["-c", WITHOUT_INDEXING, "import_editions", *sorted((SOURCES / "kanripo").glob("*.tar.xz"))],
    "index": ["manage.py", "rebuild_index"],
    "collate": ["manage.py", "collate", "--all"],
}
HARD_WORKS = ["KR3a0002", "KR4c0002", "KR4e0021", "KR4d0069", "KR4c0013", "KR2b0007"]


def run_step(step: str, arguments: Sequence[object]) -> dict[str, float]:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    # This counts the pool's processes too: their times are summed, and the peak is that of the largest.
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The step {step} failed.")
    wall, cpu, peak = time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"{step:8} wall {wall:6.1f} s  cpu {cpu:6.1f} s  largest process {peak:5.0f} MB", flush=True)
    return {"wall": wall, "cpu": cpu, "megabytes": peak}


def report() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jiaokan.settings")
    django.setup()
    from corpus.collation.models import Alignment
    from corpus.editions.models import Edition, Work
    from variants.profiles.models import Profile

    with (SOURCES / "reference" / "baseline-alignments.csv").open(encoding="utf-8") as file:
        in_order = {row["work"]: int(row["matched_in_order"]) for row in csv.DictReader(file)}
    pairs = {a.work_id: a for a in Alignment.objects.select_related("base", "other").defer("packed_runs")}
    lengths = Edition.objects.values_list("length", flat=True)
    print(f"{Work.objects.count()} works, {len(lengths)} editions, {sum(lengths):,} graphs")
    print(f"{len(pairs)} pairs, {Profile.objects.count():,} profiles")
    for field in ("matched", "aligned", "moved_blocks", "moved_graphs"):
        print(f"{field}: {sum(getattr(pair, field) for pair in pairs.values()):,}")
    own = 0
    for pair in Alignment.objects.iterator(chunk_size=1):
        (in_a, in_b), a, b = pair.runs.pairs(), pair.base.text, pair.other.text
        own += int(((a.codes[in_a] == b.codes[in_b]) & (a.in_note[in_a] == b.in_note[in_b])).sum())
    print(f"matched within their own layer: {own:,}")
    print(f"matched in order by the baseline: {sum(in_order.values()):,}")
    behind = [work for work, pair in pairs.items() if pair.matched < 0.99 * in_order.get(work, 0)]
    print(f"more than 1% behind the baseline: {len(behind)} works")
    for work in HARD_WORKS + behind:
        print(
            f"{work}  baseline {in_order.get(work, 0):9,}  matched {pairs[work].matched:9,}"
            f"  {pairs[work].agreement:6.1%} of the shorter  {pairs[work].moved_blocks:,} moved blocks"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    every = [*STEPS, "report"]
    parser.add_argument("steps", nargs="*", metavar="STEP", help=", ".join(every))
    steps = parser.parse_args().steps or every
    if unknown := set(steps) - set(every):
        parser.error(f"no such step: {', '.join(unknown)}")
    for step in steps:
        if step == "report":
            report()
        else:
            run_step(step, STEPS[step])


if __name__ == "__main__":
    main()
