"""Cases from a network with continuous nodes.

Of the nodes that findings bear on, the discrete are drawn first and the continuous exactly given them. What
that leaves out, such as whether a value lies on the right side of a threshold, becomes a weight. Findings say
nothing more about any other node, which is drawn given its parents.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.inference.cases.sampling import Given
from pgmstudio.inference.clash import blame
from pgmstudio.inference.cutting import cut_network
from pgmstudio.inference.hybrid.blocks import check_finite
from pgmstudio.inference.hybrid.exact import Solver, impossible, informed
from pgmstudio.inference.layout import Integers
from pgmstudio.model import Findings, Floats, Network, Node
from pgmstudio.model.findings import likelihood, observations
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.threshold import Switch
from pgmstudio.model.observations import Codes
from pgmstudio.progress import Progress

_BATCH_CELLS, _LARGEST_BATCH = 2**21, 2**14
# Where cases can be rejected, they are made so many at a time, unless under this share is kept of so many.
_REJECTING_CHUNK, _LEAST_KEPT, _FAIR_TRIAL = 2**10, 1e-4, 2**20


class Weighted(NamedTuple):
    """By name, each case's value or the number of its state. Point masses outweigh any log weight."""

    columns: dict[str, Floats]
    logs: Floats
    masses: Integers


