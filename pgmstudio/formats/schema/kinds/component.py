"""The record of a component."""

from typing import ClassVar, Self

from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.kinds import named
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.component import Component


class ComponentRecord(KindRecord, tag="component", kw_only=True):
    """`rates` has a failure rate for each state, with 0 for `working`. Parents' `factors` multiply them."""

    saves: ClassVar[type[Kind]] = Component

    working: str
    rates: list[float]
    rate_unit: str
    time: float
    time_unit: str
    factors: dict[str, list[list[float]]]

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, Component)
        return cls(
            working=family.states[-1][kind.working],
            rates=kind.base.tolist(),
            rate_unit=kind.rate_unit,
            time=float(kind.time),
            time_unit=kind.time_unit,
            factors=named.written_blocks(family, kind.blocks),
        )

    def to_kind(self, family: Family) -> Component:
        return Component(
            named.checked_blocks(family, self.factors, "factors"),
            named.checked_row(family, self.rates, "rates"),
            named.state_index(family, self.working),
            self.time,
            self.rate_unit,
            self.time_unit,
        )
