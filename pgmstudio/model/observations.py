"""Many cases at once, as state numbers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgmstudio.model.arrays import Floats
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
