"""The view of how often each arc is found again in resampled data."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider

from pgmstudio.data import observe
from pgmstudio.learning.structure.bootstrap import Confidence, Pruning, arc_confidence
from pgmstudio.learning.structure.rewiring import holds_expertise
from pgmstudio.model import Arc
from pgmstudio.notation import counted

from ..canvas.emphasis import Emphasis
from ..controls import across, button, choice
from ..data.following import matches_alike
from ..listing import Heading
from ..session import Session
from ..task import Task
from ..text import describe, label
from .findings import View

_RESAMPLES = (100, 20, 500)
#: Absent arcs that were found less often than this are not listed, unless they pass.
_LISTED = 0.1


class ConfidenceView(View):
    pruned = Signal(Pruning)

    def __init__(self, session: Session) -> None:
        columns = [
            Heading("Arc", "The graph's arcs, and those that the data often add"),
            Heading("Found", "The share of resamples whose graph joins the two nodes, either way round", 90),
            Heading(
                "This way round", "Of those, the share with this direction. Undecided ones count half", 190
            ),
            Heading("At this threshold", "What “Keep what passes” would do", 260),
        ]
        super().__init__("Confidence in arcs", "Pick an arc to see it", columns)
        self._session, self._data = session, session.data
        #: The worker puts its result so far here, so stopping loses nothing.
        self._latest: list[Confidence] = []
        self._arcs: list[Arc] = []
        self._pruning = Pruning()
        tip = "Learn the graph again from many resamples of the cases (bootstrap)"
        self.task = Task(session, "Measure", tip, self.start)
        self.resamples = choice("Resamples", "More resamples take longer and give steadier figures")
        for number in _RESAMPLES:
            self.resamples.addItem(f"{number} resamples", number)
        self.resamples.setMinimumWidth(140)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, 100)
        self.slider.setValue(50)
        describe(self.slider, "Threshold", "Arcs found less often fade. Absent arcs that pass are dashed.")
        self.slider.setFixedWidth(220)
        self.threshold, self.outcome = label(), label(kind="muted")
        self.threshold.setMinimumWidth(110)
        self.keep = button(
            "Keep what passes",
            "Remove the faded arcs and add the dashed ones, in one step to undo",
            lambda: self.pruned.emit(self._pruning),
        )
        self.top.addWidget(self.resamples)
        self.top.addWidget(self.task.button)
        self.body.insertLayout(1, across(self.threshold, self.slider, (self.outcome, 1), self.keep))
        self._watch = QTimer(self, interval=500)
        for signal in (self._watch.timeout, self.task.changed, self.slider.valueChanged):
            signal.connect(self.refresh)

    @property
    def confidence(self) -> Confidence | None:
        return self._latest[0] if self._latest else None

    def start(self) -> None:
        net, data, resamples = self._session.network, self._session.data, self.resamples.currentData()
        if data is None:
            return
        latest: list[Confidence] = []
        self._latest = latest

        def record(confidence: Confidence) -> None:
            latest[:] = [confidence]

        self.task.run(
            "Resampling the cases",
            lambda progress: arc_confidence(
                net,
                observe(net, data, lambda _: progress(0)),
                resamples=resamples,
                progress=progress,
                on_resample=record,
            ),
            record,
        )

    def refresh(self) -> None:
        """The figures do not depend on the present arcs, so they outlast edits of those."""
        net, data = self._session.network, self._session.data
        stale = (
            data is not self._data or not matches_alike(net, self.net) or net.knowledge != self.net.knowledge
        )
        self.net, self._data = net, data
        if stale:
            self._latest = []
            self.task.stop()
        found, running, threshold = self.confidence, self.task.running, self.slider.value() / 100
        self._watch.start() if running else self._watch.stop()
        self._pruning = pruning = found.pruning(net, threshold) if found else Pruning()
        self._arcs = found.ranked(net, min(threshold, _LISTED)) if found else []
        self.show_rows([self._cells(found, arc) for arc in self._arcs] if found else [])
        self.threshold.setText(f"Threshold {threshold:.0%}")
        self.outcome.setText(self._outcome() if found else "")
        self.slider.setEnabled(found is not None)
        self.resamples.setEnabled(not running)
        self.keep.setEnabled(bool(pruning.remove or pruning.add) and not running)
        self.summary.setText(self.task.error or self._summary(found))
        self.lit.emit()

    def emphasis(self) -> Emphasis:
        if (found := self.confidence) is None:
            return Emphasis()
        judged = [arc for arc in self.net.arcs if found.judges(arc)]
        return Emphasis(
            tints={name: "accent" for arc in self._arcs[self.row : self.row + 1] for name in arc},
            lit_arcs=dict.fromkeys(self._pruning.remove, "border"),
            arc_widths={arc: 0.1 + 0.6 * found.presence(arc) for arc in judged},
            ghost_arcs=dict.fromkeys(self._pruning.add, "success"),
            tips={arc: self._tip(found, arc) for arc in (*self.net.arcs, *self._pruning.add)},
        )

    def _outcome(self) -> str:
        remove, add = self._pruning
        experts = sum(holds_expertise(self.net[name]) for name in {child for _, child in (*remove, *add)})
        warning = f". This alters {counted(experts, 'table')} of an expert's" if experts else ""
        return f"{len(remove)} to remove, {len(add)} to add{warning}"

    def _summary(self, found: Confidence | None) -> str:
        if found is None:
            if self.task.running:
                return "Learning the graph from the first resample…"
            return "Press Measure to see which arcs are found again when the cases are drawn afresh."
        rough = " That is few, so the figures are rough." if found.resamples < 50 else ""
        so_far = " so far" if self.task.running else ""
        return (
            f"From {counted(found.resamples, 'resample')}{so_far}.{rough} Wider arcs were found more often."
        )

    def _tip(self, found: Confidence, arc: Arc) -> str:
        name, presence, direction, fate = self._cells(found, arc)
        if not found.judges(arc):
            return f"Not judged. {fate}."
        often = f"{name} was found in {presence} of {counted(found.resamples, 'resample')}."
        return f"{often}\nThis way round: {direction}.\n{fate}."

    def _cells(self, found: Confidence, arc: Arc) -> tuple[str, ...]:
        net, pruning = self.net, self._pruning
        name = f"{net[arc[0]].label} → {net[arc[1]].label}"
        if not found.judges(arc):
            return name, "–", "–", "Stays: locked, or not in the data"
        passes, share = found.presence(arc) >= self.slider.value() / 100, found.direction(arc)
        if arc in net.knowledge.required:
            fate = "Required, and so always found"
        elif arc[0] in net[arc[1]].parents:
            fate = (
                "Passes"
                if passes
                else "To remove"
                if arc in pruning.remove
                else "Stays: locked, or not a table"
            )
        else:
            fate = (
                "To add"
                if arc in pruning.add
                else "Passes, but cannot be added"
                if passes
                else "Stays absent"
            )
        direction = "never found" if share is None else f"{share:.0%}{' (cannot tell)' * (0.3 < share < 0.7)}"
        return name, f"{found.presence(arc):.0%}", direction, fate
