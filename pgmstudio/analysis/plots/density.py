"""The belief about a continuous node, as a curve to draw and as numbers to read."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from pgmstudio.model import Floats
from pgmstudio.model.intervals import quantity

if TYPE_CHECKING:
    from pgmstudio.inference import Beliefs

#: How far a bell is drawn to each side, in standard deviations.
REACH = 3.2
_BELL = np.linspace(-REACH, REACH, 33)
#: Components that are lighter than this, all together, do not widen the picture.
_NEGLIGIBLE = 1e-3
#: So many of the heaviest components get points of their own, so that no narrow peak falls between two.
_RESOLVED = 8
#: Of more components than this, a systematic sample is drawn.
_MOST_DRAWN = 1024


@dataclass(frozen=True, eq=False)
class Density:
    """A mixture of normals. A component without variance is a spike: one value with a probability."""

    weights: Floats
    means: Floats
    variances: Floats
    mean: float
    sd: float
    exact: bool = True

    @classmethod
    def of(cls, beliefs: Beliefs, name: str) -> Self:
        mean, sd = beliefs.vector(name).tolist()
        weights, means, variances = beliefs.mixture(name)
        if len(weights) > _MOST_DRAWN:
            shares = (np.arange(_MOST_DRAWN) + 0.5) / _MOST_DRAWN
            order = np.argsort(means)
            chosen = order[np.searchsorted(np.cumsum(weights[order]), shares)]
            weights, means, variances = (
                np.full(_MOST_DRAWN, 1 / _MOST_DRAWN),
                means[chosen],
                variances[chosen],
            )
        return cls(weights, means, variances, mean, sd, beliefs.exact)

    @classmethod
    def normal(cls, mean: float, sd: float) -> Self:
        return cls(np.ones(1), np.array([mean]), np.array([sd**2]), mean, sd)

    @property
    def is_bell(self) -> bool:
        return len(self.weights) == 1 and self.sd > 0

    def is_like(self, other: Self) -> bool:
        """Whether the two are so alike that one would be drawn over the other."""
        if abs(self.mean - other.mean) + abs(self.sd - other.sd) > 1e-3 * self.sd:
            return False
        if len(self.weights) != len(other.weights):
            return False
        pairs = (self.weights, other.weights), (self.means, other.means), (self.variances, other.variances)
        return len(self.weights) == 1 or all(np.allclose(*pair, atol=0) for pair in pairs)

    @cached_property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest value that are worth drawing."""
        if len(self.weights) == 1:
            return self.mean - REACH * self.sd, self.mean + REACH * self.sd
        order = np.argsort(self.weights)
        kept = order[np.cumsum(self.weights[order]) > _NEGLIGIBLE]
        means, reach = self.means[kept], REACH * np.sqrt(self.variances[kept])
        return float((means - reach).min()), float((means + reach).max())

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        """Values across the span, and the density at each, without the spikes. Empty if all are spikes."""
        smooth = (self.variances > 0) & (self.weights > 0)
        if not smooth.any():
            return np.empty(0), np.empty(0)
        weights, means, sds = self.weights[smooth], self.means[smooth], np.sqrt(self.variances[smooth])
        heaviest = np.argsort(-weights)[:_RESOLVED]
        near = (means[heaviest, None] + sds[heaviest, None] * _BELL).ravel()
        values = np.unique(np.clip(np.concatenate([np.linspace(*self.span, 65), near]), *self.span))
        with np.errstate(over="ignore"):
            bells = np.exp(-(((values[:, None] - means) / sds) ** 2) / 2)
        return values, bells @ (weights / sds) / math.sqrt(math.tau)

    @cached_property
    def peak(self) -> float:
        """The height of the curve."""
        return 1 / (self.sd * math.sqrt(math.tau)) if self.is_bell else float(self.curve[1].max(initial=0))

    @cached_property
    def spikes(self) -> list[tuple[float, float]]:
        """Each value that has a probability of its own, with that probability."""
        if len(self.weights) == 1:
            return [] if self.sd else [(self.mean, 1.0)]
        sharp = (self.variances <= 0) & (self.weights > 0)
        values, places = np.unique(self.means[sharp], return_inverse=True)
        return list(zip(values.tolist(), np.bincount(places, self.weights[sharp]).tolist(), strict=True))

    def mean_text(self, unit: str = "") -> str:
        """To the last digit that `sd_text` shows."""
        return self._text(self.mean, unit)

    def sd_text(self, unit: str = "") -> str:
        """To three digits, or two of an estimate."""
        return self._text(self.sd, unit)

    def _text(self, value: float, unit: str) -> str:
        number = beside(value, self.sd, 3 if self.exact else 2) if self.sd else f"{value + 0.0:.10g}"
        return ("" if self.exact else "≈") + number + quantity(0, unit)[1:]


def beside(value: float, spread: float, digits: int) -> str:
    """A value down to the place of the last of so many digits of the spread."""
    places = digits - 1 - math.floor(math.log10(spread))
    value = round(value, places) + 0.0
    if -4 <= places <= 7 and abs(value) < 1e9:
        return f"{value:.{max(places, 0)}f}"
    return f"{value:.12g}" if 1e-4 <= abs(value) < 1e9 else np.format_float_scientific(value, 11, trim="-")


def axis(*densities: Density) -> tuple[float, float]:
    """Round ends between which all of these lie."""
    low, high = min(each.span[0] for each in densities), max(each.span[1] for each in densities)
    if high - low <= 1e-12 * abs(high) + 1e-150:
        margin = max(abs(high) / 10, 1)
        low, high = low - margin, high + margin
    step = 10.0 ** math.floor(math.log10((high - low) / 4))
    return (math.ceil(low / step) - 1) * step, (math.floor(high / step) + 1) * step
