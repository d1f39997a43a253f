"""The M step for Gaussian nodes, and for logistic children of continuous parents."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pgmstudio.learning.continuous.completions import Completions, Expectation
from pgmstudio.learning.continuous.regression import FLOOR, Regression, regress
from pgmstudio.learning.kinds.logit import INTERCEPT_SPREAD, softmax_regression
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.kinds.logit import softmax
from pgmstudio.model.kinds.threshold import SoftThreshold

#: Half a degree of freedom, since EM's cases are fractions.
_LEAST_FREEDOM = 0.5
#: The normal prior on each state's log odds for one standard deviation of a parent.
_SLOPE_SPREAD = 5.0


def floor_of(rows: Completions, name: str) -> float:
    share = rows.shares[name]
    return FLOOR * float(rows.spreads[share.columns[-1]]) ** 2 if share.doubtful else 0.0


def is_settled(regression: Regression) -> bool:
    """Whether there are more cases than coefficients. Otherwise any line would fit without error."""
    return regression.freedom() >= _LEAST_FREEDOM


def regressions(rows: Completions, name: str, step: Expectation) -> dict[int, Regression]:
    """For each combination of the discrete parents' states that occurs."""
    floor = floor_of(rows, name)
    return {combination: regress(each, floor) for combination, each in rows.moments(name, step).items()}


def pooled(found: Mapping[int, Regression], floor: float) -> Regression:
    first, *others = (each.moments for each in found.values())
    return regress(sum(others, first), floor)


def with_regressions(own: Gaussian, found: Mapping[int, Regression]) -> Gaussian:
    """Combinations that these do not settle keep their numbers."""
    intercept, weights, variance = own.intercept.copy(), own.weights.copy(), own.variance.copy()
    for combination, each in found.items():
        if is_settled(each):
            at = np.unravel_index(combination, intercept.shape)
            intercept[at], weights[at], variance[at] = each.intercept, each.weights, each.variance
    return replace(own, intercept=intercept, weights=weights, variance=variance)


def improved(rows: Completions, name: str, own: Linear, step: Expectation) -> Linear:
    if isinstance(own, Gaussian):
        return with_regressions(own, regressions(rows, name, step))
    assert isinstance(own, SoftThreshold)
    share = rows.shares[name]
    *parents, node = share.columns
    centre, spread = rows.centres[parents], rows.spreads[parents]
    design = np.insert((rows.family(share, step.values)[:, :-1] - centre) / spread, 0, 1, axis=1)
    outcomes = np.eye(own.shape[-1])[rows.codes[node, share.rows]] * step.weights[share.rows, None]
    found = np.zeros((*own.discrete_shape, len(parents) + 1, own.shape[-1]))
    priors = np.array([INTERCEPT_SPREAD, *[_SLOPE_SPREAD] * len(parents)])
    for combination, at in share.groups.items():
        found[np.unravel_index(combination, own.discrete_shape)] = softmax_regression(
            design[at], outcomes[at].T, priors
        )
    return replace(
        own, base=softmax(found[..., 0, :]), weights=found[..., 1:, :] / spread[:, None], centre=centre
    )


def log_prior(rows: Completions, name: str, own: Linear) -> float:
    """What `improved` adds to the log-likelihood before it maximises the sum."""
    if not isinstance(own, SoftThreshold):
        return 0.0
    levels, slopes = np.log(own.base), own.weights * rows.spreads[rows.shares[name].columns[:-1], None]
    levels -= levels.mean(axis=-1, keepdims=True)
    return -float((levels**2).sum() / INTERCEPT_SPREAD**2 + (slopes**2).sum() / _SLOPE_SPREAD**2) / 2
