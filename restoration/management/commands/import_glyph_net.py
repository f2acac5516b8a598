from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common.commands import JiaokanCommand, Task, add_encoding
from common.reporter import Reporter
from restoration.inscriptions.engine.periods import ERAS
from restoration.inscriptions.services.glyph_net import import_glyph_net


class Command(JiaokanCommand):
    task = Task.BRONZES
    help = "Add edges to the glyph net, from .edge files or tables (CSV, TSV, xlsx)."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--era", default="", choices=ERAS, help="default: as a column or the name says")
        parser.add_argument("--source", default="", help="whom to credit (default: the file's name)")
        parser.add_argument(
            "--bring-back", action="store_true", help="also import the rows that staff deleted"
        )
        add_encoding(parser)

    def run(self, reporter: Reporter, **options: Any) -> dict[str, Any]:
        named = {name: options[name] for name in ("era", "source", "encoding", "bring_back")}
        return import_glyph_net(reporter, options["files"], **named)

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        yield "{added} edges added, {unchanged} unchanged; the net has {clusters} clusters".format(**result)
        if result["left_deleted"]:
            yield "Deleted here, and left out unless you add --bring-back: " + ", ".join(
                result["left_deleted"]
            )
        if result["without_era"]:
            yield f"{result['without_era']} edges have no period. Name one with --era."
