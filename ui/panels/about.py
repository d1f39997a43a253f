"""What the selected node, or the network, is called, what it is for and where it comes from."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit

from pgmstudio.errors import StudioError
from pgmstudio.model import Network, Node, Role, edits
from pgmstudio.model.intervals import quantity, read_measurement

from ..controls import Column
from ..diagnosis.faults import FaultTable
from ..session import Session
from ..text import describe
from .page import Line, Page

ROLES = {
    "Not set": None,
    "Diagnosis: what you want to know": Role.DIAGNOSIS,
    "Finding: what you can observe": Role.FINDING,
    "Intermediate: a step between them": Role.INTERMEDIATE,
}
Field = QLineEdit | QPlainTextEdit


class AboutPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.heading = Line("heading")
        self.name, self.title, self.source = QLineEdit(), QLineEdit(), QLineEdit()
        self.description = QPlainTextEdit(tabChangesFocus=True)
        self.description.setFixedHeight(72)
        self.role = QComboBox()
        self.role.addItems(list(ROLES))
        self.role.activated.connect(self._set_role)
        self.cost = QLineEdit(placeholderText="Optional")
        self.faults = FaultTable(session)
        self.faults.refused.connect(self.show_error)
        self._fields: dict[str, Field] = {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "source": self.source,
            "cost": self.cost,
        }
        #: The node that the fields show, or None for the network, and which opened model that is of.
        self._shown: str | None = None
        self._opening = session.openings
        #: What each field held before anyone typed in it.
        self._untouched = dict.fromkeys(self._fields, "")

        self._form = QFormLayout()
        for text, widget, tip in (
            ("Name", self.name, "The unique name by which files, data columns and commands know the node."),
            ("Title", self.title, "What people read. A node without a title shows its name."),
            ("Role", self.role, "What the node is for. It sets the colour of its card."),
            (
                "Cost",
                self.cost,
                "What this test takes, in one unit for the whole model: money, time or risk.",
            ),
            ("Description", self.description, "What this means, and how it is measured."),
            ("Source", self.source, "Where the numbers come from: a paper, a data set or an expert."),
        ):
            describe(widget, text, tip)
            self._form.addRow(text, widget)
        self._form.insertRow(3, self.faults)
        self._form.insertRow(1, "", self.error)
        self.body.addWidget(self.heading)
        # It scrolls, so that a long form takes no room from the panels above on a small screen.
        scrolling = Column("About")
        scrolling.column.setContentsMargins(0, 0, 0, 0)
        scrolling.column.addLayout(self._form, 1)
        self.body.addWidget(scrolling, 1)
        for field in self._fields.values():
            field.installEventFilter(self)

    def refresh(self) -> None:
        super().refresh()
        node = self.session.node
        subject: Node | Network = node or self.session.network
        shown = node.name if node else None
        another = shown != self._shown or self.session.openings != self._opening
        self._shown, self._opening = shown, self.session.openings
        self.heading.setText(node.label if node else "This model")
        self._form.setRowVisible(self.name, node is not None)
        self._form.setRowVisible(self.role, node is not None and not node.is_factor)
        role = node.role if node else None
        self._form.setRowVisible(self.cost, role is Role.FINDING)
        self._form.setRowVisible(self.faults, role is Role.DIAGNOSIS)
        self.faults.show_node(node if role is Role.DIAGNOSIS else None)
        self.role.setCurrentIndex(list(ROLES.values()).index(role))
        if another:
            self.show_error()
        for key, field in self._fields.items():
            if another or _text(field) == self._untouched[key]:
                value = getattr(subject, key, None)
                self._fill(key, "" if value is None else value if isinstance(value, str) else quantity(value))

    def commit(self) -> None:
        self.faults.commit()
        try:
            self._enter()
        except StudioError as error:
            self.session.complain(error)
            for key in ("name", "cost"):
                self._fill(key, self._untouched[key])
            self.show_error()

    def show_error(self, message: str = "") -> None:
        super().show_error(message)
        self._form.setRowVisible(self.error, bool(message))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        key = event.key() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else None
        left = isinstance(event, QFocusEvent) and event.lostFocus()
        if left or (key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and watched is not self.description):
            with self.explaining():
                self._enter()
        elif key == Qt.Key.Key_Escape:
            self.show_error()
            for name, text in self._untouched.items():
                self._fill(name, text)
        return False

    def _fill(self, key: str, text: str) -> None:
        field = self._fields[key]
        if _text(field) != text:
            if isinstance(field, QLineEdit):
                field.setText(text)
                field.setCursorPosition(0)
            else:
                field.setPlainText(text)
        # Read back, because a field may change line breaks and spaces, which is not an edit.
        self._untouched[key] = _text(field)

    def _enter(self) -> None:
        session, name = self.session, self._shown
        texts = {key: _text(field) for key, field in self._fields.items()}
        typed: dict[str, Any] = {
            key: text.strip() for key, text in texts.items() if text != self._untouched[key]
        }
        new_name, cost = typed.pop("name", None), typed.pop("cost", None)
        self._untouched.update({key: texts[key] for key in typed})
        if typed:
            session.edit(
                f"edit {' and '.join(typed)}",
                lambda old: replace(old, **typed) if name is None else edits.update_node(old, name, **typed),
            )
        if name is not None and cost is not None:
            priced = edits.update_node(session.network, name, cost=read_measurement(cost) if cost else None)
            self._fill("cost", cost)
            session.edit("set cost", lambda _: priced)
        if name is not None and new_name is not None:
            renamed = session.document.rename_node(name, new_name)
            self._fill("name", new_name)
            session.apply("rename node", renamed)

    def _set_role(self) -> None:
        from pgmstudio.analysis.roles import likely_faults

        role = ROLES[self.role.currentText()]
        if (node := self.session.node) is not None:
            faults = node.faults or (likely_faults(node) if role is Role.DIAGNOSIS else ())
            changed = replace(node, role=role, faults=faults)
            self.session.edit("set role", lambda network: network.with_nodes([changed]))


def _text(field: Field) -> str:
    return field.text() if isinstance(field, QLineEdit) else field.toPlainText()
