from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common.commands import JiaokanCommand, Task, add_encoding
from common.reporter import Reporter
from restoration.inscriptions.services.importing import import_inscriptions


class Command(JiaokanCommand):
    task = Task.BRONZES
    help = "Import inscriptions from tables (CSV, TSV, xlsx) or .txt files, and PNGs of undeciphered graphs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--catalogue", default="", help="whose numbers these are (default: the 集成's)")
        parser.add_argument("--source", default="", help="whom to credit (default: the file's name)")
        parser.add_argument(
            "--bring-back", action="store_true", help="also import the rows that staff deleted"
        )
        add_encoding(parser)

    def run(self, reporter: Reporter, **options: Any) -> dict[str, Any]:
        named = {name: options[name] for name in ("catalogue", "source", "encoding", "bring_back")}
        return import_inscriptions(reporter, options["files"], **named)

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        yield ", ".join(f"{result[n]} {n}" for n in ("added", "updated", "unchanged", "repeated", "images"))
        for name, said in {
            "revised": "Given a new revision, with the earlier one kept",
            "corrections_kept": "Corrections kept",
            "left_deleted": "Deleted here, and left out unless you add --bring-back",
            "images_replaced": "Given a new image, with the earlier one kept",
            "not_described": "Numbers that are of no vessel here, or of two, whose rows were not taken",
            "sheets_left_out": "Sheets without the columns, not read",
            "date_ranges": "Dates kept as ranges",
            "to_review": "To review, since the table now differs where a correction was made",
        }.items():
            if result[name]:
                yield f"{said}: {', '.join(result[name])}"
        if result["made_up"]:
            yield f"Rows whose source is the made-up sample, not taken: {result['made_up']}"
        if result["shared_numbers"]:
            yield "Numbers with more than one text, all kept: " + ", ".join(result["shared_numbers"])
        if result["unread_dates"]:
            yield "Dates that name no dynasty, kept as written: " + ", ".join(result["unread_dates"])
        for date, words in result["partly_read_dates"].items():
            yield f"In the date {date}, {words} is no dynasty or period, and was kept as written."
