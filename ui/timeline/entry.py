"""Where the sequence is typed, pasted and corrected."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QSizePolicy, QWidget

from pgmstudio.analysis.sequences.text import block, headed_table, line_values, observable
from pgmstudio.data import Dataset
from pgmstudio.errors import StudioError
from pgmstudio.model import Network
from pgmstudio.progress import Progress

from ..controls import Message, across, button, down
from ..data.desk import DataDesk
from ..text import describe
from .grid import Grid
from .reading import BadValues
from .source import Source
from .steps import Steps, columns

_LONGEST_LINE = 5_000
_Key = QKeySequence.StandardKey


class Entry(QWidget):
    def __init__(self, desk: DataDesk) -> None:
        super().__init__()
        self._session, self.source = desk.session, Source(desk, self)
        #: What the line last made, so that the next key joins the same undo step.
        self._typed: Steps | None = None
        self._typing = False
        self.line, self.grid = QLineEdit(maxLength=2**30), Grid()
        describe(self.line, "Sequence", "The values in order, with spaces between them and ? for a gap")
        self.error = Message("error")
        self.error.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        paste = button("Paste", "Take the sequence from the clipboard: a line or a table", self.paste)
        self._clear = button("Clear", "Empty the sequence", desk.close)
        layout = down(across(paste, self._clear, None), self.line, self.error, self.grid, on=self)
        layout.setContentsMargins(0, 6, 10, 0)
        self.setFocusProxy(paste)
        self.line.textEdited.connect(self._take_line)
        self.line.installEventFilter(self)
        self.grid.table.edited.connect(lambda steps: self.source.record("edit the sequence", steps))
        self.grid.paste_asked.connect(self._paste_into_grid)
        self.source.changed.connect(self._show)
        self.source.replaced.connect(self.grid.clearSelection)
        self.source.replaced.connect(self.grid.scrollToTop)
        self.source.failed.connect(self.complain)
        self._show()

    @property
    def steps(self) -> Steps:
        return self.source.steps

    def paste(self) -> None:
        self._paste(Steps())

    def complain(self, error: StudioError | None) -> None:
        self.error.setText(str(error or ""))

    def mark(self, bad: BadValues | None) -> None:
        table = self.grid.table
        if bad or table.bad:
            self.complain(bad)
        table.bad = bad
        self.grid.redraw()
        if bad:
            self.grid.scrollTo(table.index(bad.first[1], [n.name for n in table.nodes].index(bad.first[0])))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A line cannot hold a table or a great many steps, and its Undo is the window's."""
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            return event.matches(_Key.Undo) or event.matches(_Key.Redo)
        if event.type() == QEvent.Type.KeyPress and event.matches(_Key.Paste):
            text = QApplication.clipboard().text().strip()
            if "\n" in text or len(text) > _LONGEST_LINE or self.line.isReadOnly():
                self.paste()
                return True
        return False

    def _take_line(self, text: str) -> None:
        node = observable(self._session.network)[0]
        steps = Steps().with_texts(0, {node.name: line_values(node, text)})
        amend, self._typed, self._typing = self.steps is self._typed and len(steps) > 0, steps, True
        self.source.record("type the sequence", steps, amend)
        self._typing = False

    def _paste_into_grid(self) -> None:
        here = self.grid.currentIndex()
        self._paste(self.steps, max(here.row(), 0), max(here.column(), 0))

    def _paste(self, steps: Steps, row: int = 0, column: int | None = None) -> None:
        """A table with headings takes the sequence's place. Other values go into it, from this cell on."""
        text = QApplication.clipboard().text()

        def work(net: Network, progress: Progress) -> Steps:
            if not text.strip():
                raise StudioError("The clipboard holds no text. Copy the sequence first.")
            nodes = columns(net)
            if (table := headed_table(nodes, text)) is not None:
                return Steps.read(net, Dataset(table, "The pasted sequence"), progress)
            room = observable(net) if column is None else nodes[column : None if "\t" in text else column + 1]
            return steps.with_texts(row, block(room, text))

        self.source.fetch("paste the sequence", work, new=column is None)

    def _show(self) -> None:
        net = self._session.network
        self.grid.table.bad = None
        self.complain(None)
        self.grid.table.show(columns(net) if net.temporal else [], self.steps)
        self.grid.redraw()
        self._clear.setEnabled(len(self.steps) > 0)
        if net.temporal and not self._typing:
            self._typed = None
            self._spell_out()

    def _spell_out(self) -> None:
        nodes, steps = observable(self._session.network), self.steps
        self.line.setVisible(len(nodes) == 1)
        if len(nodes) != 1:
            return
        (node,) = nodes
        others = any(each.count() for each in steps.cells if each.name != node.name)
        fits = len(steps) <= _LONGEST_LINE and not others and not steps.labels
        values = [steps.text(node.name, row) or "?" for row in range(len(steps))] if fits else []
        example = " ".join([*node.states[:3], "?", *node.states[-1:]]) if node.states else "1.5 2 ? 3.2"
        self.line.setReadOnly(not fits)
        self.line.setText(" ".join(values))
        self.line.setCursorPosition(0)
        self.line.setPlaceholderText(
            f"Type {node.label}, as in {example}" if fits else "Edit it in the table"
        )
