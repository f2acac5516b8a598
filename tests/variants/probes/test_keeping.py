"""Verdicts, transfers and conventions outlast the collations that their profiles come from."""

from importlib import import_module

import pytest
from django.apps import apps

from corpus.collation.models import Alignment
from corpus.editions.models import Edition
from corpus.editions.services.works import delete_texts, losses
from jobs.models import Job
from tests.variants.calendars import witnesses
from variants.probes.models import Distinction, Probe, Transfer
from variants.profiles.models import WorkProfile

PLAIN, CAREFUL = witnesses(0)


@pytest.fixture
def probed(calendars, command):
    command("probe", "--context", 3, "--seed", 7)


def stored(client):
    return [client.get(f"/api/v1/{route}/").json() for route in ("probes", "transfers", "distinctions")]


def out_of_date(client):
    probes, transfers, distinctions = (answer["results"] for answer in stored(client))
    return (
        [row["work"] for row in probes if row["out_of_date"]],
        sum(row["out_of_date"] for row in transfers),
        sorted(row["convention"] for row in distinctions if row["out_of_date"]),
    )


def test_the_same_samples_keep_all_that_was_learnt(probed, command, client, make_edition, run_jobs):
    before = stored(client)
    # As the release stored them.
    Probe.objects.update(key="", verdict="", targets=[], counts={})
    Distinction.objects.update(learnt_from={})
    for step in import_module("variants.probes.migrations.0003_key_by_samples").Migration.operations:
        step.code(apps, None)
    Alignment.objects.all().delete()
    make_edition("學而時習之", work="unrelated")
    command("collate", "--all")
    assert stored(client) == before

    command("collate", "A", "--base", "Y")
    command("collate", "B", "--min-samples", 100)
    assert not WorkProfile.objects.filter(work="B").exists()
    assert Probe.objects.get(work="B").get_absolute_url() == "/works/B/"
    command("collate", "B", "--min-samples", 20)
    assert stored(client) == before

    make_edition(PLAIN[:1] + "子曰" + PLAIN[1:], work="A", witness="X")
    assert out_of_date(client) == (["A"], 2, ["A", "pooled"])
    assert [job.kind for job in run_jobs()] == ["collate"]
    assert stored(client) == before
    assert list(WorkProfile.objects.values_list("verdict", flat=True)) == ["meaningful", "meaningful", "none"]


@pytest.mark.parametrize(
    ("witness", "text"),
    [("X", PLAIN[:10] + "丙" + PLAIN[11:]), ("Y", CAREFUL.replace("暦", "歴", 1))],
    ids=["context", "form"],
)
def test_changed_samples_are_marked_and_queued(
    probed, command, client, make_edition, run_jobs, witness, text
):
    method, untouched = Probe.objects.get(work="A").method, Distinction.objects.get(work="B").pk
    make_edition(text, work="A", witness=witness)
    command("collate", "A")
    make_edition("學而時習之", work="unrelated")
    assert out_of_date(client) == (["A"], 2, ["A", "pooled"])
    [row] = client.get("/api/v1/work-profiles/?work=A").json()["results"]
    assert (row["verdict"], row["out_of_date"]) == ("meaningful", True)
    assert "The verdict is out of date" in client.get(row["page"]).text
    assert ["out of date" in client.get("/profiles/", {"work": work}).text for work in "AB"] == [True, False]
    assert client.get(f"/api/v1/probes/{Probe.objects.get(work='A').pk}/").json()["phrases"] == []
    assert Job.objects.filter(kind="probe").count() == 1

    client.post("/normalize/", {"text": "刀分切刈刊刎刑列厯法判別利刪刮到制"})
    Job.objects.filter(kind="probe").update(state="cancelled")
    assert "曆法" in client.get(f"/api/v1/jobs/{run_jobs()[-1].pk}/").json()["result"]["text"]
    Job.objects.filter(kind="probe").update(state="queued")
    assert [job.state for job in run_jobs()] == ["done"]
    assert out_of_date(client) == ([], 0, []) and Transfer.objects.count() == 2
    assert Probe.objects.get(work="A").method == method
    assert Distinction.objects.get(work="B").pk == untouched


def test_deleting_a_witness_names_its_losses_and_the_pooled_rule_is_learnt_again(probed, client, run_jobs):
    edition = Edition.objects.get(work="A", witness="X")
    assert {"The verdict of 1 probe.", "1 distinction that the normaliser learnt from it alone."} <= {
        *losses(edition)
    }
    delete_texts(edition)
    assert out_of_date(client) == ([], 0, ["pooled"]) and not Distinction.objects.filter(work="A").exists()
    assert [job.state for job in run_jobs()] == ["done"]
    assert [score["work"] for score in Distinction.objects.get(work=None, out_of_date=False).held_out] == [
        "B"
    ]
    delete_texts(Edition.objects.get(work="B", witness="Y"))
    assert not Distinction.objects.exists()
