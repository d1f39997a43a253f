"""The preview of how columns match nodes and values match states, where the user settles the rest."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from pgmstudio.data import Choices, Reading
from pgmstudio.notation import counted

from ..controls import Message, across, button, down, lay_out_page
from ..panels.page import Line
from ..text import describe, literal
from .choice_table import ChoiceTable, Entry, Option

if TYPE_CHECKING:
    from pgmstudio.data import ColumnMatch

    from .desk import DataDesk, Matched

IGNORE, COUNTS = "Ignore this column", "Number of cases in each row"
READINGS = {Reading.MISSING: "Missing value", Reading.LEAVE_OUT: "Leave these rows out"}
EMPTY = "(empty cell)"
NO_NODE = "No node"
FOREIGN = (
    "No column matches a node of this model. Press Next to learn a new model from the data, "
    "or else choose each column's node."
)
BY_CHANCE = (
    "Few columns match this model, so Next learns a new one from the data. "
    "If they do belong to it, choose their nodes."
)
_LONGEST_MESSAGE = 330


def _say(place: Message, sentences: list[str]) -> None:
    text = " ".join(sentences)
    place.setText(text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}…")
    place.setToolTip(literal(text))


class ImportPage(QWidget):
    def __init__(self, desk: DataDesk) -> None:
        super().__init__()
        self._desk, self._session = desk, desk.session
        self._view: Matched | None = None
        self.summary = Line("heading")
        self.sheet = QComboBox()
        describe(self.sheet, "Sheet", "The workbook's sheet to read")
        self.problem, self.advice, self.notes = Message("error"), Message("callout"), Message("muted")
        self.columns = ChoiceTable(("Column", "Holds", "Node"), "Each column's node", self._column_options)
        self.values = ChoiceTable(("Value", "Rows", "State"), "Each value's state", self._value_options)
        self._make = button(
            "Add as nodes",
            "Add a node for each undecided column, but for names and serial numbers",
            self._make_all,
        )
        self._intervals = button("Change intervals", "Choose this node's cut points (discretise)", self._cut)
        self._about_columns, self._about_values = Line("muted"), Line("muted")
        self._lay_out()
        self.setFocusProxy(self.columns)
        self.columns.current_changed.connect(self._list_values)
        self.sheet.textActivated.connect(desk.read_sheet)
        desk.matched.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        rows = button("Rows", "Scroll, sort, filter and chart the cases", self._desk.show_rows)
        tables = across()
        tables.setSpacing(16)
        for table, about, action in (
            (self.columns, self._about_columns, self._make),
            (self.values, self._about_values, self._intervals),
        ):
            about.setFixedHeight(action.sizeHint().height())
            side = down(across((about, 1), action), (table, 1))
            side.setSpacing(4)
            tables.addLayout(side, 1)
        top = across((self.summary, 1), self.sheet, rows)
        lay_out_page(self, top, self.advice, (tables, 1), self.problem, self.notes)

    def _refresh(self) -> None:
        view, old = self._desk.view, self._view
        if not self.isVisible():
            return
        if view is None:
            if old is None or self._session.data is None or self._session.data.frame is not old.data.frame:
                self._view = None
                self.summary.setText("Matching the columns to nodes…")
                self.sheet.hide()
                self._make.hide()
                self.advice.hide()
                self.columns.fill([])
                self._list_values()
            _say(self.problem, [self._desk.failure] if self._desk.failure else [])
            return
        self._view, data, matching = view, view.data, view.matching
        used = sum(column.node is not None for column in matching.columns)
        rows = ("the first " if data.truncated else "") + counted(data.frame.height, "row")
        self.summary.setText(f"{data.name}: {rows}; {used} of {counted(data.frame.width, 'column')} matched")
        self.sheet.clear()
        self.sheet.addItems(data.sheets)
        self.sheet.setCurrentIndex(self.sheet.findText(self._desk.sheet) if self._desk.sheet else -1)
        self.sheet.setPlaceholderText("Another sheet")
        self.sheet.setVisible(len(data.sheets) > 1)
        _say(self.problem, list(filter(None, [data.doubt]) if view.is_foreign else matching.problems))
        _say(self.notes, list(data.notes if view.is_foreign else matching.notes))
        foreign = [FOREIGN] if view.is_foreign and len(view.network) else []
        _say(self.advice, [BY_CHANCE] if view.matches_by_chance else foreign)
        absent = matching.nodes_without_column
        self._make.setVisible(bool(self._unmatched()))
        if not len(view.network):
            self._about_columns.setText("No nodes yet. Press Next, or add them and draw the arcs.")
        elif absent:
            self._about_columns.setText(f"No column for: {', '.join(view.network[n].label for n in absent)}")
        else:
            self._about_columns.setText("Every node has a column.")
        urgent_first = sorted(matching.columns, key=lambda column: not column.problem)
        self.columns.fill([self._entry(view, column) for column in urgent_first])
        self._list_values()

    def _entry(self, view: Matched, column: ColumnMatch) -> Entry:
        examples = ", ".join(value.text for value in column.values[:6] if value.text)
        detail = f"{counted(column.unknown, 'unknown cell')}" if column.unknown else examples
        choice: str | None
        if column.node is not None:
            choice = view.network[column.node].label
        elif column.is_counts:
            choice = COUNTS
        elif view.data.choices.columns.get(column.name, "") is None:
            choice = IGNORE
        else:
            choice = NO_NODE if view.is_foreign else None
        return Entry(column.name, detail, choice, bool(column.problem))

    def _unmatched(self) -> list[str]:
        if (view := self._view) is None:
            return []
        free = [each for each in view.matching.columns if not each.problem]
        return [each.name for each in free if self._entry(view, each).choice in (None, NO_NODE)]

    def _column(self) -> ColumnMatch | None:
        entry = self.columns.current
        return self._view.matching[entry.name] if self._view and entry else None

    def _list_values(self) -> None:
        view, column = self._view, self._column()
        node = view.network[column.node] if view and column and column.node else None
        self._intervals.setVisible(bool(node and node.intervals))
        entries = []
        for value in column.values if column else ():
            meaning = value.meaning if isinstance(value.meaning, str) else READINGS.get(value.meaning)
            entries.append(
                Entry(value.text or EMPTY, f"{value.count:,}", meaning if node else meaning or NO_NODE)
            )
        self.values.fill(entries)
        about = f"{counted(column.distinct, 'value')} in “{column.name}”" if column else ""
        cut_short = column and column.distinct > len(entries)
        self._about_values.setText(f"{about}, {len(entries)} listed" if cut_short else about)

    def _column_options(self, column: str) -> list[Option]:
        network = self._session.network
        free = set(self._view.matching.nodes_without_column if self._view else ())

        def to_node(name: str | None) -> Callable[[], None]:
            return partial(self._choose, lambda choices: choices.with_column(column, name))

        nodes = sorted(network, key=lambda node: (node.name not in free, node.label.casefold()))
        make = partial(self._desk.make_nodes, [column])
        new: list[Option] = [("Make a new node", make)]
        if self._view and self._view.matching[column].numeric and not network.undirected:
            new.append(("Make a continuous node", partial(make, continuous=True)))
        return [
            (IGNORE, to_node(None)),
            *([] if column in network else new),
            (COUNTS, partial(self._choose, lambda choices: choices.with_counts(column))),
            *((node.label, to_node(node.name)) for node in nodes),
        ]

    def _value_options(self, value: str) -> list[Option]:
        column = self._column()
        if column is None:
            return []
        name, text = column.name, "" if value == EMPTY else value

        def to(meaning: str | Reading) -> Callable[[], None]:
            return partial(self._choose, lambda choices: choices.with_value(name, text, meaning))

        if column.node is None or column.node not in self._session.network:
            # A stray text among numbers must go before they can make a node.
            return [(READINGS[Reading.MISSING], to(Reading.MISSING))]
        states = self._session.network[column.node].states
        return [
            *((state, to(state)) for state in states),
            *((words, to(each)) for each, words in READINGS.items()),
        ]

    def _choose(self, change: Callable[[Choices], Choices]) -> None:
        if (data := self._session.data) is not None:
            self._session.choose("match the data", change(data.choices))

    def _make_all(self) -> None:
        self._desk.make_nodes(self._unmatched(), sift=True)

    def _cut(self) -> None:
        if (column := self._column()) and column.node and column.node in self._session.network:
            self._session.select([column.node])
            self._desk.run("discretise")
