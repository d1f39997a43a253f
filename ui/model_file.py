"""The file of one window's model: opening another, and asking before work is lost."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from pgmstudio import formats
from pgmstudio.errors import BadRows, StudioError
from pgmstudio.model import Network
from pgmstudio.progress import Progress

from . import dialogs, recent
from .origin import Origin

if TYPE_CHECKING:
    from .saving import Saving
    from .window import MainWindow

#: Topics of notices that are about one model, and go with it.
HINT, UNSEEN = "hint", "unseen"
_BAD_ROWS = "bad rows"


class ModelFile(QObject):
    #: The path changed, or the model was saved.
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self.origin = Origin(self._session.network)

    @property
    def path(self) -> Path | None:
        return self.origin.path

    @property
    def saved(self) -> Network:
        """The model as it was opened or last saved."""
        return self.origin.network

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._session.network.title or "Untitled"

    @property
    def stem(self) -> str:
        """A name to suggest for files made from this model."""
        if self.path:
            return Path(self.path.name.removesuffix(".gz")).stem
        return re.sub(r"\W+", "-", self.name).strip("-").lower()[:60]

    @property
    def modified(self) -> bool:
        return self.origin.lossy or self._session.network != self.saved

    def new(self) -> None:
        self._session.jobs.cancel("open")
        self.adopt(Network())

    def adopt(self, network: Network) -> None:
        """Put a model in place of the open one, once that is saved or given up."""
        self.before_losing_work(lambda: self.replace(network, Origin(network)))

    def replace(self, network: Network, origin: Origin) -> None:
        """Put a model in place of the open one, without asking."""
        self.origin = origin
        for topic in (HINT, UNSEEN, _BAD_ROWS):
            self._window.notices.dismiss(topic)
        self._window.workbench.close_all()
        self._session.open(network)
        self.changed.emit()

    def open(
        self,
        source: str,
        on_error: Callable[[StudioError], None] | None = None,
        repair: bool = False,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """`source` is a path or the name of an example. If it cannot be read, the open work stays."""
        from .opening import opened

        def read(progress: Progress) -> Origin:
            origin = opened(source, repair, progress)
            self._window.canvas.foresee(origin.network)
            return origin

        def show(origin: Origin) -> None:
            self.replace(origin.network, origin)
            recent.remember(str(origin.path or source))
            then()

        def fail(error: StudioError) -> None:
            if on_error is not None:
                on_error(error)
            elif isinstance(error, BadRows) and not repair:
                offer = {"Open with those rows repaired": partial(self.open, source, repair=True)}
                self._window.notices.show(_BAD_ROWS, "danger", str(error), offer)
            else:
                self._session.complain(error)

        self._session.jobs.submit(
            "open",
            read,
            lambda origin: self.before_losing_work(partial(show, origin)),
            fail,
            f"Opening {Path(source).name}",
            stoppable=True,
        )

    def choose(self, then: Callable[[Path], None]) -> None:
        extensions = [extension for kind in formats.FORMATS if kind.loads for extension in kind.extensions]
        dialogs.choose_file(self._window, "Open a model", {"Models": [*extensions, ".neta", ".gz"]}, then)

    def save(self) -> None:
        self._saving().in_place()

    def save_as(self) -> None:
        self._saving().elsewhere()

    def before_losing_work(self, then: Callable[[], None]) -> None:
        self._window.commit_typing()
        if not self.modified:
            then()
            return
        # Asked again after the save, in case it left something out or there were edits while it ran.
        saving = self._saving(lambda: self.before_losing_work(then))
        if self.origin.lossy:
            question = f"“{self.name}” holds only part of this model. Save all of it in another format?"
            save: dict[str, Callable[[], None]] = {"&Save as…": saving.elsewhere}
        else:
            question, save = f"Save the changes to “{self.name}”?", {"&Save": saving.in_place}
        dialogs.ask(self._window, question, "What you don't save is lost.", {**save, "&Don't save": then})

    def _saving(self, then: Callable[[], None] = lambda: None) -> Saving:
        from .saving import Saving

        return Saving(self._window, then)
