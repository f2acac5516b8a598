from dataclasses import replace

import numpy as np
import pytest
from django.core.exceptions import PermissionDenied

from common.errors import BadInput
from corpus.editing.engine.lemmata import Lemma
from corpus.editing.services import indirect
from corpus.editing.services.changing import Clash
from corpus.editing.services.deciding import decide
from corpus.editing.services.passages import Passage, named, sections_of
from corpus.editing.services.setting_up import Naming, change_setup, create_edition, delete_edition
from corpus.editions.engine.plain import read_plain
from corpus.editions.services.works import delete_texts, losses
from corpus.engine.text import Landmarks, outline_label
from tests.corpus.editing.desk import PARALLEL, TEXTS, Desk, corrected

HEADINGS = [("1", "勸學篇第一"), ("2", "修身篇第二")]
LONG = "積土成山風雨興焉積水成淵蛟龍生焉積善成德而神明自得聖心備焉故不積蹞步無以致千里不積小流無以成江海"


def test_a_section_is_lent_to_a_base_without_headings(make_edition, editor):
    first, second = "君子曰學不可以已青取之於藍而青於藍", "見善修然必以自存也見不善愀然必以自省也"
    make_edition(f"荀子卷一\n勸學篇第一\n{first}(以喻學也)\n脩身篇第二\n{second}", witness="甲")
    headings = Landmarks(np.array([0, len(first)], np.int32), [outline_label(1, *one) for one in HEADINGS])
    work = make_edition(replace(read_plain(f"{first}。\n{second}。"), outline=headings), witness="乙").work
    desk = Desk(create_edition(editor, work, "甲", passage=Passage(section="勸學")), editor)
    assert (desk.edition.title, desk.text) == ("W·勸學篇第一", f"勸學篇第一\n{first}。〖以喻學也〗")
    desk.set_up(passage=Passage(section="2"))
    assert (desk.text, desk.open) == (f"脩身篇第二\n{second}。", [])


def test_the_titles_of_a_print_are_sections_where_no_witness_has_headings(make_edition, editor):
    printed = f"勸學篇第一\n{LONG[:16]}\n脩身篇第二\n{LONG[16:32]}(注也)\n不苟篇第三\n{LONG[32:]}"
    base = make_edition(printed, witness="甲")
    [(_, sections)] = sections_of([base])
    assert [one.title for one in sections.values()] == ["勸學", "脩身", "不苟"]
    desk = Desk(create_edition(editor, base.work, "甲", passage=Passage(section="脩身")), editor)
    assert (desk.edition.title, desk.text) == ("W·脩身", f"脩身篇第二\n{LONG[16:32]}〖注也〗")
    assert named(base, desk.edition.ends) == f"脩身篇第二{LONG[16]}……{LONG[26:32]}"


def test_an_edition_may_be_begun_unsigned(witnesses, editor):
    assert create_edition(editor, witnesses["甲"].work, "甲", signed="").signed == ""


def test_an_indirect_witness_is_named_without_the_catalogues_marks(desk, make_edition):
    source = make_edition(PARALLEL, work="D", witness="丁")
    source.work.title = "毛詩(正文)"
    assert indirect.add_indirect(desk.bench, desk.user, source, 0, source.length).name == "《毛詩》"


def test_a_passage_by_its_words_in_any_witness_follows_a_correction(desk):
    desk.set_up(passage=Passage(first_words="青出之", last_words="寒於水。"))
    corrected("甲", "君子", "荀卿子")
    assert desk.text == "青，取之於藍，而青於藍；冰，水爲之，而寒於水。〖以喻學則才過其本性也〗"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"passage": Passage(first_words="於藍")}, "occurs 2 times"),
        ({"passage": Passage(first_words="蓬生", last_words="君子")}, "No chosen witness"),
        ({"passage": Passage(section="勸學")}, "No witness has one section"),
        ({"passage": Passage(juan="9")}, "no juan 9"),
        ({"witnesses": {"乙": Naming("甲本")}}, "both named 甲本"),
        ({"witnesses": {"丁": Naming()}}, "no witness named 丁"),
        ({"co_editors": ["nobody"]}, "no editor named nobody"),
    ],
)
def test_a_bad_setup_names_its_cause_and_changes_nothing(desk, given, cause):
    with pytest.raises(BadInput, match=cause):
        desk.set_up(**given)
    assert (desk.bench.edition.state, list(desk.bench.sources.rows)) == (0, ["甲", "丙", "乙"])


