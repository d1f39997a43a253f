"""The Fit page: fit the tables to the open data, and look at the result before it is applied."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QWidget

from pgmstudio.learning import Fit, fit
from pgmstudio.model import Network
from pgmstudio.notation import counted

from ..controls import Message, button, down, empty_state, lay_out_page
from ..data.path import FIT, UNAPPLIED, own_notes
from ..panels.page import Line
from ..table.cases import cases_text
from ..task import Task
from ..text import describe
from .basis import same_model
from .climb import Climb
from .options import FitOptions
from .review import Review
from .uncertainty import has_counts

if TYPE_CHECKING:
    from ..window import MainWindow


@dataclass
class Proposal:
    """A fit, and all that it was made from."""

    fit: Fit
    network: Network
    arguments: dict[str, Any]
    #: The network that applying it made.
    applied: Network | None = None


class FitPage(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        session, commands = window.session, window.commands
        self._session, self._next = session, window.data_desk.next_step
        self.proposal: Proposal | None = None
        self.source, self.options = Line("heading"), FitOptions()
        self.task = Task(
            session, "Fit", "Work out new tables. Nothing changes until you apply them.", self.start
        )
        self.review, self.climb = Review(session), Climb(session.jobs)
        self.advice, self.warning = empty_state(), Message("error")
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.notes, "Notes on the fit", "What was left out or kept, and why")
        self.scores = Line("muted")

        def trigger(key: str) -> None:
            commands[key].trigger()

        self.buttons = {
            "import": button(
                "Import data…", "Read cases from a spreadsheet", lambda: trigger("import-data"), "primary"
            ),
            "sample": button("Sample…", "Draw cases from the model", lambda: trigger("sample-cases")),
            "curve": button("Likelihood curve", "Show how the fit climbed (EM)", self.refresh),
            "all": button("Tick all", "Accept every node", lambda: self.review.nodes.accept_all(True)),
            "none": button("Tick none", "Accept no node", lambda: self.review.nodes.accept_all(False)),
            "apply": button(
                "Apply", "Give the ticked nodes their new numbers, in one step", self.apply, "primary"
            ),
            "uncertainty": button(
                "Show uncertainty", "Draw credible intervals on the bars", lambda: trigger("uncertainty")
            ),
        }
        for key in ("curve", "uncertainty"):
            self.buttons[key].setCheckable(True)
        self.buttons["uncertainty"].setChecked(commands["uncertainty"].isChecked())
        commands["uncertainty"].toggled.connect(self.buttons["uncertainty"].setChecked)
        self._welcome = QWidget()
        self._arrange()
        for signal in (
            session.changed,
            self.options.changed,
            self.task.changed,
            self.review.nodes.accepted_changed,
        ):
            signal.connect(self.refresh)
        self.review.node_view.clicked.connect(self._leave_curve)
        session.data_changed.connect(self._forget)

    def start(self) -> None:
        network, data, arguments = self._session.network, self._session.data, self.options.arguments()
        if data is None:
            return
        self.proposal = None
        self.buttons["curve"].setChecked(False)
        record = self.climb.begin()
        self.task.run(
            "Fitting the tables",
            lambda progress: fit(network, data, **arguments, progress=progress, on_iteration=record),
            lambda result: self._adopt(Proposal(result, network, arguments)),
        )

    def apply(self) -> None:
        proposal, names = self.proposal, self.review.nodes.accepted
        if proposal is None or self._objection(proposal):
            return
        proposal.applied = fitted = proposal.fit.apply_to(self._session.network, names)
        self._session.edit("fit tables", lambda _: fitted)
        self.refresh()
        self._next.button.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        session, proposal, running = self._session, self.proposal, self.task.running
        ready = session.data is not None and len(session.network) > 0
        applied = bool(proposal and proposal.applied and same_model(proposal.applied, session.network))
        objection = self._objection(proposal) if proposal and not applied else ""
        choosing = proposal is not None and not applied
        self.source.setText(f"Fit to “{session.data.name}”" if session.data else "Fit the tables to data")
        self.options.setEnabled(ready and not running)
        self.options.offer_earlier(has_counts(session.network))
        self.task.button.setEnabled(ready)
        self.setFocusProxy(self.task.button if ready else self.buttons["import"])
        self.warning.setText(self.task.error or objection or ("" if applied else self.options.caution))
        self.advice.setText(self._advice())
        if proposal is None:
            self.review.show_fits(session.network, (), choosing=False)
        else:
            self.review.show_fits(proposal.network, proposal.fit.nodes, choosing=choosing)
        self._show_summary(proposal, applied)
        climbing = running or self.buttons["curve"].isChecked()
        shown = self.climb if climbing else self.review.detail if proposal else self._welcome
        self.review.stack.setCurrentWidget(shown)
        self.climb.watch(running)
        for keys, visible in (
            (("import", "sample"), session.data is None),
            (("curve",), proposal is not None and self.climb.has_points),
            (("all", "none", "apply"), choosing),
            (("uncertainty",), applied and not session.network.continuous),
        ):
            for key in keys:
                self.buttons[key].setVisible(visible)
        accepted = len(self.review.nodes.accepted)
        self.buttons["apply"].setText(f"Apply to {counted(accepted, 'node')}")
        self.buttons["apply"].setEnabled(accepted > 0 and not objection)
        self.buttons["sample"].setEnabled(len(session.network) > 0)
        waiting = choosing and not objection and self.review.nodes.would_change
        self._next.hold(FIT, UNAPPLIED if running or waiting else "")

    def _arrange(self) -> None:
        top, offers, bottom = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.source, 1)
        top.addWidget(self.options)
        top.addWidget(self.task.button)
        bottom.addWidget(self.scores, 1)
        for key, each in self.buttons.items():
            (offers if key in ("import", "sample") else bottom).addWidget(each)
        offers.insertStretch(0)
        offers.addStretch()
        down(None, self.advice, offers, None, on=self._welcome)
        for widget in (self._welcome, self.climb):
            self.review.stack.addWidget(widget)
        lay_out_page(self, top, self.warning, (self.review, 1), self.notes, bottom)

    def _adopt(self, proposal: Proposal) -> None:
        self.proposal = proposal

    def _leave_curve(self) -> None:
        if self.buttons["curve"].isChecked():
            self.buttons["curve"].click()

    def _forget(self) -> None:
        """Other data, or other choices about it, or another model."""
        self.proposal = None
        self.task.stop()
        self.options.start_afresh()
        self.review.nodes.refused.clear()
        self.refresh()

    def _objection(self, proposal: Proposal) -> str:
        if not same_model(proposal.network, self._session.network):
            return "The model has changed since this fit was made. Fit again to get one that you can apply."
        if proposal.arguments != self.options.arguments():
            return "This fit was made with other options. Fit again to get one that you can apply."
        return ""

    def _advice(self) -> str:
        if self._session.data is None:
            return "Fitting sets the tables from past cases: a row for each case, a column for each node."
        if not len(self._session.network):
            return "There are no nodes to fit. Open a model, or make nodes from the data's columns."
        fitted = "The tables were fitted before. " if has_counts(self._session.network) else ""
        return f"{fitted}Press Fit to see the numbers that this data gives, with their intervals.\n{_LOCKING}"

    def _show_summary(self, proposal: Proposal | None, applied: bool) -> None:
        notes = own_notes(proposal.fit.notes, self._session.data) if proposal else []
        if self.notes.toPlainText() != "\n".join(notes):
            self.notes.setPlainText("\n".join(notes))
        self.notes.setVisible(bool(notes))
        self.notes.setFixedHeight(20 + self.fontMetrics().lineSpacing() * (3 if len(notes) > 2 else 2))
        self.scores.setVisible(proposal is not None)
        if proposal is not None:
            self.scores.setText(("Applied. " if applied else "") + _scores(proposal.fit))
            describe(self.scores, "Scores of the whole fit", f"{_scores(proposal.fit)}\n{_SCORES_TIP}")


_LOCKING = "Lock any node whose numbers should stay. Nothing changes until you apply the result."
_SCORES_TIP = (
    "For the whole fit, whichever nodes you tick. A higher log-likelihood explains the data better. "
    "AIC and BIC also charge for each parameter; lower is better."
)


def _scores(result: Fit) -> str:
    return (
        f"Whole fit, {cases_text(result.cases)} cases: log-likelihood {result.log_likelihood:,.1f}"
        f" · AIC {result.aic:,.1f} · BIC {result.bic:,.1f}"
    )
