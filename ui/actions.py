"""Commands as data. Menus, the toolbar, shortcuts and Ctrl+K are all made from the same table."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import is_not

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from .field_words import FIELD_WORDS
from .needs import Need
from .session import Session
from .text import literal


@dataclass(frozen=True)
class Command:
    #: Unique, such as "undo". The menus, the toolbar and tests find a command by it.
    key: str
    text: str
    run: Callable[[], object]
    tip: str
    shortcuts: tuple[str, ...] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    #: If given, the shortcuts work only while this widget has the focus.
    scope: QWidget | None = None
    #: If it gives a reason, the command is disabled and says why.
    needs: Need | None = None


class _MenuGuard(QObject):
    """A letter typed into an open menu is not meant for the canvas behind it."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.Shortcut and QApplication.activePopupWidget() is not None


def _with_keys(tip: str, action: QAction) -> str:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return literal(f"{tip} ({keys})" if keys else tip)


class Actions:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self._guard = _MenuGuard(window)
        self._enabled: dict[str, bool] = {}
        #: All that a need may depend on, as it was at the last refresh.
        self._subject: tuple[object, ...] | None = None
        self._needs: set[Need] = set()
        #: All that the texts and tooltips were chosen by.
        self._wording: object = None
        self._unsuitable: set[str] = set()
        self._words: dict[str, tuple[str, str]] = {}
        self._entries: dict[str, tuple[Command, QAction]] = {}

    def add(self, commands: Iterable[Command]) -> None:
        self._subject = self._wording = None
        self._entries |= {command.key: (command, self._action(self._window, command)) for command in commands}
        self._needs = {command.needs for command, _ in self if command.needs}

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def __getitem__(self, key: str) -> QAction:
        return self._entries[key][1]

    def __iter__(self) -> Iterator[tuple[Command, QAction]]:
        return iter(self._entries.values())

    def reason(self, command: Command) -> str:
        """Why the command makes no sense for the open model, or nothing."""
        return command.needs(self._session) if command.needs else ""

    def words(self, command: Command) -> tuple[str, str]:
        """Its text and its tooltip, for the open model."""
        usual = command.text, command.tip
        return FIELD_WORDS.get(command.key, usual) if self._session.network.undirected else usual

    def refresh(self) -> None:
        """Runs on every click, so it asks and tells Qt only what may have changed."""
        session = self._session
        subject = session.network, session.selection, session.data
        if self._subject is None or any(map(is_not, subject, self._subject)):
            self._subject = subject
            self._reword()
        for command, action in self:
            enabled = command.key not in self._unsuitable and (not command.enabled or bool(command.enabled()))
            if enabled != self._enabled.get(command.key):
                self._enabled[command.key] = enabled
                action.setEnabled(enabled)
            if command.checked is not None:
                action.setChecked(command.checked())

    def _reword(self) -> None:
        # Many commands share a need, and few edits change an answer.
        reasons = {need: need(self._session) for need in self._needs}
        if (wording := (reasons, self._session.network.undirected)) == self._wording:
            return
        self._wording = wording
        self._unsuitable.clear()
        for command, action in self:
            reason, (text, tip) = reasons[command.needs] if command.needs else "", self.words(command)
            if reason:
                self._unsuitable.add(command.key)
            if (text, reason or tip) != self._words.get(command.key, (command.text, command.tip)):
                self._words[command.key] = text, reason or tip
                action.setText(text)
                action.setToolTip(literal(reason) if reason else _with_keys(tip, action))

    def _action(self, window: QWidget, command: Command) -> QAction:
        action = QAction(command.text, window, checkable=command.checked is not None)
        action.setShortcuts([QKeySequence(keys) for keys in command.shortcuts])
        action.setToolTip(_with_keys(command.tip, action))
        action.triggered.connect(lambda: self._run(command))
        if command.scope is not None:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.installEventFilter(self._guard)
        (command.scope or window).addAction(action)
        return action

    def _run(self, command: Command) -> None:
        with self._session.reporting():
            command.run()
        self.refresh()
