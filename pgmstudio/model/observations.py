"""Many cases at once as state numbers, and the same for the steps of sequences."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgmstudio.model.arrays import Floats, Indexes
from pgmstudio.model.network import Network

MISSING = -1

Codes = NDArray[np.signedinteger[Any]]


def code_type(network: Network) -> type[np.signedinteger[Any]]:
    """One byte a cell where that is enough. There are only two types, as each compiles its own kernels."""
    return np.int8 if all(len(node.states) <= 127 for node in network) else np.int32


@dataclass(frozen=True, eq=False)
class Observations:
    """`codes` has axes `(node, row)`, in the network's order and C-contiguous: a state's index, or `MISSING`.

    `weights` says how many cases each row stands for, or is None if each stands for one.
    `values` is None unless a node is continuous. It has the axes of `codes`, with NaN for a gap or a state.
    """

    codes: Codes
    weights: Floats | None = None
    values: Floats | None = None

    def __len__(self) -> int:
        return int(self.codes.shape[1])

    @property
    def cases(self) -> float:
        return float(len(self) if self.weights is None else self.weights.sum())

    def take(self, rows: NDArray[Any] | slice) -> Observations:
        # Indexing by `[:, rows]` would lay the cells out row by row, and so need a second copy.
        at = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else np.arange(len(self))[rows]
        weights = None if self.weights is None else self.weights[at]
        values = None if self.values is None else self.values.take(at, axis=1)
        return Observations(self.codes.take(at, axis=1), weights, values)

    def spaced(self, rows: Indexes, size: int) -> Observations:
        """At these rows, among `size` rows that are otherwise empty."""
        codes = np.full((len(self.codes), size), MISSING, self.codes.dtype)
        codes[:, rows] = self.codes
        if self.values is None:
            return Observations(codes)
        values = np.full(codes.shape, np.nan)
        values[:, rows] = self.values
        return Observations(codes, None, values)


@dataclass(frozen=True, eq=False)
class Sequences:
    """`observations` has a row for each step, one sequence after another. Its shadows are never observed.

    Sequence `s` has the rows from `bounds[s]` up to `bounds[s + 1]`, and is called `labels[s]`, unless it is
    the only one and has no name. `notes` say what reading passed over.
    """

    observations: Observations
    bounds: Indexes
    labels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def single(cls, observations: Observations) -> Sequences:
        return cls(observations, np.array([0, len(observations)], np.intp))

    def __len__(self) -> int:
        """The number of steps in all."""
        return len(self.observations)

    @property
    def starts(self) -> Indexes:
        return self.bounds[:-1]

    def place(self, row: int) -> str:
        """A row as people count it, such as “step 3 of “Ann””."""
        which = int(np.searchsorted(self.bounds, row, side="right")) - 1
        step = f"step {row - self.bounds[which] + 1:,}"
        return f"{step} of “{self.labels[which]}”" if self.labels else step

    def extended(self, ahead: int) -> tuple[Sequences, Indexes]:
        """With this many empty steps after each sequence, and the rows that those have."""
        bounds = self.bounds + ahead * np.arange(len(self.bounds))
        added = (bounds[1:, None] - np.arange(ahead, 0, -1)).ravel()
        rows = np.delete(np.arange(bounds[-1]), added)
        return replace(self, observations=self.observations.spaced(rows, bounds[-1]), bounds=bounds), added
