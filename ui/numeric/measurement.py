"""A form for a finding that is a number."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model import Node
from pgmstudio.model.findings import is_measurement, with_finding
from pgmstudio.model.intervals import coverage, quantity, read_measurement

from ..controls import button
from ..session import Session
from ..text import describe, label


class MeasurementForm(QFrame):
    def __init__(self, session: Session, node: Node, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("kind", "floating")
        self.setFixedWidth(360)
        self._session, self._node = session, node
        present = session.findings.get(node.name)
        self.field = QLineEdit(quantity(present) if is_measurement(present) else "")
        self.field.setPlaceholderText("The measured value")
        tip = "The state whose interval holds it is entered as the finding."
        describe(self.field, "Measurement", "The value that was measured." if node.continuous else tip)
        self.field.returnPressed.connect(self._enter)
        self.error = label(kind="error", wrap=True)
        self.error.hide()
        entry, buttons, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        entry.addWidget(self.field, 1)
        entry.addWidget(label(node.unit))
        buttons.addStretch()
        buttons.addWidget(button("Cancel", "Leave the findings as they are", self.close))
        buttons.addWidget(button("Enter finding", "Enter the measurement", self._enter, "primary"))
        column.setContentsMargins(15, 12, 15, 12)
        column.addWidget(label(node.label, "heading", wrap=True))
        column.addLayout(entry)
        column.addWidget(self.error)
        column.addWidget(label(coverage(node), "muted", wrap=True))
        column.addLayout(buttons)
        self.field.selectAll()
        self.field.setFocus()

    def _enter(self) -> None:
        session, node = self._session, self._node
        try:
            value = read_measurement(self.field.text(), node.unit)
            session.set_findings("enter measurement", with_finding(session.findings, node.name, value))
        except StudioError as error:
            self.error.setText(str(error))
            self.error.show()
            self.adjustSize()
        else:
            self.close()
