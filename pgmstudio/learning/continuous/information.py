"""How well the data settle each number after EM with continuous nodes.

The information is the sum of the outer products of the rows' scores (Meilijson, 1989), which allows for what
was not seen. Where states are missing too, the likelihood's own profile gives the ends of the intervals.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from pgmstudio.learning.continuous.completions import MOST_CELLS, Completions, Expectation, residual_slopes
from pgmstudio.learning.continuous.mixtures import expectation
from pgmstudio.learning.continuous.profile import Point, reach
from pgmstudio.learning.counting import families_of
from pgmstudio.learning.parameters import em
from pgmstudio.learning.parameters.priors import Prior
from pgmstudio.model import Distribution, Floats, Indexes, Network, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.progress import Progress

#: The normal deviate of a 95% interval.
Z = 1.959964
_MOST_PARAMETERS = 1000
#: A number whose variance the others inflate by more than this is not determined by the data.
_MOST_INFLATION = 1e6
#: Below this blur, the likelihood is as good as a parabola.
_SHARP = 0.04
#: Even profiles miss too often where groups blur, so z grows by this share of the blur, up to a limit.
#: Both were set by simulating two overlapping groups.
_CAUTION, _MOST_BLUR = 0.4, 0.35
#: Completions times parameters squared. Beyond it, profiles take far longer than the fit.
_MOST_PROFILED = 20_000_000


class Surface:
    """The objective around the fitted `net`, along the terms of its `free` tables and Gaussians.

    A table's terms are the states' log odds against the first. A Gaussian's are the mean at the parents'
    centres, the weights and the log of the variance.
    """

    def __init__(
        self, rows: Completions, net: Network, free: Collection[str], priors: Mapping[str, Prior]
    ) -> None:
        self._rows, self._net, self._priors = rows, net, priors
        self._places: dict[str, Indexes] = {}
        self._size, self._step = 0, self._expectation(net)
        for node in net:
            if node.name in free and isinstance(own := node.distribution, Table | Gaussian):
                height = own.marks.size if isinstance(own, Table) else own.intercept.size
                self._places[node.name] = self._size + np.arange(own.free_parameters).reshape(height, -1)
                self._size += own.free_parameters

    def measured(self, progress: Progress) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The Gaussians' `errors` and the tables' `worth`. Both are empty if the model is too large."""
        rows, size = self._rows, self._size
        if not 0 < size <= _MOST_PARAMETERS or 2 * size * len(rows.cases) > MOST_CELLS:
            return {}, {}
        top, known = self._at(np.zeros(size))
        lines = [name for name in self._places if self._net[name].continuous and rows.shares[name].doubtful]
        blur = max((self._blur(name, top, known) for name in lines), default=0)
        curved = blur > _SHARP and len(rows.owner) > len(rows.cases)
        z = Z * (1 + _CAUTION * min(blur, _MOST_BLUR))
        if curved and len(rows.owner) * size**2 > _MOST_PROFILED:
            return {}, {}
        done = 0

        def errors(places: Indexes, way: Floats) -> Floats:
            """Downwards and upwards, of the sum of these terms with these weights."""
            nonlocal done
            done += 1
            whole = np.zeros(size)
            whole[places] = way
            if not (whole.any() and known[whole != 0].all()):
                return np.full(2, np.nan)
            if not curved:
                return np.full(2, math.sqrt(whole @ top.covariance @ whole))
            progress(min(done / size, 1))
            return np.array([reach(lambda to: self._at(to)[0], top, side * whole, z) / Z for side in (-1, 1)])

        found = {}
        for name in lines:
            ways = np.eye(self._places[name].shape[1])
            ways[0, 1:-1] = -rows.centres[rows.shares[name].columns[:-1]]
            each = np.array([[errors(places, way * known[places] if known[places[0]] and way[0] else way)
                              for way in ways] for places in self._places[name]])  # fmt: skip
            # A group that can slide away without end takes the others with it.
            endless = np.isnan(each).any(axis=-1) & known[self._places[name]]
            found[name] = np.moveaxis(each, -1, 0) * (np.nan if curved and endless.any() else 1)
        if any(np.isnan(each).all() for each in found.values()):
            return found, {}
        worth = {}
        for name, table in self._net.tables.items():
            if name in self._priors and name in self._places and table.tallies()[1].any():
                by_row = [
                    _worth(shares, np.array([errors(places, way) for way in _odds(shares)]))
                    for shares, places in zip(table.rows, self._places[name], strict=True)
                ]
                earlier = self._priors[name].cells.sum(axis=-1, keepdims=True)
                worth[name] = np.maximum(np.reshape(by_row, earlier.shape) - earlier, 0)
        return found, worth

    def _blur(self, name: str, top: Point, known: np.ndarray) -> float:
        """The most standard error that the gaps add to the log of any of a Gaussian's variances."""
        at, share = self._places[name][:, -1], self._rows.shares[name]
        cases = np.bincount(share.combinations, self._step.weights[share.rows], len(at))
        added = np.diag(top.covariance)[at] - 2 / np.maximum(cases, 1)
        return math.sqrt(added[known[at]].max(initial=0))

    def _at(self, shift: Floats) -> tuple[Point, np.ndarray]:
        """With the terms that the data determine there."""
        rows, numbers = self._rows, {name: self._moved(name, shift[at]) for name, at in self._places.items()}
        net = em.with_numbers(self._net, numbers)
        step = self._expectation(net)
        whole = np.zeros(len(rows.cases) * self._size)
        for name, at, combinations, scores in _scores(rows, net, numbers, step):
            terms = rows.owner[at, None] * self._size + self._places[name][combinations]
            np.add.at(whole, terms.ravel(), (scores * step.weights[at, None]).ravel())
        by_row = whole.reshape(-1, self._size)
        height, slope, information = step.objective, by_row.sum(axis=0), (by_row.T / rows.cases) @ by_row
        for name, own in numbers.items():
            if isinstance(own, Table) and name in self._priors:
                at, cells = self._places[name], self._priors[name].cells.reshape(own.rows.shape)
                shares, cases = own.rows[:, 1:], cells.sum(axis=1, keepdims=True)
                height += em.log_score(cells, own.rows)
                slope[at] += cells[:, 1:] - cases * shares
                bends = np.eye(shares.shape[1]) - shares[:, None, :]
                information[at[:, :, None], at[:, None, :]] += (cases * shares)[:, :, None] * bends
        scale = np.sqrt(np.where(np.diag(information) > 1e-100, np.diag(information), 1))
        scales = np.outer(scale, scale)
        inverse = np.linalg.inv(information / scales + np.eye(len(scale)) / _MOST_INFLATION**1.7)
        height = height if step.possible.all() else -math.inf
        return Point(height, slope, inverse / scales), np.diag(inverse) <= _MOST_INFLATION

    def _expectation(self, net: Network) -> Expectation:
        linears = {node.name: node.distribution for node in net if isinstance(node.distribution, Linear)}
        return expectation(self._rows, net, linears)

    def _moved(self, name: str, shift: Floats) -> Distribution:
        own = self._net[name].distribution
        factors = np.exp(shift.clip(-30, 30))
        if isinstance(own, Table):
            return Table(normalised(own.rows * np.insert(factors, 0, 1, axis=1)).reshape(own.shape))
        assert isinstance(own, Gaussian)
        centre, shape = self._rows.centres[self._rows.shares[name].columns[:-1]], own.intercept.shape
        return replace(
            own,
            intercept=own.intercept + (shift[:, 0] - shift[:, 1:-1] @ centre).reshape(shape),
            weights=own.weights + shift[:, 1:-1].reshape(own.weights.shape),
            variance=own.variance * factors[:, -1].reshape(shape),
        )


