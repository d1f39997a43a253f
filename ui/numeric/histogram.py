"""A histogram with cut points that are dragged, or moved by keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent

from pgmstudio.data.discretise import roundest
from pgmstudio.model import Floats
from pgmstudio.model.intervals import quantity

from .. import theme
from ..charts.plot import Plot

HINT = (
    "Drag a cut point, or double-click to add one. "
    "Keys: ↑ ↓ choose a cut point, ← → move it, Delete removes it."
)
#: How many steps of a key take a cut point across the chart.
_STEPS = 100


class Histogram(Plot):
    #: The user changed the cut points, to these.
    moved = Signal(list)

    def __init__(self) -> None:
        super().__init__("Histogram", HINT, y_label="Cases")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.lines: list[Any] = []
        self._chosen = 0
        self._span = 0.0, 1.0
        self._bars = pg.BarGraphItem(x0=[], x1=[], height=[])
        self.item.addItem(self._bars)
        self.item.scene().sigMouseClicked.connect(self._clicked)
        self.themed.connect(self._recolour)

    def show_bars(self, heights: Floats, edges: Floats) -> None:
        self._bars.setOpts(x0=edges[:-1], x1=edges[1:], height=heights)
        self._span = float(edges[0]), float(edges[-1])
        self.item.setYRange(0, 1.3 * np.max(heights, initial=1), padding=0)

    def show_cuts(self, cuts: Sequence[float]) -> None:
        while len(self.lines) > len(cuts):
            self.item.removeItem(self.lines.pop())
        while len(self.lines) < len(cuts):
            # At three heights in turn, and all to the right, so that neighbours' labels do not meet.
            place = {"position": 0.96 - 0.08 * (len(self.lines) % 3), "anchors": [(0, 0.5)] * 2}
            line = pg.InfiniteLine(movable=True, label="", labelOpts=place)
            line.setCursor(Qt.CursorShape.SplitHCursor)
            line.sigDragged.connect(self._dragged)
            line.sigPositionChangeFinished.connect(self._report)
            self.item.addItem(line)
            self.lines.append(line)
        for line, cut in zip(self.lines, cuts, strict=True):
            _place(line, cut)
        self.item.setXRange(min([self._span[0], *cuts]), max([self._span[1], *cuts]))
        self._recolour()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = event.key(), Qt.Key
        if not self.lines or key not in (
            keys.Key_Up, keys.Key_Down, keys.Key_Left, keys.Key_Right, keys.Key_Delete
        ):  # fmt: skip
            super().keyPressEvent(event)
            return
        cuts = [line.value() for line in self.lines]
        if key in (keys.Key_Up, keys.Key_Down):
            self._chosen = (self._chosen + (1 if key == keys.Key_Up else -1)) % len(cuts)
            self._recolour()
            return
        cut = cuts.pop(self._chosen)
        if key != keys.Key_Delete:
            cut = self._rounded(cut + self._step() * (1 if key == keys.Key_Right else -1))
            if cut in cuts:
                return
            cuts = sorted([*cuts, cut])
            self._chosen = cuts.index(cut)
        self.moved.emit(cuts)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._recolour()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._recolour()

    def _step(self) -> float:
        low, high = self.item.viewRange()[0]
        return float(high - low) / _STEPS

    def _rounded(self, value: float) -> float:
        return roundest(value - self._step() / 2, value + self._step() / 2)

    def _dragged(self, line: Any) -> None:
        self._chosen = self.lines.index(line)
        _place(line, self._rounded(float(np.clip(line.value(), *self.item.viewRange()[0]))))

    def _report(self) -> None:
        self.moved.emit(sorted({line.value() for line in self.lines}))

    def _clicked(self, event: Any) -> None:
        if event.double():
            cut = self._rounded(self.item.vb.mapSceneToView(event.scenePos()).x())
            self.moved.emit(sorted({cut, *(line.value() for line in self.lines)}))

    def _recolour(self) -> None:
        colours = theme.colours()
        self._chosen = max(0, min(self._chosen, len(self.lines) - 1))
        self._bars.setOpts(brush=colours.accent, pen=self.pen("surface"))
        for index, line in enumerate(self.lines):
            line.setPen(self.pen("diagnosis", 5 if self.hasFocus() and index == self._chosen else 3))
            line.setHoverPen(self.pen("diagnosis", 5))
            line.label.fill = pg.mkBrush(QColor(colours.surface))
            line.label.setColor(colours.text)


def _place(line: Any, cut: float) -> None:
    line.setValue(cut)
    line.label.setFormat(quantity(cut))
