"""The box in which one cell is typed."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model.entry import BareOne

from ..text import describe

Key = Qt.Key
_FINISHING = (
    Key.Key_Return,
    Key.Key_Enter,
    Key.Key_Tab,
    Key.Key_Backtab,
    Key.Key_Up,
    Key.Key_Down,
    Key.Key_Equal,
)


class CellEditor(QLineEdit):
    """Not an editor of Qt's item views, which close even when their text is refused."""

    #: With the key that asks to enter the text and move on.
    finished = Signal(int)
    cancelled = Signal()
    left = Signal()
    #: The user said that a bare 1 is 100%.
    one_is_certain = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        describe(self, "Probability", "Enter moves on, and Escape leaves the cell as it was")
        #: Whether the text is a bare 1, and the user has been asked what that means.
        self._asking = False
        self.textChanged.connect(lambda: self._mark(False))
        self.hide()

    def refuse(self, error: StudioError) -> str:
        """Mark the text until it changes, as the reason, which this gives, may stand far below it.

        The next key replaces the text, unless it is the % that a bare 1 lacks.
        """
        self.selectAll()
        self._mark(True)
        self._asking = isinstance(error, BareOne)
        return "Is 1 meant as 100%? Press Enter again if so, or add % for 1%." if self._asking else str(error)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (*_FINISHING, Key.Key_Escape):
            if event.type() == QEvent.Type.KeyPress:
                if event.key() == Key.Key_Escape:
                    self.cancelled.emit()
                else:
                    self._settle_one(event.key())
                    self.finished.emit(event.key())
            # Accepted also as a would-be shortcut, so that the window's Escape stays out of it.
            event.accept()
            return True
        if isinstance(event, QKeyEvent) and event.text() == "%" and self._asking:
            self.end(False)
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # Someone who looks a number up in another window comes back to finish it.
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self.left.emit()

    def _settle_one(self, key: int) -> None:
        if self._asking and key in (Key.Key_Return, Key.Key_Enter):
            self.selectAll()
            self.insert("100%")
            self.one_is_certain.emit()

    def _mark(self, refused: bool) -> None:
        self._asking = False
        if refused != bool(self.property("refused")):
            self.setProperty("refused", refused)
            self.style().polish(self)
