"""Where commands stand besides the menu bar: the toolbar, the canvas's menu, and the recent models."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QWidget

from . import recent
from .actions import Actions
from .text import literal, menu_text

if TYPE_CHECKING:
    from .window import MainWindow

#: Command keys with their short captions, in groups.
TOOLBAR = (
    {"open": "Open", "examples": "Examples", "save": "Save"},
    {"undo": "Undo", "redo": "Redo"},
    {"add-node": "Add node", "arrange": "Arrange", "fit": "Zoom to fit"},
    {"clear-findings": "Clear findings"},
    {"import-data": "Import data", "sample-cases": "Sample", "fit-tables": "Fit to data"},
)
#: What the window adds to the canvas's menu for a node, where it applies.
NODE_MENU = (
    *("edit-table", "draw-plate", "show-plate", ""),
    *("enter-measurement", "uncertain-finding", "retract-finding", ""),
    *("explain", "add-check", "sensitivity", "tune"),
)
#: The submenus of the canvas's menu, by the first word of a command's key.
_FOLDED = {"align": "Align", "distribute": "Align", "light": "Light up"}


def add_toolbars(window: MainWindow) -> QToolBar:
    """Gives the one for commands."""
    tools, search = window.addToolBar("Toolbar"), window.addToolBar("Search")
    window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
    tools.setMovable(False)
    tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    # A bar of its own, so that in a narrow window the buttons give way and Ctrl+K still has its box.
    search.setMovable(False)
    spacer = QWidget()
    spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    search.addWidget(spacer)
    search.addWidget(window.finder)
    search.setMinimumWidth(search.sizeHint().width())
    return tools


def fill_toolbar(bar: QToolBar, commands: Actions) -> None:
    """Add the groups that it lacks, as far as their commands exist yet."""
    for group in TOOLBAR:
        if not all(key in commands for key in group):
            return
        if commands[next(iter(group))] not in bar.actions():
            for key, caption in group.items():
                commands[key].setIconText(caption)
                bar.addAction(commands[key])
            bar.addSeparator()


def recent_menu(window: MainWindow) -> QMenu:
    menu = QMenu("Open recent", window, toolTipsVisible=True)

    def fill() -> None:
        menu.clear()
        for source in recent.recent_models():
            path = Path(source)
            text = f"{path.name}  ({path.parent.name if path.is_absolute() else 'example'})"
            menu.addAction(menu_text(text), partial(window.file.open, source)).setToolTip(literal(source))
        menu.addSeparator()
        menu.addAction("Clear this list", recent.forget_all)

    menu.aboutToShow.connect(fill)
    return menu


def _context_menu(window: MainWindow, keys: list[str]) -> QMenu:
    """An empty key is a separator, and what makes no sense for the model is left out."""
    menu, commands = QMenu(window, toolTipsVisible=True), window.commands
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    reasons = {command.key: commands.reason(command) for command, _ in commands if command.key in keys}
    submenus = {"": menu}
    for key in keys:
        if not key:
            menu.addSeparator()
        elif not reasons[key]:
            title = _FOLDED.get(key.partition("-")[0], "")
            if title not in submenus:
                submenus[title] = menu.addMenu(title)
            submenus[title].addAction(commands[key])
    return menu


def show_canvas_menu(window: MainWindow, position: QPoint, keys: list[str]) -> None:
    """`keys` are the canvas's own commands, which lead."""
    from .cases.commands import force_menu
    from .graph.commands import graph_menu
    from .learning.commands import learning_menu

    commands, session = window.commands, window.session
    commands.refresh()
    if session.node is not None:
        keys = [*keys, "", *(key for key in NODE_MENU if not key or commands[key].isEnabled())]
    # Rules for learning are worth their room in a node's menu only once there is data to learn from.
    if session.node is None or session.data is not None:
        keys = [*keys, "", *learning_menu(commands)]
    menu = _context_menu(window, [*keys, "", *graph_menu(len(session.selection))])
    if session.node is not None and commands["force-state"].isEnabled():
        before = commands["enter-measurement" if session.node.takes_numbers else "uncertain-finding"]
        menu.insertMenu(before, force_menu(window, session.node, menu))
    menu.popup(position)
