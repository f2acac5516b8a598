"""What every form that starts a job does."""

from collections.abc import Callable
from typing import Any

from django.forms import Form
from django.http import HttpRequest
from django.utils.translation import gettext

from jobs.errors import BadInput
from jobs.models import Job


def posted(request: HttpRequest) -> dict[str, Any]:
    """A form's arguments: bound to what was posted, if anything was."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


def submitted(form: Form, submit: Callable[..., Job], *arguments: object) -> Job | None:
    """The job made from the arguments and a valid form's fields. Otherwise the form holds the reason."""
    if form.is_valid():
        try:
            return submit(*arguments, **form.cleaned_data)
        except BadInput as error:
            form.add_error(None, error.translated(gettext))
    return None
