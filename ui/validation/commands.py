"""The commands that test a model and predict with it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from ..fitting.options import FitOptions

if TYPE_CHECKING:
    from ..window import MainWindow
    from .page import ValidationPage


def validation_commands(window: MainWindow) -> list[Command]:
    def page() -> ValidationPage:
        from .page import ValidationPage

        return window.workbench.open_page(
            "Test",
            lambda: ValidationPage(window.session, window.commands["import-data"].trigger, fit_options),
        )

    def fit_options() -> FitOptions | None:
        fit_page = window.workbench.pages.get("Fit")
        return fit_page.findChild(FitOptions) if fit_page else None

    return [
        Command(
            "test-model",
            "&Test the model…",
            "Data",
            page,
            "See how well the model predicts a node: cross-validation, ROC curve and calibration",
            group=40,
            needs=needs.tables,
        ),
        Command(
            "predict",
            "&Predict to a file…",
            "Data",
            lambda: page().predict(),
            "Save the cases with the probability of each state of the target beside them",
            group=40,
            needs=needs.tables,
        ),
    ]
