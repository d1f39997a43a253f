"""The Chart tab's plot for a continuous node: its density before any finding, and now."""

import numpy as np
from PySide6.QtGui import QColor

from pgmstudio.analysis.plots.density import Density, axis
from pgmstudio.model import Node

from .. import theme
from ..charts.plot import Plot


class DensityChart(Plot):
    def __init__(self) -> None:
        super().__init__("Density", "Where the value may lie. The area under a stretch is its probability.")
        self.item.hideAxis("left")
        self.setMinimumHeight(110)

    def draw(self, node: Node, prior: Density | None, now: Density, colour: str, dimmed: bool) -> None:
        """`colour` names a field of `theme.Colours`."""
        shown = [now] if prior is None else [prior, now]
        top = max(each.peak for each in shown) or 1.0
        self.clear()
        self.set_labels(f"{node.label} ({node.unit})" if node.unit else node.label, "")
        fill = QColor(getattr(theme.colours(), colour))
        fill.setAlphaF(0.25 if now.exact else 0.1)
        for density in shown:
            style, dashed = (colour, False) if density is now else ("muted", True)
            lines = [self.line(*density.curve, style, dashed=dashed)] if density.peak else []
            if lines and density is now:
                lines[0].setFillLevel(0)
                lines[0].setFillBrush(fill)
            if density.spikes:
                heights = [(0, top * share, np.nan) for _, share in density.spikes]
                values = np.repeat([value for value, _ in density.spikes], 3)
                lines.append(self.line(values, np.ravel(heights), style, dashed=dashed))
            for line in lines:
                line.setOpacity(0.3 if dimmed else 1)
        self.item.setRange(xRange=axis(*shown), yRange=(0, 1.05 * top), padding=0)