def test_a_new_name_reaches_every_note_and_asks_for_no_review(desk):
    desk.decide("青[取]", "keep")
    desk.set_up(witnesses={"乙": Naming("四庫本"), "丙": Naming()})
    assert (desk.notes, desk.reviews) == (["「取」，四庫本作「出」。"], {})
    with pytest.raises(Clash):
        change_setup(desk.edition, desk.user, state=1, title="勸學")


def test_a_parallel_is_offered_and_then_gives_evidence_without_opening_places(desk, make_edition):
    make_edition(PARALLEL, work="大戴禮記")
    was_open = desk.open
    [offer] = indirect.offers(desk.bench, desk.user, indirect.parts_to_search(desk.bench)[0])
    key = indirect.add_indirect(desk.bench, desk.user, offer.source, offer.start, offer.end).key
    assert desk.open == was_open
    assert (desk.at("青[取]").snapshot[key], key in desk.at("不[能]").snapshot) == ("取", False)
    desk.decide("木直[]", "supply")
    assert desk.notes == ["「而」字原脱，據《大戴禮記》補。"]
    corrected("A", "孔子", "孔夫子", work="大戴禮記")
    assert desk.reviews == {}


def test_a_short_quotation_is_found_in_a_long_passage_with_no_other_witness(make_edition, editor):
    work = make_edition(TEXTS["甲"] + LONG + TEXTS["乙"][::-1].replace("(", "").replace(")", "")).work
    desk = Desk(create_edition(editor, work, "A"), editor)
    source = make_edition("積水成川蛟龍生焉積善成德神明自得", work="Q")
    key = indirect.add_indirect(desk.bench, editor, source, 0, source.length).key
    assert desk.at("成[淵]").snapshot == {key: "川"}
    with pytest.raises(BadInput, match="does not run with"):
        indirect.add_indirect(desk.bench, editor, make_edition("天地玄黃宇宙洪荒", work="R"), 0, 8)


@pytest.mark.parametrize(
    ("base", "action", "ending"), [("甲", "supply", "據乙本補。"), ("乙", "keep", "甲本無")]
)
def test_a_long_passage_that_a_witness_lacks_is_one_place(make_edition, editor, base, action, ending):
    make_edition(TEXTS["甲"], witness="甲")
    work = make_edition(TEXTS["甲"].replace("蓬生", LONG + "蓬生"), witness="乙").work
    desk = Desk(create_edition(editor, work, base), editor)
    [place] = desk.bench.draft.open
    decide(desk.bench, editor, Lemma.from_key(place.lemma.key), action, state=0)
    assert LONG in desk.text
    assert ending in desk.notes[0]


def test_a_witness_is_protected_until_the_edition_goes(desk, witnesses, colleague):
    assert "1 critical edition rests on it, so it cannot be deleted." in losses(witnesses["乙"])
    with pytest.raises(BadInput, match="a critical edition rests on it"):
        delete_texts(witnesses["乙"])
    desk.set_up(co_editors=["colleague"])
    desk.decide("青[取]", "keep")
    with pytest.raises(PermissionDenied):
        delete_edition(desk.edition, colleague)
    delete_edition(desk.edition, desk.user)
    delete_texts(witnesses["乙"])
    assert witnesses["甲"].work.editions.count() == 2
