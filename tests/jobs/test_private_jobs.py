import pytest
from django.test import Client
from rest_framework.authtoken.models import Token

from jobs.models import Job

TEXT = "其萬年子子孫孫永□用"


@pytest.fixture
def job(client, db):
    return client.post("/api/v1/restorations/", {"text": TEXT}).json()["id"]


def test_it_is_listed_to_its_submitter_alone(client, admin_client, job):
    assert job in client.get("/jobs/").text
    for other in (Client(), admin_client):
        for url in ("/jobs/", "/api/v1/jobs/", "/admin/jobs/job/", "/status/"):
            assert job not in other.get(url).text


def test_the_link_lets_one_read_but_only_the_submitter_delete(client, job):
    stranger = Client()
    assert stranger.get(f"/api/v1/jobs/{job}/").status_code == 200
    assert stranger.delete(f"/api/v1/jobs/{job}/").status_code == 401
    assert stranger.post(f"/jobs/{job}/delete/").status_code == 403
    client.post(f"/jobs/{job}/delete/")
    assert not Job.objects.exists()


def test_a_waiting_job_says_when_no_worker_runs(client, job):
    assert "No worker is running" in client.get(f"/jobs/{job}/").text


def test_the_hourly_limit_outlives_cookies_and_deletion(settings, staff_client):
    settings.JIAOKAN_JOBS_PER_HOUR = 2
    for _ in range(3):
        Job.objects.all().delete()
        response = Client().post("/api/v1/restorations/", {"text": TEXT}, HTTP_X_FORWARDED_FOR=f"192.0.2.{_}")
    assert (response.status_code, response.json()["error"]["code"]) == (429, "throttled")
    assert staff_client.post("/api/v1/restorations/", {"text": TEXT}).status_code == 202


def test_an_account_keeps_its_history_through_its_token(client, django_user_model):
    client.force_login(django_user_model.objects.create_user("reader"))
    client.post("/account/token/")
    program = Client(headers={"Authorization": f"Token {Token.objects.get().key}"})
    job = program.post("/api/v1/restorations/", {"text": TEXT}).json()["id"]
    assert job in client.get("/jobs/?mine=1").text
    client.post("/account/token/", {"revoke": ""})
    assert program.get("/api/v1/jobs/").status_code == 401