class Drawer:
    """For findings without interventions. Its mean weight times exp(`log_scale`) is their density."""

    def __init__(self, net: Network, seen: Findings, memory: int, progress: Progress) -> None:
        self.net, self._seen, self._part = net, seen, informed(net, seen)
        self._solver = solver = Solver(self._part, memory)
        self._known = known = solver.known(seen)
        continuous = [place for place, node in enumerate(self._part) if node.continuous]
        self._blocks = solver.system.blocks(continuous, set(np.flatnonzero(~np.isnan(known))), split=False)
        self.switches = [node for node in self._part if isinstance(node.distribution, Switch)]
        #: Whether the discrete nodes come from their posterior, so that only `switches` make the weights.
        self.guided = False
        self.log_scale, self._tree = 0.0, None
        with suppress(TooLarge):
            weighed = solver.weigh(seen, progress).weighed
            self.guided, self.log_scale, self.switches = True, weighed.log_total, solver.undecided(known)
            if weighed.junction:
                self._tree = weighed.junction.collect(solver.on_states(seen))
        self.log_scale += sum(math.log(len(node.states)) for node in self.switches)
        self.largest_batch = max(1, min(_LARGEST_BATCH, _BATCH_CELLS // len(net)))

    def weighted(self, rng: np.random.Generator, count: int) -> Weighted:
        """Cases of the nodes that the findings bear on."""
        nodes, known = self._part.nodes, self._known
        columns, logs, masses = cases = self._states(rng, count)
        for node, value in zip(nodes, known.tolist(), strict=True):
            if node.continuous:
                columns[node.name] = np.full(count, value)
        for block in self._blocks:
            states = _table(columns, [nodes[place].name for place in block.scope], count)
            solved = block.solve(known, states, rng.standard_normal((count, len(block.unknowns))))
            columns.update(zip((nodes[place].name for place in block.unknowns), solved.values.T, strict=True))
            if not self.guided:
                logs += solved.logs
                masses += solved.masses
        for node in self.switches:
            chances = self._chances(node, columns, count)
            with np.errstate(divide="ignore"):
                logs += np.log(chances[np.arange(count), columns[node.name].astype(np.intp)])
        return cases

    def complete(self, columns: dict[str, Floats], rng: np.random.Generator, count: int) -> None:
        """Adds all other nodes."""
        for name in self.net.order:
            node = self.net[name]
            if name in columns:
                continue
            if isinstance(node.distribution, Gaussian):
                with np.errstate(over="ignore", invalid="ignore"):
                    means, variances = node.distribution.moments(*self._parents(node, columns, count))
                    columns[name] = means + np.sqrt(variances) * rng.standard_normal(count)
                check_finite(columns[name])
            else:
                columns[name] = _choose(self._chances(node, columns, count), rng)

    def _states(self, rng: np.random.Generator, count: int) -> Weighted:
        nodes = {node.name: node for node in self._solver.skeleton.nodes}
        columns, logs, _ = cases = Weighted({}, np.zeros(count), np.zeros(count, np.int64))
        if self._tree is not None:
            codes = np.empty((len(nodes), count), np.int64)
            Given(self._tree, range(len(nodes)), np.random.SeedSequence(int(rng.integers(2**63)))).fill(
                codes, 0
            )
            columns.update(zip(nodes, codes.astype(np.float64), strict=True))
            return cases
        for name in filter(nodes.__contains__, self._part.order):
            chances = self._chances(nodes[name], columns, count)
            if name in self._seen:
                chances = chances * likelihood(nodes[name], self._seen[name])
                with np.errstate(divide="ignore"):
                    logs += np.log(chances.sum(axis=1))
            columns[name] = _choose(chances, rng)
        return cases

    def _parents(self, node: Node, columns: Mapping[str, Floats], count: int) -> tuple[Integers, Floats]:
        states, values = (_table(columns, list(names), count) for names in self.net.parents_by_sort(node))
        return states.astype(np.int64), values

    def _chances(self, node: Node, columns: Mapping[str, Floats], count: int) -> Floats:
        states, values = self._parents(node, columns, count)
        own = node.distribution
        rows = own.chances(states, values) if isinstance(own, Switch) else own.rows_at(states)
        return np.broadcast_to(rows, (count, len(node.states)))


class Cases:
    """An endless list of exact, independent cases that the seeds fix. A weight is a chance to be kept."""

    def __init__(
        self, net: Network, findings: Findings, seeds: np.random.SeedSequence, memory: int, progress: Progress
    ) -> None:
        self._drawer = drawer = Drawer(cut_network(net, findings), observations(findings), memory, progress)
        if drawer.log_scale == -math.inf:
            raise blame(net, findings, partial(impossible, net, memory))
        if not drawer.guided:
            raise TooLarge("These findings tie too many nodes together to draw cases. Clear some of them.")
        self._key = seeds.generate_state(4).tolist()
        self._size = min(drawer.largest_batch, _REJECTING_CHUNK) if drawer.switches else drawer.largest_batch

    def fill(self, codes: Codes, first: int, progress: Progress) -> Floats:
        """Fills in the states of the cases from the one numbered `first` on, and returns their values."""
        values, count, size = np.full(codes.shape, np.nan), codes.shape[1], self._size
        for start in range(first - first % size, first + count, size):
            low, high = max(start, first), min(start + size, first + count)
            rng = np.random.default_rng([*self._key, start // size])
            columns = self._kept(rng, partial(progress, (low - first) / max(count, 1)))
            self._drawer.complete(columns, rng, size)
            for place, node in enumerate(self._drawer.net):
                target = values if node.continuous else codes
                target[place, low - first : high - first] = columns[node.name][low - start : high - start]
        return values

    def _kept(self, rng: np.random.Generator, watch: Callable[[], object]) -> dict[str, Floats]:
        drawer, parts, kept, tried = self._drawer, [], 0, 0
        while kept < self._size:
            watch()
            if tried >= _FAIR_TRIAL and kept < _LEAST_KEPT * tried:
                raise too_rare(kept, tried)
            count = min(max(self._size, tried), drawer.largest_batch)
            columns, logs, _ = drawer.weighted(rng, count)
            keep = np.flatnonzero(rng.random(count) < np.exp(logs))
            parts.append({name: column[keep] for name, column in columns.items()})
            kept, tried = kept + len(keep), tried + count
        return {name: np.concatenate([part[name] for part in parts])[: self._size] for name in parts[0]}


def too_rare(fitted: int, tried: int) -> StudioError:
    return StudioError(
        f"{f'Only {fitted:,}' if fitted else 'None'} of {tried:,} drawn cases fitted the findings, which are "
        "impossible or very rare. Enter the measured value in place of a finding on its range, or clear some."
    )


def _table(columns: Mapping[str, Floats], names: list[str], count: int) -> Floats:
    return np.array([columns[name] for name in names]).reshape(len(names), count).T


def _choose(weights: Floats, rng: np.random.Generator) -> Floats:
    """A state for each row. One with no weight is drawn only from a row that has none at all."""
    sums = weights.cumsum(axis=1)
    tickets = (1 - rng.random(len(sums))) * sums[:, -1]
    return np.asarray((sums < tickets[:, None]).sum(axis=1), np.float64)
