"""A kind's editor as a form of number boxes and choices."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QGridLayout, QVBoxLayout, QWidget

from pgmstudio.analysis.roles import likely_faults
from pgmstudio.errors import ModelError
from pgmstudio.model import Distribution, Network, Node

from ..panels.page import Line
from ..session import Session
from ..text import describe
from .base import KindEditor
from .fields import NumberBox

_CONTROLS_AT_ONCE = 10


class Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the form must not change the model."""
        event.ignore()


class FormEditor(KindEditor):
    """All boxes with new text are taken together, since some numbers make sense only as a pair."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.boxes: dict[Any, NumberBox] = {}
        self.choices: dict[Any, Choice] = {}
        self.grid = QGridLayout()
        self._form = QWidget()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self._form)
        self._column.addStretch()
        self._built_for: object = None
        self._lines: Iterator[None] = iter(())
        #: The key of the choice that had the keyboard when the form was built anew.
        self._focused: Hashable = None
        self._growing = QTimer(self, singleShot=True, interval=0)
        self._growing.timeout.connect(self._go_on)

    @classmethod
    def unsuitable(cls, network: Network, node: Node) -> str:
        return "needs two states" if len(node.states) < 2 else ""

    def build(self, node: Node, parents: list[Node]) -> None:
        """Put the controls into `grid`."""
        raise NotImplementedError

    def further_lines(self, node: Node, parents: list[Node]) -> Iterator[None]:
        """For a form that may be long: add one more line at each step, so that the window never stalls."""
        return iter(())

    def fill(self, kind: Any) -> None:
        """Put the numbers into the controls."""
        raise NotImplementedError

    def typed(self, kind: Any, keys: list[Any]) -> Distribution:
        """The kind with what these boxes say."""
        raise NotImplementedError

    def arrangement(self, kind: Any) -> Hashable:
        """What else, beside names, decides which controls there are."""
        return None

    def show_node(self, network: Network, node: Node) -> None:
        parents = [network[name] for name in node.parents]
        names = [(each.name, each.label, each.state_labels) for each in (node, *parents)]
        if (wanted := (names, self.arrangement(node.distribution))) != self._built_for:
            self._built_for = wanted
            self._rebuild(node, parents)
        self.fill(node.distribution)

    def commit(self) -> None:
        keys = [key for key, box in self.boxes.items() if box.pending]
        if not keys:
            self.refused.emit("")
        elif self._is_current() and self.change("type numbers", lambda kind: self.typed(kind, keys)):
            for box in self.boxes.values():
                box.revert()
        else:
            # As in a table, the next key replaces what was refused.
            for box in self.boxes.values():
                if box.pending and box.hasFocus():
                    box.selectAll()

    def read(self, key: Hashable, reader: Callable[[str], float]) -> float:
        box = self.boxes[key]
        if not box.text().strip():
            raise ModelError(f"{box.accessibleName()} is needed too.")
        try:
            return reader(box.text())
        except ModelError as error:
            raise ModelError(f"{box.accessibleName()}: {error}") from None

    def box(self, key: Hashable, name: str, tip: str) -> NumberBox:
        box = self.boxes[key] = NumberBox(name, tip, self._form)
        box.editingFinished.connect(self.commit)
        return box

    def choice(
        self, key: Hashable, name: str, tip: str, items: Sequence[str], chosen: Callable[[Any, int], Any]
    ) -> Choice:
        """`chosen` gives the new kind from the old one and the index of an item."""
        choice = self.choices[key] = Choice(self._form)
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.addItems(items)
        describe(choice, name, tip)

        def choose(index: int) -> None:
            if not self.change(f"choose {name.lower()}", lambda kind: chosen(kind, index)):
                self.fill(self.session.network[self.name].distribution)

        choice.activated.connect(choose)
        return choice

    def add_line(self, title: str, *widgets: QWidget | None, kind: str = "") -> None:
        """A title in the first column, and then a widget or nothing in each of the others."""
        line, heading = self.grid.rowCount(), Line(kind)
        heading.setText(title)
        heading.setMinimumWidth(min(heading.fontMetrics().horizontalAdvance(title) + 8, 130))
        for column, widget in enumerate((heading, *widgets)):
            if widget is not None:
                self.grid.addWidget(widget, line, column)
                self.grid.setColumnStretch(column, 1)

    def add_across(self, widget: QWidget) -> None:
        self.grid.addWidget(widget, self.grid.rowCount(), 0, 1, -1)

    def _is_current(self) -> bool:
        """A box also loses the focus when its node is deleted or becomes another kind."""
        network = self.session.network
        return self.name in network and network[self.name].distribution.title == self.title

    def _rebuild(self, node: Node, parents: list[Node]) -> None:
        self._focused = next(
            (key for key, each in self.choices.items() if each is QApplication.focusWidget()), None
        )
        old, self._form = self._form, QWidget(self)
        self.boxes, self.choices = {}, {}
        self._form.setProperty("kind", "compact")
        self.grid = QGridLayout(self._form)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(4)
        self.build(node, parents)
        self._column.replaceWidget(old, self._form)
        self._form.show()
        self._lines = self.further_lines(node, parents)
        self._grow()
        old.hide()
        old.deleteLater()

    def _grow(self) -> None:
        enough = len(self.boxes) + len(self.choices) + _CONTROLS_AT_ONCE
        for _ in self._lines:
            if len(self.boxes) + len(self.choices) >= enough:
                self._growing.start()
                break
        if self._focused in self.choices:
            self.choices[self._focused].show()
            self.choices[self._focused].setFocus()
            self._focused = None

    def _go_on(self) -> None:
        if self._is_current():
            self._grow()
            self.fill(self.session.network[self.name].distribution)


def sound_state(node: Node) -> int:
    """A first guess at the state in which nothing is wrong."""
    faults = node.faults or likely_faults(node)
    return next((index for index, state in enumerate(node.states) if state not in faults), 0)


def heading(text: str) -> Line:
    line = Line("section")
    line.setText(text)
    return line


def number_text(number: float, digits: int = 13) -> str:
    return f"{number + 0:.{digits}g}".replace("e-0", "e-")
