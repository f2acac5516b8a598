"""The production WSGI server."""

import ctypes
import gc
import platform
import socket
import sys
import threading
import time
from contextlib import closing, suppress
from typing import Any

import waitress
from django.conf import settings
from django.core.signals import request_finished
from django.db import DatabaseError, connection
from django.dispatch import receiver

from common.errors import BadInput
from corpus.dictionaries.services.lookup import variants_digest
from corpus.glosses.services.tables import dictionaries
from corpus.lexicon.services import lexicon
from corpus.search.services.library import open_library
from jiaokan.wsgi import application
from jobs.services import aside
from jobs.services.uploads import MAX_STAFF_UPLOAD_BYTES

DEFAULT_PORT = 8000
LULL_SECONDS = 2
_MOST_PUT_OFF = 30
_M_ARENA_MAX = -8
_answered = threading.Event()


def listen(host: str, port: int | None) -> socket.socket:
    """With no port named, the default one if it is free, and otherwise any."""
    host = host.removeprefix("[").removesuffix("]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both = host == "::" and socket.has_dualstack_ipv6()
    for candidate in (DEFAULT_PORT, 0) if port is None else (port,):
        try:
            return socket.create_server((host, candidate), family=family, dualstack_ipv6=takes_both)
        except (OSError, OverflowError, TypeError) as error:  # The last is for a name that is not a host's.
            cause = error
    shown = f"[{host}]" if ":" in host else host
    raise BadInput("Cannot listen on {host}:{port} ({cause}).", host=shown, port=port, cause=cause)


def _warm_up() -> None:
    """Load what the first searches would all wait for, and spare the collector from walking it again."""
    with closing(connection), suppress(DatabaseError, OSError):
        variants_digest()
        lexicon().unpack()
        dictionaries().unpack()
        open_library().counterparts()
    gc.collect()
    gc.freeze()
    _answered.set()


def _give_back_memory(libc: ctypes.CDLL | None) -> None:
    """A page's arrays hang on its templates' cycles, and glibc keeps what is freed unless it is asked."""
    while True:
        _answered.wait()
        # Collecting holds up every thread, so it waits a while for a lull.
        for _ in range(_MOST_PUT_OFF):
            _answered.clear()
            time.sleep(LULL_SECONDS)
            if not _answered.is_set():
                break
        gc.collect()
        if libc:
            libc.malloc_trim(0)


@receiver(request_finished)
def _note_answer(**signal: Any) -> None:
    _answered.set()


def web_server(listener: socket.socket, threads: int = 6) -> Any:
    # After each query a thread waits this long for one that is setting a page. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    if libc:
        # A thread's own arena would keep all that its largest request took.
        libc.mallopt(_M_ARENA_MAX, 1)
    threading.Thread(target=_warm_up, daemon=True).start()
    threading.Thread(target=_give_back_memory, args=[libc], daemon=True).start()
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=threads,
        max_request_body_size=MAX_STAFF_UPLOAD_BYTES,
        # Django reads these headers, and only when the settings say that a proxy sets them.
        clear_untrusted_proxy_headers=not (settings.JIAOKAN_PROXIES or settings.SECURE_SSL_REDIRECT),
    )
    aside.pool.add_threads = lambda more: server.task_dispatcher.set_thread_count(threads + more)
    return server


def keep_address(address: str) -> None:
    """A laptop's port is whichever was free, and `sign_in` must name it."""
    (settings.JIAOKAN_HOME / "address").write_text(address)


def last_address() -> str:
    kept = settings.JIAOKAN_HOME / "address"
    return kept.read_text() if kept.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
