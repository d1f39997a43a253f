"""A form for a finding that is a number."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model import Node
from pgmstudio.model.findings import is_measurement, with_finding
from pgmstudio.model.intervals import coverage, quantity, read_measurement

from ..controls import Message, across, button, lay_out_form
from ..session import Session
from ..text import describe, label


class MeasurementForm(QFrame):
    def __init__(self, session: Session, node: Node, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._session, self._node = session, node
        present = session.findings.get(node.name)
        self.field = QLineEdit(quantity(present) if is_measurement(present) else "")
        self.field.setPlaceholderText("The measured value")
        tip = "The state whose interval holds it is entered as the finding."
        describe(self.field, "Measurement", "The value that was measured." if node.continuous else tip)
        self.field.returnPressed.connect(self._enter)
        self.error = Message("error")
        enter = button("Enter finding", "Enter the measurement", self._enter, "primary")
        parts = (
            across((self.field, 1), label(node.unit)),
            self.error,
            label(coverage(node), "muted", wrap=True),
        )
        lay_out_form(self, node.label, *parts, action=enter)
        self.field.selectAll()
        self.field.setFocus()

    def _enter(self) -> None:
        session, node = self._session, self._node
        try:
            value = read_measurement(self.field.text(), node.unit)
            session.set_findings("enter measurement", with_finding(session.findings, node.name, value))
        except StudioError as error:
            self.error.setText(str(error))
            self.adjustSize()
        else:
            self.close()
