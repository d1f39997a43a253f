"""Fitting a logit with a ridge penalty, which keeps its weights finite under perfect separation."""

import numpy as np

from pgmstudio.model import Floats, Indexes
from pgmstudio.model.kinds.logit import Logit, softmax

#: The standard deviation of the normal prior on each weight. A log odds ratio is made of four, so it has 2.5.
WEIGHT_SPREAD = 1.25
#: Wide enough only to matter for a state that no case shows.
INTERCEPT_SPREAD = 10.0


def fit_logit(old: Logit, states: Indexes, cases: Floats) -> Logit:
    """The mode of the posterior, which is unique.

    Every state of every parent has a weight for every state of the node, so that the probabilities do not
    depend on which states are the reference and the baselines.
    """
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    *sizes, size = old.shape
    starts = np.cumsum([1, *sizes])
    columns = np.hstack([np.zeros((len(states), 1), np.intp), states[:, :-1] + starts[:-1]])
    row_starts = np.arange(len(states) + 1) * columns.shape[1]
    design = csr_array((np.ones(columns.size), columns.ravel(), row_starts), (len(states), starts[-1]))
    precision = np.array([INTERCEPT_SPREAD, *[WEIGHT_SPREAD] * sum(sizes)])[:, None] ** -2
    outcomes, counts = np.eye(size)[states[:, -1]], cases[:, None]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, size)
        scores = design @ weights
        logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        slope = design.T @ (counts * (np.exp(logs) - outcomes)) + precision * weights
        return float((precision * weights**2).sum() / 2 - (counts * outcomes * logs).sum()), slope.ravel()

    def curvature(flat: Floats, direction: Floats) -> Floats:
        chances, step = softmax(design @ flat.reshape(-1, size)), direction.reshape(-1, size)
        moved = design @ step
        moved -= (chances * moved).sum(axis=1, keepdims=True)
        return np.asarray(design.T @ (counts * chances * moved) + precision * step).ravel()

    start = np.zeros(precision.size * size)
    found = minimize(loss, start, jac=True, hessp=curvature, method="trust-ncg", options={"gtol": 1e-7})
    intercepts, *weights = np.split(found.x.reshape(-1, size), starts[:-1])
    return old.restated(weights, intercepts[0])


def logit_log_prior(logit: Logit) -> float:
    """Minus the least penalty among all the weights that give this logit's probabilities."""
    level, variance, penalty = logit.intercepts - logit.intercepts.mean(), INTERCEPT_SPREAD**2, 0.0
    for block in logit.weights:
        centred = block - block.mean(axis=1, keepdims=True)
        # What a parent's states have in common can move freely to the intercept and to other parents.
        level, variance = level + centred.mean(axis=0), variance + WEIGHT_SPREAD**2 / len(block)
        penalty += ((centred - centred.mean(axis=0)) ** 2).sum() / WEIGHT_SPREAD**2
    return -float(penalty + (level**2).sum() / variance) / 2
