"""A continuous node's fitted curves over the histogram of its data. Importing this loads pyqtgraph."""

from itertools import cycle

import numpy as np
import pyqtgraph as pg

from pgmstudio.learning.continuous.results import ContinuousFit

from .. import theme
from ..charts.plot import Plot

_COLOURS = ("diagnosis", "success", "warning", "text")
_TIP = "Bars: the data. Solid line: the fitted distribution (mixture). Dashed lines: its groups."


class MixturePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Fit over the histogram", _TIP)
        self.bars = pg.BarGraphItem(x0=[], x1=[], height=[])
        self.bars.setOpacity(0.45)
        self.legend.setColumnCount(2)
        self.setMinimumWidth(170)
        self.legend.setOffset((1, 1))
        self.themed.connect(self._recolour)
        self._recolour()

    def show_fit(self, fit: ContinuousFit) -> None:
        node, (heights, edges) = fit.network[fit.name], fit.histogram()
        margin = (edges[-1] - edges[0]) / 12
        points = np.linspace(edges[0] - margin, edges[-1] + margin, 400)
        area = heights.sum() * (edges[1] - edges[0])
        curves = {name: area * curve for name, curve in fit.densities(points).items()}
        whole = sum(curves.values(), np.zeros(len(points)))
        self.clear()
        self.bars.setOpts(x0=edges[:-1], x1=edges[1:], height=heights)
        self.item.addItem(self.bars)
        self.set_labels(f"{node.label} ({node.unit})" if node.unit else node.label, "Cases")
        self.line(points, whole, "accent")
        if 1 < len(curves) <= 3 * len(_COLOURS):
            for (name, curve), colour in zip(curves.items(), cycle(_COLOURS)):
                self.line(
                    points, curve, colour, name[:16] if len(curves) <= len(_COLOURS) else "", dashed=True
                )
        top = max(heights.max(), min(whole.max(), 2 * heights.max()))
        self.item.setRange(xRange=(points[0], points[-1]), yRange=(0, 1.35 * top), padding=0)

    def _recolour(self) -> None:
        self.bars.setOpts(brush=theme.colours().arc, pen=pg.mkPen(None))
