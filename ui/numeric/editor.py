"""Choose a node's intervals on the histogram of its column."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from pgmstudio.data import Dataset, discretise
from pgmstudio.data.measurements import Measurements, measurements
from pgmstudio.errors import StudioError
from pgmstudio.model import Node, edits
from pgmstudio.model.intervals import cuts_of, quantity, read_cuts
from pgmstudio.notation import counted
from pgmstudio.progress import Progress

from ..controls import Column, Message, across, button, down
from ..session import Session
from ..text import describe, label
from .histogram import HINT, Histogram


class CutEditor(QWidget):
    """`show_node` fills it. Nothing changes in the network until the user applies the cut points."""

    applied = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane = session, f"discretise {id(self)}"
        self._node: Node | None = None
        self._data: Dataset | None = None
        self._measured: Measurements | None = None
        self.cuts: list[float] = []
        self.histogram = Histogram()
        self.histogram.moved.connect(self._choose)
        self.count = QSpinBox(minimum=2, maximum=discretise.MAX_INTERVALS, value=3, suffix=" intervals")
        describe(self.count, "Number of intervals", "How many intervals equal width and frequency make")
        self.target = QComboBox(minimumContentsLength=12)
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self.target, "Target", "The node that the intervals should tell most about")
        self.typed = QLineEdit(placeholderText="such as 60; 100")
        describe(self.typed, "Cut points", "Where each interval begins, with semicolons between")
        self.typed.textEdited.connect(self._read)
        self.unit = QLineEdit(placeholderText="Unit")
        describe(self.unit, "Unit", "Such as mmHg. Changing it converts no number.")
        self.error = Message("error")
        self.summary, self.effect = label(wrap=True), label(kind="muted", wrap=True)
        self.apply = button("Apply", "Give the node these intervals", self._apply, "primary")
        self._lay_out()

    def _lay_out(self) -> None:
        width = button("Equal width", "Space the cut points evenly", self._equal_width)
        frequency = button("Equal frequency", "Put as many cases in each interval", self._equal_frequency)
        self._mdl = button("Against a target", "Cut where the target changes (MDL)", self._against_target)
        self._suggestions = QWidget()
        grid = QGridLayout(self._suggestions)
        grid.setContentsMargins(0, 0, 0, 0)
        for column, widget in enumerate((self.count, width, frequency)):
            grid.addWidget(widget, 0, column)
        grid.addWidget(self.target, 1, 0, 1, 2)
        grid.addWidget(self._mdl, 1, 2)
        side = Column("Intervals")
        side.setFixedWidth(415)
        side.column.setContentsMargins(10, 0, 0, 0)
        side.column.addLayout(down(label("SUGGEST", "section"), self._suggestions))
        entry = across((self.typed, 3), (self.unit, 1))
        side.column.addLayout(down(label("CUT POINTS", "section"), entry, self.error, self.summary, None), 1)
        chart = down((self.histogram, 1), label(HINT, "muted", wrap=True))
        down((across((chart, 1), side), 1), across((self.effect, 1), self.apply), on=self)

    def show_node(self, name: str, data: Dataset) -> None:
        """Cut points that were not applied stay, for as long as the node's intervals and the data do."""
        network, old = self._session.network, self._node
        node = self._node = network[name]
        same = old and (old.name, old.intervals, old.unit) == (name, node.intervals, node.unit)
        if same and data is self._data and self._measured is not None:
            return
        self._data, self._measured = data, None
        self.unit.setText(node.unit)
        self.histogram.set_labels(f"{node.label} ({node.unit})" if node.unit else node.label, "Cases")
        self.histogram.hide()
        self._suggestions.setEnabled(False)
        self._choose(cuts_of(node))
        self._session.jobs.submit(
            self._lane,
            lambda _: measurements(network, data, name),
            self._arrived,
            self._complain,
            "Reading the column",
        )

    def _arrived(self, measured: Measurements) -> None:
        self._measured = measured
        chosen = self.target.currentData()
        self.target.clear()
        for node in self._session.network:
            if node.name in measured.targets:
                self.target.addItem(node.label, node.name)
        self.target.setCurrentIndex(max(self.target.findData(chosen), 0))
        self._mdl.setEnabled(bool(measured.targets))
        self.histogram.show_bars(*measured.histogram)
        self.histogram.show()
        self._suggestions.setEnabled(True)
        self._show(self.cuts)

    def _equal_width(self) -> None:
        count = self.count.value()
        self._suggest(lambda found, _: discretise.equal_width(found.values, count), count)

    def _equal_frequency(self) -> None:
        count = self.count.value()
        self._suggest(lambda found, _: discretise.equal_frequency(found.values, count, found.weights), count)

    def _against_target(self) -> None:
        network, target = self._session.network, self.target.currentData()
        self._suggest(
            lambda found, progress: discretise.against_target(
                found.values, found.codes(network, target), found.weights, progress
            )
        )

    def _suggest(self, method: Callable[[Measurements, Progress], list[float]], wanted: int = 0) -> None:
        def arrived(cuts: list[float]) -> None:
            self._choose(cuts)
            if len(cuts) + 1 < wanted:
                self._complain(f"Equal values stay together, leaving {counted(len(cuts) + 1, 'interval')}.")
            elif not cuts:
                self._complain("No cut point tells enough about that target.")

        if self._measured is not None:
            work = partial(method, self._measured)
            self._session.jobs.submit(self._lane, work, arrived, self._complain, "Finding cut points", True)

    def _choose(self, cuts: list[float]) -> None:
        self.typed.setText("; ".join(map(quantity, cuts)))
        self._show(cuts)

    def _read(self, text: str) -> None:
        try:
            cuts = read_cuts(text)
            discretise.check_count(len(cuts) + 1)
        except StudioError as error:
            self._complain(error)
            self.apply.setEnabled(False)
        else:
            self._show(cuts)

    def _show(self, cuts: list[float]) -> None:
        assert self._node is not None
        node, measured, self.cuts = self._node, self._measured, cuts
        states, intervals = edits.cut_states(node, cuts)
        self.histogram.show_cuts(cuts)
        self._complain("")
        self.apply.setEnabled(bool(cuts))
        self.effect.setText(_effect(node, len(states)) if cuts else "Suggest or type cut points.")
        if measured is None:
            self.summary.clear()
            return
        # A suggestion that is still on its way would undo what the user just did.
        self._session.jobs.cancel(self._lane)
        pairs = zip(states, intervals, strict=True)
        cases = [(state, measured.cases_in(interval)) for state, interval in pairs if interval]
        outside = measured.cases_in((None, None)) - sum(count for _, count in cases)
        cases += [("Outside every interval", outside)] if round(outside) else []
        lines = (f"{state}: {counted(round(count), 'case')}" for state, count in cases)
        self.summary.setText("\n".join([*lines, *measured.notes]))

    def _complain(self, error: StudioError | str) -> None:
        self.error.setText(str(error))

    def _apply(self) -> None:
        assert self._node is not None
        name, cuts, unit = self._node.name, self.cuts, self.unit.text().strip()
        try:
            self._session.edit(
                "discretise", lambda net: edits.update_node(edits.set_cuts(net, name, cuts), name, unit=unit)
            )
        except StudioError as error:
            self._complain(error)
        else:
            self._session.tell(f"“{self._node.label}” now has {counted(len(cuts) + 1, 'interval')}.")
            self.applied.emit()


def _effect(node: Node, states: int) -> str:
    if not node.intervals:
        return "Its states and its table are replaced. To keep them, type their intervals in the States tab."
    if states == len(node.states):
        return "If a cut point moves, the tables keep their numbers and are marked for review."
    return "The states are renamed, and the tables are shared out among them and marked for review."
