"""The site's settings, with the drills' own kinds of job."""

from jiaokan.settings import *  # noqa: F403
from jiaokan.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "benchmarks.hosting"]
