from collections import Counter

import pytest

from common.reporter import Reporter
from corpus.collation.engine.apparatus.kinds import Judge, facing_counts
from corpus.collation.engine.collate import collate_table
from corpus.collation.services.collated import site_judge
from corpus.dictionaries.engine.graphic import GraphicVariants
from corpus.dictionaries.services import starter
from corpus.engine.variants.builtin import builtin_table
from corpus.engine.variants.links import UNIHAN, Link
from corpus.engine.variants.table import VariantTable
from corpus.lexicon import services
from corpus.lexicon.engine.lexicon import Lexicon
from tests.corpus.collation.texts import texts_of

LEXICON = Lexicon.of(
    dphon={
        "胃": [["*ɢʷət-s", "ɢ", "ə", "t"]],
        "謂": [["*ɢʷət-s", "ɢ", "ə", "t"]],
        "聖": [["*l̥eŋ-s", "l", "e", "ŋ"]],
        "正": [["*teŋ-s", "t", "e", "ŋ"]],
        "者": [["*tAʔ", "t", "a", ""]],
        "也": [["*lAʔ", "l", "a", ""]],
    },
    tongjiazi={"有": ["又"], "己": ["已"]},
    ids={"謂": ["⿰言胃"]},
)
REQUIRED = {
    "graphic": "貉貃 会㑹 宁寜 寶寳 旣既",
    "loan": "尸鳲 度渡 浴谷 暦歴",
    "substitution": "己已 已巳 敵虜 玄元",
}


def judged(pair, judge):
    kind, evidence = judge.graphs(*pair)
    assert judge.graphs(*pair[::-1]).kind == kind
    return kind.key, sorted({one.basis for one in evidence})


@pytest.mark.parametrize(
    ("pair", "kind", "bases"),
    [
        ("爲為", "graphic", ["dictionary"]),
        ("𤣥玄", "graphic", ["dictionary", "taboo"]),
        ("玄元", "substitution", ["taboo"]),
        ("𤣥元", "substitution", ["taboo"]),
        ("己已", "substitution", ["shape"]),
        ("有又", "loan", ["loan"]),
        ("胃謂", "loan", ["component", "sound"]),
        ("聖正", "substitution", []),
        ("云雲", "loan", ["loan"]),
        (("&KR9999;", "歌"), "substitution", ["unencoded"]),
    ],
)
def test_a_kind_comes_with_its_evidence(pair, kind, bases):
    assert judged(pair, Judge(lexicon=LEXICON)) == (kind, bases)


def test_two_words_are_never_hidden_by_a_loose_dictionary_or_by_attestation():
    builtin = builtin_table()
    table = VariantTable([Link("簡", "耕", UNIHAN, False), Link("敵", "虜", "mine")], builtin.headwords)
    judge = Judge(GraphicVariants(table, frozenset([frozenset("已巳"), frozenset("㐀世")])))
    kinds = [judged(pair, judge)[0] for pair in ("簡耕", "已巳", "㐀世", "敵虜")]
    assert kinds == ["substitution", "substitution", "graphic", "graphic"]


def test_what_recurs_in_a_work_is_a_habit_unless_it_is_a_particle():
    texts = texts_of("㐀言道者聖人㐀言德者聖王㐁言", "其言道也正人其言德也正王其言")
    facing = facing_counts(collate_table(texts), texts)
    assert facing["其"] == Counter({"㐀": 2, "㐁": 1})
    judge = Judge(lexicon=LEXICON, facing=facing)
    assert [judged(pair, judge) for pair in ("㐀其", "㐁其", "聖正", "者也")] == [
        ("graphic", ["habit"]),
        ("substitution", []),
        ("loan", ["sound"]),
        ("substitution", []),
    ]


def assert_required(judge):
    for kind, pairs in REQUIRED.items():
        assert {pair: judged(pair, judge)[0] for pair in pairs.split()} == dict.fromkeys(pairs.split(), kind)


def test_common_pairs_need_no_download():
    assert_required(Judge())


def test_the_published_tables_change_none_of_them(db, sources):
    starter.load(Reporter())
    services.load(Reporter())
    assert_required(site_judge())


def test_the_quick_question_has_the_same_answer_as_the_whole_verdict():
    graphs = sorted({*"胃謂聖正者也有又", *"".join(REQUIRED.values()).replace(" ", "")})
    facing = {"聖": Counter("正正"), "正": Counter("聖聖")}
    pairs = [(a, b) for a in graphs for b in graphs if a != b]
    slow, quick = (Judge(lexicon=LEXICON, facing=facing) for _ in range(2))
    one_word = [pair for pair in pairs if slow.graphs(*pair).kind.key in ("graphic", "loan")]
    assert [pair for pair in pairs if quick.is_one_word(*pair)] == one_word
    assert {("胃", "謂"), ("又", "有"), ("聖", "正"), ("寶", "寳")} <= set(one_word)
