import csv
import io

import lxml.html
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus.dictionaries.services.revisions import dictionaries_changed, replace_links
from corpus.editions.models import Edition
from corpus.editions.services.works import delete_texts
from corpus.engine.variants.links import Link
from variants.profiles.models import Profile, WorkProfile
from variants.profiles.views import exports

URL = "/profiles/彊-強彊/"


@pytest.fixture
def corpus(make_work):
    make_work(work="V", dynasty="周")
    make_work("彊" * 50 + "強" * 60, work="W", dynasty="漢")
    make_work("為" * 100 + "爲" * 150, "為", work="X", dynasty="漢")
    make_work("曆" * 40 + "歷" * 60, "厯", work="Y", dynasty="宋")
    WorkProfile.objects.filter(work="Y").update(verdict="meaningful")


def listed(client, **query):
    query = {"kept": ""} | query
    on_page = [profile.slug for profile in client.get("/profiles/", query).context["page"]]
    assert on_page == [row["slug"] for row in client.get("/api/v1/profiles/", query).json()["results"]]
    return on_page


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_a_profile_in_many_works_lists_the_first_and_the_chosen_and_sums_all(corpus, client, monkeypatch):
    whole = client.get(URL).context
    monkeypatch.setattr("variants.profiles.views.profiles.WORKS_SHOWN", 1)
    first, last = whole["in_works"]
    cut = client.get(URL)
    assert (cut.context["in_works"], cut.context["totals"]) == ([first], whole["totals"])
    assert "And 1 more" in cut.text
    assert client.get(URL, {"work": last.work_id}).context["in_works"] == [first, last]


def test_profiles_that_were_set_aside_wait_behind_a_link(corpus, client):
    page = client.get("/profiles/")
    assert [profile.slug for profile in page.context["page"]] == ["厯-暦歴", "彊-強彊"]
    assert "Show 1 more" in page.text
    assert "為-為爲" in [profile.slug for profile in client.get("/profiles/?q=為").context["page"]]


def test_the_list_filters_and_sorts(corpus, client):
    qiang, wei, li = "彊-強彊", "為-為爲", "厯-暦歴"
    assert listed(client) == [li, qiang, wei]
    assert listed(client, sort="samples") == [wei, qiang, li]
    assert listed(client, sort="works")[0] == qiang
    assert listed(client, q="强") == [qiang]
    assert (
        listed(client, q="曆、歷")
        == listed(client, taboo="true")
        == listed(client, verdict="meaningful")
        == [li]
    )
    assert listed(client, q="曆強") == []
    assert listed(client, dynasty="漢") == listed(client, verdict="unprobed") == [qiang, wei]
    assert listed(client, kept="false") == listed(client, work="X") == [wei]


def test_counts_cover_the_chosen_works_alone(corpus, client):
    def counts(**query):
        (row,) = client.get("/api/v1/profiles/", {"source": "彊", **query}).json()["results"]
        return row["targets"], row["sample_count"], row["work_count"]

    assert counts() == ({"強": 90, "彊": 120}, 210, 2)
    assert counts(dynasty="漢") == ({"強": 60, "彊": 50}, 110, 1)


