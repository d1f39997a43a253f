"""The commands for numeric nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow

_MEASURE_TIP = "Type a number for the selected node. It must be continuous, or have intervals (States tab)"
_DISCRETISE_TIP = "Choose a node's intervals on the histogram of its column"


def numeric_commands(window: MainWindow) -> list[Command]:
    session = window.session

    def measure() -> None:
        from .measurement import MeasurementForm

        if session.node is not None:
            form = MeasurementForm(session, session.node, window)
            form.adjustSize()
            form.move(window.canvas.mapToGlobal(window.canvas.rect().center()) - form.rect().center())
            form.show()

    def is_numeric() -> object:
        return session.node and session.node.takes_numbers

    return [
        Command(
            "enter-measurement",
            "Enter a measurement…",
            measure,
            _MEASURE_TIP,
            ("Ctrl+M",),
            enabled=is_numeric,
            needs=needs.variable,
        ),
        Command(
            "discretise",
            "Discretise…",
            lambda: discretise(window),
            _DISCRETISE_TIP,
            needs=needs.states,
        ),
    ]


def discretise(window: MainWindow) -> None:
    """Open the page, which follows the selected node."""

    def show() -> None:
        from .page import DiscretisePage

        window.workbench.open_page("Discretise", lambda: DiscretisePage(window.session))

    window.session.jobs.after_import(".page", __package__, show)
