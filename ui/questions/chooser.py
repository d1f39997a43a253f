"""The list in which nodes are ticked for a question."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from pgmstudio.model import Role

from ..controls import across, button, down
from ..session import Session
from ..text import describe, label

_NAME = Qt.ItemDataRole.UserRole


class Chooser(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        #: In the order in which they were ticked.
        self.names: tuple[str, ...] = ()
        self._session = session
        #: Each row's name and label.
        self._listed: dict[str, str] = {}
        self.search = QLineEdit(placeholderText="Find a node", clearButtonEnabled=True)
        describe(self.search, "Find a node", "Narrow the list. Enter ticks the closest match.")
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self.list, "Nodes to ask about", "Tick the nodes to ask about. The others are summed out.")
        self._selected = button(
            "Selected",
            "Tick the nodes that are selected on the canvas",
            lambda: self.choose(session.selected_variables),
        )
        self._diagnoses = button("Diagnoses", "Tick every diagnosis", lambda: self.choose(self._diagnosed()))
        clear = button("Clear", "Untick all, to explain the whole model", lambda: self.choose(()))
        self._unmatched = label("No node has such a name.", "muted")
        quick = across(self._selected, self._diagnoses, clear)
        down(self.search, self._unmatched, (self.list, 1), quick, on=self)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._tick_closest)
        self.list.itemChanged.connect(self._ticked)
        session.selection_changed.connect(self._enable)
        session.opened.connect(lambda: self.choose(()))
        session.changed.connect(self._follow)
        self._follow()

    def choose(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self._show_ticks()
        if not self.list.hasFocus():
            self._reveal_ticks()
        self.changed.emit()

    def _items(self) -> Iterable[QListWidgetItem]:
        return map(self.list.item, range(self.list.count()))

    def _diagnosed(self) -> list[str]:
        return [node.name for node in self._session.network if node.role is Role.DIAGNOSIS]

    def _enable(self) -> None:
        self._selected.setEnabled(bool(self._session.selected_variables))
        self._diagnoses.setEnabled(bool(self._diagnosed()))

    def _follow(self) -> None:
        self._enable()
        listed = {node.name: node.label for node in self._session.network.variables}
        if listed == self._listed:
            return
        # A node that is renamed keeps its place, and stays ticked.
        successor = dict(zip(self._listed, listed, strict=True)) if len(listed) == len(self._listed) else {}
        names = (name if name in listed else successor.get(name) for name in self.names)
        self.names, self._listed = tuple(filter(None, names)), listed
        self.list.clear()
        for name, text in sorted(listed.items(), key=lambda entry: entry[1].casefold()):
            item = QListWidgetItem(text)
            item.setData(_NAME, name)
            item.setSizeHint(QSize(0, 24))
            self.list.addItem(item)
        self._show_ticks()
        self._narrow()

    def _show_ticks(self) -> None:
        ticked = set(self.names)
        self.list.blockSignals(True)
        for item in self._items():
            item.setCheckState(
                Qt.CheckState.Checked if item.data(_NAME) in ticked else Qt.CheckState.Unchecked
            )
        self.list.blockSignals(False)

    def _reveal_ticks(self) -> None:
        for item in self._items():
            if item.checkState() == Qt.CheckState.Checked:
                self.list.scrollToItem(item, QListWidget.ScrollHint.PositionAtTop)
                return

    def _ticked(self, item: QListWidgetItem) -> None:
        others = [name for name in self.names if name != item.data(_NAME)]
        self.choose([*others, item.data(_NAME)] if item.checkState() == Qt.CheckState.Checked else others)

    def _narrow(self) -> None:
        wanted = self.search.text().strip().casefold()
        for item in self._items():
            item.setHidden(wanted not in f"{item.text()}\n{item.data(_NAME)}".casefold())
        self._unmatched.setVisible(all(item.isHidden() for item in self._items()))

    def _tick_closest(self) -> None:
        left = [item for item in self._items() if not item.isHidden()]
        if left and self.search.text().strip():
            min(left, key=lambda item: len(item.text())).setCheckState(Qt.CheckState.Checked)
            self.search.clear()
