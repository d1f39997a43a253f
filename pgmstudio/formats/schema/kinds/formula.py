"""A formula in a model file."""

from typing import ClassVar, Self

from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.model import Table
from pgmstudio.model.formulas.scope import Variable
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.formula import Formula


class FormulaRecord(KindRecord, tag="formula", kw_only=True):
    """`draft` was typed later and has an error. `kept` has the rows in use while `formula` has one."""

    saves: ClassVar[type[Kind]] = Formula

    formula: str
    draft: str | None = None
    kept: list[list[float]] = []

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, Formula)
        return cls(formula=kind.text, draft=kind.draft, kept=kind.kept.rows.tolist() if kind.kept else [])

    def to_kind(self, family: Family) -> Formula:
        kept = Table(family.from_rows(self.kept)) if self.kept else None
        scope = tuple(map(Variable, (*family.parents, family.name), map(tuple, family.states)))
        return Formula(self.formula, self.draft, kept, scope)
