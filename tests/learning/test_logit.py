import numpy as np
import pytest

import pgmstudio
from pgmstudio.learning.kinds.logit import INTERCEPT_SPREAD, WEIGHT_SPREAD, fit_logit
from pgmstudio.model import Network, Node, Table
from pgmstudio.model.kinds.logit import Logit
from pgmstudio.model.observations import Observations


def every_row(shape):
    return np.array(list(np.ndindex(shape)))


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("separated", [False, True])
def test_matches_scikit_learn(size, separated):
    linear = pytest.importorskip("sklearn.linear_model")
    shape = (2, 3, size)
    states = every_row(shape)
    cases = np.random.default_rng(size).integers(1, 60, len(states)).astype(float)
    if separated:
        cases *= (states[:, 0] == 0) == (states[:, -1] == 0)
    constant = np.full((len(states), 1), INTERCEPT_SPREAD / WEIGHT_SPREAD)
    design = np.hstack([constant, np.eye(2)[states[:, 0]], np.eye(3)[states[:, 1]]])
    # With two classes the peer fits the difference of two weights, which has twice the variance.
    variance = WEIGHT_SPREAD**2 * (2 if size == 2 else 1)
    peer = linear.LogisticRegression(C=variance, fit_intercept=False, solver="newton-cg", tol=1e-12)
    peer.fit(design, states[:, -1], sample_weight=cases)
    fitted = fit_logit(Logit.without_effects(shape, 1, (0, 2)), states, cases)
    assert fitted.rows_at(states[:, :-1]) == pytest.approx(peer.predict_proba(design), abs=1e-6)


def test_many_cases_give_the_odds_ratio_of_a_two_by_two_table():
    cases = np.array([30, 70, 10, 90]) * 1e5
    fitted = fit_logit(Logit.without_effects((2, 2), 1, (1,)), every_row((2, 2)), cases)
    assert fitted.blocks[0][0, 0] == pytest.approx(30 * 90 / (70 * 10), rel=1e-4)
    assert fitted.base == pytest.approx([0.1, 0.9], rel=1e-4)


@pytest.mark.parametrize("cases", [[10, 0, 0, 10], [1e6, 0, 0, 1e6], [10, 0, 10, 0], [0, 0, 0, 0]])
def test_separation_rules_nothing_out(cases):
    fitted = fit_logit(Logit.without_effects((2, 2), 1, (1,)), every_row((2, 2)), np.array(cases, float))
    assert fitted.expanded().probabilities.min() > 1e-7


def test_a_network_fit_keeps_the_kind():
    cause = Node("Cause", ("Yes", "No"), (), Table([0.5, 0.5]))
    net = Network((cause, Node("Effect", ("Yes", "No"), ("Cause",), Logit.without_effects((2, 2), 1, (1,)))))
    data = Observations(every_row((2, 2)).T.astype(np.int16, order="C"), np.array([3e3, 7e3, 1e3, 9e3]))
    fitted = pgmstudio.fit(net, data).network["Effect"].distribution
    assert fitted.fitted
    assert fitted.blocks[0][0, 0] == pytest.approx(27 / 7, rel=1e-2)
