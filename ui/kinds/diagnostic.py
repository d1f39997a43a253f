"""The editor of a diagnostic test."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from pgmstudio.analysis.roles import likely_faults
from pgmstudio.errors import ModelError, StudioError
from pgmstudio.model import Mark, Network, Node, entry
from pgmstudio.model.intervals import read_measurement
from pgmstudio.model.kinds.diagnostic import DiagnosticTest

from ..controls import Message
from ..flow import Flow
from ..session import Session
from ..text import describe, label, menu_text
from .fields import NumberBox
from .form import FormEditor, heading, number_text, sound_state

#: By whether they are the likelihood ratios: the two figures, with their tooltips.
_PAIRS = {
    False: {
        "Sensitivity": "Of those with the condition, the share who test positive.",
        "Specificity": "Of those without the condition, the share who test negative.",
    },
    True: {
        "LR+": "A positive result multiplies the odds of the condition by this (likelihood ratio).",
        "LR−": "A negative result multiplies the odds of the condition by this (likelihood ratio).",
    },
}
_TICKS = {0.0: Qt.CheckState.Unchecked, 1.0: Qt.CheckState.Checked}


class DiagnosticEditor(FormEditor):
    title = "Diagnostic test"
    covers = "a sensor or a sign"
    hides_placeholders = True
    purpose = "A test for a condition: give its sensitivity and specificity, or its likelihood ratios."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ticks: dict[tuple[int, int], QCheckBox] = {}
        session.reasoner.changed.connect(self._show_predictions)

    @classmethod
    def unsuitable(cls, network: Network, node: Node) -> str:
        if not node.parents:
            return "needs an arc from the condition"
        return "needs just two states" if len(node.states) != 2 else ""

    @classmethod
    def start(cls, network: Network, node: Node) -> DiagnosticTest:
        """A table with one parent of two states is a test already, and keeps its numbers."""
        old, first = node.distribution, network[node.parents[0]]
        positive = 1 - sound_state(node)
        having = [np.zeros(size) for size in old.shape[:-1]]
        having[0] = np.isin(first.states, first.faults or likely_faults(first)).astype(float)
        test = DiagnosticTest(tuple(having), (0.5, 0.5), False, positive, 1 - positive, mark=Mark.PLACEHOLDER)
        if old.shape != (2, 2) or having[0].sum() != 1:
            return test
        rows, ill = old.expanded().rows, int(having[0].argmax())
        return replace(test, pair=(rows[ill, positive], rows[1 - ill, 1 - positive]), mark=old.mark)

    def build(self, node: Node, parents: list[Node]) -> None:
        self._marks = {ratios: heading("") for ratios in _PAIRS}
        for ratios, figures in _PAIRS.items():
            self.add_line("", *map(heading, figures))
            self.grid.addWidget(self._marks[ratios], self.grid.rowCount(), 0)
            for column, (name, tip) in enumerate(figures.items(), 1):
                self.grid.addWidget(self.box(name, name, tip), self.grid.rowCount() - 1, column)
        self.caution = Message("caution")
        self.add_across(self.caution)
        for result in ("positive", "negative") if len(node.states) > 2 else ("positive",):
            name, tip = f"{result.title()} result", f"The state that means a {result} test."
            self.add_line(name, self.choice(result, name, tip, node.state_labels, partial(_result, result)))
        self.add_across(heading(f"Has the condition if{' any of these holds' if len(parents) > 1 else ''}"))
        self.ticks = {}
        for axis, parent in enumerate(parents):
            states = QWidget()
            flow = Flow(states)
            for row, state in enumerate(parent.state_labels):
                tick = self.ticks[axis, row] = QCheckBox(menu_text(state))
                describe(tick, f"{parent.label}: {state}", "Tick the states that the test should detect")
                tick.clicked.connect(partial(self._tick, axis, row))
                flow.addWidget(tick)
            self.add_line(parent.label)
            self.grid.addWidget(states, self.grid.rowCount() - 1, 1, 1, 2)
        self.prevalence = NumberBox("Prevalence", "Try another prevalence. It does not change the model.")
        self.prevalence.textChanged.connect(self._show_predictions)
        self.add_line("At a prevalence of", self.prevalence)
        self.predictions = label(kind="muted", wrap=True)
        self.add_across(self.predictions)

    def fill(self, kind: DiagnosticTest) -> None:
        blank = kind.mark is Mark.PLACEHOLDER
        for ratios, pair in ((False, kind.accuracy), (True, kind.likelihood_ratios)):
            given = ratios == kind.ratios
            self._marks[ratios].setText(
                ("or give these" if ratios else "Give these")
                if blank
                else "As given"
                if given
                else "Worked out"
            )
            write = (
                (number_text if given else _rough_ratio) if ratios else entry.exact if given else entry.shown
            )
            for name, number in zip(_PAIRS[ratios], pair, strict=True):
                self.boxes[name].hold("" if blank else write(number))
        for result, choice in self.choices.items():
            choice.setCurrentIndex(getattr(kind, result))
        for (axis, row), tick in self.ticks.items():
            tick.setCheckState(_TICKS.get(kind.having[axis][row], Qt.CheckState.PartiallyChecked))
        self.caution.setText(_doubt(kind))
        self._show_predictions()

    def typed(self, kind: DiagnosticTest, keys: list[Any]) -> DiagnosticTest:
        """The pair is taken as it stands in its two boxes."""
        ratios = keys[0] in _PAIRS[True]
        if ratios != (keys[-1] in _PAIRS[True]):
            raise ModelError("Give one pair only. Escape in a box drops what you typed there.")
        reader = _read_ratio if ratios else entry.read_probability
        first, second = (self.read(name, reader) for name in _PAIRS[ratios])
        return replace(kind, pair=(first, second), ratios=ratios, mark=Mark.NONE)

    def _tick(self, axis: int, row: int, _checked: bool = False) -> None:
        def toggled(kind: DiagnosticTest) -> DiagnosticTest:
            having = kind.having[axis].copy()
            having[row] = having[row] < 1
            return kind.with_having(axis, having)

        self.change("choose the condition", toggled)

    def _show_predictions(self) -> None:
        node = self.session.node
        if not self.ticks or node is None or node.name != self.name:
            return
        if not isinstance(kind := node.distribution, DiagnosticTest):
            return
        prevalence = self._modelled_prevalence(node, kind)
        self.prevalence.setPlaceholderText("" if prevalence is None else entry.shown(prevalence))
        try:
            if self.prevalence.text().strip():
                prevalence = entry.read_probability(self.prevalence.text())
        except StudioError as error:
            self.predictions.setText(str(error))
            return
        if prevalence is None or kind.mark is Mark.PLACEHOLDER:
            self.predictions.setText("The predictive values need the test's figures and a prevalence.")
            return
        right = (
            "never seen" if math.isnan(p) else entry.shown(p) for p in kind.predictive_values(prevalence)
        )
        self.predictions.setText(
            "Positive results that are right (PPV): {}\nNegative results that are right (NPV): {}".format(
                *right
            )
        )

    def _modelled_prevalence(self, node: Node, kind: DiagnosticTest) -> float | None:
        """Before any finding. Several parents may depend on each other, so their priors would not do."""
        reasoner = self.session.reasoner
        if reasoner.engine is None or reasoner.priors is None or sum(h.any() for h in kind.having) != 1:
            return None
        if not reasoner.priors.exact:
            return None
        return kind.prevalence([reasoner.priors.vector(parent) for parent in node.parents])


def _result(which: str, kind: DiagnosticTest, state: int) -> DiagnosticTest:
    return kind.with_results(**{which: state})


def _rough_ratio(ratio: float) -> str:
    return "" if math.isnan(ratio) else "∞" if math.isinf(ratio) else number_text(ratio, 4)


def _read_ratio(text: str) -> float:
    return math.inf if text.strip().casefold() in ("∞", "inf") else read_measurement(text)


def _doubt(kind: DiagnosticTest) -> str:
    if not any(having.any() for having in kind.having):
        return "Nobody has the condition yet. Tick the states that count."
    if kind.backwards:
        return "With these figures a positive result makes the condition less likely. Are they swapped?"
    return ""
