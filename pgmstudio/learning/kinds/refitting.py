"""Fitting kinds. Their cases are lists of the rows that occur, as their tables may be too large."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pgmstudio.learning.counting import distinct, log_chances
from pgmstudio.learning.kinds.fitters import fitter_of
from pgmstudio.model import Distribution, Floats, Indexes, Mark, Node
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds import Kind
from pgmstudio.model.observations import Observations
from pgmstudio.model.table import row_states

#: EM shares cases out over every cell, so a kind with more is fitted to the cases that show its family.
MOST_CELLS_FOR_EM = 2**16
_MOST_ROWS_SHOWN = 1024
_IMAGINED_ROWS = 32


@dataclass(frozen=True, eq=False)
class Listing:
    """Distinct states of a family, with axes `(row, (*parents, node))`, and the cases behind each."""

    states: Indexes
    cases: Floats

    @classmethod
    def of(cls, observations: Observations, family: Sequence[int]) -> Listing:
        """The rows that show the whole family."""
        codes = observations.codes[list(family)]
        weights = np.ones(len(observations)) if observations.weights is None else observations.weights
        whole = (codes >= 0).all(axis=0) & (weights > 0)
        return cls._merged(codes.T[whole], weights[whole])

    @classmethod
    def empty(cls, distribution: Distribution) -> Listing:
        return cls(np.empty((0, len(distribution.shape)), np.intp), np.empty(0))

    @classmethod
    def of_cells(cls, counts: Floats) -> Listing:
        return cls(np.argwhere(counts > 0), counts[counts > 0])

    @classmethod
    def joined(cls, parts: Iterable[Listing]) -> Listing:
        states, cases = zip(*((part.states, part.cases) for part in parts), strict=True)
        return cls._merged(np.concatenate(states), np.concatenate(cases))

    @classmethod
    def _merged(cls, states: Indexes, cases: Floats) -> Listing:
        first, group = distinct(states.T)
        return cls(states[first].astype(np.intp), np.bincount(group, cases).astype(np.float64))

    def __len__(self) -> int:
        return len(self.cases)

    def log_score(self, distribution: Distribution) -> float:
        return float(self.cases @ log_chances(distribution, self.states.T))

    def by_row(self, shape: Sequence[int]) -> tuple[Indexes, Floats]:
        """Parents' states and their cases by state: all rows of a small table, or else the commonest."""
        if (height := math.prod(shape[:-1])) <= _MOST_ROWS_SHOWN:
            counts = np.zeros(shape)
            counts[tuple(self.states.T)] = self.cases
            return row_states(shape, np.arange(height)), counts.reshape(height, -1)
        if not len(self):
            return row_states(shape, [0]), np.zeros((1, shape[-1]))
        first, group = distinct(self.states.T[:-1])
        counts = np.zeros((len(first), shape[-1]))
        counts[group, self.states[:, -1]] = self.cases
        commonest = np.lexsort([*self.states[first, :-1].T[::-1], -counts.sum(axis=1)])[:_MOST_ROWS_SHOWN]
        return self.states[first[commonest], :-1], counts[commonest]


def refitted(kind: Distribution, listing: Listing) -> Distribution:
    fitter = fitter_of(kind)
    if fitter is None or not len(listing):
        return kind
    return replace(fitter.fit(kind, listing.states, listing.cases), fitted=True)


def without_data(kind: Distribution) -> Distribution:
    """A fitted kind with numbers that no case has touched: those that fit equal shares."""
    if not (isinstance(kind, Kind) and kind.fitted and (fitter := fitter_of(kind))):
        return kind
    given = _some_rows(kind, np.random.default_rng(0))
    even = _imagined(given, np.ones((len(given), kind.shape[-1])))
    blank = fitter.fit(replace(kind, fitted=False), even.states, even.cases)
    return replace(blank, fitted=False, mark=Mark.PLACEHOLDER)


def starting_kind(node: Node, seen: Listing, seed: int, start: int) -> Distribution:
    """Where EM starts: a fit to the cases seen and a few imagined ones, which roam after the first start."""
    kind = node.distribution
    random = np.random.default_rng([seed, start, zlib.crc32(node.name.encode(errors="replace"))])
    given = _some_rows(kind, random)
    noise = normalised(random.exponential(size=(len(given), kind.shape[-1])))
    shares = noise if start else 0.8 * kind.rows_at(given) + 0.2 * noise
    return refitted(kind, Listing.joined([seen, _imagined(given, shares)]))


def _some_rows(kind: Distribution, random: np.random.Generator) -> Indexes:
    return random.integers(kind.shape, size=(_IMAGINED_ROWS, len(kind.shape)))[:, :-1].astype(np.intp)


def _imagined(given: Indexes, shares: Floats) -> Listing:
    rows, states = np.indices(shares.shape).reshape(2, -1)
    return Listing.joined([Listing(np.column_stack([given[rows], states]), shares.ravel())])
