"""A continuous node's old and new numbers, beside its fitted curves over the histogram of its data."""

from __future__ import annotations

import math
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QWidget

from pgmstudio.learning.continuous.results import ContinuousFit, Estimate
from pgmstudio.progress import Progress

from ..listing import Heading, Listing
from ..table.cases import cases_text

if TYPE_CHECKING:
    from .mixture import MixturePlot

GIVEN, TERM, CASES, OLD, NEW, INTERVAL = range(6)
_TERMS = (
    "Intercept: the mean when every continuous parent is 0. Rise: for each unit of that parent "
    "(its coefficient). SD: the standard deviation around the mean."
)
_HEADINGS = (
    Heading("Given", "The states of the discrete parents"),
    Heading("Number", _TERMS),
    Heading(
        "Cases", "The cases with these parents' states. Those with gaps are shared out.", 0, True, "muted"
    ),
    Heading("Old", "The number before the fit", 0, True, "muted"),
    Heading("New", "The number that the fit gives (maximum likelihood)", 0, True),
    Heading("95% interval", "Where the true number is likely to lie (confidence interval)", 0, True, "muted"),
)


class Estimates(Listing):
    def text(self, line: int, column: int) -> str:
        repeated = line and self.rows[line - 1].given == self.rows[line].given
        return "" if repeated and column in (GIVEN, CASES) else self.texts(line)[column]

    def texts(self, line: int) -> tuple[str, ...]:
        each: Estimate = self.rows[line]
        old, new, low, high = each.figures()
        interval = "" if math.isnan(each.low) else f"{low} to {high}"
        return each.given, each.term, cases_text(each.cases), old, new, interval


class ContinuousDetail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.estimates = Estimates(_HEADINGS)
        self.table = table = self.estimates.make_view(
            "Old and new numbers", "What the fit would do to this node"
        )
        self.plot: MixturePlot | None = None
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setMaximumSectionSize(240)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.addWidget(table, 100)

    def show_fit(self, fit: ContinuousFit, lines: list[Estimate]) -> None:
        self.estimates.show_rows(lines)
        self.table.setColumnHidden(GIVEN, not fit.combination(0))
        self.table.setVisible(bool(lines))
        drawn = bool(fit.regressions and fit.sample.size)
        self.table.resizeColumnsToContents()
        needed = self.table.horizontalHeader().length() + self.table.verticalScrollBar().sizeHint().width()
        self.table.setMaximumWidth(needed + 4)
        if drawn and self.plot is None:
            from .mixture import MixturePlot

            self.plot = MixturePlot()
            self._row.addWidget(self.plot, 1)
        if self.plot is not None:
            self.plot.setVisible(drawn)
            if drawn:
                self.plot.show_fit(fit)
        self.show()


def worked_out(fit: ContinuousFit, _: Progress) -> list[Estimate]:
    """On a worker, which also loads the plot that goes with them."""
    import_module(".mixture", __package__)
    return fit.estimates()


def remark(fit: ContinuousFit) -> str:
    if not fit.network[fit.name].continuous:
        first = fit.network[fit.name].state_labels[0]
        return f"{fit.new.title}, fitted without intervals. The odds are against “{first}”."
    if not fit.regressions:
        return "There are too few cases for intervals. See the notes below."
    if not fit.by_em:
        return "95% confidence intervals (Student's t, and chi-squared for the spread)."
    if fit.errors is None:
        why = "are not worked out over time" if fit.network.temporal else "would take too long at this size"
        return f"Not all was seen, and intervals that allow for that {why}."
    if all(map(math.isnan, fit.errors.flat)):
        return "The data cannot settle these numbers, so they may be far off, and have no intervals."
    return "Approximate 95% confidence intervals, which allow for what was not seen."
