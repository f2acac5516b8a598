import io

import pytest
from django.core.management import CommandError, call_command

from common.errors import BadInput
from common.reporter import Reporter
from corpus.glosses.engine import finding, published
from corpus.glosses.models import GlossTable
from corpus.glosses.services import tables

TEXT = "學而時習之不亦說乎(說懌也)有朋自遠方來則近者說(說喜也)遠者來巧言令色而民說(說喜也)"


def noted(defined):
    return [(gloss["text"], gloss["count"]) for gloss in defined["glosses"] if gloss["kind"] != "dictionary"]


def test_each_reading_and_gloss_has_its_source(loaded, command, client):
    defined = command("define", "說")
    assert [(one["text"], one["source"].split()[0]) for one in defined["readings"]] == [
        ("*l̥ot", "Baxter"),
        ("失爇切 書合三仙入", "Guangyun"),
        ("弋雪切 以合三仙入", "Guangyun"),
        ("失爇切", "Xu"),
        ("śjwät", "Schuessler"),
        ("shuō", "Unihan"),
        ("yuè", "Unihan"),
    ]
    assert [one["text"] for one in defined["glosses"]] == ["說，釋也。", "告也", "上同〔喜也〕", "speak"]
    assert defined["components"][0]["text"] == "⿰言兌"
    assert [(loan["written"], loan["meant"]) for loan in command("define", "悅")["loans"]] == [("說", "悅")]
    assert client.get("/api/v1/definitions/說/").json() == defined


def test_a_variant_is_looked_up_under_its_standard_form(loaded, command):
    first = command("define", "说")["glosses"][0]
    assert (first["text"], first["under"]) == ("說，釋也。", "說")


def test_a_spoilt_dictionary_does_not_keep_the_others_out(published):
    published["guangyun"].write_bytes(b"<html>")
    with pytest.raises(BadInput, match="廣韻"):
        tables.load(Reporter())
    assert GlossTable.objects.count() == 3


def test_equal_glosses_are_grouped_and_two_prints_count_once(make_edition, command, client):
    edition = make_edition(TEXT)
    make_edition(TEXT.replace("說", "説"), witness="B")
    make_edition("近者說(說喜也)", work="V")
    defined = command("define", "說")
    assert noted(defined) == [("說，喜也", 3), ("說，懌也", 1)]
    [place] = defined["glosses"][1]["places"]
    assert "".join(edition.text.graphs(place["start"], place["end"])) == "說懌也"
    assert place["url"] == edition.passage_url(place["start"], place["end"])
    assert [other["witness"] for other in place["other_witnesses"]] == ["B"]
    assert len(client.get("/glosses/", {"graph": "說", "gloss": "喜也"}).context["gloss"]["places"]) == 3


def test_the_glosses_of_the_passage_come_first(make_edition, command):
    make_edition(TEXT)
    glosses = command("define", "說", "--passage", "學而時習之，不亦說乎？")["glosses"]
    assert [(gloss["text"], gloss["is_here"]) for gloss in glosses] == [
        ("說，懌也", True),
        ("說，喜也", False),
    ]


def test_a_note_glosses_only_the_text_since_the_note_before(make_edition, command):
    make_edition("不亦說乎(善)有朋(說懌也)")
    assert noted(command("define", "說")) == []


def test_a_sound_is_given_to_the_graph_that_it_fits(loaded, make_edition, command):
    make_edition("學而(注)說(音悅)")
    assert noted(command("define", "說")) == [("說音悅", 1)]


def test_past_the_limit_the_answer_says_that_it_is_partial(make_edition, command, monkeypatch):
    make_edition(TEXT)
    monkeypatch.setattr(finding, "MOST_READ", 1)
    defined = command("define", "說")
    assert (noted(defined), defined["is_complete"]) == ([("說，懌也", 1)], False)


@pytest.mark.parametrize("url", ["/api/v1/definitions/說/", "/glosses/panel/?graph=說", "/characters/說/"])
def test_a_private_commentary_is_its_owner_s_alone(make_edition, editor, editor_client, staff_client, url):
    make_edition(TEXT, by=editor)
    assert "懌" in editor_client.get(url).text
    assert "懌" not in staff_client.get(url).text


def test_the_command_prints_places_and_says_what_is_missing(make_edition):
    make_edition(TEXT)
    call_command("define", "U+8AAA", stdout=(output := io.StringIO()))
    assert "Commentators: 說，懌也  (W W A)" in output.getvalue()
    assert "jiaokan download glosses" in output.getvalue()


@pytest.mark.parametrize("typed", ["說文", "shuo", "□"])
def test_only_one_graph_is_defined(command, client, typed):
    with pytest.raises(CommandError, match="Give one graph"):
        command("define", typed)
    assert client.get("/glosses/panel/", {"graph": typed}).status_code == 400


def test_the_real_dictionaries(sources, command):
    tables.load(Reporter())
    defined = command("define", "東")
    assert "德紅切 端一東平" in [reading["text"] for reading in defined["readings"]]
    assert defined["glosses"][0]["text"].startswith("動也。从木。")


@pytest.mark.parametrize(
    ("value", "form"),
    [
        ("lien [GY]  <wow value=' LH:' gloss='Later Han'/> len", "lien [GY]"),
        ("ʔjiäuᶜ 4 Sin Sukchu SR ʔjew (平)", "ʔjiäuᶜ 4"),
        ("sjwoŋᴮ ~ səuᴮ", "sjwoŋᴮ ~ səuᴮ"),
    ],
)
def test_a_form_of_another_period_is_not_given_as_middle_chinese(value, form):
    table = f"Language_ID,Value,Chinese_Characters,Chinese_Character_Variants\nMiddleChinese,{value},要,\n"
    assert published.read_middle_chinese(table) == {"要": [form]}
