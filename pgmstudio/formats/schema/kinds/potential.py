"""The record of a potential."""

import math
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np

from pgmstudio.errors import FileError
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.potential import Potential

#: A lattice repeats a few small potentials thousands of times, so its nodes share those up to this size.
_SMALL = 256


class PotentialRecord(KindRecord, tag="potential", kw_only=True):
    """A variable's weights, or a factor's with its last variable (parent) fastest."""

    saves: ClassVar[type[Kind]] = Potential

    weights: list[float]

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, Potential)
        return cls(weights=kind.weights.ravel().tolist())

    def to_kind(self, family: Family) -> Potential:
        if len(self.weights) != (size := math.prod(family.shape)):
            raise FileError(f"“{family.name}” has {len(self.weights):,} weights but needs {size:,}.")
        make = _potential if size <= _SMALL else _potential.__wrapped__
        return make(tuple(self.weights), family.shape)


@lru_cache(64)
def _potential(weights: tuple[float, ...], shape: tuple[int, ...]) -> Potential:
    return Potential(np.array(weights).reshape(shape))
