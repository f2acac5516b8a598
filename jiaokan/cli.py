"""The `jiaokan` command, which is also `python manage.py` and `python -m jiaokan`."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jiaokan.settings")
    execute_from_command_line(["jiaokan", *sys.argv[1:]])
