"""The controls that change the chosen check. Each change takes effect at once, as one undo step."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QLineEdit, QMenu, QPushButton, QWidget

from pgmstudio.analysis.checks.drafts import with_expectation, with_node
from pgmstudio.errors import StudioError
from pgmstudio.model import Check, Expect, edits
from pgmstudio.model.entry import as_probability, read_amount

from ..controls import Message
from ..session import Session
from ..text import describe, label, menu_text

KINDS = {
    Expect.RANGE: "Probability lies in a range",
    Expect.FIRST: "Diagnosis ranks first",
    Expect.RAISES: "Finding raises the risk",
    Expect.LOWERS: "Finding lowers the risk",
    Expect.NEVER_LOWERS: "Finding never lowers the risk",
    Expect.NEVER_RAISES: "Finding never raises the risk",
    Expect.INDEPENDENT: "Nodes are independent",
}


class _Choice(QComboBox):
    def __init__(self, name: str, tip: str, chosen: Callable[[Any], None]) -> None:
        super().__init__(minimumContentsLength=6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self, name, tip)
        self._keys: list[object] = []
        self.activated.connect(lambda index: chosen(self._keys[index]))

    def offer(self, choices: Mapping[Any, str], present: object) -> None:
        choices = choices if present in choices else {**choices, present: f"{present} (gone)"}
        self._keys = list(choices)
        self.clear()
        self.addItems(list(choices.values()))
        self.setCurrentIndex(self._keys.index(present))


class _Several(QPushButton):
    """Names its choices, and opens a menu in which to tick them."""

    def __init__(self, name: str, tip: str, chosen: Callable[[tuple[str, ...]], None]) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setStyleSheet("QPushButton { text-align: left } QMenu { menu-scrollable: 1 }")
        self.setMinimumWidth(60)
        self._chosen = chosen
        self._choices: Mapping[str, str] = {}
        self._ticked: tuple[str, ...] = ()
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._list)

    def offer(self, choices: Mapping[str, str], ticked: tuple[str, ...]) -> None:
        self._choices = {**choices, **{key: f"{key} (gone)" for key in ticked if key not in choices}}
        self._ticked = ticked
        self.setText(menu_text(", ".join(self._choices[key] for key in ticked) or "Nothing"))

    def _list(self) -> None:
        self.menu().clear()
        for key, text in self._choices.items():
            action = self.menu().addAction(menu_text(text), partial(self._toggle, key))
            action.setCheckable(True)
            action.setChecked(key in self._ticked)

    def _toggle(self, key: str) -> None:
        others = tuple(each for each in self._ticked if each != key)
        self._chosen(others if key in self._ticked else (*others, key))


class CheckEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._index = -1
        self._check: Check | None = None
        self.kind = _Choice("Kind of check", "What the check expects", self._choose_kind)
        self.node = _Choice("Node", "The node whose probability is checked", self._choose_node)
        self.states = _Several("States", "The states that count, added together", self._setter("states"))
        self.case = _Choice("Case", "The saved case in which it is checked", self._setter("case"))
        self.sign = _Choice("Finding's node", "The node that has the finding", self._choose_sign)
        self.sign_state = _Choice(
            "Finding's state", "The state in which it is found", self._choose_sign_state
        )
        self.nodes = _Several("Nodes", "The nodes that tell nothing of one another", self._setter("nodes"))
        self.given = _Several("Given", "The nodes that are known (d-separation)", self._setter("given"))
        self.low, self.high = QLineEdit(), QLineEdit()
        for field, name in ((self.low, "Lowest"), (self.high, "Highest")):
            describe(field, f"{name} probability", f"The {name.lower()} probability that passes, in per cent")
            field.setAlignment(Qt.AlignmentFlag.AlignRight)
            field.editingFinished.connect(self.commit)
        self.error = Message("error")
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._rows = {
            "expect": self._row(0, "Expect", {self.kind: 1}),
            "node": self._row(1, "Of", {self.node: 3, self.states: 2}),
            "finding": self._row(2, "Finding", {self.sign: 3, self.sign_state: 2}),
            "low": self._row(3, "From", {self.low: 1, label("% to"): 0, self.high: 1, label("%"): 0}),
            "case": self._row(4, "In case", {self.case: 1}),
            "nodes": self._row(5, "Nodes", {self.nodes: 1}),
            "given": self._row(6, "Given", {self.given: 1}),
        }
        self._grid.addWidget(self.error, 7, 0, 1, 2)

    def show_check(self, index: int) -> None:
        """The check at this place in the model's list, or none for −1."""
        net = self._session.network
        self._index, self._check = index, net.checks[index] if index >= 0 else None
        self.setVisible(self._check is not None)
        self.error.clear()
        if (check := self._check) is None:
            return
        for part, widgets in self._rows.items():
            for widget in widgets:
                widget.setVisible(part in ("expect", *check.expect.parts))
        listed = sorted(net.variables, key=lambda node: node.label.casefold())
        nodes = {node.name: node.label for node in listed}
        self.kind.offer(KINDS, check.expect)
        self.node.offer(nodes, check.node)
        self.states.offer(self._states(check.node), check.states)
        self.case.offer({None: "No findings", **{case.name: case.name for case in net.cases}}, check.case)
        self.nodes.offer(nodes, check.nodes)
        self.given.offer(nodes, check.given)
        if check.finding is not None:
            self.sign.offer(nodes, check.finding[0])
            self.sign_state.offer(self._states(check.finding[0]), check.finding[1])
        self.low.setText(f"{100 * check.low:.10g}")
        self.high.setText(f"{100 * check.high:.10g}")

    def commit(self) -> None:
        """Put a range that is half typed into the model."""
        if self.low.isModified() or self.high.isModified():
            self._change(lambda check: replace(check, low=_read(self.low), high=_read(self.high)))

    def _row(self, row: int, title: str, stretches: Mapping[QWidget, int]) -> Iterable[QWidget]:
        heading, line = label(title, "muted"), QHBoxLayout()
        line.setSpacing(6)
        for widget, stretch in stretches.items():
            line.addWidget(widget, stretch)
        self._grid.addWidget(heading, row, 0)
        self._grid.addLayout(line, row, 1)
        return heading, *stretches

    def _states(self, name: str) -> dict[str, str]:
        net = self._session.network
        return {state: net[name].state_label(state) for state in net[name].states} if name in net else {}

    def _setter(self, part: str) -> Callable[[Any], None]:
        return lambda value: self._change(lambda check: replace(check, **{part: value}))

    def _choose_kind(self, expect: Expect) -> None:
        self._change(lambda check: with_expectation(self._session.network, check, expect))

    def _choose_node(self, name: str) -> None:
        self._change(lambda check: with_node(self._session.network, check, name))

    def _choose_sign(self, name: str) -> None:
        if self._check and self._check.finding and name != self._check.finding[0]:
            self._change(lambda check: replace(check, finding=(name, self._session.network[name].states[0])))

    def _choose_sign_state(self, state: str) -> None:
        self._change(lambda check: replace(check, finding=check.finding and (check.finding[0], state)))

    def _change(self, change: Callable[[Check], Check]) -> None:
        if self._check is None:
            return
        try:
            check = replace(change(self._check), broken="")
        except StudioError as error:
            self.kind.offer(KINDS, self._check.expect)
            self.error.setText(str(error))
            if isinstance(field := self.focusWidget(), QLineEdit):
                field.selectAll()
            return
        self._session.edit("change check", lambda net: edits.replace_check(net, self._index, check))
        self.show_check(self._index)


def _read(field: QLineEdit) -> float:
    """A bare number is in per cent, as the sign beside the field says."""
    amount, bare = read_amount(field.text())
    return as_probability(amount / 100 if bare else amount, field.text())
