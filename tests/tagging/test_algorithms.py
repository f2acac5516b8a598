from collections import Counter
from itertools import pairwise, product
from math import log2

import numpy as np
import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagging import dlg, lattice
from tagging.chain import Chain, Fit
from tagging.comparison import Census, compare, divergence
from tagging.ctags import commonest, count_ctags
from tagging.experiments import Plan, Trial, run_trials, split
from tagging.features import Columns, collect_tables, segmenter_columns, tagger_columns
from tagging.recipes import EXPERIMENTS
from tagging.words import Word, positions, spans
from tests.tagging.texts import ARCHAIC, MODERN, sentences


def test_the_six_position_tags():
    assert [" ".join(positions(n)) for n in (1, 2, 3, 6)] == ["S", "B1 E", "B1 B2 E", "B1 B2 B3 M M E"]


@given(st.lists(st.integers(1, 7), min_size=1))
def test_position_tags_give_back_the_words(sizes):
    assert [end - start for start, end in spans([tag for n in sizes for tag in positions(n)])] == sizes


def test_a_character_takes_the_commonest_tag_of_its_words():
    text = sentences("漢語/NN 語/VV 語言/NN 漢/NR &KR0106;漢/NR")
    assert commonest(count_ctags(text)) == {"漢": "NR", "語": "NN", "言": "NN", "&KR0106;": "NR"}


@given(st.text("甲乙丙", min_size=2, max_size=30))
def test_gain_follows_its_definition(text):
    def bits(line):
        return -sum(count * log2(count / len(line)) for count in Counter(line).values())

    repeated = {text[i : i + n] for i in range(len(text)) for n in range(1, 6)}
    expected = {tuple(s): bits(text) - bits(text.replace(s, "#") + s) for s in repeated if text.count(s) >= 2}
    assert dlg.gains([text]) == pytest.approx(expected, abs=1e-9)


def test_each_character_takes_the_best_string_that_covers_it():
    _, pairs, *_ = dlg.best_bins("甲乙丙丁", {"甲乙": 1, "乙丙": 3})
    assert pairs == [1, 3, 3, dlg.UNSEEN]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(0, 999))
def test_the_lattice_agrees_with_trying_every_path(lengths, seed):
    random = np.random.default_rng(seed)
    scores, moves = (random.normal(size=(n, 3)).astype(np.float32) for n in (sum(lengths), 3))
    best, odds = [], []
    for part in np.split(scores, np.cumsum(lengths)[:-1]):
        paths = np.array(list(product(range(3), repeat=len(part))))
        weights = np.exp([part[range(len(p)), p].sum() + sum(moves[m] for m in pairwise(p)) for p in paths])
        best += paths[weights.argmax()].tolist()
        odds += [np.bincount(column, weights) / weights.sum() for column in paths.T]
    assert lattice.best_path(scores, moves, lengths).tolist() == best
    assert lattice.marginals(scores, moves, lengths) == pytest.approx(np.array(odds), abs=1e-4)


def test_windows_over_a_long_line_change_nothing(monkeypatch):
    random = np.random.default_rng(0)
    scores, moves = (random.normal(size=(n, 3)).astype(np.float32) for n in (700, 3))
    windowed = lattice.marginals(scores, moves, [700])
    monkeypatch.setattr(lattice, "WINDOW", 700)
    assert windowed == pytest.approx(lattice.marginals(scores, moves, [700]), abs=1e-3)


def test_our_arrays_give_the_probabilities_that_crfsuite_does(monkeypatch):
    text = sentences(ARCHAIC)
    columns = Columns([[word.form for word in sentence] for sentence in text])
    theirs = []

    class Watched(pycrfsuite.Tagger):
        def dump(self, filename):
            super().dump(filename)
            self.set(trained_on[0])
            theirs.extend([self.marginal(str(label), at) for label in range(9)] for at in range(len(text[0])))

    trained_on = []

    def append(trainer, items, labels):
        trained_on.append(items)
        pycrfsuite.Trainer.append(trainer, items, labels)

    monkeypatch.setattr("tagging.chain._Trainer.append", append)
    monkeypatch.setattr(pycrfsuite, "Tagger", Watched)
    chain = Chain.train(columns, [[word.tag for word in sentence] for sentence in text], Fit())
    assert chain.probabilities(columns)[: len(text[0])] == pytest.approx(np.array(theirs), abs=1e-4)


