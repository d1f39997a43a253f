"""From a spreadsheet to a network, in one step."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint

from pgmstudio.model import Network
from pgmstudio.progress import Progress, portion

from ..controls import button
from ..data.path import LEARN
from ..origin import Origin

if TYPE_CHECKING:
    from pgmstudio.data import Data
    from pgmstudio.learning.structure.preparation import Prepared

    from ..window import MainWindow
    from .page import LearnPage


def learn_page(window: MainWindow) -> LearnPage:
    from .page import LearnPage

    bench = window.workbench
    is_new = not isinstance(bench.currentWidget(), LearnPage)
    page = bench.open_page(LEARN, lambda: LearnPage(window))
    # The work is done on the canvas as much as on the page, so even a small screen gives it half.
    if is_new and bench.height() > (half := bench.splitter.height() // 2):
        bench.splitter.setSizes([half, half])
    return page


def choose_data(window: MainWindow) -> None:
    window.data_desk.choose("New model from data", partial(network_from, window))


def network_from(window: MainWindow, data: Data) -> None:
    """If the data cannot be read, the open work stays."""

    def read(progress: Progress) -> tuple[Prepared, Network]:
        from pgmstudio.data import Dataset
        from pgmstudio.graph.layout import arrange
        from pgmstudio.learning.structure.preparation import prepare

        import_module(".page", __package__)
        dataset = Dataset.of(data, progress=portion(progress, 0, 0.7))
        prepared = prepare(dataset, progress=portion(progress, 0.7, 1))
        return prepared, arrange(prepared.network)

    def begin(prepared: Prepared, nodes: Network) -> None:
        window.file.replace(nodes, Origin(Network()))
        window.data_desk.adopt(prepared.dataset, {})
        learn_page(window).begin(prepared)

    window.session.jobs.submit(
        "open",
        read,
        lambda result: window.file.before_losing_work(partial(begin, *result)),
        label="Reading the data",
        stoppable=True,
    )


class Invitation(QObject):
    """The button on an empty canvas. It takes the open cases, if a file was dropped or imported."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session, self._canvas = window, window.session, window.canvas
        tip = "Learn the nodes, arcs and tables from a spreadsheet of cases"
        self._button = button("New model from data…", tip, self._accept, "primary")
        self._button.setParent(self._canvas)
        self._canvas.installEventFilter(self)
        for signal in (self._session.changed, self._session.data_changed, self._session.jobs.changed):
            signal.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._refresh()
        return False

    def _refresh(self) -> None:
        session, canvas = self._session, self._canvas
        opening = any(job.lane == "open" for job in session.jobs.active)
        if session.network.undirected or canvas.drawing.boxes or opening:
            self._button.hide()
            return
        self._button.setText("New model from this data" if session.data else "New model from data…")
        self._button.adjustSize()
        below_first_steps = canvas.clear_area().center().toPoint() + QPoint(0, 48)
        self._button.move(below_first_steps - self._button.rect().center())
        self._button.show()

    def _accept(self) -> None:
        if self._session.data is None:
            choose_data(self._window)
        else:
            network_from(self._window, self._session.data)
