from datetime import timedelta

import lxml.html
import pytest
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from corpus.history.models import Decision
from jobs.models import Job
from jobs.services.attempt import claim
from jobs.services.sweep import sweep
from restoration.inscriptions.engine.tables.inscriptions import read_inscriptions
from restoration.workbench.services import restoring

TEXT = "龜叔作□鼎，永□用"


@pytest.fixture
def text_at(client, run_jobs):
    def export(address):
        run_jobs()
        return client.get(address, {"format": "text"}).text.splitlines()[1:-1]

    return export


@pytest.fixture
def draft(loaded, client, run_jobs):
    """With both readings accepted, one straight after the other."""
    address = client.post("/restore/", {"text": TEXT, "dynasty": "春秋", "label": "龜鼎"}).url
    for gap, reading in ((1, "旅"), (2, "保")):
        assert client.post(f"{address}accept/", {"gap": gap, "reading": reading}).url.startswith(address)
    run_jobs()
    return address


def edit_form(client, address):
    """(everything that a browser would send, the values of it that can be seen)"""
    [form] = lxml.html.fromstring(client.get(f"{address}edit/").text).xpath("//main//form")
    values = {name: value.strip() for name, value in form.form_values()}
    hidden = form.xpath(".//input[@type='hidden']/@name")
    return values, {value for name, value in values.items() if name not in hidden}


def private_data():
    return serializers.serialize("json", [*Job.objects.all(), *Decision.objects.all()], ensure_ascii=False)


def test_editing_shows_and_keeps_the_readings_label_and_dynasty(draft, client, text_at):
    form, visible = edit_form(client, draft)
    assert visible == {TEXT, "旅", "保", "春秋", "龜鼎"}
    assert client.post(f"{draft}edit/", form | {"text": "唯八月初□，" + TEXT}).url == draft
    assert text_at(draft) == ["龜鼎\t唯八月初[吉(?)]，龜叔作[旅]鼎，永[保]用"]
    assert Job.objects.get().params["dynasty"] == "春秋"


def test_a_reading_goes_only_when_it_is_cleared_or_typed_in(draft, client, text_at):
    form, _ = edit_form(client, draft)
    refused = client.post(f"{draft}edit/", form | {"text": "龜叔作鼎，永□用"})
    assert refused.status_code == 400 and "reading 旅 is no longer" in refused.text
    assert "龜叔作鼎，永□用</textarea>" in refused.text
    client.post(f"{draft}edit/", form | {"text": "龜叔作旅鼎，永□用"})
    assert text_at(draft) == ["龜鼎\t龜叔作旅鼎，永[保]用"]
    client.post(f"{draft}edit/", form | {"reading_2": ""})
    assert text_at(draft) == ["龜鼎\t龜叔作[旅]鼎，永[寶(?)]用"]


def test_a_page_from_before_an_edit_accepts_nothing(draft, client):
    seen = client.get(draft).context["seen"]
    client.post(f"{draft}edit/", edit_form(client, draft)[0] | {"text": "□" + TEXT})
    assert (
        "meanwhile"
        in client.post(f"{draft}accept/", {"gap": 1, "reading": "寶", "seen": seen}, follow=True).text
    )
    assert Job.objects.get().params["accepted"] == {"2": "旅", "3": "保"}


def test_undoing_goes_back_step_by_step_and_loses_nothing(draft, client, text_at):
    for accepted in ({"1": "旅"}, {}):
        client.post(f"{draft}undo/")
        assert Job.objects.get().params["accepted"] == accepted
    assert client.post(f"{draft}undo/").status_code == 400
    text_at(draft)
    page = client.get(draft)
    assert "History: 4 changes" in page.text and "Accepted 保 for gap 2" in page.text
    client.post(f"{draft}undo/", {"entry": page.context["history"][2].pk})
    assert text_at(draft) == ["龜鼎\t龜叔作[旅]鼎，永[保]用"]


