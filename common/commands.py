"""The base of every command: a ready database, a progress bar, --json, and one clear line on bad input."""

import glob
import json
import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from enum import Enum
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.dispatch import Signal
from filelock import FileLock
from tqdm import tqdm

from common.errors import BadInput
from common.outages import outage
from common.reporter import Reporter

database_ready = Signal()
"""Sent as each command starts, with `using`, whether or not it had to migrate."""


def migrate_if_needed() -> None:
    with FileLock(settings.JIAOKAN_HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        database_ready.send(None, using=connection.alias)


def _expanded(value: Any) -> Any:
    """The shells of Windows leave `*.txt` to the program."""
    if not (isinstance(value, list) and all(isinstance(each, Path) for each in value)):
        return value
    paths = []
    for path in value:
        # Brackets are no pattern there, and are common in the names of images.
        matches = [] if os.path.lexists(path) else glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207
        paths += sorted(map(Path, matches)) or [path]
    return paths


class ProgressBar(Reporter):
    """Draws on standard error, and only on a terminal."""

    def __init__(self) -> None:
        super().__init__()
        self.bar = tqdm(disable=None, leave=False, delay=0.3)

    def progress(self, done: int, total: int, stage: str = "") -> None:
        if not self.bar.disable:
            self.bar.total = total
            self.bar.set_description_str(stage, refresh=False)
            self.bar.update(done - self.bar.n)


class Task(Enum):
    """The headings of `jiaokan --help`."""

    TEXTS = "Bring in texts"
    COLLATE = "Collate and edit"
    SEARCH = "Search"
    VARIANTS = "Study variant characters"
    BRONZES = "Restore and date inscriptions"
    WORDS = "Segment and tag words"
    SITE = "Run the site"


class JiaokanCommand(BaseCommand):
    """Subclasses write `add_arguments`, `run`, and `describe` for the output without --json."""

    task: Task
    migrates = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color"
    }  # fmt: skip

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> Any:
        parser: ArgumentParser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print only JSON, with the API's fields")
        return parser

    def run(self, reporter: Reporter, **options: Any) -> Any:
        """Do the work, and return what --json prints."""
        raise NotImplementedError

    def describe(self, result: Any) -> Iterable[str]:
        return []

    def problem(self, result: Any) -> str:
        """For a batch that goes on past bad input: the line to exit with, after the result is printed."""
        return ""

    def handle(self, *args: Any, **options: Any) -> None:
        reporter = ProgressBar()
        try:
            if self.migrates:
                migrate_if_needed()
            result = self.run(reporter, **{name: _expanded(value) for name, value in options.items()})
        except BadInput as error:
            raise CommandError(str(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None
        except Exception as error:
            if cause := outage(error):
                raise CommandError(cause) from error
            raise
        finally:
            reporter.bar.close()
        try:
            if options["json"]:
                self.stdout.write(json.dumps(result, ensure_ascii=False, cls=DjangoJSONEncoder))
            else:
                for line in self.describe(result):
                    self.stdout.write(line)
            self.stdout.flush()
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would fail again as it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if problem := self.problem(result):
            raise CommandError(problem)


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="such as big5, gb18030 or utf-16 (default utf-8)")
