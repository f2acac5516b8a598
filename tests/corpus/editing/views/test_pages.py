import pytest
from lxml import html

from corpus.editing.models import CriticalEdition
from tests.corpus.editing.desk import PARALLEL, Desk, corrected

PAGES = [
    "",
    "places/",
    "rules/",
    "punctuation/",
    "setup/",
    "parallels/",
    "history/",
    "delete/",
    "publish/",
    "proof/",
]


def submit(client, response, path="//main//form[@method='post']", **typed):
    form = html.fromstring(response.text).xpath(path)[0]
    return client.post(form.action or response.wsgi_request.get_full_path(), dict(form.form_values()) | typed)


def test_only_its_editors_see_an_editions_pages(desk, editor_client, staff_client, client):
    for page in PAGES:
        address = desk.edition.get_absolute_url() + page
        assert [one.get(address).status_code for one in (editor_client, staff_client, client)] == [
            200,
            404,
            302,
        ]


def test_an_edition_is_begun_and_its_setup_changed(witnesses, editor, editor_client):
    new = editor_client.get("/critical-editions/new/?work=W")
    named = {f"name_{witnesses['乙'].pk}": "四庫本", "base": "甲"}
    refused = submit(editor_client, new, first_words="於藍", **named)
    assert (refused.status_code, "occurs 2 times" in refused.text) == (400, True)
    submit(editor_client, refused, first_words="青取", last_words="青於藍")
    desk = Desk(CriticalEdition.objects.get(), editor)
    desk.decide("青[取]", "keep")
    setup = editor_client.get(desk.edition.get_absolute_url() + "setup/")
    assert submit(editor_client, setup, title="勸學").status_code == 302
    assert (desk.bench.edition.title, desk.text, desk.notes) == (
        "勸學",
        "青，取之於藍，而青於藍；",
        ["「取」，四庫本作「出」。"],
    )
    assert submit(editor_client, setup, title="另一").status_code == 409


def test_a_rule_is_shown_before_it_is_made(desk, editor_client):
    shown = editor_client.get(
        desk.edition.get_absolute_url() + "rules/",
        {"action": "emend", "old": "巳", "new": "已", "noted": "each"},
    )
    assert ("from 5 to 4" in shown.text, len(desk.open)) == (True, 5)
    submit(editor_client, shown)
    assert len(desk.open) == 4


def test_refused_punctuation_is_still_in_its_box(desk, editor_client):
    page = editor_client.get(desk.edition.get_absolute_url() + "punctuation/")
    refused = submit(editor_client, page, text="君子，曰學而")
    assert (refused.status_code, "君子，曰學而</textarea>" in refused.text) == (400, True)
    submit(editor_client, page, text=desk.text.replace("青，取", "青取"))
    assert "青取" in desk.text


def test_all_that_waits_for_review_can_stand_at_once(desk, editor_client):
    desk.decide("青[取]", "keep")
    corrected("乙", "出", "生")
    submit(editor_client, editor_client.get(desk.edition.get_absolute_url() + "places/?state=review"))
    assert desk.reviews == {}


@pytest.mark.parametrize(
    "address", ["{}parallels/", "/critical-editions/add-parallel/?work=D&witness=A&start=13&end=44"]
)
def test_a_parallel_is_added_by_one_button(desk, editor_client, make_edition, address):
    make_edition(PARALLEL, work="D")
    submit(editor_client, editor_client.get(address.format(desk.edition.get_absolute_url())))
    assert [row.name for row in desk.bench.sources.rows.values()][-1] == "《D》"


def test_the_page_says_whether_the_versions_are_shown(desk, editor_client):
    address, withdrawn = f"{desk.edition.get_absolute_url()}publish/", []
    for sent in ({"state": 0}, {"public": "no"}, {"public": "yes"}):
        editor_client.post(address, sent)
        withdrawn.append("These versions are withdrawn" in editor_client.get(address).text)
    assert withdrawn == [False, True, False]
