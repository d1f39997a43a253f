"""The command that holds the graph against the data."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from ..data.path import REVIEW

if TYPE_CHECKING:
    from ..window import MainWindow


def review_commands(window: MainWindow) -> list[Command]:
    def show() -> None:
        from .page import ReviewPage

        window.commit_typing()
        window.workbench.open_page(REVIEW, lambda: ReviewPage(window))

    run = partial(window.session.jobs.after_import, ".page", __package__, show)
    tip = "See which arcs the data support, and which they would add, remove or reverse"
    return [Command("review-graph", "Review the graph", run, tip, needs=needs.learnable)]
