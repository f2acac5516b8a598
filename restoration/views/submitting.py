from collections.abc import Callable

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext

from jobs.errors import BadInput
from jobs.models import Job


def submitted(request: HttpRequest, form: forms.Form, submit: Callable[..., Job]) -> Job | None:
    """The job that a form asks for. If there is none, the form says why."""
    if form.is_valid():
        try:
            return submit(request, **form.cleaned_data)
        except BadInput as error:
            form.add_error(None, error.translated(gettext))
    return None
