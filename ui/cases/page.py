"""The page that compares cases."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QScrollArea, QTabBar, QWidget

from pgmstudio.analysis.consultation.cases import Comparison, compare_cases
from pgmstudio.analysis.roles import roles_of
from pgmstudio.errors import StudioError
from pgmstudio.model import Case, edits

from ..controls import Message, across, down, lay_out_page
from ..listing import row_table
from ..live import Analysis, Live
from ..session import Session
from ..text import describe, label, literal
from .bars import PairedBars
from .table import ComparisonTable

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_TICKED_AT_FIRST = 4
_ON_SCREEN = "On screen now"
_WIDEST_COLUMN = 220
#: A narrower page shows the table and the bars in turn.
_ROOM_FOR_BOTH = 1250


class Ticks(QListWidget):
    """Things to tick. What the user has not touched follows the defaults."""

    changed = Signal()

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setFixedWidth(200)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.choices: dict[str, bool] = {}
        self._offered: list[tuple[str, str]] = []
        self.itemChanged.connect(self._note)

    def offer(self, labels: Mapping[str, str], usual: Iterable[str]) -> list[str]:
        """List these, by key, and give the keys that are ticked."""
        self.blockSignals(True)
        if (offered := list(labels.items())) != self._offered:
            self._offered = offered
            self.clear()
            for text in labels.values():
                QListWidgetItem(text, self).setToolTip(literal(text))
        ticked = dict.fromkeys(usual, True) | self.choices
        for row, key in enumerate(labels):
            self.item(row).setCheckState(_CHECKED if ticked.get(key) else _UNCHECKED)
        self.blockSignals(False)
        return [key for key in labels if ticked.get(key)]

    def _note(self, item: QListWidgetItem) -> None:
        self.choices[self._offered[self.row(item)][0]] = item.checkState() == _CHECKED
        self.changed.emit()


class ComparePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cases = Ticks("Cases to compare", "Tick the cases to show side by side")
        self.nodes = Ticks("Nodes to compare", "Tick the nodes to show. The diagnoses are ticked at first")
        self.model, self.bars = ComparisonTable(), PairedBars()
        self.table = row_table(self.model, "Comparison", "Each case's probabilities, and then its findings")
        self.table.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.message = Message("error")
        self.views = QTabBar(expanding=False, drawBase=False)
        describe(self.views, "Table or bars", "Show the comparison as a table, or as paired bars")
        for title in ("Table", "Bars"):
            self.views.addTab(title)
        self.views.currentChanged.connect(self._fit_views)
        self._chart = chart = QScrollArea(widgetResizable=True)
        chart.setAccessibleName("Paired bars")
        chart.setWidget(self.bars)
        choices = down(label("CASES", "section"), (self.cases, 2), label("NODES", "section"), (self.nodes, 3))
        results = down(self.message, self.views, (across((self.table, 3), (chart, 2)), 1))
        lay_out_page(self, across(choices, (results, 1)))
        self.setFocusProxy(self.cases)
        self._live = Live(session, self, self._prepare, self._show, "Comparing cases", despite_clash=True)
        for ticks in (self.cases, self.nodes):
            ticks.changed.connect(self._live.refresh)
        session.opened.connect(self._start_afresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_views()

    def _fit_views(self) -> None:
        both = self.width() >= _ROOM_FOR_BOTH
        self.views.setVisible(not both)
        for index, view in enumerate((self.table, self._chart)):
            view.setVisible(both or index == self.views.currentIndex())

    def _start_afresh(self) -> None:
        self.cases.choices.clear()
        self.nodes.choices.clear()
        self._live.refresh()

    def _prepare(self) -> Analysis | None:
        net = self._session.network
        saved = {case.name: case for case in net.cases}
        # No case has an empty name, so that key is free for the findings on screen.
        every = {**saved, "": Case(edits.unused_name(_ON_SCREEN, saved), self._session.findings)}
        usual = list(every if len(saved) < 2 else saved)[:_TICKED_AT_FIRST]
        if every[""].findings and all(case.findings != every[""].findings for case in net.cases):
            usual.append("")
        cases = [every[key] for key in self.cases.offer({k: case.name for k, case in every.items()}, usual)]
        names = self.nodes.offer({node.name: node.label for node in net.variables}, roles_of(net).faults)
        return (lambda engine, _, progress: compare_cases(engine, cases, names, progress)) if cases else None

    def _show(self, result: Comparison | StudioError | None) -> None:
        if isinstance(result, Comparison):
            comparison, outcomes = result, result.outcomes
            remarks = [
                f"“{each.case.name}” is impossible. {each.problem}" for each in outcomes if each.problem
            ]
            remarks += [
                f"“{each.case.name}”: {each.beliefs.standing}."
                for each in outcomes
                if each.beliefs is not None and not each.beliefs.exact
            ]
            remarks += [each.case.warning for each in outcomes if each.case.lost]
        else:
            comparison, remarks = Comparison((), ()), [str(result or "Tick the cases to compare.")]
        self.message.setText("\n".join(remarks))
        self.model.show(comparison, self._session.network)
        self.table.resizeColumnsToContents()
        self.bars.draw(comparison)
