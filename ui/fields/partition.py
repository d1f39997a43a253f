"""The partition function, for the status bar."""

import math
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLabel

from pgmstudio.notation import from_log

from ..session import Session
from ..text import describe

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

_LANE = "partition"


class PartitionLabel(QLabel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._engine: Engine | None = None
        self.setProperty("kind", "muted")
        describe(
            self, "Partition function", "The total weight of all combinations of states, without findings"
        )
        self.hide()
        session.changed.connect(self._follow)
        session.reasoner.changed.connect(self._follow)

    def _follow(self) -> None:
        session = self._session
        engine = session.reasoner.engine if session.network.undirected and session.network else None
        self.setVisible(engine is not None)
        if engine is self._engine:
            return
        self._engine = engine
        session.jobs.cancel(_LANE)
        if engine is not None:
            self.setText("Z = …")
            session.jobs.submit(
                _LANE, lambda _: engine.log_partition(), self._show, lambda _: self.setText("Z is not known")
            )

    def _show(self, log_z: float) -> None:
        if log_z == -math.inf:
            self.setText("Z = 0")
        else:
            self.setText(f"Z = {math.exp(log_z):,.8g}" if abs(log_z) < 700 else f"Z = {from_log(log_z)}")
