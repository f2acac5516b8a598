from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common.commands import JiaokanCommand, Task, add_encoding
from common.reporter import Reporter
from restoration.inscriptions.engine.glyphnet import GlyphNet
from restoration.inscriptions.engine.tables.glyph_nets import read_glyph_net
from restoration.inscriptions.engine.tables.inscriptions import read_lines
from restoration.inscriptions.engine.tables.sheets import read_file
from restoration.inscriptions.models import GlyphEdge
from restoration.management.recipes import add_recipe, changes, describe_scores
from restoration.restorers.engine.recipe import recipe_of
from restoration.restorers.services import training


class Command(JiaokanCommand):
    task = Task.BRONZES
    help = (
        "Train a recipe on one file of inscriptions and score it on another. No stored inscription is used."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--train",
            type=Path,
            required=True,
            metavar="FILE",
            help="the inscriptions to learn from: a table, or a .txt file with one a line",
        )
        parser.add_argument(
            "--test",
            type=Path,
            required=True,
            metavar="FILE",
            help="the inscriptions to score on, in the same form: each graph is hidden and guessed",
        )
        parser.add_argument(
            "--glyph-net", type=Path, nargs="+", metavar="FILE", help="in place of the stored net"
        )
        add_encoding(parser)
        add_recipe(parser)

    def run(self, reporter: Reporter, **options: Any) -> dict[str, Any]:
        recipe, encoding = recipe_of(options["preset"], changes(options)), options["encoding"]
        lines, test = (
            read_lines(read_file(p), p.name, encoding) for p in (options["train"], options["test"])
        )
        if paths := options["glyph_net"]:
            edges = [e for path in paths for e in read_glyph_net(read_file(path), path.name, "", encoding)]
        else:
            edges = [row.edge for row in GlyphEdge.objects.filter(is_sample=False)]
        return training.evaluate(reporter, lines, test, GlyphNet(edges), recipe)

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        yield f"Trained on {result['data']['lines']:,} lines and {result['data']['edges']:,} glyph edges"
        yield from describe_scores(result)
        if repeated := result["lines_also_in_training"]:
            yield f"{repeated} of the test lines are also in the training file."
