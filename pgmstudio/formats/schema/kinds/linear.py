"""The records of the kinds that read continuous parents.

Each list has an entry for each combination of the discrete parents' states, with the last parent fastest.
"""

from collections.abc import Mapping
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from pgmstudio.errors import FileError
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.model import Floats
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.threshold import SoftThreshold, Threshold

Value = TypeVar("Value")


class GaussianRecord(KindRecord, tag="gaussian", kw_only=True):
    """A continuous node. Each list has a number for each combination of the discrete parents' states."""

    saves: ClassVar[type[Kind]] = Gaussian

    intercept: list[float]
    weights: dict[str, list[float]] = {}
    variance: list[float]

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, Gaussian)
        weights = _by_name(family, (each.ravel().tolist() for each in np.moveaxis(kind.weights, -1, 0)))
        return cls(
            intercept=kind.intercept.ravel().tolist(),
            weights=weights,
            variance=kind.variance.ravel().tolist(),
        )

    def to_kind(self, family: Family) -> Gaussian:
        intercept = _array(family, self.intercept, "intercept")
        weights = np.empty((*intercept.shape, len(self.weights)))
        for column, each in enumerate(_in_order(family, self.weights, "weights")):
            weights[..., column] = _array(family, each, "weights")
        return Gaussian(
            intercept, weights, _array(family, self.variance, "variance"), continuous=_flags(family)
        )


class ThresholdRecord(KindRecord, tag="threshold", kw_only=True):
    """For each combination of the discrete parents' states: the cuts, and a row for each range they make."""

    saves: ClassVar[type[Kind]] = Threshold

    weights: dict[str, float]
    cuts: list[list[float]]
    rows: list[list[list[float]]]

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, Threshold)
        weights = _by_name(family, kind.weights.tolist())
        return cls(weights=weights, cuts=_listed(kind.cuts, 1), rows=_listed(kind.rows, 2))

    def to_kind(self, family: Family) -> Threshold:
        count = len(self.cuts[0]) if self.cuts else 0
        return Threshold(
            _array(family, self.cuts, "cuts", count),
            _array(family, self.rows, "rows", count + 1, family.width),
            np.array(_in_order(family, self.weights, "a weight")),
            continuous=_flags(family),
        )


class SoftThresholdRecord(KindRecord, tag="soft threshold", kw_only=True):
    """`base` is the table when the continuous parents are at `centre`. `weights` are log odds per unit."""

    saves: ClassVar[type[Kind]] = SoftThreshold

    centre: dict[str, float]
    base: list[list[float]]
    weights: dict[str, list[list[float]]]

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, SoftThreshold)
        weights = _by_name(family, (_listed(each, 1) for each in np.moveaxis(kind.weights, -2, 0)))
        return cls(centre=_by_name(family, kind.centre.tolist()), base=_listed(kind.base, 1), weights=weights)

    def to_kind(self, family: Family) -> SoftThreshold:
        base = _array(family, self.base, "base", family.width)
        weights = np.empty((*base.shape[:-1], len(self.weights), family.width))
        for column, each in enumerate(_in_order(family, self.weights, "weights")):
            weights[..., column, :] = _array(family, each, "weights", family.width)
        centre = np.array(_in_order(family, self.centre, "a centre"))
        return SoftThreshold(base, weights, centre, continuous=_flags(family))


def _flags(family: Family) -> tuple[bool, ...]:
    return tuple(not size for size in family.shape[:-1])


def _continuous(family: Family) -> list[str]:
    return [parent for parent, flag in zip(family.parents, _flags(family), strict=True) if flag]


def _by_name(family: Family, values: Any) -> dict[str, Any]:
    return dict(zip(_continuous(family), values, strict=True))


def _in_order(family: Family, values: Mapping[str, Value], what: str) -> list[Value]:
    if odd := values.keys() ^ set(parents := _continuous(family)):
        raise FileError(
            f"“{family.name}” needs {what} for each continuous parent and no other. Look at “{min(odd)}”."
        )
    return [values[parent] for parent in parents]


def _listed(array: Floats, own_axes: int) -> Any:
    rows = int(np.prod(array.shape[:-own_axes]))
    return array.reshape(rows, *array.shape[-own_axes:]).tolist()


def _array(family: Family, entries: list[Any], what: str, *each: int) -> Floats:
    discrete = [size for size in family.shape[:-1] if size]
    needed = (int(np.prod(discrete, dtype=object)), *each)
    if (cells := np.array(entries, object)).shape != needed:
        raise FileError(f"“{family.name}” needs {' × '.join(map(str, needed))} numbers as its {what}.")
    return cells.astype(np.float64).reshape((*discrete, *each))
