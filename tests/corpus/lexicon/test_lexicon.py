import json
import lzma
import pickle
import zipfile

import pytest

from common.errors import BadInput
from common.reporter import Reporter
from corpus.lexicon import services
from corpus.lexicon.engine import sounds
from corpus.lexicon.engine.lexicon import CITATIONS, EMPTY, RARE, Lexicon

# Model-written rows in the publishers' formats.
FILES = {
    "dphon": json.dumps(
        {
            "浴": [["", "", "", "ɢ", "", "r", "o", "k", "", "", "", "source"]],
            "谷": [["C-", "", "", "q", "ˤ", "", "o", "k", "", "", "", "source", ""]],
            "度": [["", "", "", "d", "ˤ", "", "a", "k", "", "s", "", "source", "", ""]],
            "土": [["", "", "", "tʰ", "ˤ", "", "a", "", "ʔ", "", "", "source"]],
        }
    ),
    "schuessler": """Language_ID,Value,Segments,Chinese_Characters,Chinese_Character_Variants
OldChinese,*dâkh,d â/a k h/²,度,渡
MiddleChinese,duo,d u o,度,
OldChinese,*tsâiʔ,ts âi/ai ʔ,左,
OldChinese,*rə/ims ?,r ə,臨,
OldChinese,*srit-srut,s r i t + s r u t,蟋蟀,
""",
    "tongjiazi": '{"通假字": "度", "正字": "渡"}\n{"通假字": "度", "正字": "渡"}\n'
    '{"通假字": "那", "正字": "奈何"}\n',
    "ids": "浴\t⿰氵谷\n禮\t⿰礻豊(.,H);⿰示豊(K)\n土\t⿱十一\n士\t{士}⿱十一\n太\t⿱大丶\n"
    "己\t#(𠃍-一乚)(.)\n"
    "吐\t⿰口土\n𠮷\t⿱土口\n吉\t⿱士口\n玊\t⿻[,b]王丶\n",
}


@pytest.fixture
def sources(tmp_path, settings):
    settings.JIAOKAN_SOURCES = tmp_path
    for key, (source, _) in services.TABLES.items():
        (path := tmp_path / source.local).parent.mkdir(parents=True)
        path.write_bytes(lzma.compress(FILES[key].encode()))
    return tmp_path


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.of(**{key: read(FILES[key]) for key, (_, read) in services.TABLES.items()})


def test_readings_are_given_with_their_sources(lexicon):
    assert lexicon.readings("度") == [
        ("*dˤak-s", "d", "a", "k", "dphon"),
        ("*dâkh", "d", "a", "k", "schuessler"),
    ]
    assert lexicon.readings("\ufa01") == lexicon.readings("度")
    assert lexicon.readings("左")[0].rhyme == "aj"
    assert lexicon.readings("臨") == lexicon.readings("蟋") == []
    assert {reading.source for reading in lexicon.readings("度")} <= CITATIONS.keys()


def test_sounds_are_graded(lexicon):
    assert lexicon.sound("度", "渡").closeness == sounds.SAME_SOUND
    assert lexicon.sound("浴", "谷").closeness == sounds.CLOSE
    assert lexicon.sound("度", "土") is None
    assert lexicon.sound("度", "土", sounds.SAME_SERIES).closeness == sounds.SAME_SERIES
    assert lexicon.sound("度", "谷", sounds.SAME_SERIES) is None


def test_a_loan_is_found_from_either_end(lexicon):
    assert lexicon.loan("度", "渡") == lexicon.loan("渡", "度") == ("度", "渡", "tongjiazi")
    assert lexicon.lent_for("那") == []


@pytest.mark.parametrize("unencoded", ["⿰月豊", "{月豊}", "[月*豊]", "[禮-礻+月+豊]"])
def test_an_unencoded_graph_has_the_components_that_spell_it(lexicon, unencoded):
    assert lexicon.shared_component(unencoded, "禮").component in "豊禮"
    assert "礻" not in lexicon.components(unencoded)


def test_only_a_rare_component_counts():
    watery = {chr(0x6C00 + n): [f"⿰氵{chr(0x3400 + n)}"] for n in range(RARE)}
    lexicon = Lexicon.of(ids=watery | {"浴": ["⿰氵谷"], "俗": ["⿰亻谷"], "海": ["⿰氵每"]})
    assert lexicon.shared_component("浴", "俗") == lexicon.shared_component("谷", "浴") == ("谷", 2, "ids")
    assert lexicon.shared_component("浴", "海") is None


def test_shapes_are_alike_by_a_stroke_or_in_one_component(lexicon):
    assert EMPTY.look_alike("己", "已") == ("己", "已", "confusions")
    assert lexicon.look_alike("王", "玊") == ("王", "玊", "ids")
    assert lexicon.look_alike("𠮷", "吉")[:2] == ("土", "士")
    assert lexicon.look_alike("吐", "吉") is lexicon.look_alike("浴", "谷") is None


def test_a_lexicon_can_be_sent_to_a_process(lexicon):
    sent = pickle.loads(pickle.dumps(lexicon))
    assert sent.loan("度", "渡") and sent.digest == lexicon.digest != EMPTY.digest


@pytest.mark.django_db
def test_the_sites_lexicon_is_empty_until_it_is_loaded(sources, lexicon):
    assert not services.lexicon()
    assert services.load(Reporter()) == {"dphon": 4, "schuessler": 3, "tongjiazi": 1, "ids": 9}
    loaded = services.lexicon()
    assert loaded.digest == lexicon.digest
    services.load(Reporter())
    assert services.lexicon() is loaded


@pytest.mark.django_db
def test_a_damaged_table_is_named_and_the_others_are_kept(sources):
    (sources / services.TABLES["dphon"][0].local).write_bytes(lzma.compress(b"<html>"))
    with pytest.raises(BadInput, match="sound_table_v2"):
        services.load(Reporter())
    assert services.lexicon().loan("度", "渡") and not services.lexicon().readings("浴")


def test_the_loans_are_read_from_their_publishers_archive(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "base.zip", "w") as archive:
        archive.writestr("base/nodes.jsonl", "{}")
        archive.writestr("base/tongjia_links.jsonl", FILES["tongjiazi"])
        archive.writestr("__MACOSX/base/._tongjia_links.jsonl", "")
    assert services.read_table(path, services.TABLES["tongjiazi"][1]) == {"度": ["渡"]}


def test_a_table_gives_each_graph_its_own_rows_and_others_none():
    rows = {"之": [["a", 1]], "𠀀": ["b"], "&KR0007;": [[], {"c": None}], "⿰木木": ["林"], "一": []}
    lexicon = Lexicon.of(own=rows)
    assert {graph: lexicon.rows("own", graph) for graph in rows} == rows
    assert [lexicon.rows("own", graph) for graph in ("々", "也", "&KR0008;", "⿰木林")] == [[]] * 4
    assert lexicon.rows("absent", "之") == []
