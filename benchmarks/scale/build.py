"""Make a site of the real corpus, or of a synthetic one so many times as large, and time each step.

    python -m benchmarks.scale.build real|TIMES [STEP...]

The site is in JIAOKAN_HOME. One that is smaller grows, so `build 1`, `build 3` and `build 10` cost no more
than the last alone. A step that is finished is not run again. Each is one of the site's own commands, in a
process of its own.
"""

import argparse
import json
import os
import shutil
import sys
from multiprocessing import Process
from pathlib import Path
from typing import Any

from benchmarks.collation.corpus import SOURCES, STEPS, WITHOUT_INDEXING, run_step
from benchmarks.scale.synthetic import Synthetic, write_archive

HOME = Path(os.environ["JIAOKAN_HOME"])
LEDGER = HOME / "cache" / "benchmarks" / "scale.json"
ARCHIVES = LEDGER.with_name("archives")
REAL = 0
UPDATE_INDEX = "from corpus.search.services.indexing import update_index; update_index()"


def write_layers(layers: range) -> None:
    """The real works are packed in the same way, so that neither corpus is quicker to unpack."""
    corpus = Synthetic(SOURCES)
    ARCHIVES.mkdir(parents=True, exist_ok=True)
    for layer in layers:
        for work, files in corpus.layer(layer) if layer else corpus.real.items():
            write_archive(ARCHIVES, work, files)
    print(f"{corpus.share_changed():.0%} of a layer's graphs are exchanged.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("times", choices=["real", *map(str, range(1, 11))])
    parser.add_argument("steps", nargs="*", metavar="STEP", help="import, index, collate")
    asked = parser.parse_args()
    times = REAL if asked.times == "real" else int(asked.times)
    commands: dict[str, list[Any]] = {
        "import": ["-c", WITHOUT_INDEXING, "import_editions", ARCHIVES],
        "index": ["manage.py", "shell", "--command", UPDATE_INDEX],
        "collate": STEPS["collate"],
    }
    ledger = json.loads(LEDGER.read_text()) if LEDGER.exists() else []
    if not ledger:
        run_step("tables", STEPS["tables"])
    for step in asked.steps or commands:
        done = max((row["times"] for row in ledger if row["step"] == step), default=None)
        if done is not None and done >= times:
            continue
        layers = range((done or 0) + 1, times + 1) if times else range(1)
        if step == "import":
            # In a process of its own, since a child's peak memory begins at its parent's.
            (writer := Process(target=write_layers, args=[layers])).start()
            writer.join()
            if writer.exitcode:
                sys.exit("The archives could not be written.")
        ledger.append({"step": step, "times": times, **run_step(step, commands[step])})
        LEDGER.write_text(json.dumps(ledger))
        shutil.rmtree(ARCHIVES, ignore_errors=True)
    for row in ledger:
        print(
            "{step:8} to {times:2} times  wall {wall:6.0f} s  cpu {cpu:6.0f} s  {megabytes:5.0f} MB".format(
                **row
            )
        )


if __name__ == "__main__":
    main()
