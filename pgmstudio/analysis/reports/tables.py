"""Tables as they fit on a page: wide ones in bands of columns, and huge ones cut short."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pgmstudio.analysis.wording.kind_terms import terms
from pgmstudio.model import Network, Node, Table
from pgmstudio.model.problems import MARKS, Kind
from pgmstudio.model.table import row_states
from pgmstudio.notation import percent
from pgmstudio.progress import Progress, stages, unwatched

MAX_TABLE_CELLS = 2_000
MAX_REPORT_CELLS = 50_000
MAX_STATES = 100
_COLUMNS = 10
_FLAGS = {Kind.DRAFT: "old numbers", Kind.PLACEHOLDER: "placeholder", Kind.REVIEW: "to review"}


@dataclass(frozen=True)
class Row:
    given: tuple[str, ...]
    figures: tuple[str, ...]
    #: Why the row cannot be trusted yet, or empty.
    flag: str


@dataclass(frozen=True)
class PrintedTable:
    node: Node
    states: tuple[str, ...]
    rows: tuple[Row, ...]
    #: How many rows the whole table has.
    height: int
    #: What the expert gave, if the node is no plain table.
    terms: tuple[tuple[str, str], ...]

    @property
    def cut(self) -> bool:
        return len(self.rows) < self.height or len(self.states) < len(self.node.states)

    @property
    def bands(self) -> list[range]:
        """The states that stand side by side, in groups of about equal size."""
        count = len(self.states)
        bands = -(-count // max(4, _COLUMNS - len(self.node.parents)))
        return [range(count * band // bands, count * (band + 1) // bands) for band in range(bands)]


def printed_tables(net: Network, nodes: Sequence[Node], progress: Progress = unwatched) -> list[PrintedTable]:
    """The largest tables give way first, so that the small ones stay whole."""
    sizes = [math.prod(node.distribution.shape[:-1]) * _width(node, len(node.states)) for node in nodes]
    caps = range(1, MAX_TABLE_CELLS + 1)
    cap = bisect_right(caps, MAX_REPORT_CELLS, key=lambda cap: sum(min(size, cap) for size in sizes))
    return [_printed(net, node, cap) for node, _ in stages(nodes, progress)]


def figure(probability: float) -> str:
    """In per cent, with enough digits to tell a rare event from an impossible one."""
    rest = min(probability, 1 - probability)
    decimals = next((count for count in range(2, 8) if rest >= 10.0**-count or rest <= 0), 8)
    text = percent(probability, decimals)
    return text.rstrip("0").rstrip(".") if "." in text else text


def _width(node: Node, states: int) -> int:
    """A kind may have dozens of parents, whose columns then fill the page."""
    return states + (0 if isinstance(node.distribution, Table) else len(node.parents))


def _printed(net: Network, node: Node, cells: int) -> PrintedTable:
    own, states = node.distribution, node.states[:MAX_STATES]
    height = math.prod(own.shape[:-1])
    first = row_states(own.shape, np.arange(min(height, max(1, cells // _width(node, len(states))))))
    table = own if isinstance(own, Table) else Table(own.rows_at(first), own.mark)
    shown = table.rows[: len(first), : len(states)].tolist()
    flags: dict[int, str] = {mark: _FLAGS[kind] for kind, mark in MARKS.items()}
    drafts = set(table.draft_rows()[: len(shown)].tolist())
    rows = (
        Row(
            net.row_states(node.name, index) if node.parents else (),
            tuple(map(figure, numbers)),
            _FLAGS[Kind.DRAFT] if index in drafts else flags.get(table.marks.item(index), ""),
        )
        for index, numbers in enumerate(shown)
    )
    return PrintedTable(node, states, tuple(rows), height, tuple(terms(net, node.name)))
