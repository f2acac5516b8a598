import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from common.errors import BadInput
from common.files import archives
from corpus.editions import read_editions
from corpus.editions.engine import witnesses
from corpus.editions.models import Edition, Work
from corpus.editions.services import importing
from jobs.models import Job
from tests.corpus.editions.files import XUNZI, branch, write

TYPED = "君子曰：「學不可以已。」\n青，取之於藍，而青於藍。\n"


def stored():
    return {(e.work_id, e.witness): "".join(e.text.graphs()) for e in Edition.objects.all()}


def test_importing_twice_changes_nothing(command, tmp_path):
    archive = write(tmp_path / "x.zip", branch())
    assert command("import_editions", archive)["editions"][0]["status"] == "imported"
    before = list(Edition.objects.values())
    assert command("import_editions", archive)["editions"][0]["status"] == "unchanged"
    assert list(Edition.objects.values()) == before


def test_an_import_in_parts_reports_what_one_piece_does(staff_client, run_jobs, tmp_path, monkeypatch):
    def imported():
        Work.objects.all().delete()
        files = [SimpleUploadedFile(name, write(tmp_path / name, own).read_bytes()) for name, own in given]
        staff_client.post("/api/v1/editions/", {"files": files})
        return run_jobs()[0].result, stored()

    def master(work):
        return {name.replace("-WYG/", "-master/"): body for name, body in branch(work=work).items()}

    given = [
        ("master.zip", master("KR3a0002")),
        ("KR3a0003.tar.xz", master("KR3a0003")),
        ("KR3a0004.tar.xz", {"KR3a0004-WYG/KR3a0004_001.txt": b"\xff"}),
        ("SBCK.zip", branch("SBCK", "KR3a0005") | {"cover.png": "?"}),
        ("WYG.zip", branch()),
    ]
    at_once, made, create = imported(), [], Job.objects.bulk_create
    monkeypatch.setattr(importing, "PART_BYTES", 1)
    monkeypatch.setattr(Job.objects, "bulk_create", lambda parts: made.extend(create(parts)))
    assert imported() == at_once
    assert [[number for number, _ in part.params["units"]] for part in made] == [[0, 4], [1], [2], [3]]
    assert [len(at_once[0][name]) for name in ("editions", "refused", "working_copies")] == [3, 1, 1]


def test_another_text_replaces_the_witness(command, tmp_path):
    command("import_editions", write(tmp_path / "old.zip", branch()))
    result = command("import_editions", write(tmp_path / "new.zip", branch(text="木直中繩")))
    assert (result["editions"][0]["status"], stored()) == ("replaced", {("KR3a0002", "WYG"): "木直中繩"})


def test_a_witness_with_no_text_is_reported_and_the_other_imported(command, tmp_path):
    result = command("import_editions", write(tmp_path / "x.zip", branch("SBCK", text="") | branch()))
    assert [row["status"] for row in result["editions"]] == ["empty", "imported"]
    assert list(stored()) == [("KR3a0002", "WYG")]


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (TYPED.encode(), "utf-8"),
        (TYPED.replace("\n", "\r\n").encode("utf-8-sig"), "utf-8"),
        (("\t" + " ".join(TYPED)).encode(), "utf-8"),
        (TYPED.encode("big5"), "big5"),
        (TYPED.encode("utf-16"), "utf-16"),
    ],
)
def test_typed_text_gives_the_clean_graphs(command, tmp_path, data, encoding):
    (file := tmp_path / "mine.txt").write_bytes(data)
    command("import_editions", file, "--work", "勸學", "--witness", "甲本", "--encoding", encoding)
    assert stored() == {("勸學", "甲本"): XUNZI}


def test_unnamed_files_are_a_witness_each_and_named_ones_its_juan(command, tmp_path):
    folder = write(tmp_path / "f", {"卷10.txt": "乙", "卷2.txt": "甲"})
    command("import_editions", folder, "--work", "W")
    command("import_editions", folder, "--work", "V", "--witness", "A")
    assert stored() == {("W", "卷10"): "乙", ("W", "卷2"): "甲", ("V", "A"): "甲乙"}


