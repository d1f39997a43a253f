"""Weighted least squares: the maximum-likelihood step for a Gaussian node, with or without EM."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pgmstudio.model import Floats

#: Under EM a variance is at least this share of the node's, or a group could shrink onto one value.
FLOOR = 1e-6
#: A column is a linear function of others if they leave less than this share of its variance.
_RESIDUE = 1e-12
#: A spread below this share of the mean is rounding.
_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class Moments:
    """The `mean` and the `covariance` of some columns, over so many `cases`. The child's column is last."""

    cases: float
    mean: Floats
    covariance: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None, doubt: Floats | None = None) -> Moments:
        """`values` has axes `(row, column)`.

        Under EM they are expected values, and `doubt` is the weighted sum of the rows' covariances.
        """
        weights = np.ones(len(values)) if weights is None else weights
        cases, size = float(weights.sum()), values.shape[1]
        if cases <= 0:
            return cls(0.0, np.zeros(size), np.zeros((size, size)))
        # Measured from one of the rows, a constant column is exactly 0, and a large offset costs no digits.
        origin = values[weights.argmax()]
        offsets = values - origin
        mean = weights @ offsets / cases
        offsets -= mean
        scatter = (offsets.T * weights) @ offsets + (0 if doubt is None else doubt)
        return cls(cases, origin + mean, scatter / cases)

    def __add__(self, other: Moments) -> Moments:
        if not (self.cases and other.cases):
            return self if self.cases else other
        share, gap = other.cases / (self.cases + other.cases), other.mean - self.mean
        covariance = (1 - share) * (self.covariance + share * np.outer(gap, gap)) + share * other.covariance
        return Moments(self.cases + other.cases, self.mean + share * gap, covariance)


@dataclass(frozen=True, eq=False)
class Regression:
    """A parent is not `used` if it is constant or a linear function of earlier ones. Its weight is then 0."""

    intercept: float
    weights: Floats
    variance: float
    used: NDArray[np.bool_]
    moments: Moments

    def freedom(self, cases: float | None = None) -> float:
        """The cases, by default all, less the coefficients that they had to settle."""
        return (self.moments.cases if cases is None else cases) - 1 - int(self.used.sum())

    def intervals(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """Bounds for the intercept and each weight (Student's t), then the variance (chi-squared).

        They are NaN for a parent that is not used, and everywhere if no degree of freedom is left.
        """
        from scipy.special import chdtri, stdtrit

        bounds = np.full((2, len(self.weights) + 2), np.nan)
        if (freedom := self.freedom()) > 0:
            used, tail = np.flatnonzero(self.used), (1 - level) / 2
            centre = self.moments.mean[used]
            precision = np.linalg.inv(self.moments.covariance[np.ix_(used, used)])
            spreads = np.array([1 + centre @ precision @ centre, *np.diag(precision)])
            reach = stdtrit(freedom, 1 - tail) * np.sqrt(spreads * self.variance / freedom)
            bounds[:, [0, *used + 1]] = np.array([self.intercept, *self.weights[used]]) + [[-1], [1]] * reach
            bounds[:, -1] = self.moments.cases * self.variance / chdtri(freedom, [tail, 1 - tail])
        return bounds[0], bounds[1]


def regress(moments: Moments, floor: float = 0.0) -> Regression:
    """The last column on the others, by Goodnight's (1979) sweeps. The variance is at least `floor`."""
    mean, swept = moments.mean, moments.covariance.copy()
    least = np.maximum(_RESIDUE * np.diag(swept), (_ROUNDING * mean) ** 2)
    used = np.zeros(len(mean) - 1, bool)
    for column in range(len(used)):
        if swept[column, column] > least[column]:
            used[column] = True
            row = swept[column] / swept[column, column]
            swept -= np.outer(swept[:, column], row)
            swept[column] = row
    weights = np.where(used, swept[:-1, -1], 0.0)
    variance = float(swept[-1, -1]) if swept[-1, -1] > least[-1] else 0.0
    return Regression(float(mean[-1] - weights @ mean[:-1]), weights, max(variance, floor), used, moments)
