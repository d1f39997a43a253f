"""The fit of a continuous node, or of a child of one: its numbers before and after, and its histogram."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pgmstudio.learning.continuous.regression import Regression
from pgmstudio.learning.parameters.results import NodeFit
from pgmstudio.model import Distribution, Floats, Network
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.threshold import SoftThreshold, Switch
from pgmstudio.model.table import row_states

_GRID = np.linspace(-4, 4, 81)


class Estimate(NamedTuple):
    """One number, `given` the discrete parents' states. Its bounds are NaN if it has no interval."""

    given: str
    term: str
    cases: float
    old: float
    new: float
    low: float
    high: float

    def figures(self) -> tuple[str, ...]:
        """The old, the new and the bounds as text, with enough digits to tell the bounds apart."""
        width = self.high - self.low
        digits = math.ceil(math.log10(abs(self.new) / width)) + 2 if width > 0 and self.new else 0
        numbers = ((self.old, 5), (self.new, 5), (self.low, 4), (self.high, 4))
        return tuple(
            f"{each + 0:.{min(max(digits, least, len(f'{abs(each):.0f}')), 12)}g}".replace("-", "−")
            for each, least in numbers
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class ContinuousFit(NodeFit):
    """`counts` has the cases in each combination of the discrete parents' states, the last parent fastest.

    `regressions` has the combinations that the data settled. After EM, `errors` has
    the standard errors downwards and upwards, with axes `(side, combination, term)`: of the intercept, each
    weight and the log of the variance. They are NaN where the data cannot tell. `centre` has the continuous
    parents' means, and `sample` the node's values in the data, in ascending order, over their cases.
    """

    network: Network
    regressions: dict[int, Regression]
    centre: Floats
    sample: Floats
    by_em: bool = False
    errors: Floats | None = None

    @property
    def approximate(self) -> bool:
        return self.by_em

    @cached_property
    def largest_change(self) -> float:
        """Of the chance of a state, or of being below any value, with continuous parents at their means."""
        if self.new is self.old:
            return 0.0
        states = row_states((*self._shape, 1), np.arange(len(self.counts)))
        values = np.broadcast_to(self.centre, (len(states), len(self.centre)))
        if isinstance(self.old, Switch) and isinstance(self.new, Switch):
            return float(np.abs(self.new.chances(states, values) - self.old.chances(states, values)).max())
        from scipy.special import ndtr

        assert isinstance(self.old, Gaussian) and isinstance(self.new, Gaussian)
        moments = (own.moments(states, values) for own in (self.old, self.new))
        curves = [(mean[:, None], np.sqrt(variance)[:, None] + 1e-150) for mean, variance in moments]
        points = np.hstack([mean + sd * _GRID for mean, sd in curves])
        return float(np.abs(np.subtract(*(ndtr((points - mean) / sd) for mean, sd in curves))).max())

    def intervals(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """Bounds with axes `(combination, term)`: the intercept, each weight and the variance."""
        from scipy.special import stdtrit

        bounds = np.full((2, *self._numbers(self.new).shape), np.nan)
        for combination, each in self.regressions.items():
            if not self.by_em:
                bounds[:, combination] = each.intervals(level)
            elif self.errors is not None:
                reach = self.errors[:, combination] * [[-1], [1]] * stdtrit(each.freedom(), (1 + level) / 2)
                weights = np.where(each.used, each.weights, np.nan)
                bounds[:, combination, :-1] = [each.intercept, *weights] + reach[:, :-1]
                bounds[:, combination, -1] = each.variance * np.exp(np.minimum(reach[:, -1], 300))
        return bounds[0], bounds[1]

    def estimates(self, level: float = 0.95) -> list[Estimate]:
        """Every number, with the standard deviation in place of the variance."""
        numbers = np.stack([self._numbers(self.old), self._numbers(self.new), *self.intervals(level)], -1)
        if isinstance(self.new, Gaussian):
            numbers[:, -1] **= 0.5
        terms = self._terms()
        return [
            Estimate(self.combination(row), term, float(self.counts[row]), *each)
            for row, block in enumerate(numbers.tolist())
            for term, each in zip(terms, block, strict=True)
        ]

    def combination(self, row: int) -> str:
        parents = self.network.parents_by_sort(self.network[self.name])[0]
        states = np.unravel_index(row, self._shape)
        return ", ".join(self.network[p].state_labels[at] for p, at in zip(parents, states, strict=True))

    def histogram(self) -> tuple[Floats, Floats]:
        """The cases in each bar, and the bars' edges. `sample` must not be empty."""
        from pgmstudio.data.measurements import histogram

        values, cases = self.sample
        heights, edges = histogram(values, cases)
        # A whole number was rounded from either side, and the curve should not seem to be beside its bars.
        whole = (values == values.round()).all() and (edges == edges.round()).all()
        return heights, edges - 0.5 * whole

    def densities(self, points: Floats) -> dict[str, Floats]:
        """Each combination's normal curve, times its share of the cases. They add up to the mixture.

        Continuous parents are taken to be normal within a combination. A spread of 0 has no curve.
        """
        total, curves = sum(each.moments.cases for each in self.regressions.values()), {}
        for row, each in self.regressions.items():
            moments = each.moments
            if (variance := each.variance + each.weights @ moments.covariance[:-1, :-1] @ each.weights) > 0:
                curve = np.exp(-((points - moments.mean[-1]) ** 2) / variance / 2) / np.sqrt(
                    2 * np.pi * variance
                )
                curves[self.combination(row)] = curve * moments.cases / total
        return curves

    @property
    def _shape(self) -> tuple[int, ...]:
        return tuple(size for size in self.new.shape[:-1] if size)

    def _terms(self) -> list[str]:
        node = self.network[self.name]
        slopes = [f"per {self.network[name].label}" for name in self.network.parents_by_sort(node)[1]]
        if node.continuous:
            return ["Intercept" if slopes else "Mean", *(f"Rise {each}" for each in slopes), "SD"]
        states = node.state_labels[1:] if isinstance(self.new, SoftThreshold) else ()
        return [f"Log odds of {state} {term}" for term in ("at the means", *slopes) for state in states]

    def _numbers(self, own: Distribution) -> Floats:
        height = len(self.counts)
        if isinstance(own, Gaussian):
            parts = [own.intercept[..., None], own.weights, own.variance[..., None]]
            return np.concatenate(parts, axis=-1).reshape(height, -1)
        if not isinstance(own, SoftThreshold):
            return np.empty((height, 0))
        levels = np.log(own.base + 1e-300) + (self.centre - own.centre) @ own.weights
        scores = np.concatenate([levels[..., None, :], own.weights], axis=-2)
        return np.asarray(scores[..., 1:] - scores[..., :1]).reshape(height, -1)
