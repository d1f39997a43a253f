"""The Data view: the cases as a table, with the chosen column's filter and chart beside it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from pgmstudio.data.columns import assign
from pgmstudio.errors import StudioError
from pgmstudio.model.document import Change
from pgmstudio.notation import counted

from ..controls import Column, Message, across, button, choice, down, lay_out_page
from ..listing import row_table
from ..panels.page import Line
from ..text import describe, label
from .chart import FrequencyChart, Share
from .frequencies import frequencies
from .rows import FILTER_HELP, Order, RowsModel, shown_rows

if TYPE_CHECKING:
    import polars as pl

    from .desk import DataDesk


class DataPage(QWidget):
    def __init__(self, desk: DataDesk) -> None:
        super().__init__()
        self._desk, self._session = desk, desk.session
        self._frame: pl.DataFrame | None = None
        self._rows: NDArray[Any] | None = None
        self._filters: dict[str, str] = {}
        self._order: Order | None = None
        self.model = RowsModel()
        self.table = row_table(self.model, "Cases", "Select a row to enter it as findings")
        self.table.verticalHeader().show()
        self.summary = Line("heading")
        self.warning = Message("callout")
        self.column = choice("Column", "The column to chart, filter and sort by")
        self.filter = QLineEdit(placeholderText="Filter: High, !High, >60", clearButtonEnabled=True)
        describe(self.filter, "Filter", FILTER_HELP)
        self.error = Message("error")
        self.chart = FrequencyChart()
        self.caption = label(kind="muted", wrap=True)
        self._unfilter = button("Clear filters", "Show every row again", self._clear_filters)
        self._lay_out()
        self.setFocusProxy(self.table)
        self.column.activated.connect(self._column_chosen)
        self.filter.textEdited.connect(self._filter_typed)
        self.table.horizontalHeader().sectionClicked.connect(self._header_clicked)
        self.table.selectionModel().selectionChanged.connect(self._row_selected)
        self._session.changed.connect(self._edited)
        desk.matched.connect(self._refresh)
        self._session.data_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        columns = button("Columns", "Say which node each column is", self._desk.show_matching)
        export = button("Export…", "Save the rows shown as CSV, XLSX or Parquet", self._export)
        sort = button("Sort", "Sort by this column: up, down, then as in the file", self._sort)
        side = Column("Chosen column")
        side.setFixedWidth(320)
        side.column.setContentsMargins(10, 0, 4, 0)
        chosen = across((self.column, 1), sort)
        side.column.addLayout(down(chosen, self.filter, self.error, self.chart, self.caption, None))
        top = across((self.summary, 1), self._unfilter, columns, export)
        lay_out_page(self, top, self.warning, (across((self.table, 1), side), 1))

    def _refresh(self) -> None:
        data = self._session.data
        if data is None or not self.isVisible():
            return
        rows = counted(data.frame.height, "row")
        warning = f"The file is huge, so only its first {rows} are shown, charted and exported here."
        self.warning.setText(f"{warning} Fitting reads them all." if data.truncated else "")
        if data.frame is self._frame:
            self._chart()
            return
        self._frame, self._order, self._rows = data.frame, None, None
        nodes = assign(self._session.network, data).nodes
        self.model.show((), ())
        self.column.clear()
        self.column.addItems(data.frame.columns)
        self.column.setCurrentText(next(iter(nodes), ""))
        self._clear_filters()

    def _edited(self, change: Change) -> None:
        if change & Change.NUMBERS:
            self._refresh()
        if self.table.selectionModel().hasSelection() and not self._desk.case_is_entered:
            self.table.clearSelection()

    def _column_chosen(self) -> None:
        name = self.column.currentText()
        self.filter.setText(self._filters.get(name, ""))
        self._chart()

    def _header_clicked(self, section: int) -> None:
        if section == self.column.currentIndex():
            self._sort()
        else:
            self.column.setCurrentIndex(section)
            self._column_chosen()
            self._mark_order()

    def _sort(self) -> None:
        name, order = self.column.currentText(), self._order
        if order is None or order.column != name:
            self._order = Order(name, descending=False)
        else:
            self._order = None if order.descending else Order(name, descending=True)
        self._arrange()

    def _filter_typed(self, text: str) -> None:
        filters = {**self._filters, self.column.currentText(): text}
        self._filters = {name: each for name, each in filters.items() if each.strip()}
        self._arrange()

    def _clear_filters(self) -> None:
        self._filters = {}
        self.filter.clear()
        self._arrange()

    def _arrange(self) -> None:
        frame, filters, order = self._frame, self._filters, self._order
        assert frame is not None
        self.error.clear()
        self._unfilter.setVisible(bool(filters))
        self._session.jobs.submit(
            "data rows",
            lambda _: (frame.get_columns(), shown_rows(frame, filters, order)),
            lambda result: self._show(*result),
            self._show_error,
            "Sorting and filtering",
        )

    def _show(self, columns: list[pl.Series], rows: NDArray[Any]) -> None:
        data = self._session.data
        if data is None or data.frame is not self._frame:
            return
        is_new, self._rows = self._rows is None, rows
        self.model.show(columns, rows)
        header = self.table.horizontalHeader()
        if is_new:
            for place, column in enumerate(columns):
                texts = column.name, *(self.model.text(row, place) for row in range(min(len(rows), 3)))
                width = max(map(self.fontMetrics().horizontalAdvance, texts)) + 36
                header.resizeSection(place, min(max(width, 80), 220))
        total = counted(data.frame.height, "row")
        filters = ", ".join(f"{name} {text}" for name, text in self._filters.items())
        self.summary.setText(
            f"{data.name}: " + (f"{len(rows):,} of {total} ({filters})" if filters else total)
        )
        self._mark_order()
        self._chart()

    def _show_error(self, error: StudioError) -> None:
        self.error.setText(str(error))

    def _mark_order(self) -> None:
        header, order = self.table.horizontalHeader(), self._order
        header.setSortIndicatorShown(order is not None)
        if order is not None and self._frame is not None:
            direction = Qt.SortOrder.DescendingOrder if order.descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(self._frame.columns.index(order.column), direction)

    def _chart(self) -> None:
        self._session.jobs.cancel("data chart")
        if (view := self._desk.view) is None or self._rows is None:
            self._draw(([], ""))
            return
        engine, network = self._session.reasoner.engine, self._session.network
        work = partial(
            frequencies, view, self.column.currentText(), self._rows, network, engine, self._desk.given
        )
        self._session.jobs.submit(
            "data chart", work, self._draw, lambda error: self._draw(([], str(error))), after_paint=True
        )

    def _draw(self, result: tuple[list[Share], str]) -> None:
        self.chart.draw(result[0])
        self.caption.setText(result[1])

    def _row_selected(self) -> None:
        selection: QItemSelectionModel = self.table.selectionModel()
        if selection.hasSelection():
            self._desk.enter_case(int(self.model.rows[selection.selection().first().top()]))

    def _export(self) -> None:
        self._desk.choose_and_export(self._rows if self._filters or self._order else None)