@pytest.mark.parametrize(
    ("name", "data", "flags", "said"),
    [
        ("a.txt", TYPED.encode("big5"), ["--work", "W"], "a.txt is not UTF-8"),
        ("a.txt", TYPED.encode(), ["--work", "W", "--encoding", "klingon"], "klingon is not a known"),
        ("a.txt", TYPED.encode(), [], "say which work"),
        ("a.txt", TYPED.encode(), ["--work", "a/b"], "cannot be a name"),
        ("a.txt", TYPED.encode(), ["--work", "W", "--witness", "collate"], "name of a page"),
        ("a.txt", b"English only", ["--work", "W"], "a.txt holds no Chinese"),
        ("a.txt", b"", ["--work", "W"], "a.txt holds no text"),
        ("a.zip", b"not a zip", [], "a.zip is damaged"),
        ("a.tar.xz", b"not a tar", [], "a.tar.xz is damaged"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(command, tmp_path, name, data, flags, said):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(CommandError, match=said):
        command("import_editions", tmp_path / name, *flags)
    assert not Work.objects.exists()


def test_a_bad_witness_is_named_and_the_others_are_stored(command, tmp_path):
    write(tmp_path / "all/a.zip", branch("SBCK") | {"KR3a0002-WYG/KR3a0002_001.txt": b"\xff"})
    write(tmp_path / "all/b.zip", branch(work="KR1a0001"))
    with pytest.raises(CommandError, match=r"KR3a0002_001\.txt is not UTF-8"):
        command("import_editions", tmp_path / "all")
    assert list(stored()) == [("KR1a0001", "WYG"), ("KR3a0002", "SBCK")]


def test_archives_unpack_within_bounds_and_never_to_disk(command, tmp_path, monkeypatch):
    command("import_editions", write(tmp_path / "in/a.zip", {"../escape.txt": TYPED}), "--work", "W")
    assert not list(tmp_path.rglob("escape.txt"))
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(CommandError, match="Import it in parts"):
        command("import_editions", write(tmp_path / "b.zip", branch(text="之" * 1000)))


def test_a_zip_of_too_many_files_is_refused_unopened(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 5)
    five, six = (write(tmp_path / f"{n}.zip", {f"{at}.txt": "之" for at in range(n)}) for n in (5, 6))
    assert len(list(archives.members(five))) == 5
    monkeypatch.delattr("zipfile.ZipFile")
    with pytest.raises(BadInput, match="5 files"):
        next(archives.members(six))


def test_the_limit_on_graphs(command, tmp_path, monkeypatch):
    monkeypatch.setattr(witnesses, "MAX_GRAPHS", 10)
    with pytest.raises(CommandError, match="more than 10 graphs"):
        command("import_editions", write(tmp_path / "b.zip", branch()))


def test_upload_runs_as_a_job_and_keeps_text_as_text(staff_client, run_jobs):
    files = [SimpleUploadedFile(f"{name}.txt", TYPED.encode()) for name in "甲乙"]
    response = staff_client.post("/editions/upload/", {"files": files, "work": "W", "title": "<b>勸學"})
    run_jobs()
    assert stored() == {("W", "甲"): XUNZI, ("W", "乙"): XUNZI}
    assert "Imported" in staff_client.get(response.url).text
    assert "&lt;b&gt;勸學" in staff_client.get("/works/W/").text


def test_uploaded_files_are_the_juan_of_a_named_witness(staff_client, run_jobs):
    files = [SimpleUploadedFile(name, text.encode()) for name, text in [("10.txt", "乙"), ("9.txt", "甲")]]
    staff_client.post("/editions/upload/", {"files": files, "work": "W", "witness": "A"})
    run_jobs()
    assert stored() == {("W", "A"): "甲乙"}


def test_uploaded_kanripo_files_make_one_edition(staff_client, run_jobs):
    pages = {f"KR3a0002_00{n}.txt": f"<pb:KR3a0002_WYG_00{n}-1a>{XUNZI[n:]}" for n in (1, 2)}
    files = [SimpleUploadedFile(name, text.encode()) for name, text in pages.items()]
    staff_client.post("/editions/upload/", {"files": files})
    run_jobs()
    assert stored() == {("KR3a0002", "WYG"): XUNZI[1:] + XUNZI[2:]}


def test_a_bad_upload_fails_its_job_readably(staff_client, run_jobs):
    files = [SimpleUploadedFile("big5.txt", TYPED.encode("big5"))]
    url = staff_client.post("/api/v1/editions/", {"files": files, "work": "W"}).json()["url"]
    run_jobs()
    job = staff_client.get(url).json()
    assert job["state"] == "failed"
    assert job["error"].startswith("big5.txt is not UTF-8")
    assert stored() == {}


def test_the_sample_goes_when_a_real_text_arrives(make_edition):
    make_edition(XUNZI, work="sample", is_sample=True)
    make_edition(XUNZI)
    assert list(stored()) == [("W", "A")]


def test_the_witnesses_that_came_together_are_stored_together_or_not_at_all(command, tmp_path, monkeypatch):
    store_import = importing.store_import

    def die_at_the_second(work, name, *rest, **named):
        if name == "乙":
            raise SystemExit
        return store_import(work, name, *rest, **named)

    monkeypatch.setattr(importing, "store_import", die_at_the_second)
    for name in "丙乙":
        (tmp_path / f"{name}.txt").write_text("學而時習之", encoding="utf-8")
    with pytest.raises(SystemExit):
        command("import_editions", tmp_path / "丙.txt", tmp_path / "乙.txt", "--work", "W")
    assert not Work.objects.exists()


def test_every_bad_file_is_named_though_none_is_good(command, tmp_path):
    paths = [tmp_path / name for name in ("甲本.txt", "乙本.txt")]
    for path in paths:
        path.write_bytes("大道之行也".encode("big5"))
    with pytest.raises(CommandError, match=r"乙本\.txt is not UTF-8.*甲本\.txt is not UTF-8"):
        command("import_editions", *paths, "--work", "禮運")


@pytest.mark.parametrize(
    "names",
    ["卷首 卷一 卷二上 卷二下 卷三 卷十 卷十一 卷廿", "卷上 卷中 卷下", "甲集 乙集 丙集", "卷2 卷３ 卷10"],
)
def test_the_juan_of_a_witness_are_in_the_order_of_their_numbers(names, tmp_path):
    graphs = dict(zip(names.split(), "天地玄黃宇宙洪荒", strict=False))
    for name, graph in graphs.items():
        (tmp_path / f"{name}.txt").write_text(graph, encoding="utf-8")
    [found] = read_editions(*sorted(tmp_path.glob("*.txt")), work="W", witness="甲")
    assert list(found.text.graphs()) == list(graphs.values())
