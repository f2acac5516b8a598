import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from corpus.collation.services import synopsis
from corpus.editions.engine.plain import read_plain
from tests.corpus.collation.test_agreement import FAMILIES
from tests.corpus.collation.test_reader import texts, visit
from tests.corpus.collation.texts import written

NOTED = (
    "積土成山(言學之積也)風雨興焉(興起也)無以成江河參省乎己爲學",
    "積土成山(言學之積也)風雨興焉(興盛也)無以成江河參省乎已為學",
    "積土成山風雨興焉無以成江海參省乎已爲學",
)


def test_the_commands_collate_a_work_that_needs_it(make_edition, command, client, run_jobs):
    make_edition("青取之於藍而青於藍", witness="甲本")
    with pytest.raises(CommandError, match="only one witness"):
        command("table", "W")
    make_edition("青出之於藍青於藍", witness="乙本")
    assert client.get("/api/v1/works/W/table/").status_code == 400
    entries = command("apparatus", "W", "--base", "甲本")
    assert [
        [entry[key] for key in ("start", "end", "lemma", "layer", "kind", "readings")] for entry in entries
    ] == [
        [1, 2, "取", "main", "substitution", {"乙本": "出"}],
        [5, 6, "而", "main", "omission", {"乙本": ""}],
    ]
    assert client.get("/api/v1/works/W/apparatus/?base=甲本").json()["results"] == entries
    table = command("table", "W")
    assert (table["witnesses"], table["columns"][4:7]) == (["乙本", "甲本"], [[4, 4], [None, 5], [5, 6]])
    assert client.get("/api/v1/works/W/table/").json() == table | {"next": None}
    assert [job.result["matched"] for job in run_jobs()] == [7]
    for arguments, message in ((["X"], "no work X"), (["W", "--base", "丙"], "no witness named 丙")):
        with pytest.raises(CommandError, match=message):
            command("apparatus", *arguments)


def test_the_commands_print_for_a_reader(collated):
    collated("大道行也", "大道之行也")
    output = io.StringIO()
    for name in ("table", "apparatus"):
        call_command(name, "W", stdout=output)
    lines = [line.replace("\u3000" * 25, "") for line in output.getvalue().splitlines()]
    assert lines == ["大道\u3000行也 A", "大道之行也 B", "", "2\tmain\taddition\t] +之 B"]


def test_a_lacking_layer_is_one_item_and_filters_choose_the_rest(collated, command, client):
    collated(*NOTED)
    [statement] = (item for item in command("apparatus", "W") if item["statement"])
    assert statement["statement"] == "C: without the commentary of A (8 graphs in 2 passages)"
    assert (statement["kind"], statement["lemma"]) == ("layer", "言學之積也")
    for query, lemmata in (
        ("layer=main", "河己爲"),
        ("kind=graphic", "爲"),
        ("witness=B", "起己爲"),
        ("layer=main&witness=C&kind=substitution", "河己"),
    ):
        found = client.get(f"/api/v1/works/W/apparatus/?{query}").json()["results"]
        assert [entry["lemma"] for entry in found] == list(lemmata)
        assert texts(
            visit(client, f"/works/W/A/apparatus/?{query}"), "//p[@class='base']//*[@data-pair]"
        ) == list(lemmata)
    for query in ("kind=x", "layer=x", "witness=x"):
        for url in (
            "/api/v1/works/W/apparatus/",
            "/works/W/A/apparatus/",
            "/works/W/A/table/",
            "/works/W/A/agreement/",
        ):
            assert client.get(f"{url}?{query}").status_code == 400


def test_the_apparatus_groups_witnesses_and_gives_its_evidence(collated, client):
    collated(*NOTED)
    page = visit(client, "/works/W/A/apparatus/")
    assert texts(page, "//article//li") == [
        "commentary 起]盛 B",
        "河]海 C",
        "己]已 B C like shape",
        "爲]為 B",
    ]
    assert "different words of like shape" in page.xpath("//li[3]/span/@title")[0]
    assert len(texts(page, "//p[@class='said-once']")) == 1


def test_another_base_is_at_the_same_place(collated, client):
    a, b, preface = written(1, 300), written(2, 300), written(3, 100)
    collated(read_plain(a, "題" + b, written(4, 90)), read_plain(preface, a, b))
    for juan, at in ((2, 400), (3, 699)):
        for url, link in (
            ("with/B", "//a[.='Swap the witnesses']"),
            ("table", "//details[@class='menu']//a"),
        ):
            [href] = visit(client, f"/works/W/A/{url}/?juan={juan}").xpath(f"{link}/@href")
            assert href.startswith("/works/W/B/") and href.endswith(f"?at={at}&to={at + 1}#here")


