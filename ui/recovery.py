"""Keeps a window's unsaved changes in a journal, and offers back those that a crash left."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDateTime, QObject, QTimer

from pgmstudio.errors import StudioError
from pgmstudio.model import Network
from pgmstudio.notation import counted

from . import dialogs
from .jobs import Jobs
from .opening import recovered
from .origin import Origin
from .recovery_journal import Journal, Label, left_behind

if TYPE_CHECKING:
    from .window import MainWindow

#: From an edit to the start of its journal. Further edits do not put it off.
DELAY_MS = 1000
_LANE, _OFFER, _FAILURE = "journal", "recovery", "no recovery"


class Recovery(QObject):
    def __init__(self, window: MainWindow, folder: Path | None) -> None:
        super().__init__(window)
        self._window, self.folder = window, folder
        self._journal = Journal.new(self.folder) if self.folder else None
        #: What the journal holds, or is about to.
        self._kept: tuple[Label, Network] | None = None
        self._failing = False
        # Apart from the session's, which the user can watch and stop.
        self.jobs = Jobs(self)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._keep)
        window.session.changed.connect(self._keep_soon)
        window.file.changed.connect(self._keep)

    def offer(self, asked: bool = False) -> None:
        """Show the latest work that was left behind. It stays on disk until it is restored or discarded."""
        notices = self._window.notices
        notices.dismiss(_OFFER)
        if not (found := left_behind(self.folder) if self.folder else []):
            if asked:
                self._window.session.tell("There is no unsaved work to recover.")
            return
        written, journal = found[0]
        when = QDateTime.fromSecsSinceEpoch(int(written)).toString("d MMMM, HH:mm")
        text = f"Unsaved changes to “{journal.label().name}” were kept when pgmstudio stopped ({when})."
        if len(found) > 1:
            text += f" {counted(len(found) - 1, 'more model')} will be offered next."
        offers = {"Restore": partial(self._restore, journal), "Discard…": partial(self._discard, journal)}
        notices.show(_OFFER, "warning", text, offers)
        if asked:
            notices.shown[_OFFER].buttons["Restore"].setFocus()

    def close(self) -> None:
        """The work was saved or given up."""
        self._timer.stop()
        self.jobs.close()
        if self._journal is not None:
            self._journal.remove()
        self._journal = None

    def _keep_soon(self) -> None:
        if self._journal is not None and not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        if (journal := self._journal) is None:
            return
        if self.jobs.active:
            self._keep_soon()
            return
        file, network = self._window.file, self._window.session.network
        name = file.name.encode(errors="replace").decode()
        label = Label(name, os.fsencode(file.path) if file.path else None, file.origin.fingerprint)
        before, self._kept = self._kept, (label, network) if file.modified else None
        if self._kept is None:
            journal.remove()
        elif self._kept != before:
            self.jobs.submit(_LANE, lambda _: journal.write(label, network), self._written, self._fail)

    def _written(self, _: None) -> None:
        self._failing = False
        self._window.notices.dismiss(_FAILURE)
        # The model may have been saved during the write.
        if not self._window.file.modified:
            self._keep()

    def _fail(self, error: StudioError) -> None:
        self._kept = None
        if not self._failing:
            text = f"Unsaved changes cannot be kept safe from a crash, so save often. {error}"
            self._window.notices.show(_FAILURE, "warning", text)
        self._failing = True

    def _restore(self, journal: Journal) -> None:
        window = self._window

        def show(result: tuple[Network, Origin]) -> None:
            if self._claim(journal):
                window.commit_typing()
                home = window.open_another() if window.file.modified else window
                home.recovery._take_over(journal, *result)
                self.offer()

        def fail(error: StudioError) -> None:
            if self._claim(journal):
                journal.release()
                window.session.complain(error)

        window.session.jobs.submit("restore", lambda _: recovered(journal), show, fail, "Restoring")

    def _take_over(self, journal: Journal, network: Network, origin: Origin) -> None:
        """The same journal goes on, so that there is no moment without one."""
        self.close()
        self._journal, self._kept = journal, None
        self._window.session.jobs.cancel("open")
        self._window.file.replace(network, origin)
        self._window.session.tell("Restored. Save to keep these changes.")

    def _discard(self, journal: Journal) -> None:
        def discard() -> None:
            if self._claim(journal):
                journal.remove()
                self.offer()

        question = f"Discard the unsaved changes to “{journal.label().name}”?"
        answers = {"&Keep them": lambda: None, "&Discard": discard}
        dialogs.ask(self._window, question, "They cannot be brought back.", answers)

    def _claim(self, journal: Journal) -> bool:
        if not (claimed := journal.claim()):
            self._window.session.tell("Another window has already restored or discarded those changes.")
            self.offer()
        return claimed
