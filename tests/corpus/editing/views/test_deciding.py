import pytest
from lxml import html

from tests.corpus.editing.desk import Desk, corrected


class Screen:
    def __init__(self, client, edition):
        self.client, self.response = client, client.get(edition.get_absolute_url())

    @property
    def form(self):
        return html.fromstring(self.response.text).get_element_by_id("bench")

    def press(self, *buttons, **typed):
        for button in buttons:
            sent = {"cite": [], "do": button}
            for name, value in self.form.form_values():
                sent[name] = [*sent["cite"], value] if name == "cite" else value
            self.response = self.client.post(self.form.action, sent | typed, headers={"HX-Request": "true"})
        return self

    def text_of(self, path):
        return "".join(self.form.xpath(f".//{path}//text()")).strip()

    @property
    def lemma(self):
        return self.text_of("p[contains(@class, 'sentence')]/mark")


@pytest.fixture
def screen(desk, editor_client):
    return Screen(editor_client, desk.edition)


def test_each_button_shows_its_note_and_leads_to_the_next_open_place(screen, desk):
    assert (
        screen.text_of("p[contains(@class, 'sentence')]")
        == "君子曰：「學不可以巳。」青，取之於藍，而青於藍；"
    )
    assert screen.text_of("button[@value='emend']").endswith("「已」原作「巳」，據丙本、乙本改。")
    assert [screen.press(do).lemma for do in ("emend", "keep", "supply", "delete")] == [
        "取",
        "‸",
        "能",
        "木草",
    ]
    assert "Nothing is left open" in screen.press("transpose").response.text
    assert (screen.press("undo").lemma, desk.open) == ("木草", ["木草"])


def test_the_lemma_is_reshaped_and_nothing_is_stored(screen, desk):
    steps = ["widen-left", "merge", "narrow-left", "narrow-right", "split", "widen-right"]
    assert [screen.press(do).lemma for do in steps] == ["以巳", "以巳青取", "巳青取", "巳青", "巳", "巳青"]
    assert desk.bench.edition.state == 0


def test_a_lemma_widens_across_the_commentary_which_is_kept(screen, desk):
    assert screen.press("to", to=desk.lemma("寒於[水]").key).press("widen-right").lemma == "水木"
    screen.press("transpose")
    assert "寒於木。水〖以喻學則才過其本性也〗直" in desk.text


def test_words_are_saved_on_leaving_a_place_and_stay_text(screen, desk):
    screen.press("next", comment="<b>俟考</b>")
    assert (screen.lemma, "巳" in desk.open) == ("取", True)
    screen.press("previous", "keep", "previous")
    assert desk.notes == ["「巳」，丙本、乙本作「已」。按：<b>俟考</b>。"]
    assert "<b>俟考" not in screen.response.text


def test_a_typed_reading_can_replace_the_lemma_or_follow_it(screen, desk):
    screen.press("look", text="矣")
    assert "「矣」原作「巳」" in screen.text_of("button[@value='emend']")
    screen.press("supply")
    assert "不可以巳矣" in desk.text.replace("。」", "")


def test_a_bad_reading_is_named_and_left_in_its_box(screen):
    screen.press("emend", text="yi")
    assert (screen.text_of("p[@role='alert']"), screen.form.fields["text"]) == ("“yi” is not a graph.", "yi")


def test_an_unticked_witness_leaves_the_note(screen, desk):
    screen.press("look", cite=["乙"]).press("keep")
    assert desk.notes == ["「巳」，乙本作「已」。"]


def test_a_clash_shows_the_other_decision_and_keeps_what_was_typed(screen, desk, colleague):
    desk.set_up(co_editors=["colleague"])
    Desk(desk.edition, colleague).decide("以[巳]", "emend")
    screen.press("keep", comment="俟考")
    assert "changed while you looked" in screen.text_of("p[@role='alert']")
    assert (screen.text_of("span[@class='badge state']"), desk.at("以[巳]").action) == (
        "decided · colleague",
        "emend",
    )
    screen.press("keep")
    assert desk.notes == ["「巳」，丙本、乙本作「已」。按：俟考。"]


def test_a_screen_from_before_a_correction_decides_the_same_graphs(screen, desk):
    corrected("甲", "君子", "荀卿子")
    screen.press("emend")
    assert "荀卿子曰：「學不可以已。」" in desk.text


def test_review_comes_first_and_shows_what_changed(desk, editor_client):
    desk.decide("青[取]", "keep")
    corrected("乙", "出", "生")
    screen = Screen(editor_client, desk.edition)
    assert "".join(screen.text_of("div[@class='notice warning']/ul").split()) == "乙本:「出」→「生」"
    screen.press("stand")
    assert desk.reviews == {}


@pytest.mark.parametrize(
    "query", ["at=x", "at=5.2.main", "at=1.9999.main", "at=1.2.x", "at=1.2&rev=9", "leaf=x"]
)
def test_a_bad_address_is_refused(desk, editor_client, query):
    assert editor_client.get(f"{desk.edition.get_absolute_url()}?{query}").status_code == 400


def test_undoing_a_wrong_key_gives_back_the_comment(screen, desk):
    screen.press("keep", comment="巳、已古通").press("undo").press("emend")
    assert desk.notes == ["「已」原作「巳」，據丙本、乙本改。按：巳、已古通。"]
    screen.press("previous").press("stand", comment="形近").press("undo").press("next")
    assert desk.notes[0].endswith("按：巳、已古通。")
