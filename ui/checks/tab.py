"""The Checks tab. Its title counts the checks that fail, even before its panel is built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..panels.lazy import Lazy
from ..session import Session
from .watcher import Watcher

if TYPE_CHECKING:
    from .panel import ChecksPanel

ADD_TIP = "Expect the selected node, or the leading diagnosis, to stay near its present probability"


class ChecksTab(Lazy["ChecksPanel"]):
    def __init__(self, session: Session) -> None:
        super().__init__(self._new_panel)
        self._session = session
        self.watcher = Watcher(session, self)

    @property
    def title(self) -> str:
        outcomes = self.watcher.outcomes
        failing = sum(not each.passed for each in outcomes or ())
        return "Checks …" if outcomes is None else f"Checks ({failing} fail)" if failing else "Checks"

    def commit(self) -> None:
        if self.made is not None:
            self.made.editor.commit()

    def _new_panel(self) -> ChecksPanel:
        from .panel import ChecksPanel

        return ChecksPanel(self._session, self.watcher)
