"""A potential: the weights of an undirected model, which need not add up to anything."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats, Indexes, frozen, normalised
from pgmstudio.model.kinds.base import Mixable

#: The one state of a factor's node, which is there only so that it has the axes of any other node.
FACTOR_STATES = ("weight",)


@dataclass(frozen=True, eq=False)
class Potential(Mixable):
    """A combination of all states is as probable as the product of its `weights` in all potentials.

    A variable's own potential has one axis. A factor's has the axes `(*variables, 1)`.
    """

    weights: Floats

    def __post_init__(self) -> None:
        weights = frozen(self.weights, np.float64)
        object.__setattr__(self, "weights", weights)
        if weights.ndim == 0 or weights.size == 0:
            raise ModelError("A potential needs at least one state.")
        if weights.ndim > 1 and weights.shape[-1] > 1:
            raise ModelError("A factor has no states of its own, and a variable has no parents.")
        if not (weights.item(weights.argmin()) >= 0 and self.largest < math.inf):
            raise ModelError("A weight must be a number, 0 or more.")
        if self.largest == 0:
            raise ModelError("A potential needs a weight above 0, or nothing at all would be possible.")

    @classmethod
    def over(cls, cells: ArrayLike) -> Self:
        """A factor's potential, from an array with an axis for each of its variables."""
        return cls(np.asarray(cells, np.float64)[..., None])

    @property
    def title(self) -> str:
        return "Potential"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.weights.shape

    @property
    def cells(self) -> Floats:
        """The weights with an axis for each variable: a factor's without its last."""
        return self.weights if self.weights.ndim == 1 else self.weights[..., 0]

    @property
    def largest(self) -> float:
        return float(self.weights.item(self.weights.argmax()))

    @cached_property
    def scaled(self) -> tuple[Floats, ...]:
        """Arrays of cells from 0 to 1 whose product is `cells / largest`.

        There is one, unless the weights lie so far apart that a quotient would be too small for a float.
        """
        cells, largest = self.cells, self.largest
        if cells[cells > 0].min() >= largest * 1e-300:
            return (cells / largest,)
        return (np.cbrt(cells) / np.cbrt(largest),) * 3

    @property
    def free_parameters(self) -> int:
        return self.weights.size - 1

    def with_cells(self, cells: ArrayLike) -> Self:
        """The same kind of potential with other weights, given in the order of `cells`."""
        return replace(self, weights=np.reshape(np.asarray(cells, np.float64), self.shape))

    def expanded(self) -> NoReturn:
        raise ModelError("An undirected model has potentials, which are not tables of probabilities.")

    def rows_at(self, states: Indexes) -> NoReturn:
        self.expanded()

    def averaged(self, weights: Sequence[Floats]) -> Floats:
        """What a variable's probabilities would be if no factor held it."""
        return np.ones(1) if weights else normalised(self.weights / self.largest)

    def with_parent(self, size: int) -> Self:
        return replace(self, weights=np.repeat(self.weights[..., None, :], size, axis=-2))

    def without_parent(self, axis: int, weights: Floats) -> Self:
        mean = self._mixed(axis, np.asarray(weights, np.float64)[None, :])
        return replace(mean, weights=mean.weights.squeeze(axis))

    def with_parent_order(self, order: Sequence[int]) -> Self:
        return replace(self, weights=self.weights.transpose(*order, len(order)))

    def with_parent_states(self, axis: int, order: Sequence[int]) -> Self:
        return replace(self, weights=self.weights.take(order, axis))

    def with_state_order(self, order: Sequence[int]) -> Self:
        return replace(self, weights=self.weights.take(order, -1))

    def with_new_state(self) -> Self:
        """It gets a weight of 0, so that no belief changes."""
        return replace(self, weights=np.insert(self.weights, self.shape[-1], 0, axis=-1)).for_review()

    def without_state(self, lost: int, into: int | None) -> Self:
        weights = self.weights.copy()
        if into is not None:
            weights[..., into] += weights[..., lost]
        return replace(self, weights=np.delete(weights, lost, axis=-1))

    def _mixed(self, axis: int, mixing: Floats) -> Self:
        mixed = np.moveaxis(np.tensordot(normalised(mixing), self.weights, (1, axis)), 0, axis)
        return replace(self, weights=mixed).for_review()
