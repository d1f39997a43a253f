"""How well probabilities foretold what happened. Each row counts as the cases that it stands for."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.model import Floats, Node, Table
from pgmstudio.model.observations import Codes

#: Probabilities within this ratio of each other are tied. Rounding alone parts equal ones, and it does so
#: according to the findings, so ranking by it would credit a model with what it does not know.
TIE = 1e-10
#: The normal quantile of a 95% interval.
Z = 1.959963984540054


def likeliest(probabilities: Floats) -> Codes:
    """The most probable state of each row. Of tied states, the first."""
    best = probabilities >= probabilities.max(axis=1, keepdims=True) * (1 - TIE)
    return np.asarray(best.argmax(axis=1))


class Share(NamedTuple):
    """So many cases out of so many."""

    part: float
    whole: float

    @property
    def value(self) -> float:
        return self.part / self.whole if self.whole else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% score interval (Wilson 1927)."""
        if not self.whole:
            return math.nan, math.nan
        rest, total = self.whole - self.part, self.whole + Z**2
        centre = (self.part + Z**2 / 2) / total
        half = Z * math.sqrt(self.value * rest + Z**2 / 4) / total
        return centre - half if self.part else 0.0, centre + half if rest else 1.0


class Rates(NamedTuple):
    """Of the cases with a state, those found; and of the cases without it, those cleared."""

    sensitivity: Share
    specificity: Share


class Roc(NamedTuple):
    """The rates when cases at or above each threshold are called positive, from none of them to all.

    `auc`, the area below the curve, is the chance that a case with the state is ranked above one without,
    a tie counting half. `interval` is its 95% interval (DeLong, DeLong and Clarke-Pearson 1988).
    """

    thresholds: Floats
    false_positive_rate: Floats
    sensitivity: Floats
    auc: float
    interval: tuple[float, float]


class Calibration(NamedTuple):
    """For each band of probability that has cases: what was foretold on average, and what happened."""

    predicted: Floats
    observed: list[Share]


@dataclass(frozen=True, eq=False)
class Scores:
    """`probabilities` has axes `(row, state)`, and `actual` holds each row's true state."""

    target: Node
    actual: Codes
    probabilities: Floats
    weights: Floats

    @cached_property
    def cases(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def frequencies(self) -> Floats:
        """How many cases truly have each state."""
        return np.bincount(self.actual, self.weights, len(self.target.states)).astype(float)

    @cached_property
    def confusion(self) -> Floats:
        """Cases, with axes `(true state, likeliest state)`."""
        size = len(self.target.states)
        cells = self.actual.astype(np.intp) * size + likeliest(self.probabilities)
        return np.bincount(cells, self.weights, size * size).astype(float).reshape(size, size)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @cached_property
    def brier(self) -> float:
        """The squared error, summed over the states (Brier 1950). For two states, half that, as is usual."""
        errors = self.probabilities.copy()
        errors[np.arange(len(errors)), self.actual] -= 1
        total = float(self.weights @ (errors**2).sum(axis=1)) / self.cases
        return total / 2 if len(self.target.states) == 2 else total

    @cached_property
    def log_loss(self) -> float:
        """The mean of −ln P(true state). It is infinite if any case is `ruled_out`."""
        return math.inf if self.ruled_out else abs(float(self.weights @ np.log(self._of_truth))) / self.cases

    @cached_property
    def ruled_out(self) -> float:
        """Cases whose true state was given no chance at all."""
        return float(self.weights[self._of_truth == 0].sum())

    @cached_property
    def baseline(self) -> Scores:
        """The scores of ignoring all findings, and so always guessing the commonest state."""
        present = np.flatnonzero(self.frequencies)
        shares = np.tile(self.frequencies / self.cases, (len(present), 1))
        return Scores(self.target, present, shares, self.frequencies[present])

    def all_but(self, state: str) -> Scores:
        """The scores of a two-state target, whose first state stands for all but `state`."""
        index = self.target.index(state)
        node = Node(self.target.name, (f"Any but {state}", state), (), Table.placeholder([2]))
        others = np.delete(self.probabilities, index, axis=1).sum(axis=1)
        chances = np.c_[others, self.probabilities[:, index]]
        return Scores(node, (self.actual == index).astype(np.int8), chances, self.weights)

    def rates(self, state: str, threshold: float | None = None) -> Rates:
        """A case is called `state` if that is its likeliest or, given a threshold, at least so probable."""
        index = self.target.index(state)
        if threshold is None:
            sides = np.eye(2)[(np.arange(len(self.confusion)) == index).astype(int)]
            cells = (sides.T @ self.confusion @ sides).ravel()
        else:
            check_threshold(threshold)
            called = self.probabilities[:, index] >= threshold * (1 - TIE)
            cells = np.bincount(2 * (self.actual == index) + called, self.weights, 4).astype(float)
        cleared, false_alarms, missed, found = cells.tolist()
        return Rates(Share(found, found + missed), Share(cleared, cleared + false_alarms))

    def roc(self, state: str) -> Roc | None:
        """One state against all others, or None unless there are cases both with it and without."""
        index = self.target.index(state)
        positive = self.actual == index
        if positive.all() or not positive.any():
            return None
        chance = self.probabilities[:, index]
        # Odds tell apart probabilities that are too near 1 for a float to.
        with np.errstate(divide="ignore", over="ignore"):
            odds = chance / np.delete(self.probabilities, index, axis=1).sum(axis=1)
        order = np.argsort(-odds)
        ranked = odds[order]
        starts = np.flatnonzero(np.r_[True, ranked[1:] < ranked[:-1] * (1 - TIE)])
        hits = np.add.reduceat((self.weights * positive)[order], starts)
        alarms = np.add.reduceat((self.weights * ~positive)[order], starts)
        y, x = (np.r_[0, np.cumsum(cases)] / cases.sum() for cases in (hits, alarms))
        # For a case at each threshold, the share of the other kind that it is rightly ranked against.
        beaten, beating = (y[1:] + y[:-1]) / 2, 1 - (x[1:] + x[:-1]) / 2
        auc = float(np.average(beaten, weights=alarms))
        half = Z * math.sqrt(_variance_of_mean(beaten, alarms) + _variance_of_mean(beating, hits))
        interval = (max(auc - half, 0.0), min(auc + half, 1.0)) if half > TIE else (math.nan, math.nan)
        return Roc(np.r_[math.inf, chance[order][starts]], x, y, auc, interval)

    def calibration(self, state: str, bands: int = 10) -> Calibration:
        """The bands are of equal width, and each includes its upper end."""
        index = self.target.index(state)
        chance = self.probabilities[:, index]
        band = np.searchsorted(np.arange(1, bands) / bands, chance * (1 - TIE))
        cases, foretold, happened = (
            np.bincount(band, self.weights * each) for each in (1, chance, self.actual == index)
        )
        used = cases > 0
        shares = map(Share, happened[used].tolist(), cases[used].tolist())
        return Calibration(foretold[used] / cases[used], list(shares))

    @cached_property
    def _of_truth(self) -> Floats:
        return self.probabilities[np.arange(len(self.actual)), self.actual]


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise StudioError(f"A threshold is a probability from 0 to 1, not {threshold:g}.")


def _variance_of_mean(values: Floats, weights: Floats) -> float:
    cases = float(weights.sum())
    spread = float(np.average((values - np.average(values, weights=weights)) ** 2, weights=weights))
    return spread / (cases - 1) if cases > 1 else math.nan
