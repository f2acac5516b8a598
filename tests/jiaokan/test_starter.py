import lxml.html
import pytest

from common.errors import BadInput
from common.reporter import Reporter
from corpus.editions.models import Work
from corpus.editions.services import starter as editions
from jiaokan.services import starter
from jobs.models import Job
from restoration.inscriptions.models import Inscription
from variants.profiles.models import Profile


@pytest.fixture
def offline(run_jobs):
    starter.submit_if_needed()
    run_jobs()


def test_with_no_sources_it_says_so_and_loads_the_sample(client, offline):
    home = client.get("/").text
    assert "could not be loaded" in home
    assert "start Jiaokan again" in home
    assert {profile.source for profile in Profile.objects.all()} >= {"厯", "彊", "爲"}
    assert Inscription.objects.filter(is_sample=True).count() >= 36


def test_the_sample_is_marked_wherever_it_appears(client, offline):
    work = Work.objects.get()
    alignment = work.alignments.get()
    for url in (
        "/",
        "/works/",
        work.get_absolute_url(),
        alignment.base.passage_url(0),
        alignment.compare_url(0, 1),
        "/profiles/",
        Profile.objects.first().get_absolute_url(),
        "/characters/彊/",
        "/search/?q=彊",
        "/parallels/?text=君子曰學不可以已自彊之謂也",
        "/inscriptions/",
        Inscription.objects.first().get_absolute_url(),
        "/glyphs/",
    ):
        page = lxml.html.fromstring(client.get(url, follow=True).text)
        assert "not for citation" in "".join(page.xpath("//main//text()[not(ancestor::*[@hidden])]")), url


def test_an_incomplete_start_is_tried_again_and_a_complete_one_is_not(offline):
    waiting = Job.objects.filter(kind="starter", state="queued")
    Job.objects.update(result={"problems": {}})
    starter.submit_if_needed()
    assert not waiting.exists()
    Job.objects.update(result={"problems": {"editions": "unreachable"}})
    starter.submit_if_needed()
    assert waiting.count() == 1


@pytest.mark.parametrize("by_button", [False, True])
def test_a_second_try_leaves_alone_what_was_loaded(monkeypatch, run_jobs, staff_client, by_button):
    calls = []

    def part(name, **more):
        def load(reporter):
            calls.append(name)
            if calls == ["texts", "bronzes"]:
                raise BadInput("unreachable")

        return starter.Part(load, **more)

    parts = {"texts": part("texts"), "bronzes": part("bronzes"), "model": part("model", rests_on=["bronzes"])}
    monkeypatch.setattr(starter, "PARTS", parts)
    for _ in range(3):
        staff_client.post("/starter/") if by_button else starter.submit_if_needed()
        run_jobs()
    assert calls == ["texts", "bronzes", "model", "bronzes", "model"]


def test_what_could_not_be_loaded_is_told_in_the_readers_language(monkeypatch, run_jobs, client):
    def load(reporter):
        raise BadInput("The folder named by JIAOKAN_SOURCES has no {name}.", name="bird")

    monkeypatch.setattr(starter, "PARTS", {"inscriptions": starter.Part(load)})
    starter.submit_if_needed()
    run_jobs()
    assert "資料夾中沒有 bird" in client.get("/", headers={"Accept-Language": "zh-TW"}).text


def test_a_sample_inscription_does_not_mark_the_real_ones_as_made_up(db, client):
    Inscription.objects.create(slug="sample", text="榆仲作寶簋", is_sample=True)
    assert all("model-written sample" in client.get(url).text for url in ("/", "/inscriptions/"))
    Inscription.objects.create(slug="real", text="伯作寶鼎")
    assert not any("model-written sample" in client.get(url).text for url in ("/", "/inscriptions/"))
    assert "made up, not for citation" in client.get("/inscriptions/").text


def test_the_starter_leaves_a_witness_that_is_already_here(sources, make_edition, monkeypatch):
    monkeypatch.setattr(editions, "STARTER_WORKS", ["KR2k0001"])
    monkeypatch.setattr(editions, "CLASSICS", [])
    make_edition("三輔黃圖", work="KR2k0001", witness="SBCK")
    editions.load(Reporter())
    assert [edition.length < 5 for edition in Work.objects.get(pk="KR2k0001").editions.all()] == [True, False]


def test_real_data_replaces_the_sample(client, offline, sources, command):
    command("download", "KR3a0002", "inscriptions", "profiles")
    command("collate", "KR3a0002")
    assert "not for citation" not in client.get("/").text
    (profile,) = [
        row for row in command("profiles") if row["source"] == "彊" and row["source_witness"] == "WYG"
    ]
    assert profile["targets"] == pytest.approx({"彊": 91, "強": 66}, abs=3)
    assert command("restore", "其萬年子子孫孫永□用")["gaps"][0]["candidates"][0]["text"] == "寶"
