"""One node's old numbers beside its new ones: a line for each probability, so that any table fits."""

import numpy as np
from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from pgmstudio.learning import NodeFit
from pgmstudio.model import Network
from pgmstudio.model.arrays import Floats
from pgmstudio.notation import percent

from .. import theme
from ..listing import Heading, Index, Listing
from ..table.cases import cases_text

#: The lower and the upper ends of the intervals of a table.
Bounds = tuple[Floats, Floats]

GIVEN, STATE, CASES, OLD, NEW, INTERVAL, PICTURE = range(7)
_HEADINGS = (
    Heading("Given", "The states of the parents. The rows that change most come first."),
    Heading("State", "The state of this node"),
    Heading("Cases", "Of the cases with these parents' states, those with this state", 70, True, "muted"),
    Heading("Old %", "The probability before the fit", 56, True, "muted"),
    Heading("New %", "The probability that the fit gives", 56, True),
    Heading("95% interval", "Where the true probability is likely to lie", 98, True, "muted"),
    Heading("Old and new", "Thin bar: old. Thick bar: new, with its 95% interval."),
)
#: As many letters fit the Given column on a small screen.
_SHORT_GIVEN = 12


class Changes(Listing):
    def __init__(self) -> None:
        super().__init__(_HEADINGS)
        self.fit: NodeFit | None = None
        self.intervals: Bounds | None = None
        self._network = Network()
        self._order = np.empty(0, np.intp)
        self._size = 1
        self._unseen: set[int] = set()

    def show(self, network: Network, fit: NodeFit | None) -> None:
        self._network, self.fit, self.intervals = network, fit, None
        if fit is not None:
            self._size, self._unseen = fit.new.shape[-1], set(fit.rows_without_data.tolist())
            self._order = np.argsort(-np.abs(fit.rows[1] - fit.rows[0]).max(axis=1), kind="stable")
        self.show_rows(range(0 if fit is None else len(self._order) * self._size))

    def show_intervals(self, intervals: Bounds) -> None:
        self.intervals = intervals
        self.repaint()

    def numbers(self, line: int) -> tuple[float, float, tuple[float, float] | None]:
        """The old probability, the new one and its interval."""
        assert self.fit is not None
        place = self._place(line)
        old, new = (rows[place] for rows in self.fit.rows)
        if self.intervals is None or self.fit.locked:
            return old, new, None
        low, high = (each.reshape(-1, self._size)[place] for each in self.intervals)
        return old, new, None if np.isnan(low) else (low, high)

    def begins_row(self, line: int) -> bool:
        return line % self._size == 0

    def ink(self, line: int, column: int) -> str:
        unseen = column == CASES and self._place(line)[0] in self._unseen
        return "warning" if unseen else super().ink(line, column)

    def text(self, line: int, column: int) -> str:
        assert self.fit is not None
        (row, state), (old, new, interval) = self._place(line), self.numbers(line)
        if column == GIVEN:
            # Long names run down the row's lines, so that a narrow column still tells rows apart.
            given = self._given(row)
            short = len(", ".join(given)) <= _SHORT_GIVEN
            step = len(given) if short else -(-len(given) // self._size)
            start, end = state * step, (state + 1) * step
            return ", ".join(given[start:end]) + ("," if end < len(given) else "")
        if column == CASES:
            counts = self.fit.counts.reshape(-1, self._size)[row]
            return (
                "no data"
                if row in self._unseen
                else f"{cases_text(counts[state])} of {cases_text(self.fit.cases_behind(row))}"
            )
        if column == INTERVAL:
            return " – ".join(map(percent, interval or ()))
        node = self._network[self.fit.name]
        shown = {
            STATE: "together" if node.is_factor else node.states[state],
            OLD: percent(old),
            NEW: percent(new),
        }
        return shown.get(column, "")

    def _given(self, row: int) -> list[str]:
        assert self.fit is not None
        pairs = zip(self._network[self.fit.name].parents, self.fit.parent_states(row), strict=True)
        return [self._network[parent].states[state] for parent, state in pairs]

    def _place(self, line: int) -> tuple[int, int]:
        return int(self._order[line // self._size]), line % self._size

    def tip(self, line: int, column: int) -> str:
        assert self.fit is not None
        node, (old, new, _) = self._network[self.fit.name], self.numbers(line)
        given = zip(node.parents, self._given(self._place(line)[0]), strict=True)
        lines = [f"Given {self._network[parent].label}: {state}" for parent, state in given]
        return "\n".join([f"{self.text(line, STATE)}: {percent(old, 4)}% → {percent(new, 4)}%", *lines])


class ChangePainter(QStyledItemDelegate):
    def __init__(self, model: Changes, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        colours, box = theme.colours(), option.rect
        if index.row() and self._model.begins_row(index.row()):
            painter.fillRect(box.left(), box.top(), box.width(), 1, QColor(colours.border))
        if index.column() != PICTURE:
            return
        old, new, interval = self._model.numbers(index.row())
        left, width, middle = box.left() + 10, box.width() - 18, box.center().y() + 3

        def bar(start: float, end: float, above: float, height: float, colour: str) -> None:
            rect = QRectF(left + width * start, middle - above, width * (end - start), height)
            painter.fillRect(rect, QColor(colour))

        bar(0, 1, 4, 9, colours.raised)
        bar(0, old, 9, 3, colours.arc)
        bar(0, new, 4, 9, colours.accent)
        if interval is not None:
            bar(*interval, 0, 1, colours.text)
            for end in interval:
                bar(end, end + 1 / width, 2, 5, colours.text)
