"""Each kind's own numbers, seen as rows of probabilities in which its table is linear.

A logit's weights, and the factors on a component's rates, are not of that sort. An answer may rise and then
fall as one of them grows, so its range cannot be told from its ends.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pgmstudio.analysis.sensitivity.curves import Rows, certainties
from pgmstudio.model import Floats, Mark, Network, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.kinds.component import RATE_UNITS, TIME_UNITS, Component
from pgmstudio.model.kinds.diagnostic import DiagnosticTest
from pgmstudio.model.kinds.gate import Gate


class Parameters(ABC):
    def __init__(self, net: Network, name: str, values: Floats) -> None:
        self.net, self.node, self.values = net, net[name], values

    @abstractmethod
    def words(self, row: int, column: int) -> str:
        """What an entry is, to follow its node's label."""

    @abstractmethod
    def with_row(self, row: int, values: Floats) -> Distribution: ...

    @abstractmethod
    def rows(self, derivatives: Sequence[Floats]) -> Rows:
        """From the node's part of `Engine.derivatives`."""

    def _rows(self, certain: Floats, named: int = 0) -> Rows:
        blank = self.node.distribution.mark == Mark.PLACEHOLDER
        return Rows(self.values, certain, np.full(len(self.values), blank), named)


class _OfTable(Parameters):
    def __init__(self, net: Network, name: str, table: Table) -> None:
        super().__init__(net, name, table.rows)
        self._table = table

    def words(self, row: int, column: int) -> str:
        given = zip(self.node.parents, self.net.row_states(self.node.name, row), strict=True)
        condition = ", ".join(
            f"{self.net[parent].label}: {self.net[parent].state_label(state)}" for parent, state in given
        )
        return f"{self.node.state_labels[column]}{', if ' if condition else ''}{condition}"

    def with_row(self, row: int, values: Floats) -> Distribution:
        return self._table.with_rows([row], [values])

    def rows(self, derivatives: Sequence[Floats]) -> Rows:
        blank = self._table.marks.ravel() == Mark.PLACEHOLDER
        return Rows(self.values, certainties(self.values, derivatives[0]), blank)


class _OfGate(Parameters):
    """The leak, and then a row for each state of each cause but its harmless one."""

    def __init__(self, net: Network, name: str, gate: Gate) -> None:
        self._gate = gate
        self._causes = [
            (axis, state)
            for axis, block in enumerate(gate.blocks)
            for state in np.delete(np.arange(len(block)), gate.harmless(axis)[-1:]).tolist()
        ]
        super().__init__(net, name, np.array([gate.base, *(gate.blocks[a][s] for a, s in self._causes)]))

    def words(self, row: int, column: int) -> str:
        if row == 0:
            return f"{self.node.state_labels[column]}, from the leak"
        axis, state = self._causes[row - 1]
        parent = self.net[self.node.parents[axis]]
        # The editor shows what is seen, which is more.
        aside = " (without the leak)" if self._gate.base[self._gate.severity[0]] < 1 else ""
        return f"{self.node.state_labels[column]}, from {parent.label}: {parent.state_labels[state]}{aside}"

    def with_row(self, row: int, values: Floats) -> Distribution:
        if row == 0:
            return replace(self._gate, base=values)
        axis, state = self._causes[row - 1]
        blocks = [block.copy() for block in self._gate.blocks]
        blocks[axis][state] = values
        return replace(self._gate, blocks=tuple(blocks))

    def rows(self, derivatives: Sequence[Floats]) -> Rows:
        leak, *by_block = derivatives
        blocks = list(map(certainties, self._gate.blocks, by_block))
        certain = np.stack([leak[:, 0], *(blocks[axis][:, state] for axis, state in self._causes)], axis=1)
        return self._rows(certain, self._gate.severity[-1])


class _OfTest(Parameters):
    def __init__(self, net: Network, name: str, test: DiagnosticTest) -> None:
        super().__init__(net, name, np.array([[share, 1 - share] for share in test.accuracy]))
        self._test = test

    def words(self, row: int, column: int) -> str:
        return ("sensitivity", "specificity")[row]

    def with_row(self, row: int, values: Floats) -> Distribution:
        old, new = self._test.accuracy, float(values[0])
        test = replace(self._test, pair=(old[0], new) if row else (new, old[1]), ratios=False)
        ratios = test.likelihood_ratios
        if self._test.ratios and 0 < min(ratios) < 1 < max(ratios) < math.inf:
            return replace(test, pair=ratios, ratios=True)
        return test

    def rows(self, derivatives: Sequence[Floats]) -> Rows:
        sure = [[self.with_row(row, values).expanded().rows for values in np.eye(2)] for row in (0, 1)]
        return self._rows(np.einsum("pcs,rvcs->prv", derivatives[0], np.array(sure)))


class _OfComponent(Parameters):
    """Without parents, its rates and its chances over the mission determine each other."""

    def __init__(self, net: Network, name: str, component: Component) -> None:
        super().__init__(net, name, component.expanded().rows)
        self._component = component

    def words(self, row: int, column: int) -> str:
        return f"{self.node.state_labels[column]}, over the mission"

    def with_row(self, row: int, values: Floats) -> Distribution:
        part = self._component
        failing = np.where(np.arange(len(values)) == part.working, 0, values)
        expected = -math.log1p(-failing.sum()) if failing.sum() < 0.5 else -math.log(values[part.working])
        exposure = part.time * TIME_UNITS[part.time_unit] / RATE_UNITS[part.rate_unit]
        return replace(part, base=normalised(failing) * expected / exposure)

    def rows(self, derivatives: Sequence[Floats]) -> Rows:
        return self._rows(derivatives[0], int(self._component.working == 0))


def parameters_of(net: Network, name: str) -> Parameters | None:
    """None for a kind whose table is not linear in its numbers."""
    match kind := net[name].distribution:
        case Table():
            return _OfTable(net, name, kind)
        case Gate():
            return _OfGate(net, name, kind)
        case DiagnosticTest():
            return _OfTest(net, name, kind)
        case Component() if not kind.blocks and kind.time and kind.expanded().rows[0, kind.working]:
            return _OfComponent(net, name, kind)
    return None
