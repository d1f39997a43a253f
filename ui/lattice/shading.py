"""The colours of a lattice's cells, their legend, and the dots that mark findings."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from pgmstudio.model import Findings, Floats, Network
from pgmstudio.model.findings import likelihood
from pgmstudio.model.lattice_recipe import Lattice
from pgmstudio.model.lattices import lattice_of

from .. import theme

#: After Okabe and Ito (2008), whose colours stay apart in the common kinds of colour blindness.
_POTTS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#6b35b8", "#7f7f7f")


def state_colours(count: int, colours: theme.Colours) -> Sequence[str]:
    return (colours.diagnosis, colours.accent) if count == 2 else _POTTS[:count]


def shaded(chances: Floats, colours: theme.Colours) -> QImage:
    """From axes `(row, column, state)`: the likeliest state's colour, as strong as its lead on the next."""
    rows, columns, count = chances.shape
    inks = np.array([QColor(each).getRgb() for each in (*state_colours(count, colours), colours.raised)])
    ordered = np.sort(chances, axis=-1)
    lead = ordered[..., -1:] - ordered[..., -2:-1]
    pixels = (lead * inks[chances.argmax(axis=-1)] + (1 - lead) * inks[-1]).round().astype(np.uint8)
    return QImage(pixels.tobytes(), columns, rows, QImage.Format.Format_RGBX8888).copy()


def findings_grid(net: Network, findings: Findings) -> Floats:
    """The findings' weights as shares, for `shaded`. A cell without a finding has all 0."""
    grid = lattice_of(net)
    weights = np.zeros((grid.size, len(grid.states)))
    for name in findings.keys() & grid.places.keys():
        weights[grid.places[name]] = likelihood(net[name], findings[name])
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    return weights.reshape(grid.rows, grid.columns, -1)


def case_picture(net: Network, size: QSize) -> QImage:
    """A lattice's first saved case."""
    image = shaded(findings_grid(net, net.cases[0].findings), theme.colours())
    return image.scaled(size, Qt.AspectRatioMode.KeepAspectRatio)


def dotted(grid: Lattice, findings: Findings) -> list[int]:
    """Uncertain findings are a picture of their own. Certain ones need only a dot."""
    places = grid.places
    return [
        places[name] for name, each in findings.items() if name in places and not isinstance(each, Mapping)
    ]


def paint_dots(
    painter: QPainter, area: QRectF, grid: Lattice, cells: list[int], colours: theme.Colours
) -> None:
    side = area.width() / grid.columns
    places = (divmod(cell, grid.columns) for cell in cells)
    dots = [area.topLeft() + QPointF(column + 0.5, row + 0.5) * side for row, column in places]
    size = max(side / 3, 4)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for colour, width in ((colours.surface, size + 2), (colours.observed, size)):
        painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(dots)


def paint_legend(painter: QPainter, bar: QRectF, grid: Lattice, colours: theme.Colours) -> None:
    """The colours fill `bar`, and their words go below it."""
    states, words, align = grid.states, bar.adjusted(0, 12, 0, 20), Qt.AlignmentFlag
    painter.setFont(theme.font(11))
    painter.setPen(QColor(colours.muted))
    if grid.is_ising:
        ramp = np.linspace(0, 1, 101)
        painter.drawImage(bar, shaded(np.stack([1 - ramp, ramp], axis=-1)[None], colours))
        painter.drawText(words, align.AlignLeft, f"100% {states[0]}")
        painter.drawText(words, align.AlignHCenter, "50 : 50")
        painter.drawText(words, align.AlignRight, f"100% {states[1]}")
        return
    share = bar.width() / (len(states) + 1)
    inks = *state_colours(len(states), colours), colours.raised
    for index, (name, colour) in enumerate(zip((*states, "a tie"), inks, strict=True)):
        painter.fillRect(QRectF(bar.left() + index * share, bar.top(), share - 3, 10), QColor(colour))
        painter.drawText(QRectF(bar.left() + index * share, words.top(), share, 18), name)
