"""The choice of the answer that a page is about."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from pgmstudio.analysis.consultation.explanation import subject
from pgmstudio.analysis.sensitivity.entries import Entry, Sensitivity, sensitivity
from pgmstudio.errors import ModelError
from pgmstudio.model import Findings, Table

from ..controls import across, choice, fill_choice
from ..session import Session

if TYPE_CHECKING:
    from pgmstudio.inference import Engine


class Asked(NamedTuple):
    node: str | None = None
    states: tuple[str, ...] = ()

    def analysed(self, engine: Engine, findings: Findings) -> Sensitivity:
        about = (self.node, self.states) if self.node and self.states else None
        about = about or subject(engine, findings, self.node)
        if about is None:
            raise ModelError("Choose a node to ask about.")
        return sensitivity(engine, findings, *about)


class Subject(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._asked = session, Asked()
        self.nodes = choice("Node", "The node whose probability is asked about (the target)")
        self.states = choice("State", "The state whose probability is asked about")
        self.nodes.setMinimumWidth(210)
        self.states.setMinimumWidth(120)
        across(self.nodes, self.states, on=self)
        self.setFocusProxy(self.nodes)
        self.nodes.activated.connect(lambda: self.ask(self.nodes.currentData()))
        self.states.activated.connect(self._pick_state)
        session.opened.connect(self.ask)

    @property
    def asked(self) -> Asked:
        """As much of the choice as the network still has."""
        net, (node, states) = self._session.network, self._asked
        if node is None or node not in net:
            return Asked()
        return Asked(node, tuple(state for state in states if state in net[node].states))

    def ask(self, node: str | None = None, states: tuple[str, ...] = ()) -> None:
        self._asked = Asked(node, states)
        self.changed.emit()

    def show_answer(self, found: Sensitivity | None) -> None:
        """Show what the choice came to. It then stays, so that an edit cannot change the subject."""
        if found is not None:
            self._asked = Asked(found.node, found.states)
        net, (node, states) = self._session.network, self.asked
        nodes = sorted(((each.label, each.name) for each in net), key=lambda entry: entry[0].casefold())
        fill_choice(self.nodes, [("Leading diagnosis", None), *nodes], node)
        state = states[0] if len(states) == 1 else None
        group = [] if state else [(" or ".join(states), None)]
        fill_choice(
            self.states, [*group, *((each, each) for each in (net[node].states if node else ()))], state
        )

    def _pick_state(self) -> None:
        if (state := self.states.currentData()) is not None:
            self.ask(self.nodes.currentData(), (state,))


def reveal_entry(session: Session, entry: Entry) -> None:
    """Another kind than a table has no such cell, and shows its editor."""
    in_table = isinstance(session.network[entry.node].distribution, Table)
    session.reveal(entry.node, *((entry.row, entry.column) if in_table else (0, 0)))
