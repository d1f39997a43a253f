import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pgmstudio.errors import StudioError
from pgmstudio.learning.validation.folds import held_out, k_folds
from pgmstudio.learning.validation.metrics import Scores, Share
from pgmstudio.model import Node, Table


def scores(actual, probabilities, weights=None):
    probabilities = np.array(probabilities, float)
    if probabilities.ndim == 1:
        probabilities = np.c_[probabilities, 1 - probabilities]
    size = probabilities.shape[1]
    node = Node("T", tuple("abcd"[:size]), (), Table.placeholder([size]))
    return Scores(node, np.array(actual), probabilities, np.array(weights or [1] * len(actual), float))


def random_scores(seed, size):
    rng = np.random.default_rng(seed)
    few = rng.dirichlet(np.ones(size), 6)
    actual = [*range(size), *rng.integers(0, size, 40)]
    return scores(actual, few[rng.integers(0, 6, len(actual))], rng.integers(1, 5, len(actual)).tolist())


def test_a_case_worked_by_hand():
    got = scores([0, 0, 1, 1, 1], [0.9, 0.4, 0.4, 0.2, 0.7])
    assert got.confusion.tolist() == [[1, 1], [1, 2]]
    assert got.rates("a") == ((1, 2), (2, 3))
    assert got.rates("a", 0.4) == ((2, 2), (1, 3))
    assert got.roc("a").auc == approx(4.5 / 6)
    assert got.brier == approx((0.01 + 0.36 + 0.16 + 0.04 + 0.49) / 5)
    assert got.log_loss == approx(-math.log(0.9 * 0.4 * 0.6 * 0.8 * 0.3) / 5)
    assert (got.baseline.accuracy, got.baseline.brier) == approx((0.6, 0.24))
    assert got.calibration("a").predicted == approx([0.2, 0.4, 0.7, 0.9])
    assert got.calibration("a").observed == [(0, 1), (1, 2), (0, 1), (1, 1)]


@given(st.integers(0, 2**32), st.integers(2, 4))
def test_the_figures_are_those_of_scikit_learn(seed, size):
    peer = pytest.importorskip("sklearn.metrics")
    got = random_scores(seed, size)
    truth, chances, weights = got.actual, got.probabilities, {"sample_weight": got.weights}
    assert (got.confusion == peer.confusion_matrix(truth, chances.argmax(axis=1), **weights)).all()
    assert got.log_loss == approx(peer.log_loss(truth, chances, **weights))
    assert got.brier == approx(peer.brier_score_loss(truth, chances, **weights))
    roc = got.roc("b")
    assert roc.auc == approx(peer.roc_auc_score(truth == 1, chances[:, 1], **weights))
    curve = peer.roc_curve(truth == 1, chances[:, 1], drop_intermediate=False, **weights)
    assert np.allclose((roc.false_positive_rate, roc.sensitivity, roc.thresholds), curve)
    repeats = got.weights.astype(int)
    observed, predicted = pytest.importorskip("sklearn.calibration").calibration_curve(
        np.repeat(truth == 1, repeats), np.repeat(chances[:, 1], repeats), n_bins=10
    )
    assert got.calibration("b").predicted == approx(predicted)
    assert [share.value for share in got.calibration("b").observed] == approx(observed)


def test_the_interval_of_the_area_is_that_of_comparing_every_pair():
    got = random_scores(1, 2)
    chance, truth = (
        np.repeat(each, got.weights.astype(int)) for each in (got.probabilities[:, 0], got.actual)
    )
    wins = (np.sign(chance[truth == 0, None] - chance[truth == 1]) + 1) / 2
    error = math.sqrt(sum(each.var(ddof=1) / len(each) for each in (wins.mean(0), wins.mean(1))))
    assert got.roc("a").interval == approx(wins.mean() + 1.96 * error * np.array([-1, 1]), abs=1e-5)


@pytest.mark.parametrize("part", [0, 3, 20])
def test_the_interval_of_a_share_is_that_of_scipy(part):
    peer = pytest.importorskip("scipy.stats").binomtest(part, 20).proportion_ci(method="wilson")
    assert Share(part, 20).interval == approx(tuple(peer))


def test_rounding_does_not_rank_cases_but_tiny_probabilities_do():
    assert scores([0, 1], [0.1 + 0.2, 0.3]).roc("a").auc == 0.5
    for state in "ab":
        assert scores([0, 1], [[1, 1e-30], [1, 1e-20]]).roc(state).auc == 1
    assert scores([0, 0, 1, 1], [1, 1, 1, 0]).roc("a").auc == 0.75


def test_what_cannot_be_measured_is_not_made_up():
    got = scores([0, 0], [0.0, 0.5], [3, 1])
    assert (got.log_loss, got.ruled_out, got.roc("a")) == (math.inf, 3, None)
    assert math.isnan(got.rates("b").sensitivity.value)
    with pytest.raises(StudioError, match="from 0 to 1"):
        got.rates("a", 50)


@given(st.lists(st.tuples(st.integers(-1, 2), st.integers(0, 60))), st.integers(2, 7), st.integers(0, 99))
def test_every_case_is_tested_once_and_each_state_is_spread_evenly(rows, count, seed):
    actual, weights = np.array([(0, 7), *rows]).T
    folds = np.array(list(k_folds(actual, weights.astype(float), count, seed)))
    assert (folds.sum(axis=0) == weights * (actual >= 0)).all()
    assert folds.min() >= 0
    for among in (actual >= 0, actual == 0, actual == 1, actual == 2):
        assert np.ptp(folds[:, among].sum(axis=1)) <= 1


def test_rows_with_fractional_weights_stay_whole():
    weights = np.array([2.5, 1, 7, 0.25])
    folds = np.array(list(k_folds(np.array([0, 0, 1, 1]), weights, 2, 0)))
    assert (np.sort(folds, axis=0) == [[0] * 4, weights]).all()


def test_holding_out_takes_its_share_of_each_state():
    assert held_out(np.array([0, 1, -1]), np.array([50.0, 10, 9]), 0.3, 0).tolist() == [15, 3, 0]


def test_any_but_one_state_mirrors_that_state():
    got = random_scores(2, 4)
    merged = got.all_but("b")
    assert merged.roc("Any but b").auc == approx(got.roc("b").auc)
    assert merged.rates("Any but b", 0.7) == got.rates("b", 0.3)[::-1]
