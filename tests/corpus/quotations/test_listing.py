import csv
import io

import pytest
from django.core.management import CommandError
from playwright.sync_api import expect

from common.progress import silent
from corpus.editions.models import Work
from corpus.editions.signals import texts_changed
from corpus.lexicon.engine.table import pack
from corpus.lexicon.models import LexiconTable
from corpus.quotations.services import keeping
from tests.corpus.parallels.passages import filler
from tests.corpus.quotations.passages import ODES, XUNZI

PAIR = {"work": "X", "of": "O"}


@pytest.fixture
def shelf(make_edition):
    make_edition(XUNZI, work="X", title="荀子", dynasty="周")
    odes = make_edition(ODES, work="O", title="詩經", dynasty="周")
    start = "".join(odes.text.graphs()).index("明明在下")
    return {"work": "O", "at": start, "to": start + 8}


def test_page_api_csv_and_command_agree(shelf, client, command):
    listed = command("quotations", "X", "--of", "O", "--witness", "a")
    assert [(one["start"], one["source"] and one["source"]["section"]) for one in listed] == [
        (8, "長發"),
        (22, "大明"),
        (46, None),
        (80, "泂酌"),
    ]
    assert listed[0]["source"] | {"work": "O", "text": "受小共大共為下國駿厖"} == listed[0]["source"]
    answer = client.get("/api/v1/quotations/", PAIR).json()
    assert answer["hits"] == listed == list(client.get("/quotations/", PAIR).context["page"])
    assert answer["counts"] == {"all": 4, "marked": 3, "unmarked": 1, "different": 2, "lost": 1}
    rows = list(
        csv.DictReader(io.StringIO(client.get("/quotations/export.csv", PAIR).getvalue().decode("utf-8-sig")))
    )
    assert [(row["text"], row["url"]) for row in rows] == [
        (one["text"], "http://testserver" + one["url"]) for one in listed
    ]
    assert (rows[0]["differences"], rows[2]["possibly_lost"]) == ("蒙 for 厖 (changed)", "True")


@pytest.mark.parametrize(
    ("choice", "starts"),
    [({"show": "lost"}, [46]), ({"layer": "note"}, [22]), ({"order": "source"}, [8, 80, 22, 46])],
)
def test_choices(shelf, client, choice, starts):
    assert [one["start"] for one in client.get("/quotations/", PAIR | choice).context["page"]] == starts


def test_a_kept_list_follows_the_lexicon_and_the_text_and_goes_with_it(shelf, make_edition, command, home):
    def first():
        return command("quotations", "X", "--of", "O")[0]

    assert first()["differences"][0]["kind"] == "changed"
    LexiconTable.objects.create(key="tongjiazi", digest="1", graph_count=1, packed=pack({"蒙": ["厖"]}))
    assert first()["differences"] == [
        {"kind": "loan", "quoted": "蒙", "original": "厖", "readings": "", "table": "tongjiazi"}
    ]
    make_edition("故" + XUNZI, work="X")
    assert first()["start"] == 9
    Work.objects.filter(pk="X").delete()
    texts_changed.send(Work, progress=silent)
    assert list((home / "cache" / "quotations").iterdir()) == []


@pytest.mark.parametrize("limit", ["QUICK_GRAPHS", "QUICK_SECONDS"])
def test_what_would_hold_up_a_request_is_a_job(shelf, client, run_jobs, monkeypatch, limit):
    monkeypatch.setattr(keeping, limit, -1)
    assert client.get("/api/v1/quotations/", PAIR).status_code == 202
    assert client.get("/quotations/", PAIR).url.startswith("/jobs/")
    [job] = [job for job in run_jobs() if job.kind == "find_quotations"]
    assert len(client.get(job.result["page"]).context["page"]) == job.result["found"] == 4


