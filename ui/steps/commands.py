"""The commands and notices of a model that changes over time, and unrolling, which serves plates too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pgmstudio.model import Arc, edits

from ..actions import Command
from ..session import Session
from ..timeline.commands import TITLE

if TYPE_CHECKING:
    from ..window import MainWindow

FIRST_STEP, OFFER = "first step", "next step"


def _repeats(session: Session) -> str:
    repeats = session.network.temporal or session.network.plates
    return "" if repeats else "Only for a model with a plate, or with an arc to the next step."


def step_commands(window: MainWindow) -> list[Command]:
    session, canvas, notices = window.session, window.canvas, window.notices

    def unroll() -> None:
        from .unrolling import UnrollDialog

        window.commit_typing()
        if (network := session.network).temporal:
            UnrollDialog(window).open()
        else:
            session.jobs.submit(
                "unroll",
                lambda _: edits.unroll_plates(network),
                lambda plain: window.open_another().file.adopt(plain),
                label="Unrolling",
            )

    def offer(arc: Arc) -> None:
        def accept() -> None:
            with session.reporting():
                canvas.editing.connect_to_next_step(arc)

        parent, child = (session.network[name].label for name in arc)
        text = f"Does “{parent}” affect “{child}” one step later? That makes no cycle."
        notices.show(OFFER, "info", text, {"Draw the arc to the next step": accept})

    def follow() -> None:
        notices.dismiss(OFFER)
        remind()

    def remind() -> None:
        in_front = window.workbench.pages.get(TITLE) is window.workbench.currentWidget()
        offers = {} if in_front else {"Open the Timeline": open_timeline}
        if not session.network.temporal:
            notices.dismiss(FIRST_STEP)
        elif FIRST_STEP not in notices.shown or notices.shown[FIRST_STEP].buttons.keys() != offers.keys():
            notices.show(FIRST_STEP, "info", "The cards show the first step only.", offers, lasting=True)

    def open_timeline() -> None:
        window.commands["timeline"].trigger()

    canvas.cycle_refused.connect(offer)
    session.changed.connect(follow)
    window.workbench.currentChanged.connect(remind)
    return [
        Command("unroll", "Unroll…", unroll,
                "Open a plain model with a copy of each node for each step in time, or each item of a plate",
                needs=_repeats),
    ]  # fmt: skip
