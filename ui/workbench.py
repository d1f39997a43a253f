"""The pages below the canvas, for work that needs width. It takes no room until one is open."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QTabWidget, QWidget

from .controls import button
from .text import menu_text

W = TypeVar("W", bound=QWidget)

#: Less height than this is of no use to a page, so on a small screen the canvas gives way.
USEFUL_HEIGHT = 430


class Workbench(QTabWidget):
    def __init__(self, above: QWidget) -> None:
        super().__init__()
        self.setAccessibleName("Workbench")
        #: By title. A page that is closed keeps its state, and comes back as it was.
        self.pages: dict[str, QWidget] = {}
        #: Titles whose tabs keep this order, whichever is opened first.
        self.order: Sequence[str] = ()
        self._above = above
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.splitter.addWidget(above)
        self.splitter.addWidget(self)
        self._enlarge = button(
            "Enlarge", "Give this page the canvas's room too, or give it back", self._toggle
        )
        corner = QWidget()
        self.corner = buttons = QHBoxLayout(corner)
        buttons.setContentsMargins(0, 4, 10, 0)
        buttons.addWidget(self._enlarge)
        buttons.addWidget(
            button("Close", "Close this page (Ctrl+W)", lambda: self.close_page(self.currentWidget()))
        )
        self.setCornerWidget(corner)
        self.hide()

    def open_page(self, title: str, make: Callable[[], W], *, roomy: bool = False) -> W:
        """Bring a page to the front, making it on first use. A `roomy` one takes back room that was lent."""
        if title not in self.pages:
            self.pages[title] = make()
        page = self.pages[title]
        if self.indexOf(page) < 0:
            later = self.order[self.order.index(title) :] if title in self.order else ()
            place = next((at for at in range(self.count()) if self.tabText(at) in later), self.count())
            self.insertTab(place, page, menu_text(title))
            self.setTabToolTip(place, "Ctrl+Tab turns to the next page, and Ctrl+W closes this one")
        self.setCurrentWidget(page)
        if self.isHidden() or (roomy and self.height() < USEFUL_HEIGHT):
            self.show()
            room = self.splitter.height()
            height = max(USEFUL_HEIGHT, round(0.45 * room))
            self.splitter.setSizes([max(room - height, 1), height])
        page.setFocus()
        return page  # type: ignore[return-value]

    def close_page(self, page: QWidget) -> None:
        self.removeTab(self.indexOf(page))
        if not self.count():
            self.hide()
            self._show_canvas(True)
            self._above.setFocus()

    def close_all(self) -> None:
        # First, so that no page starts its work as the one before it leaves.
        self.hide()
        while self.count():
            self.close_page(self.currentWidget())

    def discard_page(self, title: str) -> None:
        """Close a page for good, because what it showed is gone."""
        if (page := self.pages.pop(title, None)) is not None:
            if self.indexOf(page) >= 0:
                self.close_page(page)
            page.deleteLater()

    def _toggle(self) -> None:
        self._show_canvas(self._above.isHidden())

    def _show_canvas(self, shown: bool) -> None:
        self._above.setVisible(shown)
        self._enlarge.setText("Enlarge" if shown else "Show the model")
