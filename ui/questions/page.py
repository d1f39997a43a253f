"""The Questions page, which follows the findings."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from pgmstudio.analysis.consultation.queries import case_probability
from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.model import Findings
from pgmstudio.progress import Progress

from ..canvas.view import Canvas
from ..controls import across, down, lay_out_page
from ..live import Analysis, Live
from ..session import Session
from ..text import describe, label
from .answers import Answer, Explanations, JointAnswer
from .chooser import Chooser

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

#: The sentence about the case, and what shows the answer.
Result = tuple[str, Callable[[], None]]


class QuestionsPage(QWidget):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session = session
        self.chooser = Chooser(session)
        self.chooser.setFixedWidth(250)
        self.explanations, self.joint = Explanations(session, canvas), JointAnswer(session)
        self._answers: tuple[Answer, ...] = self.explanations, self.joint
        self.case = label(wrap=True)
        self.case.setContentsMargins(14, 2, 0, 0)
        self.case.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        describe(self.case, "Probability of this case", "How often the model expects these findings together")
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Questions")
        self.tabs.addTab(self.explanations, "Best explanations")
        self.tabs.addTab(self.joint, "Joint table")
        self.tabs.setTabToolTip(0, "The most probable explanation (MPE) or, for ticked nodes, marginal MAP")
        self.tabs.setTabToolTip(1, "The joint distribution of the ticked nodes")
        results = QWidget()
        down(self.case, (self.tabs, 1), on=results).setSpacing(0)
        lay_out_page(self, across(self.chooser, (results, 1)))
        self.setFocusProxy(self.chooser.search)
        self._live = Live(session, results, self._prepare, self._show, "Answering the question")
        session.changed.connect(self._follow)
        for signal in (
            self.chooser.changed,
            self.tabs.currentChanged,
            self.explanations.asked,
            self.joint.asked,
        ):
            signal.connect(self._refresh)

    def ask(self, joint: bool) -> None:
        """Go to a tab, and ask about the selected nodes if there are any."""
        self.tabs.setCurrentWidget(self.joint if joint else self.explanations)
        # One node has no combinations, and is selected more often by chance than to be asked about.
        if len(self._session.selected_variables) > (0 if joint else 1):
            self.chooser.choose(self._session.selected_variables)

    def _follow(self) -> None:
        if self._live.stale:
            self._outdate()

    def _outdate(self) -> None:
        for answer in self._answers:
            answer.outdate()

    def _refresh(self) -> None:
        self._outdate()
        self._live.refresh()

    def _prepare(self) -> Analysis:
        answer = self._answers[self.tabs.currentIndex()]
        work = answer.work(self.chooser.names)

        def run(engine: Engine, findings: Findings, progress: Progress) -> Result:
            sentence = case_probability(engine, findings).sentence
            try:
                return sentence, work(engine, findings, progress)
            except TooLarge as error:
                return sentence, partial(answer.say, str(error))

        return run

    def _show(self, result: Result | StudioError | None) -> None:
        if isinstance(result, tuple):
            self.case.setText(result[0])
            result[1]()
        else:
            self.case.clear()
            self._answers[self.tabs.currentIndex()].say(str(result or ""))
