"""The tabs about the selected node. Each is imported and built when it is first needed."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from pgmstudio.model.document import Change

from .. import needs
from ..controls import shield_pages
from ..session import Session
from ..text import literal
from .lazy import Lazy
from .page import Page

if TYPE_CHECKING:
    from ..graph.page import GraphPage
    from ..table.page import TablePage

#: By title: the page's module and class, and the tab's tooltip.
_PAGES = {
    "Table": ("..table.page", "TablePage", "The node's numbers (its conditional probability table)"),
    "States": (".states", "StatesPage", "Add, rename, reorder and remove states"),
    "About": (".about", "AboutPage", "The name, title, role, description and source"),
    "Chart": (".chart", "ChartPage", "Probabilities before any finding (prior) against now (posterior)"),
    "Graph": ("..graph.page", "GraphPage", "What the arcs say: causes, effects, trails and independence"),
}


class Inspector(QTabWidget):
    #: The `Emphasis` that the Graph tab wants on the canvas, or None.
    lit = Signal(object)

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self.setAccessibleName("Inspector")
        shield_pages(self)
        self.tabs = {title: Lazy(partial(self._make, title)) for title in _PAGES}
        for title, tab in self.tabs.items():
            self.setTabToolTip(self.addTab(tab, title), literal(_PAGES[title][2]))
        #: The one tab that is kept up to date.
        self._page: Page = self.table
        self._page.refresh()
        self.currentChanged.connect(self._turn)
        session.selection_changed.connect(self._turn)
        session.changed.connect(self._follow)
        session.revealed.connect(self._reveal)

    @property
    def table(self) -> TablePage:
        return cast("TablePage", self.page("Table"))

    @property
    def graph(self) -> GraphPage:
        return cast("GraphPage", self.page("Graph"))

    def page(self, title: str) -> Page:
        return self.tabs[title].widget

    def turn_to(self, title: str) -> None:
        self.setCurrentWidget(self.tabs[title])

    def focus_table(self, row: int = -1, column: int = 0) -> None:
        """Show the table and put the keyboard in it, on one of its rows if that is given."""
        self.turn_to("Table")
        self.table.focus_row(row, column)

    def commit(self) -> None:
        """Enter any half-typed cell or field."""
        self._page.commit()

    def _make(self, title: str) -> Page:
        module, name, _ = _PAGES[title]
        page: Page = getattr(import_module(module, __package__), name)(self.session)
        if title == "Graph":
            cast("GraphPage", page).lit.connect(self.lit)
        return page

    def _turn(self) -> None:
        self.commit()
        self._page = cast(Lazy[Page], self.currentWidget()).widget
        self._page.refresh()

    def _follow(self, change: Change) -> None:
        # The Graph tab cannot read a model that rules it out, and is about to be left.
        ruled_out = self._page is self.tabs["Graph"].made and needs.static(self.session)
        if change != Change.FINDINGS and not ruled_out:
            self._page.refresh()

    def _reveal(self, _name: str, row: int, column: int) -> None:
        if row >= 0:
            self.focus_table(row, column)
