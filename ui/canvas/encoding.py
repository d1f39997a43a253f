"""A picture as the bytes of a PNG, SVG or PDF file."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from pgmstudio.errors import FileError
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from .picture import Picture

LARGEST_SCALE = 2.0
MAX_PIXELS = 40_000_000
MAX_SIDE = 16_384
#: In points. Common PDF readers refuse a larger page.
_MAX_PAGE = 14_400
_SVG_FONT = b"font-family=\"Inter, 'Segoe UI', Arial, sans-serif\""
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")


def encoder(path: str | os.PathLike[str]) -> Callable[[Picture], bytes]:
    """For the format that the ending names."""
    if (write := {".png": _png, ".svg": _svg, ".pdf": _pdf}.get(Path(path).suffix.lower())) is None:
        raise FileError(f"{os.fspath(path)}: A picture's name must end in .png, .svg or .pdf.")
    return partial(_encoded, write)


def paint_on(device: QPaintDevice, paint: Callable[[QPainter], object]) -> None:
    """As `with QPainter(device)`, but that the window goes on while a PDF is being finished.

    PySide holds the interpreter during `end`, and lets it go during a destructor, which ends a painter too.
    """
    painter = QPainter(device)
    try:
        paint(painter)
    except BaseException:
        # The traceback would keep the painter alive for longer than its device.
        painter.end()
        raise


def svg(picture: Picture, progress: Progress) -> bytes:
    return _encoded(partial(_svg, progress=progress), picture)


def _encoded(write: Callable[[Picture, QBuffer], None], picture: Picture) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.ReadWrite)
    write(picture, buffer)
    return bytes(buffer.data().data())


def _png(picture: Picture, buffer: QBuffer) -> None:
    width, height = picture.area.width(), picture.area.height()
    scale = min(LARGEST_SCALE, MAX_SIDE / max(width, height), math.sqrt(MAX_PIXELS / (width * height)))
    writer = QImageWriter(buffer, b"png")
    if not writer.write(picture.image(QSize(max(1, int(width * scale)), max(1, int(height * scale))))):
        raise FileError(f"The picture could not be made. {writer.errorString()}.")


def _svg(picture: Picture, buffer: QBuffer, progress: Progress = unwatched) -> None:
    size, generator = picture.area.size(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(size.toSize())
    generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
    generator.setResolution(96)
    generator.setTitle("Bayesian network")
    generator.setDescription("Drawn by pgmstudio")
    picture.paint(generator, size, progress=progress)
    # Replacing by a function lets the window have the interpreter between one match and the next.
    # Qt lists its fonts without quotes, which browsers reject in favour of a serif.
    text = re.sub(rb'font-family="[^"]+"', lambda _: _SVG_FONT, buffer.data().data())
    # Qt opens a group at every change of pen or brush, and most stay empty.
    text = re.sub(rb"<g [^>]*>\s*</g>\s*", lambda _: b"", text)
    buffer.close()
    # XML cannot hold control characters, even escaped.
    buffer.setData(text.translate(bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))))


def _pdf(picture: Picture, buffer: QBuffer) -> None:
    size, writer = picture.area.size(), QPdfWriter(buffer)
    size = (size * min(1, _MAX_PAGE / max(size.width(), size.height()))).expandedTo(QSizeF(10, 10))
    writer.setCreator("pgmstudio")
    writer.setResolution(72)
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    picture.paint(writer, size)
