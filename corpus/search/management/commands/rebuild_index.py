from collections.abc import Iterator
from typing import Any

from corpus.search.indexing import update_index
from jobs.commands import JiaokanCommand
from jobs.reporter import Reporter


class Command(JiaokanCommand):
    help = "Write the search index afresh from the database. The old one answers until the new one is ready."

    def run(self, reporter: Reporter, **options: Any) -> dict[str, int]:
        return update_index(reporter.progress, rebuild=True)

    def describe(self, result: dict[str, int]) -> Iterator[str]:
        yield "Indexed. Texts: {documents:,}. Graphs: {graphs:,}. Segments: {segments}.".format(**result)
