"""What the features add to the window. A new one is a function and an entry here.

They are imported one by one, behind the window's first paint. Each imports its pages and its part of the
library only when a command runs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from . import needs

if TYPE_CHECKING:
    from .window import MainWindow

#: Each function takes the window, and gives a list of `Command`.
FEATURES = (
    "fields.commands:field_commands",
    "steps.commands:step_commands",
    "report.commands:report_commands",
    "versions.commands:version_commands",
    "cases.commands:case_commands",
    "data.commands:data_commands",
    "explanation.commands:explanation_commands",
    "diagnosis.panel:diagnosis_commands",
    "learning.commands:learning_commands",
    "review.commands:review_commands",
    "fitting.commands:fitting_commands",
    "validation.commands:validation_commands",
    "numeric.commands:numeric_commands",
    "gaussian.commands:gaussian_commands",
    "questions.commands:question_commands",
    "sensitivity.commands:sensitivity_commands",
    "graph.commands:graph_commands",
    "structure.commands:structure_commands",
    "checks.commands:check_commands",
    "methods:method_commands",
    "plates.commands:plate_commands",
    "lattice.commands:lattice_commands",
    "timeline.commands:timeline_commands",
)


def _panels(window: MainWindow) -> Iterator[tuple[str, str, Callable[[], QWidget]]]:
    """The tabs beside the canvas: title, tooltip and maker."""
    session = window.session
    from .diagnosis.panel import DiagnosisPanel

    yield (
        "Diagnosis",
        "The findings, what may be wrong, and what to test next",
        lambda: DiagnosisPanel(window),
    )
    from .explanation.panel import WhyPanel

    yield "Why", "How the findings led to a probability", lambda: WhyPanel(session)
    from .cases.commands import cases_panel

    yield "Cases", "Findings that are saved under a name, in the model", lambda: cases_panel(window)
    from .checks.tab import ChecksTab

    yield "Checks", "Answers that the model must keep giving", lambda: ChecksTab(session)
    yield "Problems", "Tables that still need someone's attention", lambda: window.problems


def add_features(window: MainWindow) -> Iterator[None]:
    """Add the panels, the inspector and the commands, in steps that are each too short to be felt."""
    session, tabs = window.session, window.panels
    for title, tip, make in _panels(window):
        yield
        window.panel[title] = make()
        yield
        tabs.setTabToolTip(tabs.addTab(window.panel[title], title), tip)
        yield
    problems = tabs.indexOf(window.problems)
    window.problems.count_changed.connect(
        lambda count: tabs.setTabText(problems, f"Problems ({count})" if count else "Problems")
    )
    needs.fit_tabs(tabs, session, {"Why": needs.plain})
    inspector = window.inspector
    needs.fit_tabs(
        inspector, session, {"States": needs.states, "Chart": needs.variable, "Graph": needs.static}
    )
    yield
    window.inspector_dock.setWidget(inspector)
    for feature in FEATURES:
        yield
        window.commands.add(resolve_name(f"{__package__}.{feature}")(window))
