"""What the keys, buttons and menus of the table editor do. Each is one undo step."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtGui import QGuiApplication

from pgmstudio.errors import ModelError
from pgmstudio.model import Floats, Mark, Node, Table, blocks, edits, entry
from pgmstudio.model.blocks import Rows
from pgmstudio.notation import counted

from ..session import Session
from .cases import toggle_lock
from .view import TableView

Result = TypeVar("Result")

_MOST_CELLS_AT_ONCE = 5_000


class Operations:
    def __init__(self, session: Session, view: TableView) -> None:
        self._session, self._view, self._grid = session, view, view.grid
        #: The table that “12 of 80” last led to, with its row and the 80, for “=” to complete.
        self._counting: tuple[Table, int, int] | None = None

    @property
    def node(self) -> Node:
        """The node in the editor, which is not the selected one while its last cell is committed."""
        assert self._grid.node is not None
        return self._grid.node

    def drafts(self) -> Rows:
        """The selected rows that do not add up or, if there are none, all such rows."""
        drafts = self._grid.table.draft_rows()
        if len(drafts) <= 1:
            return drafts
        selected = np.intersect1d(drafts, self._view.selected_area()[0], assume_unique=True)
        return selected if len(selected) else drafts

    def remainder_state(self, rows: Rows) -> int:
        """That of the current cell if it is in one of these rows, or else the last."""
        line, column = self._view.place
        state = self._grid.state_at(column)
        return state if state is not None and self._grid.rows[line] in rows else len(self._grid.states) - 1

    def enter(self, row: int, state: int, probability: float, cases: int) -> None:
        cells = np.full(len(self._grid.states), np.nan)
        cells[state] = probability
        self._edit(
            "type probability",
            lambda table: entry.with_cases(entry.with_cells(table, [row], cells), row, cases),
        )
        self._counting = self._grid.table, row, cases

    def enter_counts(self, row: int, counts: Floats) -> None:
        self._edit("type counts", lambda table: entry.with_counts(table, row, counts))

    def set_row(self, row: int, values: Floats) -> None:
        self._edit("drag probability", lambda table: table.with_rows(row, values))

    def step(self, step: float) -> None:
        state, rows = self._grid.state_at(self._view.place[1]), self._view.selection().rows
        if state is None:
            raise ModelError("Go to the number that should change first.")
        label = "raise probability" if step > 0 else "lower probability"
        self._edit(label, lambda table: entry.with_step(table, rows, state, step))

    def fill_remainder(self) -> None:
        rows = self.drafts()
        if len(rows):
            state = self.remainder_state(rows)
            counting = self._counting
            row, cases = counting[1:] if counting and counting[0] is self._grid.table else (0, 0)
            self._edit(
                "fill remainder",
                lambda table: entry.with_cases(entry.with_remainder(table, rows, state), row, cases),
            )
        else:
            rows = self._view.selection().rows
        # Also where nothing was missing, so that “=” always ends a row that is being typed.
        line = self._view.place[0]
        if rows.tolist() == [self._grid.rows[line]] and line + 1 < self._grid.rowCount():
            self._view.go_to(line + 1, len(self._grid.parents))

    def normalise(self) -> None:
        if len(rows := self.drafts()):
            self._edit("normalise", lambda table: entry.with_normalised(table, rows))

    def discard(self) -> None:
        self._edit("discard draft", lambda table: entry.without_drafts(table, self.drafts()))

    def make_uniform(self) -> None:
        rows = self._view.selection().rows
        self._edit("make uniform", lambda table: table.with_rows(rows, 1 / table.shape[-1]))

    def fill_down(self) -> None:
        """As in a spreadsheet: from the first selected row or, into a single row, from the one above."""
        selection = self._view.selection()
        source, rows, cells = selection.rows[0], selection.rows[1:], selection.cells[1:]
        if not len(rows):
            line = int(np.searchsorted(selection.visible, source))
            if line == 0:
                raise ModelError("Select this row and those below it that should get its numbers.")
            source, rows, cells = selection.visible[line - 1], selection.rows, selection.cells
        values = np.where(cells, self._grid.numbers[source], np.nan)
        self._edit("fill down", lambda table: entry.with_cells(table, rows, values))

    def review_selected(self) -> None:
        self._edit("mark reviewed", lambda table: table.with_mark(Mark.NONE, self._view.selection().rows))

    def review_all(self) -> None:
        self._edit("mark reviewed", lambda table: table.with_mark(Mark.NONE))

    def toggle_lock(self) -> None:
        toggle_lock(self._session, self.node.name)

    def copy(self) -> None:
        rows, chosen = self._view.selected_area()
        columns = np.flatnonzero(chosen[:, :-1].any(axis=0))
        if len(columns):
            self._copy(rows, columns.tolist(), header=False)

    def copy_table(self) -> None:
        self._copy(self._grid.rows, list(range(self._grid.columnCount() - 1)), header=True)

    def paste(self) -> None:
        session, name, selection = self._session, self.node.name, self._view.selection()
        network, text = session.network, QGuiApplication.clipboard().text()

        def read() -> blocks.Block:
            try:
                return blocks.read_block(text, network, name, selection)
            except ModelError as error:
                raise ModelError(f"Nothing was pasted. {error}") from None

        def enter(block: blocks.Block) -> None:
            if session.network is not network:
                session.complain(ModelError("Nothing was pasted, because the model changed meanwhile."))
                return
            table = entry.with_cells(network[name].plain_table("Editing rows"), block.rows, block.cells)
            table = entry.with_cases(table, block.rows, block.cases)
            session.edit("paste numbers", lambda old: edits.update_node(old, name, distribution=table))
            session.tell(f"Pasted into {counted(len(block.rows), 'row')}. {block.remark}".strip())

        self._run("Pasting", text.count("\t") + text.count("\n"), read, enter)

    def move_parent(self, axis: int, to: int) -> None:
        name, order = self.node.name, list(self.node.parents)
        if not axis < len(order):
            raise ModelError("Only the columns of parents move here. Reorder states in the States tab.")
        order.insert(min(max(to, 0), len(order) - 1), order.pop(axis))
        self._session.edit("reorder parents", lambda network: edits.reorder_parents(network, name, order))

    def _copy(self, rows: Rows, columns: list[int], *, header: bool) -> None:
        network, point = self._session.network, "," if QLocale().decimalPoint() == "," else "."
        write = partial(
            blocks.write_block, network, self.node.name, rows, columns, header=header, point=point
        )

        def hand_over(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._session.tell(f"Copied {counted(len(rows), 'row')}{' with headings' if header else ''}.")

        self._run("Copying", len(rows) * len(columns), write, hand_over)

    def _run(
        self, doing: str, cells: int, work: Callable[[], Result], then: Callable[[Result], None]
    ) -> None:
        """At once for a small block, so that the next key finds it done, and as a job for a large one."""
        if cells <= _MOST_CELLS_AT_ONCE:
            self._session.jobs.cancel(doing)
            then(work())
        else:
            self._session.jobs.submit(doing, lambda _: work(), then, self._session.complain, doing)

    def _edit(self, label: str, change: Callable[[Table], Table]) -> None:
        name = self.node.name
        self._session.edit(
            label,
            lambda network: edits.update_node(
                network, name, distribution=change(network[name].plain_table("Editing rows"))
            ),
        )
