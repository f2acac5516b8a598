"""Time a site's pages over HTTP, and what it takes to add or to correct a witness.

    python -m benchmarks.scale.serving [search] [parallels] [pages] [changes]

JIAOKAN_HOME holds a site that `build` made. One server answers one client, with no worker. `changes` corrects
one of the site's witnesses.
"""

# ruff: noqa: E402
import os
import random
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jiaokan.settings")
django.setup()

from benchmarks.search_speed import QUERIES, Site, draw, serving, show_both
from common.commands import migrate_if_needed
from common.progress import silent
from common.reporter import Reporter
from corpus.collation.models import Alignment
from corpus.editions.models import Edition, Work
from corpus.editions.services.importing import import_editions
from corpus.editions.services.revisions import anchor_at, correct
from corpus.editions.services.works import delete_texts
from corpus.search.services.library import Library, complete_library
from jiaokan.services.server import LULL_SECONDS

WITNESS_GRAPHS = 100_000
VISITS = 60
LISTS = [
    "/",
    "/works/",
    "/works/?q=論語",
    "/works/?q=lunyu",
    "/work-finder/?q=集",
    "/profiles/",
    "/normalize/",
]


def visit(site: Site, name: str, addresses: Iterable[str]) -> None:
    show_both(name, [site.spent(address) for address in addresses])


def read_index(library: Library) -> None:
    """So that it is in the system's cache, as on a server that has the memory for it."""
    for part in (*library.index.segments, *library.registers):
        for path in part.folder.iterdir():
            with path.open("rb") as file, Path(os.devnull).open("wb") as nowhere:
                os.sendfile(nowhere.fileno(), file.fileno(), 0, path.stat().st_size)


def search(site: Site, library: Library) -> None:
    read_index(library)
    queries = draw(library, [1 + number % 20 for number in range(QUERIES)])
    site.time("search: 1 to 20 graphs", "/search/", ({"q": "".join(q)} for q in queries))
    site.time("search: 之", "/search/", [{"q": "之"}] * 10)
    site.time("search: 之所", "/search/", [{"q": "之所"}] * 5)


def parallels(site: Site, library: Library) -> None:
    read_index(library)
    passages = ({"text": "".join(graphs)} for graphs in draw(library, [30] * (QUERIES // 2)))
    site.time("parallels of 30 graphs", "/parallels/", passages)


def pages(site: Site, library: Library) -> None:
    """Works are drawn alike whatever their length. The second visit to each is to another passage."""
    chance = random.Random(0)
    for address in LISTS:
        site.spent(address)
        visit(site, address, [address] * 5)
    editions = chance.sample(list(Edition.objects.defer("report")), VISITS)
    pairs = Alignment.objects.filter(aligned__gt=0).values_list("pk", flat=True)
    alignments = [Alignment.objects.get(pk=pk) for pk in chance.sample(list(pairs), VISITS)]
    places = {
        "reader": [(one.passage_url, one.length) for one in editions],
        "side by side": [(one.compare_url, one.base.length) for one in alignments],
    }
    for name, own in places.items():
        spent = [[site.spent(url(chance.randrange(length))) for _ in range(2)] for url, length in own]
        show_both(f"{name}: first visit", [first for first, _ in spent])
        show_both(f"{name}: second visit", [second for _, second in spent])


def show_since(name: str, before: tuple[float, float]) -> None:
    show_both(name, [(time.perf_counter() - before[0], time.process_time() - before[1])])


def changes(site: Site, library: Library) -> None:
    """This process stands for a worker, or a web process, that is already running."""
    near = Edition.objects.filter(length__gte=WITNESS_GRAPHS).order_by("length").first()
    assert near
    graphs = near.text.graphs(0, WITNESS_GRAPHS)[::-1]
    with TemporaryDirectory() as folder:
        (path := Path(folder, "added.txt")).write_text("".join(graphs), encoding="utf-8")
        before = time.perf_counter(), time.process_time()
        import_editions(Reporter(), [path], work="added")
        show_since("one more witness", before)
    search_after(site, "the first search after that", graphs[5000:5012], "added")
    delete_texts(Work.objects.get(pk="added"))

    before, typed = (time.perf_counter(), time.process_time()), "鼎鼐鼎鼐鼎鼐"
    edition, start, _ = correct(
        near, anchor_at(near, at := near.length // 2 + near.revision, at + 1), typed, "", None
    )
    show_since("a correction", before)
    search_after(
        site, "the first search after that", edition.text.graphs(start, start + len(typed)), near.work_id
    )


def search_after(site: Site, name: str, graphs: list[str], work: str) -> None:
    site.time(name, "/search/", [asked := {"q": "".join(graphs), "work": work}])
    if not site.session.get(f"{site.address}/api/v1/search/", params=asked, timeout=60).json()["count"]:
        sys.exit(f"{work} is not searchable.")


def main() -> None:
    migrate_if_needed()
    library = complete_library(silent)
    print(
        f"{len(library.titles):,} works, {len(library.listed):,} texts, {library.index.sizes.sum():,} graphs"
    )
    parts = {"search": search, "parallels": parallels, "pages": pages, "changes": changes}
    with serving() as site:
        for part in sys.argv[1:] or parts:
            parts[part](site, library)
            time.sleep(2 * LULL_SECONDS + 1)
            print(f"private memory after {part}: {site.private_memory():.0f} MB", flush=True)


if __name__ == "__main__":
    main()
