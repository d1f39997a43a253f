"""The arrays that hold a model's numbers, and the arithmetic of rows of probabilities."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

#: How far from 1 a row's sum may be: float noise, and nothing that a person could have typed.
SUM_TOLERANCE = 1e-9


def _sum_errors(rows: Floats) -> Floats:
    """The distance of each row's sum from 1. Every table is checked, so this spares numpy's slower calls."""
    ones = np.empty(rows.shape[-1])
    ones.fill(1)
    sums: Floats = rows.reshape(math.prod(rows.shape[:-1]), len(ones)).dot(ones)
    return abs(sums - 1.0)


def adds_up(rows: Floats) -> NDArray[np.bool_]:
    """Which rows sum to 1."""
    return np.asarray(_sum_errors(rows) <= SUM_TOLERANCE).reshape(rows.shape[:-1])


def are_distributions(rows: Floats) -> bool:
    """Whether all rows add up, and none holds a negative number. There must be a row."""
    # Finding the place of an extreme is far quicker than a reduction for small tables, and NaN wins it too.
    errors = _sum_errors(rows)
    return bool(rows.item(rows.argmin()) >= 0 and errors.item(errors.argmax()) <= SUM_TOLERANCE)


def normalised(rows: Floats) -> Floats:
    """Rows scaled to sum to 1. A row of zeros becomes uniform."""
    totals = rows.sum(axis=-1, keepdims=True)
    scaled = np.full(rows.shape, 1 / rows.shape[-1])
    np.divide(rows, totals, out=scaled, where=totals > 0)
    return scaled


def merging(lost: int, into: int, weights: Floats) -> Floats:
    """Each state that is left after a merger as a weighted mean of the old, with axes `(new, old)`."""
    mixing = np.eye(len(weights))
    mixing[into, [lost, into]] = normalised(np.asarray(weights, np.float64)[[lost, into]])
    return np.delete(mixing, lost, axis=0)


def frozen(values: ArrayLike, dtype: type[np.generic]) -> NDArray[Any]:
    """A read-only array, copied unless it is one already, so that snapshots can share it."""
    shareable = isinstance(values, np.ndarray) and not values.flags.writeable
    array = np.array(values, dtype=dtype, order="C", copy=None if shareable else True)
    array.flags.writeable = False
    return array
