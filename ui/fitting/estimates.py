"""A continuous node's old and new numbers, beside its fitted curves over the histogram of its data."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableView, QWidget

from pgmstudio.learning.continuous.results import ContinuousFit, Estimate

from .. import theme
from ..table.cases import cases_text
from ..table.model import Index
from ..text import literal
from .changes import alignment, heading

if TYPE_CHECKING:
    from .mixture import MixturePlot

GIVEN, TERM, CASES, OLD, NEW, INTERVAL = range(6)
_HEADINGS = (
    ("Given", "The states of the discrete parents"),
    (
        "Number",
        "Intercept: the mean when every continuous parent is 0. Rise: for each unit of that parent "
        "(its coefficient). SD: the standard deviation around the mean.",
    ),
    ("Cases", "The cases with these parents' states. Those with gaps are shared out."),
    ("Old", "The number before the fit"),
    ("New", "The number that the fit gives (maximum likelihood)"),
    ("95% interval", "Where the true number is likely to lie (confidence interval)"),
)
_Role = Qt.ItemDataRole


class Estimates(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lines: list[Estimate] = []

    def show(self, lines: list[Estimate]) -> None:
        self.beginResetModel()
        self._lines = lines
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._lines)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return heading(_HEADINGS, section, orientation, role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        line, column = index.row(), index.column()
        if role == _Role.DisplayRole:
            repeated = line and self._lines[line - 1].given == self._lines[line].given
            return "" if repeated and column in (GIVEN, CASES) else self.texts(line)[column]
        if role == _Role.ForegroundRole and column in (CASES, OLD, INTERVAL):
            return QColor(theme.colours().muted)
        if role == _Role.TextAlignmentRole:
            return alignment(column)
        return literal(self.texts(line)[column]) if role == _Role.ToolTipRole else None

    def texts(self, line: int) -> tuple[str, ...]:
        each = self._lines[line]
        old, new, low, high = each.figures()
        interval = "" if math.isnan(each.low) else f"{low} to {high}"
        return each.given, each.term, cases_text(each.cases), old, new, interval


class ContinuousDetail(QWidget):
    def __init__(self, table: QTableView) -> None:
        super().__init__()
        self.table, self.estimates = table, Estimates(self)
        self.plot: MixturePlot | None = None
        table.setModel(self.estimates)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setMaximumSectionSize(240)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.addWidget(table, 100)

    def show_fit(self, fit: ContinuousFit, lines: list[Estimate]) -> None:
        self.estimates.show(lines)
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


def remark(fit: ContinuousFit) -> str:
    if not fit.network[fit.name].continuous:
        first = fit.network[fit.name].state_labels[0]
        return f"{fit.new.title}, fitted without intervals. The odds are against “{first}”."
    if not fit.regressions:
        return "There are too few cases for intervals. See the notes below."
    if not fit.by_em:
        return "95% confidence intervals (Student's t, and chi-squared for the spread)."
    if fit.covariance is None:
        return "Cases with gaps had a part, and the model or the data are too large for intervals."
    return "Approximate 95% confidence intervals, which allow for what was not seen."
