"""Run 1,000 jobs, and edit, while workers are killed, the broker is emptied, and messages are sent twice."""

import random
import sqlite3
import time
from collections import Counter
from contextlib import closing

from django.db import connection
from django.utils import timezone

from benchmarks.hosting.editors import WORK, Editors
from benchmarks.hosting.site import Site, new_site, parser, report, wait_for

WRITES, RESTORATIONS, IMPORTS = 750, 200, 50
JOBS = WRITES + RESTORATIONS + IMPORTS
MAX_KILLS = 20
TEXT = "其萬年子子孫孫永□用"

# The database itself records every ending, so the count does not rest on the code being tested.
ENDING = "NEW.state IN ('done', 'failed', 'cancelled')"
AUDIT = {
    "sqlite": [
        f"CREATE TRIGGER ends AFTER UPDATE OF state ON jobs_job WHEN {ENDING} "
        "BEGIN INSERT INTO drill_endings VALUES (NEW.id); END"
    ],
    "postgres": [
        "CREATE FUNCTION ends() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN INSERT INTO drill_endings VALUES (NEW.id); RETURN NULL; END $$",
        f"CREATE TRIGGER ends AFTER UPDATE OF state ON jobs_job FOR EACH ROW WHEN ({ENDING}) "
        "EXECUTE FUNCTION ends()",
    ],
}


def sql(statement: str) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


def empty_broker(site: Site) -> None:
    if site.stack == "postgres":
        site.services("restart-broker")
    else:
        with closing(sqlite3.connect(site.home / "broker.sqlite3")) as broker, broker:
            broker.execute("DELETE FROM kombu_message")


def submit_all(site: Site) -> None:
    from jobs.models import Job
    from jobs.services.delivery import send
    from jobs.services.submitting import submit

    staff = site.staff_headers()
    for number in range(WRITES):
        submit("drill-write", {"number": number})
        if number < RESTORATIONS:
            site.post("/api/v1/restorations/", json={"text": TEXT}, headers=staff).raise_for_status()
        if number < IMPORTS:
            files = [("files", (f"{name}.txt", "學而時習之" * 2000)) for name in "AB"]
            site.post(
                "/api/v1/editions/", data={"work": f"W{number}"}, files=files, headers=staff
            ).raise_for_status()
    for job in Job.objects.all():
        send(job)


def partial_results() -> int:
    from benchmarks.hosting.tasks import ROWS

    rows = sql(f"SELECT number FROM drill_rows GROUP BY number HAVING COUNT(*) <> {ROWS}")
    works = sql("SELECT work_id FROM corpus_edition GROUP BY work_id HAVING COUNT(*) <> 2")
    return len(rows) + len(works)


def make_trouble(site: Site) -> Counter[str]:
    """Until the jobs that are waiting have ended. The editors go on adding others."""
    from jobs.models import Job
    from jobs.services.presence import worker_name

    chance, seen, deadline = random.Random(0), Counter[str](), time.monotonic() + 1800
    active = Job.objects.filter(state__in=Job.ACTIVE, created_at__lte=timezone.now())
    while (left := active.count()) and time.monotonic() < deadline:
        time.sleep(0.3)
        site.revive_workers()
        seen["looks"] += 1
        seen["partial results"] += partial_results()
        # A worker that is still starting up has nothing to lose.
        at_work = set(Job.objects.filter(state="running", attempts__lt=3).values_list("worker", flat=True))
        busy = [worker for worker in site.workers if worker_name(worker.pid) in at_work]
        if busy and seen["kills"] < MAX_KILLS * (1 - left / JOBS):
            chance.choice(busy).kill()
            seen["kills"] += 1
        if left < JOBS * (2 - seen["brokers emptied"]) / 3:
            empty_broker(site)
            seen["brokers emptied"] += 1
    return seen


def main() -> None:
    stack = parser(__doc__).parse_args().stack
    with new_site(stack, JIAOKAN_LEASE_SECONDS="6") as site:
        site.connect()
        from common.reporter import Reporter
        from corpus.editions.models import Edition
        from jobs.models import Job
        from jobs.services.submitting import submit
        from restoration.starter import load_sample

        load_sample(Reporter())
        for statement in [
            "CREATE TABLE drill_rows (number int)",
            "CREATE TABLE drill_endings (job text)",
            *AUDIT[stack],
        ]:
            sql(statement)
        site.start(workers=False)
        editors = Editors(site)
        poison = submit("drill-poison")
        submit_all(site)
        site.start_workers()
        with editors.at_work():
            seen = make_trouble(site)
        wait_for(lambda: site.revive_workers() or not Job.objects.filter(state__in=Job.ACTIVE).exists(), 600)
        poison.refresh_from_db()
        others = Job.objects.exclude(pk=poison.pk)
        endings = Counter(job for (job,) in sql("SELECT job FROM drill_endings"))
        report(
            {
                "jobs": others.count(),
                "retried": others.filter(attempts__gt=1).count(),
                **seen,
                "poison": poison.error,
                "decisions": len(editors.acknowledged),
                "clashes": editors.statuses[409],
                "corrections": editors.corrections,
            },
            all_done=others.filter(state="done").count() == others.count() >= JOBS,
            jobs_were_interrupted=others.filter(attempts__gt=1).count() >= MAX_KILLS / 2,
            each_ended_once=list(endings.values()) == [1] * Job.objects.count(),
            nothing_partial=not seen["partial results"],
            nothing_lost=len(sql("SELECT DISTINCT number FROM drill_rows")) == WRITES
            and Edition.objects.exclude(work=WORK).count() == 2 * IMPORTS,
            poison_failed=poison.state == "failed" and "worker died" in poison.error,
            **editors.checks(),
        )


if __name__ == "__main__":
    main()
