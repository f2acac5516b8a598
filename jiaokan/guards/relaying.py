"""A costly request is passed whole to a worker, which answers it as the web process would have."""

import io
import json
import time
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import is_valid_path
from django.utils import translation

from common.files.replacing import replace
from common.reporter import Reporter
from jiaokan.views.refusals import throttled
from jobs.services import aside
from jobs.services.allowance import TooManyJobs
from jobs.services.prepared import ABANDONED_SECONDS

QUICK_SECONDS = 0.3
"""A download that is streamed for longer than this is begun again by a worker."""
READ_BY_POST = ["api-parallels", "api-job-cancel", "api-job-retry"]
"""The last two answer with a finished job, and leave it as it is."""
FORM = "application/x-www-form-urlencoded"


class RelayingMiddleware:
    """For views that call `hand_over`, and long downloads. They run twice, so only if they just read."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD") and _route_of(request) not in READ_BY_POST:
            return self.get_response(request)
        if request.content_type == "application/json":
            request.body  # noqa: B018  # Kept, since the API's views would use it up.
        started = time.thread_time()
        with aside.handing_over(True):
            response = self.get_response(request)
        if not (aside.is_served() and type(response) is StreamingHttpResponse):
            return response
        pieces = []
        for piece in response:
            pieces.append(piece)
            if time.thread_time() - started > QUICK_SECONDS:
                # On SQLite its open cursor would hide the worker's progress, and forbid any write.
                response.close()
                return self._from_a_worker(request)
        response.streaming_content = pieces
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        return self._from_a_worker(request) if isinstance(error, aside.HandedOver) else None

    def _from_a_worker(self, request: HttpRequest) -> HttpResponseBase:
        with aside.handing_over(False):
            return _relayed(request) or self.get_response(request)


def _route_of(request: HttpRequest) -> str | None:
    return route.url_name if (route := is_valid_path(request.path_info)) else None


def _path(name: str, suffix: str) -> Path:
    return settings.JIAOKAN_HOME / "cache" / "relayed" / f"{name}.{suffix}"


class _ReadOnce(io.BufferedReader):
    def close(self) -> None:
        super().close()
        Path(self.name).unlink(missing_ok=True)


def _relayed(request: HttpRequest) -> HttpResponseBase | None:
    """None if no worker answered. The request goes by a file, so that its cookies are in no job's row."""
    environ = {key: value for key, value in request.META.items() if isinstance(value, str | bool)}
    # Django has decoded these in place, and WSGI gives bytes as Latin-1.
    environ |= {key: request.META[key].encode().decode("latin-1") for key in ("PATH_INFO", "SCRIPT_NAME")}
    if request.content_type == "application/json":
        body = request.body.decode("latin-1")
    else:
        body, environ["CONTENT_TYPE"] = request.POST.urlencode(), FORM
    asked = _path(name := uuid.uuid4().hex, "request")
    try:
        _tidy(asked.parent)
        asked.write_text(json.dumps([environ, body]), encoding="ascii")
        aside.have_done("answer_request", {"name": name})
        file = _ReadOnce(io.FileIO(_path(name, "answer")))
    except TooManyJobs as error:
        return throttled(request, error.translated(translation.gettext), int(error.values["minutes"]))
    except OSError:
        return None
    finally:
        with suppress(OSError):
            asked.unlink()
    status, headers, cookies = json.loads(file.readline())
    response = FileResponse(file, status=status)
    del response["Content-Disposition"]
    for header, value in headers.items():
        response[header] = value
    for cookie in cookies:
        response.cookies.load(cookie)
    return response


def _tidy(folder: Path) -> None:
    """Of what a process left as it died."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()


def answer(reporter: Reporter, name: str) -> None:
    """Through all the middleware, so that the worker knows who asks, and in what language."""
    from jiaokan.wsgi import application

    try:
        environ, body = json.loads(_path(name, "request").read_bytes())
    except FileNotFoundError:  # The web process has stopped waiting.
        return
    stream: dict[str, Any] = {"wsgi.input": io.BytesIO(body.encode("latin-1")), "CONTENT_LENGTH": len(body)}
    draft = _path(name, uuid.uuid4().hex)
    with translation.override(translation.get_language()):
        response = application.get_response(application.request_class(environ | stream))
        with closing(response), draft.open("wb") as file:
            cookies = [cookie.OutputString() for cookie in response.cookies.values()]
            file.write(json.dumps([response.status_code, dict(response.items()), cookies]).encode() + b"\n")
            file.writelines(response)
    replace(draft, _path(name, "answer"))
