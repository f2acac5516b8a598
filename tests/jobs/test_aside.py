import pytest

from jobs.models import Worker
from jobs.services import aside


@pytest.mark.parametrize(("is_brief", "queue"), [(True, "interactive"), (False, "batch")])
def test_only_long_work_goes_to_an_idle_batch_worker(served, monkeypatch, is_brief, queue):
    Worker.objects.create(name="two", lanes=["batch"], seen_at=Worker.objects.get().seen_at)
    queues, submit = [], aside.submit_unlisted
    monkeypatch.setattr(aside, "submit_unlisted", lambda *job: queues.append(job[2]) or submit(*job))
    aside.have_done("update_index", {}, is_brief)
    assert (queues, served.kinds) == ([queue], ["update_index"])
