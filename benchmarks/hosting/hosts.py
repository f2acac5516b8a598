"""Workers on two hosts import, index, collate, count and map a batch of works from JIAOKAN_SOURCES.

One worker does it first. `speed` times two, `cut` cuts one of them off in each job, and `browse` then has a
hundred clients read the site while the works are collated again.
"""

import argparse
import hashlib
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from django.db import connection

from benchmarks.hosting import load
from benchmarks.hosting.crashes import sql
from benchmarks.hosting.namespaces import HUB, Host, leave_network
from benchmarks.hosting.site import Site, new_site, report, wait_for

CLIENTS = 100
LEAST_SPEED_UP = 1.7
SHORT_LEASE = "20"
MAPPED_GRAPHS = 400_000
WRITING = """
    SELECT host(client_addr) FROM pg_stat_activity
    WHERE backend_xid IS NOT NULL AND state = 'idle in transaction'
"""


class Batch:
    def __init__(self, site: Site, archives: list[Path]) -> None:
        self.site, self.archives, self.hosts = site, archives, [Host(1), Host(2)]
        self.server = site.env["DATABASE_URL"]
        self._admin("CREATE DATABASE site")
        site.env["DATABASE_URL"] = self.server.removesuffix("postgres") + "site"
        site.connect()
        from django.contrib.auth.models import User
        from django.http import HttpRequest

        from common.reporter import Reporter
        from corpus.editions.services.starter import load_tables
        from jiaokan.services.starter import PARTS

        for fill in (load_tables, PARTS["dictionaries"].load, PARTS["lexicon"].load):
            fill(Reporter())
        self.request = HttpRequest()
        self.request.user = User.objects.create(username="drill", is_staff=True)
        connection.close()
        self._admin("CREATE DATABASE blank TEMPLATE site")

    def _admin(self, *statements: str) -> None:
        subprocess.check_call(["psql", "-q", self.server, *(f"--command={one}" for one in statements)])

    def start_afresh(self, workers: int, lease: str = "60") -> None:
        from jobs.models import Worker

        site = self.site
        for worker in site.workers:
            worker.kill()
            worker.wait()
        connection.close()
        self._admin("DROP DATABASE site WITH (FORCE)", "CREATE DATABASE site TEMPLATE blank", "CHECKPOINT")
        for folder in ("index", "cache", "uploads"):
            shutil.rmtree(site.home / folder, ignore_errors=True)
        site.env["JIAOKAN_LEASE_SECONDS"] = lease
        site.workers = [
            site.spawn("worker", "--queue=batch", prefix=one.prefix) for one in self.hosts[:workers]
        ]
        wait_for(lambda: Worker.objects.count() == workers)

    def jobs(self) -> Iterator[tuple[str, Any]]:
        """Each is submitted when the one before has been waited for."""
        from django.core.files import File

        from corpus.editions.models import Edition
        from corpus.editions.tasks import submit_import
        from jobs.models import Job
        from jobs.services.submitting import submit
        from variants.profiles.tasks import submit_all_collations

        with ExitStack() as stack:
            files: list[Any] = [File(stack.enter_context(one.open("rb")), one.name) for one in self.archives]
            job = submit_import(self.request, files)
        yield "import and index", job
        yield "collate", submit_all_collations(self.request)
        yield "atlas", Job.objects.filter(kind="substitutions").first() or submit("substitutions")
        source = Edition.objects.filter(length__lte=MAPPED_GRAPHS).latest("length", "work")
        yield "map of reuse", submit("map_reuse", {"work": source.work_id, "witness": source.witness})

    def run(self, meanwhile: Callable[[Any], Any] = lambda job: ExitStack()) -> dict[str, float]:
        """The seconds from the end of one job to the end of the next."""
        from jobs.models import Job

        seconds, last = {}, None
        for name, job in self.jobs():
            rows = Job.objects.filter(pk=job.pk).defer("result")
            with meanwhile(job):
                job = wait_for(rows.exclude(state__in=Job.ACTIVE).first, 1800, 0.25)
            if job.state != Job.State.DONE:
                raise RuntimeError(f"{name}: {job.error}")
            seconds[name] = round((job.finished_at - (last or job.created_at)).total_seconds(), 1)
            last = job.finished_at
            print(name, seconds[name], file=sys.stderr)
        return seconds | {"all": round(sum(seconds.values()), 1)}

    def results(self) -> dict[str, tuple[int, str]]:
        """The number and a digest of each kind of result, leaving out ids and times."""
        from corpus.collation.models import Collation
        from corpus.editions.models import Edition
        from corpus.parallels.models import SharedPassage
        from corpus.search.services.indexing import store
        from jobs.models import Job
        from variants.profiles.models import WorkProfile
        from variants.substitutions.models import Survey

        index, witness = store().open(), ("edition__work", "edition__witness")
        found: dict[str, Any] = {
            "report": [
                (row["work"], row["witness"], row["graphs"], number)
                for number, row in enumerate(Job.objects.get(kind="import_editions").result["editions"])
            ],
            "witnesses": Edition.objects.values_list("work", "witness", "revision", "digest"),
            "indexed": [digest for _, _, digest in index.entries],
            "tables": Collation.objects.values_list("work", "key", "packed_table").iterator(4),
            "profiles": WorkProfile.objects.values_list("work", "profile__slug", "counts", "packed_samples"),
            "surveys": Survey.objects.values_list("alignment__work", "alignment__other__witness", "digest"),
            "passages": SharedPassage.objects.values_list(
                *witness, "source_start", "start", "bits", "alignment"
            ),
            "search": [self.site.command("search", "天下之")["count"]],
        }
        digests = {name: sorted(_digest(row) for row in rows) for name, rows in found.items()}
        return {name: (len(own), _digest(own)) for name, own in digests.items()}


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def speed(batch: Batch, alone: dict[str, float], expected: dict) -> tuple[dict, dict]:
    batch.start_afresh(2)
    together = batch.run()
    ratios = {name: round(alone[name] / together[name], 2) for name in alone}
    return {"seconds with two": together, "speed-up": ratios}, {
        "two_give_the_same": batch.results() == expected,
        "two_are_faster": alone["all"] / together["all"] >= LEAST_SPEED_UP,
    }


