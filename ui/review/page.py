"""The Review page: the graph, held against the open data."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from pgmstudio.data import Dataset, observe
from pgmstudio.errors import StudioError
from pgmstudio.learning.structure.review import Review, review
from pgmstudio.learning.structure.rewiring import Rewired, rewire
from pgmstudio.model import Arc, Network
from pgmstudio.model.edits import Priors

from ..controls import Message, across, button, empty_state, lay_out_page
from ..data.path import own_notes
from ..fitting.basis import same_model
from ..panels.page import Line
from .confidence import ConfidenceView
from .findings import ClaimsView, SuggestionsView, View

if TYPE_CHECKING:
    from ..window import MainWindow

_REVIEWING, _REWIRING = "review", "rewire"


class ReviewPage(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._session, self._canvas = session, canvas = window.session, window.canvas
        #: What the lists are about, or are being worked out for.
        self._basis: tuple[Network, Dataset | None] | None = None
        self.heading, self.status = Line("heading"), Message("muted")
        self.error, self.advice = Message("error"), empty_state()
        self.importer = button(
            "Import data…", "Read cases from a spreadsheet", window.commands["import-data"].trigger, "primary"
        )
        self.suggestions, self.claims = SuggestionsView(), ClaimsView()
        self.confidence = ConfidenceView(session)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Parts of the review")
        for view, title, tip in (
            (self.suggestions, "Suggested changes", "Arcs that the data would add, remove or reverse"),
            (self.confidence, "Confidence in arcs", "Which arcs to believe (bootstrap)"),
            (self.claims, "Missing arcs", "Independences that the graph claims but the data reject"),
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(view, title), tip)
            view.lit.connect(self._light)
        top = across((self.heading, 1), self.importer)
        lay_out_page(self, top, self.error, (self.tabs, 1), (self.advice, 1), self.status)
        self.tabs.currentChanged.connect(self._light)
        self.suggestions.accepted.connect(lambda s: self._change(f"{s.kind} arc", s.removed, s.added))
        self.confidence.pruned.connect(lambda p: self._change("keep the arcs that pass", p.remove, p.add))
        canvas.offer_clicked.connect(self.suggestions.accept_arc)
        session.changed.connect(self.refresh)
        session.data_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if any(job.lane == _REVIEWING for job in self._session.jobs.active):
            self._basis = None
            self._session.jobs.cancel(_REVIEWING)
        self._canvas.emphasise(_REVIEWING, None)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        net, data = self._session.network, self._session.data
        self.heading.setText(f"Review against “{data.name}”" if data else "Review the graph")
        self.importer.setVisible(data is None)
        self.tabs.setVisible(ready := data is not None and len(net) > 1)
        self.advice.setHidden(ready)
        self.setFocusProxy(self.suggestions if ready else self.importer)
        if not self._is_about(net, data):
            self._basis = net, data
            self._session.jobs.cancel(_REVIEWING)
            self._show(None)
            if data is None or not ready:
                self.advice.setText("Open a model and import data, to see which arcs the data support.")
            else:
                self.suggestions.summary.setText("Holding the graph against the data…")
                self._session.jobs.submit(
                    _REVIEWING,
                    lambda progress: review(net, data, progress=progress),
                    self._show,
                    self._fail,
                    "Reviewing the graph",
                    after_paint=True,
                )
        self.confidence.refresh()

    def _is_about(self, net: Network, data: Dataset | None) -> bool:
        if self._basis is None:
            return False
        old, old_data = self._basis
        return data is old_data and same_model(old, net) and old.knowledge == net.knowledge

    def _show(self, result: Review | None) -> None:
        net = self._basis[0] if self._basis else Network()
        self.error.clear()
        self.suggestions.show_suggestions(net, result.suggestions if result else None)
        self.claims.show_claims(net, result.claims if result else None)
        self.status.setText(" ".join(own_notes(result.notes, self._session.data)) if result else "")
        self._light()

    def _fail(self, error: StudioError) -> None:
        if not self.suggestions.suggestions:
            self.suggestions.summary.clear()
        self.error.setText(str(error))

    def _light(self) -> None:
        view = self.tabs.currentWidget()
        self._canvas.emphasise(
            _REVIEWING, view.emphasis() if isinstance(view, View) and self.isVisible() else None
        )

    def _change(self, step: str, remove: Collection[Arc], add: Collection[Arc]) -> None:
        session = self._session
        net, data = session.network, session.data
        if data is None:
            return

        def adopt(result: Rewired) -> None:
            if session.network is not net or session.data is not data:
                session.tell("The model or the data changed meanwhile, so the arcs were left as they are.")
                return
            session.edit(step, lambda _: result.network)
            session.tell(" ".join(result.notes))

        def start(priors: Priors) -> None:
            session.jobs.submit(
                _REWIRING,
                lambda progress: rewire(
                    net, observe(net, data), priors, remove=remove, add=add, progress=progress
                ),
                adopt,
                self._fail,
                "Changing the arcs",
                stoppable=True,
            )

        session.with_priors(start)
