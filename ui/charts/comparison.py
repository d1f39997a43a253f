"""Paired bars of a node's probabilities before and after the findings. Importing this loads pyqtgraph."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics

from pgmstudio.notation import approximate, percent

from .. import theme
from .plot import Plot

_STATE_HEIGHT = (34, 64)
_AXIS_HEIGHT = 30
_LONGEST_NAME = 110


class ComparisonChart:
    def __init__(self) -> None:
        self.widget = Plot("Chart of probabilities", "Before any finding (prior) against now (posterior).")
        self.widget.show_percentages("bottom")
        self._plot = self.widget.item
        self._plot.invertY(True)
        self._plot.showAxis("right")
        self._plot.getAxis("bottom").setStyle(hideOverlappingLabels=False)
        self._prior, self._posterior = (pg.BarGraphItem(x0=0, y=[0], width=[0], height=0) for _ in range(2))
        self._plot.addItem(self._prior)
        self._plot.addItem(self._posterior)

    def draw(
        self,
        states: Sequence[str],
        prior: Sequence[float] | None,
        posterior: Sequence[float],
        colour: str,
        dimmed: bool,
    ) -> None:
        colours, font, places = theme.colours(), theme.font(12), np.arange(len(states))
        metrics = QFontMetrics(font)
        for bars, values, offset, height, fill in (
            (self._prior, prior or [0.0] * len(states), -0.24, 0.18, QColor(colours.arc)),
            (self._posterior, posterior, 0.1, 0.42, QColor(colour)),
        ):
            brush = QBrush(
                fill, Qt.BrushStyle.Dense4Pattern if approximate(values) else Qt.BrushStyle.SolidPattern
            )
            bars.setOpts(
                y=places + offset, width=np.array(values), height=height, brush=brush, pen=pg.mkPen(None)
            )
            bars.setOpacity(0.35 if dimmed else 1)
        names = [metrics.elidedText(state, Qt.TextElideMode.ElideRight, _LONGEST_NAME) for state in states]
        numbers = [
            f"{percent(now)}%" if now == before else f"{percent(before)} → {percent(now)}%"
            for before, now in zip(prior or posterior, posterior, strict=True)
        ]
        for side, texts in (("left", names), ("right", numbers)):
            axis = self._plot.getAxis(side)
            axis.setTicks([list(enumerate(texts))])
            axis.setWidth(max(map(metrics.horizontalAdvance, texts)) + 12)
            axis.setStyle(tickFont=font, tickLength=0, tickTextOffset=8)
            axis.setPen(None)
            axis.setTextPen(colours.muted if dimmed else colours.text)
        self._plot.setYRange(-0.5, len(states) - 0.5, padding=0)
        least, most = (each * len(states) + _AXIS_HEIGHT for each in _STATE_HEIGHT)
        self.widget.setMinimumHeight(least)
        self.widget.setMaximumHeight(most)
