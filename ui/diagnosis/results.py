"""The differential, advice, the reason in a sentence, and the best next tests."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model import Findings
from pgmstudio.notation import percent
from pgmstudio.progress import Progress

from ..charts.bars import ROW_HEIGHT, Bar, BarList
from ..controls import Message, button, choice, down, fill_choice
from ..live import Analysis, Live
from ..panels.page import Line
from ..session import Session
from ..text import label

if TYPE_CHECKING:
    from pgmstudio.analysis.consultation.diagnosis import Diagnosis, RankedTest
    from pgmstudio.inference import Engine

    from .answer import Answer

_FEWEST_DIAGNOSES, _DIAGNOSES, _TESTS = 4, 8, 4
#: The height of all else in the panel, with a line of findings and a reason of three lines.
_OTHER_HEIGHT = 340
_GUESS = "The model does not say what to diagnose or test, so this is a guess, and may be wrong."
_EMPTY = "No diagnoses yet. Draw arcs from causes to their signs, or give a node the role Diagnosis in About."


class Results(QWidget):
    #: The name of a test that the user wants to enter.
    test_chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._answer: Answer | None = None
        self._usual = _DIAGNOSES
        self._listed_tests: list[RankedTest] = []
        self.message, self.no_tests = Message("muted"), Message("muted")
        self.warning, self.advice = Message("caution"), Message("advice")
        self.sentence = Message("callout")
        self.diagnoses = BarList("Diagnoses", "The differential. Pick one to ask about it.", "diagnosis")
        self.tests = BarList("Best next tests", "Pick one to enter its result.", track=False)
        self.diagnoses.activated.connect(self._pick)
        self.tests.activated.connect(lambda index: self.test_chosen.emit(self._listed_tests[index].node))
        self.all_diagnoses = _switch("All", "List every diagnosis")
        self.all_tests = _switch("All", "List every test that would tell anything")
        self.several = _switch("Top 3", "Add up what each test tells about the three leading diagnoses")
        self.per_cost = _switch("Per cost", "Divide each test's information by its cost")
        self.tests_heading, heading = Line("section", Qt.TextElideMode.ElideMiddle), Line("section")
        heading.setText("DIAGNOSES (tick: before any finding)")
        self._guess = QWidget()
        accept = button(
            "Accept", "Keep these roles in the model. Each can be changed in About.", self._accept, "switch"
        )
        self.chooser = choice(
            "Diagnosis to ask about", "Make another node the diagnosis, in place of the guess"
        )
        self.chooser.activated.connect(self._choose)
        self.chooser.installEventFilter(self)
        down(label(_GUESS, "caution", wrap=True), _row(self.chooser, accept), on=self._guess).setSpacing(2)

        self._body = QWidget()
        body = QVBoxLayout(self._body)
        body.setContentsMargins(0, 0, 0, 0)
        body.setSpacing(5)
        body.addWidget(self._guess)
        body.addWidget(self.advice)
        body.addLayout(_row(heading, self.all_diagnoses))
        for widget in (self.diagnoses, self.sentence):
            body.addWidget(widget)
        body.addLayout(_row(self.tests_heading, self.several, self.per_cost, self.all_tests))
        body.addWidget(self.tests)
        body.addWidget(self.no_tests)
        body.addStretch()
        down(self.message, self.warning, self._body, on=self)

        self.live = Live(session, self, self._prepare, self._show, "Ranking diagnoses and tests")
        for switch in (self.several, self.per_cost):
            switch.clicked.connect(self.live.refresh)
        for switch in (self.all_diagnoses, self.all_tests):
            switch.clicked.connect(self._fill)
        session.target_changed.connect(self.live.refresh)
        session.opened.connect(self._forget)
        self._forget()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling past the chooser must not choose a diagnosis."""
        if scrolling := event.type() == QEvent.Type.Wheel:
            event.ignore()
        return scrolling

    def fit_height(self, pixels: int) -> None:
        """A short panel lists fewer diagnoses, so that the reason and the next tests stay in sight."""
        usual = max(_FEWEST_DIAGNOSES, min((pixels - _OTHER_HEIGHT) // ROW_HEIGHT, _DIAGNOSES))
        if usual != self._usual:
            self._usual = usual
            self._fill()

    def _forget(self) -> None:
        """Another model must not show the last one's diagnoses, even dimmed."""
        self._answer = None
        for switch in (self.several, self.per_cost, self.all_diagnoses, self.all_tests):
            switch.setChecked(False)
        self._body.hide()
        self.warning.setText("")
        self.message.setText("Working out the diagnoses…" if len(self._session.network) else _EMPTY)

    def _prepare(self) -> Analysis:
        has_costs = any(node.cost is not None for node in self._session.network)
        self.per_cost.setVisible(has_costs)
        self.per_cost.setChecked(has_costs and self.per_cost.isChecked())
        several, per_cost = self.several.isChecked(), self.per_cost.isChecked()
        target, states = self._session.target, self._session.target_states

        def analyse(engine: Engine, findings: Findings, progress: Progress) -> Answer:
            from .answer import Question

            return Question(target, states, several, per_cost).answer(engine, findings, progress)

        return analyse

    def _show(self, answer: Answer | StudioError | None) -> None:
        failure = f"No diagnoses can be ranked. {answer}" if isinstance(answer, StudioError) else ""
        net, solved = self._session.network, self._session.reasoner.failure is None
        if solved and net.temporal:
            failure = "This model changes over time, so its answers are in the Timeline, below the canvas."
        elif solved and net.plates:
            failure = "This model has a plate, so its answers are on the cards and on the Plate page."
        self._answer = found = None if isinstance(answer, StudioError) else answer
        ranked = bool(found and found.consultation.diagnoses)
        self.message.setText("" if ranked else failure or _EMPTY)
        self.warning.setText(found.warning if found else "")
        self._fill()
        self._body.setVisible(ranked)

    def _fill(self) -> None:
        if (answer := self._answer) is None:
            return
        result = answer.consultation
        self._guess.setVisible(result.guessed)
        if result.guessed:
            nodes = [node for node in self._session.network.variables if len(node.states) > 1]
            entries = sorted(((node.label, node.name) for node in nodes), key=lambda each: each[0].casefold())
            fill_choice(self.chooser, [("Choose the diagnosis…", None), *entries], None)
        lines = result.diagnoses[: _room(self.all_diagnoses, len(result.diagnoses), self._usual)]
        marked = answer.picked or next(iter(lines), None)
        self.diagnoses.set_rows([_diagnosis_bar(line, line == marked) for line in lines])
        self.advice.setText(
            "\n".join(f"{due.label}, {percent(due.probability)}%. {due.message}" for due in result.advice),
        )
        self.sentence.setText(answer.sentence)

        per_cost = self.per_cost.isChecked()
        useful = [test for test in result.tests if test.bits]
        self._listed_tests = useful[: _room(self.all_tests, len(useful), _TESTS)]
        self.tests.set_rows(_test_bars(self._listed_tests, per_cost))
        about = f" FOR {result.about.upper()}" if result.about else ""
        self.tests_heading.setText(f"NEXT TEST{about} ({'bits per cost' if per_cost else 'bits'})")
        self.several.setVisible(len({line.node for line in result.diagnoses}) > 1 or self.several.isChecked())
        self.no_tests.setText(
            ""
            if useful
            else "Not ranked: that needs states, and this model has continuous nodes."
            if self._session.network.continuous
            else "Not ranked: that needs exact probabilities."
            if result.caveat
            else "No test that is left would tell anything more.",
        )

    def _pick(self, index: int) -> None:
        assert self._answer is not None
        line = self._answer.consultation.diagnoses[index]
        self.several.setChecked(False)
        self._session.set_target(None if line == self._answer.picked else line.node, line.states)

    def _choose(self) -> None:
        from pgmstudio.analysis.roles import with_diagnosis

        if (name := self.chooser.currentData()) is not None:
            self._session.edit("choose the diagnosis", lambda net: with_diagnosis(net, name))

    def _accept(self) -> None:
        from pgmstudio.analysis.roles import guess_roles

        self._session.edit("accept roles", guess_roles)


def _diagnosis_bar(line: Diagnosis, bold: bool) -> Bar:
    figure = f"{percent(line.probability)}%"
    tip = (
        f"{line.label}: {figure}, and {percent(line.prior)}% before any finding (the prior).\n"
        f"It counts: {', '.join(line.states)}.\nClick to ask about it, and again to follow the leading one."
    )
    return Bar(line.label, line.probability, figure, line.prior, tip, bold)


def _test_bars(tests: list[RankedTest], per_cost: bool) -> list[Bar]:
    values = [test.bits_per_cost if per_cost else test.bits for test in tests]
    best = max((value for value in values if value and value < math.inf), default=1)
    bars = []
    for test, value in zip(tests, values, strict=True):
        cost = "" if test.cost is None else f", at a cost of {test.cost:g}"
        tip = f"{test.label}: {test.bits:.3g} bits (mutual information){cost}.\nClick to enter its result."
        bars.append(Bar(test.label, (value or 0) / best, _figure(value, 4 if per_cost else 3), tip=tip))
    return bars


def _figure(value: float | None, decimals: int) -> str:
    if value is None:
        return "unpriced"
    least = 10.0**-decimals
    return "free" if value == math.inf else f"{value:.{decimals}f}" if value >= least else f"<{least:g}"


def _switch(text: str, tip: str) -> QPushButton:
    made = button(text, tip, lambda: None, "switch")
    made.setCheckable(True)
    return made


def _room(switch: QPushButton, count: int, usual: int) -> int:
    """How many rows to list. The switch for all of them appears when there are more than usual."""
    switch.setVisible(count > usual)
    switch.setText(f"All {count:,}")
    return count if switch.isChecked() else usual


def _row(first: QWidget, *others: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setContentsMargins(0, 3, 0, 0)
    row.setSpacing(2)
    row.addWidget(first, 1)
    for widget in others:
        row.addWidget(widget)
    return row
