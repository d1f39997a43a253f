"""One save, with the questions that it may have to ask on the way."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pgmstudio.errors import FileError
from pgmstudio.formats import FORMATS, drafted, unseen
from pgmstudio.formats.registry import format_of_name
from pgmstudio.model import Network
from pgmstudio.storage.reading import fingerprint, naming

from . import dialogs, recent
from .caveats import bullets
from .model_file import UNSEEN
from .origin import Origin
from .versions.commands import versions_page

if TYPE_CHECKING:
    from .window import MainWindow


@dataclass(frozen=True)
class _Outcome:
    written: bool = False
    lost: tuple[str, ...] = ()
    #: The fingerprint of a file that someone else has changed.
    changed: str | None = None
    #: What other programs will not show of the file.
    unseen: str = ""


class Saving:
    """`then` is called once the file is written, and never if the user cancels or the save fails."""

    def __init__(self, window: MainWindow, then: Callable[[], None]) -> None:
        self._window, self._then = window, then
        self._file, self._session = window.file, window.session
        self._origin = window.file.origin

    def in_place(self) -> None:
        if self._origin.path is None:
            self.elsewhere()
        else:
            self._to(self._origin.path)

    def elsewhere(self, same_format: bool = True) -> None:
        """A model is usually handed back in the format that it came in, so that one is offered first."""
        self._window.commit_typing()
        path = self._origin.path if same_format and not self._origin.lossy else None
        endings = {ending.lower() for ending in path.suffixes} if path else set()
        offered = sorted(FORMATS, key=lambda kind: endings.isdisjoint(kind.extensions))
        kinds = {kind.name: kind.extensions for kind in offered if kind.writable and kind.loads}
        dialogs.choose_destination(self._window, "Save the model", kinds, self._file.stem, self._to)

    def _to(self, path: Path, accepted: tuple[str, ...] = (), overwrite: str | None = None) -> None:
        """The user has `accepted` those losses, and agreed to `overwrite` the file of that fingerprint."""
        self._window.commit_typing()
        origin, network = self._origin, self._session.network
        if origin is not self._file.origin:
            return
        if origin.protection and _is_own(path, origin):
            reason = f"It {origin.protection}.\n{bullets(origin.omitted or origin.repaired)}".strip()
            question = f"Save under a new name, and leave “{path.name}” as it is?"
            dialogs.ask(self._window, question, reason, {"&Save as…": self.elsewhere})
            return

        def done(outcome: _Outcome) -> None:
            if origin is not self._file.origin:
                return
            if outcome.written:
                self._announce(path, outcome.unseen)
            elif outcome.changed:
                self._ask_about_change(path, partial(self._to, path, accepted, outcome.changed))
            else:
                self._ask_about_losses(path, outcome.lost, partial(self._to, path, outcome.lost, overwrite))

        self._session.jobs.submit(
            f"save {path}",
            lambda _: _write(network, path, origin, accepted, overwrite),
            done,
            label=f"Saving {path.name}",
        )

    def _announce(self, path: Path, hidden: str) -> None:
        recent.remember(str(path.absolute()))
        self._file.changed.emit()
        self._session.tell(
            (f"Saved part of the model in {path.name}." if self._origin.lossy else f"Saved {path.name}.")
            + (" Findings are kept only in saved cases." if self._session.findings else "")
        )
        if hidden:
            self._window.notices.show(UNSEEN, "info", hidden)
        else:
            self._window.notices.dismiss(UNSEEN)
        self._then()

    def _ask_about_change(self, path: Path, overwrite: Callable[[], None]) -> None:
        dialogs.ask(
            self._window,
            f"“{path.name}” has changed on disk since you opened or last saved it.",
            "Another person or program may have saved it. If you overwrite it, their changes are lost.",
            {
                "&Save elsewhere…": self.elsewhere,
                "Co&mpare": lambda: versions_page(self._window).use_file(path),
                "&Overwrite": overwrite,
            },
        )

    def _ask_about_losses(self, path: Path, lost: tuple[str, ...], accept: Callable[[], None]) -> None:
        dialogs.ask(
            self._window,
            f"“{path.name}” cannot hold all of this model.",
            "\n".join(f"• {loss}" for loss in lost),
            {"Choose &another format": partial(self.elsewhere, False), "&Save without them": accept},
        )


def _is_own(path: Path, origin: Origin) -> bool:
    try:
        return origin.path is not None and path.samefile(origin.path)
    except OSError:
        return False


def _write(
    network: Network, path: Path, origin: Origin, accepted: tuple[str, ...], overwrite: str | None
) -> _Outcome:
    """Runs on a worker."""
    with naming(path):
        if format_of_name(path).loads is None:
            raise FileError("That format is only a drawing. Use File ▸ Export ▸ Export a picture.")
    draft = drafted(network, path)
    if (lost := tuple(draft.losses)) and lost != accepted:
        return _Outcome(lost=lost)
    if _is_own(path, origin) and (found := fingerprint(path)) not in (origin.fingerprint, overwrite):
        return _Outcome(changed=found)
    draft.write()
    # Noted here, because a second save drops this one's result and must not take its file for a stranger's.
    origin.fingerprint = fingerprint(path)
    origin.network, origin.path, origin.lossy = network, path.absolute(), bool(lost)
    origin.omitted, origin.repaired, origin.protection = (), (), ""
    return _Outcome(written=True, unseen=unseen(network, path))
