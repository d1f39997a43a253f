"""A place for a widget that costs nothing until it is needed."""

from collections.abc import Callable
from itertools import pairwise
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

W = TypeVar("W", bound=QWidget)


class Lazy(QWidget, Generic[W]):
    """`make` imports and builds the widget, when this is first shown or `widget` is first read."""

    def __init__(self, make: Callable[[], W]) -> None:
        super().__init__()
        self._make = make
        self.made: W | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    @property
    def widget(self) -> W:
        if self.made is None:
            self.made = made = self._make()
            stops = _focus_chain(made)
            self._column.addWidget(made)
            made.show()
            tab_after(self, stops)
        return self.made

    def showEvent(self, event: QShowEvent) -> None:
        _ = self.widget


def tab_after(place: QWidget, widgets: list[QWidget]) -> None:
    """Qt puts new widgets last in the window's order of the Tab key, and these belong at `place`."""
    # Qt orders only widgets that can take the focus.
    policies = [(each, each.focusPolicy()) for each in (place, *widgets) if each.focusProxy() is None]
    for each, policy in policies:
        if policy == Qt.FocusPolicy.NoFocus:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for (before, _), (after, _) in pairwise(policies):
        QWidget.setTabOrder(before, after)
    for each, policy in policies:
        if policy == Qt.FocusPolicy.NoFocus:
            each.setFocusPolicy(policy)


def _focus_chain(top: QWidget) -> list[QWidget]:
    """Of a widget without a parent. It includes the places of widgets that are yet to come."""
    chain = [top]
    while (following := chain[-1].nextInFocusChain()) is not None and following is not top:
        chain.append(following)
    return chain
