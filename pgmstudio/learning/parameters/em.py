"""Expectation-maximisation for rows with gaps (Lauritzen 1995).

The objective is the log-likelihood plus Σ α log θ over the cells of the priors. The posterior mean of the
expected counts maximises its lower bound, so no iteration lowers it. Each kind adds its own prior.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pgmstudio.inference import compile
from pgmstudio.learning.ascent import Effort, Key, highest
from pgmstudio.learning.counting import condensed
from pgmstudio.learning.kinds.fitters import log_prior
from pgmstudio.learning.kinds.refitting import Listing, refitted
from pgmstudio.learning.parameters.evidence import Evidence, weights_of
from pgmstudio.learning.parameters.priors import Prior, with_worth
from pgmstudio.learning.parameters.worth import worth_of_rows
from pgmstudio.model import Distribution, Floats, Network, Node, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress

Tables = Mapping[str, Floats]
Numbers = Mapping[str, Distribution]

_SAMPLE_ROWS = 2000
#: Measuring takes an E step for each free number. It is done for so few, or within so many cells of data.
_FEW_NUMBERS, _MOST_NUMBERS, _MOST_READ = 40, 600, 5_000_000


class Run(NamedTuple):
    """`expected` are the tables' counts in the last iteration, and `kinds` are fitted to theirs."""

    expected: Tables
    kinds: Numbers
    trace: tuple[float, ...] = ()
    converged: bool = True


def with_numbers(net: Network, numbers: Numbers) -> Network:
    changed = [replace(net[name], distribution=own) for name, own in numbers.items()]
    return net.with_nodes(changed) if changed else net


def log_priors(numbers: Mapping[Key, Distribution], priors: Mapping[Key, Prior]) -> float:
    """The priors' part of the objective."""
    return sum(
        log_score(priors[key].cells, own.probabilities) if isinstance(own, Table) else log_prior(own)
        for key, own in numbers.items()
    )


def direct_score(net: Network, evidence: Evidence) -> float:
    """The log-likelihood of the rows that need no inference."""
    tables = sum(log_score(cells, net.tables[name].probabilities) for name, cells in evidence.direct.items())
    return tables + sum(rows.log_score(net[name].distribution) for name, rows in evidence.listed.items())


def log_score(counts: Floats, probabilities: Floats) -> float:
    """Σ n log p, where a cell without cases adds nothing."""
    used = counts > 0
    with np.errstate(divide="ignore"):
        return float(counts[used] @ np.log(probabilities[used]))


def random_table(node: Node, seed: int, start: int, shapes: Floats) -> Floats:
    """Rows from Dirichlet distributions. The draw goes by names, and not by the order of nodes or parents."""
    rng = np.random.default_rng([seed, start, zlib.crc32(node.name.encode(errors="replace"))])
    ahead = shapes.ndim - len(node.parents) - 1  # Any further axes hold several tables.
    order = [
        *range(ahead),
        *(ahead + node.parents.index(name) for name in sorted(node.parents)),
        shapes.ndim - 1,
    ]
    return normalised(rng.standard_gamma(shapes.transpose(order)).transpose(np.argsort(order)))


def starting_tables(
    net: Network, priors: Mapping[str, Prior], seen: Tables, hidden: Collection[str], seed: int, start: int
) -> Numbers:
    """The first start stays near what is known, and later ones roam. All have the same zeros."""
    tables = {}
    for name, prior in priors.items():
        node = net[name]
        known = normalised(prior.cells + seen[name] + 1 / len(node.states))
        noise = random_table(node, seed, start, np.ones(known.shape))
        if any(member in hidden for member in (*node.parents, name)):
            known = noise if start else 0.8 * prior.table.probabilities + 0.2 * noise
        elif start:
            known = (known + noise) / 2
        tables[name] = Table(normalised(np.where(prior.zeros & (seen[name] == 0), 0, known)))
    return tables


def merged(observations: Observations) -> Observations:
    """Equal rows as one, if the first rows suggest that it pays."""
    sample = observations.take(slice(_SAMPLE_ROWS))
    return condensed(observations) if len(condensed(sample)) < 0.9 * len(sample) else observations


class Climber:
    """Runs EM on the tables that have `priors`, and on the kinds that a start gives."""

    def __init__(self, net: Network, priors: Mapping[str, Prior], evidence: Evidence) -> None:
        self._net, self._priors, self._evidence = net, priors, evidence
        self._gappy = merged(evidence.gappy)
        self._weights = weights_of(self._gappy)
        self._engine, self.cases = compile(net), evidence.cases
        self.scales: Tables = {}

    def best(self, starting: Callable[[int], Numbers], starts: int, effort: Effort) -> Run:
        top = highest(self, starting, starts, effort)
        expected = {name: top.expected[name] + self._evidence.direct[name] for name in self._priors}
        kinds = {name: own for name, own in top.numbers.items() if name not in expected}
        return Run(expected, kinds, tuple(top.trace), top.converged)

    def log_likelihood(self, net: Network, progress: Progress) -> float:
        """Of the rows with gaps."""
        logs = self._engine.for_network(net).predict(self._gappy, [], progress).log_likelihoods
        return float(logs @ self._weights)

    def measured(self, net: Network, progress: Progress) -> Network:
        """The fitted `net`, whose tables know what their cases are worth if that is quickly found."""
        tables = {name: net.tables[name] for name in self._priors}
        size = sum(table.free_parameters for table in tables.values())
        if size > _FEW_NUMBERS and (size > _MOST_NUMBERS or size * self._gappy.codes.size > _MOST_READ):
            return net

        def counted(nudged: Numbers) -> Tables:
            counts = self._engine.for_network(with_numbers(net, nudged)).expected_counts(self._gappy).counts
            return {name: counts[name] + self._evidence.direct[name] for name in tables}

        strengths = {name: prior.strength for name, prior in self._priors.items()}
        worth = worth_of_rows(tables, strengths, counted, progress) if size else {}
        return with_worth(net, self._priors, worth)

    def expect(self, numbers: Numbers, progress: Progress) -> tuple[float, Tables]:
        """With the counts of the rows with gaps."""
        net = with_numbers(self._net, numbers)
        step = self._engine.for_network(net).expected_counts(self._gappy, progress)
        likelihood = float(step.log_likelihoods @ self._weights) + direct_score(net, self._evidence)
        return likelihood + log_priors(numbers, self._priors), step.counts

    def maximise(self, numbers: Numbers, expected: Tables) -> Numbers:
        direct, listed = self._evidence.direct, self._evidence.listed
        return {
            name: Table(normalised(self._priors[name].cells + expected[name] + direct[name]))
            if name in self._priors
            else refitted(own, Listing.joined([listed[name], Listing.of_cells(expected[name])]))
            for name, own in numbers.items()
        }
