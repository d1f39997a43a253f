"""The editors of noisy gates, which ask how often the effect is seen with one cause alone, and with none."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QCheckBox, QFormLayout, QVBoxLayout

from pgmstudio.analysis import gates
from pgmstudio.model import Floats, Mark, Network, Node, entry
from pgmstudio.model.arrays import SUM_TOLERANCE
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.notation import listed, percent

from ..session import Session
from ..text import describe, label
from .base import KindEditor
from .gate_form import GateForm, StateBox


class GateEditor(KindEditor):
    conjunctive: ClassVar[bool] = False
    #: The headings of parents and of their states without effect, and the name of the leak's line.
    words: ClassVar[tuple[str, str, str]] = ("Cause", "Harmless", "None of these")
    #: The last gate that only came near the numbers it replaced, and how near. Its editor is made later.
    _approximation: ClassVar[tuple[Gate, str] | None] = None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.gap = label(kind="caution", wrap=True)
        self.question = label(wrap=True)
        self.idle = label(kind="muted", wrap=True)
        self.own = QCheckBox("Show numbers without the leak")
        describe(
            self.own,
            self.own.text(),
            "The leak is what happens for reasons outside the model. What is seen includes it (Henrion's "
            "form). Each parent's own strength, as many papers give it, does not (Díez's form).",
        )
        self.own.clicked.connect(self._show_again)
        self.order: list[StateBox] = []
        self.form = GateForm((), 0, self)
        self._order_form = QFormLayout()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        # The numbers come first, as the tab may have room for only a few lines.
        for widget in (self.gap, self.question, self.form, self.idle):
            self._column.addWidget(widget)
        self._column.addLayout(self._order_form)
        self._column.addWidget(self.own)
        self._column.addStretch()
        self._built: object = None
        #: Harmless states that were chosen for parents without effect, whose numbers cannot show the choice.
        self._chosen: dict[tuple[str, str], str] = {}
        self._harmless: list[int | None] = []
        #: The parent's axis and state on each line after the leak's, and the node's state in each column.
        self._lines: list[tuple[int, int]] = []
        self._states: tuple[int, ...] = ()
        self._family: tuple[Node, Gate, list[Node]]

    @classmethod
    def unsuitable(cls, network: Network, node: Node) -> str:
        return "needs a parent" if not node.parents else "needs two states" if len(node.states) < 2 else ""

    @classmethod
    def start(cls, network: Network, node: Node) -> Gate:
        gate = gates.nearest_gate(network, node.name, cls.conjunctive)
        gap, all_rows = gates.largest_gap(node.distribution, gate)
        note = (
            f"This is the closest {cls.title}. It differs from the numbers it replaced by up to "
            f"{percent(gap)} percentage points{'' if all_rows else ', in a sample of rows'}."
        )
        cls._approximation = (gate, note) if gate.mark is Mark.REVIEW and gap > SUM_TOLERANCE else None
        return gate

    def commit(self) -> None:
        self.form.commit()

    def show_node(self, network: Network, node: Node) -> None:
        gate, parents = node.distribution, [network[name] for name in node.parents]
        assert isinstance(gate, Gate)
        self._harmless = [self._harmless_state(gate, axis, parent) for axis, parent in enumerate(parents)]
        self._lines = [
            (axis, state)
            for axis, parent in enumerate(parents)
            for state in range(len(parent.states))
            if state != self._harmless[axis]
        ]
        binary = len(node.states) == 2
        self._states = gate.severity[:1] if binary and self.conjunctive else gate.severity[1:]
        lines = [len(p.states) - (off is not None) for p, off in zip(parents, self._harmless, strict=True)]
        if self._built != (built := (node.name, node.parents, lines, len(node.states))):
            self._built = built
            self._build(lines, len(node.states))
        # “Only this cause” means nothing while another parent has no state in which it does nothing.
        self.own.setEnabled(None not in self._harmless)
        self.own.setChecked(self.own.isChecked() or None in self._harmless)
        for box, state in zip(self.order, self._states if binary else gate.severity, strict=True):
            box.offer(node.state_labels, state)
        self.question.setText(self._question(node))
        start, note = self._approximation or (gate, "")
        self.gap.setText(note)
        self.gap.setVisible(bool(note) and gate.mark is Mark.REVIEW and gate.same_numbers(start))
        idle = [parents[axis].label for axis in gates.idle_parents(gate)]
        self.idle.setText(f"No effect yet: {listed(idle, 3)}.")
        self.idle.setVisible(bool(idle))
        self._family = node, gate, parents
        self._fill(0)

    def _harmless_state(self, gate: Gate, axis: int, parent: Node) -> int | None:
        chosen = self._chosen.get((self.name, parent.name))
        fitting = (state for state in gate.harmless(axis) if parent.states[state] == chosen)
        return next(fitting, gates.harmless_state(gate, axis, parent))

    def _build(self, lines: list[int], size: int) -> None:
        while self._order_form.rowCount():
            self._order_form.removeRow(0)
        ends = ("Best", "Worst") if self.conjunctive else ("Mildest", "Most severe")
        titles = ["The effect is"] if size <= 2 else [ends[0], *["then"] * (size - 2), ends[1]]
        self.order = [StateBox(self) for _ in titles]
        for place, (title, box) in enumerate(zip(titles, self.order, strict=True)):
            describe(
                box, title, "Which state of the node the parents bring about. The numbers stay in place."
            )
            box.activated.connect(partial(self._reorder, place))
            self._order_form.addRow(label(title), box)
        old, self.form = self.form, GateForm(lines, size - 1, self)
        old.discard()
        self._column.replaceWidget(old, self.form)
        old.hide()
        old.deleteLater()
        self.form.grew.connect(self._fill)
        self.form.answered.connect(self._answer)
        self.form.given_up.connect(lambda: self.refused.emit(""))
        self.form.harmless_chosen.connect(self._choose_harmless)

    def _question(self, node: Node) -> str:
        seen = f"“{node.state_labels[self._states[0]]}”" if len(node.states) == 2 else "in each state"
        only = "If only this one is lacking" if self.conjunctive else "If only this cause is present"
        aside = ", and there were no leak" if self.own.isChecked() else ""
        return f"{only}{aside}, how often is {node.label} {seen}?"

    def _fill(self, first: int) -> None:
        """From this line to the last that the form has so far."""
        node, gate, parents = self._family
        form, (cause, harmless, nothing) = self.form, self.words
        headings = [cause, *(node.state_labels[state] for state in self._states), harmless]
        for heading, text in zip(form.headings, headings, strict=True):
            heading.setText(text)
        names = [
            nothing,
            *(f"{parents[a].label}: {parents[a].state_labels[state]}" for a, state in self._lines),
        ]
        for line, name in enumerate(names[first : len(form.names)], first):
            form.names[line].setText(name)
            row = self._row(gate, line)
            for field, state in zip(form.answers[line], self._states, strict=True):
                field.hold(entry.shown_in_row(row, state))
                given = f"If only {name}" if line else f"With {name.lower()} (the leak)"
                shown = node.state_labels[state]
                tip = f"{given}, how often is {node.label} “{shown}”? Type 20%, 0.2 or 1 in 5."
                describe(field, f"{name}, {shown}", tip)
        for box, parent, off in zip(form.boxes, parents, self._harmless, strict=False):
            box.offer(parent.state_labels, off)
            tip = f"The {harmless.lower()} state of {parent.label} (its distinguished state)."
            describe(box, f"{harmless} state of {parent.label}", tip)

    def _row(self, gate: Gate, line: int) -> Floats:
        if not line:
            return gate.base
        axis, state = self._lines[line - 1]
        own = gate.blocks[axis][state]
        return own if self.own.isChecked() else gate.combined(own, gate.base)

    def _show_again(self) -> None:
        """An edit made on leaving a field can outlast the editor's place in the tab."""
        if self.name in (network := self.session.network):
            self.show_node(network, network[self.name])

    def _answer(self, line: int, column: int) -> None:
        if self.name not in self.session.network:
            return
        field, own, network = self.form.answers[line][column], self.own.isChecked(), self.session.network

        def answered(gate: Gate) -> Gate:
            chance = entry.read_probability(field.text())
            row = gates.with_chance(gate, self._row(gate, line), self._states[column], chance)
            if line:
                return (gates.with_strength if own else gates.with_answer)(gate, *self._lines[line - 1], row)
            labels = [network[parent].label for parent in network[self.name].parents]
            return replace(gate, base=row) if own else gates.with_leak(gate, row, labels)

        if not field.text().strip() or self.change(
            "change a gate's number", partial(_reviewed, answered), field.refuse
        ):
            field.revert()
            self._show_again()

    def _choose_harmless(self, axis: int, state: int) -> None:
        network, old = self.session.network, self._harmless[axis]
        parent = network[network[self.name].parents[axis]]
        self._chosen[self.name, parent.name] = parent.states[state]
        self.change(
            "choose a harmless state",
            lambda gate: (
                gates.with_strength(gate, axis, state, gate.neutral)
                if old is None
                else gates.with_harmless(gate, axis, old, state)
            ),
        )
        self._show_again()

    def _reorder(self, place: int, state: int) -> None:
        def reordered(gate: Gate) -> Gate:
            old = self._states[0] if len(gate.base) == 2 else gate.severity[place]
            trade = {old: state, state: old}
            return gates.with_severity(gate, [trade.get(each, each) for each in gate.severity])

        self.change("choose a gate's effect", reordered)


def _reviewed(edit: Callable[[Gate], Gate], gate: Gate) -> Gate:
    """A number that is typed clears the mark, unless some parent still awaits its own."""
    new = edit(gate)
    return new.with_mark(min(new.mark, Mark.REVIEW) if gates.idle_parents(new) else Mark.NONE)


class OrEditor(GateEditor):
    title = "Noisy-OR"
    purpose = "Any one of several causes can bring it about: one number for each cause."

    @classmethod
    def unsuitable(cls, network: Network, node: Node) -> str:
        return "needs just two states" if len(node.states) > 2 else super().unsuitable(network, node)


class MaxEditor(GateEditor):
    title = "Noisy-MAX"
    purpose = "Several causes, each of a mild or a severe effect, and the worst one shows."

    @classmethod
    def unsuitable(cls, network: Network, node: Node) -> str:
        return "needs three states or more" if len(node.states) < 3 else super().unsuitable(network, node)


class AndEditor(GateEditor):
    title = "Noisy-AND"
    purpose = "It takes all of several conditions, and any that is lacking can prevent it."
    conjunctive = True
    words = ("Lacking", "Needed", "All as needed")
