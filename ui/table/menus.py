"""The commands of the table editor, with their keys, buttons and menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton

from .. import theme
from ..text import describe, literal, menu_text
from .cases import LOCK_TIP
from .operations import Operations
from .painting import Header
from .view import TableView

Run = Callable[[], object]

_CONTEXT_MENU = (
    ("copy", "copy table", "paste"),
    ("counts", "raise", "lower"),
    ("fill down", "uniform"),
    ("remainder", "normalise", "discard"),
    ("review", "review all", "lock"),
    ("filter", "parent left", "parent right"),
)


class Menus:
    def __init__(
        self,
        view: TableView,
        operations: Operations,
        perform: Callable[[Run], None],
        set_filters: Callable[[dict[str, str]], None],
    ) -> None:
        """`perform` runs a command, and shows its error."""
        self._view, self._grid, self._operations = view, view.grid, operations
        self._perform, self._set_filters = perform, set_filters
        self.actions: dict[str, QAction] = {}
        #: The menu that was last opened.
        self.menu = QMenu(view)
        add, do = self._add, operations
        add("copy", "Copy", "Ctrl+C", do.copy, "Copy the selected cells, with all their digits")
        add(
            "copy table", "Copy table with headings", "Ctrl+Shift+C", do.copy_table, "Copy every row in sight"
        )
        add("paste", "Paste", "Ctrl+V", do.paste, "Paste cells from a spreadsheet")
        add("fill down", "Fill down", "Ctrl+D", do.fill_down, "Repeat the first selected row")
        add("uniform", "Make uniform", "U", do.make_uniform, "Equal shares in the selected rows")
        counts = partial(view.open_cell, counting=True)
        add("counts", "Type counts…", "C", counts, "How many cases had each state in this row")
        for key, arrow, change in (("raise", "Up", 0.01), ("lower", "Down", -0.01)):
            tip = "The other states give way in proportion"
            add(key, f"{key.title()} by one point", f"Alt+{arrow}", partial(do.step, change), tip)
        add("remainder", "Fill remainder", "=", do.fill_remainder, "Give one state what the others leave")
        add(
            "normalise",
            "Normalise",
            "N",
            do.normalise,
            "Scale the numbers to 100%, keeping their proportions",
        )
        add("discard", "Discard", "Del", do.discard, "Go back to the numbers that are in use")
        add("review", "Mark selected rows reviewed", "R", do.review_selected, "Accept these rows as they are")
        add("review all", "Mark all reviewed", "Shift+R", do.review_all, "Accept every row as it is")
        add("lock", "Lock against fitting", "L", do.toggle_lock, LOCK_TIP)
        self.actions["lock"].setCheckable(True)
        add("filter", "Filter rows…", "F", self._offer_filters, "Filter rows by the state of a parent")
        for side, step in (("left", -1), ("right", 1)):
            tip = "Reorder the parents, which changes no probability"
            add(
                f"parent {side}",
                f"Move parent {side}",
                f"Alt+{side.title()}",
                partial(self._shift, step),
                tip,
            )
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(lambda at: self._offer_all(view.viewport().mapToGlobal(at)))
        for header in (view.header, view.frozen.header):
            header.sectionClicked.connect(partial(self._offer_parent, header))
            header.sectionMoved.connect(partial(self._queue_drag, header))

        self.buttons = {
            "filter": self._button("filter-outline", "Filter rows…", self.actions["filter"].trigger),
            "more": self._button("dots-horizontal", "All table commands", self._offer_more),
        }
        self.buttons["filter"].setToolTip(self.actions["filter"].toolTip())

    def _add(self, key: str, text: str, keys: str, run: Run, tip: str) -> None:
        action = self.actions[key] = QAction(text, self._view)
        action.setShortcut(QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setShortcutVisibleInContextMenu(True)
        action.setToolTip(
            literal(f"{tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        )
        action.triggered.connect(lambda: self._perform(run))
        self._view.addAction(action)

    def _button(self, icon: str, name: str, run: Run) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setIcon(theme.icon(icon))
        describe(button, name, name)
        button.clicked.connect(lambda: run())
        return button

    def _new_menu(self) -> QMenu:
        self.menu.deleteLater()
        self.menu = QMenu(self._view, toolTipsVisible=True)
        return self.menu

    def _below(self, key: str) -> QPoint:
        return self.buttons[key].mapToGlobal(self.buttons[key].rect().bottomLeft())

    def _offer_more(self) -> None:
        self._offer_all(self._below("more"))

    def _offer_all(self, at: QPoint) -> None:
        menu = self._new_menu()
        for group in _CONTEXT_MENU if self._grid.parents else _CONTEXT_MENU[:-1]:
            menu.addActions([self.actions[key] for key in group])
            menu.addSeparator()
        menu.popup(at)

    def _offer_filters(self) -> None:
        if not self._grid.parents:
            return
        menu = self._new_menu()
        for axis, parent in enumerate(self._grid.parents):
            self._add_states(menu.addMenu(menu_text(parent.label)), axis)
        menu.addSeparator()
        menu.addAction("Show all rows", lambda: self._set_filters({})).setEnabled(bool(self._grid.filters))
        menu.popup(self._below("filter"))

    def _offer_parent(self, header: Header, axis: int) -> None:
        if axis >= len(self._grid.parents):
            return
        menu = self._new_menu()
        self._view.go_to(self._view.place[0], axis)
        self._add_states(menu, axis)
        menu.addSeparator()
        menu.addActions([self.actions["parent left"], self.actions["parent right"]])
        menu.popup(header.mapToGlobal(QPoint(header.sectionViewportPosition(axis), header.height())))

    def _add_states(self, menu: QMenu, axis: int) -> None:
        parent, filters = self._grid.parents[axis], self._grid.filters
        others = {name: state for name, state in filters.items() if name != parent.name}
        choices = [
            (f"Only {menu_text(parent.state_label(state))}", {**others, parent.name: state})
            for state in parent.states
        ]
        for text, chosen in (("Any state", others), *choices):
            action = menu.addAction(text, partial(self._set_filters, chosen))
            action.setCheckable(True)
            action.setChecked(chosen == filters)

    def _shift(self, step: int) -> None:
        column = self._view.place[1]
        self._operations.move_parent(column, column + step)

    def _queue_drag(self, header: Header, column: int, _from: int, to: int) -> None:
        """The header is not done with the drag when it reports it."""
        QTimer.singleShot(0, header, partial(self._dragged, header, column, to))

    def _dragged(self, header: Header, column: int, to: int) -> None:
        """The header goes back to its order, and the table takes the new one."""
        if header.visualIndex(column) != column and to != column:
            header.moveSection(header.visualIndex(column), column)
            self._perform(lambda: self._operations.move_parent(column, to))
