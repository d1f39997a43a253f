"""A form for a finding that is not certain."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QWidget

from pgmstudio.errors import ModelError, StudioError
from pgmstudio.model import Node
from pgmstudio.model.entry import read_probability
from pgmstudio.model.findings import with_finding

from ..controls import Column, Message, button, lay_out_form
from ..session import Session
from ..text import describe, label


class LikelihoodForm(QFrame):
    def __init__(self, session: Session, node: Node, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._session, self._name = session, node.name
        self.fields: dict[str, QLineEdit] = {}
        self.error = Message("error")
        present = session.findings.get(node.name)
        form = QFormLayout()
        for state in node.states:
            field = self.fields[state] = QLineEdit(placeholderText="such as 0.8 or 80%")
            field.setText(f"{present[state]:g}" if isinstance(present, Mapping) else "")
            describe(field, f"If {state}", f"Likelihood (virtual evidence): P(what you saw | {state})")
            field.returnPressed.connect(self._enter)
            form.addRow(label(f"If {node.state_label(state)}"), field)
        page = Column("Likelihoods")
        page.column.setContentsMargins(0, 0, 0, 0)
        page.column.addLayout(form)
        page.setFixedHeight(min(form.sizeHint().height() + 4, 320))
        enter = button("Enter finding", "Weigh each state by its number", self._enter, "primary")
        question = "How likely is what you saw, if each state were the true one? These need not add up."
        parts = label(question, "muted", wrap=True), page, self.error
        lay_out_form(self, f"Uncertain finding: {node.label}", *parts, action=enter)
        self.fields[node.states[0]].setFocus()

    def _enter(self) -> None:
        weights = {}
        try:
            for state, field in self.fields.items():
                field.setFocus()
                weights[state] = read_probability(field.text())
            if not any(weights.values()):
                raise ModelError("At least one state needs a number above 0.")
        except StudioError as error:
            self.error.setText(str(error) if field.text().strip() else "")
            self.adjustSize()
            return
        self._session.set_findings("enter finding", with_finding(self._session.findings, self._name, weights))
        self.close()
