"""The zeros in the tables that make some findings impossible."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import ImpossibleFindings
from pgmstudio.model import Findings, Network, Node, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.findings import interventions, likelihood
from pgmstudio.model.walks import reached
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

#: The search's budget. Each trial of the findings against a loosened model costs one for each node in it.
EFFORT = 40_000

#: Each trial makes a table anew, so a kind with more cells is not expanded for it.
_MOST_CELLS = 2**20

_Item = TypeVar("_Item")
#: For some nodes, positions in their flattened tables.
_Cells = Mapping[str, NDArray[np.intp]]


@dataclass(frozen=True)
class ZeroCell:
    node: str
    row: int
    state: str
    #: In words: Wet is never “No” when Rain is “Yes”.
    label: str


@dataclass(frozen=True)
class Zeros:
    #: Nodes whose findings cannot all hold.
    clash: tuple[str, ...]
    #: Enough to rule the clash out, were they the model's only zeros. Empty if a finding allows no state.
    cells: tuple[ZeroCell, ...]
    #: Whether every cell is known to be needed for that. If not, the search used up its `EFFORT`.
    minimal: bool


def zero_cells(engine: Engine, findings: Findings, progress: Progress = unwatched) -> Zeros | None:
    """Why the findings are impossible, or None if they are not. Tables are thinned first, then cells."""
    engine.network.require_plain("Finding the zeros behind a clash")
    try:
        engine.exact_query(findings)
    except ImpossibleFindings as error:
        clash = error.clash
    else:
        return None
    acts = interventions(findings)
    kept = {name: findings[name] for name in (*acts, *clash)}
    net = _ancestry(engine.network, kept)
    suspects = {node.name: _reachable_zeros(net, node, kept) for node in net if node.name not in acts}
    search = _Search(engine, net, kept, progress)

    tables = search.thinned(
        [name for name, cells in suspects.items() if len(cells)],
        lambda names: {name: suspects[name] for name in names},
    )
    cells = search.thinned([(name, cell) for name in tables for cell in suspects[name].tolist()], _by_table)
    return Zeros(clash, tuple(_cell(net, *cell) for cell in cells), search.finished)


class _Search:
    def __init__(self, engine: Engine, net: Network, findings: Findings, progress: Progress) -> None:
        self._engine, self._findings, self._progress = engine, findings, progress
        self._loose = net.with_nodes(_zero_only_at(node, np.empty(0, np.intp)) for node in net)
        self._trials, self._allowed = 0, 1 + EFFORT // len(net)
        self.finished = True

    def thinned(self, items: list[_Item], cells: Callable[[list[_Item]], _Cells]) -> list[_Item]:
        """Drop ever smaller runs of items while the rest suffice, so that stopping early is still right."""
        run = len(items)
        while run:
            start = 0
            while start < len(items):
                if self._trials == self._allowed:
                    self.finished = False
                    return items
                fewer = items[:start] + items[start + run :]
                if self._suffice(cells(fewer)):
                    items = fewer
                else:
                    start += run
            run = 0 if run == 1 else (run + 1) // 2
        return items

    def _suffice(self, cells: _Cells) -> bool:
        self._progress(self._trials / self._allowed)
        self._trials += 1
        net = self._loose.with_nodes(_zero_only_at(self._loose[name], at) for name, at in cells.items())
        self._engine = self._engine.for_network(net)
        try:
            self._engine.exact_query(self._findings)
        except ImpossibleFindings:
            return True
        return False


def _ancestry(net: Network, names: Iterable[str]) -> Network:
    """Only the tables of these nodes and their ancestors bear on whether their findings can happen."""
    needed = reached(names, lambda name: net[name].parents)
    return Network(tuple(net[name] for name in net.order if name in needed))


def _reachable_zeros(net: Network, node: Node, findings: Findings) -> NDArray[np.intp]:
    """The zeros of a table, but for those in rows and columns that the findings exclude."""
    zero = node.table("Finding the zeros", _MOST_CELLS).probabilities == 0
    for axis, name in enumerate((*node.parents, node.name)):
        if (finding := findings.get(name)) is not None:
            np.moveaxis(zero, axis, 0)[likelihood(net[name], finding) == 0] = False
    return np.flatnonzero(zero)


def _zero_only_at(node: Node, cells: NDArray[np.intp]) -> Node:
    allowed = np.ones(node.distribution.shape)
    allowed.flat[cells] = 0
    return replace(node, distribution=Table(normalised(allowed)))


def _by_table(cells: Collection[tuple[str, int]]) -> _Cells:
    grouped: dict[str, list[int]] = {}
    for name, cell in cells:
        grouped.setdefault(name, []).append(cell)
    return {name: np.array(found, np.intp) for name, found in grouped.items()}


def _cell(net: Network, name: str, position: int) -> ZeroCell:
    node = net[name]
    row, column = divmod(position, len(node.states))
    given = zip(node.parents, net.row_states(name, row), strict=True)
    condition = " and ".join(
        f"{net[parent].label} is “{net[parent].state_label(state)}”" for parent, state in given
    )
    label = f"{node.label} is never “{node.state_labels[column]}”"
    return ZeroCell(name, row, node.states[column], f"{label} when {condition}" if condition else label)
