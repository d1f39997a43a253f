"""Fitting a logit with a ridge penalty, which keeps its weights finite under perfect separation."""

from typing import Any

import numpy as np

from pgmstudio.model import Floats, Indexes
from pgmstudio.model.kinds.logit import Logit

#: The standard deviation of the normal prior on each weight. A log odds ratio is made of four, so it has 2.5.
WEIGHT_SPREAD = 1.25
#: Wide enough only to matter for a state that no case shows.
INTERCEPT_SPREAD = 10.0


def fit_logit(old: Logit, states: Indexes, cases: Floats) -> Logit:
    """The mode of the posterior, which is unique.

    Every state of every parent has a weight for every state of the node, so that the probabilities do not
    depend on which states are the reference and the baselines.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import aslinearoperator

    *sizes, size = old.shape
    starts = np.cumsum([1, *sizes])
    # Most rows show a parent's commonest state, so the design has only the others' differences from it.
    usual = np.array([np.bincount(column).argmax() for column in states.T[:-1]], np.intp)
    differences = np.eye(starts[-1])
    differences[0, starts[:-1] + usual] = 1
    differences[np.arange(1, starts[-1]), np.repeat(starts[:-1] + usual, sizes)] -= 1
    shown = np.insert(states[:, :-1] != usual, 0, True, axis=1)
    columns = np.insert(states[:, :-1] + starts[:-1], 0, 0, axis=1)[shown]
    row_starts = np.r_[0, shown.sum(axis=1).cumsum()]
    design = csr_array((np.ones(len(columns)), columns, row_starts), (len(states), starts[-1]))
    found = softmax_regression(
        aslinearoperator(design) @ aslinearoperator(csr_array(differences)),
        np.eye(size)[:, states[:, -1]] * cases,
        np.array([INTERCEPT_SPREAD, *[WEIGHT_SPREAD] * sum(sizes)]),
    )
    intercepts, *weights = np.split(found, starts[:-1])
    return old.restated(weights, intercepts[0])


def softmax_regression(design: Any, outcomes: Floats, spreads: Floats) -> Floats:
    """The likeliest weights, with axes `(column, state)`, under normal priors with each column's spread.

    `design` multiplies as a matrix with axes `(row, column)`, and `outcomes` has the cases by `(state, row)`.
    """
    from scipy.optimize import minimize

    outcomes, precision = np.ascontiguousarray(outcomes), spreads**-2.0
    cases, shape, turned = outcomes.sum(axis=0), (len(outcomes), len(spreads)), design.T
    # The search asks for many curvatures at each point.
    latest: dict[bytes, Floats] = {}

    def times(matrix: Any, rows: Floats) -> Floats:
        return np.array([matrix @ row for row in rows])

    def loss(flat: Floats) -> tuple[float, Floats]:
        scores = times(design, weights := flat.reshape(shape))
        scores -= scores.max(axis=0)
        totals = (odds := np.exp(scores)).sum(axis=0)
        latest.clear()
        latest[flat.tobytes()] = chances = odds / totals
        slope = times(turned, cases * chances - outcomes) + precision * weights
        misfit = cases @ np.log(totals) - np.vdot(outcomes, scores)
        return float((precision * weights**2).sum() / 2 + misfit), slope.ravel()

    def curvature(flat: Floats, direction: Floats) -> Floats:
        if flat.tobytes() not in latest:
            loss(flat)
        chances, moved = latest[flat.tobytes()], times(design, step := direction.reshape(shape))
        moved -= (chances * moved).sum(axis=0)
        return np.ravel(times(turned, cases * chances * moved) + precision * step)

    found = minimize(
        loss, np.zeros(shape).ravel(), jac=True, hessp=curvature, method="trust-ncg", options={"gtol": 1e-7}
    )
    return np.asarray(found.x).reshape(shape).T


def logit_log_prior(logit: Logit) -> float:
    """Minus the least penalty among all the weights that give this logit's probabilities."""
    level, variance, penalty = logit.intercepts - logit.intercepts.mean(), INTERCEPT_SPREAD**2, 0.0
    for block in logit.weights:
        centred = block - block.mean(axis=1, keepdims=True)
        # What a parent's states have in common can move freely to the intercept and to other parents.
        level, variance = level + centred.mean(axis=0), variance + WEIGHT_SPREAD**2 / len(block)
        penalty += ((centred - centred.mean(axis=0)) ** 2).sum() / WEIGHT_SPREAD**2
    return -float(penalty + (level**2).sum() / variance) / 2
