"""The commands that fit tables to data, and show how far to trust them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from ..data.path import FIT
from .uncertainty import Uncertainty, has_counts

if TYPE_CHECKING:
    from ..window import MainWindow


def fitting_commands(window: MainWindow) -> list[Command]:
    session, uncertainty = window.session, Uncertainty(window)

    def loaded(module: str, then: Callable[[], None]) -> Callable[[], None]:
        return partial(session.jobs.after_import, module, __package__, then)

    def open_fit() -> None:
        from .page import FitPage

        window.workbench.open_page(FIT, lambda: FitPage(window), roomy=True)

    def open_curve() -> None:
        from .curve import CurvePage

        window.workbench.open_page("Learning curve", lambda: CurvePage(session))

    # fmt: off
    return [
        Command("fit-tables", "Fit to data…", loaded(".page", open_fit),
                "Set the probabilities from past cases (parameter learning)", ("Ctrl+Shift+F",)),
        Command("learning-curve", "Learning curve…", loaded(".curve", open_curve),
                "See how many cases a good fit would need", enabled=lambda: len(session.network),
                needs=needs.tables),
        Command("uncertainty", "Uncertainty", uncertainty.toggle,
                "Draw credible intervals on the bars, once tables have been fitted to data",
                enabled=lambda: has_counts(session.network), checked=lambda: uncertainty.wanted,
                needs=needs.tables),
    ]
    # fmt: on
