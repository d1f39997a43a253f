"""The commands for interventions and saved cases."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from pgmstudio.model import Do, Node

from .. import needs
from ..actions import Command
from ..canvas.editing import FORCE
from ..text import literal, menu_text
from .panel import CasesPanel

if TYPE_CHECKING:
    from ..window import MainWindow

_FORCE_TIP = "Set the node from outside, as a treatment or repair does. Its causes do not move: do(X = x)"


def case_commands(window: MainWindow) -> list[Command]:
    session = window.session

    def force() -> None:
        if session.node is not None:
            menu = force_menu(window, session.node)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            canvas = window.canvas
            canvas.bring_into_view(canvas.drawing.part([session.node.name]).bounds)
            menu.popup(canvas.mapToGlobal(canvas.header_point(session.node.name)))
            menu.setActiveAction(menu.actions()[0])

    def save() -> None:
        panel = window.show_panel("Cases")
        assert isinstance(panel, CasesPanel)
        panel.name.setFocus()

    return [
        Command("force-state", "Force to a state (intervention)…", force, _FORCE_TIP,
                ("Ctrl+Shift+D",), enabled=lambda: session.node, needs=needs.causes),
        Command("save-case", "Save findings as a case…", save,
                "Keep the present findings under a name, in the model's file", ("Ctrl+Shift+K",),
                enabled=lambda: session.findings),
        Command("compare-cases", "Compare cases", partial(compare, window),
                "Show saved cases side by side", enabled=lambda: session.network.cases,
                needs=needs.static),
    ]  # fmt: skip


def cases_panel(window: MainWindow) -> CasesPanel:
    return CasesPanel(window.session, partial(compare, window))


def compare(window: MainWindow) -> None:
    from .page import ComparePage

    window.workbench.open_page("Compare cases", lambda: ComparePage(window.session))


def force_menu(window: MainWindow, node: Node, parent: QMenu | None = None) -> QMenu:
    """The node's states. Choosing the one that it is forced to lets it go."""
    menu = QMenu("Force to (intervention)", parent or window, toolTipsVisible=True)
    menu.menuAction().setToolTip(literal(f"{_FORCE_TIP}. Or Alt+click a state"))
    if node.continuous:
        type_value = partial(window.canvas.editing.type_value, node.name, forced=True)
        menu.addAction("Force to a value…", lambda: type_value()).setToolTip(literal(_FORCE_TIP))
    for row, state in enumerate(node.states):
        force = partial(window.canvas.editing.click_state, node.name, row, FORCE)
        action = menu.addAction(menu_text(f"Force to {node.state_label(state)}"), force)
        action.setToolTip(literal(_FORCE_TIP))
        action.setCheckable(True)
        action.setChecked(window.session.findings.get(node.name) == Do(state))
    return menu