def test_queries_do_not_grow_with_the_lists(make_work, client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for url in ("/profiles/", URL, "/api/v1/profiles/", "/api/v1/work-profiles/", "/profiles.csv"):
                response = client.get(url)
                assert (response.status_code, "彊" in response.getvalue().decode()) == (200, True)
        return len(captured)

    make_work()
    queries()
    few = queries()
    make_work(work="X")
    make_work("為" * 50 + "爲" * 50, "為", work="Y")
    queries()
    assert queries() == few


def test_empty_states_say_what_to_do(make_work, client):
    assert "no profiles yet" in client.get("/profiles/").text
    make_work(collated=False)
    assert "not been collated" in client.get("/profiles/", {"work": "W"}).text
    assert "Type one or more" in client.get("/profiles/", {"q": "<b>qiang"}).text
    assert client.get("/api/v1/profiles/", {"q": "qiang"}).status_code == 400
    assert client.get("/profiles/", {"verdict": "odd"}).status_code == 400
    assert client.get(URL).status_code == 404


def test_samples_show_both_witnesses_and_lead_to_them(make_work, client):
    make_work()
    response = client.get(URL, {"form": "強", "page": 2})
    assert len(response.context["page"]) == 5
    assert response.text.count("<mark>彊</mark>") == response.text.count("<mark>強</mark>") == 5
    assert "/works/W/B/?at=1247&amp;to=1248#here" in response.text
    assert client.get(URL, {"form": "之"}).status_code == 400
    assert "does not find this profile in the work" in client.get(URL, {"work": "Other"}).text


def test_an_unencoded_form_has_its_pages(make_work, client):
    make_work(["幹"] * 70 + ["[艹/幹]"] * 30, "幹")
    page = client.get(Profile.objects.get().get_absolute_url())
    assert "/characters/%5B%E8%89%B9/%E5%B9%B9%5D/" in page.text
    assert client.get("/characters/[艹/幹]/").context["character"]["variants"][0]["graph"] == "幹"


def test_the_ruling_follows_the_dictionary(make_work, client):
    make_work()
    assert "weaker without" in client.get(URL).text
    replace_links("moe", "MOE", [Link("彊", "強", "moe")], {"強": "A01258"})
    dictionaries_changed.send(None)
    page = client.get(URL).text
    assert "彊 is only a variant of 強" in page and "weaker without" not in page
    assert not Profile.objects.get().kept


def test_an_override_records_who_and_why_and_survives(make_work, client, staff_client):
    work = make_work()
    decision = {"decision": "drop", "why": "<i>One</i> scribe's habit"}
    client.post(URL + "override/", decision)
    assert "required" in staff_client.post(URL + "override/", {"decision": "drop"}).text
    assert Profile.objects.get().kept
    staff_client.post(URL + "override/", decision)

    delete_texts(work)
    make_work()
    assert not Profile.objects.get().kept
    assert "keeper" in client.get(URL).text and "&lt;i&gt;One" in client.get(URL).text

    api, undo = f"/api/v1{URL}overrides/", {"kept": None, "why": "Second thoughts"}
    assert client.post(api, undo, "application/json").status_code == 401
    assert staff_client.post(api, undo, "application/json").status_code == 201
    assert [row["kept"] for row in client.get(api).json()["results"]] == [False, None]
    assert Profile.objects.filter(kept=True, overridden=False).exists()


def test_exports(make_work, client, monkeypatch):
    make_work(title="=1+1")
    make_work(work="X")
    rows = rows_of(client.get("/profiles.csv", {"work": "W"}))
    assert [(row["title"], row["form"], row["samples"]) for row in rows] == [
        ("'=1+1", "強", "30"),
        ("'=1+1", "彊", "70"),
    ]
    assert client.get("/profiles.json").json() == client.get("/api/v1/work-profiles/").json()["results"]

    samples = rows_of(client.get(URL + "samples.csv", {"work": "W"}))
    assert [(row["source_graph"], row["target_graph"]) for row in samples] == [("彊", "彊")] * 70 + [
        ("彊", "強")
    ] * 30
    assert samples[0]["target_url"] == "http://testserver/works/W/B/?at=12&to=13#here"
    assert [len(work["samples"]) for work in client.get(URL + "samples.json").json()] == [100, 100]
    monkeypatch.setattr(exports, "MAX_SAMPLES", 150)
    assert client.get(URL + "samples.csv").status_code == 400


def test_made_up_text_is_marked_wherever_it_goes(make_work, client):
    make_work(is_sample=True)
    for url in ("/profiles/", URL, "/characters/彊/", "/profiles.csv", URL + "samples.csv"):
        assert "not for citation" in client.get(url).getvalue().decode()


def test_a_characters_chart_counts_places_as_search_does(corpus, client):
    page, found = client.get("/characters/彊/"), client.get("/api/v1/search/?q=彊&exact=1").json()
    table = lxml.html.fromstring(page.text).get_element_by_id("use")
    shown = sum(int(row[1].text_content().replace(",", "")) for row in table.find("tbody"))
    assert shown == found["places"] < found["count"]


def test_a_characters_page_counts_works_and_lists_only_some(
    corpus, client, make_edition, command, monkeypatch
):
    for witness in Edition.objects.filter(work="W"):
        make_edition(witness.text, work="W", witness=f"{witness.witness}2")
    command("collate", "W")
    monkeypatch.setattr("variants.profiles.views.characters.WORKS_SHOWN", 1)
    page = client.get("/characters/強/").text
    assert "in 2 works, at 150 places" in page and "Only those with most places" in page


def test_a_characters_page(corpus, client):
    described = client.get("/api/v1/characters/強/").json()
    first, second = described["variants"][:2]
    assert (first["graph"], first["distinct"]) == ("彊", True)
    assert [(row["work"], row["places"]) for row in first["works"]] == [("W", 60), ("V", 30)]
    assert (second["graph"], second["links"][0]["source"]) == ("强", "simplified")
    counts = [(row["dynasty"], row["count"]) for row in described["use"][0]["dynasties"]]
    assert counts == [("周", 30), ("漢", 60), ("宋", 0)]
    table = lxml.html.fromstring(client.get("/characters/強/").text).get_element_by_id("use")
    assert [[cell.text_content() for cell in row[:2]] for row in table.iter("tr")] == [
        ["Dynasty", "強"],
        *([dynasty, str(count)] for dynasty, count in counts),
    ]
    assert client.get(first["works"][0]["example"]).status_code == 200
    calendar = client.get("/characters/曆/")
    assert "清高宗弘曆" in calendar.text
    assert [profile.slug for profile in calendar.context["profiles"]] == ["厯-暦歴"]


@pytest.mark.parametrize("text", ["強彊", "a", "□"])
def test_only_one_graph_has_a_page(db, client, text):
    assert client.get(f"/characters/{text}/").status_code == 404


def test_admin_shows_mined_rows_and_deletes_them_only_with_their_work(
    make_work, admin_client, django_capture_on_commit_callbacks
):
    make_work()
    row = WorkProfile.objects.get().pk
    for url in ("profile/", "workprofile/", f"workprofile/{row}/change/"):
        assert admin_client.get(f"/admin/variants/{url}").status_code == 200
    assert admin_client.get(f"/admin/variants/workprofile/{row}/delete/").status_code == 403
    with django_capture_on_commit_callbacks(execute=True):
        assert admin_client.post("/admin/corpus/work/W/delete/", {"post": "yes"}).status_code == 302
    assert not Profile.objects.exists()


def test_overruling_the_filter_keeps_the_chosen_work(make_work, staff_client):
    make_work(work="V")
    make_work("彊" * 50 + "強" * 50, work="W")
    page = lxml.html.fromstring(staff_client.get(URL, {"work": "W"}).text)
    [action] = page.xpath("//section[@id='filter']//form/@action")
    after = staff_client.post(action.partition("#")[0], {"decision": "drop", "why": "A habit"}, follow=True)
    assert after.context["selected"].work_id == "W" and 'href="/profiles/?work=W"' in after.text


def test_the_profiles_of_one_word_take_one_line(make_work, client):
    make_work("歲" * 70 + "歳" * 50, "歲", work="V")
    make_work("歲" * 50 + "嵗" * 50, "歳", work="W")
    make_work(work="X")
    page = client.get("/profiles/", {"kept": "", "sort": "samples"})
    assert [[one.source for one in (first, *first.kin)] for first in page.context["page"]] == [
        ["歲", "歳"],
        ["彊"],
    ]
    assert "3 profiles" in page.text and "1 more profile of this word" in page.text
