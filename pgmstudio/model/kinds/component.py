"""A component that fails at a constant rate, and is not repaired during its mission."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats, Indexes, normalised
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.kinds.additive import Additive

#: In hours.
TIME_UNITS = {"minutes": 1 / 60, "hours": 1.0, "days": 24.0, "years": 8760.0}
#: The hours in which a rate counts its failures.
RATE_UNITS = {"per hour": 1.0, "per day": 24.0, "per year": 8760.0, "per million hours": 1e6, "FIT": 1e9}


@dataclass(frozen=True, eq=False)
class Component(Additive):
    """P(failed) = 1 − exp(−rate × time).

    Every state but `working` is a way to fail, with its rate in `base`; the first to happen counts (competing
    risks). `blocks` has the factors by which parents' states multiply the rates (proportional hazards).
    """

    working: int
    time: float
    rate_unit: str = "per hour"
    time_unit: str = "hours"

    def __post_init__(self) -> None:
        super().__post_init__()
        for unit, known in ((self.rate_unit, RATE_UNITS), (self.time_unit, TIME_UNITS)):
            if unit not in known:
                raise ModelError(f"The unit “{unit}” is not one of: {', '.join(known)}.")
        if not 0 <= self.working < len(self.base) or self.base[self.working]:
            raise ModelError("One state of a component means that it works, and that has no failure rate.")
        numbers = {"failure rate": [self.base], "mission time": [np.array(self.time)], "factor": self.blocks}
        for name, arrays in numbers.items():
            if not all(((array >= 0) & (array < math.inf)).all() for array in arrays):
                raise ModelError(f"A {name} must be a number, 0 or more.")
        worst = sum(self.base.tolist()) * math.prod(float(block.max()) for block in self.blocks)
        if not math.isfinite(worst * self._exposure):
            raise ModelError("The rate, its factors and the time are too large to multiply.")

    @classmethod
    def of(
        cls,
        rate: float,
        time: float,
        *,
        failed: int,
        rate_unit: str = "per hour",
        time_unit: str = "hours",
    ) -> Self:
        """Two states and no parents. `failed` is the index of the state in which it has failed."""
        return cls((), np.where(np.arange(2) == failed, rate, 0), 1 - failed, time, rate_unit, time_unit)

    @property
    def title(self) -> str:
        return "Component"

    @property
    def neutral(self) -> Floats:
        return np.ones(len(self.base))

    def combined(self, one: Floats, other: Floats) -> Floats:
        return one * other

    def rows_at(self, states: Indexes) -> Floats:
        rates = np.tile(self.base, (len(states), 1))
        for axis, block in enumerate(self.blocks):
            rates *= block[states[:, axis]]
        expected = rates.sum(axis=1) * self._exposure
        # 1 − exp(−x) would lose all the digits of a tiny x.
        rows: Floats = normalised(rates) * -np.expm1(-expected)[:, None]
        rows[:, self.working] = np.exp(-expected)
        return rows

    def with_number(self, axis: int | None, row: int, state: int, number: float) -> Self:
        """A parent's factor or, with no `axis`, a rate."""
        numbers = np.array(self.base[None] if axis is None else self.blocks[axis])
        numbers[row, state] = number
        return replace(self, base=numbers[0]) if axis is None else self.with_block(axis, numbers)

    def with_working(self, state: int) -> Self:
        """The state that meant working takes over this one's rate."""
        order = list(range(len(self.base)))
        order[state], order[self.working] = self.working, state
        return self.with_state_order(order)

    def with_state_order(self, order: Sequence[int]) -> Self:
        kept = list(order)
        blocks = tuple(block[:, kept] for block in self.blocks)
        return replace(self, blocks=blocks, base=self.base[kept], working=kept.index(self.working))

    def with_new_state(self) -> Self:
        """Another way to fail, at a rate of 0."""
        blocks = tuple(np.pad(block, ((0, 0), (0, 1)), constant_values=1) for block in self.blocks)
        return replace(self, blocks=blocks, base=np.append(self.base, 0))

    def without_state(self, lost: int, into: int | None) -> Distribution:
        """Merged ways to fail add their rates. What can no longer work is no component, but a table."""
        if lost == self.working:
            return self.expanded().without_state(lost, into).for_review()
        merged = self
        if into is not None and into != self.working and self.base[lost]:
            base, blocks = self.base.copy(), tuple(block.copy() for block in self.blocks)
            for block in blocks:
                block[:, into] = block[:, [lost, into]] @ normalised(base[[lost, into]])
            base[into] += base[lost]
            merged = replace(self, blocks=blocks, base=base)
        rest = merged.with_state_order([state for state in range(len(self.base)) if state != lost])
        return rest.for_review() if self.base[lost] else rest

    @property
    def _exposure(self) -> float:
        """The mission's length in the rate's own unit."""
        return self.time * TIME_UNITS[self.time_unit] / RATE_UNITS[self.rate_unit]
