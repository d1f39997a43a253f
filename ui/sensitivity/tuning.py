"""The Tune page: the smallest changes that bring an answer to a goal, and what else each would change."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from pgmstudio.analysis.sensitivity.entries import Sensitivity
from pgmstudio.analysis.sensitivity.leaning import placeholder_warning
from pgmstudio.analysis.sensitivity.tuning import Change, Tuning, size, tune
from pgmstudio.analysis.versions import Answers, changed_answers
from pgmstudio.errors import StudioError
from pgmstudio.model import Findings
from pgmstudio.model.entry import read_probability, shown
from pgmstudio.notation import counted
from pgmstudio.progress import Progress

from ..controls import Column, Message, across, button, down, lay_out_page
from ..listing import Heading, Listing
from ..live import Analysis, Live
from ..session import Session
from ..text import describe, label
from .subject import Asked, Subject, reveal_entry

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

    Answer = tuple[Sensitivity, Tuning | StudioError | None, str]

_LANE = "tuning previews"
_HEADINGS = (
    Heading("Change this one entry"),
    Heading("From", width=70),
    Heading("To", width=70),
    Heading("Size", "How far the entry's odds move", 110),
    Heading("Also changes", "The saved cases and checks whose answers would change", 190),
)
_START = "Type what the probability should be and press Enter, or drag the end of its bar on the canvas."
_KEY = "Each of these reaches the goal by itself. The smallest change in odds comes first."


class TuningPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        #: The text of the goal that is being worked on.
        self._typed = ""
        self.changes: tuple[Change, ...] = ()
        #: What each of the first changes does to the saved cases and checks. The rest are on their way.
        self.previews: list[Answers] = []
        self.subject, self.now, self.goal = (
            Subject(session),
            label(),
            QLineEdit(placeholderText="such as 30%"),
        )
        self.protected = QCheckBox("Locked tables and zeros too")
        self.message, self.warning = label(kind="muted", wrap=True), Message("caution")
        self._listing, self.effects = Listing(_HEADINGS), label(wrap=True)
        self.list = self._listing.make_view(
            "Changes", "Single entries that reach the goal. Enter applies the chosen one"
        )
        self.apply = button(
            "Apply", "Make this change, as one step that can be undone", self._apply, "primary"
        )
        self.go = button("Show the entry", "Go to this entry in its table", self._reveal)
        describe(self.goal, "Goal", "What the probability should be, such as 30% or 1 in 20")
        describe(
            self.protected,
            "Locked tables and zeros too",
            "Also change locked tables, and entries of 0% or 100%",
        )
        self._arrange()
        self.live = Live(session, self, self._prepare, self._show, "Looking for changes")
        self._show(None)
        self.subject.changed.connect(self._start_afresh)
        self.protected.clicked.connect(self.live.refresh)
        self.goal.editingFinished.connect(self._read_goal)
        self.list.selectionModel().currentRowChanged.connect(self._show_effects)

    def ask(self, node: str | None, states: tuple[str, ...], goal: float | None = None) -> None:
        self.subject.ask(node, states)
        if goal is None:
            self.goal.setFocus()
            return
        self.goal.setText(shown(goal))
        self.live.refresh()
        self.list.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.list.hasFocus():
            self._apply()
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        self.goal.setFixedWidth(100)
        effects = Column("Effects")
        effects.column.setContentsMargins(0, 0, 0, 0)
        effects.column.addLayout(down(self.effects, None))
        top = across(self.subject, self.now, self.goal, None, self.protected)
        bottom = across((effects, 1), down(None, across(self.go, self.apply)))
        lay_out_page(self, top, self.warning, self.message, (self.list, 4), (bottom, 2))
        self.setFocusProxy(self.goal)

    def _start_afresh(self) -> None:
        self.goal.clear()
        self.live.refresh()

    def _read_goal(self) -> None:
        if self.goal.text().strip() != self._typed:
            self.live.refresh()

    def _prepare(self) -> Analysis:
        self._session.jobs.cancel(_LANE)
        self._typed = self.goal.text().strip()
        return partial(_analyse, self.subject.asked, self._typed, self.protected.isChecked())

    def _show(self, result: Answer | StudioError | None) -> None:
        found, outcome, warning = result if isinstance(result, tuple) else (None, result, "")
        tuning = outcome if isinstance(outcome, Tuning) else None
        self._session.jobs.cancel(_LANE)
        self.changes, self.previews = tuning.changes if tuning else (), []
        self.subject.show_answer(found)
        self.now.setText(f"is {shown(found.probability)}, and should be" if found else "should be")
        trouble = tuning.refusal if tuning else str(outcome or "")
        self.warning.setText(" ".join(filter(None, (trouble, warning))))
        self.message.setText(_KEY if self.changes else _START)
        self.message.setVisible(bool(self.changes) or not trouble)
        self._listing.show_rows([_cells(change) for change in self.changes])
        self.list.selectRow(0)
        self._show_effects()
        self._preview_next()

    def _preview_next(self) -> None:
        engine, net = self._session.reasoner.engine, self._session.network
        if engine is None or len(self.previews) == len(self.changes):
            return
        change = self.changes[len(self.previews)]

        def work(progress: Progress) -> Answers:
            old = engine.for_network(net)
            return changed_answers(old, old.for_network(change.applied(net), progress), progress)

        self._session.jobs.submit(
            _LANE, work, self._add_preview, self._session.complain, "Trying the changes"
        )

    def _add_preview(self, answers: Answers) -> None:
        if self.live.stale or len(self.previews) == len(self.changes):
            return
        kinds = (
            (answers.cases, answers.cases_asked, "case"),
            (answers.checks, answers.checks_asked, "check"),
        )
        parts = [f"{len(changed)} of {counted(asked, noun)}" for changed, asked, noun in kinds if changed]
        self._listing.rows[len(self.previews)][-1] = ", ".join(parts) or "no case or check"
        self._listing.repaint()
        self.previews.append(answers)
        self._show_effects()
        self._preview_next()

    def _chosen(self) -> Change | None:
        row = self.list.currentIndex().row()
        return self.changes[row] if 0 <= row < len(self.changes) and not self.live.stale else None

    def _show_effects(self) -> None:
        row = self.list.currentIndex().row()
        for each in (self.apply, self.go):
            each.setEnabled(row >= 0)
        if 0 <= row < len(self.previews):
            answers = self.previews[row]
            lines = [
                f"{each.subject}: {each.what} would go from {each.old} to {each.new}."
                for each in (*answers.checks, *answers.cases)
            ]
            self.effects.setText("\n".join([answers.summary, *lines]))
        else:
            self.effects.setText("Trying it on the saved cases and checks…" if row >= 0 else "")

    def _apply(self) -> None:
        if (change := self._chosen()) is not None:
            entry = change.entry
            with self._session.reporting():
                self.goal.clear()
                self._session.edit("tuning", change.applied)
                self._session.tell(
                    f"Changed from {shown(entry.value)} to {shown(change.value)}: {entry.label}."
                )

    def _reveal(self) -> None:
        if (change := self._chosen()) is not None:
            reveal_entry(self._session, change.entry)


def _cells(change: Change) -> list[str]:
    entry = change.entry
    return [" ".join(entry.label.split()), shown(entry.value), shown(change.value), size(change), "…"]


def _analyse(
    asked: Asked, goal: str, protected: bool, engine: Engine, findings: Findings, progress: Progress
) -> Answer:
    found = asked.analysed(engine, findings)
    warning = " ".join(filter(None, (placeholder_warning(found), found.omission)))
    try:
        return found, tune(found, read_probability(goal), protected=protected) if goal else None, warning
    except StudioError as error:
        return found, error, warning
