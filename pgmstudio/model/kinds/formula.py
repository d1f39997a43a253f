"""A node that is given by a formula over its parents."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.limits import check_table_shape
from pgmstudio.model.arrays import Floats, Indexes
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.formulas.results import Worked, work_out
from pgmstudio.model.formulas.scope import Scope, Variable, reworded
from pgmstudio.model.formulas.tokens import FormulaError
from pgmstudio.model.kinds.base import Kind
from pgmstudio.model.table import Mark, Table

if TYPE_CHECKING:
    from pgmstudio.model.node import Node


@dataclass(frozen=True, eq=False)
class Formula(Kind):
    """`Formula(text)` is all that a node needs: its network supplies the names, and rewrites any that change.

    Where an edit takes away something that the text needs, the text stays as it is, and `kept` holds the
    numbers that a table would have after that edit. Such a node is marked until its formula is mended.
    """

    text: str
    #: Text that was typed since, and has an error. It never reaches inference.
    draft: str | None = None
    kept: Table | None = None
    scope: Scope = field(default=(), repr=False)
    #: Whether the text has been held against the scope since either changed.
    settled: bool = field(default=False, repr=False, compare=False)

    @property
    def title(self) -> str:
        return "Formula"

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(each.states) for each in self.scope)

    @property
    def free_parameters(self) -> int:
        return 0 if self.kept is None else self.kept.free_parameters

    @property
    def logical(self) -> bool:
        return True

    @property
    def shown(self) -> str:
        return self.text if self.draft is None else self.draft

    @cached_property
    def error(self) -> FormulaError | None:
        """What is wrong with the text on show."""
        if self.draft is not None or self.kept is not None:
            try:
                work_out(self.shown, self.scope)
            except FormulaError as error:
                return error
        return None

    @property
    def readings(self) -> tuple[str, ...]:
        """Sentences that say how the text was read, such as which state is true."""
        return () if self.kept else self._worked.readings

    def typed(self, text: str) -> Formula:
        """Text without an error takes effect. Other text is kept as a draft, and the numbers stay."""
        new = Formula(text, scope=self.scope, settled=True)
        try:
            _ = new._table
        except FormulaError as error:
            new = self.for_review()._changed(draft=None if text == self.text else text)
            vars(new)["error"] = error.with_traceback(None)
        return new

    def among(self, family: Sequence[Node]) -> Formula:
        """The formula for a node, given last, and its parents as they are now."""
        scope = tuple(Variable(node.name, node.states, node.title, node.intervals) for node in family)
        if self.settled and scope == self.scope:
            return self
        text, draft, before = self.text, self.draft, self.kept
        shape = tuple(len(node.states) for node in family)
        if self.shape == shape and (self.settled or self.kept):
            text, draft = reworded(text, self.scope, scope), draft and reworded(draft, self.scope, scope)
            before = self._table
        new = Formula(text, draft, None, scope, True, mark=self.mark)
        try:
            table = new._table
        except FormulaError as error:
            if before is None or before.shape != shape:
                place = f"In the formula of “{family[-1].name}”, at character {error.span[0] + 1}"
                raise FormulaError(f"{place}: {error}", error.span) from None
            return replace(new, kept=Table(before.probabilities), fitted=self.fitted).for_review()
        return (
            new
            if before is None or np.array_equal(before.probabilities, table.probabilities)
            else new.for_review()
        )

    def rows_at(self, states: Indexes) -> Floats:
        return self._table.rows_at(states)

    def same_numbers(self, other: Distribution) -> bool:
        return isinstance(other, Formula) and self._agrees(other, but=("mark", "fitted", "draft"))

    def with_mark(self, mark: Mark) -> Self:
        """No review can vouch for numbers that are not those of the text on show."""
        behind = self.kept is not None or self.draft is not None
        return self._changed(mark=max(mark, Mark.REVIEW) if behind else mark)

    def with_parent(self, size: int) -> Formula:
        check_table_shape(self.scope[-1].name, (*self.shape, size))
        scope = (*self.scope[:-1], Variable("", ("",) * size), self.scope[-1])
        return self._edited(scope, self._table.with_parent(size))

    def without_parent(self, axis: int, weights: Floats) -> Formula:
        scope = (*self.scope[:axis], *self.scope[axis + 1 :])
        return self._edited(scope, self._table.without_parent(axis, weights))

    def with_parent_order(self, order: Sequence[int]) -> Formula:
        scope = (*(self.scope[axis] for axis in order), self.scope[-1])
        return self._edited(scope, self._table.with_parent_order(order))

    def with_parent_states(self, axis: int, order: Sequence[int]) -> Formula:
        table = self._table.with_parent_states(axis, order)
        return self._restated(axis, lambda old: old.with_only(order), table)

    def with_new_parent_state(self, axis: int) -> Formula:
        return self._restated(axis, Variable.with_unnamed_state, self._table.with_new_parent_state(axis))

    def with_merged_parent_state(self, axis: int, lost: int, into: int, weights: Floats) -> Formula:
        table = self._table.with_merged_parent_state(axis, lost, into, weights)
        return self._restated(axis, lambda old: old.without(lost), table)

    def with_recut_parent(self, axis: int, mixing: Floats) -> Formula:
        table = self._table.with_recut_parent(axis, mixing)
        return self._restated(axis, lambda old: Variable(old.name, ("",) * len(mixing), old.title), table)

    def with_state_order(self, order: Sequence[int]) -> Formula:
        return self._restated(-1, lambda old: old.with_only(order), self._table.with_state_order(order))

    def with_new_state(self) -> Formula:
        check_table_shape(self.scope[-1].name, (*self.shape[:-1], self.shape[-1] + 1))
        return self._restated(-1, Variable.with_unnamed_state, self._table.with_new_state())

    def without_state(self, lost: int, into: int | None) -> Formula:
        return self._restated(-1, lambda old: old.without(lost), self._table.without_state(lost, into))

    @cached_property
    def _worked(self) -> Worked:
        if not self.scope:
            raise ModelError("A formula has no numbers until its node is in a model.")
        return work_out(self.text, self.scope)

    @cached_property
    def _table(self) -> Table:
        return Table((self.kept or self._worked).probabilities, self.mark)

    def _changed(self, **changes: Any) -> Self:
        """With another mark or draft, which need not work the text out again."""
        new = replace(self, **changes)
        if "_worked" in vars(self):
            vars(new)["_worked"] = self._worked
        return new

    def _restated(self, axis: int, change: Callable[[Variable], Variable], table: Table) -> Formula:
        scope = list(self.scope)
        scope[axis] = change(scope[axis])
        return self._edited(tuple(scope), table)

    def _edited(self, scope: Scope, table: Table) -> Formula:
        """The table stands in until `among` finds whether the text still holds."""
        mark = max(self.mark, table.mark)
        return replace(self, scope=scope, kept=Table(table.probabilities), mark=mark, settled=False)


def with_formulas_in_step(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
    """The nodes, with each formula told of its parents' names, states and intervals."""
    if not any(type(node.distribution) is Formula for node in nodes):
        return nodes
    by_name = {node.name: node for node in nodes}

    def in_step(node: Node) -> Node:
        old = node.distribution
        if type(old) is not Formula or not all(parent in by_name for parent in node.parents):
            return node
        new = old.among([*(by_name[parent] for parent in node.parents), node])
        return node if new is old else replace(node, distribution=new)

    return tuple(map(in_step, nodes))
