"""The commands that open the Graph tab."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from .readings import RELATIONS, Relation

if TYPE_CHECKING:
    from ..window import MainWindow

_CAUSAL = ("ancestors", "descendants")


def graph_menu(selected: int) -> list[str]:
    """Keys of the commands that the context menu offers for so many selected nodes."""
    if selected == 1:
        return [f"light-{relation.key}" for relation in RELATIONS]
    return ["trails" if selected == 2 else "factorisation"]


def graph_commands(window: MainWindow) -> list[Command]:
    session, inspector = window.session, window.inspector
    inspector.lit.connect(partial(window.canvas.emphasise, "graph"))

    def show() -> None:
        window.inspector_dock.show()
        inspector.turn_to("Graph")

    def light(relation: Relation) -> None:
        inspector.graph.choose(relation)
        show()

    def show_trails() -> None:
        if len(session.selection) == 2:
            show()
        else:
            session.tell("Select two nodes first: click the title of one, then Ctrl+click the other.")

    def show_factorisation() -> None:
        session.select(())
        show()

    return [
        *(
            Command(
                f"light-{relation.key}",
                relation.title,
                partial(light, relation),
                f"For the selected node, light up {relation.meaning}",
                enabled=lambda: session.node,
                needs=needs.all_of(needs.static, needs.causes if relation.key in _CAUSAL else needs.variable),
            )
            for relation in RELATIONS
        ),
        Command(
            "trails",
            "Trails between two nodes",
            show_trails,
            "See how a finding passes between the two selected nodes, or what blocks it (d-separation)",
            needs=needs.all_of(needs.static, needs.variable),
        ),
        Command(
            "factorisation",
            "Factorisation",
            show_factorisation,
            "The model as a product of its tables, and its size beside the full joint table",
            needs=needs.static,
        ),
    ]
