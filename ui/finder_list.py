"""The matches that drop down from the search box."""

from collections.abc import Iterable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from . import theme

WIDTH = 520


class TwoColumns(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        painter.setPen(QColor(theme.colours().muted))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(option.rect.adjusted(0, 0, -8, 0), right, index.data(Qt.ItemDataRole.UserRole))


class FinderList(QListWidget):
    def __init__(self, box: QWidget) -> None:
        super().__init__(box.window())
        self._box = box
        self.setProperty("kind", "floating")
        self.setAccessibleName("Matches")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(TwoColumns(self))
        self.hide()

    def drop_down(self, rows: Iterable[tuple[str, str, str]]) -> None:
        """Each row is a text, a detail for its right, and the reason if it cannot be done."""
        self.clear()
        for text, detail, reason in rows:
            shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, WIDTH - 130)
            item = QListWidgetItem(f"{shown}\n{reason}".strip(), self)
            item.setData(Qt.ItemDataRole.UserRole, detail)
            if reason:
                item.setForeground(QColor(theme.colours().muted))
        self.show()
        box = self._box
        corner = box.mapTo(self.window(), QPoint(box.width() - WIDTH, box.height() + 4))
        height = sum(map(self.sizeHintForRow, range(self.count()))) + 2 * self.frameWidth()
        self.setGeometry(max(corner.x(), 0), corner.y(), WIDTH, height)
        self.raise_()
