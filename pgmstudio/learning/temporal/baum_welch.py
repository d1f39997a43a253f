"""Baum–Welch (Baum, Petrie, Soules and Weiss, 1970): EM for a temporal network with discrete hidden nodes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from pgmstudio.inference.temporal.discrete import DiscreteEngine
from pgmstudio.inference.temporal.families import Family
from pgmstudio.inference.temporal.steps import Steps
from pgmstudio.learning.continuous.regression import Moments
from pgmstudio.learning.kinds.refitting import Listing, starting_kind
from pgmstudio.learning.parameters import em
from pgmstudio.learning.parameters.priors import Prior
from pgmstudio.learning.temporal.slots import Expected, Numbers, Slot, SlotSteps, node_at, with_slots
from pgmstudio.model import Distribution, Floats, Mark, Network, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.progress import Progress


class BaumWelch(SlotSteps):
    def __init__(
        self,
        net: Network,
        steps: Steps,
        slots: Collection[Slot],
        hidden: Collection[str],
        priors: Mapping[Slot, Prior],
    ) -> None:
        super().__init__(net, steps, slots, hidden, priors)
        self._steps = steps

    def log_likelihood(self, net: Network) -> float:
        return DiscreteEngine(net, self._sequences, self._steps).log_likelihood()

    def expect(self, numbers: Numbers, progress: Progress) -> tuple[float, dict[Slot, Expected]]:
        engine = DiscreteEngine(with_slots(self._net, numbers), self._sequences, self._steps)
        expected = self._expected(engine)
        return engine.log_likelihood() + em.log_priors(numbers, self._priors), expected

    def starting(self, slot: Slot, seed: int, start: int) -> Distribution:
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
            means = np.quantile(self._values[node.name], shares).reshape(own.intercept.shape)
            variance = np.full(means.shape, self._variances[node.name])
            return replace(own, intercept=means, weights=np.zeros_like(own.weights), variance=variance)
        if not isinstance(own, Table):
            return starting_kind(node, Listing.empty(own), seed, start) if start else own
        present, ruled_out = own.probabilities, self._priors[slot].zeros
        if not (self._priors[slot].cells.any() or {*node.parents, node.name}.isdisjoint(self._hidden)):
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


def _alike(rows: Floats) -> bool:
    return rows.ndim > 0 and len(rows) > 1 and bool((rows == rows[0]).all())


def _moments(own: Gaussian, family: Family, cases: Floats) -> Iterator[tuple[int, Moments]]:
    rows = np.flatnonzero((cases > 0) & ~np.isnan(family.values).any(axis=1))
    cells = np.ravel_multi_index((0 * rows, *family.states[rows].T), (1, *own.discrete_shape))
    order = np.argsort(cells, kind="stable")
    for group in filter(len, np.split(order, np.flatnonzero(np.diff(cells[order])) + 1)):
        yield int(cells[group[0]]), Moments.of(family.values[rows[group]], cases[rows[group]])
