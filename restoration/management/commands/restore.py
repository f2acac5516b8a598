from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common.commands import JiaokanCommand, Task, add_encoding
from common.errors import BadInput
from common.reporter import Reporter
from restoration.inscriptions.engine.periods import DYNASTIES
from restoration.inscriptions.engine.tables.sheets import read_file
from restoration.workbench.engine import exports
from restoration.workbench.engine.epidoc import as_epidoc
from restoration.workbench.services import restoring


class Command(JiaokanCommand):
    task = Task.BRONZES
    help = "Propose readings for the gaps of an inscription, or of every inscription in a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("text", nargs="?", metavar="TEXT", help="with □ for each lost graph")
        parser.add_argument(
            "--file", type=Path, help="a table of inscriptions, or a .txt file with one a line"
        )
        add_encoding(parser)
        parser.add_argument("--dynasty", default="", choices=DYNASTIES, help="list this period's forms first")
        parser.add_argument(
            "--accept", action="append", default=[], metavar="GAP=READING", help="such as 1=寶"
        )
        parser.add_argument(
            "--format", choices=["text", "epidoc"], help="print an export, not the candidates"
        )

    def run(self, reporter: Reporter, **options: Any) -> dict[str, Any]:
        self.format, path = options["format"], options["file"]
        if (options["text"] is None) == (path is None):
            raise BadInput("Give either a text or --file.")
        if path:
            if options["accept"] or options["dynasty"]:
                raise BadInput("--accept and --dynasty go with a text, not with --file.")
            texts = restoring.texts_of(read_file(path), path.name, options["encoding"], limited=False)
            return restoring.restore_all(texts, reporter.progress)
        accepted = dict(pair.partition("=")[::2] for pair in options["accept"])
        return restoring.restore(options["text"], accepted, options["dynasty"], progress=reporter.progress)

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        results = result.get("results", [result])
        if self.format == "epidoc":
            yield as_epidoc(results)
        elif self.format == "text":
            yield exports.as_text(results)
        else:
            yield from [exports.SAMPLE_WARNING] * results[0]["is_sample"]
            if fault := results[0]["model"].get("fault"):
                yield f"The formula model answered. {fault['template'].format(**fault['values'])}"
            for each in results:
                yield exports.labelled(each)
                yield from map(_gap, each["gaps"])
                if dating := each["dating"]:
                    best, remark = dating["periods"][0], " (not known)" * dating["unsure"]
                    yield f"  date{remark}: {best['label']} {best['probability']:.1%}"


def _gap(gap: dict[str, Any]) -> str:
    candidates = "  ".join(f"{c['text']} {c['probability']:.1%}" for c in gap["candidates"])
    own = gap["accepted"]
    remark = f" (accepted: {own['text']} {own['probability']:.1%})" if own else " (not known)" * gap["unsure"]
    return f"  gap {gap['number']}{remark}: {candidates}"
