"""The themed, still plot that every chart builds on.

Importing this loads pyqtgraph, so a page with a chart is opened through `Jobs.after_import`.
"""

import math
from html import escape

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QFrame

from .. import theme
from ..controls import down
from ..text import describe


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def tickStrings(self, values: list[float], scale: float, spacing: float | None) -> list[str]:
        """“-1,420,000” and “-1,420,500”, where pyqtgraph would write “-1.42e+06” twice."""
        if self.logMode or not spacing or spacing < 1e-6 or any(abs(value) >= 1e12 for value in values):
            return list(super().tickStrings(values, scale, spacing))
        places = max(0, math.ceil(-math.log10(spacing))) + 1
        return [f"{value:z,.{places}f}".rstrip("0").rstrip(".") for value in values]


class Plot(QFrame):
    """Axes, a legend and lines follow the theme by themselves. Other items are added to `item`."""

    #: The theme changed, so items that were added to `item` need their colours again.
    themed = Signal()

    def __init__(self, name: str, tip: str, x_label: str = "", y_label: str = "") -> None:
        super().__init__()
        describe(self, name, tip)
        self.view = pg.PlotWidget(
            enableMenu=False, axisItems={side: _Axis(side) for side in ("bottom", "left")}
        )
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setAccessibleName(name)
        #: pyqtgraph's PlotItem.
        self.item = self.view.getPlotItem()
        self.item.setMouseEnabled(False, False)
        self.item.hideButtons()
        # Room for the upper half of the highest tick's label.
        self.item.layout.setContentsMargins(1, 7, 1, 1)
        self.legend = self.item.addLegend(offset=(-10, 6))
        self._labels = {"bottom": x_label, "left": y_label}
        self._lines: list[tuple[pg.PlotDataItem, str, bool]] = []
        down(self.view, on=self)
        self._restyle()

    def set_labels(self, x_label: str, y_label: str) -> None:
        self._labels = {"bottom": x_label, "left": y_label}
        self._restyle()

    def show_percentages(self, side: str) -> None:
        """Make the "bottom" or the "left" axis run from 0 to 1, written as 0% to 100%."""
        self.item.getAxis(side).setTicks([[(step / 4, f"{25 * step}%") for step in range(5)]])
        self.item.setRange(**{"xRange" if side == "bottom" else "yRange": (0, 1)}, padding=0.02)

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = "accent",
        name: str = "",
        *,
        dashed: bool = False,
        points: bool = False,
    ) -> pg.PlotDataItem:
        """`colour` names a field of `theme.Colours`. A line with a `name` is in the legend."""
        x, y = np.asarray(x, float), np.asarray(y, float)
        marks = {"symbol": "o", "symbolSize": 6, "symbolPen": None} if points else {}
        line = self.item.plot(x, y, name=escape(name) or None, antialias=True, connect="finite", **marks)
        self._lines.append((line, colour, dashed))
        self._colour(line, colour, dashed)
        return line

    def pen(self, colour: str, width: int = 1) -> QPen:
        """pyqtgraph counts a pen's width in the screen's own pixels, which halves it at double scale."""
        made: QPen = pg.mkPen(getattr(theme.colours(), colour), width=width * self.devicePixelRatioF())
        return made

    def clear(self) -> None:
        self._lines.clear()
        self.item.clear()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._restyle()
            self.themed.emit()
        super().changeEvent(event)

    def _restyle(self) -> None:
        colours = theme.colours()
        self.view.setBackground(colours.surface)
        self.legend.setLabelTextColor(colours.text)
        for _, caption in self.legend.items:
            caption.setText(caption.text, color=colours.text)
        for side, text in self._labels.items():
            axis = self.item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=theme.font(11), tickLength=4, textFillLimits=[(0, 0.5)])
            axis.setPen(self.pen("border"))
            axis.setTextPen(colours.muted)
            axis.setLabel(escape(text), **{"color": colours.muted, "font-size": "12px"})
        for entry in self._lines:
            self._colour(*entry)

    def _colour(self, line: pg.PlotDataItem, colour: str, dashed: bool) -> None:
        pen = self.pen(colour, 1 if dashed else 2)
        pen.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        line.setPen(pen)
        line.setSymbolBrush(pen.color())
