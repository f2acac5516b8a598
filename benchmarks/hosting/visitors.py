"""Send a visitor's worst requests to every route, one at a time, and weigh each in the web process."""

import argparse
import re
import shutil
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urljoin, urlsplit

import lxml.html
import psutil
import requests
from django.urls import NoReverseMatch, get_resolver, resolve, reverse

from benchmarks.hosting import worst
from benchmarks.hosting.site import Site, new_site, report, wait_for

MOST_SECONDS, MOST_MEGABYTES = 1, 100
THREADS = 6
EDITED_GRAPHS = 500_000
# A worker writes these, and the web process only sends the file. For the longest work that takes minutes.
TABLES = ("api-table-export", "api-alignment-tei", "collation-export", "collation-tei")


class Weighed(NamedTuple):
    route: str
    request: str
    status: int
    cpu: float
    megabytes: int
    wall: float

    def __str__(self) -> str:
        return f"{self.status} {self.cpu:.2f} s {self.megabytes} MB ({self.wall:.1f} s in all) {self.request}"


class Visitor:
    def __init__(self, site: Site, only: str) -> None:
        self.address, self.only = site.addresses[0], re.compile(only)
        self.server, self.session = psutil.Process(site.webs[0].pid), requests.Session()
        self.weighed: list[Weighed] = []
        self.unanswered: list[str] = []
        self.session.get(f"{self.address}/restore/")
        self.session.headers["X-CSRFToken"] = self.session.cookies["csrftoken"]

    def memory(self) -> int:
        """Without mapped files, which the system takes back when it needs the room."""
        held = self.server.memory_info()
        return held.rss - held.shared

    def send(self, path: str, **given: Any) -> requests.Response | None:
        route = resolve(urlsplit(path).path).url_name or path
        if not self.only.search(route):
            return None
        method = "POST" if given.keys() & {"data", "json"} else "GET"
        before, cpu, started = self.memory(), sum(self.server.cpu_times()[:2]), time.monotonic()
        peak, answered = [before], threading.Event()

        def watch() -> None:
            while not answered.wait(0.02):
                peak.append(self.memory())

        (watcher := threading.Thread(target=watch, daemon=True)).start()
        response = self.session.request(method, self.address + path, allow_redirects=False, **given)
        answered.set()
        watcher.join()
        cpu, added = sum(self.server.cpu_times()[:2]) - cpu, max(*peak, self.memory()) - before
        said = f"{method} {path[:90]} {str(given)[:110].encode(errors='replace').decode()}"
        one = Weighed(route, said, response.status_code, cpu, added // 10**6, time.monotonic() - started)
        self.weighed.append(one)
        if one.status >= 500 or one.cpu > MOST_SECONDS / 2 or one.megabytes > MOST_MEGABYTES / 2:
            print(one, file=sys.stderr, flush=True)
        return response


@cache
def routes() -> dict[str, list[list[str]]]:
    """The names of each route's arguments, in each of its forms."""
    known = get_resolver().reverse_dict
    return {
        name: [arguments for forms, *_ in known.getlist(name) for _, arguments in forms]
        for name in sorted(key for key in known if isinstance(key, str))
    }


def addresses(name: str, values: dict[str, list[Any]]) -> Iterator[str]:
    for arguments in routes()[name]:
        for chosen in product(*(values.get(argument, []) for argument in arguments)):
            with suppress(NoReverseMatch):
                yield reverse(name, kwargs=dict(zip(arguments, chosen, strict=True)))


def values_for(work: Any) -> dict[str, list[Any]]:
    """For the arguments in an address. Most belong to some other route, and find nothing."""
    from django.apps import apps

    from restoration.inscriptions.models import GlyphCluster, Inscription
    from tagging.models import Treebank
    from variants.profiles.models import Profile

    base, other = work.editions.order_by("-length")[:2]
    firsts = [model.objects.first() for model in apps.get_models() if hasattr(model, "objects")]
    slugs = [model.objects.first().slug for model in (Profile, Inscription)]
    keys = [work.pk, base.pk, *slugs, 1]
    keyed = "dictionary", "glyphcluster", "trainedrestorer"
    keys += [row.pk for row in firsts if row and row._meta.model_name in keyed]
    return {
        **{"work": [work.pk], "witness": [base.witness], "other": [other.witness], "pk": keys, "slug": slugs},
        **{"number": [1], "rule": [1], "graph": ["之", "爲"], "layer": ["main"], "token": ["spoilt"]},
        **{"form": ["csv", "collatex", "tei"], "suffix": ["txt", "csv", "xml", "json", "conllu"]},
        **{"key": ["code-points"], "block": [0x200], "name": [one.name for one in Treebank.objects.all()]},
        "alignment": [work.alignments.first().pk],
        "anchor": [one.anchor for one in GlyphCluster.objects.all()[:1]],
    }


def furnish(site: Site, works: list[Any]) -> None:
    """What the corpus alone lacks: inscriptions, a tagger, a published edition, and what long jobs find."""
    from django.contrib.auth.models import User

    from common.reporter import Reporter
    from corpus.editing.models import Version
    from corpus.editing.services.bench import open_bench
    from corpus.editing.services.publishing import publish
    from corpus.editing.services.setting_up import create_edition
    from corpus.parallels.models import ReuseMap
    from jobs.models import Job
    from restoration.inscriptions.models import Inscription
    from tagging.models import Tagger
    from tagging.services.starter import load_sample

    Job.objects.all().delete()
    if not Inscription.objects.exists():
        site.command("download", "inscriptions", "glosses")
    if not Tagger.objects.exists():
        load_sample(Reporter())
    if not ReuseMap.objects.exists():
        site.command("map_reuse", works[0].pk)
    site.command("substitutions", "--graph=之")
    site.command("quotations", works[0].pk, f"--of={worst.QUOTED}")
    if not Version.objects.exists():
        site.staff_headers()
        editor, work = User.objects.get(username="drill"), next(w for w in works if w.size < EDITED_GRAPHS)
        publish(open_bench(create_edition(editor, work, work.editions.first().witness)), editor)


def submit_all(site: Site, visitor: Visitor, text: str) -> list[str]:
    """Returns the jobs whose pages are to be read: the first of each kind, which is the largest."""
    from jobs.models import Job

    for path, given in worst.submissions(text):
        visitor.send(path, **given)
        # Only those jobs need run, and a worker at rest leaves the processor to the server.
        firsts = dict(Job.objects.filter(private=True).values_list("kind", "pk"))
        Job.objects.filter(private=True).exclude(pk__in=firsts.values()).delete()
    site.start_workers()
    wait_for(lambda: site.get("/health/").json()["status"] == "ok")
    for path, given in worst.passages(text):
        visitor.send(path, **given)
    return [str(pk) for pk in Job.objects.filter(private=True).values_list("pk", flat=True)]


def parameters_of(path: str, response: requests.Response) -> tuple[set[str], set[str]]:
    """Those that a page's links and forms would send back to it: in a query, and in a POST."""
    if "html" not in response.headers.get("Content-Type", "") or not response.content:
        return set(), set()
    page = lxml.html.fromstring(response.content)
    links = (urlsplit(urljoin(path, link)) for link in page.xpath("//a/@href"))
    asked = {name for link in links if link.path == path for name, _ in parse_qsl(link.query)}
    asked |= set(page.xpath("//main//form[not(@method='post')]//@name"))
    return asked, set(page.xpath("//main//form[@method='post']//@name")[:12]) - {"csrfmiddlewaretoken"}


def send_odd_values(visitor: Visitor, path: str, query: dict[str, Any], asked: set[str]) -> None:
    for name, value in product(sorted(asked), worst.ODD_VALUES):
        visitor.send(f"{path}?{urlencode(query | {name: value}, True, errors='surrogatepass')}")


def visit(visitor: Visitor, name: str, heavy: list[dict], values: dict, small: dict) -> None:
    """The largest thing that the route can show, and then odd values about a small one."""
    if not visitor.only.search(name):
        return
    print(f"After {len(visitor.weighed)} requests: {name}", file=sys.stderr, flush=True)
    if name.startswith("api-alignment"):
        values, small = (one | {"pk": one["alignment"]} for one in (values, small))
    for query in [{"page_size": 500}, {"page": 9999}, *heavy]:
        answers = [visitor.send(path, params=query) for path in addresses(name, values)]
        if answers and query in heavy and not any(one and one.status_code == 200 for one in answers):
            visitor.unanswered.append(str(visitor.weighed[-1]))
    query = min(heavy, key=lambda one: len(str(one)), default={})
    for path in addresses(name, small):
        if (response := visitor.send(path, params=query)) is None or response.status_code == 404:
            continue
        asked, posted = parameters_of(path, response)
        send_odd_values(visitor, path, query, asked | {key for one in heavy for key in one})
        if name != "logout" and visitor.send(path, data={}).status_code in (200, 400):  # type: ignore[union-attr]
            for body in worst.bodies():
                visitor.send(path, **body)
            for field, value in product(sorted(posted), worst.ODD_VALUES):
                visitor.send(path, data={"text": "永□用", field: value.encode(errors="surrogatepass")})
        break
    for argument, value in product(small, ["9" * 30, "之" * 300, "²"]):
        if any(argument in form for form in routes()[name]):
            for path in list(addresses(name, small | {argument: [value]}))[:1]:
                visitor.send(path)


def others_are_served(site: Site, works: list[Any]) -> float:
    """How long a page takes while more downloads wait for workers than the server has threads."""
    with ThreadPoolExecutor(THREADS + 2) as pool:
        waiting = [pool.submit(site.get, f"/api/v1/works/{quote(w.pk)}/table/tei/") for w in works]
        time.sleep(1)
        seconds = site.get("/health/").elapsed.total_seconds()
        still = sum(not download.done() for download in waiting)
    return seconds if still >= THREADS and all(one.result().ok for one in waiting) else float("inf")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("home", type=Path, help="a data folder with the whole corpus")
    arguments.add_argument("--only", default="", help="a pattern of routes, tried with prepared files kept")
    options = arguments.parse_args()
    with new_site("sqlite", JIAOKAN_JOBS_PER_HOUR="1000000", JIAOKAN_SECONDS_PER_HOUR="1000000") as site:
        cold = [] if options.only else ["prepared"]
        shutil.copytree(options.home, site.home, ignore=shutil.ignore_patterns("broker.*", *cold))
        site.connect()
        from django.db.models import Count, Sum

        from corpus.editions.models import Work
        from jobs.models import Job
        from jobs.services.submitting import cancel

        sized = Work.objects.annotate(size=Sum("editions__length"), witnesses=Count("editions"))
        works = list(sized.filter(witnesses__gt=1).order_by("-size"))
        furnish(site, works)
        site.start(workers=False, webs=1)
        visitor = Visitor(site, options.only)
        # The server loads its dictionaries and its index as it starts, at no request's cost.
        wait_for(lambda: visitor.server.cpu_percent(1) < 2)
        jobs = submit_all(site, visitor, "".join(works[1].editions.first().text.graphs(9000, 60_000)))
        heavy, values, small = worst.queries(*works[:2]), values_for(works[0]), values_for(works[-1])
        middling = values_for(next(work for work in works if work.size < EDITED_GRAPHS))
        for name in routes():
            visit(visitor, name, heavy.get(name, []), middling if name in TABLES else values, small)
            for job in Job.objects.filter(private=False, state__in=Job.ACTIVE):
                cancel(job)
        wait_for(lambda: not Job.objects.filter(state__in=Job.ACTIVE).exists(), 600)
        of_jobs = values | {"pk": jobs, "text_of": jobs}
        # Deleting comes last, so that the other routes have a job to answer about.
        for name in sorted(routes(), key=lambda name: "delete" in name):
            if jobs and any(jobs[0] in path for path in addresses(name, of_jobs)):
                visit(visitor, name, heavy.get(name, []), of_jobs, of_jobs)
        waited_for = [work for work in works if work.size < EDITED_GRAPHS][1 : THREADS + 3]
        meanwhile = 0 if options.only else others_are_served(site, waited_for)
        statuses = defaultdict(set)
        for one in (weighed := visitor.weighed):
            statuses[one.route].add(one.status)
        faults = [str(one) for one in weighed if one.status >= 500]
        if faults:
            print(site.log_tail(), file=sys.stderr)
        slow = [str(one) for one in weighed if one.cpu > MOST_SECONDS]
        large = [str(one) for one in weighed if one.megabytes >= MOST_MEGABYTES]
        report(
            {
                "requests": len(weighed),
                "routes": len(statuses),
                "slowest": str(max(weighed, key=lambda one: one.cpu)),
                "largest": str(max(weighed, key=lambda one: one.megabytes)),
                "longest wait": str(max(weighed, key=lambda one: one.wall)),
                "a page while downloads wait, s": meanwhile,
                "routes that found nothing": [name for name, seen in statuses.items() if seen == {404}],
                "heavy requests that were refused or sent on": visitor.unanswered,
                "routes not tried": (
                    untried := sorted(set(filter(visitor.only.search, routes())) - set(statuses))
                ),
                **{"faults": faults, "slow": slow, "large": large},
            },
            every_route=not untried,
            no_server_error=not faults,
            within_a_second=not slow and meanwhile < MOST_SECONDS,
            within_memory=not large,
        )


if __name__ == "__main__":
    main()
