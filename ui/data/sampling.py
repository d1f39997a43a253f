"""The form that draws cases from the model, or steps from one that changes over time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QListWidget, QListWidgetItem, QSpinBox, QWidget

import pgmstudio as pgm
from pgmstudio.analysis.sequences.text import observable
from pgmstudio.errors import StudioError
from pgmstudio.notation import counted
from pgmstudio.progress import Progress

from ..controls import Message, across, button, down, lay_out_page
from ..text import describe, label

if TYPE_CHECKING:
    from pgmstudio.data import Dataset

    from .desk import DataDesk

MOST_ROWS = 10_000_000
#: By what is drawn.
_USUAL_ROWS = {"cases": 10_000, "steps": 300}


def _number(name: str, tip: str, least: int, most: int, value: int, suffix: str = "") -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, value=value, suffix=suffix)
    box.setFixedWidth(120)
    describe(box, name, tip)
    return box


class SamplingForm(QWidget):
    def __init__(self, desk: DataDesk) -> None:
        super().__init__()
        self._desk, self._session = desk, desk.session
        self.rows = _number("Cases", f"How many rows to draw, up to {MOST_ROWS:,}", 1, MOST_ROWS, 1)
        self.seed = _number("Seed", "The same seed draws the same rows again", 0, 2**31 - 1, 1)
        self.blank = _number("Blank cells", "The chance that a cell is left empty (missing)", 0, 99, 0, "%")
        self.given = QCheckBox()
        describe(self.given, "Given the findings", "Draw only cases that agree with the findings, exactly")
        self.hidden_nodes = QListWidget()
        describe(self.hidden_nodes, "Columns to hide", "Ticked nodes get no column (hidden variables)")
        self.error = Message("error")
        self._advice = label(kind="muted", wrap=True)
        self._draw = button("Draw cases", "Sample from the model, and show the rows", self._start, "primary")
        self._heading, self._rows_label = label(kind="heading"), label()
        self._unit = ""
        self._lay_out()
        self.setFocusProxy(self.rows)
        self._listed: list[tuple[str, str]] = []
        self._session.changed.connect(self._refresh)
        self._session.data_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self.rows.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._draw.click()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.setVerticalSpacing(8)
        form.addRow(self._heading)
        form.addRow(self._rows_label, self.rows)
        form.addRow("Seed", self.seed)
        form.addRow("Blank cells at random", self.blank)
        form.addRow(self.given)
        form.addRow(across(self._draw, None))
        for widget in (self._advice, self.error):
            form.addRow(widget)
        hide = down(label("COLUMNS TO HIDE", "section"), (self.hidden_nodes, 1))
        lay_out_page(self, across((form, 2), (hide, 3)))

    def _hidden(self) -> list[str]:
        return [
            name
            for row, (name, _) in enumerate(self._listed)
            if self.hidden_nodes.item(row).checkState() == Qt.CheckState.Checked
        ]

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session = self._session
        self.error.clear()
        network, count = session.network, len(session.findings)
        self._count_in("steps" if network.temporal else "cases")
        self.given.setVisible(not network.temporal)
        self.given.setText(f"Given the current findings ({count or 'none'})")
        self.given.setEnabled(count > 0)
        self._draw.setEnabled(len(network) > 0)
        if not len(network):
            self._advice.setText("Add nodes or open a model first.")
        else:
            loaded = session.data and f"Sampling replaces the data now loaded, “{session.data.name}”."
            self._advice.setText(loaded or "")
        if (nodes := [(node.name, node.label) for node in network.variables]) != self._listed:
            hidden, self._listed = set(self._hidden()), nodes
            if network.temporal:
                hidden = set(network.variable_names) - {node.name for node in observable(network)}
            self.hidden_nodes.clear()
            for name, title in nodes:
                item = QListWidgetItem(title, self.hidden_nodes)
                item.setCheckState(Qt.CheckState.Checked if name in hidden else Qt.CheckState.Unchecked)

    def _count_in(self, unit: str) -> None:
        if unit != self._unit:
            self._unit, self._listed = unit, []
            self._heading.setText(f"Sample {unit} from the model")
            self.rows.setValue(_USUAL_ROWS[unit])
            self.rows.setAccessibleName(unit.capitalize())
            self._rows_label.setText(unit.capitalize())
            self._draw.setText(f"Draw {unit}")
            self._draw.setAccessibleName(self._draw.text())

    def _start(self) -> None:
        network, hide = self._session.network, self._hidden()
        if len(hide) == len(network.variables):
            self.error.setText("Leave at least one column to show.")
            return
        self.error.clear()
        rows, seed, blank = self.rows.value(), self.seed.value(), self.blank.value() / 100
        if network.temporal:
            self._desk.sample_sequence(rows, seed, hide, blank)
            return
        findings = self._session.findings if self.given.isChecked() else {}
        name = f"Sample with seed {seed}" + (
            f", given {counted(len(findings), 'finding')}" if findings else ""
        )

        def work(progress: Progress) -> Dataset:
            from pgmstudio.data import Dataset

            frame = pgm.sample(
                network, rows, seed=seed, findings=findings, hide=hide, blank=blank, progress=progress
            )
            return Dataset.of(frame, name)

        def done(data: Dataset) -> None:
            self._desk.adopt(data, findings)
            self._desk.show_rows()

        def fail(error: StudioError) -> None:
            self.error.setText(str(error))

        self._session.jobs.submit(
            "data", work, done, fail, f"Drawing {counted(rows, 'case')}", stoppable=True
        )
