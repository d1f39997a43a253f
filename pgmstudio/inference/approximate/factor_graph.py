"""A model's factors and variables, joined by edges, as the flat arrays that kernels read."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from pgmstudio.inference.factors import in_logs, lower
from pgmstudio.inference.layout import Integers
from pgmstudio.inference.trees.junction import spans_of
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.model.findings import likelihood


class Edges(NamedTuple):
    """An edge is one axis of one factor. Each `first_` array says where runs begin, and ends with the total.

    A factor's edges are consecutive. A variable's are listed in `incident`.
    """

    sizes: Integers
    first_state: Integers
    first_incident: Integers
    incident: Integers
    first_edge: Integers
    first_value: Integers
    factors: Integers
    variables: Integers
    strides: Integers
    logs: Floats


def starts(counts: Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


class FactorGraph:
    """The first `shown` states are those of the model's variables. The rest are levels inside its gates."""

    def __init__(self, net: Network) -> None:
        structure, numbers = lower(net)
        self.net, self.scopes, self.values = net, structure.scopes, numbers.values
        self._spans = spans_of(net)
        sizes = np.array(structure.sizes, np.int64)
        first_edge = starts(np.fromiter(map(len, self.scopes), np.int64))
        variables = np.fromiter(chain.from_iterable(self.scopes), np.int64)
        factors = np.repeat(np.arange(len(self.scopes)), np.diff(first_edge))
        strides, later = np.ones_like(variables), first_edge[factors + 1] - np.arange(len(variables)) - 1
        for distance in range(1, later.max(initial=0) + 1):
            edges = np.flatnonzero(later == distance)
            strides[edges] = strides[edges + 1] * sizes[variables[edges + 1]]
        self.edges = Edges(
            sizes,
            starts(sizes),
            starts(np.bincount(variables, minlength=len(sizes))),
            np.argsort(variables, kind="stable"),
            first_edge,
            numbers.first_value,
            factors,
            variables,
            strides,
            in_logs(numbers).values,
        )
        self.shown = int(self.edges.first_state[len(self._spans)])

    @cached_property
    def has_loops(self) -> bool:
        """Whether some factor joins variables that other factors connect already."""
        leaders = list(range(len(self.edges.sizes)))

        def leader(variable: int) -> int:
            while leaders[variable] != variable:
                leaders[variable] = leaders[leaders[variable]]
                variable = leaders[variable]
            return variable

        for scope in self.scopes:
            if len(parts := set(map(leader, scope))) < len(scope):
                return True
            for part in parts:
                leaders[part] = min(parts)
        return False

    def log_weights(self, findings: Findings) -> Floats:
        """The logarithm of the weight that the findings give to each state."""
        weights = np.ones(self.edges.first_state[-1])
        for name, finding in findings.items():
            node = self.net.variable(name)
            weights[self._spans[node.name]] = likelihood(node, finding)
        with np.errstate(divide="ignore"):
            return np.log(weights)

    def by_variable(self, combine: np.ufunc, numbers: Floats) -> Floats:
        """For each state, what `combine` makes of the numbers of all its variable's states."""
        return np.repeat(combine.reduceat(numbers, self.edges.first_state[:-1]), self.edges.sizes)

    def in_doubt(self, log_weights: Floats) -> Floats:
        """1 for each state that the findings neither rule out nor make certain, and otherwise 0."""
        allowed = np.isfinite(log_weights).astype(np.float64)
        return allowed * (self.by_variable(np.add, allowed) > 1)

    def error_bars(self, posteriors: Floats, widths: Floats, log_weights: Floats) -> Floats:
        """No bar need reach past both 0 and 1, and what the findings settle needs none."""
        widths = np.minimum(widths, np.maximum(posteriors, 1 - posteriors))
        return (widths * self.in_doubt(log_weights))[: self.shown]
