import pytest

from common.errors import BadInput
from corpus.editing.services.changing import Clash
from corpus.editing.services.punctuating import punctuate
from corpus.editing.services.setting_up import create_edition
from tests.corpus.editing.desk import Desk, corrected


def retype(desk, old, new, **given):
    given.setdefault("state", desk.bench.edition.state)
    assert old in desk.text
    punctuate(desk.bench, desk.user, 1, desk.text.replace(old, new), **given)


def test_an_unpunctuated_base_starts_from_a_witnesss_marks(desk):
    assert desk.text == (
        "君子曰：「學不可以巳。」青，取之於藍，而青於藍；冰，水爲之，而寒於水。〖以喻學則才過其本性也〗"
        "木直中繩，輮以爲輪，其曲中規。\n蓬生麻中，不扶而直。蘭槐之根是爲芷。目不能兩視而明。玉在山而木草潤。"
    )


def test_marks_and_paragraphs_are_kept_as_typed_in_either_layer(desk):
    retype(desk, "水。〖以喻學則才過其本性也〗木", "水!〖「以喻」學,則才過其本性也。〗\r\n\r\n　　木")
    assert "水！〖「以喻」學，則才過其本性也。〗\n木" in desk.text
    desk.undo()
    assert "水。〖以喻學則" in desk.text


def test_marks_follow_corrections_and_decisions(desk):
    desk.decide("而直[]", "supply")
    retype(desk, "在涅，", "、在涅——")
    retype(desk, "不能兩", "不能？兩")
    corrected("甲", "君子", "荀卿子")
    desk.decide("不[能]", "delete")
    assert "白沙、在涅——與之俱黑。蘭槐之根是爲芷。目不？兩視" in desk.text


@pytest.mark.parametrize("typed", ["其曲不中規", "其曲中", "其曲a中規"])
def test_a_change_of_graphs_is_refused_by_its_place(desk, typed):
    with pytest.raises(BadInput, match="其曲"):
        retype(desk, "其曲中規", typed)


def test_punctuation_typed_over_an_older_state_is_a_clash(desk):
    retype(desk, "青，取", "青取")
    with pytest.raises(Clash):
        retype(desk, "冰，", "冰、", state=0)


def test_graphs_supplied_beyond_the_ends_of_the_base_bring_their_marks(make_edition, editor):
    make_edition("青取之於藍而青於藍蓬生麻中不扶而直", witness="甲")
    full = "君子曰：學不可以已。青取之於藍，而青於藍。蓬生麻中，不扶而直；白沙在涅，與之俱黑。"
    desk = Desk(create_edition(editor, make_edition(full, witness="乙").work, "甲"), editor)
    desk.decide("而直[]", "supply")
    desk.decide("[]青取", "supply")
    assert desk.text == full
