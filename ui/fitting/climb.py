"""The live curve of EM's objective, with a line for each start."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ..jobs import Jobs
from ..text import label

if TYPE_CHECKING:
    from ..charts.plot import Plot

_REDRAW_MS = 150
_UI = __name__.rsplit(".", 2)[0]


def _worth_seeing(best: list[float], ends: list[float]) -> tuple[float, float]:
    """The best start's climb, and the ends near it. Random tables start so low that all else looks flat."""
    top = best[-1]
    low = best[1] if len(best) > 3 else best[0]
    depth = top - low if math.isfinite(low) and low < top else 1
    return min([top - depth, *(end for end in ends if top - end < 3 * depth)]), top


class Climb(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.caption = label(kind="muted", wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.plot: Plot | None = None
        #: The start, the iteration and the objective. The job's thread appends to it.
        self._points: list[tuple[int, int, float]] = []
        self._drawn = 0
        self._layout = QVBoxLayout(self)
        self._layout.addWidget(self.caption)
        self._timer = QTimer(self, interval=_REDRAW_MS)
        self._timer.timeout.connect(self._draw)

    @property
    def has_points(self) -> bool:
        return bool(self._points)

    def begin(self) -> Callable[[int, int, float], None]:
        """What a new fit calls at each iteration. One that was stopped keeps writing to its own list."""
        points: list[tuple[int, int, float]] = []
        self._points, self._drawn = points, 0
        self.caption.setText("Counting the cases…")
        if self.plot is not None:
            self.plot.hide()
        return lambda *point: points.append(point)

    def watch(self, running: bool) -> None:
        if running and not self._timer.isActive():
            self._timer.start()
        elif not running:
            self._timer.stop()
        self._draw()

    def _draw(self) -> None:
        if len(self._points) != self._drawn and self.isVisible():
            self._jobs.after_import(".charts.plot", _UI, self._plot_points)

    def _plot_points(self) -> None:
        if not (points := self._points[:]):
            return
        self._drawn = len(points)
        starts: dict[int, list[float]] = {}
        for start, _, objective in points:
            starts.setdefault(start, []).append(objective)
        plot = self._loaded_plot()
        plot.clear()
        best = max(starts.values(), key=lambda trace: trace[-1])
        for trace in sorted(starts.values(), key=lambda trace: trace is best):
            plot.line(range(len(trace)), trace, "accent" if trace is best else "arc", points=len(trace) < 40)
        plot.item.setYRange(*_worth_seeing(best, [trace[-1] for trace in starts.values()]))
        step = max(map(len, starts.values())) // 8 + 1
        plot.item.getAxis("bottom").setTickSpacing(step, step)
        plot.show()
        tries = f" The best of {len(starts)} starts is in colour." if len(starts) > 1 else ""
        self.caption.setText(f"The data has gaps, so the fit improves step by step (EM).{tries}")

    def _loaded_plot(self) -> Plot:
        if self.plot is None:
            from ..charts.plot import Plot

            tip = "EM's objective: the log-likelihood plus the prior's part. It never falls."
            self.plot = Plot("Likelihood curve", tip, "Iteration", "Log-likelihood + prior")
            self._layout.addWidget(self.plot, 1)
        return self.plot
