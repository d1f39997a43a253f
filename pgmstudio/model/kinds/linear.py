"""What the kinds share that read the values of continuous parents."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats, Indexes, frozen, normalised
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.kinds.base import Mixable

#: Its square, which a variance needs, is still a float.
LARGEST_VALUE = 1e150


@dataclass(frozen=True, eq=False, kw_only=True)
class Linear(Mixable):
    """A kind with a set of numbers for each combination of its discrete parents' states.

    A continuous node has no states, so its size in a `shape` is 0. Where an edit takes a discrete parent's
    probabilities, it takes a continuous parent's mean and standard deviation.
    """

    #: The arrays whose first axes are the discrete parents.
    by_states: ClassVar[tuple[str, ...]]
    #: The arrays with an axis of continuous parents, and where that axis is.
    by_values: ClassVar[dict[str, int]]

    #: For each parent, whether it is continuous. A network sets it; until then the discrete come first.
    continuous: tuple[bool, ...] = ()

    def __post_init__(self) -> None:
        for name in {*self.by_states, *self.by_values}:
            object.__setattr__(self, name, array := frozen(getattr(self, name), np.float64))
            if not (np.abs(array) <= LARGEST_VALUE**2).all():
                raise ModelError(f"Each of its numbers ({name}) must be finite.")
        discrete, count = self._sizes()
        flags = tuple(map(bool, self.continuous)) or (False,) * len(discrete) + (True,) * count
        if (len(flags), sum(flags)) != (len(discrete) + count, count) or 0 in discrete:
            raise ModelError("Its numbers do not match its discrete and continuous parents.")
        object.__setattr__(self, "continuous", flags)

    @abstractmethod
    def _sizes(self) -> tuple[tuple[int, ...], int]:
        """The discrete parents' sizes and the number of continuous parents. Refuses unsound arrays."""

    @abstractmethod
    def _absorbing(self, column: int, mean: float, sd: float) -> Distribution:
        """Without a continuous parent, which was distributed like this."""

    @property
    def discrete_shape(self) -> tuple[int, ...]:
        """The number of states of each discrete parent."""
        shape: tuple[int, ...] = getattr(self, self.by_states[0]).shape
        return shape[: self.continuous.count(False)]

    @property
    def parent_shape(self) -> tuple[int, ...]:
        sizes = iter(self.discrete_shape)
        return tuple(0 if flag else next(sizes) for flag in self.continuous)

    def place(self, axis: int) -> int:
        """Which of the parents of its own sort a parent is."""
        return self.continuous[:axis].count(self.continuous[axis])

    def expanded(self) -> NoReturn:
        raise ModelError(f"This kind ({self.title}) works on continuous values, so it has no table.")

    def rows_at(self, states: Indexes) -> NoReturn:
        self.expanded()

    def with_parent(self, size: int) -> Self:
        """A new last parent that makes no difference yet."""
        flags = (*self.continuous, not size)
        if size:
            at = len(self.discrete_shape)
            wider = self._by_states(lambda array: np.repeat(np.expand_dims(array, at), size, at))
        else:
            wider = self._by_values(lambda array, at: np.insert(array, array.shape[at], 0, at))
        return replace(self, continuous=flags, **wider).for_review()

    def without_parent(self, axis: int, weights: Floats) -> Distribution:
        at = self.place(axis)
        if self.continuous[axis]:
            return self._absorbing(at, *map(float, weights)).for_review()
        mean = self._mixed(axis, np.asarray(weights, np.float64)[None, :])
        flags = self.continuous[:axis] + self.continuous[axis + 1 :]
        return replace(mean, continuous=flags, **mean._by_states(lambda array: array.squeeze(at)))

    def with_parent_order(self, order: Sequence[int]) -> Self:
        axes = [self.place(axis) for axis in order if not self.continuous[axis]]
        columns = [self.place(axis) for axis in order if self.continuous[axis]]
        moved = replace(self, **self._by_values(lambda array, at: array.take(np.array(columns, np.intp), at)))
        turned = moved._by_states(lambda array: array.transpose(*axes, *range(len(axes), array.ndim)))
        return replace(moved, continuous=tuple(self.continuous[axis] for axis in order), **turned)

    def with_parent_states(self, axis: int, order: Sequence[int]) -> Self:
        return replace(self, **self._by_states(lambda array: array.take(order, self.place(axis))))

    def _mixed(self, axis: int, mixing: Floats) -> Self:
        return replace(self, **self._by_states(lambda array: self._mean(array, axis, mixing))).for_review()

    def _mean(self, array: Floats, axis: int, mixing: Floats) -> Floats:
        at = self.place(axis)
        return np.moveaxis(np.tensordot(normalised(mixing), array, (1, at)), 0, at)

    def _without_column(self, column: int, **changes: Any) -> Self:
        axis = [axis for axis, flag in enumerate(self.continuous) if flag][column]
        narrower = self._by_values(lambda array, at: np.delete(array, column, at))
        return replace(
            self, continuous=self.continuous[:axis] + self.continuous[axis + 1 :], **narrower, **changes
        )

    def _by_states(self, change: Callable[[Floats], Floats]) -> dict[str, Any]:
        return {name: change(getattr(self, name)) for name in self.by_states}

    def _by_values(self, change: Callable[[Floats, int], Floats]) -> dict[str, Any]:
        return {name: change(getattr(self, name), at) for name, at in self.by_values.items()}

    def _at(self, array: Floats, states: ArrayLike, rows: int) -> Floats:
        """The numbers for each row of discrete parents' states."""
        discrete = len(self.discrete_shape)
        chosen = array[tuple(np.asarray(states, np.intp).T)] if discrete else array
        return np.broadcast_to(chosen, (rows, *array.shape[discrete:]))
