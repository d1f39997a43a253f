"""The commands that open the Structure page and the comparison of methods."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow

MORAL, FACTORS, TREE = "Moral graph", "Factor graph", "Junction tree"
VIEWS = {
    MORAL: "Links between every two nodes that share a table",
    FACTORS: "Each table as a square, linked to its nodes",
    TREE: "The groups of nodes (cliques) that exact probabilities need, and which arcs make them large",
}


def structure_commands(window: MainWindow) -> list[Command]:
    session = window.session

    def show(view: str) -> None:
        from .page import StructurePage

        window.commit_typing()
        window.workbench.open_page("Structure", lambda: StructurePage(session, window.canvas)).choose(view)

    def compare() -> None:
        from ..race.page import RacePage

        window.commit_typing()
        window.workbench.open_page("Compare methods", lambda: RacePage(session)).start()

    command = partial(Command, enabled=lambda: len(session.network))
    return [
        *(
            command(
                view.lower().replace(" ", "-"),
                view,
                partial(show, view),
                tip,
                needs=needs.plain if view == TREE else needs.static,
            )
            for view, tip in VIEWS.items()
        ),
        command(
            "compare-methods",
            "Compare methods",
            compare,
            "Run every method on this model and these findings, and plot time against error",
            needs=needs.plain,
        ),
    ]
