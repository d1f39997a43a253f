"""The sequence as a table to type in, with a row for each step and a spare one at the end."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from pgmstudio.model import Node

from .. import theme
from ..listing import Index
from ..text import describe, literal
from .reading import BadValues
from .steps import Steps

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class StepTable(QAbstractTableModel):
    edited = Signal(Steps)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.nodes: list[Node] = []
        self.steps = Steps()
        self.bad: BadValues | None = None

    def show(self, nodes: list[Node], steps: Steps) -> None:
        """Rows come and go without a reset, so that the cursor stays where it is."""
        was, now = len(self.steps), len(steps)
        if [node.name for node in nodes] != [node.name for node in self.nodes]:
            self.beginResetModel()
            finish = self.endResetModel
        elif now > was:
            self.beginInsertRows(_ROOT, was + 1, now)
            finish = self.endInsertRows
        elif now < was:
            self.beginRemoveRows(_ROOT, now + 1, was)
            finish = self.endRemoveRows
        else:
            finish = None
        self.nodes, self.steps = nodes, steps
        if finish is not None:
            finish()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.steps) + 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.nodes)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            text = self.nodes[section].label if section < len(self.nodes) else ""
            return text if role == _Role.DisplayRole else literal(text) if role == _Role.ToolTipRole else None
        if role != _Role.DisplayRole:
            return None
        which = bisect_right(self.steps.starts, section) - 1
        owner = f"{self.steps.labels[which][:10]} · " if self.steps.labels else ""
        return f"{owner}{section - self.steps.starts[which] + 1:,}"

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        name, row = self.nodes[index.column()].name, index.row()
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self.steps.text(name, row)
        if role == _Role.BackgroundRole and self.bad and any(self.bad.rows.get(name, ())[row : row + 1]):
            return QColor(theme.colours().error_soft)
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.data(index):
            self.edited.emit(self.steps.with_texts(index.row(), {self.nodes[index.column()].name: [value]}))
        return True


class Grid(QTableView):
    paste_asked = Signal()

    def __init__(self) -> None:
        super().__init__(cornerButtonEnabled=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.table = StepTable(self)
        self.setModel(self.table)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        tip = (
            "A row for each step. Type a value and press Enter; Delete leaves a gap; paste from a spreadsheet"
        )
        describe(self, "Steps", tip)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(22)
        self.verticalHeader().setMinimumWidth(34)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # To paint the heading of a selected column, Qt would ask about every cell under it.
            header.setSelectionModel(QItemSelectionModel(self.table, self))
            header.setSectionsClickable(False)

    @property
    def column_width(self) -> int:
        """Enough for the longest heading, within reason."""
        metrics = QFontMetrics(theme.font(13, QFont.Weight.DemiBold))
        widths = (metrics.horizontalAdvance(node.label) + 20 for node in self.table.nodes)
        return min(max([70, *widths]), 220)

    def redraw(self) -> None:
        self.horizontalHeader().setMinimumSectionSize(self.column_width)
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()
        self.updateGeometries()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            here = self.currentIndex()
            self.setCurrentIndex(here.siblingAtRow(min(here.row() + 1, len(self.table.steps))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste_asked.emit()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            steps, selection = self.table.steps, self.selectionModel().selection()
            for part in map(selection.at, range(selection.count())):
                names = [node.name for node in self.table.nodes[part.left() : part.right() + 1]]
                steps = steps.with_gaps(names, part.top(), part.bottom())
            self.table.edited.emit(steps)
        else:
            super().keyPressEvent(event)
