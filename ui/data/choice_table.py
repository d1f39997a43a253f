"""A list of columns or of values, each with what it is taken for and a way to choose otherwise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget

from ..controls import down
from ..listing import Heading, Index, Listing
from ..text import describe

#: What the user reads, and what choosing it does.
Option = tuple[str, Callable[[], object]]

_INKS = ("text", "muted", "accent")
_CHOICE = 2
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space, Qt.Key.Key_F2)


@dataclass(frozen=True)
class Entry:
    name: str
    detail: str
    #: None while it is undecided.
    choice: str | None
    has_problem: bool = False

    @property
    def is_settled(self) -> bool:
        return self.choice is not None and not self.has_problem


class _Entries(Listing):
    def text(self, row: int, column: int) -> str:
        entry: Entry = self.rows[row]
        return (entry.name, entry.detail, f"▾ {entry.choice or 'To decide…'}")[column]

    def tip(self, row: int, column: int) -> str:
        return "Click, or press Space, to choose" if column == _CHOICE else self.text(row, column)

    def paper(self, row: int, column: int) -> str:
        return "" if self.rows[row].is_settled else "warning_soft"


class ChoiceTable(QWidget):
    current_changed = Signal()

    def __init__(self, headings: Sequence[str], tip: str, options: Callable[[str], list[Option]]) -> None:
        """`options` gives those of an entry, by its name."""
        super().__init__()
        self._model = _Entries([Heading(text, ink=ink) for text, ink in zip(headings, _INKS, strict=True)])
        self._options_of = options
        self._options: list[Option] = []
        self.table = self._model.make_view(f"{headings[0]}s", tip)
        # Only its list is ever seen. One box serves all rows, as there may be thousands.
        self.chooser = QComboBox(self.table.viewport(), maxVisibleItems=16)
        describe(self.chooser, headings[_CHOICE], tip)
        self.chooser.hide()
        down(self.table, on=self)
        self.setFocusProxy(self.table)
        self.table.installEventFilter(self)
        self.table.clicked.connect(self._clicked)
        self.table.selectionModel().currentRowChanged.connect(self.current_changed)
        self.chooser.activated.connect(self._chosen)

    @property
    def entries(self) -> Sequence[Entry]:
        return self._model.rows

    @property
    def current(self) -> Entry | None:
        row = self.table.currentIndex().row()
        return self.entries[row] if row >= 0 else None

    def fill(self, entries: Sequence[Entry]) -> None:
        """The undecided come first. The selection stays with its entry."""
        wanted = self.current and self.current.name
        self._model.show_rows(sorted(entries, key=lambda entry: entry.is_settled))
        self.table.selectRow(next((row for row, each in enumerate(self.entries) if each.name == wanted), 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _OPENING_KEYS
        ):
            self._offer()
            return True
        return False

    def _clicked(self, index: Index) -> None:
        if index.column() == _CHOICE:
            self._offer()

    def _chosen(self, place: int) -> None:
        if self.current is None or self._options[place][0] != self.current.choice:
            self._options[place][1]()

    def _offer(self) -> None:
        if (entry := self.current) is None:
            return
        self._options = self._options_of(entry.name)
        self.chooser.clear()
        self.chooser.addItems([text for text, _ in self._options])
        self.chooser.setCurrentIndex(max(self.chooser.findText(entry.choice or ""), 0))
        cell = self.table.visualRect(self.table.currentIndex().siblingAtColumn(_CHOICE))
        self.chooser.setGeometry(cell.adjusted(min(cell.width() - 240, 0), 0, 0, 0))
        self.chooser.showPopup()
        self.chooser.view().setCurrentIndex(self.chooser.model().index(self.chooser.currentIndex(), 0))
