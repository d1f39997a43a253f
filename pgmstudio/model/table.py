"""A conditional probability table, and what becomes of it when parents and states change."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import (
    SUM_TOLERANCE,
    Floats,
    Indexes,
    adds_up,
    are_distributions,
    frozen,
    merging,
    normalised,
)
from pgmstudio.model.tallies import by_cell, by_row

if TYPE_CHECKING:
    from pgmstudio.model.distribution import Distribution

#: The fields of a table that say how many cases stand behind each row.
TALLIES = ("counts", "inferred", "imagined")
_ARRAYS = ("probabilities", "marks", "drafts", "stated", "worth", *TALLIES)
_BARE = {**dict.fromkeys(_ARRAYS), "batches": ()}


class Mark(IntEnum):
    """How far a row can be trusted. When rows merge, the highest mark wins."""

    NONE = 0
    REVIEW = 1
    PLACEHOLDER = 2


def row_states(shape: Sequence[int], rows: ArrayLike) -> Indexes:
    """The parents' states in these rows of a table, with axes `(row, parent)`."""
    left = np.asarray(rows, np.intp)
    states = np.empty((len(left), len(shape) - 1), np.intp)
    for axis in reversed(range(len(shape) - 1)):
        left, states[:, axis] = np.divmod(left, shape[axis])
    return states