def test_only_finding_is_metered(shelf, client, settings):
    settings.JIAOKAN_JOBS_PER_HOUR = 1
    assert [client.get("/quotations/", PAIR).status_code for _ in range(2)] == [200, 200]
    assert client.get("/quotations/", {"work": "O", "of": "X"}).status_code == 429


@pytest.mark.parametrize(
    ("asked", "cause"),
    [({"of": "Q"}, "no work Q"), ({"of": "X"}, "two different works"), ({"witness": "wyg"}, "It has A.")],
)
def test_a_refusal_stands_under_the_form(shelf, client, command, asked, cause):
    page = client.get("/quotations/", PAIR | asked)
    assert (page.status_code, cause in page.text, 'name="work" value="X"' in page.text) == (
        400,
        True,
        True,
    )
    with pytest.raises(CommandError, match=cause):
        command("quotations", "X", "--of", asked.get("of", "O"), "--witness", asked.get("witness", ""))


def test_a_private_work_is_its_owners_alone(shelf, make_edition, editor, editor_client, client):
    make_edition("詩曰明明在下赫赫在上", work="P", by=editor)
    for address, asked in (
        ("quotations/", {"work": "P", "of": "O"}),
        ("quotations/passage/", {"work": "P", "at": 2, "to": 10}),
    ):
        assert editor_client.get(f"/api/v1/{address}", asked).status_code == 200
        assert "There is no work P" in client.get(f"/api/v1/{address}", asked).text
    counts = [
        who.get("/api/v1/quotations/passage/", shelf).json()["count"] for who in (client, editor_client)
    ]
    assert counts == [1, 2]


def test_who_quotes_a_passage_comes_earliest_first_by_its_layer(shelf, make_edition, client):
    make_edition(f"{filler(20, 1)}明明在下赫赫在上{filler(9, 2)}", work="A", dynasty="宋")
    make_edition(f"{filler(20, 3)}詩曰赫赫在上{filler(9, 4)}", work="B", dynasty="漢")
    make_edition(f"{filler(20, 5)}赫赫在上{filler(9, 6)}", work="C", dynasty="漢")
    hits = client.get("/api/v1/quotations/passage/", shelf | {"to": shelf["at"] + 16}).json()["hits"]
    # The Xunzi is earliest, but its note is undated. Four graphs count only after a cue.
    assert [(hit["work"], hit["cue"], hit["layer"]) for hit in hits] == [
        ("B", "詩曰", "main"),
        ("A", "", "main"),
        ("X", "", "note"),
    ]
    assert "Select a passage of 4" in client.get("/quotations/passage/", shelf | {"to": shelf["at"] + 2}).text


def test_a_short_passage_is_found_in_another_wording_through_its_neighbours(shelf, make_edition, client):
    make_edition(f"{filler(20, 1)}顯明在下赫赫在上天難忱斯", work="A")
    make_edition(f"{filler(20, 2)}赫赫在上天難忱斯", work="B")
    answer = client.get("/api/v1/quotations/passage/", shelf | {"to": shelf["at"] + 4}).json()
    assert (answer["passage"], sorted(hit["work"] for hit in answer["hits"])) == ("明明在下", ["A", "X"])
    assert [(hit["matched"], hit["score"]) for hit in answer["hits"]] == [(3, 0.75), (4, 1)]


def test_list_the_quotations_and_ask_in_the_reader_who_quotes_one(page, shelf):
    page.goto("/quotations/")
    page.get_by_label("The work that quotes").fill("荀")
    page.get_by_role("option", name="荀子").click()
    expect(page.locator("#witness option")).to_have_count(2)
    page.get_by_label("The work that is quoted").fill("O")
    page.get_by_role("button", name="Find quotations").click()
    page.get_by_role("link", name="大明").click()
    page.locator(".book mark").first.select_text()
    page.locator("#selection-menu").get_by_text("Who quotes it").click()
    expect(page.locator("#graph-panel .parallels .title")).to_have_text(["荀子"])
