"""What the user has decided about a table's columns and values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum


class Reading(Enum):
    """What a value means when it is not a state."""

    MISSING = "missing"
    LEAVE_OUT = "leave these rows out"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Choices:
    """Decisions that overrule automatic matching.

    `columns` gives a column's node, or None to ignore it. `values` gives a state's name or a `Reading` for
    a column and a value's text. `counts` names the column that says how many cases each row stands for.
    `missing` are further marks for a missing value, in any column. `decimal` is “.” or “,”.
    `aside` are the ignored columns that the user did not ask to ignore: they made no node.
    """

    columns: Mapping[str, str | None] = field(default_factory=dict)
    values: Mapping[tuple[str, str], str | Reading] = field(default_factory=dict)
    counts: str | None = None
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    aside: frozenset[str] = frozenset()

    def with_column(self, column: str, node: str | None) -> Choices:
        counts = None if self.counts == column else self.counts
        # States that were chosen for another node mean nothing for this one.
        values = {
            key: meaning
            for key, meaning in self.values.items()
            if key[0] != column or isinstance(meaning, Reading) or self.columns.get(column) == node
        }
        columns = {**self.columns, column: node}
        return replace(self, columns=columns, counts=counts, values=values, aside=self.aside - {column})

    def with_value(self, column: str, value: str, meaning: str | Reading) -> Choices:
        return replace(self, values={**self.values, (column, value): meaning})

    def with_counts(self, column: str | None) -> Choices:
        columns = {name: node for name, node in self.columns.items() if name != column}
        return replace(self, columns=columns, counts=column)