def test_the_synoptic_table_shows_every_graph_once_over_its_pages(collated, client, monkeypatch):
    monkeypatch.setattr(synopsis, "PAGE", 60)
    a, b = written(1, 70), written(2, 60)
    witnesses = a + b, written(3, 50) + a + b[:20] + b[25:], a[:30] + "㐀" + a[30:] + b
    collated(*witnesses)
    rows, query = dict.fromkeys("ABC", ""), [""]
    while query:
        page = visit(client, f"/works/W/A/table/{query[0]}")
        for name in rows:
            rows[name] += "".join(texts(page, f"//article//tr[th='{name}']/td"))
        query = page.xpath("//a[.='Next →']/@href")
    assert tuple(rows.values()) == witnesses
    assert texts(visit(client, "/works/W/A/table/?at=125"), "//mark") == [b[55]]


def test_the_table_is_exported_as_csv_and_as_collatex_json(collated, client, command, tmp_path):
    collated(*NOTED)
    command("table", "W", "--base", "C", "--csv", tmp_path / "W.csv", "--collatex", tmp_path / "W.json")
    for form, name in (("csv", "W.csv"), ("collatex", "W.json")):
        for url in (f"/works/W/C/table/{form}/", f"/api/v1/works/W/table/{form}/?base=C"):
            assert client.get(url).getvalue() == (tmp_path / name).read_bytes()
    rows = list(csv.DictReader((tmp_path / "W.csv").read_text("utf-8-sig").splitlines()))
    exported = json.loads((tmp_path / "W.json").read_text("utf-8"))
    assert exported["witnesses"] == ["C", "A", "B"]
    for name, cells in zip(exported["witnesses"], exported["table"], strict=True):
        assert [cell[0]["t"] if cell else "" for cell in cells] == [row[name] for row in rows]
        assert "".join(row[name] for row in rows) == "".join(read_plain(NOTED["ABC".index(name)]).graphs())
    [row] = (row for row in rows if row["C"] == "海")
    assert (row["kind"], row["layer"], row["A position"]) == ("substitution", "main", "20")
    assert client.get("/works/W/C/table/xls/").status_code == 404


def test_the_api_gives_a_long_table_in_pieces(collated, client):
    collated("大道行也", "大道之行也")
    first = client.get("/api/v1/works/W/table/?limit=3").json()
    second = client.get(first["next"]).json()
    assert (first["columns"][2], second["columns"], second["next"]) == ([None, 2], [[2, 3], [3, 4]], None)


def test_a_cell_of_the_matrix_lists_its_readings_whichever_is_the_base(collated, client):
    collated(*FAMILIES)
    pages = [visit(client, f"/works/W/{base}/agreement/") for base in "AD"]
    assert texts(pages[0], "//table[@class='matrix']") == texts(pages[1], "//table[@class='matrix']")
    assert "not a stemma" in texts(pages[0], "//figure")[0]
    [cell] = pages[0].xpath("//tr[th='C']/td[4]/a")
    assert cell.text_content() == "3 75%"
    listed = visit(client, f"/works/W/A/agreement/{cell.get('href').partition('#')[0]}")
    assert texts(listed, "//td//mark") == ["家", "信"]
    assert len(listed.xpath("//h2[@id='readings']/following::tbody/tr")) == 3
    found = client.get("/api/v1/works/W/agreement/").json()
    assert (found["places"], found["pairs"][-1]) == (
        6,
        {"witnesses": ["C", "D"], "shared": 3, "differing": 1},
    )
    assert client.get("/works/W/A/agreement/?a=A&b=A").status_code == 400


def test_texts_that_differ_at_all_are_under_100_percent(collated, client):
    text = written(1, 3000)
    collated(text, text[:99] + "㐀" + text[99:], text, text[2000:] + text[:2000])
    assert texts(visit(client, "/works/W/"), "//td/span[@title]") == ["(99.9%)", "(100%)", "(99.9%)"]


def test_two_witnesses_are_not_said_to_agree_in_nothing(collated, client):
    collated(FAMILIES[0], FAMILIES[2])
    page = visit(client, "/works/W/A/agreement/")
    assert not page.xpath("//table[@class='matrix']")
    [link] = page.xpath("//a[text()='Places where they differ']/@href")
    assert "公" in texts(visit(client, f"/works/W/A/agreement/{link.partition('#')[0]}"), "//td//mark")
