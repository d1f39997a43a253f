"""Models from data, and tests of them against data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pgmstudio.learning.parameters.curve import LearningCurve as LearningCurve
    from pgmstudio.learning.parameters.curve import learning_curve as learning_curve
    from pgmstudio.learning.parameters.fitting import fit as fit
    from pgmstudio.learning.parameters.intervals import BeliefIntervals as BeliefIntervals
    from pgmstudio.learning.parameters.intervals import belief_intervals as belief_intervals
    from pgmstudio.learning.parameters.intervals import table_intervals as table_intervals
    from pgmstudio.learning.parameters.priors import DEFAULT_PRIOR as DEFAULT_PRIOR
    from pgmstudio.learning.parameters.priors import PriorFrom as PriorFrom
    from pgmstudio.learning.parameters.priors import is_locked as is_locked
    from pgmstudio.learning.parameters.results import Fit as Fit
    from pgmstudio.learning.parameters.results import NodeFit as NodeFit

# Imported on first use, so that the window does not wait for numba.
_HOMES = {
    "LearningCurve": "parameters.curve",
    "learning_curve": "parameters.curve",
    "fit": "parameters.fitting",
    "BeliefIntervals": "parameters.intervals",
    "belief_intervals": "parameters.intervals",
    "table_intervals": "parameters.intervals",
    "DEFAULT_PRIOR": "parameters.priors",
    "PriorFrom": "parameters.priors",
    "is_locked": "parameters.priors",
    "Fit": "parameters.results",
    "NodeFit": "parameters.results",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
