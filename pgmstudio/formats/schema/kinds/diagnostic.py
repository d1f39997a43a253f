"""The record of a diagnostic test."""

from typing import ClassVar, Self

from pgmstudio.errors import FileError
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.kinds import named
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.diagnostic import DiagnosticTest


class DiagnosticRecord(KindRecord, tag="test", kw_only=True):
    """Either sensitivity and specificity, or LR+ and LR−. `condition` has 1 for parents' states with it."""

    saves: ClassVar[type[Kind]] = DiagnosticTest

    positive: str
    negative: str
    sensitivity: float | None = None
    specificity: float | None = None
    likelihood_ratios: tuple[float, float] | None = None
    condition: dict[str, list[float]]

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, DiagnosticTest)
        first, second = map(float, kind.pair)
        return cls(
            positive=family.states[-1][kind.positive],
            negative=family.states[-1][kind.negative],
            sensitivity=None if kind.ratios else first,
            specificity=None if kind.ratios else second,
            likelihood_ratios=(first, second) if kind.ratios else None,
            condition={name: each.tolist() for name, each in zip(family.parents, kind.having, strict=True)},
        )

    def to_kind(self, family: Family) -> DiagnosticTest:
        accuracy = [share for share in (self.sensitivity, self.specificity) if share is not None]
        if len(accuracy) != (0 if self.likelihood_ratios else 2):
            raise FileError(f"“{family.name}” needs sensitivity and specificity, or likelihood_ratios.")
        having = named.by_parent(family, self.condition, "a condition")
        return DiagnosticTest(
            tuple(named.checked_row(family, each, "condition", axis) for axis, each in enumerate(having)),
            self.likelihood_ratios or (accuracy[0], accuracy[1]),
            self.likelihood_ratios is not None,
            named.state_index(family, self.positive),
            named.state_index(family, self.negative),
            family.shape[-1],
        )
