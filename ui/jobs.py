"""The one runner of all long work, so that the GUI thread never computes."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.progress import Cancelled, Progress

T = TypeVar("T")

#: Qt posts its requests to repaint at low priority, so an event below that comes after them.
_AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1
#: The longest that a paint waits for a job.
_SECONDS_OF_GRACE = 0.006
#: Starting a thread would make the window wait for it on every click. The limit is above the number of lanes.
_WORKERS = ThreadPoolExecutor(256, "job")
#: `sys.modules` would not do, as it lists a module that another thread has only begun to import.
_IMPORTED: set[str] = set()


@dataclass(eq=False)
class Job:
    lane: str
    work: Callable[[Progress], Any]
    on_result: Callable[[Any], None]
    on_error: Callable[[StudioError], None]
    #: What the status bar says while it runs.
    label: str
    #: Whether the user may stop it from the status bar.
    stoppable: bool
    fraction: float | None = None
    cancelled: bool = False
    #: What the user's Stop does in place of cancelling, for work that can end early with a result.
    on_stop: Callable[[], None] | None = None

    def report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = fraction


class Jobs(QObject):
    """Runs one job at a time in each lane. The newest request wins, and stale results are dropped.

    `work` runs on another thread and must touch no Qt object. The callbacks run on the GUI thread.
    """

    #: A job started or ended.
    changed = Signal()
    #: The error of a job that has no handler of its own.
    failed = Signal(StudioError)
    _ended = Signal(Job, object, object)
    _awaited = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[str, tuple[Job, Future[None]]] = {}
        self._waiting: dict[str, Job] = {}
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._awaited.connect(self._await, Qt.ConnectionType.QueuedConnection)

    @property
    def active(self) -> list[Job]:
        """The jobs whose results are still wanted."""
        return [job for job, _ in self._running.values() if not job.cancelled] + [*self._waiting.values()]

    def submit(
        self,
        lane: str,
        work: Callable[[Progress], T],
        on_result: Callable[[T], None],
        on_error: Callable[[StudioError], None] | None = None,
        label: str = "",
        stoppable: bool = False,
        after_paint: bool = False,
        on_stop: Callable[[], None] | None = None,
    ) -> None:
        """With `after_paint`, work that holds the interpreter lets the window show an edit first."""
        self.cancel(lane)
        on_error = on_error or self.failed.emit
        self._waiting[lane] = Job(lane, work, on_result, on_error, label, stoppable, on_stop=on_stop)
        if after_paint:
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), _AFTER_PAINTING)
        else:
            self._start_next(lane)

    def hold_paint_for(self, lane: str) -> None:
        """Wait a moment for this lane's result before the next paint, so that one paint serves for two."""
        self._awaited.emit(lane)

    def after_import(self, module: str, package: str | None, then: Callable[[], object]) -> None:
        """Call `then` once a worker has loaded a module, and so polars or pyqtgraph; later on, at once.

        The names are as for `import_module`. The module must make no QObject as it loads.
        """
        name = f"{package}{module}"

        def loaded(_: object) -> None:
            _IMPORTED.add(name)
            then()

        if name in _IMPORTED:
            then()
        else:
            self.submit(f"import {id(loaded)}", lambda _: import_module(module, package), loaded)

    def customEvent(self, event: QEvent) -> None:
        for lane in list(self._waiting):
            self._start_next(lane)

    def cancel(self, lane: str) -> None:
        dropped = self._waiting.pop(lane, None)
        if lane in self._running:
            self._running[lane][0].cancelled = True
        if dropped or lane in self._running:
            self.changed.emit()

    def stop(self, job: Job) -> None:
        """As the user asks."""
        if job.on_stop is None:
            self.cancel(job.lane)
        else:
            job.on_stop()

    def close(self) -> None:
        """Cancel everything, and wait until no thread can call back."""
        for lane in [*self._running, *self._waiting]:
            self.cancel(lane)
        wait([future for _, future in self._running.values()])

    def _start_next(self, lane: str) -> None:
        if lane in self._waiting and lane not in self._running:
            job = self._waiting.pop(lane)
            self._running[lane] = (job, _WORKERS.submit(self._run, job))
        self.changed.emit()

    def _await(self, lane: str) -> None:
        if lane in self._running and wait([self._running[lane][1]], _SECONDS_OF_GRACE).done:
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def _run(self, job: Job) -> None:
        try:
            self._ended.emit(job, job.work(job.report), None)
        except MemoryError:
            self._ended.emit(job, None, TooLarge("This computer has too little free memory for that."))
        except Exception as error:
            self._ended.emit(job, None, error)

    def _finish(self, job: Job, result: object, error: Exception | None) -> None:
        self._running.pop(job.lane)[1].result()
        try:
            if job.cancelled:
                return
            if error is None:
                job.on_result(result)
            elif isinstance(error, StudioError):
                job.on_error(error)
            else:
                job.on_error(StudioError(f"Something unexpected went wrong: {error!r}"))
                sys.excepthook(type(error), error, error.__traceback__)
        finally:
            self._start_next(job.lane)
