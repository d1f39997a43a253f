"""The column beside the canvas: the panels above, and the inspector below."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from pgmstudio.model import Table

from .focus import tab_on
from .session import Session

#: Of the inspector while nothing is selected: room for its tabs and the model's description.
_IDLE_HEIGHT = 230
#: Of a window in which the two cannot both have all that they want.
_LOW_WINDOW = 900
#: Below a short table, so that a message of two lines does not move the divider.
_SPARE = 30


class _Dock(QDockWidget):
    def focusNextPrevChild(self, forward: bool) -> bool:
        """It may be a window of its own."""
        return tab_on(self.window(), forward)


class Docks(QObject):
    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.panels, self.inspector = self._dock("Panels"), self._dock("Inspector")
        self._inspecting = False
        #: The height that the inspector asked for, and the one that it got.
        self._asked = self._given = 0
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._follow)
        session.selection_changed.connect(self._soon.start)
        self.inspector.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._soon.start()
        return False

    def fit(self) -> None:
        """Give them the sizes that suit the window."""
        width = 470 if self._window.width() > 1600 else 390
        self._window.resizeDocks([self.panels, self.inspector], [width] * 2, Qt.Orientation.Horizontal)
        self._share_height()

    def _follow(self) -> None:
        if self._inspecting != bool(self._session.selection):
            self._inspecting = not self._inspecting
            self._share_height()
        # A divider that the user dragged stays from node to node.
        elif (
            self.inspector.height() == self._given
            and not -_SPARE / 2 <= self._wanted() - self._asked <= _SPARE
        ):
            self._share_height()

    def _most(self) -> int:
        room = self._window.height()
        return round((0.47 if room < _LOW_WINDOW else 0.4) * room)

    def _wanted(self) -> int:
        """The inspector's height. In a low window, a short table leaves the rest to the panels."""
        room, node, tabs = self._window.height(), self._session.node, self.inspector.widget()
        if not self._inspecting:
            return _IDLE_HEIGHT
        has_rows = room < _LOW_WINDOW and node is not None and isinstance(node.distribution, Table)
        if not (has_rows and isinstance(tabs, QTabWidget) and tabs.currentIndex() == 0):
            return self._most()
        page = tabs.currentWidget()
        needed = page.heightForWidth(page.width()) if page.hasHeightForWidth() else page.sizeHint().height()
        return min(self._most(), tabs.tabBar().height() + needed + _SPARE)

    def _share_height(self) -> None:
        room, self._asked = self._window.height(), self._wanted()
        if self._inspecting and self.panels.isVisible() and not self.inspector.isFloating():
            room = self.panels.height() + self.inspector.height()
        # Qt would go by the least height of the tallest tab, even if that is hidden.
        if (tabs := self.inspector.widget()) is not None:
            short = not self._inspecting or self._asked < self._most()
            tabs.setMinimumHeight(_IDLE_HEIGHT // 2 if short else 0)
        heights = [max(room - self._asked, 1), self._asked]
        self._window.resizeDocks([self.panels, self.inspector], heights, Qt.Orientation.Vertical)
        if (layout := self._window.layout()) is not None:
            layout.activate()
        self._given = self.inspector.height()

    def _dock(self, title: str) -> _Dock:
        dock = _Dock(title, self._window)
        dock.setWidget(QWidget())
        # The tabs are heading enough, until the dock is a window of its own.
        blank = QWidget()
        dock.setTitleBarWidget(blank)
        dock.topLevelChanged.connect(
            lambda floating: dock.setTitleBarWidget(None if floating else blank)  # type: ignore[arg-type]
        )
        self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        return dock
