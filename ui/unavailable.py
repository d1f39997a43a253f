"""Says why a shortcut did nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence

if TYPE_CHECKING:
    from .window import MainWindow


class UnavailableKeys(QObject):
    """Qt hands a disabled command's keys to the widgets, and those that none wants reach the window."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            self._explain(QKeySequence(event.keyCombination()))
        return False

    def _explain(self, keys: QKeySequence) -> None:
        commands = self._window.commands
        for command, action in commands:
            if action.isEnabled() or keys not in action.shortcuts():
                continue
            name, reason = commands.words(command)[0].rstrip("…"), commands.reason(command)
            # The canvas's single letters are too easily pressed by chance to be worth a message each.
            if command.scope is None or (reason and command.scope.hasFocus()):
                self._window.session.tell(f"“{name}” is not available now. {reason}".strip())
