"""The tabs about the selected node."""

from PySide6.QtWidgets import QTabWidget, QWidget

from pgmstudio.model.document import Change

from ..graph.page import GraphPage
from ..needs import static
from ..session import Session
from ..table.editor import TableEditor
from ..text import literal
from .about import AboutPage
from .chart import ChartPage
from .page import Page
from .states import StatesPage


class Inspector(QTabWidget):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self.setAccessibleName("Inspector")
        self.table, self.states = TableEditor(session), StatesPage(session)
        self.about, self.chart = AboutPage(session), ChartPage(session)
        self.graph = GraphPage(session)
        for page, title, tip in (
            (self.table, "Table", "The node's numbers (its conditional probability table)."),
            (self.states, "States", "Add, rename, reorder and remove states."),
            (self.about, "About", "The name, title, role, description and source."),
            (self.chart, "Chart", "Beliefs before any finding (prior) against now (posterior)."),
            (self.graph, "Graph", "What the arcs say: causes, effects, trails and independence."),
        ):
            self.setTabToolTip(self.addTab(page, title), literal(tip))
        #: The one tab that is kept up to date.
        self._page: Page = self.table
        self._page.refresh()
        self.currentChanged.connect(self._turn)
        session.selection_changed.connect(self._turn)
        session.changed.connect(self._follow)
        session.revealed.connect(self._reveal)

    def focus_table(self, row: int = -1, column: int = 0) -> None:
        """Show the table and put the keyboard in it, on one of its rows if that is given."""
        self.setCurrentWidget(self.table)
        self.table.focus_row(row, column)

    def commit(self) -> None:
        """Enter any half-typed cell or field."""
        self._page.commit()

    def _turn(self) -> None:
        self.commit()
        page = self.currentWidget()
        assert isinstance(page, Page)
        self._page = page
        page.refresh()

    def _follow(self, change: Change) -> None:
        # The Graph tab cannot read a model that rules it out, and is about to be left.
        if change != Change.FINDINGS and not (self._page is self.graph and static(self.session)):
            self._page.refresh()

    def _reveal(self, _name: str, row: int, column: int) -> None:
        if row >= 0:
            self.focus_table(row, column)
