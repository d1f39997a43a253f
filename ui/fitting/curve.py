"""The Learning curve page: how the error of fitted tables falls as cases are added."""

import math

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from pgmstudio.learning import LearningCurve, learning_curve
from pgmstudio.learning.validation.prediction import placeholder_warnings
from pgmstudio.model import Network

from ..charts.plot import Plot
from ..controls import Message, across, choice, lay_out_page
from ..session import Session
from ..task import Task
from ..text import describe, label
from .basis import same_model

_SIZES = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
_METHOD = "Takes the present model for the truth, and refits its unlocked tables to complete samples of it."


class CurvePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.curve: LearningCurve | None = None
        #: The network that the curve is, or is being, drawn for.
        self._network = Network()
        self.subject = choice("Tables", "All tables together, or one. Those hardest to learn come first.")
        self.subject.setMinimumContentsLength(16)
        self.goal = QSpinBox(minimum=1, maximum=25, value=5, prefix="within ± ", suffix=" points")
        describe(
            self.goal, "Goal", "The typical error you accept, in percentage points (root mean squared error)"
        )
        self.task = Task(session, "Draw the curve", "Sample and refit at growing sizes", self.start)
        self.answer, self.error = label(wrap=True), Message("error")
        tip = "Bias is the error that repeats would share, and variance the part that is due to chance."
        self.plot = Plot("Learning curve", tip, "Cases", "Squared error of a probability")
        self.plot.item.setLogMode(x=True, y=True)
        self.plot.item.getAxis("bottom").setTicks([[(math.log10(size), f"{size:,}") for size in _SIZES]])
        self.plot.item.getAxis("left").setTicks(
            [[(-power, f"{10.0**-power:.{power}f}") for power in range(9)]]
        )
        self.plot.legend.setColumnCount(4)
        self._arrange()
        self.setFocusProxy(self.task.button)
        for signal in (session.changed, self.task.changed, self.subject.activated, self.goal.valueChanged):
            signal.connect(self.refresh)
        self.start()

    def start(self) -> None:
        network = self._network = self._session.network
        self.curve = None
        self.task.run(
            "Drawing the learning curve",
            lambda progress: learning_curve(network, _SIZES, progress=progress),
            self._adopt,
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        current = same_model(self._network, self._session.network)
        curve = self.curve if current else None
        self.error.setText(self.task.error if current else "")
        for widget in (self.plot, self.subject, self.goal):
            widget.setVisible(curve is not None)
        if curve is None:
            changed = "" if current else "The model has changed. "
            self.answer.setText(
                "Sampling and refitting…" if self.task.running else f"{changed}Press Draw the curve."
            )
            return
        curve, goal = curve.nodes.get(self.subject.currentData(), curve), (self.goal.value() / 100) ** 2
        warnings = placeholder_warnings(self._network, "this answer means little")
        self.answer.setText(" ".join([*warnings, sentence(curve, self.goal.value())]))
        self.plot.clear()
        self.plot.line((_SIZES[0], _SIZES[-1]), (goal, goal), "muted", "Your goal", dashed=True)
        for values, colour, name in (
            (curve.bias, "diagnosis", "Bias²"),
            (curve.variance, "success", "Variance"),
            (curve.mse, "accent", "Mean squared error"),
        ):
            self.plot.line(curve.sizes, values, colour, name, points=True)

    def _arrange(self) -> None:
        top = across(
            label("How many cases do I need?", "heading"), None, self.subject, self.goal, self.task.button
        )
        lay_out_page(
            self, top, self.answer, self.error, (self.plot, 1), (None, 0), label(_METHOD, "muted", wrap=True)
        )

    def _adopt(self, curve: LearningCurve) -> None:
        self.curve = curve
        self.subject.clear()
        self.subject.addItem("All tables")
        for name in sorted(curve.nodes, key=lambda name: -curve.nodes[name].mse.sum()):
            self.subject.addItem(self._network[name].label, name)


def sentence(curve: LearningCurve, points: int) -> str:
    errors = [100 * math.sqrt(error) for error in curve.mse]
    within = f"within {points} percentage point{'' if points == 1 else 's'} of the truth"
    if errors[-1] > points:
        return (
            f"Even {curve.sizes[-1]:,} cases do not bring a typical probability {within}: it is still off by "
            f"{errors[-1]:.1f}, as some rows of the tables are rarely seen."
        )
    enough = max((step + 1 for step, error in enumerate(errors) if error > points), default=0)
    fewer = f"; {curve.sizes[enough - 1]:,} are too few" if enough else ""
    return f"{curve.sizes[enough]:,} cases are enough to bring a typical probability {within}{fewer}."
