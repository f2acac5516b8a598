"""The data that a first start loads, part by part, with a made-up sample for what cannot be had."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.http import HttpRequest

from common.errors import BadInput
from common.reporter import Reporter
from corpus.dictionaries.services import starter as dictionaries
from corpus.editions.services import sample
from corpus.editions.services import starter as editions
from corpus.engine.encoder.installed import has_torch
from corpus.glosses.services import tables as glosses
from corpus.lexicon import services as lexicon
from jobs.models import Job
from jobs.services.submitting import submit
from restoration import starter as inscriptions
from tagging.services import starter as treebanks
from variants.probes.tasks import submit_unprobed
from variants.profiles.services.collating import collate_all


class Part(NamedTuple):
    load: Callable[[Reporter], object]
    load_sample: Callable[[Reporter], object] | None = None
    rests_on: tuple[str, ...] = ()
    """It is computed from these, so it is not loaded until they are."""
    needs_torch: bool = False

    @property
    def is_possible(self) -> bool:
        return not self.needs_torch or has_torch()


PARTS = {
    "editions": Part(editions.load, sample.load),
    "dictionaries": Part(dictionaries.load),
    "lexicon": Part(lexicon.load),
    "inscriptions": Part(inscriptions.load, inscriptions.load_sample),
    "restorer": Part(inscriptions.train_ranker, rests_on=("inscriptions",), needs_torch=True),
    "glosses": Part(glosses.load),
    "profiles": Part(collate_all, rests_on=("editions", "dictionaries", "lexicon")),
    "treebanks": Part(treebanks.load, treebanks.load_sample),
    "probes": Part(submit_unprobed, rests_on=("editions",), needs_torch=True),
    # Last, so that the machine is quiet when it is timed. On a GPU it holds the model worker longest.
    "tuning": Part(inscriptions.time_tuning, rests_on=("inscriptions",), needs_torch=True),
}


def latest_job() -> Job | None:
    return Job.objects.filter(kind="starter").first()


def load(reporter: Reporter, loaded: Sequence[str] = ()) -> dict[str, Any]:
    """A part that has been `loaded` is left alone, since people may have changed or deleted what it gave."""
    problems: dict[str, BadInput] = {}
    loaded = list(reporter.checkpoint.get("loaded", loaded))
    for name, part in PARTS.items():
        reporter.save_checkpoint(loaded=loaded)
        if name in loaded or not part.is_possible:
            continue
        try:
            part.load(reporter)
        except BadInput as error:
            problems[name] = error
            if part.load_sample:
                part.load_sample(reporter)
        else:
            loaded += [name] * problems.keys().isdisjoint(part.rests_on)
    reporter.save_checkpoint(loaded=loaded, without_torch=not has_torch())
    return {
        "problems": {name: str(error) for name, error in problems.items()},
        "causes": {name: [error.template, error.values] for name, error in problems.items()},
    }


def submit_if_needed(request: HttpRequest | None = None) -> None:
    job = latest_job()
    if job is None:
        submit("starter", request=request)
    elif job.state == Job.State.FAILED or (job.result and (job.result["problems"] or _torch_has_come(job))):
        submit("starter", {"loaded": _loaded_by(job)}, request=request)


def _torch_has_come(job: Job) -> bool:
    return bool(job.checkpoint.get("without_torch")) and has_torch()


def _loaded_by(job: Job) -> list[str]:
    if "loaded" in job.checkpoint or not job.result:
        return job.checkpoint.get("loaded", [])
    failed = job.result["problems"].keys()
    return [name for name, part in PARTS.items() if failed.isdisjoint([name, *part.rests_on])]
