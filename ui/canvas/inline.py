"""Typing on the canvas: a node's name, or a note."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from pgmstudio.errors import StudioError

from ..text import describe
from .sheet import Sheet

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
#: Where the thing that is typed on lies now, or None once it is gone.
Locator = Callable[[], QRectF | None]


class InlineEditor(QObject):
    """Enter or leaving keeps the text, and Escape drops it. `accept` may refuse it with a `StudioError`."""

    def __init__(
        self, sheet: Sheet, locate: Locator, text: str, accept: Callable[[str], None], note: bool = False
    ) -> None:
        super().__init__(sheet)
        self.open = True
        self._sheet, self._locate, self._accept = sheet, locate, accept
        self.field = QPlainTextEdit(text, sheet) if note else QLineEdit(text, sheet)
        if isinstance(self.field, QPlainTextEdit):
            self.field.setTabChangesFocus(True)
            self.field.setPlaceholderText("Type a note. Shift+Enter starts a new line.")
        describe(self.field, "Note" if note else "Name of the node", "Enter keeps it, and Escape cancels")
        self.field.installEventFilter(self)
        self.field.textChanged.connect(sheet.bubble.hide)
        sheet.moved.connect(self.follow)
        sheet.session.opened.connect(self.close)
        self.follow()
        self.field.selectAll()
        self.field.show()
        self.field.setFocus()

    def finish(self) -> None:
        """Keep the text if it will do, and close either way."""
        if self.open:
            self.close()
            with self._sheet.session.reporting():
                self._accept(self._text())

    def close(self) -> None:
        if self.open:
            self.open = False
            self._sheet.bubble.hide()
            if self._sheet.window().focusWidget() is self.field:
                self._sheet.setFocus()
            self.field.hide()
            self.field.deleteLater()
            self.deleteLater()

    def follow(self) -> None:
        """Stay over the node or the note, whatever else changes, and close if it is gone."""
        if self.open and (over := self._locate()) is not None:
            self._place(over)
        else:
            self.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.type() == QEvent.Type.FocusOut:
            if event.reason() not in (
                Qt.FocusReason.PopupFocusReason,
                Qt.FocusReason.ActiveWindowFocusReason,
            ):
                self.finish()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            if event.key() == Qt.Key.Key_Escape:
                self.close()
            elif event.key() not in ENTER_KEYS:
                return False
            elif shifted and isinstance(self.field, QPlainTextEdit):
                self.field.insertPlainText("\n")
            else:
                self._submit()
            return True
        return False

    def _text(self) -> str:
        return (self.field.text() if isinstance(self.field, QLineEdit) else self.field.toPlainText()).strip()

    def _submit(self) -> None:
        try:
            self._accept(self._text())
        except StudioError as error:
            self._sheet.bubble.say(str(error), self.field.geometry().bottomLeft() + QPoint(0, 5), error=True)
        else:
            self.close()

    def _place(self, over: QRectF) -> None:
        rect = self._sheet.to_view(over).toAlignedRect()
        if isinstance(self.field, QLineEdit):
            centre = rect.center()
            rect.setWidth(max(rect.width(), 150))
            rect.setHeight(self.field.sizeHint().height())
            rect.moveCenter(centre)
        else:
            rect.setWidth(max(rect.width(), 270))
            rect.setHeight(max(rect.height() + 20, 90))
        self.field.setGeometry(rect)
