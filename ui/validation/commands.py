"""The commands that validate a model and predict with it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from ..data.path import FIT, VALIDATE

if TYPE_CHECKING:
    from ..fitting.options import FitOptions
    from ..window import MainWindow
    from .page import ValidationPage


def validation_commands(window: MainWindow) -> list[Command]:
    def page() -> ValidationPage:
        from .page import ValidationPage

        make = partial(ValidationPage, window.session, window.commands["import-data"].trigger, fit_options)
        return window.workbench.open_page(VALIDATE, make, roomy=True)

    def fit_options() -> FitOptions | None:
        return getattr(window.workbench.pages.get(FIT), "options", None)

    loaded = partial(window.session.jobs.after_import, ".page", __package__)
    return [
        Command(
            "test-model",
            "Validate the model…",
            partial(loaded, page),
            "See how well the model predicts a node: cross-validation, ROC curve and calibration",
            needs=needs.tables,
        ),
        Command(
            "predict",
            "Predict to a file…",
            partial(loaded, lambda: page().predict()),
            "Save the cases with the probability of each state of the target beside them",
            needs=needs.tables,
        ),
    ]
