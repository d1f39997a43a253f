"""How the user likes the canvas. The choices are remembered, and belong to no model."""

from __future__ import annotations

from enum import Enum

from PySide6.QtCore import QObject, QSettings, Signal

from ..session import Session

GRID = 20.0


class Option(Enum):
    """A setting's key, and its default."""

    COMPACT = "canvas/compact", False
    FACTOR_GRAPH = "canvas/factor-graph", False
    SNAP = "canvas/snap", False
    OVERVIEW = "canvas/overview", True


class Options(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._on = {option for option in Option if QSettings().value(*option.value, type=bool)}

    @staticmethod
    def of(session: Session) -> Options:
        """The one set that a session's canvas and its exports share."""
        return session.findChild(Options) or Options(session)

    def __getitem__(self, option: Option) -> bool:
        return option in self._on

    def toggle(self, option: Option) -> None:
        self._on ^= {option}
        QSettings().setValue(option.value[0], self[option])
        self.changed.emit()
