"""The grid of a table: its selection, its column widths, and typing from cell to cell."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from pgmstudio.errors import StudioError
from pgmstudio.model import entry
from pgmstudio.model.blocks import Selection

from ..listing import Index
from ..text import describe
from .cell import CellEditor, Key
from .frozen import FrozenParents
from .model import TableModel
from .painting import PADDING, ROW_HEIGHT, CellPainter, Header, heading_font

_NUMBER_WIDTH = 52
_WIDEST_COLUMN = 150
_NARROWEST_PARENT = 44
#: The most of the width that parents may keep while the states scroll.
_FROZEN_SHARE = 0.56


class TableView(QTableView):
    #: A row, a state, the probability typed for them, and the cases that it was counted from (or 0).
    entered_number = Signal(int, int, float, object)
    #: A row, and a count for each state.
    entered_counts = Signal(int, object)
    #: The text of a cell was refused, and whether it is still there to be corrected.
    refused = Signal(str, bool)
    remainder_wanted = Signal()
    #: A bare 1 was entered, and how it was read.
    one_read = Signal(str)
    #: The cell editor opened, closed or has other text.
    typing_changed = Signal()

    def __init__(self, grid: type[TableModel] = TableModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.grid = grid(self)
        self.header = Header(self.grid, self)
        self.setHorizontalHeader(self.header)
        self.setModel(self.grid)
        self.setItemDelegate(CellPainter(self.grid, self))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        # The cells paint their own selection.
        self.setStyleSheet("QTableView { selection-background-color: transparent; }")
        describe(
            self, "Probability table", "Each row gives the chance of each state (conditional probability)"
        )

        self.frozen = FrozenParents(self, self.grid)

        self.editor = CellEditor(self.viewport())
        #: The line and the column that the editor is open on.
        self._open: tuple[int, int] | None = None
        #: Whether the editor takes counts for the whole row.
        self.counting = False
        #: What a bare 1 means, going by the last bare number that was typed into this table.
        self.one: float | None = None
        self.editor.one_is_certain.connect(partial(setattr, self, "one", 1.0))
        self.editor.finished.connect(self._finish)
        self.editor.cancelled.connect(self.close_cell)
        self.editor.left.connect(self.commit)
        self.editor.textEdited.connect(self.typing_changed)
        self.editor.textEdited.connect(self._place_editor)
        self.doubleClicked.connect(lambda: self.open_cell())
        self.header.sectionResized.connect(self._place_editor)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)

    @property
    def half_typed(self) -> str:
        return self.editor.text().strip() if self._open and self.editor.isModified() else ""

    @property
    def place(self) -> tuple[int, int]:
        """The line and the column of the current cell."""
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    def go_to(self, line: int, column: int) -> None:
        index = self.grid.index(line, column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(index)

    def show_numbers(self) -> None:
        """Scroll past as many parents as it takes to bring the states into sight."""
        first = self.header.sectionPosition(len(self.grid.parents))
        self.horizontalScrollBar().setValue(first - self.frozen.covered)

    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        """A cell under the frozen parents is not in sight, and they themselves always are."""
        bar, covered = self.horizontalScrollBar(), self.frozen.covered
        before = bar.value()
        super().scrollTo(index, hint)
        if covered and index.column() < len(self.grid.parents):
            bar.setValue(before)
        elif covered and index.isValid():
            bar.setValue(min(bar.value(), self.header.sectionPosition(index.column()) - covered))

    def selected_area(self) -> tuple[np.ndarray, np.ndarray]:
        """The selected rows, and which of their columns are. Read by ranges: indexes would be too many."""
        chosen = np.zeros((self.grid.rowCount(), self.grid.columnCount()), bool)
        for part in self.selectionModel().selection():  # type: ignore[attr-defined]
            chosen[part.top() : part.bottom() + 1, part.left() : part.right() + 1] = True
        if not chosen.any():
            chosen[self.place] = True
        lines = np.flatnonzero(chosen.any(axis=1))
        return self.grid.rows[lines], chosen[lines]

    def selection(self) -> Selection:
        """A row that is selected only by its parents' states or its sum counts as selected whole."""
        rows, chosen = self.selected_area()
        cells = chosen[:, len(self.grid.parents) : -1]
        return Selection(rows, cells | ~cells.any(axis=1, keepdims=True), self.grid.rows)

    def open_cell(self, typed: str = "", *, counting: bool = False) -> None:
        line, column = self.place
        state = self.grid.state_at(column)
        last = column == self.grid.columnCount() - 1
        if last and not (counting or self.grid.shows_cases):
            return
        self.counting = counting or last
        if state is None or self.counting:
            state, column = 0, len(self.grid.parents)
        self.go_to(line, column)
        self._open = line, column
        row = int(self.grid.rows[line])
        counts = self.grid.counts(row)
        if self.counting:
            self.editor.setText(", ".join(map(str, counts)))
        elif counts:
            self.editor.setText(f"{counts[state]} of {sum(counts)}")
        else:
            self.editor.setText(self.grid.exact(row, state))
        self.editor.setPlaceholderText(", ".join(self.grid.states) if self.counting else "")
        self.editor.end(False)
        self.editor.home(True)
        if typed:
            self.editor.insert(typed)
        self._place_editor()
        self.editor.show()
        self.editor.setFocus()
        self.typing_changed.emit()

    def close_cell(self) -> None:
        if self._open is not None:
            self._open, self.counting = None, False
            if self.editor.hasFocus():
                self.setFocus()
            self.editor.hide()
            self.typing_changed.emit()

    def commit(self) -> None:
        try:
            self._enter()
        except StudioError as error:
            self.close_cell()
            self.refused.emit(str(error), False)

    def advance(self, step: int = 1, *, completed: bool = False) -> bool:
        """Go to the next cell to type, or the last. After a row has `completed`, that is the one below."""
        line, column = self.place
        first, size = len(self.grid.parents), len(self.grid.states)
        cell = line * size + min(max(column - first, -1 if step > 0 else 0), size - (step > 0))
        cell += step * (size if completed else 1)
        if inside := 0 <= cell < self.grid.rowCount() * size:
            self.go_to(cell // size, first + cell % size)
        return inside

    def fit_columns(self) -> None:
        """Fill the width. Where it is short, the parents' headings give way first."""
        grid, body, head = self.grid, self.fontMetrics(), QFontMetrics(heading_font())
        if grid.node is None:
            return
        names = [
            max(map(body.horizontalAdvance, parent.state_labels)) + 2 * PADDING + 2 for parent in grid.parents
        ]
        columns = range(grid.columnCount())
        titles = [head.horizontalAdvance(grid.heading(column)) + 2 * PADDING + 2 for column in columns]
        least = np.array([*np.clip(names, 40, 90), *np.clip(titles[len(names) :], _NUMBER_WIDTH, 76)], float)
        wanted = np.clip(
            np.maximum(titles, np.pad(names, (0, len(least) - len(names)))), least, _WIDEST_COLUMN
        )
        room, count, freezing = self.viewport().width(), len(names), False
        if wanted.sum() <= room:
            widths = wanted
            widths[len(names) : -1] += (room - wanted.sum()) / len(grid.states)
        elif least.sum() <= room:
            widths = least + (wanted - least) * (room - least.sum()) / (wanted - least).sum()
        else:
            widths = np.clip(wanted, least, 76)
            # The parents take what the states leave, or as much as their states' names need, up to a share.
            kept = max(room - widths[count:-1].sum(), min(least[:count].sum(), _FROZEN_SHARE * room))
            if freezing := bool(count and kept >= min(count * _NARROWEST_PARENT, least[:count].sum())):
                extra = (widths - least)[:count]
                widths[:count] -= extra * np.clip((widths[:count].sum() - kept) / (extra.sum() or 1), 0, 1)
                widths[:count] *= min(kept / widths[:count].sum(), 1)
            # Scrolled to the numbers, the view then begins at a column's edge.
            spare = room - widths[::-1].cumsum()
            if not freezing and (fitting := int((spare >= 0).sum())) >= len(widths) - count:
                widths[-fitting:] += spare[fitting - 1] / fitting
        for column, width in enumerate(np.diff(widths.cumsum().round(), prepend=0)):
            self.setColumnWidth(column, int(width))
        self.frozen.freeze(freezing)

    def sizeHint(self) -> QSize:
        bar = self.horizontalScrollBar()
        lines = min(self.grid.rowCount(), 100) + 1
        return QSize(200, lines * ROW_HEIGHT + (bar.sizeHint().height() if bar.maximum() else 0))

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 2 * ROW_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        bar = self.horizontalScrollBar()
        at_end = 0 < bar.maximum() == bar.value()
        self.fit_columns()
        super().resizeEvent(event)
        if at_end:
            bar.setValue(bar.maximum())

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab goes from number to number, and leaves the table at its ends."""
        if self.hasFocus() and self.advance(1 if forward else -1):
            return True
        return self.window().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = event.key(), event.text()
        if self._open is not None or self.grid.node is None:
            event.ignore()
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_F2):
            self.open_cell()
        elif text.strip() and text.isprintable() and event.modifiers() != Qt.KeyboardModifier.ControlModifier:
            self.open_cell(text)
        else:
            super().keyPressEvent(event)

    def _place_editor(self) -> None:
        if self._open is not None:
            box = self.visualRect(self.grid.index(*self._open))
            if self.counting:
                end = self.visualRect(self.grid.index(self._open[0], self.grid.columnCount() - 2))
                box = box.united(end).intersected(self.viewport().rect())
            # It grows over its neighbour only for text as long as “1 in 10,000”.
            width = self.editor.fontMetrics().horizontalAdvance(self.editor.text()) + 3 * PADDING
            box.setLeft(min(box.left(), max(box.right() - width, self.frozen.covered)))
            self.editor.setGeometry(box)

    def _enter(self) -> None:
        """Text that nobody changed is not read again, so it keeps its digits and its row keeps its mark."""
        place, text = self._open, self.half_typed
        if place is None or not text:
            self.close_cell()
            return
        row = int(self.grid.rows[place[0]])
        if self.counting:
            counts = entry.read_counts(text, len(self.grid.states))
            self.close_cell()
            self.entered_counts.emit(row, counts)
        else:
            probability = entry.read_probability(text, self.one)
            self.one = entry.one_after(text) or self.one
            self.close_cell()
            self.entered_number.emit(row, self.grid.state_at(place[1]), probability, entry.read_cases(text))
            amount, bare = entry.read_amount(text)
            if bare and amount == 1:
                self.one_read.emit(entry.reading(text, self.one))

    def _completes_row(self) -> bool:
        """Whether what is being typed settles the whole row."""
        return self.counting or len(self.grid.states) == 2

    def _finish(self, key: int) -> None:
        if key == Key.Key_Equal and not self.half_typed:
            self.close_cell()
            self.remainder_wanted.emit()
            return
        completed = self._completes_row() and bool(self.half_typed)
        try:
            self._enter()
        except StudioError as error:
            self.refused.emit(self.editor.refuse(error), True)
            return
        if key in (Key.Key_Up, Key.Key_Down):
            self.advance(-1 if key == Key.Key_Up else 1, completed=True)
        elif key == Key.Key_Backtab:
            self.advance(-1)
        else:
            line = self.place[0]
            moved = self.advance(completed=completed)
            # “15=” enters 15, and gives the remainder to the next state of the row.
            if key == Key.Key_Equal and moved and self.place[0] == line:
                self.remainder_wanted.emit()
