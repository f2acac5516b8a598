import pytest
from django.db.models.functions import Now

from common.errors import BadInput
from common.reporter import Reporter
from jobs.kinds import KINDS, job_kind
from jobs.models import Job, Worker, from_now
from jobs.services import delivery, parts, sweep
from jobs.services.attempt import claim, claim_part, run
from jobs.services.delivery import deliver
from jobs.services.parts import Part, grouped, in_parts
from jobs.services.submitting import cancel, retry, submit


class Killed(BaseException):
    pass


@pytest.fixture
def squares(kind):
    """squares(during) submits a job that squares 0 to 3, a part each. `during(n)` is called in each part."""
    calls = []

    def start(during=lambda n: None, **whose):
        def square(reporter, n):
            calls.append(n)
            during(n)
            reporter.progress(0, 1)
            return n * n

        job_kind("square", "Square")(square)
        kind(lambda reporter: list(in_parts(reporter, "square", [Part({"n": n}, 10) for n in range(4)], "")))
        return submit("trial", **whose)

    start.calls = calls
    yield start
    KINDS.pop("square", None)


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(delivery.run_job, "apply_async", lambda arguments, **_: ids.append(arguments[0]))
    return ids


def ended(job, worker="first"):
    run(job.pk, worker)
    job.refresh_from_db()
    return job


def lose(worker):
    Job.objects.filter(worker=worker).update(lease_until=from_now(-1))
    sweep.sweep()


def test_items_are_grouped_in_order_up_to_a_size():
    assert grouped([2, 3, 1, 9, 4], int, 5) == [([2, 3], 5), ([1], 1), ([9], 9), ([4], 4)]


def test_one_worker_does_every_part_and_leaves_one_job(squares):
    job = ended(squares())
    assert (job.result, job.done, job.total, Job.objects.count()) == ([0, 1, 4, 9], 40, 40, 1)


def test_outside_a_job_the_parts_are_done_in_turn_under_one_bar(squares):
    squares().delete()
    (reporter := Reporter()).progress = lambda done, total, stage: seen.append((done, total))
    seen = []
    assert KINDS["trial"].run(reporter) == [0, 1, 4, 9]
    assert sorted(set(seen)) == [(done, 40) for done in (0, 10, 20, 30)]
    assert not Job.objects.exists()


def test_another_worker_takes_one_part_for_each_message(squares, sent):
    for name in ("first", "second"):
        Worker.objects.create(name=name, lanes=["batch"], seen_at=Now())
    workers = {}

    def during(n):
        workers[n] = Job.objects.get(params__n=n).worker
        if workers[n] == "first":
            assert len(sent) == 1
            deliver(sent.pop(), "second")

    assert ended(squares(during)).result == [0, 1, 4, 9]
    assert (workers, sent) == ({0: "first", 1: "second", 2: "first", 3: "second"}, [])


def test_a_worker_that_comes_later_is_asked_to_help(squares, sent):
    def during(n):
        if n == 0:
            Worker.objects.create(name="late", lanes=["batch"], seen_at=Now())
            sweep.sweep(["batch"])

    job = ended(squares(during))
    assert sent == [str(job.pk)]


def test_the_part_of_a_lost_worker_is_done_again(squares, monkeypatch):
    job = squares(lambda n: n == 0 and claim_part(job.pk, "lost"))
    monkeypatch.setattr(parts.time, "sleep", lambda seconds: lose("lost"))
    assert (ended(job).result, squares.calls) == ([0, 1, 4, 9], [0, 2, 3, 1])


def test_parts_that_kill_their_workers_fail_and_the_others_are_done_once(squares):
    def during(n):
        if n in (1, 2):
            raise Killed

    job = squares(during)
    for _ in range(2 * sweep.MAX_ATTEMPTS):
        with pytest.raises(Killed):
            run(job.pk, "doomed")
        lose("doomed")
    assert "worker died" in ended(job).error
    assert squares.calls == [0, 1, 2, 3, *[1, 2] * 3]


def test_a_failed_part_stops_no_other_and_is_all_that_is_tried_again(squares):
    def during(n):
        if squares.calls == [0, 1]:
            raise BadInput("{n} is odd.", n=n)

    job = ended(squares(during))
    assert (job.state, job.error) == ("failed", "1 is odd.")
    retry(job)
    assert (ended(job).result, squares.calls) == ([0, 1, 4, 9], [0, 1, 2, 3, 1])


def test_one_cancel_stops_every_part(squares):
    job = squares(lambda n: squares.calls == [0, 1] and cancel(job))
    assert ended(job).state == "cancelled"
    assert sorted(job.parts.values_list("state", flat=True)) == [*["cancelled"] * 3, "done"]
    retry(job)
    assert (ended(job).result, squares.calls) == ([0, 1, 4, 9], [0, 1, 1, 2, 3])


def test_the_parts_of_a_job_that_has_failed_do_not_wait_for_ever(squares):
    whole = claim(squares().pk, "first")
    part = Job.objects.create(whole=whole.job, kind="square", params={"n": 5}, queue="batch")
    whole.fail("No.")
    sweep.sweep()
    assert ended(part).state == "cancelled"
    retry(part)
    sweep.sweep()
    assert ended(part).result == 25


@pytest.mark.parametrize(
    ("options", "lanes", "place"),
    [
        ({"queue": "interactive"}, ["batch", "interactive"], 2),
        ({"for_visitors": True}, ["batch"], 2),
        ({"queue": "interactive"}, ["batch"], None),
        ({}, ["batch"], None),
    ],
)
def test_a_visitors_job_is_done_between_two_parts(squares, sent, monkeypatch, options, lanes, place):
    monkeypatch.setitem(KINDS, "visit", None)
    job_kind("visit", "Visit", **options)(lambda reporter: squares.calls.append("visitor"))
    Worker.objects.create(name="first", lanes=lanes, seen_at=Now())
    assert ended(squares(lambda n: n == 1 and delivery.send(submit("visit")))).state == "done"
    assert (squares.calls.index("visitor") if "visitor" in squares.calls else None) == place


def test_a_job_that_must_give_way_asks_for_no_help(squares, kind, sent, staff):
    job = squares()
    kind(KINDS["trial"].run, gives_way=True)
    Worker.objects.create(name="second", lanes=["batch"], seen_at=Now())
    submit("square", {"n": 7}, private_to=staff)
    assert (ended(job).state, sent) == ("queued", [])


def test_parts_act_for_the_owner_and_are_listed_to_nobody(squares, staff, staff_client):
    def during(n):
        assert staff_client.get("/api/v1/jobs/").json()["count"] == 1
        assert parts.current.get().user == staff

    assert ended(squares(during, private_to=staff)).state == "done"
