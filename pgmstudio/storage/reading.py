"""Reading a file within the limits, with errors that name it."""

import gzip
import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from pgmstudio.errors import FileError, StudioError, TooLarge, suggest
from pgmstudio.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]

_GZIP_MAGIC = b"\x1f\x8b"


def read_bytes(path: Path, also: tuple[str, ...] = ()) -> bytes:
    """A file's content, unpacked if it is gzipped. A missing one is likened to its neighbours and `also`."""
    try:
        check_size(size := path.stat().st_size)
    except FileNotFoundError:
        raise FileError(f"There is no such file.{_nearest(path, also)}") from None
    with path.open("rb") as file:
        # Room for the limit takes longer to get than a small file to read. Only a pipe outgrows its size.
        data = file.read(size + 1)
        if len(data) > size:
            data += file.read(MAX_FILE_BYTES - size)
    if data.startswith(_GZIP_MAGIC):
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise FileError("The compressed file is damaged or cut short.") from None
    check_size(len(data))
    return data


def fingerprint(path: Path) -> str | None:
    """A digest of a file, or None if there is none. Dates would not do: copying and syncing change them."""
    with naming(path):
        if not path.is_file():
            return None
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def decoded(data: bytes) -> str:
    """The text of a file whose encoding is not declared."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10)
    # Bytes are hardly ever valid UTF-8 by chance, however odd the text looks.
    valid = (each for each in readings if "utf_8" in each.could_be_from_charset and b"\0" not in data)
    best = next(valid, readings.best())
    if best is None:
        raise FileError("The file is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(best)


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Whatever goes wrong inside is told as a fault of this file."""
    try:
        yield
    except StudioError as error:
        kind = type(error) if isinstance(error, TooLarge | FileError) else FileError
        raise kind(f"{os.fspath(path)}: {error}") from None
    except OSError as error:
        raise FileError(f"{os.fspath(path)}: Could not be read. {error.strerror or error}.") from None
    except UnicodeEncodeError as error:
        broken = error.object[max(0, error.start - 20) : error.end]
        raise FileError(f"{os.fspath(path)}: The text {broken!a} ends in half a character.") from None


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"The file is past the limit of {MAX_FILE_BYTES // 2**20} MB, uncompressed.")


def _nearest(path: Path, samples: tuple[str, ...]) -> str:
    neighbours: list[str] = []
    with suppress(OSError):
        neighbours = [entry.name for entry in os.scandir(path.parent) if entry.is_file()]
    if len(path.parts) > 1 or not samples:
        return suggest(path.name, neighbours)
    return suggest(path.name, [*neighbours, *samples]) or f" The examples are {', '.join(samples)}."