def _row_marks(marks: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    if isinstance(marks, np.ndarray) and marks.shape == shape:
        return frozen(marks, np.uint8)
    # Several times quicker than `broadcast_to`, which tells in a network of many small tables.
    spread = np.empty(shape, np.uint8)
    spread[...] = int(marks) if isinstance(marks, Mark) else marks
    spread.flags.writeable = False
    return spread


@lru_cache(maxsize=64)
def _unmarked(shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Marks for a table of this shape, which are read-only because bytes are, and so can be shared."""
    return np.ndarray((*shape[:-1], 1), np.uint8, bytes(math.prod(shape[:-1])))


@dataclass(frozen=True, eq=False, init=False)
class Table:
    """P(node | parents), with axes `(*parents, node)`. Rows are numbered with the last parent fastest.

    `marks` has a `Mark` for each row, with axes `(*parents, 1)`. `drafts` holds rows that someone typed
    and that do not add up yet, and NaN in all other rows, or is None. Drafts never reach inference.

    A fitted table knows how many cases each row stands for: `counts` showed the node and all its parents,
    `inferred` were shared out by EM, and `imagined` are the prior's. They have the axes of `marks`, and are
    all None if no row came from data. `batches` has a fingerprint of each data set that was counted.

    `stated` has, cell by cell, the part of `counts` that an expert typed (“12 of 80”), or is None. It is
    knowledge and not data, so it outlasts every fit and all forgetting.

    `worth` has, for rows in which EM had a part, how many whole cases would settle the row as well as its
    counted and inferred ones do. It has the axes of `marks`, or is None if that was not measured.
    """

    probabilities: Floats
    marks: NDArray[np.uint8]
    drafts: Floats | None
    counts: Floats | None
    inferred: Floats | None
    imagined: Floats | None
    batches: tuple[str, ...]
    stated: Floats | None
    worth: Floats | None

    def __init__(
        self,
        probabilities: ArrayLike,
        marks: ArrayLike = Mark.NONE,
        drafts: ArrayLike | None = None,
        counts: ArrayLike | None = None,
        inferred: ArrayLike | None = None,
        imagined: ArrayLike | None = None,
        batches: Sequence[str] = (),
        stated: ArrayLike | None = None,
        worth: ArrayLike | None = None,
    ) -> None:
        values = frozen(probabilities, np.float64)
        if values.ndim == 0 or values.size == 0:
            raise ModelError("A table needs at least one state.")
        if not are_distributions(values):
            raise ModelError("Each row of a table must hold probabilities that add up to 1.")
        typed = None if drafts is None else frozen(drafts, np.float64)
        if typed is not None and typed.shape != values.shape:
            raise ModelError("The draft rows do not have the shape of their table.")
        row_marks = _row_marks(marks, (*values.shape[:-1], 1))
        object.__setattr__(self, "probabilities", values)
        object.__setattr__(self, "marks", row_marks)
        object.__setattr__(self, "drafts", None if typed is None or np.isnan(typed).all() else typed)
        tallies = by_row((counts, inferred, imagined), row_marks.shape)
        for name, tally in zip(TALLIES, tallies, strict=True):
            object.__setattr__(self, name, tally)
        object.__setattr__(self, "batches", () if self.counts is None else tuple(batches))
        object.__setattr__(self, "stated", None if self.counts is None else by_cell(stated, values.shape))
        measured = worth is not None and self.inferred is not None and self.inferred.any()
        kept = by_row((worth, self.inferred), row_marks.shape)[0] if measured else None
        object.__setattr__(self, "worth", kept)

    @classmethod
    def several(cls, rows: Floats, shapes: Iterable[tuple[int, ...]]) -> list[Table] | None:
        """Bare tables of these shapes that share the rows in turn, or None if any row does not add up.

        The rows are checked all at once, and become read-only.
        """
        if not are_distributions(rows):
            return None
        rows.setflags(write=False)
        tables, first = [], 0
        for shape in shapes:
            marks = _unmarked(shape)
            part = rows[first : (first := first + marks.size)].reshape(shape)
            tables.append(table := object.__new__(cls))
            vars(table).update(_BARE, probabilities=part, marks=marks)
        return tables

    @classmethod
    def placeholder(cls, shape: Sequence[int]) -> Table:
        return cls(np.full(shape, 1 / shape[-1]), Mark.PLACEHOLDER)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        pairs = ((getattr(self, name), getattr(other, name)) for name in _ARRAYS)
        return self.batches == other.batches and all(
            ours is theirs
            or (ours is not None and theirs is not None and np.array_equal(ours, theirs, equal_nan=True))
            for ours, theirs in pairs
        )

    @property
    def title(self) -> str:
        return "Table"

    @property
    def mark(self) -> Mark:
        return Mark(self.marks.max())

    @property
    def fitted(self) -> bool:
        return self.counts is not None and bool(self._from_data().any())

    @property
    def shape(self) -> tuple[int, ...]:
        return self.probabilities.shape

    @property
    def rows(self) -> Floats:
        """The probabilities, with axes `(row, state)`."""
        return self.probabilities.reshape(-1, self.shape[-1])

    @property
    def free_parameters(self) -> int:
        return self.probabilities.size - self.marks.size

    @property
    def logical(self) -> bool:
        """Whether the table states a rule: it holds only 0 and 1, and not by the chance of a fit."""
        return self.counts is None and bool(np.count_nonzero(self.probabilities) == self.marks.size)

    def expanded(self) -> Table:
        return self

    def rows_at(self, states: Indexes) -> Floats:
        return np.broadcast_to(self.probabilities[tuple(states.T)], (len(states), self.shape[-1]))

    def averaged(self, weights: Sequence[Floats]) -> Floats:
        values = self.probabilities
        for each in weights:
            values = each @ values.reshape(len(each), -1)
        return values

    def same_numbers(self, other: object) -> bool:
        return isinstance(other, Table) and self.probabilities is other.probabilities

    def tallies(self) -> Floats:
        """`counts`, `inferred` and `imagined` along a first axis, with zeros for a table never fitted."""
        if self.counts is None:
            return np.zeros((len(TALLIES), *self.marks.shape))
        return np.stack([getattr(self, name) for name in TALLIES])

    def whole_cases(self) -> Floats:
        """What each row's cases are `worth` or, where that is not known, its `counts`."""
        counts, inferred, _ = self.tallies()
        if self.worth is None:
            return np.asarray(counts)
        return np.asarray(np.where(inferred > 0, np.minimum(self.worth, counts + inferred), counts))

    def stated_cells(self) -> Floats:
        """A copy of `stated`, with zeros for a table that has none."""
        return np.zeros(self.shape) if self.stated is None else self.stated.copy()

    def only_stated(self) -> Table:
        """The counts that were stated, and placeholders in all other rows."""
        stated = self.stated_cells()
        cases = stated.sum(axis=-1, keepdims=True)
        return Table(normalised(stated), (cases == 0) * Mark.PLACEHOLDER, counts=cases, stated=stated)

    def without_data(self) -> Table:
        """Rows whose numbers came from data go back to the counts that were stated, or to placeholders."""
        if self.counts is None:
            return self
        fitted, blank = self._from_data(), self.only_stated()
        values = np.where(fitted, blank.probabilities, self.probabilities)
        return replace(
            blank, probabilities=values, marks=np.where(fitted, blank.marks, self.marks), drafts=self.drafts
        )

    def derived_from(self, *sources: Distribution) -> Table:
        """If a source was fitted, one imagined case in each row records that the numbers came from data."""
        if not any(source.fitted for source in sources):
            return self
        return Table(self.probabilities, self.marks, self.drafts, imagined=np.ones(self.marks.shape))

    def marked_rows(self, mark: Mark) -> NDArray[np.intp]:
        return np.flatnonzero(self.marks == mark)

    def draft_rows(self) -> NDArray[np.intp]:
        if self.drafts is None:
            return np.empty(0, np.intp)
        return np.flatnonzero(~np.isnan(self.drafts[..., 0]))

    def typed(self) -> Floats:
        """What the editor shows: the drafts where there are any, and the probabilities elsewhere."""
        if self.drafts is None:
            return self.probabilities
        return np.where(np.isnan(self.drafts), self.probabilities, self.drafts)

    def with_rows(self, rows: ArrayLike, values: ArrayLike) -> Table:
        """Rows that add up take effect and lose their marks and counts. The others are kept as drafts."""
        numbers = np.atleast_1d(np.asarray(rows, np.intp))
        given = np.broadcast_to(np.asarray(values, np.float64), (len(numbers), self.shape[-1]))
        if not ((given >= 0) & (given <= 1 + SUM_TOLERANCE)).all():
            raise ModelError("A probability must lie between 0 and 1.")
        valid = adds_up(given)
        probabilities, marks = self.rows.copy(), self.marks.copy()
        drafts = np.full(self.shape, np.nan) if self.drafts is None else self.drafts.copy()
        probabilities[numbers[valid]] = given[valid]
        marks.flat[numbers[valid]] = Mark.NONE
        drafts.reshape(probabilities.shape)[numbers] = np.where(valid[:, None], np.nan, given)
        # The same array where only drafts changed, so that nothing is computed again.
        changed = probabilities.reshape(self.shape) if valid.any() else self.probabilities
        tallies = self.tallies()
        tallies.reshape(len(TALLIES), -1)[:, numbers[valid]] = 0
        if (stated := self.stated) is not None:
            stated = stated.copy()
            stated.reshape(probabilities.shape)[numbers[valid]] = 0
        table = replace(self, probabilities=changed, marks=marks, drafts=drafts, stated=stated)
        return table._with_tallies(tallies)

    def with_mark(self, mark: Mark, rows: ArrayLike | None = None) -> Table:
        marks = self.marks.copy()
        marks.flat[slice(None) if rows is None else np.asarray(rows, np.intp)] = mark
        return replace(self, marks=marks)

    def for_review(self) -> Table:
        return replace(self, marks=np.maximum(self.marks, Mark.REVIEW))

    def with_parent(self, size: int) -> Table:
        """A new last parent that makes no difference yet. Its states share each row's cases equally."""
        table = self._rearranged(lambda array: np.repeat(array[..., None, :], size, axis=-2))
        table = table if table.stated is None else replace(table, stated=table.stated / size)
        table = table if table.worth is None else replace(table, worth=table.worth / size)
        return table._with_tallies(table.tallies() / size).for_review()

    def without_parent(self, axis: int, weights: Floats) -> Table:
        """Rows averaged over a parent's states."""
        merged = self._mixed(axis, np.asarray(weights, np.float64)[None, :], np.ones((1, len(weights))))
        return merged._rearranged(lambda array: array.squeeze(axis)).for_review()

    def with_parent_order(self, order: Sequence[int]) -> Table:
        return self._rearranged(lambda array: array.transpose(*order, len(order)))

    def with_parent_states(self, axis: int, order: Sequence[int]) -> Table:
        """Only the rows for these states of a parent, in this order."""
        return self._rearranged(lambda array: array.take(order, axis))

    def with_new_parent_state(self, axis: int) -> Table:
        """Rows for a new last state of a parent, which start as the mean of the others."""
        size = self.shape[axis]
        table = self._mixed(axis, np.vstack([np.eye(size), np.ones(size)]), np.eye(size + 1, size))
        # A mean of fitted rows stands for no case, but one imagined case records that it came from data.
        tallies = table.tallies()
        np.moveaxis(tallies[-1], axis, 0)[-1] = self._from_data().any(axis=axis)
        return table._with_tallies(tallies)

    def with_merged_parent_state(self, axis: int, lost: int, into: int, weights: Floats) -> Table:
        pooling = np.eye(self.shape[axis])
        pooling[into, lost] = 1
        return self._mixed(axis, merging(lost, into, weights), np.delete(pooling, lost, axis=0))

    def with_recut_parent(self, axis: int, mixing: Floats) -> Table:
        """New states of a parent, each with the mean of some old rows. `mixing` has axes `(new, old)`."""
        mixed = np.moveaxis(np.tensordot(normalised(mixing), self.probabilities, (1, axis)), 0, axis)
        return Table(mixed, self.marks.max(axis, keepdims=True)).derived_from(self).for_review()

    def with_state_order(self, order: Sequence[int]) -> Table:
        return self._with_columns(np.eye(self.shape[-1])[:, order])

    def with_new_state(self) -> Table:
        return self._with_columns(np.eye(self.shape[-1], self.shape[-1] + 1))

    def without_state(self, lost: int, into: int | None) -> Table:
        """A state's probability goes to another state or, with no `into`, to all others in proportion."""
        mixing = np.eye(self.shape[-1])
        if into is not None:
            mixing[lost, into] = 1
        table = self._with_columns(np.delete(mixing, lost, axis=1))
        if into is not None:
            return table
        # The cases in the lost state go with it.
        tallies = self.tallies() * np.delete(self.probabilities, lost, axis=-1).sum(axis=-1, keepdims=True)
        return table._with_tallies(tallies).for_review()

    def _from_data(self) -> NDArray[np.bool_]:
        """Which rows stand for more cases than were stated."""
        stated = 0 if self.stated is None else self.stated.sum(axis=-1, keepdims=True)
        return np.asarray(self.tallies().sum(axis=0) > stated * (1 + SUM_TOLERANCE))

    def _with_tallies(self, tallies: Floats) -> Table:
        if self.counts is None:
            return self
        return replace(self, counts=tallies[0], inferred=tallies[1], imagined=tallies[2])

    def _rearranged(self, move: Callable[[NDArray[Any]], NDArray[Any]]) -> Table:
        """Whole rows moved or repeated, with all that belongs to them."""
        parts = {name: getattr(self, name) for name in _ARRAYS}
        moved: dict[str, Any] = {name: move(part) for name, part in parts.items() if part is not None}
        return replace(self, **moved)

    def _mixed(self, axis: int, mixing: Floats, pooling: Floats) -> Table:
        """New states of a parent, each a weighted mean of old ones. `mixing` has axes `(new, old)`.

        `pooling` has the same axes, and says whose cases each new state inherits.
        """
        mixing = normalised(mixing)

        def mix(array: NDArray[Any], shares: Floats = mixing) -> Floats:
            return np.moveaxis(np.tensordot(shares, array, (1, axis)), 0, axis)

        blended = np.count_nonzero(mixing, axis=1) > 1
        blended = blended.reshape([-1 if index == axis else 1 for index in range(len(self.shape))])
        marks = np.maximum.reduce([(mix(self.marks == mark) > 0) * mark for mark in Mark])
        drafts = None
        if self.drafts is not None:
            drafts = np.where(mix(~np.isnan(self.drafts)) > 0, mix(self.typed()), np.nan)
        marks = np.maximum(marks, blended * Mark.REVIEW)
        counts, inferred, imagined = (mix(tally, pooling) for tally in self.tallies())
        values, stated = mix(self.probabilities), None
        if self.stated is not None:
            stated = np.where(mix(self._from_data(), pooling) > 0, mix(self.stated, pooling), counts * values)
        worth = None if self.worth is None else mix(self.whole_cases(), pooling)
        return Table(values, marks, drafts, counts, inferred, imagined, self.batches, stated, worth)

    def _with_columns(self, mixing: Floats) -> Table:
        """New states of the node, each a sum of old ones. `mixing` has axes `(old, new)`."""
        values = self.probabilities @ mixing
        values = np.where(adds_up(values)[..., None], values, normalised(values))
        values = np.where(self.marks == Mark.PLACEHOLDER, 1 / mixing.shape[1], values)
        drafts = None if self.drafts is None else np.minimum(self.drafts @ mixing, 1)
        stated = None if self.stated is None else self.stated @ mixing
        return replace(self, probabilities=values, drafts=drafts, stated=stated)
