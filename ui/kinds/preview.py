"""The table that a kind stands for, read-only. Only the rows that are looked at are computed."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QTableView

from pgmstudio.analysis.gates import harmless_state
from pgmstudio.model import Floats, Indexes, Network, Node, entry
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.model.table import row_states
from pgmstudio.notation import counted

from ..listing import Heading, Listing
from ..text import describe

#: Nobody scrolls further. Holding parents at a state reaches the other rows.
MOST_LINES = 2**16
_PAGE = 64
_LINE_HEIGHT = 22
_HOLD_TIP = "Click, or press Enter in the column, to see the rows of each of its states in turn."


class Preview(Listing):
    def __init__(self) -> None:
        super().__init__()
        self.node: Node | None = None
        self.parents: list[Node] = []
        #: For some parents' axes, the one state whose rows are in sight.
        self._held: dict[int, int] = {}
        self._pages: dict[int, tuple[Indexes, Floats]] = {}
        self._shape: list[int] = [0, 0]

    @property
    def caption(self) -> str:
        rows = counted(self.rowCount(), "row")
        return (
            f"only {rows}"
            if self._held
            else f"first {rows}"
            if math.prod(self._shape[:-1]) > MOST_LINES
            else rows
        )

    def show_node(self, network: Network, node: Node) -> None:
        before = [(each.name, each.states) for each in (self.node, *self.parents) if each is not None]
        self.node, self.parents, self._pages = node, [network[name] for name in node.parents], {}
        if before != [(each.name, each.states) for each in (node, *self.parents)]:
            self._hold({})
            return
        self._name_columns()
        self.repaint()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def hold_next(self, axis: int) -> None:
        """Hold a parent at its next state, or let go of it after the last."""
        if 0 <= axis < len(self.parents):
            held = {**self._held, axis: self._held.get(axis, -1) + 1}
            self._hold({at: state for at, state in held.items() if state < len(self.parents[at].states)})

    def text(self, row: int, column: int) -> str:
        given, numbers = self._line(row)
        if (state := column - len(self.parents)) >= 0:
            return entry.shown_in_row(numbers, state)
        return self.parents[column].state_label(self.parents[column].states[given[column]])

    def tip(self, row: int, column: int) -> str:
        state = column - len(self.parents)
        return entry.exact(self._line(row)[1][state]) if state >= 0 else self.text(row, column)

    def _name_columns(self) -> None:
        assert self.node is not None
        self.headings = [
            *(
                Heading(each.label + " •" * (axis in self._held), _HOLD_TIP, ink="muted")
                for axis, each in enumerate(self.parents)
            ),
            *(Heading(each, "The probability of this state", right=True) for each in self.node.state_labels),
        ]

    def _hold(self, held: dict[int, int]) -> None:
        assert self.node is not None
        self._held, self._pages = held, {}
        self._shape = [1 if axis in held else size for axis, size in enumerate(self.node.distribution.shape)]
        self._name_columns()
        self.show_rows(range(min(math.prod(self._shape[:-1]), MOST_LINES)))

    def _line(self, line: int) -> tuple[Indexes, Floats]:
        assert self.node is not None
        page, place = divmod(line, _PAGE)
        if page not in self._pages:
            states = row_states(
                self._shape, np.arange(page * _PAGE, min((page + 1) * _PAGE, self.rowCount()))
            )
            if isinstance(gate := self.node.distribution, Gate):
                # With many causes present, row after row says nearly 100%. So the harmless states go first.
                for axis in range(len(self.parents)):
                    first = harmless_state(gate, axis, self.parents[axis]) or 0
                    states[:, axis] = (states[:, axis] + first) % gate.shape[axis]
            states[:, list(self._held)] = list(self._held.values())
            self._pages[page] = states, self.node.distribution.rows_at(states)
        states, numbers = self._pages[page]
        return states[place], numbers[place]


class PreviewView(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.preview = Preview()
        self.preview.setParent(self)
        self.setModel(self.preview)
        describe(
            self, "Resulting table", "The probabilities that the numbers above give. It cannot be edited."
        )
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(3 * _LINE_HEIGHT + 12)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_LINE_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().sectionClicked.connect(self._hold)
        self.activated.connect(lambda index: self._hold(index.column()))
        self.preview.modelReset.connect(self._fit_columns)
        # The probabilities are in the last columns, and are what people came for.
        bar = self.horizontalScrollBar()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end))

    def _fit_columns(self) -> None:
        """By the names alone: asking the cells would work out rows that nobody may look at."""
        node = self.preview.node
        names = [(each.label, *each.state_labels) for each in self.preview.parents]
        for column, texts in enumerate(names + [(each,) for each in (node.state_labels if node else ())]):
            widest = max(map(self.fontMetrics().horizontalAdvance, texts))
            self.setColumnWidth(column, min(max(widest + 18, 64), 130))

    def _hold(self, column: int) -> None:
        self.preview.hold_next(column)
        self.setCurrentIndex(self.preview.index(0, column))
