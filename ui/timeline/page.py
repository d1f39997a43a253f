"""The Timeline page: the sequence on the left, and on the right what the model makes of it."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QLineEdit,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from pgmstudio.analysis.sequences.text import observable
from pgmstudio.errors import StudioError
from pgmstudio.model import Node
from pgmstudio.notation import counted

from ..controls import MARGINS, Message, across, button, choice, down, empty_state
from ..data.desk import DataDesk
from ..live import Analysis, Live
from ..text import describe, label
from .chart import Chart
from .entry import Entry
from .reading import BadValues, Picture, picture
from .steps import columns
from .stretch_list import StretchList

_MOST_NODES = 8
_FURTHEST_AHEAD = 100_000
_HINT = "Point, or press ← →, to read a step. Scroll or + zooms; drag moves."


def _steps_ahead(text: str) -> int:
    digits = "".join(text.replace(",", " ").split()) or "0"
    if not (digits.isdecimal() and len(digits) < 12 and int(digits) <= _FURTHEST_AHEAD):
        raise StudioError(f"Steps to forecast: type a whole number from 0 to {_FURTHEST_AHEAD:,}.")
    return int(digits)


class TimelinePage(QSplitter):
    def __init__(self, desk: DataDesk) -> None:
        super().__init__(childrenCollapsible=False)
        self._session = session = desk.session
        self.entry, self.chart = Entry(desk), Chart()
        self.answer, self.stretches = Message("callout"), StretchList()
        describe(
            self.answer, "Answer", "The likeliest states of all steps together (Viterbi), with hindsight"
        )
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("The sequence and its stretches")
        self.so_far = button("Known so far", "Each step knows only the steps up to it (filtering)", self._ask)
        self.hindsight = button("With hindsight", "Each step knows the later ones too (smoothing)", self._ask)
        group = QButtonGroup(self)
        for each in (self.so_far, self.hindsight):
            each.setCheckable(True)
            group.addButton(each)
        self.hindsight.setChecked(True)
        self.ahead = QLineEdit("0")
        self.ahead.setFixedWidth(80)
        describe(self.ahead, "Steps to forecast", "How many steps to look past the end")
        self.which = choice("Which sequence", "The data holds several sequences. Choose the one to chart.")
        self.whole = button("Show all", "Zoom out to the whole sequence (0)", self.chart.show_all, "switch")
        self.message, self.notes = empty_state(), Message("muted")
        self.readout, self.likelihood = label(wrap=True), label()
        # Of one height, so that the chart does not jump as the pointer moves.
        self.readout.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        tip = "How well the model explains the sequence: higher is better (natural logarithm)"
        describe(self.likelihood, "Log-likelihood", tip)
        self._stack, self._scroller = QStackedWidget(), QScrollArea(widgetResizable=True)
        self._arrange()
        self._live = Live(session, self._stack, self._prepare, self._show, "Following the sequence", True)
        self.entry.source.replaced.connect(self.chart.show_all)
        self.entry.source.changed.connect(self._take_sequence)
        self.ahead.textEdited.connect(self._ask)
        self.which.activated.connect(self._ask)
        self.entry.source.failed.connect(lambda: self.tabs.setCurrentIndex(0))
        self.stretches.chosen.connect(self._zoom_to)
        session.opened.connect(self._start_afresh)
        self.chart.moved.connect(self._read_out)
        self.chart.picked.connect(self._show_in_grid)
        session.selection_changed.connect(self._follow_selection)
        self._labels: tuple[str, ...] = ()
        self._take_sequence()
        self._start_afresh()

    def _arrange(self) -> None:
        results, self._charted, self._footer = QWidget(), QWidget(), QWidget()
        across((self.readout, 1), self.likelihood, on=self._footer)
        self.likelihood.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._scroller.setWidget(self.chart)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setAccessibleName("Chart")
        down(self.answer, self._scroller, self._footer, self.notes, on=self._charted).setSpacing(2)
        for page in (self.message, self._charted):
            self._stack.addWidget(page)
        forecast = label(" Forecast", "muted"), self.ahead, label("steps", "muted")
        top = across(self.which, self.so_far, self.hindsight, *forecast, None, self.whole)
        column = down(top, (self._stack, 1), on=results)
        column.setContentsMargins(10, 0, 0, 0)
        column.setSpacing(4)
        self.tabs.addTab(self.entry, "Steps")
        self.tabs.addTab(self.stretches.view, "Stretches")
        self.tabs.setTabToolTip(0, "The findings at each step")
        self.tabs.setTabToolTip(1, "When the hidden node was probably in an unusual state")
        self.addWidget(self.tabs)
        self.addWidget(results)
        self.setContentsMargins(MARGINS.left(), 2, MARGINS.right(), MARGINS.bottom())
        self.setStretchFactor(1, 1)
        self.setFocusProxy(self.tabs)

    def _start_afresh(self) -> None:
        if (net := self._session.network).temporal:
            width = max(310, 60 + self.entry.grid.column_width * min(len(observable(net)), 2))
            self.setSizes([width, max(self.width() - width, 600)])
            self.ahead.setText("0")
        self._show(None)

    def _ask(self) -> None:
        self._live.refresh()

    def _follow_selection(self) -> None:
        if self._session.network.temporal and len(columns(self._session.network)) > _MOST_NODES:
            self._ask()
        self._show_stretches()

    def _take_sequence(self) -> None:
        if (labels := self.entry.steps.labels) != self._labels:
            self._labels = labels
            self.which.clear()
            self.which.addItems(labels)
        self.which.setVisible(len(labels) > 1)
        self._ask()

    def _nodes(self) -> list[Node]:
        """Hidden nodes stand above what was seen. Of too many, those that are selected come first."""
        net = self._session.network
        seen = {node.name for node in observable(net)}
        chosen = {net[name].previous or name for name in self._session.selection}
        nodes = sorted(columns(net), key=lambda node: node.name in seen)
        return (
            nodes
            if len(nodes) <= _MOST_NODES
            else sorted(nodes, key=lambda n: n.name not in chosen)[:_MOST_NODES]
        )

    def _prepare(self) -> Analysis | None:
        net, steps, nodes = self._session.network, self.entry.steps, self._nodes()
        if not (len(steps) and net.temporal):
            return None
        which, hindsight = max(self.which.currentIndex(), 0), self.hindsight.isChecked()
        try:
            ahead = _steps_ahead(self.ahead.text())
        except StudioError as error:
            refusal = error
            return lambda *_: refusal
        return lambda _, __, progress: picture(net, steps, nodes, which, hindsight, ahead, progress)

    def _show(self, result: Picture | StudioError | None) -> None:
        shown = result if isinstance(result, Picture) else None
        self.entry.mark(result if isinstance(result, BadValues) else None)
        self.chart.show_picture(shown)
        self._show_stretches()
        self.tabs.tabBar().setVisible(any(node.states for node in self._session.network))
        if shown is not None:
            steps = self.entry.steps
            several = f" in {len(steps.starts):,} sequences" if len(steps.starts) > 1 else ""
            self.likelihood.setText(
                f"{counted(len(steps), 'step')}{several}\nlog-likelihood {shown.log_likelihood:,.2f}"
            )
        elif isinstance(result, BadValues):
            self.message.setText("Correct the value that is marked on the left, and the chart comes back.")
        else:
            seen = ", ".join(node.label for node in observable(self._session.network)[:4])
            advice = (
                f"This model changes over time. Give it a sequence of {seen} to see what was probably going "
                "on at each step.\n\nPress Sample or Import data in the toolbar, or type or paste your own."
            )
            self.message.setText(str(result or advice))
        self._stack.setCurrentWidget(self._charted if shown else self.message)

    def _show_stretches(self) -> None:
        """Of the selected node, or else of the first."""
        every = self.chart.picture.stretches if self.chart.picture else ()
        found = max(every, key=lambda each: each.node.name in self._session.selection, default=None)
        self.stretches.show_stretches(found)
        self.answer.setText("" if found is None else found.sentence)
        self.tabs.setTabText(1, f"Stretches ({len(found):,})" if found else "Stretches")
        if not found:
            self.tabs.setCurrentIndex(0)
        self.tabs.setTabEnabled(1, bool(found))

    def _zoom_to(self, start: int, end: int) -> None:
        margin = max(end - start, 10)
        self.chart.look_at(start - margin, end - start + 2 * margin)
        self.chart.point_at(start)

    def _read_out(self) -> None:
        chart, session = self.chart, self._session
        self.readout.setText(chart.readout() or _HINT)
        chart.setAccessibleDescription(self.readout.text())
        self.whole.setVisible(chart.span[1] < chart.length)
        notes = [*self.entry.steps.notes]
        if chart.steps_per_pixel >= 2:
            notes.append(f"Each pixel sums up about {chart.steps_per_pixel:,.0f} steps.")
        if session.findings:
            notes.append("The findings on the canvas play no part here.")
        if len(columns(session.network)) > _MOST_NODES:
            notes.append(f"Only {_MOST_NODES} nodes are charted; select others on the canvas.")
        self.notes.setText(" ".join(notes))

    def _show_in_grid(self, step: int) -> None:
        if (shown := self.chart.picture) is not None and step < shown.steps:
            self.entry.grid.setCurrentIndex(self.entry.grid.table.index(shown.start + step, 0))
