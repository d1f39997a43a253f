"""The E step with continuous nodes: gaps in states are enumerated, and gaps in values integrated out.

`inference.hybrid` answers one set of findings at a time, with each node's own distribution. EM needs each
family's joint moments in every row at once, so it does not go through that engine.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import TooLarge
from pgmstudio.learning.continuous.regression import Moments
from pgmstudio.learning.counting import families_of
from pgmstudio.learning.parameters.evidence import weights_of
from pgmstudio.model import Floats, Indexes, Network
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.kinds.threshold import Switch
from pgmstudio.model.observations import Observations

Linears = Mapping[str, Linear]

MOST_CELLS = 50_000_000
#: Stands in for a standard deviation of 0, as a share of the node's spread.
_NARROW = 1e-5
#: So many of those narrow deviations from its rule, a value still obeys it.
_ON_PEAK = 5
_LOG_TWO_PI = math.log(2 * math.pi)


@dataclass(frozen=True, eq=False)
class Share:
    """The completions (`rows`) that bear on one node, with its discrete parents' `states` in each.

    `columns` are the places of its continuous parents and then its own. `groups` has, for each combination
    of states that occurs, its stretch of `rows`. It is `doubtful` if the family has a gap.
    """

    columns: list[int]
    rows: Indexes
    states: Indexes
    combinations: Indexes
    groups: dict[int, slice]
    doubtful: bool


@dataclass(frozen=True, eq=False)
class Expectation:
    """For each completion: its share of its row's cases, expected `values`, and its gaps' `covariance`.

    `objective` takes a variance of 0 for a very narrow one, and `log_likelihood` leaves those peaks out.
    """

    weights: Floats
    values: Floats
    covariance: Floats
    possible: NDArray[np.bool_]
    objective: float = 0.0
    log_likelihood: float = 0.0


class Completions:
    """Each row once for each filling of its discrete `gaps`. `owner` says which row a completion is of."""

    def __init__(self, net: Network, seen: Observations, gaps: NDArray[np.bool_]) -> None:
        assert seen.values is not None
        self.net, self.cases = net, weights_of(seen)
        sizes = np.array([len(node.states) or 1 for node in net])
        continuous = np.array([node.continuous for node in net])[:, None]
        counts = np.exp2(np.minimum(np.log2(sizes) @ gaps, 40)).round()
        self.width = int((gaps & continuous).sum(axis=0).max(initial=0))
        if gaps.any() and counts.sum() * (len(net) + (self.width + 1) ** 2) > MOST_CELLS:
            raise TooLarge(
                "With continuous nodes, EM goes through every way to fill each row's gaps, and these data "
                "have too many. Use fewer rows or fewer hidden nodes, or make the continuous nodes discrete."
            )
        self.owner = np.repeat(np.arange(len(seen)), counts.astype(np.intp))
        firsts = (np.cumsum(counts) - counts).astype(np.intp)
        self.gaps, self.codes = gaps[:, self.owner], np.ascontiguousarray(seen.codes[:, self.owner])
        left = np.arange(len(self.owner)) - firsts[self.owner]
        for place in np.flatnonzero(gaps.any(axis=1)):
            left, state = np.divmod(left, np.where(self.gaps[place], sizes[place], 1))
            np.copyto(self.codes[place], state, "unsafe", self.gaps[place])
        #: Where each missing value is in its completion's covariance. Slot 0 is for those that were seen.
        self.slots = np.cumsum(self.gaps & continuous, axis=0, dtype=np.int16) * (self.gaps & continuous)
        #: Each node's mean and spread in the data. A gap in `values` holds the mean.
        self.centres, self.spreads = np.zeros(len(net)), np.ones(len(net))
        self.shares: dict[str, Share] = {}
        families = dict(zip(net.names, families_of(net), strict=True))
        for name in net.order:
            if isinstance(own := net[name].distribution, Linear):
                self.shares[name] = share = self._share(own, families[name])
                self._measure(own, share.columns, seen.values[share.columns[-1]])
        self.values = np.where(np.isnan(seen.values), self.centres[:, None], seen.values).take(self.owner, 1)
        self._gathered: dict[Share, Floats] = {}

    def plain(self, weights: Floats, values: Floats | None = None) -> Expectation:
        """As if the gaps were known."""
        values = self.values if values is None else values
        return Expectation(weights, values, np.zeros((0, 1, 1)), np.ones(len(self.cases), bool))

    def expect(self, kinds: Linears, logs: Floats | None = None) -> Expectation:
        """`logs` has each completion's log-probability under the other nodes' tables."""
        logs = np.zeros(len(self.owner)) if logs is None else logs.copy()
        values, covariance, peaks = self.values, np.zeros((0, 1, 1)), np.zeros(len(logs))
        if self.width:
            values, covariance, volumes = self._filled(kinds)
            logs += volumes
        for name, own in kinds.items():
            share = self.shares[name]
            if isinstance(own, Switch):
                chances = own.chances(share.states, self.family(share, values)[:, :-1])
                shown = chances[np.arange(len(chances)), self.codes[share.columns[-1], share.rows]]
                with np.errstate(divide="ignore"):
                    logs[share.rows] += np.log(shown)
            elif isinstance(own, Gaussian):
                residual, variance, exact = self._residuals(own, share, values)
                height = (-(_LOG_TWO_PI + np.log(variance)) / 2).take(share.combinations)
                squares = np.square(residual, out=residual)
                squares *= (0.5 / variance).take(share.combinations)
                if exact.any():
                    exact = exact.take(share.combinations) & ~self.family(share, self.slots).any(axis=1)
                    squares[exact] = np.where(squares[exact] < _ON_PEAK**2 / 2, 0, np.inf)
                    peaks[share.rows] += exact * height
                np.add.at(logs, share.rows, np.subtract(height, squares, out=height))
        weights, totals = self.shared_out(logs)
        possible = np.isfinite(totals)
        objective = float(np.where(possible, totals, 0) @ self.cases)
        return Expectation(
            weights, values, covariance, possible, objective, objective - float(weights @ peaks)
        )

    def shared_out(self, logs: Floats) -> tuple[Floats, Floats]:
        """Each row's cases among its completions by these log weights, and the log of its weights' sum."""
        tops = np.full(len(self.cases), np.finfo(np.float64).min)
        np.maximum.at(tops, self.owner, logs)
        weights = np.exp(logs - tops.take(self.owner))
        sums = np.bincount(self.owner, weights, len(tops))
        weights *= (self.cases / np.maximum(sums, 1)).take(self.owner)
        with np.errstate(divide="ignore"):
            return weights, tops + np.log(sums)

    def family(self, share: Share, values: Floats) -> Floats:
        """With axes `(row, column)`."""
        if values is self.values and share in self._gathered:
            return self._gathered[share]
        gathered = values[share.columns].take(share.rows, axis=1).T
        if values is self.values and share.doubtful:
            self._gathered[share] = gathered
        return gathered

    def doubt(self, share: Share, step: Expectation) -> Floats | None:
        """The covariance of the family's values, with axes `(row, column, column)`."""
        return step.covariance[self._cells(share)] if len(step.covariance) else None

    def moments(self, name: str, step: Expectation) -> dict[int, Moments]:
        share = self.shares[name]
        values, weights = self.family(share, step.values), step.weights.take(share.rows)
        doubt = self.doubt(share, step)
        return {
            combination: Moments.of(
                values[at], weights[at], None if doubt is None else np.tensordot(weights[at], doubt[at], 1)
            )
            for combination, at in share.groups.items()
        }

    def _share(self, own: Linear, family: tuple[int, ...]) -> Share:
        *parents, node = family
        discrete = [place for place, flag in zip(parents, own.continuous, strict=True) if not flag]
        rows = np.flatnonzero((self.codes[list(family)] >= 0).all(axis=0))
        states = self.codes[discrete][:, rows].astype(np.intp)
        combinations = np.ravel_multi_index(tuple(states), own.discrete_shape) if discrete else 0 * rows
        order = np.argsort(combinations, kind="stable")
        rows, states, combinations = rows[order], states[:, order], combinations[order]
        edges = np.flatnonzero(np.diff(combinations, prepend=-1, append=-1)).tolist()
        groups = {int(combinations[start]): slice(start, end) for start, end in pairwise(edges)}
        columns = [*(place for place in parents if place not in discrete), node]
        return Share(
            columns, rows, states.T, combinations, groups, bool(self.gaps[list(family)][:, rows].any())
        )

    def _measure(self, own: Linear, columns: list[int], values: Floats) -> None:
        *parents, node = columns
        if (seen := ~np.isnan(values)).any():
            whole = Moments.of(values[seen, None], self.cases[seen])
            self.centres[node] = whole.mean[0]
            self.spreads[node] = math.sqrt(whole.covariance.item()) or abs(whole.mean[0]) or 1
        elif isinstance(own, Gaussian):
            self.centres[node] = own.shifted(self.centres[parents]).intercept.mean()
            self.spreads[node] = (
                math.sqrt((own.variance + own.weights**2 @ self.spreads[parents] ** 2).max()) or 1
            )

    def _cells(self, share: Share) -> tuple[Indexes, ...]:
        slots = self.family(share, self.slots).astype(np.intp)
        return share.rows[:, None, None], slots[:, :, None], slots[:, None, :]

    def _residuals(
        self, own: Gaussian, share: Share, values: Floats
    ) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """Each row's residual, and for each combination its variance and whether that stands in for 0."""
        *parents, child = self.family(share, values).T
        residual = child - own.intercept.take(share.combinations)
        for column, parent in enumerate(parents):
            residual -= own.weights[..., column].take(share.combinations) * parent
        narrow, variance = (_NARROW * self.spreads[share.columns[-1]]) ** 2, own.variance.ravel()
        return residual, np.where(variance > 0, variance, narrow), variance == 0

    def _filled(self, kinds: Linears) -> tuple[Floats, Floats, Floats]:
        """The gaps' posterior means and covariances, and the log of the volume that they leave."""
        size = self.width + 1
        precision, pull = np.zeros((len(self.owner), size, size)), np.zeros((len(self.owner), size))
        for name, own in kinds.items():
            if isinstance(own, Gaussian) and (share := self.shares[name]).doubtful:
                residual, variance, _ = self._residuals(own, share, self.values)
                slopes, cells = residual_slopes(own, share), self._cells(share)
                scaled = slopes / variance[share.combinations, None]
                precision[cells] += scaled[:, :, None] * slopes[:, None, :]
                pull[cells[0][:, 0], cells[2][:, 0]] -= scaled * residual[:, None]
        counts = self.slots.max(axis=0)
        precision[:, 0] = precision[:, :, 0] = 0
        idle = (np.arange(size) == 0) | (np.arange(size) > counts[:, None])
        precision[:, np.arange(size), np.arange(size)] += idle
        covariance = np.asarray(np.linalg.inv(precision), np.float64)
        covariance[:, 0, 0] = 0
        shifts = np.einsum("rab,rb->ra", covariance, pull)
        values = self.values + shifts[np.arange(len(shifts)), self.slots]
        return values, covariance, (counts * _LOG_TWO_PI - np.linalg.slogdet(precision)[1]) / 2


def residual_slopes(own: Gaussian, share: Share) -> Floats:
    """How the residual changes with each of the family's values, with axes `(row, column)`."""
    slopes = np.ones((len(share.rows), len(share.columns)))
    slopes[:, :-1] = -own.weights[tuple(share.states.T)]
    return slopes
