"""Train a tagger on a stored treebank, score it, and keep it."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from corpus.dictionaries.lookup import variants_of
from jobs.errors import BadInput
from jobs.reporter import Reporter
from tagging.crf import DEFAULT_FIT, FORMAT, CrfModel, Model, train_crf
from tagging.evaluation import hold_out
from tagging.lexicon import clauses_of
from tagging.models import Tagger, Treebank
from tagging.recipes import DEFAULT, EXPERIMENTS, Recipe, Task
from tagging.serving import score
from tagging.words import Sentence

MOST_EPOCHS = 200
MOST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Order:
    """What to train. The features are the number of an experiment in the paper's tables, or else our own."""

    treebank: str
    modern: str | None = None
    """By default, the largest modern treebank; "" for none."""
    model: str = Tagger.Kind.CRF
    segmenter_features: int | None = None
    tagger_features: int | None = None
    epochs: int | None = None
    tuned_layers: int | None = None
    seed: int = 0

    @property
    def recipes(self) -> dict[Task, Recipe]:
        numbers: dict[Task, int | None] = {
            "segmentation": self.segmenter_features,
            "tagging": self.tagger_features,
        }
        return {task: EXPERIMENTS[task][n] if n else DEFAULT[task] for task, n in numbers.items()}

    def treebanks(self) -> tuple[Treebank, Treebank | None]:
        """The archaic and the modern one, once the order is found to be sound."""
        archaic, modern = training_pair(self.treebank, self.modern)
        check_fit(self.epochs, self.seed)
        for task, number in zip(EXPERIMENTS, (self.segmenter_features, self.tagger_features), strict=True):
            if number and not modern and EXPERIMENTS[task][number].needs_modern:
                raise BadInput("Experiment {number} needs a treebank of Modern Chinese.", number=number)
        if self.tuned_layers is not None and (self.model != Tagger.Kind.ENCODER or self.tuned_layers < 0):
            raise BadInput("Only the encoder model has layers to tune: 0 or more.")
        return archaic, modern


def check_fit(epochs: int | None, seed: int) -> None:
    if epochs is not None and not 1 <= epochs <= MOST_EPOCHS:
        raise BadInput("Train for 1 to {limit} epochs.", limit=MOST_EPOCHS)
    if not 0 <= seed <= MOST_SEED:
        raise BadInput("The seed is a number from 0 to {limit}.", limit=MOST_SEED)


def training_pair(name: str, modern_name: str | None) -> tuple[Treebank, Treebank | None]:
    archaic = Treebank.named(name)
    if modern_name is None:
        modern = Treebank.objects.filter(role=Treebank.Role.MODERN).exclude(digest=archaic.digest).first()
    else:
        modern = Treebank.named(modern_name) if modern_name else None
    for treebank in filter(None, (archaic, modern)):
        if treebank.role == Treebank.Role.TEST:
            raise BadInput("{name} is a test set, and is never trained on.", name=treebank.name)
    if modern and modern.digest == archaic.digest:
        raise BadInput("The modern treebank must be another text than the one to train on.")
    return archaic, modern


def described(treebank: Treebank | None) -> dict[str, Any] | None:
    """What a result records of a treebank, which may later be deleted."""
    fields = ("name", "digest", "word_count", "credit")
    return {field: getattr(treebank, field) for field in fields} if treebank else None


def fingerprint_of(method: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(method, sort_keys=True).encode()).hexdigest()


def test_sets_for(treebank: Treebank) -> list[Treebank]:
    """Those in which nine words in ten have a tag that this treebank has too."""
    return [
        test
        for test in Treebank.objects.filter(role=Treebank.Role.TEST).exclude(digest=treebank.digest)
        if sum(count for tag, count in test.tags.items() if tag in treebank.tags) >= 0.9 * test.word_count
    ]


def train_tagger(reporter: Reporter, order: Order) -> Tagger:
    """If the same tagger was trained before, it is returned at once."""
    archaic, modern = order.treebanks()
    sentences, kept_back = hold_out(archaic.text().sentences())
    if not any(clauses_of(sentences)):
        raise BadInput("{name} has no Chinese words to learn from.", name=archaic.name)
    fit = replace(DEFAULT_FIT, seed=order.seed)
    network = _Network(order) if order.model == Tagger.Kind.ENCODER else None
    if order.epochs and not network:
        fit = replace(fit, epochs=order.epochs)
    method = {
        "format": FORMAT,
        "treebank": described(archaic),
        "modern": described(modern),
        "features": {task: asdict(recipe) for task, recipe in order.recipes.items()},
        "fit": asdict(fit),
        **(network.method() if network else {}),
    }
    tagger = Tagger(
        kind=order.model,
        treebank_name=archaic.name,
        is_sample=archaic.is_sample,
        method=json.loads(json.dumps(method)),
        fingerprint=fingerprint_of(method),
    )
    scratch = settings.JIAOKAN_HOME / "cache" / "taggers" / tagger.folder.name
    scratch.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(scratch.with_suffix(".lock")):
        same = Tagger.objects.filter(fingerprint=tagger.fingerprint)
        if same.exists() and tagger.folder.exists():
            with reporter.commit():
                same.update(treebank=Treebank.objects.filter(pk=archaic.pk).first())
            return same.get()
        if not (scratch / "crf").exists():
            others = modern.text().sentences() if modern else []
            _save(train_crf(sentences, others, order.recipes, fit, reporter.progress), scratch / "crf")
        crf = CrfModel.load(scratch / "crf")
        model = network.train(reporter, sentences, crf, scratch) if network else crf
        tagger.tags = model.tags
        if kept_back:
            tagger.held_out = score(reporter, model, kept_back)
            tagger.score = tagger.held_out["pos_f1"]
        for test in test_sets_for(archaic):
            tagger.tests[test.name] = score(reporter, model, test.text().sentences())
        _save(model, tagger.folder)
        with reporter.commit():
            # The treebank may have been deleted meanwhile, and a row may have lost its weights.
            tagger.treebank = Treebank.objects.filter(pk=archaic.pk).first()
            if not same.exists():
                tagger.save()
        shutil.rmtree(scratch)
    return same.get()


def _save(model: Model, folder: Path) -> None:
    partial = folder.with_suffix(".partial")
    partial.mkdir(parents=True, exist_ok=True)
    model.save(partial)
    shutil.rmtree(folder, ignore_errors=True)
    partial.replace(folder)


class _Network:
    """The part of training that imports torch."""

    def __init__(self, order: Order) -> None:
        from corpus.encoder.model import load_encoder
        from tagging.neural_training import schedule_for

        self.encoder = load_encoder(settings.JIAOKAN_ENCODERS)
        self.schedule = schedule_for(self.encoder, order.epochs, order.tuned_layers, order.seed)

    def method(self) -> dict[str, Any]:
        return {"encoder": self.encoder.name, "schedule": asdict(self.schedule)}

    def train(self, reporter: Reporter, sentences: Sequence[Sentence], crf: CrfModel, scratch: Path) -> Model:
        from tagging.neural_training import train_neural

        variants = {graph: sorted(forms) for graph, forms in variants_of(crf.lexicon.frequency).items()}
        model, _ = train_neural(
            self.encoder, sentences, crf, scratch, self.schedule, variants, reporter.progress
        )
        return model


@transaction.atomic
def choose(tagger: Tagger | None) -> None:
    """Make this tagger serve whatever its rank; with None, let the best one serve again."""
    Tagger.objects.filter(chosen=True).update(chosen=False)
    if tagger:
        Tagger.objects.filter(pk=tagger.pk).update(chosen=True)
        tagger.chosen = True
