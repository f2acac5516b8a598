from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from common.reporter import Reporter
from jobs.kinds import job_kind
from jobs.models import Job
from jobs.services import uploads
from jobs.services.submitting import submit
from restoration.inscriptions.services import glyph_net, importing


@job_kind("import_inscriptions", _("Import inscriptions"), template="restoration/import_report.html")
def import_inscriptions(reporter: Reporter, upload: str, **options: Any) -> dict[str, Any]:
    return importing.import_inscriptions(reporter, uploads.stashed(upload), **options)


@job_kind("import_glyph_net", _("Import a glyph net"), template="restoration/import_report.html")
def import_glyph_net(reporter: Reporter, upload: str, **options: Any) -> dict[str, Any]:
    return glyph_net.import_glyph_net(reporter, uploads.stashed(upload), **options)


def submit_import(request: HttpRequest, kind: str, files: list[UploadedFile], **options: Any) -> Job:
    subject = ", ".join(str(file.name) for file in files)
    return submit(kind, {"upload": uploads.stash(files), **options}, subject=subject, request=request)