def _odds(shares: Floats) -> Floats:
    """How the log odds of each state that can vary follow the row's terms. Of two, one will do."""
    at = _varying(shares)
    return np.asarray(((np.eye(len(shares))[at] - shares) / (1 - shares[at, None]))[:, 1:])


def _varying(shares: Floats) -> Indexes:
    at = np.flatnonzero((shares > 0) & (shares < 1))
    return at[:1] if len(at) == 2 else at


def _worth(shares: Floats, errors: Floats) -> float:
    """The whole cases whose intervals would hold these. The arcsine of a share's root has variance 1/4n."""
    if not len(errors):
        return math.nan
    here = shares[_varying(shares), None]
    angle = np.arcsin(np.sqrt(here))
    ends = np.arctan(np.tan(angle) * np.exp((Z * errors * [-1, 1] / 2).clip(-100, 100)))
    return float(Z**2 / 4 / np.max((ends - angle) ** 2))


def _scores(
    rows: Completions, net: Network, free: Collection[str], step: Expectation
) -> Iterator[tuple[str, Indexes, Indexes, Floats]]:
    """By Fisher's identity, a row's score is the expected score of its completions."""
    for node, family in zip(net, families_of(net), strict=True):
        if node.name not in free or not isinstance(own := node.distribution, Table | Gaussian):
            continue
        if isinstance(own, Table):
            at = np.flatnonzero(rows.codes[family[-1]] >= 0)
            cells = np.ravel_multi_index(tuple(rows.codes[list(family)].take(at, axis=1)), own.shape)
            combinations, states = np.divmod(cells, own.shape[-1])
            shown = np.eye(own.shape[-1])[states]
            yield node.name, at, combinations, (shown - own.rows[combinations])[:, 1:]
            continue
        share = rows.shares[node.name]
        values, slopes = rows.family(share, step.values), residual_slopes(own, share)
        mean, variance = own.moments(share.states, values[:, :-1])
        residual, doubt = values[:, -1] - mean, rows.doubt(share, step)
        shared = np.zeros(slopes.shape) if doubt is None else np.einsum("rab,rb->ra", doubt, slopes)
        products = (values - rows.centres[share.columns]) * residual[:, None] + shared
        squares = residual**2 + (shared * slopes).sum(axis=1)
        scores = np.column_stack([residual, products[:, :-1], (squares - variance) / 2])
        yield (
            node.name,
            share.rows,
            share.combinations,
            scores / np.where(variance > 0, variance, np.inf)[:, None],
        )
