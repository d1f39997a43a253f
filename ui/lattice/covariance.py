"""The page that charts the covariance of two cells against their distance, at several temperatures."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

import pgmstudio as pgm
from pgmstudio.analysis.plots.covariance import covariances
from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.model import Floats, Network
from pgmstudio.model.document import Change
from pgmstudio.model.lattices import at_temperature, lattice_of
from pgmstudio.progress import Progress

from ..charts.plot import Plot
from ..controls import lay_out_page
from ..session import Session
from ..text import label

#: The colour of the line at each multiple of the critical temperature. The present one is added.
_OTHERS = {0.7: "accent", 1.0: "success", 1.5: "warning", 2.5: "error"}
_LANE = "covariance"


class CovariancePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.plot = Plot("Covariance", "Covariance of two cells in a row", "Distance, in cells", "Covariance")
        self.remark = label(kind="muted", wrap=True)
        #: By temperature, with the present one last.
        self.curves: list[tuple[float, Floats]] = []
        lay_out_page(self, self.remark, (self.plot, 1))
        session.changed.connect(lambda change: self._start() if change & Change.MODEL else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._start()

    def _start(self) -> None:
        jobs, net = self._session.jobs, self._session.network
        jobs.cancel(_LANE)
        self.plot.clear()
        if self.isVisible() and net.lattice is None:
            self.remark.setText("This model is no longer a lattice. Undo brings it back.")
        elif self.isVisible():
            self.remark.setText("Working…")
            jobs.submit(
                _LANE, lambda progress: _curves(net, progress), self._show, self._fail, "Charting", True
            )

    def _show(self, curves: list[tuple[float, Floats]]) -> None:
        self.curves = curves
        self.remark.setText(
            "Exact, without findings, along the middle row. Warmth makes distant cells independent."
        )
        for (temperature, curve), colour in zip(curves, [*_OTHERS.values(), "text"], strict=True):
            now = colour == "text"
            name = f"T = {temperature:.3g}" + (" (now)" if now else "")
            self.plot.line(range(len(curve)), curve, colour, name, dashed=now, points=True)
        reach = len(curves[0][1]) - 1
        self.plot.item.getAxis("bottom").setTickSpacing(levels=[(reach // 20 + 1, 0)])
        # With room for the legend beside the lines.
        self.plot.item.setXRange(0, 1.2 * max(reach, 1))

    def _fail(self, error: StudioError) -> None:
        too_large = "The chart is exact, and this lattice is too large for that. Try one of 16 × 16 or less."
        self.remark.setText(too_large if isinstance(error, TooLarge) else str(error))


def _curves(net: Network, progress: Progress) -> list[tuple[float, Floats]]:
    grid, engine = lattice_of(net), pgm.compile(net, progress=progress)
    temperatures = [*(share * grid.critical_temperature for share in _OTHERS), grid.temperature]
    return [
        (each, covariances(engine.for_network(at_temperature(net, each), progress), progress))
        for each in temperatures
    ]
