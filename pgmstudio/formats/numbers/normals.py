"""From the normal distributions in another program's file to a continuous node's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pgmstudio.errors import FileError, ModelError
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.limits import check_table_shape
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.notation import counted


@dataclass(frozen=True)
class Normal:
    """A Gaussian whose mean is the intercept plus a weighted sum of continuous parents."""

    intercept: float
    weights: Mapping[str, float]
    variance: float


def gaussian_of(family: Family, normals: Sequence[Normal], *, first_fastest: bool = False) -> Gaussian:
    """From a normal for each combination of the discrete parents' states. A weight that is absent is 0."""
    flags = tuple(not size for size in family.shape[:-1])
    sizes = [size for size in family.shape if size]
    continuous = [parent for parent, flag in zip(family.parents, flags, strict=True) if flag]
    check_table_shape(family.name, (*sizes, len(continuous) + 2))
    if len(normals) != (needed := math.prod(sizes)):
        found = counted(len(normals), "normal distribution")
        raise FileError(f"“{family.name}” has {found} but needs {needed:,}.")
    if strays := {name for normal in normals for name in normal.weights} - set(continuous):
        raise FileError(
            f"The mean of “{family.name}” reads “{min(strays)}”, which is no continuous parent of it."
        )
    rows = [
        [each.intercept, each.variance, *(each.weights.get(n, 0) for n in continuous)] for each in normals
    ]
    cells = np.array(rows, np.float64).reshape((*sizes, -1), order="F" if first_fastest else "C")
    try:
        return Gaussian(cells[..., 0], cells[..., 2:], cells[..., 1], continuous=flags)
    except ModelError as error:
        raise FileError(f"In the distribution of “{family.name}”: {error}") from None
