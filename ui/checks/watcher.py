"""Reruns the checks after every edit of the model, whether or not their panel can be seen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

import pgmstudio as pgm
from pgmstudio.errors import StudioError
from pgmstudio.model.document import Change

from ..reasoner import DIM_AFTER_MS
from ..session import Session

if TYPE_CHECKING:
    from pgmstudio.analysis.checks.running import Outcome

_LANE = "checks"


class Watcher(QObject):
    """The bars come first: a run starts once they are fresh."""

    #: There are new outcomes, or the old ones have been out of date for long enough to show it.
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        #: One for each check of the present network, or None until they are known.
        self.outcomes: list[Outcome] | None = []
        self._session = session
        self._due = False
        self._late = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self._late.timeout.connect(self.changed)
        session.changed.connect(self._edited)
        session.reasoner.changed.connect(self._start)

    def _edited(self, change: Change) -> None:
        if not change & (Change.MODEL | Change.DETAILS):
            return
        self._session.jobs.cancel(_LANE)
        self._due = bool(self._session.network.checks)
        if not self._due:
            self._finish([])
            return
        if self.outcomes is not None:
            self._late.start()
        self.outcomes = None
        self._start()

    def _start(self) -> None:
        reasoner, net = self._session.reasoner, self._session.network
        if not (self._due and reasoner.fresh):
            return
        self._due = False
        if (engine := reasoner.engine) is None:
            self._fail(reasoner.failure)
            return
        self._session.jobs.submit(
            _LANE,
            lambda progress: pgm.run_checks(engine.for_network(net), progress),
            self._finish,
            self._fail,
            "Running checks",
            after_paint=True,
        )

    def _fail(self, error: StudioError | None) -> None:
        from pgmstudio.analysis.checks.running import untested

        net = self._session.network
        self._finish([untested(net, check, str(error)) for check in net.checks])

    def _finish(self, outcomes: list[Outcome]) -> None:
        self.outcomes = outcomes
        self._late.stop()
        self.changed.emit()
