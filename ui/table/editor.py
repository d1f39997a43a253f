"""The editor of a plain table: a row for each combination of the parents' states."""

import numpy as np
from PySide6.QtCore import QMargins, Qt
from PySide6.QtWidgets import QHBoxLayout

from pgmstudio.errors import StudioError
from pgmstudio.learning import is_locked
from pgmstudio.model import Node, entry
from pgmstudio.notation import counted, listed

from ..controls import button
from ..panels.page import Line, Page
from ..session import Session
from ..text import label
from .cases import counts_reading
from .dragging import BarDrag
from .menus import Menus, Run
from .notices import DraftNotice, ReviewNotice
from .operations import Operations
from .view import TableView

HINT = "Type 20%, 0.2, 1 in 5 or 12 of 80. Drag a bar, or paste a block."
DRAGGING = "The other states give way. Shift for fine steps, Escape to cancel."


class TableEditor(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, margins=QMargins())
        self.view = TableView()
        self._grid = self.view.grid
        self._operations = Operations(session, self.view)
        self.menus = Menus(self.view, self._operations, self._perform, self.set_filters)
        actions = self.menus.actions
        self.filter_text = Line("muted")
        self.summary = Line("muted", Qt.TextElideMode.ElideLeft)
        self.show_all = button("Show all rows", "Take the filter off", lambda: self.set_filters({}))
        #: The parents' states of the current row, for when they are too many to stay in sight.
        self.given = Line("muted")
        self.hint = label(HINT, "muted", wrap=True)
        self.draft = DraftNotice(actions["remainder"], actions["normalise"], actions["discard"])
        self.review = ReviewNotice(actions["review all"])
        self._arrange()

        self.view.entered_number.connect(self._operations.enter)
        self.view.entered_counts.connect(self._operations.enter_counts)
        self.drag = BarDrag(self.view)
        self.drag.dropped.connect(self._operations.set_row)
        self.drag.moving.connect(lambda moving: self.hint.setText(DRAGGING if moving else HINT))
        self.view.one_read.connect(self.hint.setText)
        self.view.refused.connect(self._refuse)
        self.view.remainder_wanted.connect(actions["remainder"].trigger)
        self.view.typing_changed.connect(self._show_reading)
        self.view.selectionModel().selectionChanged.connect(self._show_notices)
        self.view.selectionModel().currentChanged.connect(self._show_notices)
        self.view.horizontalScrollBar().rangeChanged.connect(self._show_notices)

    def show_node(self, node: Node | None) -> None:
        """With None, whatever was half typed is dropped."""
        network, grid = self.session.network, self._grid
        if node is not None and grid.has_layout(network, node):
            if node is grid.node and grid.parents == [network[name] for name in node.parents]:
                return
            grid.update(network, node)
        elif node is not None or grid.node is not None:
            same = node is not None and grid.node is not None and node.name == grid.node.name
            self.view.one = self.view.one if same else None
            self._lay_out(node, grid.filters if same else {}, keep_place=same)
            self.hint.setText(HINT)
        self._describe()

    def commit(self) -> None:
        self.view.commit()

    def show_error(self, message: str = "") -> None:
        super().show_error(message)
        self.hint.setVisible(not message)

    def set_filters(self, filters: dict[str, str]) -> None:
        """Show only the rows in which these parents have these states."""
        self.commit()
        self._lay_out(self.session.node, filters, keep_place=True)
        self._describe()
        self.view.setFocus()

    def focus_row(self, row: int, column: int = 0) -> None:
        self.commit()
        if 0 <= row < len(self._grid.numbers):
            if row not in self._grid.rows:
                self.set_filters({})
            self.view.go_to(int(np.searchsorted(self._grid.rows, row)), len(self._grid.parents) + column)
        self.view.setFocus()

    def _arrange(self) -> None:
        tools, filtering = QHBoxLayout(), QHBoxLayout()
        tools.setSpacing(2)
        tools.addWidget(self.summary, 1)
        for tool in self.menus.buttons.values():
            tools.addWidget(tool)
        filtering.addWidget(self.filter_text, 1)
        filtering.addWidget(self.show_all)
        self.body.setSpacing(4)
        self.body.addLayout(tools)
        self.body.addLayout(filtering)
        self.body.addWidget(self.view, 1)
        for widget in (self.given, self.error, self.hint, self.draft, self.review):
            self.body.addWidget(widget)
        self.body.addStretch()

    def _introduce(self, node: Node) -> None:
        parents = listed(self.session.network[name].label for name in node.parents)
        given = f"given {parents}" if parents else "no parents"
        size, locked = counted(node.distribution.free_parameters, "free parameter"), is_locked(node)
        self.menus.actions["lock"].setChecked(locked)
        self.summary.setText(f"{given} · {size}{' · locked' if locked else ''}")

    def _lay_out(self, node: Node | None, filters: dict[str, str], *, keep_place: bool) -> None:
        view, grid = self.view, self._grid
        view.close_cell()
        line, column = view.place
        top, left = view.verticalScrollBar().value(), view.horizontalScrollBar().value()
        given = grid.given(int(grid.rows[line])) if keep_place else {}
        before = self._column_keys()
        grid.lay_out(self.session.network, node, filters)
        if node is None:
            return
        view.fit_columns()
        view.updateGeometry()
        view.updateGeometries()
        new_line, new_column = grid.line_given(given), len(grid.parents)
        if keep_place and before[column] in (keys := self._column_keys()):
            new_column = keys.index(before[column])
        view.verticalScrollBar().setValue(top + new_line - line if keep_place else 0)
        if keep_place:
            view.horizontalScrollBar().setValue(left)
        else:
            view.show_numbers()
        view.go_to(new_line, new_column)

    def _column_keys(self) -> list[tuple[str, str]]:
        parents = [("parent", parent.name) for parent in self._grid.parents]
        return [*parents, *(("state", state) for state in self._grid.states), ("sum", "")]

    def _describe(self) -> None:
        grid = self._grid
        if grid.node is None:
            return
        self._introduce(grid.node)
        only = ", ".join(
            f"{self.session.network[name].label}: {state}" for name, state in grid.filters.items()
        )
        self.filter_text.setText(f"{len(grid.rows):,} of {counted(len(grid.numbers), 'row')} · {only}")
        for widget in (self.filter_text, self.show_all):
            widget.setVisible(bool(grid.filters))
        self.menus.buttons["filter"].setEnabled(bool(grid.parents))
        self.show_error()
        self._show_notices()

    def _show_notices(self) -> None:
        grid = self._grid
        if grid.node is not None:
            self.draft.refresh(grid, self._operations)
            self.review.refresh(grid)
            scrolls = self.view.horizontalScrollBar().maximum() > 0 and not self.view.frozen.covered
            self.given.setVisible(bool(grid.parents) and scrolls)
            if scrolls:
                states = (grid.text(self.view.place[0], axis) for axis in range(len(grid.parents)))
                self.given.setText(f"This row: {', '.join(states)}")

    def _show_reading(self) -> None:
        self.show_error()
        text, states = self.view.half_typed, self._grid.states
        try:
            self.hint.setText(
                counts_reading(text, states) if self.view.counting else entry.reading(text, self.view.one)
            )
        except StudioError:
            # Not an error until Enter: “1 in” is on its way to “1 in 5”.
            self.hint.setText(HINT)

    def _refuse(self, reason: str, still_open: bool) -> None:
        self.show_error(reason)
        if not still_open:
            message = f"A cell of “{self._operations.node.label}” was left as it was. {reason}"
            self.session.complain(StudioError(message))

    def _perform(self, run: Run) -> None:
        self.commit()
        if self._grid.node is not None:
            self.view.setFocus()
            with self.explaining():
                run()
