from django.utils.translation import gettext_lazy as _

from corpus.search.indexing import update_index
from jobs.kinds import job_kind
from jobs.reporter import Reporter


@job_kind("update_index", _("Update the search index"))
def update(reporter: Reporter) -> dict[str, int]:
    return update_index(reporter.progress)
