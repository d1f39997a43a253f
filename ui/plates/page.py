"""The Plate page: the binding, each item, and the total."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QWidget

from pgmstudio.analysis.plots.forest import Forest, density_of, in_figures
from pgmstudio.errors import StudioError
from pgmstudio.model.intervals import read_measurement
from pgmstudio.notation import percent

from ..charts.plot import Plot
from ..controls import across, choice, down, fill_choice, lay_out_page
from ..live import Analysis, Live
from ..text import describe, label
from .binding import Binding
from .forest import ForestPlot

if TYPE_CHECKING:
    from ..window import MainWindow


class PlatePage(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._session = window.session
        self.binding, self.plot = Binding(window), ForestPlot()
        self.node = choice("Node", "The node to show for each item, and to add up")
        self.state = choice("State", "The state whose probability is shown, and whose items are counted")
        self.threshold = QLineEdit("0")
        describe(self.threshold, "Threshold", "The value that the total must pass")
        self.legend, self.summary = label(kind="muted", wrap=True), label(wrap=True)
        self.heading, self.chance = label(kind="section", wrap=True), label(kind="heading")
        self.chart = Plot("Total", "The distribution of the total, with what the items share")
        self.chart.item.hideAxis("left")
        self.results = self._laid_out()
        across(self.binding, (self.results, 1), on=self).setSpacing(0)
        self.live = Live(self._session, self.results, self._prepare, self._show, "Working out the items")
        for signal in (self.node.activated, self.state.activated, self.binding.chosen):
            signal.connect(self.live.refresh)
        self.threshold.textEdited.connect(self._show_total)

    def _laid_out(self) -> QWidget:
        results, self._total = QWidget(), QWidget()
        self.threshold.setFixedWidth(60)
        items = down(across((self.node, 1), (self.state, 1)), self.legend, (self.plot, 1))
        passing = across(label("Probability above"), self.threshold, self.chance, None)
        down(self.heading, self.summary, passing, (self.chart, 1), on=self._total)
        self._total.setContentsMargins(12, 0, 0, 0)
        lay_out_page(results, across((items, 3), (self._total, 2)))
        return results

    def _prepare(self) -> Analysis | None:
        if (plate := self.binding.plate) is None:
            return None
        network, name = self._session.network, self.node.currentData()
        if name not in plate.nodes:
            name = min(plate.nodes, key=lambda each: each in plate.findings)
        node, state = network[name], self.state.currentData()
        state = state if state in node.states else next(iter(node.states), None)
        fill_choice(self.node, [(network[each].label, each) for each in plate.nodes], name)
        fill_choice(self.state, list(zip(node.state_labels, node.states, strict=True)), state)
        self.state.setVisible(not node.continuous)
        return lambda engine, findings, progress: Forest(
            network, engine.items(name, findings, progress), state
        )

    def _show(self, result: Forest | StudioError | None) -> None:
        forest = result if isinstance(result, Forest) else None
        self.plot.show_forest(forest)
        self._total.setVisible(forest is not None)
        if forest is None:
            self.legend.setText(str(result or "Select the nodes that repeat, and draw a plate (Shift+P)."))
            return
        node, weights, total = forest.items.node, forest.items.plate.weights, forest.total
        self.legend.setText(forest.legend)
        what = node.label if forest.state is None else f"{node.label}: {node.state_label(forest.state)}"
        self.heading.setText(f"Total of “{what}”" + (f", weighted by “{weights.heading}”" if weights else ""))
        rough = (
            "" if total.exact else " The mean is exact; the interval, curve and probability are approximate."
        )
        figures = in_figures(total.mean, total.sd, *total.interval())
        self.summary.setText(f"Mean and 95% interval: {figures}.{rough}")
        self._show_total()

    def _show_total(self) -> None:
        if self.plot.forest is None:
            return
        total = self.plot.forest.total
        density = density_of(total)
        values, heights = density.curve
        self.chart.clear()
        self.chart.line(values, heights)
        low, high = density.span
        spikes = [each for each in density.spikes if low <= each[0] <= high]
        if spikes:
            stems = [point for x, y in spikes for point in ((x, 0), (x, y), (x, float("nan")))]
            self.chart.line([x for x, _ in stems], [y for _, y in stems])
        try:
            threshold = read_measurement(self.threshold.text())
        except StudioError:
            self.chance.setText("Type a number")
            return
        self.chance.setText(f"{'' if total.exact else '≈'}{percent(total.above(threshold))}%")
        top = max([*heights, *(y for _, y in spikes)])
        self.chart.line([threshold, threshold], [0, top], "muted", dashed=True)
