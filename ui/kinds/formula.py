"""The editor of a formula: its text, its error or how it was read, and words to insert."""

import math
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QMenu, QVBoxLayout

from pgmstudio.limits import MAX_TABLE_CELLS
from pgmstudio.model import Network, Node, Table, edits
from pgmstudio.model.formulas.phrases import GAP, PHRASES, gates, tests_of
from pgmstudio.model.formulas.scope import Scope
from pgmstudio.model.formulas.tokens import spelled
from pgmstudio.model.kinds.formula import Formula

from ..controls import Message, button
from ..session import Session
from ..text import menu_text
from .base import KindEditor
from .formula_text import FormulaText

PAUSE_MS = 600
#: A formula with more cells is worked out on a worker.
_CELLS_AT_ONCE = 2**14
_LANE = "formula"


class FormulaEditor(KindEditor):
    title = "Formula"
    covers = "AND, OR, k of n, or any rule"
    purpose = "A rule or a calculation over the parents, such as “failed if at least 2 of (…)”."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.box = FormulaText()
        self.insert = button(
            "Insert", "A ready-made gate, or a parent, a state or a phrase at the cursor", self._offer_words
        )
        self.error, self.in_use = Message("error"), Message("caution")
        self.readings = Message("muted")
        self.revert = button("Back to the last good formula", "Discard the text with the error", self._revert)
        self._scope: Scope = ()
        #: The model's text as last shown, and the network that this run of typing last made.
        self._shown = ""
        self._made: Network | None = None
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(partial(self._take, waiting=False))
        self.box.textChanged.connect(self._pause.start)
        self.box.finished.connect(partial(self._take, waiting=False, last=True))
        column, top = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        top.addWidget(self.box, 1)
        top.addWidget(self.insert, 0, Qt.AlignmentFlag.AlignTop)
        column.addLayout(top)
        for widget in (self.error, self.in_use, self.revert, self.readings):
            column.addWidget(widget)
        column.addStretch()

    @classmethod
    def unsuitable(cls, network: Network, node: Node) -> str:
        return "too many combinations" if math.prod(network.shape(node)) > MAX_TABLE_CELLS else ""

    @classmethod
    def start(cls, network: Network, node: Node) -> Formula:
        old = node.distribution
        return Formula("", kept=Table(old.expanded().probabilities), mark=old.mark, fitted=old.fitted)

    def show_node(self, network: Network, node: Node) -> None:
        formula = node.distribution
        assert isinstance(formula, Formula)
        if formula.scope != self._scope or formula.shown != self._shown:
            self._shown = formula.shown
            if self.box.text != formula.shown:
                self.box.setPlainText(formula.shown)
                self._pause.stop()
        if formula.scope != self._scope:
            self._scope = formula.scope
            self.box.setPlaceholderText("Type a rule, or take a ready-made AND, OR or k of n from Insert.")
        error = formula.error if formula.shown.strip() else None
        self.box.underline(error.span if error and self.box.text == formula.shown else None)
        self.box.setAccessibleDescription(str(error or ""))
        in_use = ""
        if formula.kept:
            in_use = "Until the formula works, the node keeps its earlier numbers."
        elif formula.draft is not None:
            in_use = f"The last good formula is still in use: {formula.text}"
        self.error.setText(str(error or ""))
        self.in_use.setText(in_use)
        self.readings.setText("" if in_use else "\n".join(formula.readings))
        self.revert.setVisible(formula.draft is not None and not formula.kept)

    def commit(self) -> None:
        self._take(waiting=True, last=True)

    def _take(self, *, waiting: bool, last: bool = False) -> None:
        """All the pauses in one run of typing, up to the `last`, make one undo step."""
        self._pause.stop()
        session, text, old = self.session, self.box.text, self._formula()
        if self.name:
            session.jobs.cancel(_LANE)

        def enter(new: Formula) -> None:
            if (now := self._formula()) is None or self.box.text != text:
                return
            if now is not old:
                self._take(waiting=waiting, last=last)
                return
            edit = partial(edits.update_node, name=self.name, distribution=new)
            session.edit("edit formula", edit, amend=session.network is self._made)
            self._made = None if last else session.network

        if old is None or text == self._shown:
            self._made = None if last else self._made
        elif waiting or math.prod(old.shape) <= _CELLS_AT_ONCE:
            enter(old.typed(text))
        else:
            session.jobs.submit(_LANE, lambda _: old.typed(text), enter, label="Working out the formula")

    def _formula(self) -> Formula | None:
        network = self.session.network
        own = network[self.name].distribution if self.name in network else None
        return own if isinstance(own, Formula) else None

    def _revert(self) -> None:
        self.change("discard draft formula", lambda old: old.typed(old.text))
        self.box.setFocus()

    def _start_over(self, text: str) -> None:
        self.box.selectAll()
        self.box.put(text)
        self.box.finished.emit()

    def _offer_words(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, text in gates(self._scope).items():
            menu.addAction(name, partial(self._start_over, text))
        menu.addSeparator()
        groups = [(parent.title or parent.name, tests_of(parent)) for parent in self._scope[:-1]]
        groups.append(("States of this node", [spelled(state) for state in self._scope[-1].states]))
        for title, choices in groups:
            submenu = menu.addMenu(menu_text(title))
            for choice in choices:
                submenu.addAction(menu_text(choice), partial(self.box.put, choice))
        menu.addSeparator()
        for phrase in PHRASES:
            menu.addAction(phrase, partial(self.box.put, phrase.replace(GAP, ""), phrase.find(GAP)))
        menu.popup(self.insert.mapToGlobal(self.insert.rect().bottomLeft()))
