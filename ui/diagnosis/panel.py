"""The panel as a whole, and the commands that lead to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from .. import needs
from ..actions import Command
from ..controls import Column
from .form import FindingForm
from .results import Results

if TYPE_CHECKING:
    from ..window import MainWindow


class DiagnosisPanel(Column):
    def __init__(self, window: MainWindow) -> None:
        super().__init__("Diagnosis")
        self.form, self.results = FindingForm(window.session), Results(window.session)
        parts: tuple[QWidget, ...] = window.findings, self.form, self.results
        for part in parts:
            self.column.addWidget(part)
        self.column.addStretch()
        self.results.test_chosen.connect(self.ask)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.results.fit_height(self.height())
        super().resizeEvent(event)

    def ask(self, name: str | None) -> None:
        self.form.ask(name)
        # Once the form has taken its new size.
        QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(self.form))


def diagnosis_commands(window: MainWindow) -> list[Command]:
    def panel() -> DiagnosisPanel:
        shown = window.show_panel("Diagnosis")
        assert isinstance(shown, DiagnosisPanel)
        return shown

    return [
        Command("diagnose", "Diagnosis and next test",
                lambda: panel().results.diagnoses.setFocus(), "Rank what may be wrong and what to test",
                needs=needs.static),
        Command("add-finding", "Add a finding…", lambda: panel().ask(None),
                "Search for a finding and enter it", ("Ctrl+J",)),
    ]  # fmt: skip
