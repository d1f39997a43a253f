"""The page that runs every method, and plots time against error."""

from PySide6.QtWidgets import QHeaderView, QWidget

from pgmstudio.analysis.structure.race import SECONDS, Race, compare_methods
from pgmstudio.inference.methods import METHODS
from pgmstudio.model.document import Change

from ..charts.plot import Plot
from ..controls import across, lay_out_page
from ..listing import Heading, Listing
from ..session import Session
from ..task import Task
from ..text import label

#: In percentage points. A logarithmic axis has no zero, so smaller errors are drawn here.
_FLOOR = 0.001
_MARKS = (("success", "s"), ("forced", "d"), ("accent", "o"), ("diagnosis", "t"), ("neutral", "star"))
_INVITATION = f"Press Compare to run each method on this model and these findings, for up to {SECONDS:g} s."


class RacePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.race: Race | None = None
        self.task = Task(session, "Compare", "Run the methods one after another", self.start)
        self.summary = label(wrap=True)
        self.plot = Plot("Time against error", "Lower is more accurate, and further left is sooner.")
        self.plot.item.setLogMode(True, True)
        self.plot.legend.setColumnCount(2)
        for side, powers in (("bottom", range(-2, 7)), ("left", range(-3, 3))):
            ticks = [(power, f"{10.0**power:,.{max(-power, 0)}f}") for power in powers]
            self.plot.item.getAxis(side).setTicks([ticks])
        self.runs = Listing(_headings("Error"))
        self.table = self.runs.make_view("Methods", "Each method's last answer, or why it gave none")
        self.table.setWordWrap(True)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        top = across((self.summary, 1), self.task.button)
        lay_out_page(self, top, (across((self.plot, 4), (self.table, 5)), 1))
        self.setFocusProxy(self.task.button)
        self.task.changed.connect(self._say)
        session.changed.connect(self._forget)
        self._show(None)

    def start(self) -> None:
        net, findings = self._session.network, self._session.findings
        self._show(None)
        self.task.run(
            "Comparing methods",
            lambda progress: compare_methods(net, findings, progress=progress),
            self._show,
        )

    def _forget(self, change: Change) -> None:
        if change & Change.BELIEFS:
            self.task.stop()
            self._show(None)

    def _say(self) -> None:
        if self.task.running:
            text = f"Running each method in turn, for up to {SECONDS:g} s…"
        elif self.race is None:
            text = self.task.error or _INVITATION
        elif self.race.reference:
            text = (
                "The error is the largest in any probability, against the exact answer "
                f"({METHODS[self.race.reference].title.lower()}). Times include preparing for the model."
            )
        else:
            text = (
                "There is no exact answer, so the errors are unknown. Shown instead is how far each method "
                "is from the others’ last answers. Methods that agree may still all be wrong."
            )
        self.summary.setText(text)

    def _show(self, race: Race | None) -> None:
        self.race, runs = race, race.runs if race else ()
        measure = "Disagreement" if race and not race.reference else "Error"
        self.plot.clear()
        self.plot.set_labels("Time (ms)", f"{measure} (percentage points)")
        self.runs.headings, rows = _headings(measure), []
        for row, run in enumerate(runs):
            title, (colour, symbol) = METHODS[run.method].title, _MARKS[row % len(_MARKS)]
            time = f"{1000 * run.seconds[-1]:,.1f} ms" if run.seconds else "–"
            error = "–"
            if run.errors:
                points = [max(100 * each, _FLOOR) for each in run.errors]
                line = self.plot.line(
                    [1000 * each for each in run.seconds], points, colour, title, points=True
                )
                line.setSymbol(symbol)
                line.setSymbolSize(9)
                error = f"{points[-1]:.2g} points" if points[-1] > _FLOOR else f"< {_FLOOR} points"
            if race and run.method == race.reference:
                error = "reference"
            rows.append((title, time, error, run.remark))
        self.runs.show_rows(rows)
        # The room above 100 points is the legend's.
        self.plot.item.setYRange(-3.2, 3.6, padding=0)
        self._say()


def _headings(measure: str) -> list[Heading]:
    return [
        Heading("Method", width=140),
        Heading("Time", width=75),
        Heading(measure, width=100),
        Heading("Outcome", ink="muted"),
    ]
