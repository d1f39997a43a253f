"""The Why panel: how the findings led to one probability, and whether they agree with each other."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from pgmstudio.errors import ImpossibleFindings, StudioError
from pgmstudio.model import Findings
from pgmstudio.progress import Progress

from ..controls import Column, button, choice, fill_choice
from ..live import Analysis, Live
from ..session import Session
from ..text import label
from .waterfall import Waterfall, headings
from .zeros import ZeroList, seek_zeros

if TYPE_CHECKING:
    from pgmstudio.analysis.consultation.conflict import Conflict
    from pgmstudio.analysis.consultation.explanation import Explanation
    from pgmstudio.analysis.consultation.zeros import Zeros
    from pgmstudio.inference import Engine

    Answer = tuple[Explanation | None, Conflict | None]

_KEY = (
    "Weight is in bits, given all the other findings: +1 doubles the odds. Findings that repeat each other "
    "weigh little each, and the first of them takes the large step."
)


class WhyPanel(Column):
    def __init__(self, session: Session) -> None:
        super().__init__("Why")
        self._session = session
        self._why: Explanation | None = None
        self._odd_one = ""
        self.nodes = choice("Node to explain", "The node whose probability is explained")
        self.states = choice("State to explain", "The state whose probability is explained")
        self.sentence = label("", "callout", wrap=True)
        self.warning = label(wrap=True)
        self.waterfall = Waterfall()
        self.hint = label("", "muted", wrap=True)
        self.zeros = ZeroList(session)
        self._warning_box, self._steps = self._build_warning(), self._build_steps()

        choices = QHBoxLayout()
        choices.addWidget(self.nodes, 5)
        choices.addWidget(self.states, 2)
        self.column.addLayout(choices)
        for part in (self.sentence, self._warning_box, self._steps, self.hint):
            self.column.addWidget(part)
        self.column.addWidget(self.zeros, 100)
        self.column.addStretch(1)
        self.setFocusProxy(self.nodes)
        self._show(None)

        self.live = Live(session, self, self._prepare, self._show, "Explaining")
        self.nodes.activated.connect(lambda: session.set_target(self.nodes.currentData()))
        self.states.activated.connect(self._pick_state)
        self.waterfall.activated.connect(self._reveal_step)
        session.target_changed.connect(self.live.refresh)

    def _build_warning(self) -> QFrame:
        box = QFrame()
        box.setProperty("kind", "warning")
        row = QHBoxLayout(box)
        row.addWidget(self.warning, 1)
        row.addWidget(
            button("Show", "Go to the finding that fits least", lambda: self._reveal(self._odd_one))
        )
        return box

    def _build_steps(self) -> QWidget:
        box = QWidget()
        column = QVBoxLayout(box)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(headings())
        column.addWidget(self.waterfall)
        return box

    def _pick_state(self) -> None:
        if (why := self._why) is not None:
            state = self.states.currentData()
            self._session.set_target(why.node, () if state is None else (state,))

    def _prepare(self) -> Analysis | None:
        session = self._session
        target, states = session.target, session.target_states or None
        return partial(_analyse, target, states) if len(session.network) else None

    def _show(self, answer: Answer | StudioError | None) -> None:
        why, clash = answer if isinstance(answer, tuple) else (None, None)
        self._why = why
        self._list_choices(why)
        self.zeros.show_cells(())
        self.sentence.setVisible(why is not None or isinstance(answer, StudioError))
        self._steps.setVisible(bool(why and why.steps))
        self._warning_box.setVisible(clash is not None)
        if clash is not None:
            self._odd_one = clash.odd_one
            self.warning.setText(f"{clash.sentence} Check it, or suspect something that the model lacks.")
        if why is not None:
            self.sentence.setText(why.sentence)
            self.waterfall.show_steps(why)
            self.hint.setText(_KEY if why.steps else "Click a state on the canvas to see how it moves this.")
        elif isinstance(answer, StudioError):
            self.sentence.setText(str(answer))
            self.hint.setText("Looking for the cause…" if isinstance(answer, ImpossibleFindings) else "")
        else:
            self.hint.setText("Choose a node to explain." if answer else "Open a model, or add a node.")
        seek_zeros(
            self._session,
            "zeros for the panel",
            self._show_zeros,
            lambda error: self.hint.setText(str(error)),
        )

    def _show_zeros(self, zeros: Zeros) -> None:
        self.zeros.show_cells(zeros.cells)
        if not zeros.cells:
            self.hint.setText("No table is to blame: the finding rules out every state.")
            return
        these = "This zero is" if len(zeros.cells) == 1 else "Together, these zeros are"
        spare = "" if zeros.minimal else " Fewer of them may do."
        self.hint.setText(
            f"{these} enough to forbid it.{spare} If such a case can happen, click a zero and give it a "
            "small probability."
        )

    def _list_choices(self, why: Explanation | None) -> None:
        net, target = self._session.network, self._session.target
        leading = f"{net[why.node].label} (leading)" if why and not target else "Leading diagnosis"
        nodes = sorted(
            ((node.label, node.name) for node in net.variables), key=lambda each: each[0].casefold()
        )
        fill_choice(self.nodes, [("", None), *nodes], target)
        self.nodes.setItemText(0, leading)
        self.states.setEnabled(why is not None)
        if why is None:
            fill_choice(self.states, [], None)
            return
        states: list[tuple[str, str | None]] = [(state, state) for state in net[why.node].states]
        if len(why.states) > 1:
            fill_choice(self.states, [(" or ".join(why.states), None), *states], None)
        else:
            faults = net[why.node].faults
            group = [("Any fault", None)] if self._session.target_states and len(faults) > 1 else []
            fill_choice(self.states, [*group, *states], why.states[0])

    def _reveal_step(self, row: int) -> None:
        if (why := self._why) is not None:
            self._reveal(why.steps[row - 1].node if 0 < row <= len(why.steps) else why.node)

    def _reveal(self, name: str) -> None:
        if name in self._session.network:
            self._session.reveal(name)


def _analyse(
    target: str | None, states: tuple[str, ...] | None, engine: Engine, findings: Findings, progress: Progress
) -> Answer:
    from pgmstudio.analysis.consultation.conflict import conflict
    from pgmstudio.analysis.consultation.explanation import explain, subject

    about = (target, states) if target and states else subject(engine, findings, target)
    why = None if about is None else explain(engine, findings, *about, lambda done: progress(0.75 * done))
    return why, conflict(engine, findings, progress=lambda done: progress(0.75 + done / 4))
