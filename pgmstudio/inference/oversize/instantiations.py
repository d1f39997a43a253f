"""Reasoning by cases: factors with some variables fixed, and the sum of the answers for all their states.

P(x | findings) is the mean of P(x | findings, case), weighed by P(findings, case). All is kept in logarithms.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pgmstudio.inference.factors import lower
from pgmstudio.inference.layout import Integers
from pgmstudio.inference.trees.tree import Scope, Structure
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.model.findings import likelihood


class Sliced(NamedTuple):
    """A factor over `scope`, whose `cells` have a first axis for the states of its `fixed` variables."""

    scope: Scope
    fixed: Scope
    cells: Floats


class Problem:
    """A network's factors and each variable's `weights`. Observed nodes are cut out of the factors."""

    def __init__(self, net: Network, findings: Findings) -> None:
        given = {net[name].name: likelihood(net[name], finding) for name, finding in findings.items()}
        settled = {name: int(each.argmax()) for name, each in given.items() if np.count_nonzero(each) <= 1}
        structure, self._numbers = lower(net, settled)
        self.structure: Structure = structure
        ones = {size: np.ones(size) for size in set(structure.sizes)}
        self.weights: list[Floats] = [ones[size] for size in structure.sizes]
        for variable, name in enumerate(net.variable_names):
            if name in given:
                self.weights[variable] = given[name]

    def choices(self, variable: int) -> int:
        return int(np.count_nonzero(self.weights[variable]))

    def sliced(self, cut: Sequence[int]) -> list[Sliced]:
        sizes, members, factors = self.structure.sizes, set(cut), []
        tables = np.split(self._numbers.values, self._numbers.first_value[1:-1])
        for scope, cells in zip(self.structure.scopes, tables, strict=True):
            fixed = tuple(variable for variable in scope if variable in members)
            free = tuple(variable for variable in scope if variable not in members)
            cells = cells.reshape([sizes[each] for each in scope]).transpose(
                [*map(scope.index, fixed + free)]
            )
            factors.append(Sliced(free, fixed, cells.reshape(-1, *(sizes[each] for each in free))))
        return factors

    def cases(self, cut: Sequence[int], batch: int) -> Iterator[tuple[dict[int, Integers], Floats]]:
        """Batches of the cut variables' states that the findings allow, each with its log likelihood."""
        count = math.prod(map(self.choices, cut))
        for first in range(0, count, batch):
            rest = np.arange(first, min(first + batch, count))
            states, logs = {}, np.zeros(len(rest))
            for variable in cut:
                allowed = np.flatnonzero(self.weights[variable])
                rest, digit = np.divmod(rest, len(allowed))
                states[variable] = allowed[digit]
                logs += np.log(self.weights[variable][states[variable]])
            yield states, logs

    def rows(self, factor: Sliced, states: dict[int, Integers], count: int) -> Integers:
        """Where each case of a batch lies on a factor's first axis."""
        rows = np.zeros(count, np.int64)
        for variable in factor.fixed:
            rows = rows * self.structure.sizes[variable] + states[variable]
        return rows


def log_of(cells: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(cells)


def log_sum(logs: Floats, axes: int | tuple[int, ...]) -> Floats:
    """The logarithm of the sum of the numbers that `logs` stand for."""
    top = np.maximum(logs.max(axes, keepdims=True), np.finfo(float).min)
    total: Floats = log_of(np.exp(logs - top).sum(axes)) + top.squeeze(axes)
    return total


def beliefs_from(logs: Floats) -> Floats:
    """One variable's probabilities from log weights. They are 0 or 1 only where that is certain."""
    possible, weights = logs > -math.inf, np.exp(logs - logs.max())
    highest = math.nextafter(1, 0) if possible.sum() > 1 else 1
    beliefs: Floats = np.clip(weights / weights.sum(), math.ulp(0), highest) * possible
    return beliefs
