from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from jobs import uploads
from jobs.kinds import job_kind
from jobs.models import Job
from jobs.reporter import Reporter
from jobs.submitting import submit, submit_private
from restoration import importing, service
from restoration.damage import DamagedText


def _workbench(job: Job) -> str:
    return reverse("restoration", args=[job.pk])


@job_kind("import_inscriptions", _("Import inscriptions"), template="restoration/import_report.html")
def import_inscriptions(reporter: Reporter, upload: str, **options: str) -> dict[str, Any]:
    return importing.import_inscriptions(reporter, uploads.stashed(upload), **options)


@job_kind("import_glyph_net", _("Import a glyph net"), template="restoration/import_report.html")
def import_glyph_net(reporter: Reporter, upload: str, **options: str) -> dict[str, Any]:
    return importing.import_glyph_net(reporter, uploads.stashed(upload), **options)


@job_kind("restore", _("Restore an inscription"), queue="interactive", uses_model=True, url=_workbench)
def restore(reporter: Reporter, **params: Any) -> dict[str, Any]:
    return service.restore(**params, progress=reporter.progress)


@job_kind("restore_file", _("Restore a file"), queue="interactive", uses_model=True, url=_workbench)
def restore_file(reporter: Reporter, texts: list[dict[str, str]]) -> dict[str, Any]:
    return service.restore_all(texts, reporter.progress)


def submit_import(request: HttpRequest, kind: str, files: list[UploadedFile], **options: str) -> Job:
    subject = ", ".join(str(file.name) for file in files)
    return submit(kind, {"upload": uploads.stash(files), **options}, subject=subject, request=request)


def submit_restoration(
    request: HttpRequest,
    text: str,
    accepted: dict[str, str] | None = None,
    dynasty: str = "",
    label: str = "",
) -> Job:
    checked = DamagedText(text, accepted)
    accepted = {str(number): "".join(graphs) for number, graphs in checked.accepted.items()}
    params = {"text": text, "accepted": accepted, "dynasty": dynasty, "label": label}
    return submit_private(request, "restore", params, subject=label or text[:30])


def submit_file(request: HttpRequest, file: UploadedFile, encoding: str = "utf-8") -> Job:
    texts = service.texts_of(file.read(service.MAX_FILE_BYTES + 1), str(file.name), encoding)
    return submit_private(request, "restore_file", {"texts": texts}, subject=str(file.name))