def test_whoever_has_only_the_link_changes_a_copy(draft, staff_client, text_at):
    before = text_at(draft)
    for other in (Client(), staff_client):
        page = other.get(draft).text
        assert "Edit a copy" in page and "History:" not in page
        assert other.post(f"{draft}undo/").status_code == 403
        form, visible = edit_form(other, draft)
        assert visible == {TEXT, "旅", "保", "春秋", "龜鼎"}
        assert text_at(other.post(f"{draft}edit/", form | {"label": "mine"}).url) == [
            "mine\t龜叔作[旅]鼎，永[保]用"
        ]
        copy = other.post(f"{draft}accept/", {"gap": 1, "reading": "尊"}).url
        assert text_at(copy) == ["龜鼎\t龜叔作[尊]鼎，永[保]用"]
    assert Client().post(f"{draft}delete/").status_code == 403
    assert text_at(draft) == before


def test_a_copy_of_an_inscription_shows_its_label(loaded, client):
    page = lxml.html.fromstring(client.get("/restore/?inscription=sample-1").text)
    assert page.xpath("//input[@name='label'][@type='text']/@value") == ["sample 1"]


def test_a_worker_on_the_earlier_draft_stores_nothing(loaded, client, text_at):
    address = client.post("/restore/", {"text": "永□用"}).url
    attempt = claim(Job.objects.get().pk, "slow")
    client.post(f"{address}accept/", {"gap": 1, "reading": "保"})
    attempt.end(Job.State.DONE, result=restoring.restore("永□用"))
    assert text_at(address) == ["永[保]用"]


def test_a_files_export_has_its_readings(loaded, client, run_jobs, text_at, monkeypatch):
    file = SimpleUploadedFile("mine.txt", "永□用\n初□丁亥\n作□鼎\n".encode())
    address = client.post("/restore/", {"file": file, "encoding": "utf-8"}).url
    run_jobs()
    restored, restore = [], restoring.restore
    monkeypatch.setattr(restoring, "restore", lambda **it: restored.append(it["label"]) or restore(**it))
    for number, reading in ((1, "保"), (3, "旅")):
        client.post(f"{address}{number}/accept/", {"gap": 1, "reading": reading})
    assert text_at(address) == ["1\t永[保]用", "2\t初[吉(?)]丁亥", "3\t作[旅]鼎"]
    assert restored == ["1", "3"]
    assert ">旅</supplied>" in client.get(address, {"format": "epidoc"}).text
    client.post(f"{address}1/undo/")
    assert text_at(address)[::2] == ["1\t永[寶(?)]用", "3\t作[旅]鼎"]
    assert [client.get(f"{address}{number}/edit/").status_code for number in (0, 3, 4)] == [404, 200, 404]


def test_deleting_removes_every_copy_of_the_text(draft, client):
    client.post("/api/v1/restorations/", {"text": TEXT, "accepted": {"1": "寶"}}, "application/json")
    client.post("/api/v1/datings/", {"text": TEXT})
    client.post(f"{draft}edit/", edit_form(client, draft)[0] | {"text": TEXT + "之"})
    other = client.post("/restore/", {"text": "永□用"}).url
    asked = client.get(f"{draft}delete/").text
    assert "of 3 changes" in asked and asked.count("Your copy of the same text") == 2
    assert "龜" in private_data()
    client.post(f"{draft}delete/")
    assert "龜" not in private_data()
    assert Job.objects.get().get_absolute_url() == other


def test_a_visitors_draft_expires_with_its_history(draft, client, settings):
    settings.JIAOKAN_VISITOR_DAYS = 7
    assert "will delete this result" in client.get(draft).text
    Job.objects.update(finished_at=timezone.now() - timedelta(days=8))
    sweep()
    assert "龜" not in private_data()


def test_signing_in_adopts_the_draft(draft, client, editor):
    editor.set_password("a long secret")
    editor.save()
    client.post(reverse("login"), {"username": "scholar", "password": "a long secret"})
    (elsewhere := Client()).force_login(editor)
    assert elsewhere.post(f"{draft}undo/").url == draft
    assert Job.objects.get().params["accepted"] == {"1": "旅"}


@pytest.mark.parametrize("label", ["", "龜鼎"])
def test_a_text_export_with_line_breaks_reads_back_as_one_text(loaded, client, text_at, label):
    address = client.post("/restore/", {"text": "龜叔作鼎\r\n#其萬年\r\n\r\n永□用", "label": label}).url
    (record,) = read_inscriptions("\n".join(text_at(address)).encode(), "export.txt")
    assert (record.name, record.text) == (label, "龜叔作鼎\n#其萬年\n\n永[寶(?)]用")
