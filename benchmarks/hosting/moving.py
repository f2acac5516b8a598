"""Back up a site on SQLite, restore it on PostgreSQL, and bring that back to SQLite. Compare all three."""

import argparse
import json
import time
import zipfile
from pathlib import Path

from benchmarks.hosting.site import Site, new_site, report

QUESTIONS = (
    ["profiles"],
    ["search", "学不可以已"],
    ["search", "之"],
    ["search", "子孫永寶"],
    ["parallels", "青取之於藍而青於藍"],
)


def answers(site: Site) -> list:
    return [site.command(*question) for question in QUESTIONS]


def tables(backup: Path) -> dict[str, int]:
    """A checksum of each table's rows, in any order. PostgreSQL reorders the keys of JSON values."""
    with zipfile.ZipFile(backup) as archive:
        return {
            name: sum(hash(json.dumps(json.loads(row), sort_keys=True)) for row in archive.open(name))
            for name in archive.namelist()
            if name.startswith("tables/") and "search_" not in name
        }


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("home", type=Path, help="a data folder on SQLite that nothing is writing to")
    home = arguments.parse_args().home
    with (
        new_site("sqlite", JIAOKAN_HOME=str(home)) as first,
        new_site("postgres") as second,
        new_site("sqlite") as third,
    ):
        started = time.monotonic()
        rows = first.command("backup", outward := first.folder / "backup.zip")["rows"]
        second.command("restore_backup", outward)
        seconds = round(time.monotonic() - started)
        rows_there = second.command("backup", homeward := second.folder / "backup.zip")["rows"]
        third.command("restore_backup", homeward)
        expected = answers(first)
        report(
            {
                "rows": sum(rows.values()),
                "profiles": len(expected[0]),
                "hits for 之": expected[2]["count"],
                "seconds to move": seconds,
            },
            same_counts=rows == rows_there,
            same_rows=tables(outward) == tables(homeward),
            same_on_postgres=answers(second) == expected,
            same_back_on_sqlite=answers(third) == expected,
        )


if __name__ == "__main__":
    main()
