"""The parents' columns of a wide table, which stay in sight while its states scroll sideways."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from .. import theme
from ..text import describe
from .model import TableModel
from .painting import ROW_HEIGHT, CellPainter, Header


class FrozenParents(QTableView):
    """A second view that lies over the table's left edge, and shares its rows, selection and keyboard."""

    def __init__(self, table: QTableView, grid: TableModel) -> None:
        super().__init__(table, showGrid=False, wordWrap=False)
        self.setAutoScroll(False)
        self._table, self._grid = table, grid
        #: How much of the table's width it lies over.
        self.covered = 0
        self.header = Header(grid, self)
        self.header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setHorizontalHeader(self.header)
        self.setModel(grid)
        self.setSelectionModel(table.selectionModel())
        self.setItemDelegate(CellPainter(grid, self))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        describe(self, "Parents' states", "The states of the parents that each row is for")
        table.verticalScrollBar().valueChanged.connect(self._follow)
        self.verticalScrollBar().rangeChanged.connect(self._follow)
        self.pressed.connect(lambda: table.setFocus())
        self.hide()

    def freeze(self, wanted: bool) -> None:
        """Take the widths that the table's columns have now."""
        columns = range(len(self._grid.parents) if wanted else 0)
        for column in columns:
            self.setColumnWidth(column, self._table.columnWidth(column))
        self.covered = sum(map(self.columnWidth, columns))
        self.setGeometry(0, 0, self.covered, ROW_HEIGHT + self._table.viewport().height())
        self.setVisible(wanted)
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        """With an edge, behind which the states pass."""
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.covered - 1, 0, 1, self.height(), QColor(theme.colours().arc))

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._table.viewport(), event)

    def _follow(self) -> None:
        self.verticalScrollBar().setValue(self._table.verticalScrollBar().value())
