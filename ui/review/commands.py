"""The command that holds the graph against the data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow


def review_commands(window: MainWindow) -> list[Command]:
    def show() -> None:
        from .page import ReviewPage

        window.commit_typing()
        window.workbench.open_page("Review", lambda: ReviewPage(window))

    tip = "See which arcs the data support, and which they would add, remove or reverse"
    return [Command("review-graph", "Re&view the graph…", "Data", show, tip, group=70, needs=needs.learnable)]
