"""How many of BIRD's vessels get a name, a maker and a type, and how far the table and the formulae agree.

JIAOKAN_SOURCES=... python -m benchmarks.vessels
"""

import os
from collections import Counter
from pathlib import Path

from restoration.inscriptions.engine import copies, notation, vessels
from restoration.inscriptions.engine.finding import maker_key
from restoration.inscriptions.engine.revising import Particulars
from restoration.inscriptions.engine.tables.inscriptions import JICHENG, read_inscriptions


def main() -> None:
    path = Path(os.environ["JIAOKAN_SOURCES"]) / "bird/data/dating.csv"
    records = dict.fromkeys((it.number, it.text) for it in read_inscriptions(path.read_bytes(), path.name))
    counts, texts = Counter({"inscriptions": len(records)}), []
    for number, text in records:
        signs, it = notation.read(text), Particulars(text, catalogue=JICHENG, number=number)
        known, derived = vessels.well_known(it, signs), vessels.from_formula(signs)
        texts.append(copies.Text(vessels.plain(signs), maker_key(vessels.identify(it, signs).maker)))
        if not known.name:
            counts.update(
                {"others": 1, "with a maker": bool(derived.maker), "with a type": bool(derived.vessel_type)}
            )
            continue
        counts["named by the table"] += 1
        if known.vessel_type and derived.vessel_type:
            counts.update({"types compared": 1, "types agree": known.vessel_type == derived.vessel_type})
        if known.maker and derived.maker:
            shorter, longer = sorted(map(maker_key, (known.maker, derived.maker)), key=len)
            counts.update({"makers compared": 1, "makers agree": shorter in longer})
    numbers = [number for number, _ in records]
    for number, one in zip(numbers, texts, strict=True):
        counts["with a copy"] += any(numbers[at] != number for at in copies.copies(one, texts))
    for name, count in counts.items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
