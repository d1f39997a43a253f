"""The commands that open the Sensitivity and Tune pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow
    from .tuning import TuningPage


def sensitivity_commands(window: MainWindow) -> list[Command]:
    session, canvas = window.session, window.canvas

    def selected() -> tuple[str | None, tuple[str, ...]]:
        node, row = session.node, canvas.selection.row
        if node is None:
            return session.target, session.target_states
        return node.name, () if row is None else (node.states[row],)

    def rank() -> None:
        from .page import SensitivityPage

        window.commit_typing()
        about = selected()
        window.workbench.open_page("Sensitivity", lambda: SensitivityPage(session, canvas)).subject.ask(
            *about
        )

    def tuning_page() -> TuningPage:
        from .tuning import TuningPage

        window.commit_typing()
        return window.workbench.open_page("Tune", lambda: TuningPage(session))

    def tune() -> None:
        about = selected()
        tuning_page().ask(*about)

    canvas.bar_dragged.connect(lambda name, state, goal: tuning_page().ask(name, (state,), goal))
    return [
        Command(
            "sensitivity",
            "Sensitivity",
            rank,
            "Which entries of the tables matter most to the selected node, or else to the leading diagnosis",
            enabled=lambda: len(session.network),
            needs=needs.tables,
        ),
        Command(
            "tune",
            "Tune a probability…",
            tune,
            "Say what a probability should be, or drag the end of its bar, and see which entry to change",
            enabled=lambda: len(session.network),
            needs=needs.tables,
        ),
    ]
