"""Beliefs from weighted cases, for a network with continuous nodes that has no exact answer."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pgmstudio.inference.approximate.dispatch import PRECISION
from pgmstudio.inference.approximate.weighting import HEAVIEST_SHARE, remark_on
from pgmstudio.inference.beliefs import Mixture, Mixtures
from pgmstudio.inference.hybrid.drawing import Drawer, too_rare
from pgmstudio.inference.hybrid.exact import Answer
from pgmstudio.inference.methods import Approach, Estimate
from pgmstudio.model import Floats, Node
from pgmstudio.model.arrays import normalised
from pgmstudio.progress import Progress

# Sampling that has not reached its precision ends after this many draws of a node.
_MOST_DRAWS, _FIRST_BATCH = 2**25, 2**11
# Densities are drawn from the first cases that count, up to this many values in all.
_KEPT_VALUES = 2**22
_BINS = 200
# A value that cases repeat is a point mass if it has this share of the weight.
_LEAST_MASS = 0.001


class Estimated(NamedTuple):
    estimate: Estimate
    mixtures: Mixtures


class _Sums:
    """Sums over cases of the weights and their squares, as multiples of the heaviest, whose log is `peak`.

    A discrete node has them for each state, and a continuous one times each power of its value up to the 4th.
    """

    def __init__(self, nodes: Sequence[Node], masses: int) -> None:
        self.nodes, self.masses, self.peak = nodes, masses, -math.inf
        self.overall = np.zeros((2, 1))
        self._sums = {node.name: np.zeros((2, len(node.states) or 5)) for node in nodes}
        #: Values are measured from the heaviest of the first cases, so that their squares keep their digits.
        self._origins: dict[str, float] = {}
        self._logs: list[Floats] = []
        self._values: dict[str, list[Floats]] = {node.name: [] for node in nodes if node.continuous}

    def add(self, columns: dict[str, Floats], logs: Floats) -> None:
        peak = max(self.peak, logs.max())
        shrink = np.exp([[self.peak - peak], [2 * (self.peak - peak)]])
        weights, self.peak = np.exp([logs - peak, 2 * (logs - peak)]), peak
        self.overall = self.overall * shrink + weights.sum(axis=1, keepdims=True)
        for node in self.nodes:
            column = columns[node.name]
            if node.continuous:
                offsets = column - self._origins.setdefault(node.name, column[logs.argmax()])
                more = weights @ np.vander(offsets, 5, increasing=True)
            else:
                more = np.array(
                    [np.bincount(column.astype(np.intp), row, len(node.states)) for row in weights]
                )
            self._sums[node.name] = self._sums[node.name] * shrink + more
        if sum(map(len, self._logs)) * (len(self._values) + 1) < _KEPT_VALUES:
            self._logs.append(logs)
            for name, kept in self._values.items():
                kept.append(columns[name])

    def estimate(self, node: Node) -> tuple[Floats, Floats]:
        """Its vector and the 95% error bars, by the delta method as for discrete likelihood weighting."""
        (total,), (squares,) = self.overall
        own, own_squares = self._sums[node.name]
        if not node.continuous:
            shares = own / own.sum()
            spread = own_squares * (1 - 2 * shares) + squares * shares**2
            return shares, np.minimum((1.96 * np.sqrt(np.maximum(spread, 0)) + 3) / total, 1)
        mean = own[1] / total
        sd = math.sqrt(max(own[2] / total - mean**2, 0))
        # As polynomials in a case's value, its pull on the mean and on the standard deviation.
        pulls = np.array([-mean, 1, 0]), np.array([mean**2 - sd**2, -2 * mean, 1]) / (2 * sd or 1)
        spread = np.array([np.convolve(pull, pull) @ own_squares for pull in pulls])
        widths = (1.96 * np.sqrt(np.maximum(spread, 0)) + 3 * sd) / total
        return np.array([self._origins[node.name] + mean, sd]), widths

    def mixtures(self, vectors: dict[str, Floats]) -> Mixtures:
        logs = tuple(self._logs)
        return {
            name: partial(_smoothed, tuple(kept), logs, vectors[name]) for name, kept in self._values.items()
        }


def estimates(drawer: Drawer, exact: Answer, approach: Approach, progress: Progress) -> Iterator[Estimated]:
    """Ever better ones, until the approach is satisfied. The nodes in `exact` keep their numbers."""
    net, rng = drawer.net, np.random.default_rng(approach.seed)
    budget = approach.samples or max(_MOST_DRAWS // len(net), _FIRST_BATCH)
    sums, samples = _Sums([node for node in net if node.name not in exact.vectors], -1), 0
    while samples < budget:
        progress(0)
        count = min(max(samples, _FIRST_BATCH), drawer.largest_batch, budget - samples)
        columns, logs, masses = drawer.weighted(rng, count)
        samples += count
        if (most := masses[logs > -math.inf].max(initial=-1)) > sums.masses:
            sums = _Sums(sums.nodes, most)
        if len(kept := np.flatnonzero((logs > -math.inf) & (masses == sums.masses))):
            columns = {name: column[kept] for name, column in columns.items()}
            drawer.complete(columns, rng, len(kept))
            sums.add(columns, logs[kept])
        if sums.peak > -math.inf:
            estimated, precise = _estimated(drawer, exact, sums, samples)
            yield estimated
            if precise and approach.samples is None:
                return
    if sums.peak == -math.inf:
        raise too_rare(0, samples)


def _estimated(drawer: Drawer, exact: Answer, sums: _Sums, samples: int) -> tuple[Estimated, bool]:
    """The estimate so far, and whether it is precise enough."""
    (total,), (squares,) = sums.overall.tolist()
    vectors, errors = dict(exact.vectors), {name: 0 * vector for name, vector in exact.vectors.items()}
    precise = converged = total * HEAVIEST_SHARE >= 1
    for node in sums.nodes:
        vectors[node.name], errors[node.name] = vector, widths = sums.estimate(node)
        # A mean is held to what an even chance is, whose standard deviation is a half.
        precise &= bool(
            widths[0] <= 2 * PRECISION * vector[1] if node.continuous else max(widths) <= PRECISION
        )
    estimate = Estimate(
        np.concatenate([vectors[name] for name in drawer.net.names]),
        np.concatenate([errors[name] for name in drawer.net.names]),
        float(sums.peak + drawer.log_scale + math.log(total / samples)),
        total**2 / squares,
        converged,
        remark_on(samples, total**2 / squares, converged),
        samples,
    )
    return Estimated(estimate, exact.mixtures | sums.mixtures(vectors)), precise


def _smoothed(parts: Sequence[Floats], logs: Sequence[Floats], moments: Floats) -> Mixture:
    """A kernel density (Silverman, 1986) with the estimated moments, beside any point masses."""
    log_weights = np.concatenate(logs)
    values, groups, repeats = np.unique(np.concatenate(parts), return_inverse=True, return_counts=True)
    weights = normalised(np.asarray(np.bincount(groups, np.exp(log_weights - log_weights.max())), np.float64))
    atoms = (repeats > 1) & (weights >= _LEAST_MASS)
    rest, shares = values[~atoms], weights[~atoms]
    if len(rest) < 2 or not shares.any():
        return Mixture(weights, values, np.zeros(len(values)))
    bins = ((rest - rest[0]) / np.ptp(rest) * _BINS).astype(np.intp)
    heights = np.asarray(np.bincount(bins, shares), np.float64)
    centres = np.bincount(bins, shares * rest)[heights > 0] / heights[heights > 0]
    heights = heights[heights > 0]
    spread = math.sqrt(np.cov(rest, aweights=shares, ddof=0))
    width = max(0.9 * spread * (shares.sum() ** 2 / (shares @ shares)) ** -0.2, np.ptp(rest) / _BINS / 2)
    mixture = Mixture(
        np.append(weights[atoms], heights),
        np.append(values[atoms], centres),
        np.append(np.zeros(atoms.sum()), np.full(len(heights), width**2)),
    )
    if atoms.any():
        return mixture
    # Smoothing widens it, which shrinking towards the mean undoes (Liu and West, 2001).
    offsets = centres - heights @ centres
    scale = moments[1] / math.sqrt(heights @ offsets**2 + width**2)
    return Mixture(heights, moments[0] + scale * offsets, scale**2 * mixture.variances)
