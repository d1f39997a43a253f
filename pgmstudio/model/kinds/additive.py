"""Kinds in which each parent acts by itself, as the causes of a gate and the terms of a regression do."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats, frozen, merging, normalised
from pgmstudio.model.kinds.base import Kind


@dataclass(frozen=True, eq=False)
class Additive(Kind):
    """A block for each parent, with axes `(parent's state, node's state)`, and a `base` row.

    The base is what holds whatever the parents do: a leak or an intercept. Edits of parents are all here.
    A subclass says how rows combine, and follows edits of the node's own states.
    """

    blocks: tuple[Floats, ...]
    base: Floats

    def __post_init__(self) -> None:
        object.__setattr__(self, "blocks", tuple(frozen(block, np.float64) for block in self.blocks))
        object.__setattr__(self, "base", frozen(self.base, np.float64))
        if self.base.ndim != 1 or any(
            block.shape[1:] != self.base.shape or not block.size for block in self.blocks
        ):
            raise ModelError("Each state of each parent needs one number for each state of the node.")

    @property
    @abstractmethod
    def neutral(self) -> Floats:
        """The row of a parent's state that has no effect."""

    @abstractmethod
    def combined(self, one: Floats, other: Floats) -> Floats:
        """The one row that acts as two do together. States are on the last axis, and the rest broadcast."""

    @property
    def shape(self) -> tuple[int, ...]:
        return (*map(len, self.blocks), len(self.base))

    @property
    def free_parameters(self) -> int:
        """One state of each parent is the one that the others are measured from."""
        return (len(self.base) - 1) * (1 + sum(len(block) - 1 for block in self.blocks))

    def with_block(self, axis: int, block: Floats) -> Self:
        return self._with_blocks(block if index == axis else old for index, old in enumerate(self.blocks))

    def with_parent(self, size: int) -> Self:
        return self._with_blocks((*self.blocks, np.tile(self.neutral, (size, 1)))).for_review()

    def without_parent(self, axis: int, weights: Floats) -> Self:
        """The base takes over the parent's mean effect."""
        base = self.combined(self.base, normalised(np.asarray(weights, np.float64)) @ self.blocks[axis])
        return replace(self, blocks=self.blocks[:axis] + self.blocks[axis + 1 :], base=base).for_review()

    def with_parent_order(self, order: Sequence[int]) -> Self:
        return self._with_blocks(self.blocks[axis] for axis in order)

    def with_parent_states(self, axis: int, order: Sequence[int]) -> Self:
        return self.with_block(axis, self.blocks[axis][list(order)])

    def with_new_parent_state(self, axis: int) -> Self:
        """The new state has no effect yet."""
        return self.with_block(axis, np.vstack([self.blocks[axis], self.neutral])).for_review()

    def with_merged_parent_state(self, axis: int, lost: int, into: int, weights: Floats) -> Self:
        return self.with_recut_parent(axis, merging(lost, into, weights))

    def with_recut_parent(self, axis: int, mixing: Floats) -> Self:
        return self.with_block(axis, normalised(mixing) @ self.blocks[axis]).for_review()

    def _with_blocks(self, blocks: Iterable[Floats]) -> Self:
        return replace(self, blocks=tuple(blocks))
