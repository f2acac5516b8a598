from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from common.commands import JiaokanCommand, Task
from common.errors import BadInput
from common.reporter import Reporter
from corpus.editions.models import Edition
from corpus.editions.serializers import EditionSerializer


class Command(JiaokanCommand):
    task = Task.TEXTS
    help = "List a work's witnesses, with their lengths and revisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("work", metavar="WORK", help="the work's ID")

    def run(self, reporter: Reporter, **options: Any) -> list[dict[str, Any]]:
        if not (editions := Edition.objects.filter(work=options["work"])):
            raise BadInput(
                "There is no work {work}. Give the ID of one that has been imported.", work=options["work"]
            )
        return list(EditionSerializer(editions, many=True).data)

    def describe(self, result: list[dict[str, Any]]) -> Iterator[str]:
        for row in result:
            yield "{witness}: {length:,} graphs, revision {revisions}".format(**row)
