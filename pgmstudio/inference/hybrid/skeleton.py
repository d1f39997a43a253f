"""The discrete nodes on a junction tree, with a further factor for what each block says of them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pgmstudio.inference.factors import lower
from pgmstudio.inference.layout import Integers, Numbers, Workspace
from pgmstudio.inference.trees.junction import Junction
from pgmstudio.inference.trees.tree import Scope, Tree, build_tree
from pgmstudio.model import Findings, Floats, Network, Node, Table
from pgmstudio.model.findings import likelihood
from pgmstudio.model.kinds.threshold import Switch
from pgmstudio.progress import Progress

_TREES_KEPT = 4
# Beside a logarithm this low, those of the tables lose digits that matter.
_DEEP = -1e6


class Factor(NamedTuple):
    """For each combination of some nodes' states, a log density and the point masses that outweigh it."""

    nodes: Sequence[Node]
    logs: Floats
    masses: Integers


class Weighed(NamedTuple):
    """The states' posteriors, and each factor's cells'. Neither means anything if `log_total` is −∞."""

    log_total: float
    posteriors: Floats
    shares: list[Floats]
    junction: Junction | None


class _InLogs(Junction):
    """Densities can differ by more than a float holds, so this tree never leaves logarithms."""

    def propagate_in(
        self, space: Workspace, findings: Findings, distribute: bool, logs: bool = True
    ) -> tuple[Floats, float, bool]:
        return super().propagate_in(space, findings, distribute, logs)


class Skeleton:
    """A child of continuous parents stands in it with no parents, and with all its states equally likely."""

    def __init__(self, net: Network, memory: int) -> None:
        self._net, self._memory = net, memory
        self.nodes = [stand_in(node) for node in net if not node.continuous]
        self._variables = {node.name: variable for variable, node in enumerate(self.nodes)}
        self._structure, self._numbers = lower(self.nodes)
        #: Swapped whole, so that threads need no lock.
        self._trees: tuple[tuple[list[Scope], Tree], ...] = ()

    def tree(self, groups: Sequence[Sequence[Node]], progress: Progress) -> Tree | None:
        """One for factors on these groups of nodes, or None if there is no discrete node."""
        if not self.nodes:
            return None
        scopes = [tuple(self._variables[node.name] for node in group) for group in groups]
        for earlier, tree in self._trees:
            if earlier == scopes:
                return tree
        structure = self._structure._replace(scopes=(*self._structure.scopes, *scopes))
        tree = build_tree(structure, self._memory, progress)
        self._trees = ((scopes, tree), *self._trees)[:_TREES_KEPT]
        return tree

    def weigh(self, tree: Tree | None, factors: Sequence[Factor], findings: Findings) -> Weighed:
        """Only the possible combinations with the most point masses count.

        Where that matters, a first pass fines each missing mass more than all else could make up for.
        """
        logs, tops = [factor.logs for factor in factors], [factor.logs.max() for factor in factors]
        if tree is None or -math.inf in tops:
            return Weighed(math.fsum(tops), np.empty(0), [np.ones(1) for _ in factors], None)
        missing = [factor.masses.max() - factor.masses for factor in factors]
        if not any(map(np.count_nonzero, missing)):
            return self._propagate(tree, factors, logs, findings)[0]
        given = [likelihood(self._net[name], finding) for name, finding in findings.items()]
        spreads = (*logs, *(np.log(weights[weights > 0]) for weights in given if weights.any()))
        fine = 2 * (
            sum(np.ptp(each[each > -math.inf]) for each in spreads)
            - np.log(self._numbers.smallest).sum()
            + sum(self._structure.sizes)
            + 100
        )
        fined = [own - fine * count for own, count in zip(logs, missing, strict=True)]
        weighed, posteriors = self._propagate(tree, factors, fined, findings)
        if weighed.log_total == -math.inf:
            return weighed
        # With the outweighed cells gone, their states are impossible and not merely unlikely.
        logs = [
            np.where(left > -fine / 2, own, -math.inf) for own, left in zip(logs, posteriors, strict=True)
        ]
        missing = [count - count[own > -math.inf].min() for own, count in zip(logs, missing, strict=True)]
        fined = [own - fine * count for own, count in zip(logs, missing, strict=True)]
        weighed = self._propagate(tree, factors, fined, findings)[0]
        paid = round(sum(share @ count for share, count in zip(weighed.shares, missing, strict=True)))
        return weighed._replace(log_total=weighed.log_total + fine * paid)

    def _propagate(
        self, tree: Tree, factors: Sequence[Factor], logs: Sequence[Floats], findings: Findings
    ) -> tuple[Weighed, list[Floats]]:
        """The outcome, and the logarithms of its shares."""
        own, tops = self._numbers, [each.max() for each in logs]
        given, logs = logs, [each - top for each, top in zip(logs, tops, strict=True)]
        numbers = Numbers(
            np.concatenate([own.values, *logs]),
            np.append(own.first_value[:-1], np.cumsum([len(own.values), *map(len, logs)])),
            np.append(own.smallest, np.zeros(len(logs))),
        )
        junction, space = _InLogs(self._net, self.nodes, numbers, tree), tree.workspace()
        posteriors, log_total, _ = junction.propagate_in(space, findings, distribute=True)
        if log_total == -math.inf:
            return Weighed(log_total, posteriors, [], None), []
        slots = space.slots[len(own.smallest) : len(numbers.smallest)][["place", "count", "scale"]].tolist()
        found = []
        for factor, cells, (place, count, _) in zip(factors, logs, slots, strict=True):
            ratios = space.work[place : place + count] if count > 1 else 0
            if count == len(cells):
                shares = cells + ratios
            else:
                shares, listed = np.full(len(cells), -math.inf), _listed(factor.nodes, findings)
                shares[listed] = cells[listed] + ratios
            shares -= shares.max()
            found.append(shares - math.log(np.exp(shares).sum()))
        tree.spare[:] = (space,)
        if log_total < _DEEP:
            # Each factor is measured from its best cell, which should be one that the other nodes allow.
            left = [np.where(new > -math.inf, old, new) for old, new in zip(given, found, strict=True)]
            if [each.max() for each in left] != tops:
                return self._propagate(tree, factors, left, findings)
        return Weighed(log_total + math.fsum(tops), posteriors, [*map(np.exp, found)], junction), found


def stand_in(node: Node) -> Node:
    if not isinstance(node.distribution, Switch):
        return node
    even = Table(np.full(len(node.states), 1 / len(node.states)))
    return replace(node, parents=(), routes={}, distribution=even)


def _listed(nodes: Sequence[Node], findings: Findings) -> Integers:
    """The cells of a factor that the tree holds: those whose states no finding rules out."""
    allowed = np.ones((), np.bool_)
    for node in nodes:
        weights = (
            likelihood(node, findings[node.name]) if node.name in findings else np.ones(len(node.states))
        )
        allowed = allowed[..., None] & (weights > 0)
    return np.flatnonzero(allowed)
