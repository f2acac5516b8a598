from django.utils.translation import gettext_lazy as _

from jiaokan.guards import relaying
from jiaokan.services import starter
from jobs.kinds import job_kind

job_kind("starter", _("Load the starter corpus"), template="site/starter_report.html", gives_way=True)(
    starter.load
)
job_kind("answer_request", _("Prepare a large page or download"))(relaying.answer)
