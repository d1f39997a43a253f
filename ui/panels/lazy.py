"""A place for a widget that costs nothing until it is needed."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..controls import down

W = TypeVar("W", bound=QWidget)


class Lazy(QWidget, Generic[W]):
    """`make` imports and builds the widget, when this is first shown or `widget` is first read."""

    def __init__(self, make: Callable[[], W]) -> None:
        super().__init__()
        self._make = make
        self.made: W | None = None
        self._column = down(on=self)

    @property
    def widget(self) -> W:
        if self.made is None:
            self.made = made = self._make()
            self._column.addWidget(made)
            made.show()
        return self.made

    def showEvent(self, event: QShowEvent) -> None:
        _ = self.widget
