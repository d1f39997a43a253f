"""The Chart tab: what the findings did to the probabilities of the selected node."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea

from pgmstudio.model import Node
from pgmstudio.notation import approximate

from .. import theme
from ..gaussian.words import summary
from ..session import Session
from ..text import label
from .page import Line, Page

if TYPE_CHECKING:
    from ..charts.comparison import ComparisonChart
    from ..gaussian.chart import DensityChart


class ChartPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(
            session, "Select one node to compare its probabilities before and after the findings."
        )
        self.heading = Line("heading")
        self.caption = label(kind="muted", wrap=True)
        self.area = QScrollArea(widgetResizable=True)
        self._chart: ComparisonChart | None = None
        self._imported = False
        self.densities: DensityChart | None = None
        for widget in (self.heading, self.caption, self.error):
            self.body.addWidget(widget)
        self.body.addWidget(self.area, 1)
        self.body.addStretch()
        session.reasoner.changed.connect(self.refresh)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        super().refresh()
        node, reasoner = self.session.node, self.session.reasoner
        if node is None:
            return
        prior, posterior = (reasoner.vector(each, node.name) for each in (reasoner.priors, reasoner.beliefs))
        self.heading.setText(node.label)
        if not self._imported:
            self.session.jobs.after_import("..charts.comparison", __package__, self._start)
            return
        self.show_error(str(reasoner.failure or ""))
        self.caption.setVisible(reasoner.failure is None)
        self.area.setVisible(posterior is not None)
        if self.densities is not None:
            self.densities.setVisible(node.continuous and reasoner.failure is None)
        if node.continuous:
            self._show_densities(node)
        elif posterior is None or reasoner.dimmed:
            self.caption.setText("Working out probabilities…")
        elif prior is None:
            self.caption.setText("The probabilities now. Those before any finding have not been worked out.")
        elif self.session.findings:
            self.caption.setText("Thin bars: before any finding. Thick bars: now.")
        else:
            self.caption.setText("No findings yet. Click a state on any card to see what it changes.")
        if posterior is not None:
            if approximate([*(prior or ()), *posterior]):
                self.caption.setText(f"{self.caption.text()} Shaded bars and “≈” are approximate.")
            colours = theme.colours()
            colour = colours.observed if node.name in self.session.findings else colours.of_role(node.role)[0]
            self._loaded_chart().draw(node.state_labels, prior, posterior, colour, reasoner.dimmed)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.refresh()

    def _start(self) -> None:
        self._imported = True
        self.refresh()

    def _show_densities(self, node: Node) -> None:
        reasoner, findings = self.session.reasoner, self.session.findings
        prior, now = (reasoner.density(each, node.name) for each in (reasoner.priors, reasoner.beliefs))
        prior = prior if findings else None
        lines = ["Working out probabilities…"]
        if now is not None and not reasoner.dimmed:
            lines = [f"{'Now' if findings else 'No findings yet'}: {summary(now, node.unit)}."]
            lines += [f"Before any finding (dashed): {summary(prior, node.unit)}."] if prior else []
            lines += [] if now.exact else ["The curve is approximate."]
        self.caption.setText("\n".join(lines))
        if self.densities is None:
            from ..gaussian.chart import DensityChart

            self.densities = DensityChart()
            self.body.insertWidget(self.body.indexOf(self.area), self.densities, 1)
        self.densities.setVisible(now is not None)
        if now is not None:
            colour = "observed" if node.name in findings else "accent"
            self.densities.draw(node, prior, now, colour, reasoner.dimmed)

    def _loaded_chart(self) -> ComparisonChart:
        if self._chart is None:
            from ..charts.comparison import ComparisonChart

            self._chart = ComparisonChart()
            self.area.setWidget(self._chart.widget)
        return self._chart
