"""The answer as a function of each entry, for all entries at once.

An answer has two parts: the probability of the findings with the hypothesis, and without it. Both are linear
in a row, so they are known from their values where the row is certain of each state. Those are found by
adding alone, because subtracting would lose the rare cases, which are the ones that matter.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgmstudio.model import Floats

Flags = NDArray[np.bool_]


class Rows(NamedTuple):
    """A node's rows of probabilities. `certain` has axes `(part, row, state)`."""

    values: Floats
    certain: Floats
    placeholders: Flags
    #: Of two states, the one that people speak of.
    named: int = 0


def certainties(rows: Floats, derivatives: Floats) -> Floats:
    """`Rows.certain` for a table, from both parts' derivatives by each cell with the others held still."""
    return derivatives + _others((derivatives * rows).sum(axis=-1))[..., None]


class Curves(NamedTuple):
    """Arrays with a place for each entry. `zero` and `one` hold both parts where the entry is 0 and 1."""

    zero: Floats
    one: Floats
    value: Floats
    #: The sum of the rest of the entry's row.
    rest: Floats
    owner: NDArray[np.intp]
    row: NDArray[np.intp]
    column: NDArray[np.intp]
    placeholder: Flags
    #: False for one of two states, which is the other one over again.
    distinct: Flags

    @classmethod
    def of(cls, nodes: Iterable[Rows]) -> Curves:
        nothing = Rows(np.empty((0, 2)), np.empty((2, 0, 2)), np.empty(0, bool))
        parts = [_curves(owner, rows) for owner, rows in enumerate([*nodes, nothing])]
        return cls._make(np.concatenate(field, axis=-1) for field in zip(*parts, strict=True))

    def answers(self, value: Floats | float, rest: Floats | float, present: float) -> Floats:
        """Where an entry would make the findings impossible, the limit, which is the `present` answer."""
        inside, outside = self.zero * rest + self.one * value
        total = inside + outside
        answers: Floats = np.divide(inside, total, out=np.full(len(total), present), where=total > 0)
        return np.where((answers == 1) & (outside > 0), np.nextafter(1, 0), answers)

    def slopes(self) -> Floats:
        total = (self.zero * self.rest + self.one * self.value).sum(axis=0)
        return np.asarray((self.one[0] * self.zero[1] - self.zero[0] * self.one[1]) / total**2)


def _curves(owner: int, rows: Rows) -> Curves:
    values, size = rows.values, rows.values.shape[1]
    rest = _others(values)
    # A row that is certain has no proportions to keep, so its other states share alike.
    zero = _others(rows.certain) / (size - 1)
    np.divide(_others(rows.certain * values), rest, out=zero, where=rest > 0)
    row, column = np.divmod(np.arange(values.size), size)
    return Curves(
        zero.reshape(2, -1),
        rows.certain.reshape(2, -1),
        values.ravel(),
        rest.ravel(),
        np.full(values.size, owner),
        row,
        column,
        rows.placeholders[row],
        (column == rows.named) | (size > 2),
    )


def _others(terms: Floats) -> Floats:
    """For each term, the sum of the others along the last axis."""
    sums = np.zeros(terms.shape)
    sums[..., 1:] = terms[..., :-1].cumsum(axis=-1)
    sums[..., :-1] += terms[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return sums
