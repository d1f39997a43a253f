"""The choices for a fit, in plain words."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSpinBox, QWidget

from ..text import describe

_METHODS = {
    "Count, but rule nothing out": "What the data never shows stays possible (a weak Dirichlet prior)",
    "Plain counting": "What the data never shows becomes impossible (maximum likelihood)",
    "Blend with the present tables": "Each present row counts as so many cases (an expert's Dirichlet prior)",
}
WEAK, COUNTING, BLEND = range(3)
AFRESH, ADD = range(2)


class FitOptions(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.method = QComboBox()
        self.method.addItems(list(_METHODS))
        describe(self.method, "Method", "\n".join(f"{name}: {tip}." for name, tip in _METHODS.items()))
        self.weight = QSpinBox(minimum=1, maximum=10_000_000, value=10, prefix="worth ", suffix=" cases")
        describe(
            self.weight,
            "Weight of the present tables",
            "How many cases your present numbers are worth (equivalent sample size)",
        )
        # Afresh comes first: a file that has grown since the last fit still holds the earlier cases.
        self.earlier = QComboBox()
        self.earlier.addItems(["Start afresh", "Add to the earlier cases"])
        describe(
            self.earlier,
            "Earlier cases",
            "The tables remember the cases of an earlier fit. Add to them only if this data holds new cases.",
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.method, self.weight, self.earlier):
            row.addWidget(widget)
        self.weight.hide()
        self.method.currentIndexChanged.connect(lambda index: self.weight.setVisible(index == BLEND))
        for signal in (
            self.method.currentIndexChanged,
            self.weight.valueChanged,
            self.earlier.currentIndexChanged,
        ):
            signal.connect(self.changed)

    @property
    def caution(self) -> str:
        if self.earlier.isHidden():
            return ""
        if self.earlier.currentIndex() == ADD:
            return "Add only new cases. Those that are also in an earlier, different file would count twice."
        if self.method.currentIndex() == BLEND:
            return "Starting afresh forgets the numbers that came from data, so those are not blended in."
        return ""

    def prior(self) -> dict[str, Any]:
        """The keyword arguments that `fit` and `refitting` share."""
        priors: dict[int, dict[str, Any]] = {
            WEAK: {},
            COUNTING: {"prior": 0},
            BLEND: {"prior": self.weight.value(), "prior_from": "table"},
        }
        return priors[self.method.currentIndex()]

    def wording(self) -> str:
        weight = f", {self.weight.text()}" if self.method.currentIndex() == BLEND else ""
        return self.method.currentText().lower() + weight

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments of `fit`."""
        return {**self.prior(), "afresh": self.earlier.currentIndex() == AFRESH, "keep_locked": True}

    def start_afresh(self) -> None:
        self.earlier.setCurrentIndex(AFRESH)

    def offer_earlier(self, stored: bool) -> None:
        """The choice exists only where tables remember cases."""
        self.earlier.setVisible(stored)
        if not stored:
            self.start_afresh()
