"""The nodes of a fit on the left, and the chosen node's old and new numbers on the right."""

import math
from functools import cached_property, partial

from PySide6.QtWidgets import QSplitter, QStackedWidget, QTableView, QVBoxLayout, QWidget

from pgmstudio.learning import NodeFit
from pgmstudio.learning.continuous.results import ContinuousFit
from pgmstudio.learning.parameters.potentials import PotentialFit
from pgmstudio.learning.parameters.priors import is_fittable
from pgmstudio.model import Network, Node
from pgmstudio.notation import counted

from ..panels.page import Line
from ..session import Session
from ..text import label
from . import changes, estimates, nodes


class Review(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False)
        self._session = session
        self._network = Network()
        self.nodes, self.changes = nodes.NodeList(session), changes.Changes()
        self.node_view = self.nodes.make_view("Nodes", "Space ticks a box. The arrow keys reach the locks.")
        self.node_view.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.table = self.changes.make_view(
            "Old and new numbers", "What the fit would do to this node's table"
        )
        self.table.setItemDelegate(changes.ChangePainter(self.changes, self))
        self._shown: NodeFit | None = None
        self.heading, self.remark = Line(), label(kind="muted", wrap=True)
        self.heading.setStyleSheet("font-weight: 600")
        self.detail = QWidget()
        self._column = column = QVBoxLayout(self.detail)
        column.setContentsMargins(12, 0, 0, 0)
        column.setSpacing(3)
        for widget, stretch in ((self.heading, 0), (self.remark, 0), (self.table, 1)):
            column.addWidget(widget, stretch)
        column.addStretch()
        #: Holds `detail`, and whatever the page shows in its place.
        self.stack = QStackedWidget()
        self.stack.addWidget(self.detail)
        self.addWidget(self.node_view)
        self.addWidget(self.stack)
        self.node_view.setMinimumWidth(290)
        self.setSizes([290, 830])
        self.node_view.selectionModel().currentRowChanged.connect(self._show_current)

    @cached_property
    def continuous(self) -> estimates.ContinuousDetail:
        made = estimates.ContinuousDetail()
        self._column.insertWidget(self._column.count() - 1, made, 1)
        return made

    def show_fits(self, network: Network, fits: tuple[NodeFit, ...], *, choosing: bool) -> None:
        """`network` is the one that was fitted."""
        self._network = network
        self.nodes.show(fits, choosing=choosing)
        if fits and not self.node_view.currentIndex().isValid():
            self.node_view.setCurrentIndex(self.nodes.index(0, nodes.NAME))
        self._show_current()

    def _show_current(self) -> None:
        line = self.node_view.currentIndex().row()
        fit = self.nodes.fits.get(self.nodes.rows[line]) if line >= 0 else None
        if fit is self._shown:
            return
        if isinstance(self._shown, ContinuousFit):
            self.continuous.hide()
        self._shown, continuous = fit, isinstance(fit, ContinuousFit)
        self.changes.show(self._network, None if continuous else fit)
        self.table.setVisible(not continuous)
        self._session.jobs.cancel("fit intervals")
        if fit is None:
            return
        node = self._network[fit.name]
        given = ", ".join(self._network[parent].label for parent in node.parents)
        self.heading.setText(f"{node.label}, given {given}" if given and not node.is_factor else node.label)
        self.remark.setText(_remark(fit, node))
        if isinstance(fit, ContinuousFit):
            shown = partial(self.continuous.show_fit, fit)
            self._session.jobs.submit("fit intervals", partial(estimates.worked_out, fit), shown)
            return
        self.table.setColumnHidden(changes.GIVEN, not given)
        self.table.setColumnHidden(changes.INTERVAL, fit.given is not None or self._network.undirected)
        widest = f"{fit.counts.sum():,.1f} of {fit.counts.sum():,.0f}"
        self.table.setColumnWidth(changes.CASES, max(self.fontMetrics().horizontalAdvance(widest) + 22, 70))
        self._session.jobs.submit("fit intervals", lambda _: fit.intervals(), partial(self._adopt, fit))

    def _adopt(self, fit: NodeFit, intervals: changes.Bounds) -> None:
        if fit is self.changes.fit:
            self.changes.show_intervals(intervals)


def _remark(fit: NodeFit, node: Node) -> str:
    if isinstance(fit, ContinuousFit) and not is_fittable(node):
        return "Thresholds are not fitted to data. To fit the node, make it a logistic curve."
    if not is_fittable(node):
        return f"This kind ({fit.new.title}) is not fitted to data. To fit the node, convert it to a table."
    if fit.locked:
        why = (
            "Locked."
            if node.locked
            else "Locked, because it is a rule (no spread)."
            if node.continuous
            else "Locked, because its table is a logical rule (only 0% and 100%)."
        )
        return f"{why} It keeps its numbers. To fit it, untick Lock and fit again."
    if not fit.fitted:
        kept = (
            "It keeps its numbers."
            if fit.new is fit.old
            else "Starting afresh resets it; untick it to keep it."
        )
        return f"The data says nothing about this table. {kept}"
    if isinstance(fit, ContinuousFit):
        return estimates.remark(fit)
    if isinstance(fit, PotentialFit):
        return "The probabilities that the whole model gives these states, once every potential is applied."
    if fit.given is not None:
        rows = "all its rows" if len(fit.given) == math.prod(fit.new.shape[:-1]) else "the commonest rows"
        size = counted(fit.new.free_parameters, "number")
        return f"{fit.new.title}: {size} fitted, without intervals. Here is what they give in {rows}."
    remarks = [f"95% {fit.interval_kind} intervals."]
    if fit.approximate:
        remarks = [f"Approximate 95% {fit.interval_kind} intervals, as cases with gaps had a part."]
    if fit.untold_rows:
        remarks.append(f"Nothing shows that the data settle {counted(fit.untold_rows, 'row')}.")
    if unseen := len(fit.rows_without_data):
        rows = counted(len(fit.rows[1]), "row")
        remarks.append(f"No data for {unseen:,} of {rows}: these are not fitted, and are marked for review.")
    return " ".join(remarks)
