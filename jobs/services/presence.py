"""A worker's background thread: say that the worker is alive, and sweep."""

import logging
import socket
import sqlite3
import threading
from contextlib import closing, suppress
from typing import Any
from urllib.parse import unquote

from celery.signals import worker_ready, worker_shutdown, worker_shutting_down
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.backends.signals import connection_created
from django.db.models.functions import Now
from django.dispatch import receiver

from jobs.models import Worker
from jobs.services.attempt import shutting_down
from jobs.services.delivery import has_had_no_message
from jobs.services.sweep import sweep

log = logging.getLogger(__name__)


def worker_name(process: int | str) -> str:
    return f"{process}@{socket.gethostname()}"


@receiver(connection_created)
def _have_silence_noticed(connection: Any, **signal: Any) -> None:
    """Otherwise the transaction of a worker that is cut off would lock its job's row for hours."""
    if connection.vendor == "postgresql":
        own = connection.settings_dict["OPTIONS"]
        connection.connection.execute(
            f"SET tcp_keepalives_idle = {int(own['keepalives_idle'])};"
            f"SET tcp_keepalives_interval = {int(own['keepalives_interval'])};"
            f"SET tcp_user_timeout = {int(own['tcp_user_timeout'])}"
        )


@worker_ready.connect
def _start(sender: Any, **kwargs: Any) -> None:
    lanes = sorted(sender.app.amqp.queues.consume_from)
    threading.Thread(target=_attend, args=(sender.hostname, lanes), daemon=True).start()


@worker_shutting_down.connect
def _stop_working(**kwargs: Any) -> None:
    shutting_down.set()


@worker_shutdown.connect
def _leave(sender: Any, **kwargs: Any) -> None:
    with suppress(DatabaseError):
        Worker.objects.filter(name=sender.hostname).delete()


def _attend(name: str, lanes: list[str]) -> None:
    while not shutting_down.is_set():
        try:
            Worker.objects.update_or_create(name=name, defaults={"lanes": lanes, "seen_at": Now()})
            sweep(lanes if has_had_no_message() else ())
            _drop_delivered_messages()
        except Exception as error:  # Whatever is down may come back, and this thread must be there for it.
            log.warning("The sweep failed, and will be tried again: %s", error)
            connection.close()
        shutting_down.wait(settings.JIAOKAN_LEASE_SECONDS / 20)


def _drop_delivered_messages() -> None:
    """The embedded broker only hides them."""
    if unquote(settings.CELERY_BROKER_URL).endswith(str(settings.JIAOKAN_BROKER_FILE)):
        with closing(sqlite3.connect(settings.JIAOKAN_BROKER_FILE)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
