"""The States tab: add, rename, reorder and remove the states of the selected node."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
)

from pgmstudio.model import Node, edits
from pgmstudio.model.intervals import wording

from ..controls import button
from ..finder_list import TwoColumns
from ..numeric.interval_form import IntervalForm
from ..session import Session
from ..text import describe
from .page import Line, Page, bind

#: Where an item holds its state's name. Its text is the state's label.
_NAME = Qt.ItemDataRole.UserRole + 1


class Removal(QFrame):
    """Asks what becomes of the probability of a state that is about to go."""

    def __init__(self, remove: Callable[[], None], cancel: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("kind", "warning")
        self.question = Line()
        self.choice = QComboBox(minimumContentsLength=10)
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self.choice, "Where its probability goes", "Sharing keeps the proportions of the rest")
        self.confirm = button("Remove", "Remove the state", remove)
        row = QHBoxLayout()
        row.addWidget(self.choice, 1)
        row.addWidget(self.confirm)
        row.addWidget(button("Cancel", "Keep the state", cancel))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 8)
        layout.addWidget(self.question)
        layout.addLayout(row)
        bind(self.choice, ("Return", "Enter"), remove)
        bind(self, ("Escape",), cancel, Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.hide()

    def ask(self, node: Node, state: str) -> None:
        self.question.setText(f"What becomes of the probability of “{node.state_label(state)}”?")
        self.choice.clear()
        self.choice.addItem("Share among the rest")
        for other in node.states:
            if other != state:
                self.choice.addItem(f"Merge into {node.state_label(other)}", other)
        self.show()
        self.choice.setFocus()


class StatesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Select one node to add, rename, reorder or remove its states.")
        self._node: Node | None = None
        self._opening = session.openings
        self.heading = Line("heading")
        self.list = QListWidget()
        self.list.setMinimumHeight(60)
        self.list.setItemDelegate(TwoColumns(self.list))
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self.list, "States", "Double-click a state to rename it, or drag it to reorder")
        self.list.itemChanged.connect(self._rename)
        self.list.currentRowChanged.connect(self._follow_row)
        # Queued, because the list is not done with the drop when it reports it.
        self.list.model().rowsMoved.connect(self._dragged, Qt.ConnectionType.QueuedConnection)
        self.new_state = QLineEdit(placeholderText="Name of a new state")
        describe(self.new_state, "New state", "Type a name and press Enter. The state starts at 0%.")
        self.new_state.returnPressed.connect(self._add)
        self.add_button = button("Add", "Add the state, at 0%", self._add)
        self.removal = Removal(self._remove, self._keep)
        self.interval = IntervalForm(session, self.explaining)

        tools, listing, adding = QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        self.buttons = {}
        for text, keys, tip, run in (
            (
                "Rename",
                ("F2", "Return"),
                "Findings follow. A state with a label keeps its name in files",
                self._start_renaming,
            ),
            ("Move up", ("Alt+Up",), "No probability changes", lambda: self._move(-1)),
            ("Move down", ("Alt+Down",), "No probability changes", lambda: self._move(1)),
            ("Remove…", ("Del",), "Merge it into another state, or share it among the rest", self._ask),
        ):
            self.buttons[text] = button(text, f"{tip} ({keys[0]})", run)
            tools.addWidget(self.buttons[text])
            bind(self.list, keys, self.buttons[text].click)
        tools.addStretch()
        listing.addWidget(self.list, 1)
        listing.addLayout(tools)
        adding.addWidget(self.new_state, 1)
        adding.addWidget(self.add_button)
        self.body.addWidget(self.heading)
        self.body.addLayout(adding)
        self.body.addWidget(self.error)
        self.body.addWidget(self.removal)
        self.body.addLayout(listing, 1)
        self.body.addWidget(self.interval)

    def refresh(self) -> None:
        old, node = self._node, self.session.node
        same = old and node and old.name == node.name and self._opening == self.session.openings
        self._node, self._opening = node, self.session.openings
        self.heading.setText(node.label if node else "")
        if not same:
            self.new_state.clear()
            self.interval.show_state(None, 0)
            self.list.reset()
        super().refresh()
        if same and old and node and _listed(old) == _listed(node):
            return
        self.show_error()
        current = self._state() if same else None
        self._list_states()
        if node is not None:
            row = self.list.currentRow() if same else 0
            self.list.setCurrentRow(node.index(current) if current in node.states else max(row, 0))
            self._follow_row()

    def commit(self) -> None:
        # Read first: a rename may turn the page to the node that is now selected.
        node, state = self._node, self.new_state.text().strip()
        self.new_state.clear()
        self.interval.commit()
        editor = self.list.indexWidget(self.list.currentIndex())
        if editor is not None:
            self.list.commitData(editor)
            self.list.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        if node is not None and state:
            with self.session.reporting():
                self.session.edit("add state", lambda network: edits.add_state(network, node.name, state))

    def _list_states(self) -> None:
        """In place, since this may run while an item reports its new name."""
        node = self._node
        states = node.states if node else ()
        with QSignalBlocker(self.list):
            while self.list.count() > len(states):
                self.list.takeItem(self.list.count() - 1)
            while self.list.count() < len(states):
                item = QListWidgetItem(self.list)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            for row, state in enumerate(states):
                self.list.item(row).setText(node.state_label(state) if node else state)
                self.list.item(row).setData(_NAME, state)
                interval = node.intervals[row] if node and node.intervals else None
                words = wording(interval, node.unit) if node and interval else ""
                words = node.unit if node and interval and state == wording(interval) else words
                named = f"named {state}" if node and state in node.state_titles else ""
                self.list.item(row).setData(Qt.ItemDataRole.UserRole, words or named)

    def _state(self) -> str | None:
        return self.list.currentItem().data(_NAME) if self.list.currentRow() >= 0 else None

    def _follow_row(self) -> None:
        row, count = self.list.currentRow(), self.list.count()
        self.removal.hide()
        self.interval.show_state(self._node, row)
        self.buttons["Move up"].setEnabled(row > 0)
        self.buttons["Move down"].setEnabled(row < count - 1)
        self.buttons["Remove…"].setEnabled(count > 1)

    def _add(self) -> None:
        node, state = self._node, self.new_state.text().strip()
        self.new_state.setFocus()
        if node is not None and state:
            with self.explaining():
                self.session.edit("add state", lambda network: edits.add_state(network, node.name, state))
                self.new_state.clear()

    def _start_renaming(self) -> None:
        self.list.editItem(self.list.currentItem())

    def _rename(self, item: QListWidgetItem) -> None:
        node = self._node
        assert node is not None
        old, new = node.states[self.list.row(item)], item.text().strip()
        # Once the selection has moved on, this page is no longer beside the cause.
        with self.explaining() if self.session.node is node else self.session.reporting():
            if old in node.state_titles:
                self.session.edit("rename state", lambda net: edits.relabel_state(net, node.name, old, new))
            else:
                self.session.apply("rename state", self.session.document.rename_state(node.name, old, new))
        self._list_states()

    def _move(self, step: int) -> None:
        assert self._node is not None
        order, row = list(self._node.states), self.list.currentRow()
        order.insert(row + step, order.pop(row))
        self._reorder(order)

    def _dragged(self) -> None:
        self._reorder([self.list.item(row).data(_NAME) for row in range(self.list.count())])

    def _reorder(self, order: list[str]) -> None:
        if (node := self._node) is not None:
            self.session.edit("reorder states", lambda net: edits.reorder_states(net, node.name, order))
            self.list.setFocus()

    def _ask(self) -> None:
        if self._node is not None and (state := self._state()) is not None:
            self.removal.ask(self._node, state)

    def _keep(self) -> None:
        self.list.setFocus()
        self.removal.hide()

    def _remove(self) -> None:
        assert self._node is not None
        session, name, into = self.session, self._node.name, self.removal.choice.currentData()
        state = self._node.states[self.list.currentRow()]
        self._keep()
        if into is None:
            with self.explaining():
                session.edit("remove state", lambda network: edits.remove_state(network, name, state))
        else:
            session.with_priors(
                lambda priors: session.apply(
                    "merge state", session.document.merge_state(name, state, into, priors)
                )
            )


def _listed(node: Node) -> object:
    return node.states, node.state_titles, node.intervals, node.unit