def cut(batch: Batch, alone: dict[str, float], expected: dict) -> tuple[dict, dict]:
    from jobs.models import Job, Worker
    from jobs.services.presence import worker_name

    batch.start_afresh(2, SHORT_LEASE)
    hosts = {worker_name(one.pid): host for one, host in zip(batch.site.workers, batch.hosts, strict=True)}
    # Whether it is the whole's own worker, and whether it is caught storing, when it holds locks.
    moments, cuts = iter([(False, True), (True, True), (False, False), (True, False)]), []

    @contextmanager
    def cut_off_during(job: Job) -> Iterator[None]:
        is_own, is_storing = next(moments)

        def victim() -> str | None:
            job.refresh_from_db(fields=["state", "worker"])
            if not job.is_active:
                return "nobody"
            writing = [address for (address,) in sql(WRITING)]
            for name in job.parts.filter(state=Job.State.RUNNING).values_list("worker", flat=True):
                if (name == job.worker) == is_own and (hosts[name].address in writing or not is_storing):
                    return name
            return None

        if not (host := hosts.get(name := wait_for(victim, 600, 0.01))):
            yield
            return
        host.cut_off()
        cuts.append(f"{job.kind}: {'its own worker' if is_own else 'the other'}")
        yield
        host.rejoin()
        left = Worker.objects.get(name=name).seen_at
        wait_for(Worker.objects.filter(name=name, seen_at__gt=left).exists)

    batch.run(cut_off_during)
    return {"cut off": cuts}, {
        "cut_off_in_each_job": len(cuts) == 4,
        "nothing_lost": batch.results() == expected,
        "nothing_left_waiting": not Job.objects.exclude(state=Job.State.DONE).exists(),
        "no_worker_died": all(worker.poll() is None for worker in batch.site.workers),
    }


def browse(batch: Batch, *_: dict) -> tuple[dict, dict]:
    from corpus.collation.models import Collation
    from jobs.models import Job
    from variants.profiles.tasks import submit_all_collations

    site = batch.site
    site.command("download", "inscriptions")
    Job.objects.filter(state=Job.State.QUEUED, kind__in=["train_restorer", "time_tuning"]).delete()
    site.workers.append(site.spawn("worker", "--queue=interactive", prefix=batch.hosts[0].prefix))
    site.start(workers=False)
    pages, before = load.addresses(random.Random(0)), Job.objects.filter(kind="collate", state="done").count()
    with ThreadPoolExecutor(CLIENTS) as pool:
        runs = [pool.submit(load.browse, site, pages, seed, 120, 1) for seed in range(CLIENTS)]
        while wait(runs, timeout=1).not_done:
            if not Job.objects.filter(kind="collate_all", state__in=Job.ACTIVE).exists():
                Collation.objects.update(graphs=b"")
                submit_all_collations(batch.request)
    visits = [visit for run in runs for visit in run.result()]
    statuses = Counter(status for _, status, _ in visits)
    collated = Job.objects.filter(kind="collate", state="done").count() - before
    waits = np.percentile([seconds for *_, seconds in visits], [50, 95]).round(2).tolist()
    return {"answers by status": statuses, "median and p95, s": waits, "collated meanwhile": collated}, {
        "no_errors": set(statuses) == {200} and not Job.objects.filter(state=Job.State.FAILED).exists()
    }


def main() -> None:
    drills = {"speed": speed, "cut": cut, "browse": browse}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("drills", nargs="+", choices=list(drills))
    arguments.add_argument("--works", type=int, default=278, help="how many, drawn at random")
    options = arguments.parse_args()
    archives = sorted(Path(os.environ["JIAOKAN_SOURCES"], "kanripo").glob("*.tar.xz"))
    leave_network()
    with new_site("postgres", HUB, JIAOKAN_SECONDS_PER_HOUR="1000000") as site:
        batch = Batch(site, sorted(random.Random(0).sample(archives, options.works)))
        batch.start_afresh(1)
        alone, expected = batch.run(), batch.results()
        figures: dict[str, Any] = {
            "graphs": sql("SELECT sum(length) FROM corpus_edition")[0][0],
            "results": {name: count for name, (count, _) in expected.items()},
            "seconds with one": alone,
        }
        checks = {"there_are_results": all(figures["results"].values())}
        for name in filter(options.drills.__contains__, drills):
            more, passed = drills[name](batch, alone, expected)
            print(more, passed, file=sys.stderr)
            figures, checks = figures | more, checks | passed
        report(figures | {"load average": os.getloadavg()[1]}, **checks)


if __name__ == "__main__":
    main()
