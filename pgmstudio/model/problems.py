"""What is still open in a network: rows that do not add up, that nobody gave, or that nobody checked."""

from dataclasses import dataclass, replace
from enum import IntEnum
from operator import attrgetter

from pgmstudio.model.distribution import Distribution
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node
from pgmstudio.model.table import Mark, Table
from pgmstudio.notation import counted


class Kind(IntEnum):
    """The most urgent comes first."""

    DRAFT = 0
    PLACEHOLDER = 1
    REVIEW = 2

    @property
    def explanation(self) -> str:
        return {
            Kind.DRAFT: "Probabilities use the old numbers until the row adds up to 100%.",
            Kind.PLACEHOLDER: "Equal shares stand in (a placeholder) until someone gives numbers.",
            Kind.REVIEW: "The numbers were derived when the graph or states changed. Check that they hold.",
        }[self]


@dataclass(frozen=True)
class Problem:
    """All the rows of one table that are open for one reason. `count` is 0 for a node that is no table."""

    kind: Kind
    node: str
    first_row: int
    count: int
    #: Whether it is in the node's table for the first step.
    at_first_step: bool = False

    @property
    def summary(self) -> str:
        if self.at_first_step:
            return f"{replace(self, at_first_step=False).summary} (first step)"
        if not self.count:
            return "numbers to review" if self.kind is Kind.REVIEW else "numbers to give"
        rows = counted(self.count, "row")
        return {
            Kind.DRAFT: f"{rows} not adding up",
            Kind.PLACEHOLDER: f"{rows} without numbers",
            Kind.REVIEW: f"{rows} to review",
        }[self.kind]


#: The mark behind each kind of problem that a review settles.
MARKS = {Kind.PLACEHOLDER: Mark.PLACEHOLDER, Kind.REVIEW: Mark.REVIEW}


def node_problems(node: Node) -> list[Problem]:
    table = node.distribution
    if not isinstance(table, Table):
        return [Problem(kind, node.name, 0, 0) for kind, mark in MARKS.items() if table.mark == mark]
    if table.drafts is None and not table.marks.any():
        return []
    rows = {Kind.DRAFT: table.draft_rows(), **{kind: table.marked_rows(mark) for kind, mark in MARKS.items()}}
    return [Problem(kind, node.name, int(found[0]), len(found)) for kind, found in rows.items() if len(found)]


class ProblemFinder:
    """Lists a network's problems after each edit, and looks again only at tables that changed."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Distribution, list[Problem]]] = {}

    def problems(self, network: Network) -> list[Problem]:
        """By urgency, and then in the order of the nodes."""
        # A lattice has tens of thousands of potentials, which need no look unless they are marked.
        nodes = (node for node in network if node.distribution.mark) if network.undirected else network
        self._known = {node.name: self._look_at(node) for node in nodes}
        problems = [each for _, found in self._known.values() for each in found]
        if network.temporal:
            starts = (network.first_step[node.name] for node in network if node.first)
            problems += (replace(each, at_first_step=True) for node in starts for each in node_problems(node))
        return sorted(problems, key=attrgetter("kind"))

    def _look_at(self, node: Node) -> tuple[Distribution, list[Problem]]:
        known = self._known.get(node.name)
        return known if known and known[0] is node.distribution else (node.distribution, node_problems(node))
