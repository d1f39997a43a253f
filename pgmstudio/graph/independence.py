"""What the arcs alone say about which nodes can inform one another (d-separation; Pearl, 1988).

In an undirected model a factor passes evidence as a common effect with a finding would, so that only known
variables block a trail: this is separation.

Every function takes the findings into account, and all take time linear in the size of the graph.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from pgmstudio.model import Findings, Network
from pgmstudio.model.findings import interventions, likelihood, observations
from pgmstudio.model.walks import breadth_first

#: A node, and whether a trail enters it along an arc from a parent.
Visit = tuple[str, bool]


class Flow:
    """The graph as the findings leave it, for questions about the nodes `ends`.

    What was seen of those nodes themselves is set aside, since a node that is known depends on nothing.
    """

    def __init__(self, net: Network, findings: Findings | None, ends: Iterable[str] = ()) -> None:
        findings, own = findings or {}, {net.variable(name).name for name in ends}
        net.require_static("Reading independence from the graph")
        self._net = net
        #: Nodes that an intervention has cut off from their parents.
        self.cut = {net[name].name for name in interventions(findings)}
        weights = {name: likelihood(net[name], each) for name, each in observations(findings).items()}
        weights = {name: each for name, each in weights.items() if name not in own}
        #: Nodes with a value or just one state left. Only these block a chain or a common cause.
        self.known = self.cut | {
            name for name, each in weights.items() if net[name].continuous or np.count_nonzero(each) == 1
        }
        # Equal weights say nothing, and so open nothing.
        telling = [name for name, each in weights.items() if name in self.known or each.min() < each.max()]
        #: For each node that would be open as a common effect, the nearest finding at or below it.
        self.opened_by: dict[str, str] = {}
        if self.cut:
            net.require_directed("An intervention")
        if net.undirected:
            telling = [node.name for node in net.factors]
        for name, below in breadth_first(telling, self.parents):
            self.opened_by[name] = name if below is None else self.opened_by[below]

    def parents(self, name: str) -> tuple[str, ...]:
        return () if name in self.cut else self._net[name].parents

    def children(self, name: str) -> list[str]:
        return [child for child in self._net.children[name] if child not in self.cut]

    def visits(self, start: str) -> Iterator[tuple[Visit, Visit | None]]:
        """Where active trails lead, nearest first (Koller and Friedman, 2009, algorithm 3.1)."""

        def onward(visit: Visit) -> Iterator[Visit]:
            name, from_parent = visit
            passes = name == start or name not in self.known
            if passes:
                yield from ((child, True) for child in self.children(name))
            if name in self.opened_by if from_parent else passes:
                yield from ((parent, False) for parent in self.parents(name))

        return breadth_first([(start, False)], onward)


def ancestors(net: Network, name: str, findings: Findings | None = None) -> tuple[str, ...]:
    """The node's causes, their causes and so on, nearest first."""
    net.require_directed("Finding causes")
    return tuple(other for other, _ in breadth_first([name], Flow(net, findings, [name]).parents))[1:]


def descendants(net: Network, name: str, findings: Findings | None = None) -> tuple[str, ...]:
    """The node's effects, their effects and so on, nearest first."""
    net.require_directed("Finding effects")
    return tuple(other for other, _ in breadth_first([name], Flow(net, findings, [name]).children))[1:]


def markov_blanket(net: Network, name: str, findings: Findings | None = None) -> tuple[str, ...]:
    """Its parents, its children and their other parents. Once these are known, nothing else matters to it.

    In an undirected model they are its neighbours: the variables with which it shares a factor.
    """
    flow = Flow(net, findings, [name])
    children = flow.children(name)
    partners = (parent for child in children for parent in flow.parents(child) if parent != name)
    return tuple(dict.fromkeys(partners if net.undirected else (*flow.parents(name), *children, *partners)))


def d_connected(net: Network, name: str, findings: Findings | None = None) -> tuple[str, ...]:
    """The nodes that an active trail joins to this one, nearest first.

    A node with a finding is among them if that finding can matter, given all the others.
    """
    reached = (other for (other, _), _ in Flow(net, findings, [name]).visits(name))
    return tuple(other for other in dict.fromkeys(reached) if not net[other].is_factor)[1:]


def separated(net: Network, one: str, other: str, findings: Findings | None = None) -> bool:
    """Whether the graph alone makes these two independent, given the findings on all others."""
    return all(name != other for (name, _), _ in Flow(net, findings, [one, other]).visits(one))


def requisite(net: Network, name: str, findings: Findings | None = None) -> set[str]:
    """The nodes whose numbers can matter to this one's probabilities (Shachter's Bayes-ball, 1998)."""
    flow = Flow(net, findings, [name])
    if name in Flow(net, findings).known:
        return set()
    return {
        other
        for (other, from_parent), _ in flow.visits(name)
        if (other in flow.opened_by if from_parent else other not in flow.known)
    }
