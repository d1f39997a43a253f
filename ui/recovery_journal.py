"""One window's unsaved model on disk, with a lock that says whether that window still lives.

A journal is a line of JSON that says what the model was, and then the model in the native format.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from pgmstudio.errors import FileError
from pgmstudio.formats.reading import Reading
from pgmstudio.model import Network
from pgmstudio.storage.atomic import atomic_write, remove_abandoned_drafts
from pgmstudio.storage.reading import check_size, naming, read_bytes

_ENDING = ".journal"


class Label(msgspec.Struct, frozen=True):
    """The model's name and, if it has a file, that file's address and fingerprint."""

    name: str
    #: In bytes, because a file's name need not be valid text.
    path: bytes | None = None
    fingerprint: str | None = None


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        # The system holds the lock for a living process, so Qt never breaks it for its age alone.
        self._lock = QLockFile(str(path.with_suffix(".lock")))

    @classmethod
    def new(cls, folder: Path) -> Journal:
        """Nothing is made on disk until it is written."""
        return cls(folder / f"{os.urandom(8).hex()}{_ENDING}")

    def claim(self) -> bool:
        """Take a journal that was left behind. False if a window has it, or if it is gone."""
        if self._lock.tryLock(0) and not self.path.exists():
            self.release()
        return self._lock.isLocked()

    def release(self) -> None:
        self._lock.unlock()

    def write(self, label: Label, network: Network) -> None:
        from pgmstudio.formats import native

        folder = self.path.parent
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
        except OSError as error:
            raise FileError(f"{folder}: {error.strerror}.") from None
        if not (self._lock.isLocked() or self._lock.tryLock(0)):
            raise FileError(f"{folder}: Nothing can be written there.")
        with naming(self.path):
            data = msgspec.json.encode(label) + b"\n" + native.dumps(network)
            check_size(len(data))
        with atomic_write(self.path, private=True) as file:
            file.write(data)

    def label(self) -> Label:
        try:
            with self.path.open("rb") as file:
                return msgspec.json.decode(file.readline(2**20), type=Label)
        except (OSError, ValueError, msgspec.DecodeError):
            return Label("Unknown model")

    def network(self) -> Network:
        from pgmstudio.formats import native

        with naming(self.path):
            return native.loads(read_bytes(self.path).partition(b"\n")[2], Reading())

    def remove(self) -> None:
        if self._lock.isLocked():
            with suppress(OSError):
                self.path.unlink()
            self.release()


def left_behind(folder: Path) -> list[tuple[float, Journal]]:
    """The journals whose windows are gone, with when each was written, the latest first."""
    remove_abandoned_drafts(folder)
    found = []
    with suppress(OSError):
        # A lock alone is left by a kill before the first write, and claiming it clears it away.
        for path in {each.with_suffix(_ENDING) for each in folder.glob("[!.]*")}:
            if (journal := Journal(path)).claim():
                found.append((path.stat().st_mtime, journal))
                journal.release()
    return sorted(found, key=lambda entry: -entry[0])
