import pytest

from corpus.engine.graphs import split
from corpus.lexicon.engine.table import pack
from corpus.lexicon.models import LexiconTable
from corpus.parallels.models import SharedPassage
from tests.corpus.parallels.passages import filler

ODE = "受小共大共為下國駿厖"


def alignment(client, passage):
    [hit] = client.get("/api/v1/parallels/", {"text": passage}).json()["hits"]
    assert (
        "".join(stretch["query"] for stretch in hit["alignment"])
        == passage[hit["query_start"] : hit["query_end"]]
    )
    assert hit["end"] - hit["start"] == len(hit["text"])
    return [(stretch["kind"], stretch["text"]) for stretch in hit["alignment"]]


def test_a_changed_graph_at_either_end_of_the_passage_is_in_the_match(make_edition, client):
    make_edition(filler(20) + ODE + filler(20, seed=1))
    assert alignment(client, "授小共大共為下國駿蒙") == [
        ("changed", "受"),
        ("same", ODE[1:-1]),
        ("changed", "厖"),
    ]


def test_within_a_passage_or_a_map_an_edge_is_kept_if_it_is_a_loan(make_edition, client, command):
    make_edition(filler(20) + ODE + filler(20, seed=1))
    passage = "受小共大共為下國駿蒙此之謂也"
    assert alignment(client, passage) == [("same", ODE[:-1])]
    LexiconTable.objects.create(key="tongjiazi", digest="1", graph_count=1, packed=pack({"蒙": ["厖"]}))
    assert alignment(client, passage) == [("same", ODE[:-1]), ("changed", "厖")]
    make_edition(passage, work="X")
    command("map_reuse", "X", "--min-graphs=6")
    assert [(one.source_text, one.text) for one in SharedPassage.objects.all()] == [(passage[:10], ODE)]


@pytest.mark.parametrize("after", ["", "(厖厚也)何天之龍"])
def test_an_edge_does_not_leave_its_text_or_enter_a_note(make_edition, client, after):
    make_edition(filler(20) + ODE[:-1] + after)
    assert alignment(client, "受小共大共為下國駿蒙") == [("same", ODE[:-1])]


def test_a_description_is_read_only_so_deep_which_keeps_reading_linear():
    assert split("⿰木" * 12 + "林") == ["⿰木" * 12 + "林"]
    assert split("⿰木" * 15 + "林") == ["木"] * 3 + ["⿰木" * 12 + "林"]


@pytest.mark.parametrize("address", ["/parallels/", "/parallels/export.csv", "/api/v1/parallels/"])
def test_long_passages_are_metered_even_when_refused(db, client, staff_client, settings, address):
    settings.JIAOKAN_JOBS_PER_HOUR = 1
    endless = {"text": "⿰木" * 16_000}
    assert "at most 2,000 graphs" in client.get(address, endless).text
    assert client.get(address, endless).status_code == 429
    assert client.get(address, {"text": ODE}).status_code == 200
    assert staff_client.get(address, endless).status_code != 429
