import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from variants.probes.chooser import Chooser, held_out
from variants.probes.experiments import at_switches, probe, transfer
from variants.probes.material import Material
from variants.probes.neighbours import Surroundings
from variants.probes.options import Options
from variants.probes.regression import cross_validate, folds
from variants.probes.scores import MEANINGFUL, NONE, POSITION, Score, dynasty_test, verdict


def material(forms, signal, seed=0):
    """The first column of the embeddings carries the signal."""
    vectors = np.random.default_rng(seed).normal(size=(len(forms), 6))
    vectors[:, 0] += signal
    around = [Surroundings(["之"], ["也"])] * len(forms)
    return Material(around, {1: vectors}, np.arange(len(forms)), np.asarray(forms), 2, "歷")


def judged(found):
    return verdict(probe(found, Options(layer=1)).scores, family=20)


MIXED = np.random.default_rng(1).integers(0, 2, 200)


def test_forms_that_follow_the_context_are_meaningful():
    assert judged(material(MIXED, 3 * MIXED)) == MEANINGFUL


@pytest.mark.parametrize("drift", [0, 2])
def test_a_change_of_scribe_is_not_meaning_even_when_the_subject_changes_with_it(drift):
    forms = np.repeat([0, 1], 100)
    assert judged(material(forms, drift * forms)) == POSITION


def test_a_word_that_comes_in_runs_is_still_meaningful():
    forms = np.tile(np.repeat([0, 1], 12), 12)
    scores = probe(material(forms, 2.5 * forms), Options(layer=1)).scores
    assert scores["position"].accuracy > scores["contiguous"].accuracy
    assert verdict(scores, family=20) == MEANINGFUL


def test_switches_are_counted_within_a_stretch_and_share_no_sample():
    forms, chance = np.array([0, 1, 0, 0, 1, 1, 1, 0]), np.array([0.2, 0.3, 0.1, 0.1, 0.9, 0.9, 0.4, 0.4])
    stretches = [(None, np.arange(4)), (None, np.arange(4, 8))]
    score = at_switches(np.column_stack([1 - chance, chance]), forms, stretches)
    assert (score.right, score.samples, score.p_value) == (1, 2, 0.75)


def test_shuffled_forms_show_nothing():
    shuffles = (np.random.default_rng(seed).permutation(MIXED) for seed in range(5))
    assert {judged(material(forms, 3 * MIXED)) for forms in shuffles} == {NONE}


def test_the_test_is_exact_one_sided_and_corrected():
    score = Score.of(np.array([0] * 5 + [1] * 4 + [0]), np.repeat([0, 1], 5))
    assert (score.accuracy, score.baseline, score.p_value) == (0.9, 0.5, pytest.approx(11 / 1024))
    assert (score.low, score.high) == pytest.approx((0.555, 0.9975), abs=0.001)
    assert score.passes(4) and not score.passes(5)


def test_the_dynasty_test_gives_the_papers_figures():
    pairs = [("唐", "宋", n < 81) for n in range(94)] + [("宋", "宋", n < 40) for n in range(50)]
    test = dynasty_test([*pairs, ("", "", True)])
    assert (test.chi_squared, test.p_value) == pytest.approx((0.5232, 0.4695), abs=0.0001)
    assert dynasty_test(pairs[:94]) is None


@pytest.mark.parametrize("kinds", [2, 3])
def test_fitting_in_the_span_of_the_samples_changes_nothing(kinds):
    rng = np.random.default_rng(0)
    features, forms, splits = rng.normal(size=(40, 90)), rng.integers(0, kinds, 40), folds(40, 0)
    plain = cross_val_predict(LogisticRegression(), features, forms, cv=splits, method="predict_proba")
    np.testing.assert_allclose(cross_validate(features, forms, kinds, splits), plain, atol=0.01)


def test_a_form_that_lies_wholly_in_one_fold_is_missed():
    forms = np.array([1] * 4 + [0] * 36)
    assert not cross_validate(forms[:, None] * 1.0, forms, 2, folds(40, None)).argmax(1).any()


def test_a_convention_transfers_only_to_works_that_share_it():
    works = {
        "a": material(MIXED, 3 * MIXED),
        "b": material(MIXED, 3 * MIXED, 1),
        "c": material(1 - MIXED, 3 * MIXED),
    }
    assert {pair for pair, score in transfer(works, 1).items() if score.passes(6)} == {("a", "b"), ("b", "a")}


def test_a_work_is_left_out_with_all_of_its_profiles():
    usual, contrary = material(MIXED, 3 * MIXED), material(1 - MIXED, 3 * MIXED)
    guesses = held_out([usual, contrary, contrary, contrary], ["a", "b", "b", "b"], [1])
    assert np.mean(guesses[1].argmax(1) == contrary.forms) < 0.2


def test_a_stored_chooser_gives_the_same_probabilities():
    found = material(MIXED, 3 * MIXED)
    chooser = Chooser.train([found], [1])
    probabilities = Chooser.from_bytes(chooser.to_bytes()).probabilities(found)
    assert np.array_equal(probabilities, chooser.probabilities(found))
    assert np.mean(probabilities.argmax(1) == MIXED) > 0.85
