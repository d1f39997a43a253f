"""Expectation-maximisation for rows with gaps (Lauritzen 1995).

The objective is the log-likelihood plus Σ α log θ over the cells of the priors. The posterior mean of the
expected counts maximises its lower bound, so no iteration lowers it. Each kind adds its own prior.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pgmstudio.inference import compile
from pgmstudio.learning.kinds.fitters import log_prior
from pgmstudio.learning.kinds.refitting import Listing, distinct, refitted
from pgmstudio.learning.parameters.evidence import Evidence, weights_of
from pgmstudio.learning.parameters.priors import Prior
from pgmstudio.model import Distribution, Floats, Network, Node, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress

#: Called with the start and the iteration, both from 0, and the objective as the iteration began.
OnIteration = Callable[[int, int, float], None]
Tables = Mapping[str, Floats]
Kinds = Mapping[str, Distribution]

#: A run has converged when an iteration gains less than this for each case.
TOLERANCE = 1e-7
#: A later start must win by this much, so that a tie does not swap the meanings of hidden states.
MARGIN = 0.5
_STARTS_IF_HIDDEN = 5
_SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Run:
    """`expected` are the counts of the last iteration, and `kinds` are fitted to theirs."""

    start: int
    expected: Tables
    trace: tuple[float, ...]
    converged: bool
    kinds: Kinds


def start_count(restarts: int | None, hidden: bool) -> int:
    return (_STARTS_IF_HIDDEN if hidden else 1) if restarts is None else max(restarts, 1)


def with_tables(net: Network, tables: Tables) -> Network:
    return net.with_nodes(replace(net[name], distribution=Table(table)) for name, table in tables.items())


def with_kinds(net: Network, kinds: Kinds) -> Network:
    return (
        net.with_nodes(replace(net[name], distribution=kind) for name, kind in kinds.items())
        if kinds
        else net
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
    order = [*sorted(range(len(node.parents)), key=node.parents.__getitem__), len(node.parents)]
    return normalised(rng.standard_gamma(shapes.transpose(order)).transpose(np.argsort(order)))


def starting_tables(
    net: Network, priors: Mapping[str, Prior], seen: Tables, hidden: Collection[str], seed: int, start: int
) -> Tables:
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
        tables[name] = normalised(np.where(prior.zeros & (seen[name] == 0), 0, known))
    return tables


def merged(observations: Observations) -> Observations:
    """Equal rows as one, if the first rows suggest that it pays."""
    sample = observations.take(slice(_SAMPLE_ROWS))
    if len(distinct(sample.codes.T)[0]) >= 0.9 * len(sample):
        return observations
    first, group = distinct(observations.codes.T)
    weights = np.bincount(group, weights_of(observations)).astype(np.float64)
    return Observations(observations.take(first).codes, weights)


class Climber:
    """Runs EM on the tables that have `priors`, and on the kinds that a start gives."""

    def __init__(self, net: Network, priors: Mapping[str, Prior], evidence: Evidence) -> None:
        self._net, self._priors, self._evidence = net, priors, evidence
        self._gappy = merged(evidence.gappy)
        self._weights = weights_of(self._gappy)
        self._engine = compile(net)

    def best(
        self,
        starts: Sequence[Callable[[], tuple[Tables, Kinds]]],
        limit: int,
        progress: Progress,
        report: OnIteration | None,
    ) -> Run:
        best = None
        for start, tables in enumerate(starts):

            def watch(fraction: float, start: int = start) -> None:
                progress((start + fraction) / len(starts))

            run = self._climb(start, *tables(), limit, watch, report)
            if best is None or run.trace[-1] > best.trace[-1] + MARGIN:
                best = run
        assert best is not None
        return best

    def log_likelihood(self, net: Network, progress: Progress) -> float:
        """Of the rows with gaps."""
        logs = self._engine.for_network(net).predict(self._gappy, [], progress).log_likelihoods
        return float(logs @ self._weights)

    def _climb(
        self,
        start: int,
        tables: Tables,
        kinds: Kinds,
        limit: int,
        progress: Progress,
        report: OnIteration | None,
    ) -> Run:
        trace: list[float] = []
        expected: Tables = {}
        for iteration in range(limit):

            def watch(fraction: float, iteration: int = iteration) -> None:
                # Most runs end long before the limit, so early iterations get most of the bar.
                progress(((iteration + fraction) / limit) ** 0.5)

            net = with_kinds(with_tables(self._net, tables), kinds)
            step = self._engine.for_network(net).expected_counts(self._gappy, watch)
            trace.append(
                float(step.log_likelihoods @ self._weights)
                + direct_score(net, self._evidence)
                + sum(log_score(prior.cells, tables[name]) for name, prior in self._priors.items())
                + sum(map(log_prior, kinds.values()))
            )
            if report is not None:
                report(start, iteration, trace[-1])
            expected = {name: step.counts[name] + self._evidence.direct[name] for name in tables}
            kinds = {
                name: refitted(
                    kind, Listing.joined([self._evidence.listed[name], Listing.of_cells(step.counts[name])])
                )
                for name, kind in kinds.items()
            }
            if iteration and abs(trace[-1] - trace[-2]) <= TOLERANCE * self._evidence.cases:
                return Run(start, expected, tuple(trace), True, kinds)
            tables = {name: normalised(self._priors[name].cells + expected[name]) for name in tables}
        return Run(start, expected, tuple(trace), False, kinds)
