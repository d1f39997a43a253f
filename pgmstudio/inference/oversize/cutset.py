"""Cutset conditioning: Pearl's messages on the polytree that is left once a loop cutset is fixed.

Pearl, Probabilistic Reasoning in Intelligent Systems (1988), §4.4.2; Suermondt and Cooper, “Probabilistic
inference in multiply connected belief networks using loop cutsets” (1990).

Messages go once to a root and once back (Peot and Shachter, 1991). From a table to its node they are Pearl's
π, and to a parent his λ. They are logarithms that are never normalised, so the root has the instantiation's
weight. Their last axis runs over a batch of instantiations.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.inference.clash import blame
from pgmstudio.inference.layout import Integers
from pgmstudio.inference.methods import Estimate
from pgmstudio.inference.oversize.instantiations import Problem, beliefs_from, log_of, log_sum
from pgmstudio.inference.oversize.loops import loop_cutset
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.progress import Progress, portion

# The cells of all instantiations together. This many take up to about a minute.
_MOST_CELLS = 10**9
_BATCH_CELLS = 2**21
# A batch takes at least as long as this many cells for each factor.
_CELLS_PER_FACTOR = 2000


class Method:
    def __init__(self, net: Network) -> None:
        self._net = net
        self._log_totals: list[float] = [] if net.undirected else [0.0]

    def run(self, findings: Findings, seed: int, progress: Progress) -> Iterator[Estimate]:
        """One exact answer, or `TooLarge` before any message is passed."""
        net, polytree = self._net, Polytree(self._net, findings)
        share = 1 if self._log_totals or not findings else 0.5
        logs, log_total = polytree.solve(portion(progress, 0, share))

        def total(some: Findings) -> float | None:
            with suppress(TooLarge):
                return Polytree(net, some).solve(portion(progress, share, 1), back=False)[1]
            return None

        if log_total == -math.inf:
            raise blame(net, findings, lambda some: total(some) == -math.inf)
        # The partition function has no findings to cut its loops, and so may be out of reach.
        if not self._log_totals and (whole := total({}) if findings else log_total) is not None:
            self._log_totals = [whole]
        log_evidence = log_total - self._log_totals[0] if self._log_totals else None
        posteriors = np.concatenate([[], *map(beliefs_from, logs[: len(net.variables)])])
        yield Estimate(posteriors, None, log_evidence if findings else 0.0)


class Polytree:
    """What a loop `cutset` leaves of a network with findings, and its number of `instantiations`."""

    def __init__(self, net: Network, findings: Findings) -> None:
        self._problem = problem = Problem(net, findings)
        sizes, scopes, _ = problem.structure
        choices = [problem.choices(variable) for variable in range(len(sizes))]
        self.cutset = loop_cutset(choices, scopes)
        self.instantiations = math.prod(choices[variable] for variable in self.cutset)
        cut = set(self.cutset)
        cells = sum(sizes) + sum(math.prod(sizes[at] for at in scope if at not in cut) for scope in scopes)
        self._batch = max(_BATCH_CELLS // cells, 1)
        most = max(_MOST_CELLS // (cells + _CELLS_PER_FACTOR * len(scopes) // self._batch), 1)
        if (count := self.instantiations) > most:
            raise TooLarge(
                f"The model has too many loops for cutset conditioning: a cutset of {len(cut):,} nodes has "
                f"{f'{count:,}' if count < 10**15 else f'about 10^{Decimal(count).adjusted()}'} "
                f"instantiations, and the limit for a model of this size is {most:,}. Choose another method."
            )
        self._factors = [each._replace(cells=log_of(each.cells)) for each in problem.sliced(self.cutset)]
        self._roots: list[int] = []
        #: Each factor, after all that are nearer the root, with the axis of its variable on that side.
        self._outwards: list[tuple[int, int]] = []
        self._hang(cut)

    def _hang(self, cut: set[int]) -> None:
        holders: list[list[int]] = [[] for _ in self._problem.weights]
        for index, factor in enumerate(self._factors):
            for variable in factor.scope:
                holders[variable].append(index)
        reached = set(cut)
        for root in range(len(holders)):
            if root not in reached:
                self._roots.append(root)
                waiting = [(root, -1)]
                for variable, source in waiting:
                    reached.add(variable)
                    for index in holders[variable]:
                        if index != source:
                            scope = self._factors[index].scope
                            self._outwards.append((index, scope.index(variable)))
                            waiting += [(other, index) for other in scope if other != variable]

    def solve(self, progress: Progress, back: bool = True) -> tuple[list[Floats], float]:
        """The log weights of each variable's states, if messages go `back`, and the findings' log total."""
        sums = [np.full(len(each), -math.inf) for each in self._problem.weights]
        log_total, done = -math.inf, 0
        for states, own in self._problem.cases(self.cutset, self._batch):
            progress(done / self.instantiations)
            done += len(own)
            beliefs, totals = self._pass(states, own, back)
            log_total = float(np.logaddexp(log_total, log_sum(totals, 0)))
            for variable, belief in enumerate(beliefs if back else ()):
                sums[variable] = np.logaddexp(sums[variable], log_sum(belief, 1))
        return sums, log_total

    def _pass(self, states: dict[int, Integers], totals: Floats, back: bool) -> tuple[list[Floats], Floats]:
        """log P(state, findings, instantiation) for each variable, and log P(findings, instantiation)."""
        problem, count = self._problem, len(totals)
        beliefs = [log_of(each)[:, None].repeat(count, 1) for each in problem.weights]
        tables = [
            np.moveaxis(each.cells, 0, -1).take(problem.rows(each, states, count), -1)
            for each in self._factors
        ]
        totals = totals + sum(table for table in tables if table.ndim == 1)
        sent = {}
        for index, inner in reversed(self._outwards):
            scope, table = self._factors[index].scope, tables[index]
            for axis, variable in enumerate(scope):
                if axis != inner:
                    table += np.expand_dims(beliefs[variable], _others(axis, scope))
            sent[index] = log_sum(table, _others(inner, scope)) if len(scope) > 1 else table
            beliefs[scope[inner]] += sent[index]
        parts = [log_sum(beliefs[root], 0) for root in self._roots]
        totals = totals + sum(parts)
        if back:
            for root, part in zip(self._roots, parts, strict=True):
                beliefs[root] += _without(totals, part)
            for index, inner in self._outwards:
                scope, table = self._factors[index].scope, tables[index]
                if len(scope) > 1:
                    table += np.expand_dims(
                        _without(beliefs[scope[inner]], sent[index]), _others(inner, scope)
                    )
                    for axis in _others(inner, scope):
                        beliefs[scope[axis]] = log_sum(table, _others(axis, scope))
            for variable, state in states.items():
                beliefs[variable] = np.where(
                    np.arange(len(beliefs[variable]))[:, None] == state, totals, -math.inf
                )
        return beliefs, totals


def _others(axis: int, scope: tuple[int, ...]) -> tuple[int, ...]:
    return (*range(axis), *range(axis + 1, len(scope)))


def _without(product: Floats, message: Floats) -> Floats:
    """A product of messages less one of them. Where that one is 0, so is all that the rest could reach."""
    rest: Floats = product - np.where(message > -math.inf, message, 0)
    return rest
