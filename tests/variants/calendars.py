"""Made-up works whose first witness writes only 厯, and whose second writes 暦 and 歴."""

import random

import pytest

from common.reporter import Reporter
from corpus.editions.models import Work
from tests.tiny_bert import tiny_bert
from variants.profiles.services.collating import collate

FILLER = [chr(code) for code in range(0x5200, 0x5280) if chr(code).encode("big5", "ignore")]


def witnesses(seed, meaningful=True, in_runs=False):
    """暦 stands before 法 and 歴 before 代 or, if they are not meaningful, each at random."""
    rng, plain, careful = random.Random(seed), "", ""
    for number in range(120):
        filler, form = "".join(rng.choices(FILLER, k=22)), number // 60 if in_runs else rng.randrange(2)
        word = "法代"[form if meaningful else rng.randrange(2)]
        plain += f"{filler[:11]}厯{word}{filler[11:]}"
        careful += f"{filler[:11]}{'暦歴'[form]}{word}{filler[11:]}"
    return plain, careful


def write_attentive_bert(folder):
    """A random BERT hardly looks at the context, so this one is made to copy the words that it knows."""
    import torch

    from corpus.engine.encoder.model import load_encoder

    encoder = load_encoder([tiny_bert(folder / "random", "法代歷", window=32, width=16)], "cpu")
    with torch.no_grad():
        encoder.model.bert.embeddings.position_embeddings.weight.zero_()
        for layer in encoder.model.bert.encoder.layer:
            layer.attention.self.value.weight.copy_(3 * torch.eye(16))
            layer.attention.output.dense.weight.copy_(3 * torch.eye(16))
    encoder.save(folder / "attentive")
    return str(folder / "attentive")


@pytest.fixture(scope="session")
def attentive_bert(tmp_path_factory):
    return write_attentive_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture
def calendars(make_edition, settings, attentive_bert):
    """Works A and B keep the forms apart, and C does not."""
    settings.JIAOKAN_ENCODERS = [attentive_bert]
    for seed, work in enumerate("ABC"):
        for witness, text in zip("XY", witnesses(seed, meaningful=work != "C"), strict=True):
            make_edition(text, work=work, witness=witness, title=f"書{work}", dynasty="宋")
    collate(Reporter(), Work.objects.all())
