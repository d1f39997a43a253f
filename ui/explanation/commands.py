"""The commands that explain."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from .influence import ArcWidths

if TYPE_CHECKING:
    from ..window import MainWindow


def explanation_commands(window: MainWindow) -> list[Command]:
    session = window.session
    widths = ArcWidths(session, window.canvas)

    def explain() -> None:
        window.commit_typing()
        if session.node is not None:
            session.set_target(session.node.name)
        window.show_panel("Why").setFocus()

    return [
        Command(
            "explain",
            "Explain why",
            explain,
            "Show how the findings moved the selected node, or else the leading diagnosis",
            enabled=lambda: len(session.network),
            needs=needs.all_of(needs.plain, needs.variable),
        ),
        Command(
            "influence",
            "Strength of influence as arc width",
            widths.toggle,
            "Draw an arc wider the more its parent can shift its child (total variation distance)",
            checked=lambda: widths.on,
            needs=needs.all_of(needs.plain, needs.causes),
        ),
    ]
