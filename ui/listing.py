"""Tables of text: what their Qt models and their views have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from . import theme
from .text import describe, literal

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

# Looking a Qt constant up is slow, and a view asks for seven roles of each cell.
_TEXT, _TIP, _SIDE = Role.DisplayRole, Role.ToolTipRole, Role.TextAlignmentRole
_INK, _PAPER = Role.ForegroundRole, Role.BackgroundRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Heading(NamedTuple):
    text: str
    tip: str = ""
    #: In pixels. Columns without one share what is left.
    width: int = 0
    right: bool = False
    #: A field of `theme.Colours`.
    ink: str = ""


class Listing(QAbstractTableModel):
    """`rows` are tuples of text, unless a subclass says in `text` how to read them."""

    def __init__(self, headings: Sequence[Heading] = ()) -> None:
        super().__init__()
        self.headings = headings
        self.rows: Sequence[Any] = ()

    def show_rows(self, rows: Sequence[Any]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def repaint(self) -> None:
        """The same rows have other contents, so the selection stays."""
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, len(self.headings) - 1))

    def make_view(self, name: str, tip: str) -> QTableView:
        view = row_table(self, name, tip)
        self.setParent(view)
        header = view.horizontalHeader()
        header.setSectionsClickable(False)
        for column, heading in enumerate(self.headings):
            if heading.width:
                view.setColumnWidth(column, heading.width)
            else:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        return view

    def text(self, row: int, column: int) -> str:
        return str(self.rows[row][column])

    def tip(self, row: int, column: int) -> str:
        return self.text(row, column)

    def ink(self, row: int, column: int) -> str:
        return self.headings[column].ink

    def paper(self, row: int, column: int) -> str:
        return ""

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        heading = self.headings[section]
        if role == _SIDE:
            return _RIGHT if heading.right else _LEFT
        return (
            heading.text if role == _TEXT else literal(heading.tip or heading.text) if role == _TIP else None
        )

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role == _TEXT:
            # A row has room for one line, and Qt would show only the first.
            return self.text(index.row(), index.column()).replace("\n", " ")
        if role == _SIDE:
            return _RIGHT if self.headings[index.column()].right else _LEFT
        if role in (_INK, _PAPER):
            colour = (self.ink if role == _INK else self.paper)(index.row(), index.column())
            return QColor(getattr(theme.colours(), colour)) if colour else None
        return literal(self.tip(index.row(), index.column())) if role == _TIP else None


class _Ruled(QTableView):
    """A line under each row, as in a node's table. Qt's grid would part the columns too."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        rows, area = self.verticalHeader(), event.rect()
        width, ink = self.horizontalHeader().length(), QColor(theme.colours().raised)
        with QPainter(self.viewport()) as painter:
            first = self.rowAt(area.top())
            for row in range(first, rows.count() if first >= 0 else 0):
                if (foot := self.rowViewportPosition(row) + self.rowHeight(row) - 1) > area.bottom():
                    break
                painter.fillRect(0, foot, width, 1, ink)


def row_table(model: QAbstractItemModel, name: str, tip: str) -> QTableView:
    """A table in which one whole row is selected. Its rows are of one height, so that none is measured."""
    table = _Ruled(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
    describe(table, name, tip)
    table.setModel(model)
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(_LEFT)
    rows = table.verticalHeader()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setDefaultSectionSize(26)
    rows.setHighlightSections(False)
    rows.hide()
    return table
