"""The commands for lattices, and the switch between the canvas and the heat map."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject

from ..actions import Command
from ..canvas.view import Canvas

if TYPE_CHECKING:
    from ..window import MainWindow
    from .view import LatticeView

_FORM, _CHART = "New lattice", "Covariance"


class Cover(QObject):
    """Lays the heat map over the canvas whenever that gives way to it."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._canvas = window, window.canvas
        self._view: LatticeView | None = None
        window.session.changed.connect(self._follow)
        window.session.opened.connect(self._start_afresh)

    def toggle(self) -> None:
        self._canvas.lattice_as_graph = not self._canvas.lattice_as_graph
        self._canvas.redraw()
        self._canvas.fit()
        self._follow()
        self._canvas.setFocus()
        if self._canvas.lattice_as_graph:
            self._window.session.tell("To go back, choose View ▸ Show ▸ Lattice as a heat map.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._view is not None:
            self._view.resize(self._canvas.size())
        return False

    def _start_afresh(self) -> None:
        self._window.workbench.discard_page(_FORM)
        self._window.workbench.discard_page(_CHART)
        if self._canvas.lattice_as_graph:
            self.toggle()

    def _follow(self) -> None:
        window, canvas = self._window, self._canvas
        if self._view is None:
            if not canvas.covered:
                return
            from .view import LatticeView

            self._view = LatticeView(window.session, window.commands, canvas)
            canvas.installEventFilter(self)
        view = self._view
        if view.isHidden() == canvas.covered:
            focused = canvas.hasFocus()
            view.resize(canvas.size())
            view.setVisible(canvas.covered)
            canvas.setFocusProxy(view.beliefs if canvas.covered else None)  # type: ignore[arg-type]
            canvas.presets.setEnabled(not canvas.covered)
            if focused:
                canvas.setFocus()
        if canvas.covered:
            view.graph.setVisible(canvas.can_draw)
            view.refresh()


def unless_covered(canvas: Canvas, commands: list[Command]) -> list[Command]:
    """The canvas's commands work on cards, of which a heat map has none."""

    def guarded(command: Command) -> Command:
        return replace(
            command, enabled=lambda: not canvas.covered and (not command.enabled or command.enabled())
        )

    return [guarded(command) for command in commands]


def lattice_commands(window: MainWindow) -> list[Command]:
    cover, canvas, session = Cover(window), window.canvas, window.session

    def open_form() -> None:
        from .form import LatticeForm

        form = window.workbench.open_page(_FORM, lambda: LatticeForm(session.jobs, window.file.adopt))
        form.fields["Rows"].selectAll()

    def open_chart() -> None:
        from .covariance import CovariancePage

        window.workbench.open_page(_CHART, lambda: CovariancePage(session))
        # The heat map is square, and needs the height more.
        room = window.workbench.splitter.height()
        window.workbench.splitter.setSizes([3 * room // 5, 2 * room // 5])

    # fmt: off
    return [
        Command("new-lattice", "New lattice…", open_form,
                "Start a grid of cells that pull on their neighbours (an Ising or Potts model)"),
        Command("heat-map", "Lattice as a heat map", cover.toggle,
                "Show a lattice as coloured squares or, unless it is large, as cards",
                enabled=lambda: session.network.lattice and canvas.can_draw, checked=lambda: canvas.covered),
        Command("covariance", "Covariance in a lattice",
                partial(session.jobs.after_import, ".covariance", __package__, open_chart),
                "Chart how far one cell's pull reaches, at several temperatures",
                enabled=lambda: session.network.lattice),
    ]
    # fmt: on
