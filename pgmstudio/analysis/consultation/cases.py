"""Cases side by side."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgmstudio.analysis.roles import roles_of
from pgmstudio.errors import ImpossibleFindings
from pgmstudio.model import Case, Node
from pgmstudio.progress import Progress, stages, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference import Beliefs, Engine


@dataclass(frozen=True)
class Outcome:
    """A case with its beliefs or, if it is impossible, with the `problem` in words."""

    case: Case
    beliefs: Beliefs | None
    problem: str = ""


@dataclass(frozen=True)
class Comparison:
    #: The nodes and states that are compared.
    rows: tuple[tuple[Node, str], ...]
    outcomes: tuple[Outcome, ...]

    def probabilities(self, name: str, state: str) -> tuple[float | None, ...]:
        """A state's probability in each case, with None for a case that is impossible."""
        return tuple(None if each.beliefs is None else each.beliefs[name][state] for each in self.outcomes)


def compare_cases(
    engine: Engine,
    cases: Iterable[Case | str] | None = None,
    names: Iterable[str] | None = None,
    progress: Progress = unwatched,
) -> Comparison:
    """These cases, or all that are saved, on these nodes, or on the diagnoses.

    A diagnosis has a row for each of its fault states, and any other node for each of its states.
    """
    engine.network.require_static("Comparing cases")
    net = engine.network
    chosen = net.cases if cases is None else [net.case(c) if isinstance(c, str) else c for c in cases]
    faults = roles_of(net).faults
    nodes = [net[name] for name in (faults if names is None else names)]
    outcomes = []
    for case, stage in stages(chosen, progress):
        try:
            outcomes.append(Outcome(case, engine.best_query(case.findings, stage)))
        except ImpossibleFindings as error:
            outcomes.append(Outcome(case, None, str(error)))
    rows = ((node, state) for node in nodes for state in faults.get(node.name, node.states))
    return Comparison(tuple(rows), tuple(outcomes))
