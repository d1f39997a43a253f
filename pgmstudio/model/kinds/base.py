"""What all kinds share: comparison by value, a mark, and a table that is made only when it is asked for."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from pgmstudio.errors import ModelError, TooLarge
from pgmstudio.limits import MAX_TABLE_CELLS
from pgmstudio.model.arrays import Floats, Indexes, merging
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.table import Mark, Table, row_states

_ROWS_AT_ONCE = 2**15
_ROWS_TO_AVERAGE = 2**14


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind(ABC):
    """A `Distribution` that is not a table. Subclasses are `@dataclass(frozen=True, eq=False)`."""

    mark: Mark = Mark.NONE
    #: Set by fitting and kept through edits, so that validation knows which numbers have seen data.
    fitted: bool = False

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]: ...

    @property
    @abstractmethod
    def free_parameters(self) -> int: ...

    @abstractmethod
    def rows_at(self, states: Indexes) -> Floats: ...

    @abstractmethod
    def with_parent(self, size: int) -> Distribution: ...

    @abstractmethod
    def without_parent(self, axis: int, weights: Floats) -> Distribution: ...

    @abstractmethod
    def with_parent_order(self, order: Sequence[int]) -> Distribution: ...

    @abstractmethod
    def with_parent_states(self, axis: int, order: Sequence[int]) -> Distribution: ...

    @abstractmethod
    def with_new_parent_state(self, axis: int) -> Distribution: ...

    @abstractmethod
    def with_merged_parent_state(self, axis: int, lost: int, into: int, weights: Floats) -> Distribution: ...

    @abstractmethod
    def with_state_order(self, order: Sequence[int]) -> Distribution: ...

    @abstractmethod
    def with_new_state(self) -> Distribution: ...

    @abstractmethod
    def without_state(self, lost: int, into: int | None) -> Distribution: ...

    def with_recut_parent(self, axis: int, mixing: Floats) -> Distribution:
        raise ModelError(
            f"This kind ({self.title}) cannot follow new cut points. Convert it to a table first."
        )

    def __eq__(self, other: object) -> bool:
        return self._agrees(other, but=())

    def same_numbers(self, other: Distribution) -> bool:
        return self._agrees(other, but=("mark", "fitted"))

    @property
    def logical(self) -> bool:
        return False

    @property
    def expandable(self) -> bool:
        return math.prod(self.shape) <= MAX_TABLE_CELLS

    def expanded(self) -> Table:
        return self._table

    def averaged(self, weights: Sequence[Floats]) -> Floats:
        """Past some thousands of rows, the mean of a fixed sample of them. A kind may know better."""
        if math.prod(self.shape[:-1]) <= _ROWS_TO_AVERAGE:
            return self.expanded().averaged(weights)
        random = np.random.default_rng(0)
        states = [random.choice(len(each), _ROWS_TO_AVERAGE, p=each) for each in weights]
        return np.asarray(self.rows_at(np.stack(states, axis=1)).mean(axis=0))

    def with_mark(self, mark: Mark) -> Self:
        return replace(self, mark=mark)

    def for_review(self) -> Self:
        return self.with_mark(max(self.mark, Mark.REVIEW))

    @cached_property
    def _table(self) -> Table:
        if not self.expandable:
            raise TooLarge(
                f"As a table, this {self.title} node would have {math.prod(self.shape):,} cells; "
                f"the limit is {MAX_TABLE_CELLS:,}."
            )
        rows = np.empty((math.prod(self.shape[:-1]), self.shape[-1]))
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            last = min(first + _ROWS_AT_ONCE, len(rows))
            rows[first:last] = self.rows_at(row_states(self.shape, np.arange(first, last)))
        rows.flags.writeable = False
        return Table(rows.reshape(self.shape), self.mark)

    def _agrees(self, other: object, but: Sequence[str]) -> bool:
        names = (part.name for part in fields(self) if part.compare and part.name not in but)
        return type(other) is type(self) and all(
            _equal(getattr(self, name), getattr(other, name)) for name in names
        )


def _equal(one: object, other: object) -> bool:
    if one is other:
        return True
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_equal, one, other))
    return bool(one == other)


class Mixable(Kind):
    """A kind whose numbers for a parent's new states are means of those for its old ones."""

    @abstractmethod
    def _mixed(self, axis: int, mixing: Floats) -> Self:
        """New states of a parent, each a weighted mean of old ones. `mixing` has axes `(new, old)`."""

    def with_new_parent_state(self, axis: int) -> Self:
        size = self.shape[axis]
        return self._mixed(axis, np.vstack([np.eye(size), np.ones(size)]))

    def with_merged_parent_state(self, axis: int, lost: int, into: int, weights: Floats) -> Self:
        return self._mixed(axis, merging(lost, into, weights))

    def with_recut_parent(self, axis: int, mixing: Floats) -> Self:
        return self._mixed(axis, mixing)
