"""The commands for continuous nodes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from pgmstudio.model import Network, edits

from .. import needs
from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow

_STATELESS = needs.directed("all its variables have states")


# fmt: off
def gaussian_commands(window: MainWindow) -> list[Command]:
    session = window.session

    def convert(label: str, edit: Callable[[Network, str, edits.Priors], Network]) -> None:
        window.commit_typing()
        if (node := session.node) is not None:
            session.with_priors(lambda priors: session.edit(label, lambda net: edit(net, node.name, priors)))

    return [
        Command("add-measurement", "Add measurement node",
                lambda: window.canvas.editing.add_node(()),
                "Add a node that has a value in place of states (continuous, Gaussian)",
                needs=_STATELESS),
        Command("make-continuous", "Make continuous",
                lambda: convert("make continuous", edits.make_continuous),
                "Give the selected node a value in place of its states",
                enabled=lambda: session.node and not session.node.continuous, needs=_STATELESS),
        Command("make-discrete", "Make discrete",
                lambda: convert("make discrete", edits.make_discrete),
                "Cut the selected node's value into three intervals, which the States tab can change",
                enabled=lambda: session.node and session.node.continuous),
    ]
# fmt: on
