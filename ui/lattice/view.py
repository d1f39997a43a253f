"""What lies over the canvas while a lattice is shown as a heat map."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from pgmstudio.model import findings as known
from pgmstudio.model.lattices import lattice_of
from pgmstudio.notation import percent

from .. import theme
from ..actions import Actions
from ..controls import MARGINS, button
from ..panels.page import Line
from ..session import Session
from ..text import menu_text
from .heat_map import HeatMap
from .shading import dotted, findings_grid
from .temperature import Temperature


class LatticeView(QWidget):
    def __init__(self, session: Session, commands: Actions, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._session = session
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.temperature = Temperature(session)
        self.given, self.beliefs = HeatMap("Findings"), HeatMap("Probabilities")
        self.standing, self.reading, self.hint = Line("muted"), Line(), Line("muted")
        self.case = button("Load", "Enter the findings of the first saved case", self._load_case, "primary")
        self.graph = button("Graph", "Show the cells as cards, to edit them", commands["heat-map"].trigger)
        chart = button("Covariance", "Chart how far one cell's pull reaches", commands["covariance"].trigger)
        top, maps, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.temperature, 1)
        top.addSpacing(20)
        for each in (self.case, chart, self.graph):
            top.addWidget(each)
        for heat_map, other in ((self.given, self.beliefs), (self.beliefs, self.given)):
            maps.addWidget(heat_map)
            heat_map.pointed.connect(other.point_at)
            heat_map.clicked.connect(self._click)
            heat_map.typed.connect(self._enter)
        column.setContentsMargins(MARGINS)
        column.setSpacing(3)
        column.addLayout(top)
        column.addLayout(maps, 1)
        for line in (self.reading, self.standing, self.hint):
            column.addWidget(line)
        self.beliefs.pointed.connect(self._read)
        session.revealed.connect(self._reveal)
        session.reasoner.changed.connect(self._show_beliefs)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours().surface))

    def refresh(self) -> None:
        net, findings = self._session.network, self._session.findings
        grid = lattice_of(net)
        self.temperature.refresh()
        for heat_map in (self.given, self.beliefs):
            heat_map.grid, heat_map.cell = grid, min(heat_map.cell, grid.size - 1)
        self.given.chances = findings_grid(net, findings)
        self.beliefs.marked = dotted(grid, findings)
        self.given.setVisible(len(self.beliefs.marked) < len(findings))
        self.given.update()
        self.case.setVisible(bool(net.cases) and not findings)
        self.case.setText(menu_text(f"Load “{net.cases[0].name[:30]}”") if net.cases else "")
        self.hint.setText(
            f"Click for “{grid.states[-1]}”, Shift+click for “{grid.states[0]}”, and again to clear. "
            f"Keys: arrows, 1 to {len(grid.states)}, Delete. A dot marks a finding."
        )
        self._show_beliefs()

    def _show_beliefs(self) -> None:
        reasoner, grid, heat_map = self._session.reasoner, self._session.network.lattice, self.beliefs
        if grid is None or self.isHidden():
            return
        beliefs, shape = reasoner.beliefs, (grid.rows, grid.columns, len(grid.states))
        if beliefs is not None and reasoner.fresh:
            heat_map.chances = np.concatenate([beliefs.vector(name) for name in grid.cells]).reshape(shape)
        elif beliefs is None or heat_map.chances.shape != shape:
            heat_map.chances = np.zeros(shape)
        heat_map.faded = reasoner.dimmed
        if beliefs is None:
            heat_map.title = "No probabilities" if reasoner.fresh else "Working out the probabilities…"
            self.standing.setText(str(reasoner.failure or "") if reasoner.fresh else "")
        else:
            heat_map.title = "Exact probabilities" if beliefs.exact else "≈ Approximate probabilities"
            heat_map.title += "" if beliefs.converged else ", not converged"
            heat_map.title += " (updating…)" if reasoner.dimmed else ""
            self.standing.setText("" if beliefs.exact else f"{beliefs.standing}. {beliefs.remark}")
        heat_map.update()
        self._read()

    def _read(self) -> None:
        session, reasoner = self._session, self._session.reasoner
        node = session.network[self.beliefs.grid.cells[self.beliefs.cell]]
        finding = session.findings.get(node.name)
        parts = [node.label if finding is None else known.describe(node, finding)]
        if (beliefs := reasoner.beliefs) is not None and reasoner.fresh:
            errors = beliefs.errors(node.name)
            for index, (state, chance) in enumerate(beliefs[node.name].items()):
                margin = "" if errors is None or not errors[index] else f" ±{percent(errors[index])}"
                parts.append(f"{state} {percent(chance)}%{margin}")
        self.reading.setText(" · ".join(parts))
        self.beliefs.setAccessibleDescription(" · ".join(parts))

    def _click(self, cell: int, shift: bool) -> None:
        self._enter(cell, 0 if shift else len(self.beliefs.grid.states) - 1)

    def _enter(self, cell: int, state: int) -> None:
        session = self._session
        node = session.network[self.beliefs.grid.cells[cell]]
        if state < 0:
            session.retract(node.name)
        else:
            session.set_findings("change finding", known.toggled(session.findings, node, node.states[state]))

    def _load_case(self) -> None:
        case = self._session.network.cases[0]
        self._session.set_findings("load case", case.findings)
        self.beliefs.setFocus()
        if case.warning:
            self._session.tell(case.warning)

    def _reveal(self, name: str) -> None:
        if not self.isHidden() and name in (places := self.beliefs.grid.places):
            self.beliefs.point_at(places[name])
