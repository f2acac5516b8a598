from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from common.reporter import Reporter
from jobs.kinds import job_kind
from jobs.models import Job
from jobs.services import allowance
from jobs.services.submitting import submit_private
from restoration.workbench.services import drafts, restoring


@job_kind("restore", _("Restore an inscription"), queue="interactive", uses_model=True, page="restoration")
def restore(reporter: Reporter, **params: Any) -> dict[str, Any]:
    return restoring.restore(**params, progress=reporter.progress)


@job_kind("restore_file", _("Restore a file"), queue="interactive", uses_model=True, page="restoration")
def restore_file(reporter: Reporter, texts: list[dict[str, Any]]) -> dict[str, Any]:
    result = restoring.restore_all(texts, reporter.progress, reporter.checkpoint)
    reporter.save_checkpoint(results=[])
    return result


def submit_restoration(
    request: HttpRequest,
    text: str,
    accepted: dict[str, str] | None = None,
    dynasty: str = "",
    label: str = "",
) -> Job:
    allowance.spend(request)
    draft = drafts.checked(text, accepted, dynasty, label)
    return submit_private(request, "restore", dict(draft), subject=drafts.subject_of(draft))


def submit_file(request: HttpRequest, file: UploadedFile, encoding: str = "utf-8") -> Job:
    allowance.spend(request)
    texts = restoring.texts_of(file.read(restoring.MAX_FILE_BYTES + 1), str(file.name), encoding)
    return submit_private(request, "restore_file", {"texts": texts}, subject=str(file.name))
