"""What a drawing shows beyond its shapes: findings, numbers and emphasis."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from pgmstudio.analysis.plots.density import Density
from pgmstudio.model import Arc, Findings
from pgmstudio.model.findings import interventions

from .drawing import Drawing
from .emphasis import Emphasis

#: A node's probabilities in state order, if there are any to show.
Numbers = Callable[[str], Sequence[float] | None]
#: The same for a continuous node.
Densities = Callable[[str], Density | None]
Intervals = Mapping[str, Sequence[Sequence[float]]]

#: Below this zoom the states are too small to read, so they are neither drawn nor clicked.
STATES_ZOOM = 0.45
#: Below this zoom nodes are bare blocks, and arcs have no heads.
TITLES_ZOOM = 0.2


def no_numbers(name: str) -> None:
    return None


@dataclass(frozen=True)
class Look:
    findings: Findings = field(default_factory=dict)
    beliefs: Numbers = no_numbers
    priors: Numbers = no_numbers
    ghost: Numbers = no_numbers
    #: The numbers are out of date.
    dimmed: bool = False
    #: Colours of the rings round nodes (by name) and notes (by index).
    outlines: Mapping[str | int, str] = field(default_factory=dict)
    lit_arcs: Collection[Arc] = ()
    #: The node and the row that a click or Enter would act on.
    lit_row: tuple[str, int] | None = None
    #: For some nodes, the credible interval of each state's belief.
    intervals: Intervals = field(default_factory=dict)
    emphasis: Emphasis = field(default_factory=Emphasis)
    #: The shapes of the emphasis's ghost nodes and arcs.
    ghost_shapes: Drawing = field(default_factory=Drawing)
    density: Densities = no_numbers
    prior_density: Densities = no_numbers
    ghost_density: Densities = no_numbers

    def without_beliefs(self) -> "Look":
        """What stays as it is when something new is observed. Interventions stay, for they cut arcs."""
        cutting = {name: self.findings[name] for name in interventions(self.findings)}
        return Look(
            cutting,
            outlines=self.outlines,
            lit_arcs=self.lit_arcs,
            emphasis=self.emphasis,
            ghost_shapes=self.ghost_shapes,
        )
