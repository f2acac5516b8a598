"""Where PyTorch cannot be had, all else works, and what needs it says so."""

import os
import subprocess
import sys

import pytest
from django.core.management import CommandError

from common.errors import BadInput
from corpus.engine.encoder import installed
from jiaokan.services import starter
from jiaokan.settings import ASSETS
from jobs.models import Job

EVERY_OTHER_MODULE = """
import importlib, pathlib, sys, django
from importlib.machinery import PathFinder

find, absent = PathFinder.find_spec, ("torch", "transformers", "huggingface_hub")
PathFinder.find_spec = lambda name, *rest: None if name in absent else find(name, *rest)
django.setup()
for package in ("jiaokan", "common", "jobs", "corpus", "variants", "restoration", "tagging"):
    for file in pathlib.Path(package).rglob("*.py"):
        if "engine" not in file.parts:
            importlib.import_module(".".join(file.with_suffix("").parts).removesuffix(".__init__"))
print("imported")
"""


@pytest.fixture
def no_torch(monkeypatch):
    monkeypatch.setattr(installed, "PACKAGES", ("a_package_that_is_absent",))


def test_every_page_service_job_and_command_loads_without_it():
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "jiaokan.settings"}
    script = [sys.executable, "-c", EVERY_OTHER_MODULE]
    assert subprocess.check_output(script, cwd=ASSETS, env=env, text=True) == "imported\n"


def test_what_needs_it_says_so(no_torch, run_jobs, command, staff_client):
    starter.submit_if_needed()
    assert {job.state for job in run_jobs()} == {"done"}
    for line in ("probe", "train_restorer --preset counts", "train_tagger --treebank sample --model encoder"):
        with pytest.raises(CommandError, match="needs PyTorch"):
            command(*line.split())
    assert "PyTorch is not installed" in staff_client.get("/status/").text


def test_the_starter_leaves_it_out_until_it_is_installed(no_torch, monkeypatch, run_jobs):
    calls = []
    monkeypatch.setattr(starter, "PARTS", {"model": starter.Part(calls.append, needs_torch=True)})
    for packages, runs in [(installed.PACKAGES, 0)] * 2 + [(("torch",), 1)] * 2:
        monkeypatch.setattr(installed, "PACKAGES", packages)
        starter.submit_if_needed()
        run_jobs()
        assert len(calls) == runs
    assert [job.result["problems"] for job in Job.objects.all()] == [{}] * 2


def test_one_that_does_not_load_is_named(monkeypatch):
    def fail(name):
        raise OSError("Error loading c10.dll")

    monkeypatch.setattr(installed, "import_module", fail)
    with pytest.raises(BadInput, match=r"c10\.dll"):
        installed.require_torch()
