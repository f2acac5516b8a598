"""Sets of works and marked hits."""

import csv
import io

import pytest

from corpus.editions.models import Edition, Work
from corpus.history.models import Decision
from corpus.search.models import Mark, WorkSet
from tests.corpus.search.test_pages import link


@pytest.fixture
def shelf(make_edition):
    make_edition("子曰學而時(注)習之不亦說乎", work="A", title="論語")
    make_edition("君子曰學不可以已", work="B", title="荀子")
    make_edition("學非探其花", work="C", title="荀子集解")


def hits(client, q, **options):
    return client.get("/api/v1/search/", {"q": q, **options}).json()["hits"]


@pytest.mark.parametrize("typed", ["A\r\nB", "\ufeff《论语》、荀子\n\n", "A 論語\nB 荀子\nB"])
def test_a_set_narrows_every_view_of_a_search(shelf, editor_client, typed):
    editor_client.post("/search/kept/sets/", {"name": "先秦", "works": typed})
    kept = WorkSet.objects.get()
    assert [hit["work"] for hit in hits(editor_client, "學", set=kept.pk)] == kept.works == ["A", "B"]
    page = editor_client.get("/search/", {"q": "學", "set": kept.pk})
    assert "in the set 先秦" in page.text
    assert editor_client.get(link(page, "Compare over time")).context["terms"][0]["places"] == 2
    assert editor_client.get(link(page, "Collocates")).context["places"] == 2


@pytest.mark.parametrize(
    ("typed", "cause"), [("孟子", "No work here"), ("荀", "B 荀子, C 荀子集解"), ("、", "at least one")]
)
def test_a_refused_set_keeps_what_was_typed(shelf, editor_client, typed, cause):
    response = editor_client.post("/search/kept/sets/", {"name": "先秦", "works": typed})
    assert response.status_code == 400 and cause in response.text and f">{typed}</textarea>" in response.text


def test_a_set_starts_from_a_search_and_outlasts_a_work(shelf, editor_client):
    form = editor_client.get(link(editor_client.get("/search/?q=子曰"), "Keep these works"))
    editor_client.post("/search/kept/sets/", {"name": "先秦", "works": form.context["works"]})
    Work.objects.filter(pk="A").delete()
    address = f"/api/v1/search/sets/{WorkSet.objects.get().pk}/"
    renamed = editor_client.patch(address, {"name": "周"}, content_type="application/json").json()
    assert (renamed["works"], len(hits(editor_client, "學", set=renamed["id"]))) == (["A", "B"], 1)
    assert editor_client.delete(address).status_code == 204
    assert Decision.objects.filter(subject__startswith="kept:").count() == 3


def test_sets_marks_and_private_works_are_their_owners_alone(
    shelf, make_edition, editor, editor_client, staff_client
):
    make_edition("祕學", work="mine", by=editor)
    kept = editor_client.post("/api/v1/search/sets/", {"name": "私", "works": ["mine"]}).json()
    [hit] = hits(editor_client, "祕")
    hit = {name: hit[name] for name in ("work", "witness", "start", "end", "match")}
    marked = editor_client.post("/api/v1/search/marks/", hit).json()
    assert staff_client.get("/api/v1/search/", {"q": "學", "set": kept["id"]}).status_code == 400
    assert staff_client.post("/api/v1/search/sets/", {"name": "私", "works": ["mine"]}).status_code == 400
    assert staff_client.post("/api/v1/search/marks/", hit).status_code == 400
    staff_client.post("/search/kept/marks/", {"unmark": marked["id"]})
    staff_client.post("/search/kept/marks/?clear")
    assert (
        "祕" not in staff_client.get("/search/kept/").text and "祕" in editor_client.get("/search/kept/").text
    )


@pytest.mark.parametrize(
    ("q", "match"), [("時習", "時習"), ("學*習", "學而時習"), ("注", "注"), ("而時注習", "而時注習")]
)
def test_a_marked_hit_is_exported_with_its_citation(shelf, editor_client, q, match):
    [hit] = hits(editor_client, q)
    for _ in range(2):
        editor_client.post("/api/v1/search/marks/", hit | {"query": q}, content_type="application/json")
    [row] = csv.DictReader(
        io.StringIO(editor_client.get("/search/kept/marks/").getvalue().decode("utf-8-sig"))
    )
    assert (row["match"], row["query"], row["url"]) == (match, q, "http://testserver" + hit["url"])
    span = f"graphs {hit['start'] + 1}–{hit['end']}" if len(match) > 1 else f"graph {hit['end']}"
    assert row["citation"] == f"《論語》, A, juan 1, {span}."


def test_a_mark_follows_a_correction_and_outlasts_its_witness(shelf, editor_client, staff_client):
    [hit] = hits(editor_client, "不可")
    editor_client.post("/api/v1/search/marks/", hit, content_type="application/json")
    correction = {"revision": 1, "start": 0, "end": 2, "text": "子", "why": "As printed."}
    staff_client.post("/works/B/A/correct/", correction)
    [line] = editor_client.get("/search/?q=不可").context["page"]
    assert (line["start"], line["mark"]) == (hit["start"] - 1, Mark.objects.get().pk)
    assert (
        editor_client.post("/api/v1/search/marks/", hit, content_type="application/json").status_code == 400
    )
    Edition.objects.filter(work="B").delete()
    assert "<mark>不可</mark>" in editor_client.get("/search/kept/").text
