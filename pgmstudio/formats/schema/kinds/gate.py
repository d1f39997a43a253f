"""The record of a noisy gate."""

from dataclasses import replace
from typing import ClassVar, Self

from pgmstudio.errors import FileError
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.kinds import named
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.gate import Gate


class GateRecord(KindRecord, tag="gate", kw_only=True):
    """Noisy-OR, -AND or -MAX. `severity` starts at the mildest state, and `effects` are free of the leak."""

    saves: ClassVar[type[Kind]] = Gate

    conjunctive: bool = False
    severity: tuple[str, ...]
    leak: list[float]
    effects: dict[str, list[list[float]]]

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, Gate)
        states = family.states[-1]
        return cls(
            conjunctive=kind.conjunctive,
            severity=tuple(states[state] for state in kind.severity),
            leak=kind.base.tolist(),
            effects=named.written_blocks(family, kind.blocks),
        )

    def to_kind(self, family: Family) -> Gate:
        states = family.states[-1]
        if sorted(self.severity) != sorted(states):
            raise FileError(f"The gate of “{family.name}” must name each of its states once under severity.")
        blocks = named.checked_blocks(family, self.effects, "effects")
        gate = Gate.noisy_max(
            blocks, named.checked_row(family, self.leak, "leak"), map(states.index, self.severity)
        )
        return replace(gate, conjunctive=self.conjunctive)
