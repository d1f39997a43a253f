"""Arcs as wide as they are strong."""

from __future__ import annotations

from PySide6.QtCore import QObject

from pgmstudio.model import Arc
from pgmstudio.model.document import Change
from pgmstudio.progress import Progress

from ..canvas.emphasis import Emphasis
from ..canvas.view import Canvas
from ..session import Session

_TOPIC = "influence"


class ArcWidths(QObject):
    """The strengths depend on the model alone, so findings cost nothing."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.on = False
        self._session, self._canvas = session, canvas
        self._due = False
        session.changed.connect(self._document_changed)
        session.reasoner.changed.connect(self._start)

    def toggle(self) -> None:
        self.on = not self.on
        self._renew()

    def _document_changed(self, change: Change) -> None:
        if self.on and change & Change.MODEL:
            self._renew()

    def _renew(self) -> None:
        self._session.jobs.cancel(_TOPIC)
        self._canvas.emphasise(_TOPIC, None)
        self._due = self.on
        self._start()

    def _start(self) -> None:
        session = self._session
        if not self._due or (engine := session.reasoner.engine) is None:
            return
        self._due = False

        def work(progress: Progress) -> dict[Arc, float]:
            from pgmstudio.analysis.sensitivity.influence import influence

            return influence(engine, progress)

        session.jobs.submit(_TOPIC, work, self._show, session.complain, "Weighing the arcs")

    def _show(self, strengths: dict[Arc, float]) -> None:
        tips: dict[str | Arc, str] = {
            arc: f"Strength of influence: {strength:.2g}, where 0 is none and 1 decides the child"
            for arc, strength in strengths.items()
        }
        self._canvas.emphasise(_TOPIC, Emphasis(arc_widths=strengths, tips=tips))
