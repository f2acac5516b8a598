"""The Celery app. Its one task, in jobs.services.delivery, carries a job's id."""

import os
from typing import Any

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jiaokan.settings")

app = Celery("jiaokan", include=["jobs.services.delivery", "jobs.services.presence"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Web threads have no current app of their own.
app.set_default()


@app.on_after_configure.connect
def poll_often(source: Any, **signal: Any) -> None:
    """The embedded broker polls once a second, and rejects this as a transport option."""
    if source.broker_url.startswith("sqla+"):
        from kombu.transport.sqlalchemy import Transport  # SQLAlchemy takes 16 MB.

        Transport.polling_interval = 0.1
