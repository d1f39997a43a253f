"""The way from a spreadsheet to a validated model, and the one button that leads along it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject

from ..controls import button
from ..text import describe

if TYPE_CHECKING:
    from pgmstudio.data import Dataset

    from ..window import MainWindow
    from .desk import DataDesk

COLUMNS, ROWS, LEARN, REVIEW, FIT, VALIDATE = PAGES = "Columns", "Rows", "Learn", "Review", "Fit", "Validate"
UNAPPLIED = "Apply the result first, or it plays no part in the next step"


def own_notes(notes: Iterable[str], data: Dataset | None) -> list[str]:
    """Without those on how the file was read, which the first page gave."""
    return [note for note in notes if data is None or note not in data.notes]


class Step(NamedTuple):
    text: str
    tip: str
    command: str


_NEW_MODEL = Step("Learn a new model", "Make nodes of the columns, and learn their arcs and tables", "")
_STEPS = {
    LEARN: Step("Learn the arcs", "Find from the data which nodes depend on which", "learn-graph"),
    REVIEW: Step("Review", "See which arcs the data support", "review-graph"),
    FIT: Step("Fit", "Set the tables' numbers from the data", "fit-tables"),
    VALIDATE: Step("Validate", "See how well the model predicts a node", "test-model"),
}


class NextStep(QObject):
    def __init__(self, window: MainWindow, desk: DataDesk) -> None:
        super().__init__(desk)
        self._window, self._desk = window, desk
        self._step: Step | None = None
        self._obstacles: dict[str, str] = {}
        self.button = button("Next", "Go on to the next step", self._take, "primary")
        self.button.hide()
        window.workbench.order = PAGES
        window.workbench.corner.insertWidget(0, self.button)
        for signal in (window.workbench.currentChanged, desk.matched, window.session.changed):
            signal.connect(self._refresh)

    def hold(self, page: str, obstacle: str) -> None:
        """Say why a page should not be left yet or, with no words, that it may be."""
        self._obstacles[page] = obstacle
        self._refresh()

    def _refresh(self) -> None:
        bench, view = self._window.workbench, self._desk.view
        page = bench.tabText(bench.currentIndex())
        self._step = step = self._after(page) if page in PAGES and self._window.session.data else None
        if self.button.isHidden() != (step is None):
            self.button.setVisible(step is not None)
        if step is not None:
            obstacle = self._obstacles.get(page, "")
            if view is None:
                obstacle = self._desk.failure or "The columns are being matched to nodes"
            elif view.matching.problems and step is not _NEW_MODEL:
                obstacle = f"First settle this on the Columns page. {view.matching.problems[0]}"
            self.button.setText(f"Next: {step.text}")
            self.button.setEnabled(not obstacle)
            describe(self.button, self.button.text(), obstacle or step.tip)

    def _after(self, page: str) -> Step | None:
        """A model that has its arcs goes straight from the data to fitting."""
        network, view, commands = self._window.session.network, self._desk.view, self._window.commands
        later = PAGES[PAGES.index(page) + 1 :]
        if page in (COLUMNS, ROWS):
            if not len(network) or (view is not None and (view.is_foreign or view.matches_by_chance)):
                return _NEW_MODEL
            later = (FIT,) if network.arcs else (LEARN, FIT)
        open_to_it = {command.key for command, _ in commands if not commands.reason(command)}
        return next((_STEPS[each] for each in later if _STEPS[each].command in open_to_it), None)

    def _take(self) -> None:
        if self._step is _NEW_MODEL and (data := self._window.session.data) is not None:
            from ..learning.start import network_from

            network_from(self._window, data)
        elif self._step is not None:
            self._desk.run(self._step.command)
