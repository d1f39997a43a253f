"""The column beside the canvas: the panels above, and the inspector below."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from .focus import tab_on
from .session import Session

#: Of the inspector while nothing is selected: room for its tabs and the model's description.
_IDLE_HEIGHT = 230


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
        session.selection_changed.connect(self._follow)

    def fit(self) -> None:
        """Give them the sizes that suit the window."""
        width = 470 if self._window.width() > 1600 else 390
        self._window.resizeDocks([self.panels, self.inspector], [width] * 2, Qt.Orientation.Horizontal)
        self._share_height()

    def _follow(self) -> None:
        # Only between none and some, so that a divider that the user dragged stays from node to node.
        if self._inspecting != bool(self._session.selection):
            self._inspecting = not self._inspecting
            self._share_height()

    def _share_height(self) -> None:
        room = self._window.height()
        share = 0.5 if room < 900 else 0.42
        lower = round(share * room) if self._inspecting else _IDLE_HEIGHT
        # Qt would go by the least height of the editor that is only now being put away.
        if (tabs := self.inspector.widget()) is not None:
            tabs.setMinimumHeight(0 if self._inspecting else _IDLE_HEIGHT // 2)
        heights = [max(room - lower, 1), lower]
        self._window.resizeDocks([self.panels, self.inspector], heights, Qt.Orientation.Vertical)

    def _dock(self, title: str) -> QDockWidget:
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
