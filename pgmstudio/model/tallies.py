"""Checking the numbers of cases that stand behind a table."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats, frozen


def by_row(given: Sequence[ArrayLike | None], shape: tuple[int, ...]) -> Sequence[Floats | None]:
    """Each in the shape of a table's marks, or all None if they hold no case."""
    if not any(tally is not None and np.count_nonzero(tally) for tally in given):
        return [None] * len(given)
    arrays = [frozen(np.zeros(shape) if tally is None else tally, np.float64) for tally in given]
    for array in arrays:
        if array.size != math.prod(shape) or not (array.min() >= 0 and array.max() < np.inf):
            raise ModelError("A table's counts must be one number for each row, and none may be negative.")
    return [array.reshape(shape) for array in arrays]


def by_cell(given: ArrayLike | None, shape: tuple[int, ...]) -> Floats | None:
    if given is None or not (cells := frozen(given, np.float64)).any():
        return None
    if cells.size != math.prod(shape) or not (cells.min() >= 0 and cells.max() < np.inf):
        raise ModelError("Stated counts must be one number for each cell, and none may be negative.")
    return cells.reshape(shape)
