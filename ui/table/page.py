"""The Table tab: the selected node's kind, above whichever editor its numbers need."""

from __future__ import annotations

from textwrap import shorten
from typing import TYPE_CHECKING, cast

from pgmstudio.model import Table

from ..controls import across
from ..kinds.chooser import KindChooser
from ..panels.lazy import Lazy
from ..panels.page import Line, Page
from ..session import Session
from ..steps.switch import StepSession, StepSwitch
from ..text import label

if TYPE_CHECKING:
    from ..fields.weights import WeightsPane
    from ..kinds.pane import KindPane
    from .editor import TableEditor


class TablePage(Page):
    def __init__(self, session: Session) -> None:
        self._whole, self._step = session, StepSession(session)
        session = cast(Session, self._step)
        super().__init__(session, "Select one node to see its table. Double-click the canvas to add a node.")
        self._opening, self._selection = session.openings, session.selection
        self.heading, self._kind_label = Line("heading"), label("Kind", "muted")
        self.chooser, self.steps = KindChooser(session), StepSwitch(self.show_step)
        self._rows, self._kind, self._weights = (
            Lazy(self._new_rows),
            Lazy(self._new_kind),
            Lazy(self._new_weights),
        )
        self._panes = (self._rows, self._kind, self._weights)
        top = across((self.heading, 1), self._kind_label, self.chooser)
        self.body.setSpacing(5)
        self.body.addLayout(top)
        self.body.addWidget(self.steps)
        for pane in self._panes:
            self.body.addWidget(pane, 1)
            pane.hide()
        self.chooser.chosen.connect(self._choose)
        session.step_wanted.connect(self.show_step)

    @property
    def rows(self) -> TableEditor:
        return self._rows.widget

    @property
    def kind(self) -> KindPane:
        return self._kind.widget

    @property
    def weights(self) -> WeightsPane:
        return self._weights.widget

    def show_step(self, first: bool) -> None:
        self.commit()
        self._selection, self._step.first = self._whole.selection, first
        self.refresh()

    def refresh(self) -> None:
        reopened, self._opening = self.session.openings != self._opening, self.session.openings
        if reopened or self._whole.selection != self._selection:
            self._selection, self._step.first = self._whole.selection, False
        self.steps.show_step(self._whole.node, self._step.first)
        network, node, wanted = self.session.network, self.session.node, self._wanted()
        for pane in self._panes:
            if pane.made is not None and (reopened or pane is not wanted):
                pane.made.show_node(None)
            if pane is not wanted:
                pane.hide()
        if node is not None and wanted is not None:
            self.heading.setText(node.label)
            self.chooser.show_title(node.distribution.title)
            for widget in (self.chooser, self._kind_label):
                widget.setVisible(wanted is not self._weights)
            wanted.widget.show_node(node)
            wanted.show()
        super().refresh()
        if network.description and not self._whole.selection:
            # The gallery cuts short what an example says to try, and closes as the example opens.
            description = shorten(network.description, 500, placeholder=" …")
            self.advice.setText(f"{self.advice.text()}\n\n{description}")

    def commit(self) -> None:
        for pane in self._panes:
            if pane.made is not None:
                pane.made.commit()

    def focus_row(self, row: int = -1, column: int = 0) -> None:
        wanted = self._wanted()
        if wanted is self._rows:
            self.rows.focus_row(row, column)
        elif wanted is self._kind:
            self.kind.take_focus()
        elif wanted is self._weights:
            self.weights.view.setFocus()

    def _wanted(self) -> Lazy[TableEditor] | Lazy[KindPane] | Lazy[WeightsPane] | None:
        if (node := self.session.node) is None:
            return None
        if isinstance(node.distribution, Table):
            return self._rows
        return self._weights if self.session.network.undirected else self._kind

    def _choose(self, title: str) -> None:
        self.commit()
        self.kind.choose(title, then=self.focus_row)

    def _new_rows(self) -> TableEditor:
        from .editor import TableEditor

        return TableEditor(self.session)

    def _new_kind(self) -> KindPane:
        from ..kinds.pane import KindPane

        return KindPane(self.session)

    def _new_weights(self) -> WeightsPane:
        from ..fields.weights import WeightsPane

        return WeightsPane(self.session)
