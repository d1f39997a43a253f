"""A searchable form for entering findings without the canvas."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from pgmstudio.model.document import Change
from pgmstudio.model.findings import toggled, with_finding
from pgmstudio.model.intervals import coverage

from ..controls import Message, button
from ..session import Session
from ..text import describe
from .choices import choices
from .pills import LINE, Pills

_PROMPT = "Type a finding: name, then state"
_MAX_LINES = 6


class FindingForm(QWidget):
    """One line until someone types or browses. The field keeps the focus, and its keys steer the list."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        #: The one node being asked about, if the form was opened for it.
        self._asked: str | None = None
        self.field = QLineEdit(placeholderText=_PROMPT)
        describe(self.field, "Add a finding", "Such as “blood low”. Up and Down choose, and Enter enters it.")
        self.field.textEdited.connect(self._refresh)
        self.field.installEventFilter(self)
        self.browse = button("Browse", "List every finding that can be entered", self._browse)
        self.browse.setCheckable(True)
        self.pills = Pills(session)
        self.pills.chosen.connect(lambda index: self._enter(index, toggle=True))
        self.hint = Message("muted")
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setAccessibleName("Possible findings")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setWidget(self.pills)
        row, column = QHBoxLayout(), QVBoxLayout(self)
        row.addWidget(self.field, 1)
        row.addWidget(self.browse)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(row)
        column.addWidget(self._list)
        column.addWidget(self.hint)
        session.changed.connect(self._document_changed)
        session.opened.connect(self._close)
        self._refresh()

    def ask(self, name: str | None) -> None:
        """Offer one node's states or, with None, go back to all nodes."""
        self._asked = name
        self.field.clear()
        self.field.setFocus()
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        key = event.key()
        if event.type() == QEvent.Type.ShortcutOverride and key == Qt.Key.Key_Escape:
            event.accept()
        if event.type() != QEvent.Type.KeyPress:
            return False
        if key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            if not self._is_open():
                self.browse.click()
            self.pills.step(1 if key == Qt.Key.Key_Down else -1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.pills.current >= 0:
                self._enter(self.pills.current, toggle=not self.field.text())
        elif key == Qt.Key.Key_Escape:
            self._close()
        else:
            return False
        return True

    def _is_open(self) -> bool:
        return bool(self.field.text().strip() or self._asked or self.browse.isChecked())

    def _browse(self) -> None:
        self.ask(None)

    def _close(self) -> None:
        self._asked = None
        self.field.clear()
        self.browse.setChecked(False)
        self._refresh()

    def _document_changed(self, change: Change) -> None:
        if change & (Change.STRUCTURE | Change.DETAILS):
            self._refresh()
        self.pills.update()

    def _refresh(self) -> None:
        network, typed = self._session.network, self.field.text().strip()
        if self._asked not in network:
            self._asked = None
        node = network[self._asked] if self._asked else None
        found, problem = (
            choices([node] if node else network.variables, typed) if self._is_open() else ([], "")
        )
        prompt, hint = _PROMPT, ""
        if node is not None:
            found = [each for each in found if each.finding is not None]
            prompt = f"{node.label}: {'type the value, or ' if node.intervals else ''}pick the result"
            prompt = f"{node.label}: type the value" if node.continuous else prompt
            hint = coverage(node)
        if typed and not found:
            hint = problem or f"No node or state matches “{typed}”."
        # Enter takes a choice only when the words point to it: a node's first state is no safe default.
        settled = bool(found) and (
            found[0].finding is None
            or sum(each.node is found[0].node for each in found) == 1
            or typed.casefold().split()[-1:] == [found[0].text.casefold()]
        )
        self.field.setPlaceholderText(prompt)
        self.hint.setText(hint)
        self._list.setVisible(bool(found))
        self.pills.resize(self.width() - self._list.verticalScrollBar().sizeHint().width(), 0)
        self.pills.set_choices(found, 0 if typed and settled else -1)
        self._list.setFixedHeight(min(self.pills.height(), _MAX_LINES * LINE))
        self._list.verticalScrollBar().setValue(0)

    def _enter(self, index: int, toggle: bool) -> None:
        session, choice = self._session, self.pills.choices[index]
        if choice.finding is None:
            self.ask(choice.node.name)
            return
        if toggle and isinstance(choice.finding, str):
            findings = toggled(session.findings, choice.node, choice.finding)
        else:
            findings = with_finding(session.findings, choice.node.name, choice.finding)
        session.set_findings("enter finding" if choice.node.name in findings else "retract finding", findings)
        if self.field.text() or self._asked:
            self.ask(None)
