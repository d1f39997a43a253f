"""A page's long job, with the button that starts it and stops it."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from pgmstudio.errors import StudioError
from pgmstudio.progress import Progress

from .controls import button
from .session import Session
from .text import describe

T = TypeVar("T")


class Task(QObject):
    #: It started, or it ended in any way.
    changed = Signal()

    def __init__(self, session: Session, caption: str, tip: str, start: Callable[[], None]) -> None:
        super().__init__(session)
        self._jobs, self._caption, self._tip = session.jobs, caption, tip
        self.running = False
        #: Why the last run failed.
        self.error = ""
        self.button = button(caption, tip, lambda: self.stop() if self.running else start(), "primary")
        self.button.setMinimumWidth(90)
        session.jobs.changed.connect(self._follow)

    def run(self, doing: str, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        def finish(result: T) -> None:
            self._follow()
            done(result)
            self.changed.emit()

        self.error = ""
        self._jobs.submit(self._caption, work, finish, self._fail, doing, stoppable=True, after_paint=True)
        self._follow()

    def stop(self) -> None:
        self.error = ""
        self._jobs.cancel(self._caption)

    def _fail(self, error: StudioError) -> None:
        self.error = str(error)

    def _follow(self) -> None:
        """The status bar can stop the job too, so the runner is asked."""
        running = any(job.lane == self._caption for job in self._jobs.active)
        if running != self.running:
            self.running = running
            caption, tip = ("Stop", "Stop; nothing is changed") if running else (self._caption, self._tip)
            self.button.setText(caption)
            describe(self.button, caption, tip)
            self.changed.emit()
