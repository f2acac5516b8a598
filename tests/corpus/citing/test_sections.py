import random

import numpy as np
import pytest

from corpus.citing.engine.divisions import Contents, Division, read_title
from corpus.citing.engine.lending import lend, merge
from corpus.citing.engine.own import own_divisions
from corpus.editing.engine.press.numerals import count
from corpus.editions.engine.plain import read_plain
from corpus.engine.numerals import read_number
from corpus.engine.text import Landmarks, Text, outline_label

QUANXUE = "君子曰學不可以已青取之於藍而青於藍冰水爲之而寒於水"
XIUSHEN = "見善脩然必以自存也見不善愀然必以自省也善在身介然必以自好也"
BUGOU = "君子行不貴苟難說不貴苟察名不貴苟傳唯其當之爲貴"
PRINT = f"勸學篇第一\n{QUANXUE}\n脩身篇第二(楊倞注)\n{XIUSHEN}\n不苟篇第三\n{BUGOU}"


def found(text):
    divisions = own_divisions(text := read_plain(text))
    return [(each.number, each.name, "".join(text.graphs(each.body, each.end))) for each in divisions]


def test_numbers_are_read_as_they_are_spelt():
    assert all(read_number(count(number)) == number for number in range(1, 1200))
    assert [read_number(numeral) for numeral in ("廿五", "二五", "一百一", "025")] == [25, 25, 101, 25]


@pytest.mark.parametrize(
    ("title", "read"),
    [
        ("勸學篇第一", ("勸學", "1")),
        ("非十二子篇第六", ("非十二子", "6")),
        ("成相篇二十五", ("成相", "25")),
        ("第二十五章", ("", "25")),
        ("《梁惠王上》", ("梁惠王上", "")),
        ("牧民第一經言一。", ("牧民", "1")),
    ],
)
def test_a_title_has_a_name_and_a_number(title, read):
    assert read_title(title) == read


def test_printed_titles_divide_a_print():
    assert found(PRINT) == [("1", "勸學", QUANXUE), ("2", "脩身", XIUSHEN), ("3", "不苟", BUGOU)]


def test_a_list_of_contents_is_not_the_sections():
    listed = f"勸學篇第一\u3000脩身篇第二\n不苟篇第三\n{BUGOU}\n{PRINT}"
    assert found(listed) == found(PRINT)


def test_a_title_may_run_into_its_text():
    assert found(PRINT.replace("不苟篇第三\n", "\u3000\u3000不苟篇第三")) == found(PRINT)


def test_a_title_may_follow_its_chapter():
    chapters = [QUANXUE, XIUSHEN, BUGOU]
    text = "道經古本篇上\n唐太史令傅奕校定\n" + "".join(
        f"{each}\n\u3000右第{count(n)}章{count(len(each))}言\n" for n, each in enumerate(chapters, 1)
    )
    assert found(text) == [(str(n), "", each) for n, each in enumerate(chapters, 1)]


def test_a_juans_closing_title_and_what_follows_are_in_no_section():
    assert found(f"{PRINT}\n荀子卷第二十\n{XIUSHEN}") == found(PRINT)


def test_a_suite_of_poems_and_numbered_juan_are_not_a_books_sections():
    assert found(QUANXUE * 20 + "\n" + PRINT) == []
    assert found("".join(f"樊川文集第{number}\n{QUANXUE}\n" for number in "一二三")) == []


def test_a_ranking_in_the_text_is_no_title():
    assert found(f"{QUANXUE}\n爲天下第一\n{XIUSHEN}\n舉進士第九\n{BUGOU}\n門之第八\n{BUGOU}") == []


def test_an_ode_is_cited_by_its_own_number_though_its_heading_is_lost():
    labels = [outline_label(2, "1", "周南"), outline_label(3, "1", "關雎"), outline_label(3, "3", "卷耳")]
    text = Text(
        np.full(30, ord("之"), np.uint32),
        outline=Landmarks(np.array([0, 0, 20], np.int32), labels),
        passages=Landmarks(np.array([0, 10, 20], np.int32), ["1", "2", "3"]),
    )
    assert [(each.depth, each.number, each.start, each.end) for each in own_divisions(text)] == [
        (0, "", 0, 30),
        (1, "1", 0, 10),
        (1, "2", 10, 20),
        (1, "3", 20, 30),
    ]


def test_headings_that_the_release_stored_keep_their_numbers():
    headings = Landmarks(np.array([0, 5, 9], np.int32), ["1 學而篇第一", "2 為政篇第二", "八佾篇第三"])
    divisions = own_divisions(Text(np.full(12, ord("之"), np.uint32), headings=headings))
    assert [(each.number, each.name) for each in divisions] == [("1", "學而"), ("2", "為政"), ("3", "八佾")]


@pytest.mark.parametrize("seed", range(20))
def test_lent_chapters_are_found_in_any_order_and_missing_ones_are_not(seed):
    chance = random.Random(seed)
    cuts = np.cumsum([0, *(chance.randint(20, 80) for _ in range(12))]).tolist()
    chapters = [Division(cuts[n], cuts[n + 1], 0, str(n + 1), "", cuts[n]) for n in range(12)]
    facing, expected = [], {}
    for chapter in chance.sample(chapters, 8):
        own = list(range(chapter.start, chapter.end))
        # Its first and last graphs are written otherwise, and so is one within.
        own[0] = own[-1] = own[chance.randrange(len(own))] = -1
        expected[chapter.number] = (len(facing), len(facing) + len(own))
        facing += own
    lent = lend(
        chapters,
        "A",
        np.array(facing),
        Text(np.full(len(facing), ord("之"), np.uint32)),
    )
    assert {each.number: (each.start, each.end) for each in lent} == expected
    assert {each.lent_by for each in lent} == {"A"}


def test_a_witness_keeps_its_own_sections_and_gains_those_it_lacks():
    own = [Division(0, 100, 0, "1", "資執", 4), Division(100, 150, 0, "3", "至德", 104)]
    lent = [Division(0, 50, 0, "1", "資質", 4, "B"), Division(50, 100, 0, "2", "愼微", 50, "B")]
    first, second, third = Contents(merge(own, lent)).divisions
    assert (first.end, first.name, first.other_names, first.lent_by) == (50, "資執", ("資質",), "")
    assert (second, third) == (lent[1], own[1])


def test_a_juan_may_list_its_titles_and_then_head_its_sections_with_bare_names():
    listed = "\u3000勸學第一\n\u3000修身第二(案舊作第三)\n\u3000不苟第三\n"
    sections = f"\u3000勸學\n{QUANXUE}\n\u3000脩身(楊倞注)\n{XIUSHEN}\n\u3000不苟\n{BUGOU}"
    assert found(listed + sections) == [("1", "勸學", QUANXUE), ("2", "修身", XIUSHEN), ("3", "不苟", BUGOU)]


def test_the_title_of_a_lost_section_is_no_list():
    lost = PRINT.replace("不苟篇第三", "刑約第三(篇亡)\n不苟篇第四")
    assert found(lost)[-1] == ("4", "不苟", BUGOU)


def test_the_end_of_a_section_is_not_part_of_the_next_title():
    run_on = PRINT.replace("而寒於水\n", "\n而且寒於水")
    listed = "勸學篇第一\u3000脩身篇第二\n不苟篇第三\n"
    assert found(listed + run_on)[:2] == [
        ("1", "勸學", QUANXUE.replace("而寒", "而且寒")),
        ("2", "脩身", XIUSHEN),
    ]
