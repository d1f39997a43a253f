"""Models to and from paths: the choice of format, samples, compression, and the guards against loss."""

import gc
import gzip
import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

from pgmstudio.errors import FileError, LossyFormat, NotCarriedOver, StudioError
from pgmstudio.formats import native
from pgmstudio.formats.comparison import differences, numbering_losses
from pgmstudio.formats.extras.carried import unused_nodes
from pgmstudio.formats.extras.private import WORDS, has_only_words, is_bare, network_fields
from pgmstudio.formats.reading import BINARY_ADVICE, Reading
from pgmstudio.formats.registry import FORMATS, Format, format_of_content, format_of_name, recognised
from pgmstudio.formats.samples import sample_bytes, sample_names
from pgmstudio.model import Network
from pgmstudio.storage.atomic import atomic_write
from pgmstudio.storage.reading import PathLike, check_size, naming, read_bytes


@dataclass(frozen=True)
class Opened:
    """A model with the account of its reading. `omitted` and `repaired` are sentences to show.

    `foreign` says that the positions are on another program's scale.
    """

    network: Network
    format: Format
    omitted: tuple[str, ...] = ()
    repaired: tuple[str, ...] = ()
    foreign: bool = False


def read(source: PathLike, *, repair: bool = False) -> Opened:
    """The model in a file of any known format or, if there is no such file, the sample of that name.

    Rows that are missing, repeated or far from adding up raise `BadRows`, unless `repair` mends them.
    """
    path, name = source if isinstance(source, Path) else Path(source), os.fspath(source).casefold()
    with naming(source):
        is_sample = name in sample_names() and not path.is_file()
        data = sample_bytes(name) if is_sample else read_bytes(path, also=sample_names())
        if data and name.endswith(".neta") and not recognised(data):
            raise FileError(BINARY_ADVICE)
        return parse(data, repair=repair)


def parse(data: bytes, *, repair: bool = False) -> Opened:
    """As `read`, from a file's content."""
    found, reading = format_of_content(data), Reading(repair)
    assert found.loads is not None
    with _uncollected():
        net = found.loads(data, reading)
    if reading.standing:
        net = replace(net, omitted=tuple(dict.fromkeys((*net.omitted, *reading.standing))))
    return Opened(net, found, reading.omitted, tuple(reading.repaired), reading.foreign)


def load(source: PathLike, *, repair: bool = False) -> Network:
    """The model that `read` gives, with a `NotCarriedOver` warning for each omission and repair."""
    return warned(read(source, repair=repair), source).network


def warned(opened: Opened, source: PathLike) -> Opened:
    """Gives the warnings that `load` would, for a caller that needs more than the model."""
    for sentence in dict.fromkeys((*opened.network.omitted, *opened.omitted, *opened.repaired)):
        warnings.warn(f"{os.fspath(source)}: {sentence}", NotCarriedOver, stacklevel=3)
    return opened


@dataclass(frozen=True)
class Draft:
    """A model as a file would hold it, with what that drops or changes, in plain words."""

    network: Network
    path: PathLike
    data: bytes
    losses: list[str]

    def write(self) -> None:
        """The whole file or nothing. It refuses to replace what is `unread`."""
        with naming(self.path):
            if kept := unread(self.path, self.network):
                raise FileError(
                    f"Not overwritten, because it holds more than pgmstudio reads. {' '.join(kept)} "
                    "Save under another name."
                )
        packed = Path(self.path).suffix.lower() == ".gz"
        with atomic_write(self.path) as file:
            file.write(gzip.compress(self.data, 6, mtime=0) if packed else self.data)


def drafted(net: Network, path: PathLike) -> Draft:
    """The first half of `save`, for a caller that asks about the losses before it writes."""
    with naming(path):
        chosen = format_of_name(Path(path))
        data = _written(net, chosen)
        return Draft(net, path, data, _losses(net, chosen, data))


def save(net: Network, path: PathLike, *, allow_loss: bool = False) -> list[str]:
    """Writes the whole file or nothing. The extension chooses the format, and a further .gz compresses it.

    It refuses a save with `losses` unless they are allowed, and always refuses to replace what is `unread`.
    It returns the losses that were allowed.
    """
    draft = drafted(net, path)
    if draft.losses and not allow_loss:
        name, lost = format_of_name(Path(path)).name, " ".join(draft.losses)
        raise LossyFormat(f"{os.fspath(path)}: Not written, because {name} cannot hold it all. {lost}")
    draft.write()
    return draft.losses


def losses(net: Network, path: PathLike) -> list[str]:
    """In plain words, what saving under this name would drop or change."""
    with naming(path):
        return _losses(net, format_of_name(Path(path)))


def unread(path: PathLike, net: Network | None = None) -> list[str]:
    """What the model file at this path holds that reading it would not give. Other files hold nothing.

    Nodes that are only carried along, such as utilities, count unless `net` carries them too.
    """
    try:
        data = read_bytes(Path(path)) if Path(path).is_file() else b""
    except (StudioError, OSError):
        return []
    if (found := recognised(data)) is FORMATS[0]:
        # Its reader omits nothing, so the usual save need not parse the tables that it replaces.
        return native.too_new(data)
    if found and not found.writable:
        return [f"It is a {found.name} file, a format that cannot be written again."]
    try:
        old = parse(data, repair=True) if found else None
    except StudioError as error:
        return [str(error)]
    if old is None:
        return []
    lacking = unused_nodes(old.network) - unused_nodes(net or Network())
    return list(dict.fromkeys((*old.omitted, *(old.network.omitted if lacking else ()))))


class _uncollected:
    """A file's tree has no cycles, and searching it for them as it grows can take a third of the time."""

    def __enter__(self) -> None:
        self._collecting = gc.isenabled()
        gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._collecting:
            gc.enable()


def _check_fit(net: Network, chosen: Format) -> None:
    subject = f"The format {chosen.name}"
    # Of the other formats, one holds time and one continuous nodes, but none holds both.
    both = net.temporal and net.continuous
    if chosen is not FORMATS[0] and chosen.loads is not None:
        net.require_unplated(subject, "Save it as .json, or unroll it first.")
        if not chosen.temporal:
            net.require_static(subject, f"Save it as .json{'' if both else ' or .xdsl'}, or unroll it first.")
    if not chosen.undirected:
        net.require_directed(subject, "Save it as .json or .uai.")
    if not chosen.continuous:
        net.require_discrete(subject, f"Save it as .json{'' if both else ' or .net'}.")


def _written(net: Network, chosen: Format) -> bytes:
    assert chosen.dumps is not None
    _check_fit(net, chosen)
    with _uncollected():
        data = chosen.dumps(net)
    # A file that could not be opened again must not replace one that can.
    check_size(len(data))
    return data


def _losses(net: Network, chosen: Format, data: bytes | None = None) -> list[str]:
    _check_fit(net, chosen)
    if chosen.lossless:
        return []
    if chosen.loads is None:
        return [f"A {chosen.name} file is only a drawing: it has no tables, and cannot be opened as a model."]
    # Reading a file back takes longer than writing it, and of such models the outcome is known.
    if ".uai" in chosen.extensions:
        if network_fields(net).keys() <= {"title"} and all(map(is_bare, net)):
            return numbering_losses(net)
    elif network_fields(net).keys() <= set(WORDS) and all(map(has_only_words, net)):
        return []
    return differences(net, parse(data or _written(net, chosen)).network)
