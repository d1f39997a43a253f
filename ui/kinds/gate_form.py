"""The lines of a gate's editor: one for the leak, and one for each state in which a parent has an effect."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from ..panels.page import Line
from ..table.cell import CellEditor, Key
from .fields import HeldText
from .form import Choice

#: The least and the most. In a narrow panel the fields give way, so that the last stays in view.
_NUMBER_WIDTHS = 56, 64
_CHOICE_WIDTHS = 84, 140
_LAYOUT_MS = 30
_WIDGETS_AT_ONCE = 18


class StateBox(Choice):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumWidth(_CHOICE_WIDTHS[0])
        self.setMaximumWidth(_CHOICE_WIDTHS[1])

    def offer(self, states: Sequence[str], chosen: int | None) -> None:
        if list(states) != [self.itemText(index) for index in range(self.count())]:
            self.clear()
            self.addItems(states)
        self.setCurrentIndex(-1 if chosen is None else chosen)


class Answer(HeldText, CellEditor):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setMinimumWidth(_NUMBER_WIDTHS[0])
        self.setMaximumWidth(_NUMBER_WIDTHS[1])
        self.cancelled.connect(self.revert)
        self.show()

    @property
    def pending(self) -> bool:
        """To type the same number again is to vouch for it."""
        return self.isModified()

    def reveal(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if area.isAncestorOf(self):
                area.ensureWidgetVisible(self, 0, self.height())


class GateForm(QWidget):
    #: A line and a column whose text was changed. Whoever takes the text reverts the field.
    answered = Signal(int, int)
    #: A parent's axis and one of its states.
    harmless_chosen = Signal(int, int)
    given_up = Signal()
    #: There are more lines to fill, from this one on.
    grew = Signal(int)

    def __init__(self, lines: Sequence[int], columns: int, parent: QWidget) -> None:
        """`lines` says how many each parent has. They are made a few at a time, lest the window stall."""
        # Widgets start where they will stay, as each move to another parent styles them all again.
        super().__init__(parent)
        self.setProperty("kind", "compact")
        self.headings = [Line("section") for _ in range(columns + 2)]
        self.names: list[Line] = []
        self.answers: list[list[Answer]] = []
        #: For the parents whose lines have been reached.
        self.boxes: list[StateBox] = []
        self._fields: list[Answer] = []
        self._lines, self._columns = lines, columns
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnMinimumWidth(0, 80)
        for column, heading in enumerate(self.headings):
            self._grid.addWidget(heading, 0, column)
        self._growing = QTimer(self, singleShot=True, interval=0)
        self._growing.timeout.connect(self._grow)
        self._grow()

    @property
    def tab_order(self) -> list[QWidget]:
        """Tab goes through all the numbers before the choices that stand beside them."""
        return [*self._fields, *self.boxes]

    def commit(self) -> None:
        for line, fields in enumerate(self.answers):
            for column in range(len(fields)):
                self._take(line, column)

    def discard(self) -> None:
        self._growing.stop()
        for field in self._fields:
            field.revert()

    def _grow(self) -> None:
        first, total = len(self.names), 1 + sum(self._lines)
        for line in range(first, min(first + max(_WIDGETS_AT_ONCE // (self._columns + 2), 2), total)):
            self._add_line(line)
        while (axis := len(self.boxes)) < len(self._lines):
            if (line := 1 + sum(self._lines[:axis])) >= len(self.names) < total:
                break
            self.boxes.append(box := StateBox(self))
            self._grid.addWidget(box, line + 1, self._columns + 1)
            box.setVisible(self._lines[axis] > 0)
            box.activated.connect(partial(self.harmless_chosen.emit, axis))
        self.grew.emit(first)
        if len(self.names) < total:
            self._growing.start()

    def _add_line(self, line: int) -> None:
        self.names.append(Line())
        self.answers.append([Answer(self) for _ in range(self._columns)])
        self._fields += self.answers[line]
        self._grid.addWidget(self.names[line], line + 1, 0)
        for column, field in enumerate(self.answers[line]):
            self._grid.addWidget(field, line + 1, column + 1)
            field.finished.connect(partial(self._finish, line, column))
            field.left.connect(partial(self._take, line, column))
            field.cancelled.connect(self.given_up)

    def _take(self, line: int, column: int) -> None:
        """Text that is refused is dropped, as nobody is there to mend it."""
        if (field := self.answers[line][column]).isModified():
            self.answered.emit(line, column)
            field.revert()

    def _finish(self, line: int, column: int, key: int) -> None:
        field, width = self.answers[line][column], len(self.answers[line])
        if field.isModified():
            self.answered.emit(line, column)
        if field.isModified():
            # The reason takes its room from the list, once the tab has been laid out again.
            QTimer.singleShot(_LAYOUT_MS, field, field.reveal)
        elif key in (Key.Key_Tab, Key.Key_Backtab):
            field.focusNextPrevChild(key == Key.Key_Tab)
        else:
            step = -width if key == Key.Key_Up else width if key == Key.Key_Down else 1
            if 0 <= line * width + column + step < len(self._fields):
                # Step by step, because only then does a scroll area follow the focus.
                for _ in range(abs(step)):
                    field.focusNextPrevChild(step > 0)
