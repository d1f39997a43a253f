"""The page of gestures and keys. The keys come from the commands, so that it cannot go out of date."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTextBrowser, QWidget

from .actions import Actions
from .dialogs import fit_to_screen
from .menu_bar import MENUS, PLACES

GESTURES = {
    "Click a state": "Enter the finding. Click again to retract it",
    "Shift+click a state": "Rule it out",
    "Drag the end of a bar": "Find the entries that would give that probability",
    "Alt+click a state": "Force the node to it (an intervention)",
    "Rest the pointer on a state": "Preview that finding on every node",
    "Double-click the canvas": "Add a node",
    "Drag a node's handle": "Draw an arc or a link or, onto empty canvas, add a joined node",
    "Drag an arc's end": "Reconnect it",
    "Drag on the canvas": "Select several nodes",
    "Wheel or pinch": "Zoom",
    "Space+drag": "Pan",
    "Escape": "Cancel the gesture",
}
#: Keys that the canvas takes itself, and so are in no menu.
CANVAS_KEYS = {
    "Tab, Shift+Tab": "Select the next or the previous node",
    "Ctrl+arrows": "Select the nearest node in that direction",
    "Ctrl+Shift+arrows": "Add that node to the selection",
    "Arrows": "Move the selection; with Shift, by one pixel",
    "1 to 9": "Enter the node's first to ninth state as a finding, or retract it",
    "Enter, then ↑ ↓": "Go through the node's states, previewing each. Escape leaves them",
    "Enter on a state": "Enter the finding, or retract it",
    "Shift+Enter on a state": "Rule it out",
    "Alt+Enter on a state": "Force the node to it",
    "A, arrows, Enter": "Draw an arc from the selected node",
    "Shift+Enter in a note": "Start a new line",
}


def show_help(window: QWidget, actions: Actions) -> None:
    rows = [_section("Gestures", GESTURES.items()), _section("Keys on the canvas", CANVAS_KEYS.items())]
    for menu in (title.replace("&", "") for title in MENUS):
        keys = [
            (action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), actions.words(command)[1])
            for command, action in actions
            if command.shortcuts and PLACES[command.key][0] == menu and not actions.reason(command)
        ]
        if keys:
            rows.append(_section(menu, keys))
    page = QTextBrowser(window)
    page.setWindowFlag(Qt.WindowType.Window)
    page.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page.setWindowTitle("Gestures and keys")
    page.addAction("Close", QKeySequence("Escape"), page.close)
    page.document().setDocumentMargin(16)
    page.setHtml(f"<table cellpadding=3>{''.join(rows)}</table>")
    fit_to_screen(page, QSize(720, 660), window)
    page.show()


def _section(title: str, rows: Iterable[tuple[str, str]]) -> str:
    cells = (
        f"<tr><td nowrap><b>{escape(how)}</b>&emsp;</td><td>{escape(what)}</td></tr>" for how, what in rows
    )
    return f"<tr><td colspan=2><h3>{title}</h3></td></tr>{''.join(cells)}<tr><td></td></tr>"
