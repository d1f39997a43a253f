"""The commands that draw, show and unroll plates."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from pgmstudio.errors import StudioError
from pgmstudio.model import edits
from pgmstudio.model.edits.spreads import spread_from_parent
from pgmstudio.notation import counted

from ..actions import Command
from ..session import Session

if TYPE_CHECKING:
    from ..window import MainWindow
    from .page import PlatePage

_TITLE = "Plate"
_FIRST_COUNT = 10


def _plated(session: Session) -> str:
    return "" if session.network.plates else "Draw a plate round some nodes first (Network ▸ Add other)."


def _drawable(session: Session) -> str:
    if session.network.undirected or session.network.temporal:
        return "Not for an undirected model, or one that changes over time."
    return "" if session.selection else "Select the nodes that repeat."


def _measurement(session: Session) -> str:
    return "" if session.node and session.node.continuous else "Select one continuous node."


def plate_commands(window: MainWindow) -> list[Command]:
    session = window.session

    def show(then: Callable[[PlatePage], object] = id) -> None:
        def open_page() -> None:
            from .page import PlatePage

            if session.network.plates:
                window.notices.dismiss(_TITLE)
                then(window.workbench.open_page(_TITLE, lambda: PlatePage(window)))

        window.commit_typing()
        session.jobs.after_import(".page", __package__, open_page)

    def draw() -> None:
        window.commit_typing()
        network, chosen = session.network, session.selection
        touched = [plate for plate in network.plates if set(plate.nodes) & set(chosen)]
        if len(touched) > 1:
            raise StudioError("The selected nodes are in different plates. Remove one of them first.")
        if touched:
            name, nodes = touched[0].name, tuple(dict.fromkeys((*touched[0].nodes, *chosen)))
            session.edit("widen plate", lambda net: edits.update_plate(net, name, nodes=nodes))
        else:
            name = edits.unused_name("Items", [plate.name for plate in network.plates])
            session.edit("draw plate", lambda net: edits.add_plate(net, name, chosen, _FIRST_COUNT))
        show(lambda page: page.binding.begin(name))

    def take_spread() -> None:
        window.commit_typing()
        session.edit("take spread from parent", lambda net: spread_from_parent(net, session.selection[0]))

    def introduce() -> None:
        page = window.workbench.pages.get(_TITLE)
        if page is not None and window.workbench.indexOf(page) >= 0:
            window.workbench.close_page(page)
        window.notices.dismiss(_TITLE)
        if plates := session.network.plates:
            text = f"The plate “{plates[0].name}” repeats its nodes for {counted(plates[0].count, 'item')}."
            window.notices.show(_TITLE, "info", text, {"Show the items": show})

    session.opened.connect(introduce)
    return [
        Command("draw-plate", "Draw a plate round the selection", draw,
                "Let these nodes repeat for many patients, studies or sites, or add them to the plate that "
                "one of them is in", ("Shift+P",), scope=window.canvas, needs=_drawable),
        Command("spread-from-parent", "Take the spread from a parent", take_spread,
                "Make this node's standard deviation the number that its numeric parent's state stands for",
                needs=_measurement),
        Command("show-plate", "Plate's items", show,
                "Bind a plate to rows, and see each item (a forest plot) and their total",
                needs=_plated),
    ]  # fmt: skip
