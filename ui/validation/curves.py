"""The charts for one state of the target: its ROC curve, with a threshold, and its calibration."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from pgmstudio.learning.validation.metrics import Calibration, Rates, Roc, Scores
from pgmstudio.learning.validation.targets import normal_among_grades
from pgmstudio.learning.validation.verdict import area, rate_in_full
from pgmstudio.progress import Progress

from ..charts.plot import Plot
from ..controls import choice
from ..jobs import Jobs
from ..panels.page import Line
from ..text import describe, label

LANE = "test curves"
#: A curve is drawn no finer than this many steps along each axis.
STEPS = 2000


class Reading(NamedTuple):
    roc: Roc | None
    calibration: Calibration
    rates: Rates


class Curves(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._scores: Scores | None = None
        self.state = choice("State to detect", "The positive state, which the charts set against all others")
        self.state.setMinimumContentsLength(10)
        self.threshold = QDoubleSpinBox(suffix="%", decimals=1, maximum=100, singleStep=5, value=50)
        tip = "A case is called positive if the state is at least this probable. The arrow keys change it"
        describe(self.threshold, "Threshold", tip)
        self.sensitivity, self.specificity, self.area = label(wrap=True), label(wrap=True), Line("section")
        top = QHBoxLayout()
        top.setSpacing(6)
        for widget in (label("Detect"), self.state, label("from a probability of"), self.threshold):
            top.addWidget(widget)
        top.addStretch()
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(16)
        grid.addLayout(top, 0, 0, 1, 2)
        columns = ((self.sensitivity, self.area), (self.specificity, label("CALIBRATION", "section")))
        for column, widgets in enumerate(columns):
            grid.setColumnStretch(column, 1)
            for row, part in enumerate(widgets, 1):
                grid.addWidget(part, row, column)
        grid.setRowStretch(3, 1)
        # A plot is slow to make, so each has a turn of its own, once the page is on screen.
        QTimer.singleShot(100, self, lambda: self.roc)
        QTimer.singleShot(200, self, lambda: self.calibration)
        self.state.activated.connect(self._compute)
        self.threshold.valueChanged.connect(self._compute)

    @cached_property
    def roc(self) -> Plot:
        tip = (
            "Each threshold trades cases found against false alarms; the dot is yours. The area below the "
            "curve (AUC) is 1 for a perfect model and 0.5, the dashed line, for guessing"
        )
        return self._placed(Plot("ROC curve", tip, "False alarms (1 − specificity)", "Sensitivity"), 0)

    @cached_property
    def calibration(self) -> Plot:
        tip = (
            "Of the cases given about 30%, about 30% should have the state, so the dots should lie on the "
            "dashed line. The whiskers are 95% intervals"
        )
        return self._placed(Plot("Calibration", tip, "Predicted probability", "Happened"), 1)

    def _placed(self, plot: Plot, column: int) -> Plot:
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.setMinimumHeight(160)
        plot.show_percentages("bottom")
        plot.show_percentages("left")
        self._grid.addWidget(plot, 3, column)
        return plot

    def present(self, scores: Scores, positive: str) -> None:
        """The user's own choice of state stays while the target does."""
        before, self._scores = self._scores, scores
        target = scores.target
        if before is None or (before.target.name, before.target.states) != (target.name, target.states):
            self.state.clear()
            self.state.addItems(target.states)
            self.state.setCurrentIndex(target.index(positive))
            if (normal := normal_among_grades(target)) is not None:
                self.state.insertItem(0, f"Any but {normal}", normal)
                self.state.setCurrentIndex(0)
        self._clear()
        self._compute()

    def _compute(self) -> None:
        if (scores := self._scores) is None:
            return
        state, threshold = self.state.currentText(), self.threshold.value() / 100
        normal = self.state.currentData()

        def read(_: Progress) -> Reading:
            judged = scores if normal is None else scores.all_but(normal)
            return Reading(judged.roc(state), judged.calibration(state), judged.rates(state, threshold))

        self._jobs.submit(LANE, read, self._draw, after_paint=True)

    def _clear(self) -> None:
        for line in (self.sensitivity, self.specificity, self.area):
            line.setText("")
        for plot in (self.roc, self.calibration):
            plot.clear()
            plot.line([0, 1], [0, 1], "arc", dashed=True)

    def _draw(self, reading: Reading) -> None:
        roc, calibration, (sensitivity, specificity) = reading
        self._clear()
        self.sensitivity.setText(f"Sensitivity {rate_in_full(sensitivity)}")
        self.specificity.setText(f"Specificity {rate_in_full(specificity)}")
        self.area.setText(f"ROC · {area(roc)}")
        if roc is not None:
            x, y = roc.false_positive_rate, roc.sensitivity
            moved = np.diff(np.floor((x + y) * STEPS)) > 0
            corners = np.r_[True, moved] | np.r_[moved, True]
            self.roc.line(x[corners], y[corners])
            self.roc.line(
                [1 - specificity.value], [sensitivity.value], "diagnosis", points=True
            ).setSymbolSize(11)
        whiskers = [end for share in calibration.observed for end in (*share.interval, np.nan)]
        self.calibration.line(np.repeat(calibration.predicted, 3), whiskers, "border")
        self.calibration.line(calibration.predicted, [s.value for s in calibration.observed], points=True)
