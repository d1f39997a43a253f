"""Reading a model for the window, on a worker."""

import os
from contextlib import suppress
from pathlib import Path

from pgmstudio import formats
from pgmstudio.errors import FileError, StudioError
from pgmstudio.formats.registry import Format, format_of_name
from pgmstudio.graph.layout import drawn
from pgmstudio.model import Network
from pgmstudio.progress import Progress, unwatched
from pgmstudio.storage.reading import fingerprint

from .origin import Origin
from .recovery_journal import Journal


def opened(source: str, repair: bool = False, progress: Progress = unwatched) -> Origin:
    """`source` is a path or the name of an example."""
    path = Path(source).absolute()
    # Before reading, so that a change in between counts as a change.
    mark = fingerprint(path)
    found = formats.read(source, repair=repair)
    origin = Origin(drawn(found.network, found.foreign, progress), path if mark else None, mark)
    origin.omitted, origin.repaired = found.omitted, found.repaired
    if origin.omitted:
        origin.protection = "holds things that were not read, and saving over it would destroy them"
    elif origin.repaired:
        origin.protection = "holds the rows as they were before the repair"
    elif not _saves_as(path, found.format):
        origin.protection = f"is a {found.format.name} file, which cannot be saved under that name"
    return origin


def recovered(journal: Journal) -> tuple[Network, Origin]:
    """The journal's model, and its file as that is now."""
    network, label = journal.network(), journal.label()
    if label.path is None:
        return network, Origin()
    origin = Origin(path=Path(os.fsdecode(label.path)))
    # The work is worth having back, whatever has become of its file.
    with suppress(StudioError):
        origin = opened(os.fsdecode(label.path), repair=True)
    if origin.network != network:
        origin.fingerprint = label.fingerprint
    return network, origin


def _saves_as(path: Path, kind: Format) -> bool:
    try:
        return format_of_name(path) is kind
    except FileError:
        return False
