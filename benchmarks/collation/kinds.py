"""How often an entry of the apparatus has the right kind, against model-labelled entries.

    python -m benchmarks.collation.kinds [--draw FILE]

It needs JIAOKAN_SOURCES, and a JIAOKAN_HOME of its own. The kinds were settled on the Kanripo works whose
ID ends in an even digit, and the entries are drawn from works whose ID ends in an odd one. `--draw` writes
them without the kinds that they were given, to be labelled.
"""

import argparse
import csv
import os
import random
from collections import Counter
from pathlib import Path

import django

LABELS = Path(__file__).with_suffix(".csv")
SEED, WORKS, ENTRIES, LARGEST_ARCHIVE = 15, 20, 200, 200_000
CONTEXT = 8


def prepare() -> dict:
    """The apparatus of each drawn work, as a site with the default tables would give it."""
    from django.core.management import call_command

    from common.reporter import Reporter
    from corpus.collation.services.collated import Collated
    from corpus.editions.models import Work
    from corpus.lexicon.services import lexicon, load

    archives = sorted((Path(os.environ["JIAOKAN_SOURCES"]) / "kanripo").glob("*.tar.xz"))
    unseen = [path for path in archives if int(path.name[7]) % 2 and path.stat().st_size <= LARGEST_ARCHIVE]
    drawn = sorted(random.Random(SEED).sample(unseen, WORKS))
    with Path(os.devnull).open("w", encoding="utf-8") as quiet:
        call_command("download", "catalogue", "dictionaries", stdout=quiet)
        if not lexicon():
            load(Reporter())
        if missing := [path for path in drawn if not Work.objects.filter(pk=path.name[:8]).exists()]:
            call_command("import_editions", *missing, stdout=quiet)
        call_command("collate", "--all", "--processes=1", stdout=quiet)
    works = Work.objects.filter(pk__in=[path.name[:8] for path in drawn])
    return {work.pk: collated.apparatus() for work in works if (collated := Collated.of(work))}


def draw(apparatuses: dict, path: Path) -> None:
    pool = [
        (work, entry) for work, one in apparatuses.items() for entry in one.entries() if entry.layer == "main"
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["work", "start", "before", "lemma", "reading", "after", "label"])
        for work, entry in random.Random(SEED).sample(pool, ENTRIES):
            text, [reading] = apparatuses[work].text, entry.readings.values()
            before = text.wording(entry.start - CONTEXT, entry.start)
            after = text.wording(entry.end, entry.end + CONTEXT)
            writer.writerow([work, entry.start, before, entry.lemma, reading.text, after, ""])
    print(f"{ENTRIES} of the {len(pool):,} main-text entries of {len(apparatuses)} works")


def score(apparatuses: dict) -> None:
    with LABELS.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    outcomes: Counter[tuple[str, str]] = Counter()
    for row in rows:
        start = int(row["start"])
        near = apparatuses[row["work"]].entries(max(start - 40, 0), start + 40)
        same = [
            entry
            for entry in near
            if (entry.lemma, *(one.text for one in entry.readings.values())) == (row["lemma"], row["reading"])
        ]
        given = min(same, key=lambda entry: abs(entry.start - start)).kind.key if same else "no such entry"
        outcomes[row["label"], given] += 1
        if given != row["label"]:
            print("{work} {before}[{lemma}/{reading}]{after}: {label}".format(**row), f"but given {given}")
    right = sum(count for (label, given), count in outcomes.items() if label == given)
    hidden = sum(count for (label, given), count in outcomes.items() if label != given == "graphic")
    print(dict(Counter(row["label"] for row in rows).most_common()))
    print(f"{right} of {len(rows)} of the right kind ({right / len(rows):.1%}); {hidden} hidden as graphic")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--draw", type=Path, metavar="FILE")
    path = parser.parse_args().draw
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jiaokan.settings")
    django.setup()
    apparatuses = prepare()
    draw(apparatuses, path) if path else score(apparatuses)


if __name__ == "__main__":
    main()
