"""Baum–Welch (Baum, Petrie, Soules and Weiss, 1970): EM for a temporal network with discrete hidden nodes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from pgmstudio.inference.temporal.discrete import DiscreteEngine
from pgmstudio.inference.temporal.families import Family
from pgmstudio.inference.temporal.steps import Readings, Steps
from pgmstudio.learning.continuous.linear_fitting import FLOOR, is_settled, with_regressions
from pgmstudio.learning.continuous.regression import Moments, Regression, regress
from pgmstudio.learning.kinds.fitters import log_prior
from pgmstudio.learning.kinds.refitting import Listing, refitted, starting_kind
from pgmstudio.learning.parameters import em
from pgmstudio.learning.parameters.priors import Prior, PriorFrom
from pgmstudio.model import Distribution, Floats, Mark, Network, Node, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gaussian import Gaussian

#: A node's name, and whether its distribution for the first step is meant.
Slot = tuple[str, bool]
#: Expected cases: by cell for a table, as a list for another kind, by parents' states for a Gaussian.
Expected = Floats | Listing | dict[int, Regression]


@dataclass(frozen=True, eq=False)
class Run:
    """`net` is fitted to the cases that were `expected` in the last iteration."""

    net: Network
    expected: Mapping[Slot, Expected]
    trace: tuple[float, ...]
    converged: bool


def node_at(net: Network, slot: Slot) -> Node:
    return (net.first_step if slot[1] else net)[slot[0]]


def with_slots(net: Network, numbers: Mapping[Slot, Distribution]) -> Network:
    return net.with_nodes(
        replace(
            node,
            distribution=numbers.get((node.name, False), node.distribution),
            first=numbers.get((node.name, True), node.first),
        )
        for node in net.variables
    )


class BaumWelch:
    """Fits the `slots`. `hidden` are the nodes, and their shadows, that no step shows."""

    def __init__(
        self,
        net: Network,
        steps: Readings,
        slots: Collection[Slot],
        hidden: Collection[str],
        prior: float,
        prior_from: PriorFrom,
    ) -> None:
        self._net, self._steps, self._slots, self._hidden = net, steps, slots, hidden
        self.priors = {
            slot: Prior.of(table.without_data(), prior, prior_from)
            for slot in slots
            if isinstance(table := node_at(net, slot).distribution, Table)
        }
        readings = {name: steps.columns[name] for name, _ in slots if net[name].continuous}
        self._readings = {name: values[~np.isnan(values)] for name, values in readings.items()}
        self._spreads = {
            name: float(len(values) and values.var()) or 1 for name, values in self._readings.items()
        }

    def starting(self, seed: int, start: int) -> Network:
        """The first start is the model as it stands, unless that treats hidden states alike. Others roam."""
        return with_slots(self._net, {slot: self._starting(slot, seed, start) for slot in self._slots})

    def climb(self, net: Network, limit: int, watch: Callable[[int, float], None]) -> Run:
        trace: list[float] = []
        while True:
            expected, log_likelihood = self._expect(net)
            trace.append(log_likelihood + sum(self._log_prior(net, slot) for slot in self._slots))
            watch(len(trace) - 1, trace[-1])
            net = with_slots(net, {slot: self._maximised(net, slot, each) for slot, each in expected.items()})
            converged = len(trace) > 1 and abs(trace[-1] - trace[-2]) <= em.TOLERANCE * len(
                self._steps.sequences
            )
            if converged or len(trace) == limit:
                return Run(net, expected, tuple(trace), converged)

    def log_likelihood(self, net: Network) -> float:
        return self._engine(net).log_likelihood()

    def _engine(self, net: Network) -> DiscreteEngine:
        assert isinstance(self._steps, Steps)
        return DiscreteEngine(net, self._steps.sequences, self._steps)

    def _expect(self, net: Network) -> tuple[dict[Slot, Expected], float]:
        engine = self._engine(net)
        return self._expected(engine), engine.log_likelihood()

    def _regressed(self, name: str, moments: Moments) -> Regression:
        return regress(moments, FLOOR * self._spreads[name])

    def _starting(self, slot: Slot, seed: int, start: int) -> Distribution:
        node = node_at(self._net, slot)
        own = node.distribution
        if isinstance(own, Gaussian):
            if not (start or own.mark is Mark.PLACEHOLDER or _alike(own.intercept) or not own.variance.all()):
                return own
            # Means spread over the readings' range: in order at first, and then at random.
            shares = (np.arange(own.intercept.size) + 0.5) / own.intercept.size
            if start:
                shares = np.random.default_rng([seed, start, self._net.names.index(node.name)]).random(
                    len(shares)
                )
            means = np.quantile(self._readings[node.name], shares).reshape(own.intercept.shape)
            variance = np.full(means.shape, self._spreads[node.name])
            return replace(own, intercept=means, weights=np.zeros_like(own.weights), variance=variance)
        if not isinstance(own, Table):
            return starting_kind(node, Listing.empty(own), seed, start) if start else own
        present, ruled_out = own.probabilities, self.priors[slot].zeros
        if not (self.priors[slot].cells.any() or {*node.parents, node.name}.isdisjoint(self._hidden)):
            # Without a prior, zeros around a hidden node are its structure, as in a left-to-right model.
            ruled_out = present == 0
        noise = em.random_table(node, seed, 2 * start + slot[1], np.ones(own.shape))
        blind = not set(node.parents).isdisjoint(self._hidden) and _alike(own.rows)
        if not (start or blind or ((present == 0) & ~ruled_out).any()):
            return own
        return Table(normalised(np.where(ruled_out, 0, noise if start else 0.8 * present + 0.2 * noise)))

    def _expected(self, engine: DiscreteEngine) -> dict[Slot, Expected]:
        tables: dict[Slot, Floats] = {}
        listings: dict[Slot, list[Listing]] = defaultdict(list)
        groups: dict[Slot, dict[int, Moments]] = defaultdict(dict)
        for first, family, cases in engine.expected():
            name, own = family.node.name, family.node.distribution
            if (slot := (name, first and self._net[name].first is not None)) not in self._slots:
                continue
            if isinstance(own, Table):
                cells = np.ravel_multi_index(tuple(family.states.T), own.shape)
                counts = np.bincount(cells, cases, own.probabilities.size).reshape(own.shape)
                tables[slot] = tables.get(slot, 0.0) + counts.astype(np.float64)
            elif isinstance(own, Gaussian):
                found = groups[slot]
                for at, moments in _moments(own, family, cases):
                    found[at] = found[at] + moments if at in found else moments
            else:
                listings[slot].append(Listing(family.states[cases > 0], cases[cases > 0]))
        lines = {
            slot: {at: self._regressed(slot[0], each) for at, each in found.items()}
            for slot, found in groups.items()
        }
        return {**tables, **lines, **{slot: Listing.joined(parts) for slot, parts in listings.items()}}

    def _log_prior(self, net: Network, slot: Slot) -> float:
        own = node_at(net, slot).distribution
        return (
            em.log_score(self.priors[slot].cells, own.probabilities)
            if isinstance(own, Table)
            else log_prior(own)
        )

    def _maximised(self, net: Network, slot: Slot, expected: Expected) -> Distribution:
        own = node_at(net, slot).distribution
        if isinstance(expected, Listing):
            return refitted(own, expected)
        if isinstance(expected, np.ndarray):
            cells = self.priors[slot].cells + expected
            return Table(
                np.where(cells.any(axis=-1, keepdims=True), normalised(cells), own.expanded().probabilities)
            )
        assert isinstance(own, Gaussian)
        if not any(map(is_settled, expected.values())):
            return own
        return replace(with_regressions(own, expected), fitted=True, mark=Mark.NONE)


def _alike(rows: Floats) -> bool:
    return rows.ndim > 0 and len(rows) > 1 and bool((rows == rows[0]).all())


def _moments(own: Gaussian, family: Family, cases: Floats) -> Iterator[tuple[int, Moments]]:
    rows = np.flatnonzero((cases > 0) & ~np.isnan(family.values).any(axis=1))
    cells = np.ravel_multi_index((0 * rows, *family.states[rows].T), (1, *own.discrete_shape))
    order = np.argsort(cells, kind="stable")
    for group in filter(len, np.split(order, np.flatnonzero(np.diff(cells[order])) + 1)):
        yield int(cells[group[0]]), Moments.of(family.values[rows[group]], cases[rows[group]])
