"""The open document, its history and the selection. The canvas and the panels are views of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from pgmstudio.errors import StudioError
from pgmstudio.model import Findings, Network, Node
from pgmstudio.model.document import Change, Document
from pgmstudio.model.edits import Priors
from pgmstudio.model.history import Aside, History
from pgmstudio.model.rough_priors import rough_priors

from .jobs import Jobs
from .reasoner import Reasoner

if TYPE_CHECKING:
    from pgmstudio.data import Choices, Dataset


class Session(QObject):
    """Each call that edits is one undo step, and raises `StudioError` if the edit makes no sense."""

    changed = Signal(Change)
    #: Another model took the place of the open one. `changed` comes first.
    opened = Signal()
    selection_changed = Signal()
    data_changed = Signal()
    target_changed = Signal()
    #: A sentence for the user, and whether it is an error.
    notice = Signal(str, bool)
    #: Someone asked to see a node, one of its table's rows (or -1), and a state in that row.
    revealed = Signal(str, int, int)
    #: Someone asked for the tables of the first step (True), or of the later ones.
    step_wanted = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.reasoner = Reasoner(self.jobs, self)
        self.history = History(Document())
        #: How many models were opened. A hidden view that kept `history` to compare would keep it alive.
        self.openings = 0
        #: Names of the selected nodes.
        self.selection: tuple[str, ...] = ()
        #: The table of cases that is open beside the model. It is never saved with it.
        self.data: Dataset | None = None
        self._target: str | None = None
        self._target_states: tuple[str, ...] = ()
        self._awaiting_priors: list[Callable[[Priors], None]] = []
        self.jobs.failed.connect(self.complain)
        self.reasoner.changed.connect(self._serve_priors)

    @property
    def document(self) -> Document:
        return self.history.present

    @property
    def network(self) -> Network:
        return self.document.network

    @property
    def findings(self) -> Findings:
        return self.document.findings

    @property
    def node(self) -> Node | None:
        """The selected node, if there is just one. A shadow has nothing of its own to show or edit."""
        node = self.network[self.selection[0]] if len(self.selection) == 1 else None
        return None if node is None or node.previous else node

    @property
    def selected_variables(self) -> tuple[str, ...]:
        """The selection without its links, factors and shadows, which have no beliefs."""
        nodes = (self.network[name] for name in self.selection)
        return tuple(node.name for node in nodes if not (node.is_factor or node.previous))

    @property
    def target(self) -> str | None:
        """The node that the user is asking about. With none, analyses take the leading diagnosis."""
        return self._target if self._target in self.network else None

    @property
    def target_states(self) -> tuple[str, ...]:
        """Which states of the target are meant, where the user has said so."""
        states = self.network[self.target].states if self.target else ()
        return tuple(state for state in self._target_states if state in states)

    def set_target(self, name: str | None, states: tuple[str, ...] = ()) -> None:
        self._target, self._target_states = name, states
        self.target_changed.emit()

    def open(self, network: Network) -> None:
        self._awaiting_priors.clear()
        self._target = None
        self.history = History(Document(network))
        self.openings += 1
        self.reasoner.forget()
        self._announce(Change.ALL, ())
        self.set_data(None)
        self.opened.emit()

    def set_data(self, data: Dataset | None) -> None:
        if data is None or self.data is None or data.frame is not self.data.frame:
            self.history.forget_asides()
        self.data = data
        self.data_changed.emit()

    def choose(self, label: str, choices: Choices, network: Network | None = None) -> None:
        """Read the data in another way, perhaps for another network, in one undo step."""
        old, data = self.document, self.data
        assert data is not None
        if network is None and choices == data.choices:
            return
        aside = Aside(partial(self.set_data, data), partial(self.set_data, data.with_choices(choices)))
        self.history.record(label, old if network is None else old.with_network(network), aside)
        self._moved_from(old)
        aside.redo()

    def edit(self, label: str, edit: Callable[[Network], Network], *, amend: bool = False) -> None:
        """`label` completes “Undo …”. With `amend`, the edit becomes part of the last step."""
        self.apply(label, self.document.with_network(edit(self.network)), amend=amend)

    def set_findings(self, label: str, findings: Findings) -> None:
        self.apply(label, self.document.with_findings(findings))

    def retract(self, *names: str) -> None:
        kept = {name: finding for name, finding in self.findings.items() if name not in names}
        self.set_findings("retract finding", kept)

    def apply(self, label: str, document: Document, *, amend: bool = False) -> None:
        old = self.document
        if document == old:
            return
        if amend:
            self.history.amend(document)
        else:
            self.history.record(label, document)
        self._moved_from(old)

    def with_priors(self, then: Callable[[Priors], None]) -> None:
        """Call `then`, which usually edits, as soon as the present network's priors are known."""
        self._awaiting_priors.append(then)
        self._serve_priors()

    def undo(self) -> None:
        if self._awaiting_priors:
            self._awaiting_priors.pop()
            return
        old = self.document
        aside = self.history.undo()
        self._moved_from(old)
        if aside is not None:
            aside.undo()

    def redo(self) -> None:
        old = self.document
        aside = self.history.redo()
        self._moved_from(old)
        if aside is not None:
            aside.redo()

    def select(self, names: Iterable[str]) -> None:
        if (selection := tuple(names)) != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def reveal(self, name: str, row: int = -1, column: int = 0) -> None:
        self.select([name])
        self.revealed.emit(name, row, column)

    def tell(self, message: str) -> None:
        self.notice.emit(message, False)

    def complain(self, error: StudioError) -> None:
        self.notice.emit(str(error), True)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error as a notice, for callers that have no better place beside its cause."""
        try:
            yield
        except StudioError as error:
            self.complain(error)

    def _moved_from(self, old: Document) -> None:
        before, now = old.network, self.network
        successor = {}
        if len(before) == len(now) and before.names != now.names:
            # A node that is renamed keeps its place, and stays selected.
            successor = {
                was: name for was, name in zip(before.names, now.names, strict=True) if was not in now
            }
        selection = [kept for name in self.selection if (kept := successor.get(name, name)) in now]
        self._target = self._target and successor.get(self._target, self._target)
        self._announce(self.document.change_from(old), tuple(selection))

    def _announce(self, change: Change, selection: tuple[str, ...]) -> None:
        # Before any view hears of the change, so that none sees a selected node that is gone.
        reselected, self.selection = selection != self.selection, selection
        self.reasoner.update(self.document, change)
        self.changed.emit(change)
        if reselected:
            self.selection_changed.emit()

    def _serve_priors(self) -> None:
        reasoner = self.reasoner
        while self._awaiting_priors and (reasoner.engine is not None or reasoner.fresh):
            then = self._awaiting_priors.pop(0)
            with self.reporting():
                if reasoner.priors is not None and reasoner.priors.exact:
                    then(reasoner.priors.vector)
                else:
                    then(rough_priors(self.network))
                    self.tell("The model is too large to solve, so any averaged rows are approximate.")
