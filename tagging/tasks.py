from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from common.errors import BadInput
from common.reporter import Reporter
from jobs.kinds import job_kind
from jobs.models import Job
from jobs.services import allowance, uploads
from jobs.services.submitting import submit, submit_private
from tagging.models import Tagger
from tagging.services import limits
from tagging.services.experiments import prepare, run_experiments
from tagging.services.importing import checked_name, import_treebank
from tagging.services.serving import evaluate_file, find_tagger, tag_text
from tagging.services.training import Order, train_tagger

TAGGING_KINDS = ("tag", "tag_book")


job_kind("tag", _("Tag a text"), queue="interactive", uses_model=True, page="tagged")(tag_text)
job_kind("tag_book", _("Tag a book"), uses_model=True, page="tagged", for_visitors=True)(tag_text)


def limit_for(request: HttpRequest) -> int:
    return limits.STAFF_LIMIT if request.user.is_staff else limits.VISITOR_LIMIT


def submit_tagging(
    request: HttpRequest,
    text: str = "",
    file: UploadedFile | None = None,
    encoding: str = "utf-8",
    tagger: int | None = None,
    map_variants: bool = True,
) -> Job:
    """Anything longer than a visitor may send goes to the batch queue, so that no reader waits behind it."""
    allowance.spend(request)
    text = limits.text_to_tag(text, file, encoding, limit_for(request))
    params = {"text": text, "tagger": find_tagger(tagger).pk, "map_variants": map_variants}
    kind = "tag" if len(text) <= limits.VISITOR_LIMIT else "tag_book"
    return submit_private(
        request, kind, params, subject=str(file.name) if file else "".join(text.split())[:12]
    )


def result_of(job: Job) -> dict[str, Any]:
    if job.state != Job.State.DONE:
        raise BadInput("This text has not been tagged yet.")
    return job.result


@job_kind("import_treebank", _("Import a treebank"), template="tagging/import_report.html")
def import_uploaded(reporter: Reporter, upload: str, older: int, **options: Any) -> dict[str, Any]:
    paths = uploads.stashed(upload)
    return import_treebank(reporter, paths[older:], older=paths[:older], **options)


def submit_import(
    request: HttpRequest,
    files: Sequence[UploadedFile],
    name: str,
    older: Sequence[UploadedFile] = (),
    **options: Any,
) -> Job:
    params = {
        "name": checked_name(name),
        "upload": uploads.stash([*older, *files]),
        "older": len(older),
        **options,
    }
    return submit("import_treebank", params, subject=name, request=request)


@job_kind("train_tagger", _("Train a tagger"), template="tagging/training_report.html", gives_way=True)
@job_kind(
    "train_encoder_tagger",
    _("Train a tagger on the encoder"),
    uses_model=True,
    template="tagging/training_report.html",
)
def train(reporter: Reporter, **order: Any) -> dict[str, Any]:
    tagger = train_tagger(reporter, Order(**order))
    return {"id": tagger.pk, "held_out": tagger.held_out, "serves": tagger.serves}


def submit_training(order: Order, request: HttpRequest | None = None) -> Job:
    order.treebanks()
    kind = "train_encoder_tagger" if order.model == Tagger.Kind.ENCODER else "train_tagger"
    return submit(kind, asdict(order), subject=order.treebank, request=request)


def training_jobs() -> QuerySet[Job]:
    """Those that are waiting or running."""
    return Job.objects.filter(kind__in=["train_tagger", "train_encoder_tagger"], state__in=Job.ACTIVE)


@job_kind("evaluate_tagger", _("Evaluate a tagger"), uses_model=True, template="tagging/evaluation.html")
def evaluate_uploaded(reporter: Reporter, upload: str, **options: Any) -> dict[str, Any]:
    return evaluate_file(reporter, uploads.stashed(upload)[0], **options)


def submit_evaluation(request: HttpRequest, file: UploadedFile, **options: Any) -> Job:
    params = {"upload": uploads.stash([file]), **options}
    return submit("evaluate_tagger", params, subject=str(file.name), request=request)


@job_kind("tagging_experiments", _("Run the tagging experiments"), template="tagging/experiments_report.html")
def experiments(reporter: Reporter, **options: Any) -> dict[str, Any]:
    return {"id": run_experiments(reporter, *prepare(**options)).pk}


def submit_experiments(request: HttpRequest, **options: Any) -> Job:
    archaic, *_ = prepare(**options)
    return submit("tagging_experiments", options, subject=archaic.name, request=request)