def _features(columns, at):
    return {name: values[columns.items[at]] for name, values in columns.values.items()}


def test_the_templates_of_tables_8_and_10():
    archaic, modern = sentences(ARCHAIC), sentences(MODERN)
    tables = collect_tables(EXPERIMENTS["segmentation"][11], archaic, modern)
    found = _features(segmenter_columns(["不知道"], tables), 1)
    assert list(found.values())[:7] == ["不", "知", "道", "不\t知", "知\t道", "不\t道", "VERB"]
    assert list(found)[7:] == [f"D{k} {source}" for source in ("archaic", "modern") for k in range(1, 6)]
    tables = collect_tables(EXPERIMENTS["tagging"][11], archaic, modern)
    assert list(_features(tagger_columns([["貢政"]], tables, affixes=True), 0).items())[6:] == [
        ("P", "貢"), ("TP archaic", "PROPN"), ("TP modern", ""),
        ("S", "政"), ("TS archaic", "NOUN"), ("TS modern", "NOUN"),
    ]  # fmt: skip


def test_folds_hold_out_each_sentence_once_and_never_train_on_it():
    text = [[Word(str(n), "N")] for n in range(503)]
    parts = [split(Trial("tagging", 1, 100, fold), Plan(), text) for fold in range(1, 6)]
    assert sorted(sentence for _, held_out in parts for sentence in held_out) == sorted(text)
    assert all(sorted(training + held_out) == sorted(text) for training, held_out in parts)
    assert len(split(Trial("tagging", 1, 10, 1), Plan(), text)[0]) == len(parts[0][0]) // 10


def test_modern_character_tags_tell_what_the_archaic_text_cannot():
    """No word occurs twice, so a tag leaked from the fold held out would lift #4 too."""
    text = [[Word(chr(0x4E00 + n), "NV"[n % 7 % 2])] for n in range(200)]
    wanted = {Trial("tagging", number, 100, 1) for number in (1, 4, 5)}
    done = {trial.key for trial in Plan().trials() if trial not in wanted}
    basic, own, borrowed = (score.held_out for _, score in run_trials(text, text, [], Plan(), done))
    assert max(basic, own) < 0.75
    assert borrowed == 1


def test_divergence_by_hand():
    p, q = (4 / 5, 1 / 5), (1 / 3, 2 / 3)
    both_ways = sum(a * log2(a / b) + b * log2(b / a) for a, b in zip(p, q, strict=True))
    assert divergence(Counter("aaa"), Counter("b")) == round(both_ways / 2, 4)


def test_a_comparison_by_hand():
    first, second = (
        sentences("國/N 家/N 學/V 國家/N\n學/V 。/PU"),
        sentences("國家/N 學家/V 大學生/N 學/N 。/PU"),
    )
    found = compare(Census.of(first), Census.of(second))
    assert [(one["words"], one["characters"], one["distinct_characters"]) for one in found["sizes"]] == [
        (6, 7, 4),
        (5, 9, 6),
    ]
    assert [row["counts"] for row in found["word_lengths"]] == [[5, 2], [1, 2], [0, 1], [0, 0], [0, 0]]
    assert {row["label"]: row["counts"] for row in found["character_tags"]} == {
        "N": [4, 6], "V": [2, 2], "PU": [1, 1],
    }  # fmt: skip
    assert [(row["label"], row["shares"], row["examples"]) for row in found["patterns"]] == [
        ("N + N ⇒ N", [1, 0.5], ["國家", "國家"]),
        ("N + N ⇒ V", [0, 0.5], ["", "學家"]),
    ]
    # Ties go by name. Tags: 國 N N, 家 N N, 學 V N. Positions: 國 B1 B1, 家 E E, 學 S B1.
    assert found["agreement"] == {"shared_characters": 3, "tag": 0.6667, "position": 0.6667}
