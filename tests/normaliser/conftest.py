from tests.probes.calendars import attentive_bert, calendars  # noqa: F401
