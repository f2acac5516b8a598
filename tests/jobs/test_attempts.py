import errno

import pytest
from django.db.models.functions import Now

from common.errors import BadInput, Cancelled
from corpus.editions.models import Work
from jobs.models import Job, Worker, from_now
from jobs.services import attempt, delivery, sweep
from jobs.services.attempt import claim, run
from jobs.services.submitting import cancel, retry, submit


def ended(job):
    run(job.pk)
    job.refresh_from_db()
    return job


def lose_worker():
    Job.objects.update(lease_until=from_now(-1))
    sweep.sweep()


@pytest.fixture
def sent(monkeypatch):
    lanes = []
    monkeypatch.setattr(
        delivery.run_job, "apply_async", lambda arguments, queue, connection: lanes.append(queue)
    )
    return lanes


def test_a_message_delivered_twice_runs_once(kind):
    calls = []
    kind(lambda reporter, n: calls.append(n) or {"twice": 2 * n})
    job = ended(ended(submit("trial", {"n": 4})))
    assert (job.state, job.result, calls) == ("done", {"twice": 8}, [4])


def test_the_same_work_waits_only_once(kind):
    kind(lambda reporter, n: None)
    assert submit("trial", {"n": 1}) == submit("trial", {"n": 1}) != submit("trial", {"n": 2})


def test_an_attempt_that_lost_its_lease_stores_nothing(kind):
    kind(lambda reporter: "second")
    job = submit("trial")
    first = claim(job.pk, "slow")
    lose_worker()
    assert ended(job).result == "second"
    with pytest.raises(Cancelled), first.commit():
        Work.objects.create(id="late")
    first.end(Job.State.DONE, result="first")
    assert (ended(job).result, Work.objects.count()) == ("second", 0)


def test_a_live_lease_is_left_alone(kind):
    kind(lambda reporter: None)
    holder = claim(submit("trial").pk, "busy")
    sweep.sweep()
    assert holder.held.exists()


def test_a_job_that_always_kills_its_worker_fails_with_a_reason(kind):
    kind(lambda reporter: None)
    job = submit("trial")
    for _ in range(sweep.MAX_ATTEMPTS):
        assert claim(job.pk, "doomed")
        lose_worker()
    assert ended(job).state == "failed"
    assert "worker died" in job.error


def test_cancel_then_retry_resumes_from_the_checkpoint(kind):
    def work(reporter):
        if reporter.checkpoint:
            return reporter.checkpoint
        reporter.save_checkpoint(epoch=1)
        cancel(Job.objects.get())
        reporter.progress(1, 2, "Training")

    kind(work)
    job = ended(submit("trial"))
    assert job.state == "cancelled"
    retry(job)
    assert ended(job).result == {"epoch": 1}


def test_a_cancelled_waiting_job_never_runs(kind):
    kind(lambda reporter: pytest.fail("it ran"))
    cancel(job := submit("trial"))
    assert (ended(job).state, job.attempts) == ("cancelled", 0)


def test_stopping_a_worker_costs_no_attempt(kind, monkeypatch):
    kind(lambda reporter: reporter.progress(0, 1))
    monkeypatch.setattr(attempt.shutting_down, "is_set", lambda: True)
    job = ended(submit("trial"))
    assert (job.state, job.attempts) == ("queued", 0)


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (BadInput("{name} is bad.", name="{a}.txt"), "{a}.txt is bad."),
        (OSError(errno.ENOSPC, "No space"), "The disk is full"),
        (MemoryError(), "There was not enough memory"),
        (KeyError("secret"), "Something went wrong (KeyError)"),
    ],
)
def test_a_failure_is_readable_and_leaves_nothing_half_stored(kind, error, said):
    def work(reporter):
        with reporter.commit():
            Work.objects.create(id="half")
            raise error

    kind(work)
    assert ended(submit("trial")).error.startswith(said)
    assert not Work.objects.exists()


def test_a_backlog_is_sent_again_only_when_its_lane_is_empty(kind, sent, monkeypatch):
    monkeypatch.setattr(sweep, "MOST_RESENT", 2)
    kind(lambda reporter, n: None)
    Worker.objects.create(name="w", lanes=["batch"], seen_at=Now())
    for n in range(3):
        submit("trial", {"n": n})
    Job.objects.update(lane="batch", sent_at=from_now(-600))
    for empty, count in (([], 0), (["interactive"], 0), (["batch"], 2), (["batch"], 3), (["batch"], 3)):
        sweep.sweep(empty)
        assert sent == ["batch"] * count


def test_a_worker_that_is_at_work_or_reading_needless_copies_does_not_find_its_lane_empty(kind, monkeypatch):
    seen = []
    kind(lambda reporter: seen.append(delivery.has_had_no_message()))
    job = submit("trial")
    for _ in range(2):
        monkeypatch.setattr(delivery, "_idle_since", delivery.time.monotonic() - 600)
        seen.append(delivery.has_had_no_message())
        delivery.run_job.apply([str(job.pk)], throw=True)
        seen.append(delivery.has_had_no_message())
    assert seen == [True, False, False, True, False]


def test_model_work_goes_to_a_model_worker_while_there_is_one(kind, sent):
    kind(lambda reporter: None, uses_model=True)
    Worker.objects.create(name="gpu", lanes=["batch-model"], seen_at=Now())
    job = submit("trial")
    sweep.sweep()
    assert not Job.objects.get().lacks_worker
    Worker.objects.update(seen_at=from_now(-600))
    Job.objects.update(sent_at=from_now(-600))
    sweep.sweep()
    assert sent == ["batch-model", "batch"]
    job.refresh_from_db()
    assert job.lacks_worker


@pytest.mark.parametrize(("asked_for", "state"), [(False, "queued"), (True, "done")])
def test_a_job_that_nobody_asked_for_gives_way(kind, staff, asked_for, state):
    kind(lambda reporter, n: reporter.progress(0, 1, "Working"), gives_way=True)
    first = submit("trial", {"n": 1})
    Job.objects.update(owner=staff if asked_for else None)
    submit("trial", {"n": 2}, private_to=staff)
    assert ended(first).state == state
    assert ended(Job.objects.get(private=True)).state == "done"
    submit("trial", {"n": 3})
    assert (ended(first).state, first.attempts) == ("done", 1)
