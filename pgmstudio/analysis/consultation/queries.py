"""Questions about several nodes at once, which their separate beliefs cannot answer."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from pgmstudio.errors import ModelError, TooLarge
from pgmstudio.limits import MAX_PARENTS
from pgmstudio.model import Findings, Floats, Network, Node
from pgmstudio.model.findings import interventions, observations
from pgmstudio.notation import from_log, percent
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

MAX_EXPLANATIONS = 1000
MAX_JOINT_CELLS = 2**20


@dataclass(frozen=True)
class Combination:
    """A state for each of some nodes, and how probable they are together, given the findings."""

    states: Mapping[str, str]
    #: The natural logarithm, which stays exact where the probability is too small for a float.
    log_probability: float

    @property
    def probability(self) -> float:
        return max(math.exp(self.log_probability), math.ulp(0))


@dataclass(frozen=True, eq=False)
class Joint:
    """P(nodes | findings), with an axis for each node. `table["yes", "no"]` is one cell."""

    nodes: tuple[Node, ...]
    probabilities: Floats

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes)

    def __getitem__(self, states: str | tuple[str, ...]) -> float:
        states = (states,) if isinstance(states, str) else states
        if len(states) != len(self.nodes):
            raise ModelError(f"Give one state for each of {', '.join(self.names)}.")
        return float(self.probabilities[tuple(map(Node.index, self.nodes, states))])

    def __iter__(self) -> Iterator[tuple[tuple[str, ...], float]]:
        """Each row's states and probability, with the last node changing fastest."""
        rows = product(*(node.states for node in self.nodes))
        return zip(rows, self.probabilities.ravel().tolist(), strict=True)


@dataclass(frozen=True)
class CaseProbability:
    """How probable the findings are together, given the interventions."""

    log_probability: float
    sentence: str

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


def most_probable(
    engine: Engine,
    findings: Findings | None = None,
    k: int = 1,
    names: Iterable[str] | None = None,
    progress: Progress = unwatched,
) -> list[Combination]:
    """The `k` most probable combinations of states, best first, or all possible ones if they are fewer.

    Over all nodes, the best is the most probable explanation (MPE). With `names`, the other nodes are summed
    out (marginal MAP), which can give other states than the best explanation has.
    """
    engine.network.require_discrete("Finding the most probable states")
    if k < 1:
        raise ModelError("Ask for one explanation or more.")
    if k > MAX_EXPLANATIONS:
        raise TooLarge(f"{k:,} explanations were asked for; the limit is {MAX_EXPLANATIONS:,}.")
    net = engine.network
    nodes = net.variables if names is None else _chosen(net, names)
    asked = net.variable_names if names is None else [node.name for node in nodes]
    return [
        Combination({node.name: node.states[state] for node, state in zip(nodes, states, strict=True)}, log)
        for states, log in engine.posed(findings or {}).best(asked, k, progress)
    ]


def joint(
    engine: Engine, findings: Findings | None, names: Iterable[str], progress: Progress = unwatched
) -> Joint:
    """The probability of every combination of these nodes' states, given the findings."""
    engine.network.require_discrete("A joint table")
    nodes = _chosen(engine.network, names)
    if len(nodes) > MAX_PARENTS or math.prod(len(node.states) for node in nodes) > MAX_JOINT_CELLS:
        raise TooLarge(
            f"The joint table of these {len(nodes):,} nodes is too large: the limit is {MAX_JOINT_CELLS:,} "
            f"rows and {MAX_PARENTS} nodes. Choose fewer nodes."
        )
    table = engine.posed(findings or {}).joint([node.name for node in nodes], progress)
    table.setflags(write=False)
    return Joint(nodes, table)


def case_probability(engine: Engine, findings: Findings) -> CaseProbability:
    """The probability that a case drawn from the model has all these findings. It may be 0."""
    engine.network.require_static("The probability of a case")
    engine.network.require_discrete("The probability of a case")
    log, seen = engine.log_evidence(findings), observations(findings)
    given = ", given the interventions" if interventions(findings) else ""
    if log == -math.inf:
        sentence = "This case is impossible in this model."
    elif not seen:
        sentence = "There are no findings yet, so this case has probability 1."
    elif any(isinstance(finding, Mapping) for finding in seen.values()):
        sentence = f"Weight of this case{given}: {from_log(log)}. It depends on the scale of the likelihoods."
    else:
        one_in = f" (about 1 in {float(f'{math.exp(-log):.2g}'):,.0f})" if -20 < log < -2.3 else ""
        sentence = f"Probability of this case{given}: {from_log(log)}{one_in}."
    return CaseProbability(log, sentence)


def differing(ranking: Sequence[Combination]) -> set[str]:
    """The nodes on which these combinations do not all agree."""
    return {name for each in ranking[1:] for name, _ in each.states.items() - ranking[0].states.items()}


def chance(log_probability: float) -> str:
    """A combination's probability, which is often tiny: “12.3%”, “0.45%”, “3.1e-9”."""
    probability = math.exp(log_probability)
    if probability < 1e-4 and log_probability > -math.inf:
        return from_log(log_probability)
    return f"{percent(probability, 1 if probability >= 0.01 else 2 if probability >= 0.001 else 3)}%"


def _chosen(net: Network, names: Iterable[str]) -> tuple[Node, ...]:
    nodes = tuple(net.variable(name) for name in dict.fromkeys([names] if isinstance(names, str) else names))
    if not nodes:
        raise ModelError("Choose at least one node.")
    return nodes
