import io
import random
import zipfile

import openpyxl
import pytest

from common.errors import BadInput
from restoration.inscriptions.engine.glyphnet import Edge
from restoration.inscriptions.engine.periods import Date, read_date, read_range
from restoration.inscriptions.engine.tables.glyph_nets import read_glyph_net
from restoration.inscriptions.engine.tables.inscriptions import Record, read_contents, read_inscriptions


def workbook(*rows, cells=(), **more):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, its_rows in {"": rows, **more}.items():
        sheet = book.create_sheet(title) if title else book.active
        for row in its_rows:
            sheet.append(row)
    for cell in cells:
        book.active[cell] = "王"
    book.save(file)
    return file.getvalue()


def repacked(data, part, change):
    old, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            if content := change(old.read(name)) if name == part else old.read(name):
                new.writestr(name, content)
    return file.getvalue()


BOOK, SHEET = workbook(["集成", "釋文"], [4, "永寶用"]), "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "id,dynasty,period,text\n4,西周,晚期,永寶用。\n".encode()),
        (
            "a.csv",
            "\ufeffMy bronzes;;\r\n;;\r\nText;ID;Date\r\n永寶用。;00004;Late Western Zhou\r\n".encode(),
        ),
        ("a.txt", "集成号\t时代\t释文\n4.0\t西周晚期\t永寶用。\n".encode()),
        ("a.xlsx", workbook(["金文"], [], ["器號", "朝代", "分期", "釋文"], [4, "西周", "晚", "永寶用。"])),
    ],
)
def test_a_table_as_scholars_keep_it(name, data):
    [record] = read_inscriptions(data, name)
    assert (record.number, record.dynasty, record.phase, record.text) == ("4", "西周", "晚期", "永寶用。")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("id,words\n4,永寶用\n".encode(), "no column headed"),
        ("id,text\n4,永寶,用\n".encode(), "line 2, has more cells"),
        ("id,text\n4,永寶\n5,隹(唯\n".encode(), "line 3: The bracket"),
        ("id,text\n4,永寶用\n".encode("big5"), "not UTF-8"),
        (b"id,text\n", "no inscription"),
        (b"", "no inscription"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(data, message):
    with pytest.raises(BadInput, match=message):
        read_inscriptions(data, "a.csv")


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("商代晚期", ("殷", "晚期")),
        ("西周中晚期", ("西周", "")),
        ("春秋戰國", ("", "")),
        ("战国", ("戰國", "")),
        ("戰國 中山", ("戰國", "")),
        ("戰國中期 中山", ("戰國", "中期")),
        ("商末周初", ("", "")),
        ("周初", ("西周", "早期")),
        ("晚商", ("殷", "晚期")),
        ("西周中期偏晚", ("西周", "中期")),
        ("Spring and Autumn, middle", ("春秋", "中期")),
    ],
)
def test_dates(written, date):
    assert read_date(written) == date


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("商末周初", Date(("殷", "晚期"), ("西周", "早期"))),
        ("Late Shang or Early Western Zhou", Date(("殷", "晚期"), ("西周", "早期"))),
        ("西周早期或中期", Date(("西周", "早期"), ("西周", "中期"))),
        ("西周早期至西周中期", Date(("西周", "早期"), ("西周", "中期"))),
        ("東周", Date(("春秋", ""), ("戰國", ""))),
        ("戰國 中山", Date(("戰國", ""), ("戰國", ""), "中山")),
        ("西周中期（恭王）", Date(("西周", "中期"), ("西周", "中期"), "恭王")),
        ("Warring States period, Chu", Date(("戰國", ""), ("戰國", ""), "chu")),
    ],
)
def test_a_range_stays_a_range_and_other_words_are_told(written, date):
    assert read_range(written) == date


@pytest.mark.parametrize("header", ["序號,集成", "No.,Jicheng", "ID,《集成》編號"])
def test_the_catalogue_number_is_preferred_to_the_number_of_the_row(header):
    records = read_inscriptions(f"{header},text\n1,2 837,唯九月\n2,,永寶用".encode(), "a.csv")
    assert [record.number for record in records] == ["2837", ""]


def test_a_vessel_is_described_in_any_columns():
    sheet = "序號,集成,新收,銘圖,器名,別名,器類,作器者,釋文\n"
    sheet += "1,2837,,2514,大盂鼎,全盂鼎,鼎,盂,\n2,,101,,,,,,永寶用"
    described = {"other_names": "全盂鼎", "other_numbers": "銘圖 2514", "vessel_type": "鼎", "maker": "盂"}
    assert read_contents(sheet.encode(), "a.csv").records == [
        Record("", "2837", "大盂鼎", catalogue="集成", **described),
        Record("永寶用", "101", catalogue="新收"),
    ]


