"""BIRD's files, and restorers trained on them, for the restoration benchmarks. Needs JIAOKAN_SOURCES."""

import hashlib
import os
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from benchmarks.runs import kept_for
from restoration.dating.engine.examples import wording
from restoration.inscriptions.engine.glyphnet import GlyphNet
from restoration.inscriptions.engine.tables.glyph_nets import read_glyph_net
from restoration.inscriptions.engine.tables.inscriptions import read_lines
from restoration.inscriptions.engine.tokens import Line
from restoration.restorers.engine.neural.masking import hold_out
from restoration.restorers.engine.ranker.fitting import Table, fit, tabulate
from restoration.restorers.engine.ranker.model import Ranker
from restoration.restorers.engine.recipe import Recipe
from restoration.restorers.engine.restorer import Trained
from restoration.restorers.engine.training import Material, learn

SOURCES = Path(os.environ["JIAOKAN_SOURCES"])
BIRD = SOURCES / "bird"
BERT, MBERT = "google-bert/bert-base-chinese", "google-bert/bert-base-multilingual-cased"
NET = GlyphNet(
    edge for path in BIRD.glob("data/*.edge") for edge in read_glyph_net(path.read_bytes(), path.name)
)
TRAIN, TEST, WHOLE = (
    read_lines((BIRD / "data" / name).read_bytes(), name)
    for name in ("tapt_train.txt", "tapt_test.txt", "dating.csv")
)
ENGINE = "restoration/restorers/engine"
SPELLING = ["restoration/inscriptions/engine/spelling.py", "restoration/inscriptions/engine/glyphnet.py"]
MODEL_CODE = [ENGINE, *SPELLING]
RANKER_CODE = [
    *SPELLING,
    f"{ENGINE}/ranker",
    *(f"{ENGINE}/{name}.py" for name in ("aligned", "concordance", "formula", "prediction", "protocol")),
]
ENCODER_CODE = [f"{ENGINE}/neural", "restoration/inscriptions/engine/glyphnet.py", "corpus/engine/encoder"]


def by_inscription() -> tuple[list[Line], list[Line]]:
    """Inscriptions to train on, and a tenth to test on. The copies of a text stay on one side."""
    texts = np.unique([wording(line) for line in WHOLE], return_inverse=True)[1]
    tested = np.random.default_rng(0).permutation(texts.max() + 1)[texts] % 10 == 0
    train, test = ([line for line, own in zip(WHOLE, tested, strict=True) if own == side] for side in (0, 1))
    return train, test


def kept(name: str, code: Sequence[str], *given: object) -> Path:
    """A folder that changes with this code, and with the data and settings given."""
    folder = kept_for(name, code, []) / hashlib.sha256(repr(given).encode()).hexdigest()[:16]
    folder.mkdir(exist_ok=True)
    return folder


def fitted_on(material: Material, recipe: Recipe) -> tuple[list[Line], list[Line]]:
    """The lines that a recipe learns from, and those that it holds out, on which settings may be chosen."""
    held = hold_out(len(material.lines), recipe)
    own, unseen = ([line for n, line in enumerate(material.lines) if (n in held) == side] for side in (0, 1))
    return own, unseen


def evidence(material: Material, recipe: Recipe) -> Table:
    """What the ranker is fitted on, which takes most of its time."""
    folder = kept("restorer-evidence", RANKER_CODE, material.digest, recipe.seed, recipe.held_out)
    if not (path := folder / "table.npz").exists():
        np.savez(
            folder / "partial", *tabulate(fitted_on(material, recipe)[0], material.net, recipe.seed, report)
        )
        (folder / "partial.npz").replace(path)
    of_candidates, of_gaps, answers = np.load(path).values()
    return of_candidates, of_gaps, answers


def trained(material: Material, recipe: Recipe, encoder: str = BERT) -> Trained:
    """The encoder's checkpoint is kept apart, so that a change to the ranker does not train it again."""
    folder = kept("restorer", MODEL_CODE, material.digest, recipe, encoder)
    if not (folder / "restorer.json").exists():
        checkpoints = kept("restorer-encoder", ENCODER_CODE, material.digest, recipe, encoder)
        if recipe.ranker:
            save_file(fit(evidence(material, recipe), recipe.seed), checkpoints / "ranker.safetensors")
        learn(material, recipe, [encoder], checkpoints, report).save(folder)
    return Trained.load(folder)


def unaligned(material: Material, recipe: Recipe) -> Ranker:
    """A ranker that is fitted without the evidence of aligned formulae, which is in the last columns."""
    path = kept("restorer-unaligned", RANKER_CODE, material.digest, recipe) / "ranker.safetensors"
    if not path.exists():
        of_candidates, of_gaps, answers = evidence(material, recipe)
        save_file(fit((of_candidates[..., :-9], of_gaps[:, :-5], answers), recipe.seed), path)
    return Ranker(material.lines, material.net, load_file(path))


def report(done: int, total: int, stage: str = "") -> None:
    if done % 50 == 0:
        print(f"{stage} {done}/{total}, {time.process_time():.0f} s of CPU", flush=True)


def percent(share: float, interval: Sequence[float] = (), signed: bool = False) -> str:
    own, *bounds = (f"{100 * value:{'+' if signed else ''}.1f}" for value in (share, *interval))
    return f"{own} ({(' to ' if signed else '–').join(bounds)})" if bounds else own
