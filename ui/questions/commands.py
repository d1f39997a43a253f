"""The commands that open the Questions page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow


def question_commands(window: MainWindow) -> list[Command]:
    def ask(joint: bool) -> None:
        from .page import QuestionsPage

        window.commit_typing()
        page = window.workbench.open_page("Questions", lambda: QuestionsPage(window.session, window.canvas))
        page.ask(joint)

    return [
        Command(
            "best-explanations",
            "Best explanations",
            lambda: ask(joint=False),
            "The most probable combinations of states of the selected nodes, or of all (MPE and MAP)",
            enabled=lambda: len(window.session.network),
            needs=needs.plain,
        ),
        Command(
            "joint-table",
            "Joint table",
            lambda: ask(joint=True),
            "The probability of every combination of the selected nodes' states, and of the present case",
            enabled=lambda: len(window.session.network),
            needs=needs.plain,
        ),
    ]
