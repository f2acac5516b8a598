"""A worker answers a costly request just as the web process would have."""

import json
import re

import pytest
from django.http import StreamingHttpResponse
from django.test import Client
from django.utils import translation

from corpus.editions.views import works
from corpus.parallels.services import passage
from corpus.quotations.services import asking
from corpus.search.engine import matching
from jiaokan.guards import relaying
from jobs.models import Allowance, Job, Worker
from jobs.services import aside

TEXT = "君子曰學不可以已青取之於藍而青於藍"


@pytest.fixture
def make_costly(served, make_edition, editor, monkeypatch):
    make_edition(TEXT, work="Open")
    make_edition(TEXT, work="Secret", by=editor)

    def count_as_costly():
        monkeypatch.setattr(passage, "UNMETERED", 0)
        monkeypatch.setattr(matching, "QUICK_LISTED", 1)
        monkeypatch.setattr(relaying, "QUICK_SECONDS", -1)

    return count_as_costly


def answers(client):
    responses = [
        client.get("/api/v1/search/export/", {"q": "學"}),
        client.get("/search/", {"q": "青"}),
        client.get("/parallels/", {"text": TEXT}, headers={"Accept-Language": "zh-hant"}),
        client.post("/api/v1/parallels/", {"text": TEXT}, "application/json"),
        client.post("/api/v1/parallels/", {"text": TEXT}),
        client.post("/api/v1/parallels/", {"text": TEXT, "page": 9}),
    ]
    found = [
        (one.status_code, one["Content-Type"], one.get("Content-Disposition"), one.getvalue().decode())
        for one in responses
    ]
    return [(*head, re.sub(r"\w{64}", "token", body)) for *head, body in found]


def test_each_asker_is_shown_what_they_would_have_been(make_costly, served, client, editor_client, home):
    editor_client.cookies["csrftoken"] = editor_client.defaults["HTTP_X_CSRFTOKEN"] = "a" * 32
    expected = [answers(client), answers(editor_client)]
    assert [[("Secret" in body) for *_, body in own[:5]] for own in expected] == [[False] * 5, [True] * 5]
    make_costly()
    assert [answers(client), answers(editor_client)] == expected
    assert served.kinds == ["answer_request"] * 12
    assert list(Allowance.objects.values_list("used", flat=True)) == [4, 4]
    assert not Job.objects.filter(kind="answer_request").exists()
    assert not list(home.glob("cache/relayed/*"))


@pytest.mark.parametrize("method", ["post", "delete"])
def test_a_request_that_may_change_something_is_never_made_twice(served, rf, method):
    done = relaying.RelayingMiddleware(lambda request: aside.hand_over() or "here")
    assert done(getattr(rf, method)("/search/kept/sets/")) == "here"
    with pytest.raises(aside.HandedOver):
        done(rf.get("/search/"))


def test_an_address_in_chinese_reaches_the_worker_whole(served, make_edition, client, monkeypatch):
    make_edition(TEXT, work="荀子")
    monkeypatch.setattr(works, "QUICKLY_READ", 0)
    response = client.get("/works/荀子/")
    assert (response.status_code, response.streaming) == (200, True)
    assert "荀子" in response.getvalue().decode()


def test_a_newcomer_can_use_the_forms_of_a_workers_page(make_costly):
    make_costly()
    page = (newcomer := Client(enforce_csrf_checks=True)).get("/parallels/", {"text": TEXT}).getvalue()
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.decode())[1]
    assert newcomer.post("/language/", {"language": "en", "csrfmiddlewaretoken": token}).status_code == 302


def test_a_worker_does_not_keep_the_askers_language(db, home):
    (asked := home / "cache/relayed/a.request").parent.mkdir(parents=True)
    asked.write_text(
        '[{"REQUEST_METHOD": "GET", "PATH_INFO": "/parallels/", "HTTP_HOST": "testserver", '
        '"HTTP_ACCEPT_LANGUAGE": "zh-hant"}, ""]'
    )
    with translation.override("en"):
        relaying.answer(None, "a")
        assert translation.get_language() == "en"
    assert b'lang="zh-hant"' in asked.with_suffix(".answer").read_bytes()


@pytest.mark.parametrize("trouble", ["no worker", "the job fails"])
def test_the_web_process_answers_if_no_worker_does(make_costly, client, monkeypatch, trouble):
    expected = answers(client)
    make_costly()
    if trouble == "no worker":
        Worker.objects.all().delete()
    else:
        monkeypatch.setattr(relaying, "replace", None)
    assert answers(client) == expected


def test_a_request_that_cannot_wait_is_told_to_come_back(make_costly, client, monkeypatch):
    make_costly()
    monkeypatch.setattr(aside, "MOST_WAITING", 0)
    assert {status for status, *_ in answers(client)} == {429}


def test_a_large_result_is_read_only_by_a_worker(served, staff_client, monkeypatch):
    staff_client.cookies["csrftoken"] = staff_client.defaults["HTTP_X_CSRFTOKEN"] = "a" * 32
    monkeypatch.setattr(aside, "QUICK_RESULT", 100)
    for size, relayed in ((10, 0), (200, 3)):
        job = Job.objects.create(kind="trial", state="done", result={"text": "a" * size})
        address = f"/api/v1/jobs/{job.pk}/"
        said = [
            staff_client.get(address),
            *(staff_client.post(f"{address}{do}/") for do in ("cancel", "retry")),
        ]
        assert [json.loads(one.getvalue())["result"] for one in said] == [job.result] * 3
        assert served.kinds == ["answer_request"] * relayed


def test_a_worker_finds_quotations_and_lists_those_of_a_long_work(served, make_edition, client, monkeypatch):
    make_edition(TEXT, work="A")
    make_edition(f"故曰{TEXT}", work="B")

    def listed():
        return json.loads(client.get("/api/v1/quotations/", {"work": "B", "of": "A"}).getvalue())["count"]

    assert (listed(), listed(), served.kinds) == (1, 1, ["answer_request"])
    monkeypatch.setattr(asking, "QUICKLY_LISTED", 10)
    assert (listed(), served.kinds) == (1, ["answer_request"] * 2)
    assert Allowance.objects.get().used == 1


def test_a_download_that_is_handed_over_leaves_no_cursor_open(served, rf, monkeypatch):
    """Until it is closed, SQLite shows this thread the database as it was, and refuses its writes."""
    happened = []

    def rows():
        try:
            yield from [["甲"], ["乙"]]
        finally:
            happened.append("closed")

    def lines():
        yield from (cell for [cell] in rows())

    monkeypatch.setattr(relaying, "QUICK_SECONDS", -1)
    monkeypatch.setattr(aside, "have_done", lambda *job: happened.append("handed over"))
    response = relaying.RelayingMiddleware(lambda request: StreamingHttpResponse(lines()))(rf.get("/"))
    assert happened == ["closed", "handed over"]
    assert response.getvalue().decode() == "甲乙"
