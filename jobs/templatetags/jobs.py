from django import template
from django.http import HttpRequest

from jobs.access import may_manage
from jobs.models import Job

register = template.Library()


@register.filter
def managed_by(job: Job, request: HttpRequest) -> bool:
    return may_manage(request, job)
