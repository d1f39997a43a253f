"""Keeps the document's sequence and the open data the same, so that Import, Fit and Export serve both."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from pgmstudio.errors import StudioError
from pgmstudio.model import Network
from pgmstudio.progress import Progress

from ..data.desk import DataDesk
from ..data.following import matches_alike
from .steps import Steps

_LANE = "timeline entry"
_NONE = Steps()


class Source(QObject):
    #: The sequence changed, or the nodes that it is about.
    changed = Signal()
    #: A new sequence was sampled, pasted or imported.
    replaced = Signal()
    failed = Signal(StudioError)

    def __init__(self, desk: DataDesk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk, self._session = desk, desk.session
        self._network, self._last = self._session.network, self.steps
        self._data = self._session.data
        self._session.changed.connect(self._follow_document)
        self._session.data_changed.connect(self._follow_data)
        self._session.opened.connect(lambda: self._session.jobs.cancel(_LANE))
        self._start()

    @property
    def steps(self) -> Steps:
        steps = self._session.document.sequence
        return steps if isinstance(steps, Steps) else _NONE

    def record(self, label: str, steps: Steps, amend: bool = False) -> None:
        document = replace(self._session.document, sequence=steps if len(steps) else None)
        self._session.apply(label, document, amend=amend)

    def fetch(self, label: str, work: Callable[[Network, Progress], Steps], new: bool = True) -> None:
        """Record the steps that a worker makes."""
        self._submit(label, work, self.failed.emit, new, amend=False)

    def _submit(
        self,
        label: str,
        work: Callable[[Network, Progress], Steps],
        fail: Callable[[StudioError], None],
        new: bool,
        amend: bool,
    ) -> None:
        net, session = self._session.network, self._session

        def done(steps: Steps) -> None:
            self.record(label, steps.following(net, session.network), amend)
            if new:
                self.replaced.emit()

        session.jobs.submit(_LANE, partial(work, net), done, fail, "Getting the sequence", stoppable=True)

    def _start(self) -> None:
        """Data that was open before the model changed over time joins the step that made it do so."""
        data = self._session.data
        if data is None:
            self._publish()
        elif data.frame is not self.steps.dataset.frame:
            self._read(amend=True)

    def _follow_document(self) -> None:
        before, self._network = self._network, self._session.network
        last, self._last = self._last, self.steps
        now, same = self._network, last is self.steps
        if now.temporal and not before.temporal:
            self._start()
        elif now.temporal and not same:
            self._publish()
        if not same or now.temporal != before.temporal or (now.temporal and not matches_alike(before, now)):
            self.changed.emit()

    def _publish(self) -> None:
        self._session.jobs.cancel(_LANE)
        data = self.steps.dataset if len(self.steps) else None
        if data is not self._session.data:
            self._desk.adopt(data, {})

    def _follow_data(self) -> None:
        session, before, self._data = self._session, self._data, self._session.data
        # The desk hears of an edit first, and then only brings its choices up to date.
        if session.network is not self._network or not session.network.temporal:
            return
        if session.data is None:
            session.jobs.cancel(_LANE)
            self.record("clear the sequence", _NONE)
        elif session.data is not self.steps.dataset:
            # A choice about the columns has made its own undo step.
            self._read(amend=before is not None and before.frame is session.data.frame)

    def _read(self, amend: bool) -> None:
        data = self._session.data
        assert data is not None

        def fail(error: StudioError) -> None:
            self.failed.emit(error)
            if not amend:
                self._desk.show_matching()
                self._session.complain(error)

        self._submit(
            "read the sequence", lambda net, watch: Steps.read(net, data, watch), fail, not amend, amend
        )
