"""The list from which a node's kind is chosen."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QComboBox

from ..session import Session
from ..text import describe, literal

TABLE = "Table"


class KindChooser(QComboBox):
    """Shows the node's own kind. The others are listed only as it opens, with their titles as data."""

    #: With a kind's title.
    chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._title = session, ""
        self._entries = QStandardItemModel(self)
        self.setModel(self._entries)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self, "Kind", "How the node's numbers are given. Most kinds need far fewer than a table.")
        self.activated.connect(self._choose)

    def show_title(self, title: str) -> None:
        if self.count() != 1 or title != self._title:
            self._title = title
            self.hidePopup()
            self.clear()
            self.addItem(title, title)
            # The node's name beside it needs the room.
            self.setFixedWidth(self.fontMetrics().horizontalAdvance(title) + 42)

    def showPopup(self) -> None:
        from .editors import offers

        if (node := self._session.node) is None:
            return
        self.clear()
        for title, (words, purpose, reason) in offers(self._session.network, node).items():
            entry = QStandardItem(
                f"{title} ({reason[0].lower()}{reason[1:].rstrip('.')})" if reason else words
            )
            entry.setData(title, Qt.ItemDataRole.UserRole)
            entry.setToolTip(literal(purpose))
            entry.setEnabled(not reason)
            self._entries.appendRow(entry)
        self.setCurrentIndex(self.findData(self._title))
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys open the list, since stepping through the kinds would replace the numbers at each."""
        keys = Qt.Key
        stepping = (keys.Key_Up, keys.Key_Down, keys.Key_Left, keys.Key_Right, keys.Key_Space, keys.Key_F4)
        if event.key() in stepping or event.text().isalpha():
            self.showPopup()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _choose(self) -> None:
        """It goes on naming the node's own kind, since the new one may take a while or be refused."""
        title = self.currentData()
        self.show_title(self._title)
        self.chosen.emit(title)
