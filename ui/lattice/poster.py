"""A lattice's beliefs as a heat map for a file or a report, beside any uncertain findings."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from pgmstudio.model import Findings, Network
from pgmstudio.model.lattices import lattice_of

from .. import theme
from .shading import dotted, findings_grid, paint_dots, paint_legend, shaded

if TYPE_CHECKING:
    from pgmstudio.inference import Beliefs

_SIDE, _MARGIN, _TITLE, _LEGEND, _CAPTION = 480, 20, 28, 48, 36
#: Viewers blur a picture that they enlarge, so it comes with about this many pixels across.
_PIXELS = 1000
_CENTRED = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap


class Poster:
    def __init__(self, net: Network, findings: Findings, beliefs: Beliefs) -> None:
        self._grid = grid = lattice_of(net)
        self._dotted = dotted(grid, findings)
        self._maps = {"Findings": findings_grid(net, findings)} if len(self._dotted) < len(findings) else {}
        chances = np.concatenate([beliefs.vector(name) for name in grid.cells])
        title = "Exact probabilities" if beliefs.exact else "≈ Approximate probabilities"
        self._maps[title] = chances.reshape(grid.rows, grid.columns, -1)
        self._caption = f"Temperature {grid.temperature:g} · {beliefs.standing}"
        self._caption += " · a dot marks a finding" * bool(self._dotted)
        self._cell = _SIDE / max(grid.rows, grid.columns)
        height = 2 * _MARGIN + _TITLE + self._cell * grid.rows + _LEGEND + _CAPTION
        self.area = QRectF(0, 0, _MARGIN + len(self._maps) * (_SIDE + _MARGIN), height)

    def paint(self, painter: QPainter, colours: theme.Colours) -> None:
        grid = self._grid
        width, height = self._cell * grid.columns, self._cell * grid.rows
        zoom = _PIXELS // max(grid.rows, grid.columns) + 1
        painter.setFont(theme.font(13, QFont.Weight.DemiBold))
        for place, (title, chances) in enumerate(self._maps.items()):
            left = _MARGIN + place * (_SIDE + _MARGIN)
            cells = QRectF(left + (_SIDE - width) / 2, _MARGIN + _TITLE, width, height)
            painter.drawImage(cells, shaded(chances, colours).scaled(grid.columns * zoom, grid.rows * zoom))
            painter.setPen(QColor(colours.border))
            painter.drawRect(cells)
            painter.setPen(QColor(colours.text))
            painter.drawText(QRectF(left, _MARGIN, _SIDE, _TITLE), _CENTRED, title)
        paint_dots(painter, cells, grid, self._dotted, colours)
        paint_legend(
            painter, QRectF(self.area.center().x() - 180, cells.bottom() + 10, 360, 10), grid, colours
        )
        below = QRectF(_MARGIN, cells.bottom() + _LEGEND, self.area.width() - 2 * _MARGIN, _CAPTION)
        painter.drawText(below, _CENTRED, self._caption)
