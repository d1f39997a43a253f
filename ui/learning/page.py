"""The Learn page: find the arcs from the open cases, within what the expert knows."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from pgmstudio.learning.structure.warming import start_warming
from pgmstudio.model import Network
from pgmstudio.notation import counted

from ..controls import Message, across, button, down, lay_out_page
from ..data.path import LEARN, UNAPPLIED
from ..fitting.basis import same_model
from ..panels.page import Line
from ..text import describe
from .columns import Columns
from .options import LearnOptions
from .proposal import Proposal, preview
from .rule_list import RuleList
from .search import Search

if TYPE_CHECKING:
    from pgmstudio.learning.structure.preparation import Prepared

    from ..window import MainWindow

NO_DATA = "Import data, with a column for each node, to learn the arcs from."
NO_NODES = "There are no nodes yet. Press Learn to make them from the columns."
PREPARING = "Compiling the search for this computer, which is needed only once. It then starts by itself."
READY = "Press Learn. Nothing changes until you apply the result. Locked nodes keep their parents and tables."
_SHOWN_WARNINGS = 3


class LearnPage(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session, self._canvas = window, window.session, window.canvas
        session = self._session
        self.proposal: Proposal | None = None
        #: The network that applying the proposal made.
        self._applied: Network | None = None
        #: How the columns became nodes, for a network that is new.
        self._origins: tuple[str, ...] = ()
        self._warnings: tuple[str, ...] = ()
        self.caution = Message("caution")
        self.options, self.search = LearnOptions(session), Search(session, self.start)
        self.columns, self.rules = Columns(window.data_desk), RuleList(window.canvas)
        self.sentence, self.error = Line("muted"), Message("error")
        self.report = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.report, "Result", "What was found, and what applying it would replace")
        self.arrange = QCheckBox("Arrange afresh")
        describe(self.arrange, "Arrange afresh", "Move the nodes to suit the new arcs")

        self._apply = button("Apply", "Take these arcs and tables, in one step", self.apply, "primary")
        importing = partial(window.data_desk.run, "import-data")
        self._import = button("Import data…", "Read cases from a spreadsheet", importing, "primary")
        self._next = window.data_desk.next_step
        self._lay_out()
        self.setFocusProxy(self.search.button)
        for signal in (session.changed, window.data_desk.matched, self.options.changed):
            signal.connect(self.refresh)
        self.search.changed.connect(self._show_result)
        self.options.refused.connect(self._complain)
        session.data_changed.connect(self._forget)
        session.opened.connect(self._start_afresh)

    def begin(self, prepared: Prepared) -> None:
        """A network that was just made from columns has nothing to lose, so its graph is applied at once."""
        self.columns.reasons = prepared.left_aside
        aside = (f"Left aside: “{column}”. {reason}" for column, reason in prepared.left_aside.items())
        self._origins = (*aside, *prepared.notes)
        self._warnings = prepared.warnings
        self.start(at_once=True)

    def start(self, at_once: bool = False) -> None:
        self._window.commit_typing()
        network, data = self._session.network, self._session.data
        if data is None:
            return
        if not len(network):
            from .start import network_from

            network_from(self._window, data)
            return

        def adopt(proposal: Proposal) -> None:
            self.proposal = proposal
            self.arrange.setChecked(not network.arcs or bool(network.learned_with))
            if at_once:
                self.apply()

        self.proposal = self._applied = None
        self.search.learn(network, data, self.options.arguments(), self.options.recipe(), adopt)

    def apply(self) -> None:
        proposal, session = self.proposal, self._session
        if proposal is None or proposal.objection(session.network, self.options.arguments()):
            return
        self._applied = learned = proposal.applied_to(session.network, self.arrange.isChecked())
        session.edit("learn the graph", lambda _: learned)
        self.refresh()
        if self.arrange.isChecked():
            self._canvas.fit()
        self._next.button.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.rules.leave_canvas()
        self._canvas.emphasise("learning", None)

    def refresh(self) -> None:
        if self.isVisible():
            for part in (self.options, self.columns, self.rules):
                part.refresh()
            self.sentence.setText(self.options.chosen.sentence)
            self._show_result()
            if self.options.chosen.searches and self._session.data is not None:
                method = self.options.method.currentData()
                self._session.jobs.submit(
                    "warming the search", lambda _: start_warming(method), lambda _: None, after_paint=True
                )

    def _show_result(self) -> None:
        if not self.isVisible():
            return
        session, proposal, running = self._session, self.proposal, self.search.running
        network, best = session.network, self.search.state.best
        applied = self._applied is not None and same_model(self._applied, network)
        objection = proposal.objection(network, self.options.arguments()) if proposal and not applied else ""
        waiting = proposal is not None and not applied and not objection
        arcs = None
        if running:
            lines = ["Stopping, and fitting the tables…" if self.search.state.stopping else "Searching…"]
            if self.search.preparing:
                lines = [PREPARING]
            if best is not None:
                arcs = best[0]
                lines.append(f"Best so far: {counted(len(arcs), 'arc')}, score {best[1]:,.1f}.")
        elif proposal is not None and waiting:
            arcs = proposal.learned.arcs
            lines = [f"Found {proposal.summary()}", *proposal.consequences(), *proposal.learned.notes]
        elif proposal is not None and applied:
            lines = [f"Applied {proposal.summary()}", "Click a state on the canvas to ask a question."]
            lines += [*self._warnings[_SHOWN_WARNINGS:], *self._origins, *proposal.learned.notes]
        else:
            lines = [objection or (NO_DATA if session.data is None else READY if len(network) else NO_NODES)]
        if self.report.toPlainText() != (text := "\n\n".join(dict.fromkeys(lines))):
            self.report.setPlainText(text)
        self._canvas.emphasise("learning", None if arcs is None else preview(network, arcs))
        self._complain(self.search.error)
        self.caution.setText(" ".join(self._warnings[:_SHOWN_WARNINGS]) if applied else "")
        self.options.setEnabled(not running)
        self.search.button.setEnabled(session.data is not None)
        self._apply.setVisible(waiting)
        self.arrange.setVisible(waiting)
        self._import.setVisible(session.data is None)
        self._next.hold(LEARN, UNAPPLIED if waiting or running else "")

    def _complain(self, reason: str) -> None:
        self.error.setText(reason)

    def _forget(self) -> None:
        """Other cases, or other choices about them."""
        self.proposal, self._applied, self._origins, self._warnings = None, None, (), ()
        self.search.abandon()
        self.refresh()

    def _start_afresh(self) -> None:
        self.columns.reasons = {}
        self.options.start_afresh()
        self.refresh()

    def _lay_out(self) -> None:
        result = down(across(None, self.arrange, self._apply, self._import), (self.report, 1))
        parts = across((self.columns, 5), (self.rules, 4), (result, 5))
        parts.setSpacing(14)
        top = across((self.options, 1), self.search.button)
        lay_out_page(self, top, self.sentence, self.error, self.caution, (parts, 1))