def test_every_sheet_with_the_columns_is_read_and_the_others_named():
    data = workbook(["凡例"], 鼎=[["釋文"], ["作寶鼎"]], 空=[], 簋=[["金文"], ["id", "text"], [4, "作寶簋"]])
    contents = read_contents(data, "a.xlsx")
    assert [record.text for record in contents.records] == ["作寶鼎", "作寶簋"]
    assert contents.sheets_left_out == ["Sheet"]


def test_an_export_as_text_reads_back():
    text = "# Proposed by the model “金文”.\n集成 2837 大盂鼎\t永[寶(?)]用\n其萬年\n"
    assert read_inscriptions(text.encode(), "a.txt") == [
        Record("永[寶(?)]用", "2837", "大盂鼎"),
        Record("其萬年"),
    ]


def test_cells_far_apart_and_empty_columns_are_passed_over():
    data = workbook(["text"], ["永寶用"], cells=["XFD3", "XFD900000", "A1000000"])
    assert [record.text for record in read_inscriptions(data, "a.xlsx")] == ["永寶用", "王"]
    assert read_inscriptions(("text\n永寶用" + "," * 199_000).encode(), "a.csv") == [Record("永寶用")]


def test_big5_as_windows_saves_it_is_read():
    assert read_inscriptions("text\n恒作寶".encode("cp950"), "a.csv", "big5") == [Record("恒作寶")]
    with pytest.raises(BadInput, match="line 2, is not BIG5"):
        read_inscriptions(b"text\n\xff\xff", "a.csv", "big5")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.xlsx", BOOK[:-300], "is damaged"),
        ("a.xlsx", repacked(BOOK, SHEET, lambda xml: xml[:-40]), "is damaged"),
        ("a.xlsx", repacked(BOOK, SHEET, lambda xml: None), "is damaged"),
        (
            "a.xlsx",
            repacked(BOOK, "xl/workbook.xml", lambda xml: xml.replace(b"sheetId", b"x")),
            "is damaged",
        ),
        ("a.xlsx", repacked(BOOK, SHEET, lambda xml: xml.replace(b'r="2"', b'r="999999999"')), "far apart"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "has a password"),
        ("a.docx", BOOK, "is a Word file"),
        (
            "a.txt",
            repacked(BOOK, "", None).replace(b"docProps/core.xml", b"word/document.xml"),
            "is a Word file",
        ),
        ("a.csv", b"%PDF-1.7\n\xff", "is a PDF"),
        ("a.csv", ("王," * 99_000).encode(), "more than 100 cells"),
        ("a.txt", ("王" + "," * 199_000).encode(), "longer than 5000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_refused_as_what_it_is(name, data, message):
    with pytest.raises(BadInput, match=message):
        read_inscriptions(data, name)


def test_a_workbook_damaged_anywhere_is_read_rightly_or_refused():
    chance, refused = random.Random(0), 0
    for _ in range(60):
        data = bytearray(BOOK)
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        try:
            assert read_inscriptions(bytes(data), "a.xlsx") == [Record("永寶用", "4", catalogue="集成")]
        except BadInput:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("Western_Zhou.edge", "乍 作\n\n令 命\r\n命\t令\n".encode()),
        ("net.csv", "異體字;正字;時代;可逆\n乍;作;西周;\n令;命;Western Zhou;是\n".encode()),
        ("西周.xlsx", workbook(["Base", "Variant"], ["作", "乍"], ["命", "令"], ["令", "命"])),
    ],
)
def test_a_net_in_any_form(name, data):
    pairs = ["乍作", "令命", "命令"]
    assert read_glyph_net(data, name) == [Edge(*pair, "western-zhou") for pair in pairs]


def test_a_net_names_its_bad_line():
    with pytest.raises(BadInput, match="line 2"):
        read_glyph_net("乍 作\n令\n".encode(), "net.edge")


@pytest.mark.parametrize(
    ("read", "limit", "name", "head", "row"),
    [
        (read_inscriptions, "inscriptions.MAX_INSCRIPTIONS", "a.csv", "title\ntext\n", "王\n"),
        (read_inscriptions, "inscriptions.MAX_INSCRIPTIONS", "a.txt", "1.\n", "王\n"),
        (read_glyph_net, "glyph_nets.MAX_EDGES", "Yin.csv", "variant,anchor\n", "且,祖\n"),
        (read_glyph_net, "glyph_nets.MAX_EDGES", "Yin.edge", "# a comment\n" * 500, "且 祖\n"),
    ],
    ids=["table", "lines", "net table", "net lines"],
)
def test_a_file_at_the_limit_is_read_and_a_longer_one_refused(monkeypatch, read, limit, name, head, row):
    monkeypatch.setattr(f"restoration.inscriptions.engine.tables.{limit}", 50)
    assert len(read((head + row * 50).encode(), name)) == 50
    for count in (51, 500):
        with pytest.raises(BadInput, match="more than 50"):
            read((head + row * count).encode(), name)
