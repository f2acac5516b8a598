"""No import undoes what a person did, or doubles what is there."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.test import Client

from common.errors import BadInput
from common.reporter import Reporter
from corpus.editions.models import Gaiji
from corpus.history.models import Decision
from restoration import starter
from restoration.inscriptions.models import GlyphEdge, Inscription, SupersededImage
from restoration.inscriptions.services import loading
from restoration.inscriptions.services.glyph_net import delete_edges
from restoration.inscriptions.services.importing import import_inscriptions
from restoration.inscriptions.services.revisions import correct, delete
from restoration.workbench.services.restoring import restore

A, B, C = "伯作寶鼎，其萬年永寶用。", "叔作寶鼎，其萬年永寶用。", "王賜貝十朋，用作父乙尊彝。"
FIXED = B.replace("永寶", "永保")


@pytest.fixture
def upload(command, table):
    def sheet(header, *rows, name="sheet.csv", flags=()):
        return command("import_inscriptions", table("\n".join([header, *rows]), name), *flags)

    return sheet


def stored():
    return {it.slug: it.text for it in Inscription.objects.all()}


@pytest.mark.parametrize("name", ["sheet.csv", "sheet (2).csv"])
@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("id,text", [f"1,{A}", f"2,{B}", f"3,{C}"], [f"3,{C}", f"2,{FIXED}", f"1,{A}"]),
        ("text", [A, B, C], [FIXED, C, A]),
        ("name,text", [f"甲,{B}", f"乙,{B}", f"丙,{C}"], [f"丙,{C}", f"乙,{FIXED}", f"甲,{B}"]),
        ("id,text", [f"1,{A}", f"1,{B}", f"3,{C}"], [f"1,{FIXED}", f"1,{A}", f"3,{C}"]),
        ("id,text", [f"A1,{A}", f"A2,{B}"], [f"A1,{A}", f"A2,{FIXED}"]),
    ],
    ids=["numbers", "no numbers", "copies of a text", "a number twice", "own numbers"],
)
def test_one_corrected_row_revises_one_inscription(upload, name, header, first, second):
    upload(header, *first)
    before, slug = stored(), Inscription.objects.filter(text=B).latest("pk").slug
    report = upload(header, *second, name=name)
    assert (report["added"], report["updated"], report["revised"]) == (0, 1, [slug])
    assert stored() == before | {slug: FIXED}
    assert Inscription.objects.get(slug=slug).as_of(1).text == B
    assert upload(header, *second, name=name)["unchanged"] == len(second)


@pytest.mark.parametrize(("header", "prefix"), [("text", ""), ("id,text", "7,")])
def test_a_sheet_of_one_row_is_known_by_its_name(upload, header, prefix):
    upload(header, prefix + B)
    upload(header, prefix + FIXED)
    assert list(stored().values()) == [FIXED]


def test_a_row_may_be_given_a_number_or_another(upload):
    upload("text", A, C)
    slugs = stored()
    for numbers in ((1, 3), (1, 30)):
        upload("id,text", f"{numbers[0]},{A}", f"{numbers[1]},{C}")
        assert (stored(), Inscription.objects.get(text=C).number) == (slugs, str(numbers[1]))


def test_numbers_that_only_count_the_rows_may_shift(upload):
    upload("序號,text", f"1,{A}", f"2,{B}", f"3,{C}")
    report = upload("序號,text", "1,亞醜父丁。", f"2,{A}", f"3,{FIXED}", f"4,{C}")
    assert report["added"] == 1
    assert stored() == {"1": A, "2": FIXED, "3": C, "1-2": "亞醜父丁。"}


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        (["id,text", f"2,{B}"], ["id,text", f"2,{FIXED}"], "another scholar.csv"),
        (["id,text", f"2,{B}"], ["id,text", f"3,{B}"], "sheet.csv"),
        (["id,text", f"1,{A}"], ["id,text", f"1,{C}"], "sheet.csv"),
        (["text", A, C], ["text", B], "sheet.csv"),
        (["name,text", f"甲,{A}"], ["name,text", f"乙,{B}"], "sheet.csv"),
        (["text", A], ["text", A, B], "sheet.csv"),
    ],
)
def test_another_inscription_replaces_nothing(upload, first, second, name):
    upload(*first)
    before = stored()
    report = upload(*second, name=name)
    assert (report["added"], report["updated"]) == (1, 0)
    assert before.items() < stored().items()


@pytest.mark.parametrize("name", ["sheet.csv", "renamed.csv"])
@pytest.mark.parametrize(("header", "prefix"), [("date,text", ""), ("id,date,text", "2,")])
def test_the_same_row_never_undoes_a_correction(upload, name, header, prefix):
    upload(header, f"{prefix}西周,{B}")
    made = correct(Inscription.objects.get(), "the rubbing", None, text=C, dynasty="春秋", number="9")
    report = upload(header, f"{prefix}西周,{B}", name=name)
    assert (report["unchanged"], report["corrections_kept"]) == (1, [made.slug])
    assert (Inscription.objects.get().particulars, Inscription.objects.get().revision) == (
        made.particulars,
        2,
    )


def test_a_changed_row_keeps_the_correction_and_says_so(upload, client):
    upload("id,date,text", f"2,西周,{B}")
    correct(Inscription.objects.get(), "the rubbing", None, text=B.replace("鼎", "簋"))
    report = upload("id,date,text", f"2,春秋,{FIXED}")
    now = Inscription.objects.get()
    assert (now.text, now.dynasty, now.as_of(3).text) == (FIXED.replace("鼎", "簋"), "春秋", FIXED)
    assert (report["revised"], report["corrections_kept"], report["to_review"]) == (["2"], ["2"], [])

    assert upload("id,date,text", f"2,春秋,{FIXED.replace('鼎', '盤')}")["to_review"] == ["2"]
    assert stored() == {"2": now.text}
    assert "To review: sheet.csv now differs" in client.get("/inscriptions/2/history/").text


def test_one_sheet_does_not_undo_another(upload):
    upload("id,date,text", f"1,西周,{A}", f"2,西周,{B}", name="published.csv")
    upload("id,date,text", f"1,春秋,{A}", f"2,西周,{FIXED}", name="mine.csv")
    assert upload("id,date,text", f"1,西周,{A}", f"2,西周,{B}", name="published.csv")["unchanged"] == 2
    assert list(Inscription.objects.values_list("dynasty", "text")) == [("春秋", A), ("西周", FIXED)]


def test_an_edit_in_the_releases_admin_outlasts_the_next_import(upload, staff):
    upload("id,date,text", f"1,西周,{A}", f"2,西周,{B}")
    Inscription.objects.update(imports=[])
    Inscription.objects.filter(slug="2").update(text=FIXED, dynasty="春秋")
    LogEntry.objects.log_actions(staff.pk, Inscription.objects.filter(slug="2"), CHANGE)
    import_module("restoration.migrations.0003_imported_rows").note_imports(apps, None)
    assert upload("id,date,text", f"1,西周,{A}", f"2,西周,{B}")["to_review"] == ["2"]
    assert list(Inscription.objects.values_list("date", "text")) == [("西周", A), ("春秋", FIXED)]


def test_what_a_person_made_of_the_sample_outlasts_it(loaded, upload, admin_client):
    correct(Inscription.objects.get(slug="sample-1"), "a trial", None, text=C)
    edge = GlyphEdge.objects.get(variant="白")
    admin_client.post(f"/admin/restoration/glyphedge/{edge.pk}/change/", {"variant": "白", "anchor": "柏"})
    starter.load_sample(Reporter())
    upload("id,text", f"1,{A}")
    assert stored() == {"sample-1": C, "1": A}
    assert [str(it) for it in GlyphEdge.objects.all()] == ["白 → 柏"]
    assert [entry.slug for entry in loading.collection().entries] == ["1"]
    assert not restore("永□用")["is_sample"]


def test_a_corrected_edge_is_not_imported_again(command, table, admin_client):
    command("import_glyph_net", net := table("白 伯\n", "Yin.edge"))
    address = f"/admin/restoration/glyphedge/{GlyphEdge.objects.get().pk}/change/"
    admin_client.post(address, {"variant": "白", "anchor": "伯", "era": "western-zhou"})
    assert command("import_glyph_net", net)["added"] == 0
    assert GlyphEdge.objects.get().era == "western-zhou"


def test_the_published_data_undoes_nothing(db, sources, command, table):
    starter.load(Reporter())
    for inscription in Inscription.objects.filter(number__in=["4", "6016", "4140"]):
        correct(inscription, "a trial", None, text=inscription.text.replace("用", "甬"), dynasty="戰國")
    Gaiji.objects.filter(graph="[UNK-00020-0]").update(image=b"a better one")
    before, entries = list(Inscription.objects.values()), Decision.objects.count()
    assert len(starter.load(Reporter())["inscriptions"]["corrections_kept"]) == 5
    assert (list(Inscription.objects.values()), Decision.objects.count()) == (before, entries)
    assert bytes(Gaiji.objects.get(graph="[UNK-00020-0]").image) == b"a better one"

    header, *rows = (
        (sources / "bird/data/dating.csv")
        .read_text()
        .replace("用享于皇天，及", "用享于皇天，與")
        .splitlines()
    )
    report = command("import_inscriptions", table("\n".join([header, *rows[::-1]])))
    assert (report["added"], report["revised"]) == (0, ["6513-2"])


@pytest.mark.parametrize(
    ("header", "rows", "label"),
    [
        ("id,text", [f"1,{A}", f"2,{B}", f"3,{B}"], "集成 2"),
        ("name,text", [f"甲,{A}", f"乙,{B}", f"丙,{B}"], "乙"),
    ],
)
def test_a_deleted_inscription_comes_back_only_when_asked(upload, header, rows, label):
    upload(header, *rows)
    before = stored()
    delete(correct(Inscription.objects.filter(text=B).earliest("pk"), "the rubbing", None, text=FIXED))
    report = upload(header, *rows, name="renamed.csv")
    assert (report["added"], report["updated"], report["unchanged"]) == (0, 0, 2)
    assert report["left_deleted"] == [label]
    assert upload(header, *rows, flags=["--bring-back"])["added"] == 1
    assert stored() == before
    assert upload(header, *rows)["unchanged"] == 3


def test_a_deleted_edge_comes_back_only_when_asked(command, table):
    net = table("variant,anchor\n隹,唯\n乍,作", "net.csv")
    command("import_glyph_net", net)
    delete_edges(GlyphEdge.objects.filter(variant="乍"))
    report = command("import_glyph_net", net)
    assert (report["added"], report["unchanged"], report["left_deleted"]) == (0, 1, ["乍 → 作"])
    assert command("import_glyph_net", net, "--bring-back")["added"] == 1


def test_a_replaced_image_can_be_shown_again(upload, command, tmp_path, staff_client):
    upload("id,text", "1,[UNK-1-0]作寶鼎")
    first, second = (b"\x89PNG\r\n\x1a\n" + drawing for drawing in (b"first", b"second"))
    file, replaced = tmp_path / "[UNK-1-0].png", []
    for image in (first, second, second):
        file.write_bytes(image)
        replaced.append(command("import_inscriptions", file)["images_replaced"])
    assert replaced == [[], ["[UNK-1-0]"], []]
    earlier = SupersededImage.objects.get()
    assert earlier.data_url in staff_client.get("/inscriptions/1/").text
    assert "/sign-in/" in Client().post("/inscriptions/1/history/", {"image": earlier.pk}).url
    staff_client.post("/inscriptions/1/history/", {"image": earlier.pk})
    shown = staff_client.get("/gaiji/[UNK-1-0].png")
    assert (shown.content, bytes(SupersededImage.objects.get().image)) == (first, second)
    assert "max-age=0" in shown["Cache-Control"]
    (namesake := tmp_path / "UNK-1-0.png").write_bytes(first)
    with pytest.raises(BadInput, match="Two different images"):
        import_inscriptions(Reporter(), [file, namesake])


def test_an_export_of_the_sample_does_not_become_evidence(command, client, tmp_path):
    starter.load_sample(Reporter())
    before = stored()
    (export := tmp_path / "inscriptions.csv").write_bytes(client.get("/inscriptions/?format=csv").getvalue())
    report = command("import_inscriptions", export, "--source", "mine")
    assert (report["added"], report["made_up"]) == (0, len(before))
    assert stored() == before
    assert not Inscription.objects.filter(is_sample=False).exists()
