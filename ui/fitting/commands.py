"""The commands that fit tables to data, and show how far to trust them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from .uncertainty import Uncertainty, has_counts

if TYPE_CHECKING:
    from ..window import MainWindow


def fitting_commands(window: MainWindow) -> list[Command]:
    session, uncertainty = window.session, Uncertainty(window)

    def open_fit() -> None:
        from .page import FitPage

        window.workbench.open_page("Fit", lambda: FitPage(session, window.commands))

    def open_curve() -> None:
        from .curve import CurvePage

        window.workbench.open_page("Learning curve", lambda: CurvePage(session))

    # fmt: off
    return [
        Command("fit-tables", "&Fit the tables to data…", "Data", open_fit,
                "Set the probabilities from past cases (parameter learning)", ("Ctrl+Shift+F",), 20),
        Command("learning-curve", "&Learning curve…", "Data", open_curve,
                "How many cases do I need?", (), 20, enabled=lambda: len(session.network),
                needs=needs.tables),
        Command("uncertainty", "Show &uncertainty", "View", uncertainty.toggle,
                "Draw credible intervals on the bars, once tables have been fitted to data", (), 30,
                enabled=lambda: has_counts(session.network), checked=lambda: uncertainty.wanted,
                needs=needs.tables),
    ]
    # fmt: on
