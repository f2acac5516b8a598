"""Twenty clients browse and search a copy of a full site for two minutes, while a collation runs."""

import random
import shutil
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import requests

from benchmarks.hosting.site import Site, new_site, parser, report

CLIENTS = 20


def addresses(chance: random.Random) -> dict[str, list[str]]:
    from corpus.collation.models import Alignment
    from corpus.editions.models import Edition
    from restoration.inscriptions.models import Inscription
    from variants.profiles.models import Profile

    def some(rows: Any, most: int) -> list:
        return chance.sample(list(rows), min(most, len(rows)))

    places = [(e, chance.randrange(e.length)) for e in some(Edition.objects.all(), 100)]
    phrases = [e.text.wording(at, at + chance.randint(2, 8)) for e, at in places for _ in range(3)]
    alignments = some(Alignment.objects.filter(aligned__gt=0), 50)
    return {
        "lists": ["/", "/works/", "/profiles/", "/inscriptions/", "/glyphs/", "/jobs/"],
        "search": [f"/search/?q={quote(phrase)}" for phrase in phrases if phrase.strip("□■⬤")],
        "reader": [edition.passage_url(at) for edition, at in places],
        "side by side": [a.compare_url(a.base.length // 2, a.base.length // 2 + 1) for a in alignments],
        "profile": [profile.get_absolute_url() for profile in Profile.objects.all()[:200]],
        "inscription": [inscription.get_absolute_url() for inscription in Inscription.objects.all()[:200]],
    }


def browse(site: Site, pages: dict[str, list[str]], seed: int, seconds: float, pause: float) -> list[tuple]:
    chance = random.Random(seed)
    visits = []
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(chance.uniform(0, 2 * pause))
        kind = chance.choice([*pages, "search"])
        began = time.monotonic()
        try:
            response = site.get(chance.choice(pages[kind]))
            visits.append((kind, response.status_code, response.elapsed.total_seconds()))
        except requests.RequestException as error:
            visits.append((kind, type(error).__name__, time.monotonic() - began))
    return visits


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("home", type=Path, help="a data folder on SQLite, with the whole corpus collated")
    arguments.add_argument("--seconds", type=float, default=120)
    arguments.add_argument("--pause", type=float, default=1, help="a client's mean pause between pages")
    options = arguments.parse_args()
    with new_site(options.stack, JIAOKAN_SECONDS_PER_HOUR="1000000") as site:
        if options.stack == "sqlite":
            shutil.copytree(options.home, site.home)
        else:
            source = Site("sqlite", site.folder, {"JIAOKAN_HOME": str(options.home)})
            source.command("backup", site.folder / "backup.zip")
            shutil.copytree(options.home / "index", site.home / "index")
            site.command("restore_backup", site.folder / "backup.zip")
        site.command("download", "inscriptions")
        site.command("substitutions", "--graph=之")
        site.connect()
        from corpus.collation.models import Alignment, Collation
        from jobs.models import Job
        from jobs.services.submitting import submit

        pages = addresses(random.Random(0))
        Job.objects.all().delete()
        site.start()
        largest = cycle(Alignment.objects.order_by("-aligned").values_list("work", flat=True))
        with ThreadPoolExecutor(CLIENTS) as pool:
            runs = [
                pool.submit(browse, site, pages, n, options.seconds, options.pause) for n in range(CLIENTS)
            ]
            # One work after another is made out of date and collated, for as long as the clients browse.
            while wait(runs, timeout=0.2).not_done:
                if not Job.objects.filter(kind="collate", state__in=Job.ACTIVE).exists():
                    Collation.objects.filter(work=(work := next(largest))).update(key="")
                    submit("collate", {"work": work})
        collated = (
            Job.objects.filter(kind="collate", state="done").exclude(result__status="unchanged").count()
        )
        visits = [visit for run in runs for visit in run.result()]
        seconds = defaultdict(list)
        for kind, _, elapsed in visits:
            seconds[kind].append(elapsed)
            seconds["all"].append(elapsed)
        median, p95 = (
            {kind: round(1000 * np.percentile(times, share)) for kind, times in seconds.items()}
            for share in (50, 95)
        )
        report(
            {"requests": len(visits), "median ms": median, "p95 ms": p95, "collated": collated},
            no_errors=all(status == 200 for _, status, _ in visits),
            collating_throughout=collated >= max(Job.objects.filter(kind="collate").count() - 1, 1),
            fast=p95["all"] < 500,
        )


if __name__ == "__main__":
    main()
