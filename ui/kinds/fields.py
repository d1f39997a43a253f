"""Boxes that show a number of the model."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ..text import describe

# PySide crashes on a class that descends from QLineEdit twice, so at run time this is a plain mixin.
if TYPE_CHECKING:
    _LineEdit = QLineEdit
else:
    _LineEdit = object


class HeldText(_LineEdit):
    """Text that was typed and not taken stays, until it is corrected or dropped."""

    _held = ""

    @property
    def pending(self) -> bool:
        return self.text() != self._held

    def hold(self, text: str) -> None:
        """What the model says now."""
        pending, self._held = self.pending and text == self._held, text
        if not pending:
            self.revert()

    def revert(self) -> None:
        if self.pending or self.text() != self._held:
            self.setText(self._held)
            self.setCursorPosition(0)
            if self.hasFocus():
                self.selectAll()

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and not self.pending
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            and event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y)
        ):
            # With nothing half typed, undo and redo are the model's.
            event.ignore()
            return True
        return super().event(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.pending and not self.hasSelectedText():
            self.selectAll()


class NumberBox(HeldText, QLineEdit):
    def __init__(self, name: str, tip: str, parent: QWidget | None = None) -> None:
        super().__init__(parent, alignment=Qt.AlignmentFlag.AlignRight)
        describe(self, name, tip)
        self.setMinimumWidth(64)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self.pending:
            if event.type() == QEvent.Type.KeyPress:
                self.revert()
                self.editingFinished.emit()
            event.accept()
            return True
        return super().event(event)
