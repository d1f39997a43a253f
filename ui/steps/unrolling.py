"""Asks for a number of steps, and opens the unrolled network in a window of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QLineEdit

from pgmstudio.errors import StudioError
from pgmstudio.graph.layout import unroll
from pgmstudio.model import Network

from ..controls import Message, across, button, lay_out_form
from ..text import describe, label

if TYPE_CHECKING:
    from ..window import MainWindow

_LANE = "unroll"


class UnrollDialog(QDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.setWindowTitle("Unroll")
        self.steps, self.error = QLineEdit("5"), Message("error")
        describe(self.steps, "Steps", "How many steps the plain model has")
        self.steps.selectAll()
        go = button("Unroll", "Open the plain model in a new window", self._start, "primary")
        go.setDefault(True)
        words = "A plain model with a copy of each node for each step opens in a new window."
        parts = label(words, "muted", wrap=True), across(label("Steps"), self.steps), self.error
        lay_out_form(self, "Unroll the model", *parts, action=go)
        self.finished.connect(lambda: window.session.jobs.cancel(_LANE))

    def _start(self) -> None:
        session, text = self._window.session, self.steps.text().strip()
        if not (text.isdecimal() and len(text) < 10):
            self._refuse(StudioError("Type a whole number of steps, such as 5."))
            return
        network = session.network
        session.jobs.submit(
            _LANE,
            lambda progress: unroll(network, int(text), progress),
            self._open,
            self._refuse,
            "Unrolling",
        )

    def _open(self, network: Network) -> None:
        self.accept()
        self._window.open_another().file.adopt(network)

    def _refuse(self, error: StudioError) -> None:
        self.error.setText(str(error))
