"""EM for a network with continuous nodes (Dempster, Laird and Rubin, 1977), which gives Gaussian mixtures.

The objective is that of `em`, and no iteration lowers it: a floor only narrows the variances to choose from.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pgmstudio.learning.continuous import linear_fitting
from pgmstudio.learning.continuous.completions import Completions, Expectation, Linears
from pgmstudio.learning.counting import count, families_of
from pgmstudio.learning.kinds import fitters
from pgmstudio.learning.kinds.refitting import Listing, chances, refitted
from pgmstudio.learning.parameters import em
from pgmstudio.learning.parameters.priors import Prior
from pgmstudio.model import Floats, Mark, Network
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress

#: The best start goes on to this gain for each case, as a mean is read to more digits than a probability.
_POLISH = 1e-11
#: At the start, the part of a case that a filling gets if nothing speaks for it.
_FAINT = 1e-3


@dataclass
class _Climb:
    start: int
    tables: em.Tables
    kinds: em.Kinds
    linears: Linears
    expected: em.Tables = field(default_factory=dict)
    trace: list[float] = field(default_factory=list)

    @property
    def gain(self) -> float:
        return abs(self.trace[-1] - self.trace[-2]) if len(self.trace) > 1 else np.inf


def expectation(rows: Completions, net: Network, linears: Linears) -> Expectation:
    """Under `linears`, and under the distributions that `net` has for the other nodes."""
    logs = np.zeros(len(rows.owner))
    for node, family in zip(net, families_of(net), strict=True):
        if node.name not in rows.shares:
            at = np.flatnonzero(rows.codes[family[-1]] >= 0)
            states = rows.codes[list(family)].take(at, axis=1).T.astype(np.intp)
            with np.errstate(divide="ignore"):
                logs[at] += np.log(chances(node.distribution, states))
    return rows.expect(linears, logs)


class Mixer:
    """Runs EM on the `free` nodes among `linears`, and on the tables of `net` that have `priors`."""

    def __init__(
        self,
        rows: Completions,
        linears: Linears,
        free: Collection[str],
        net: Network,
        priors: Mapping[str, Prior],
    ) -> None:
        self._rows, self._linears, self._net, self._priors = rows, linears, net, priors
        self._free = [name for name in linears if name in free]
        self._families = dict(zip(net.names, families_of(net), strict=True))

    def best(
        self,
        starts: Sequence[Callable[[], tuple[em.Tables, em.Kinds]]],
        seed: int,
        limit: int,
        progress: Progress,
        report: em.OnIteration | None,
    ) -> tuple[em.Run, Linears]:
        """A start in which a variance fell to the floor owes its height to that, and so comes last."""
        cases = self._rows.cases.sum()

        def climb(state: _Climb, tolerance: float, stage: int) -> None:
            while len(state.trace) < limit and state.gain > tolerance * cases:
                progress((stage + (len(state.trace) / limit) ** 0.5) / (len(starts) + 1))
                self._advance(state)
                if report is not None:
                    report(state.start, len(state.trace) - 1, state.trace[-1])

        best = None
        for start, discrete in enumerate(starts):
            climb(state := _Climb(start, *discrete(), self._starting(seed, start)), em.TOLERANCE, start)
            if best is None or self._rank(state) > self._rank(best, em.MARGIN):
                best = state
        assert best is not None
        converged = bool(best.gain <= em.TOLERANCE * cases)
        climb(best, _POLISH, len(starts))
        return em.Run(best.start, best.expected, tuple(best.trace), converged, best.kinds), best.linears

    def _rank(self, state: _Climb, margin: float = 0) -> tuple[int, float]:
        collapsed = sum(
            int((own.variance <= linear_fitting.floor_of(self._rows, name)).sum())
            for name in self._free
            if isinstance(own := state.linears[name], Gaussian)
        )
        return -collapsed, state.trace[-1] + margin

    def _advance(self, state: _Climb) -> None:
        rows, priors = self._rows, self._priors
        net = em.with_kinds(em.with_tables(self._net, state.tables), state.kinds)
        step = expectation(rows, net, state.linears)
        state.trace.append(
            step.objective
            + sum(em.log_score(prior.cells, state.tables[name]) for name, prior in priors.items())
            + sum(map(fitters.log_prior, state.kinds.values()))
            + sum(linear_fitting.log_prior(rows, name, state.linears[name]) for name in self._free)
        )
        filled, sizes = Observations(rows.codes, step.weights), [len(node.states) for node in net]
        counts = count(filled, sizes, [self._families[name] for name in priors])
        state.expected = dict(zip(priors, counts, strict=True))
        state.tables = {name: normalised(priors[name].cells + state.expected[name]) for name in priors}
        state.kinds = {
            name: refitted(kind, Listing.of(filled, self._families[name]))
            for name, kind in state.kinds.items()
        }
        state.linears = {
            name: linear_fitting.improved(rows, name, own, step)
            if name in self._free and rows.shares[name].doubtful
            else own
            for name, own in state.linears.items()
        }

    def _starting(self, seed: int, start: int) -> Linears:
        """The first start keeps numbers that someone gave, and so the meanings of the hidden states."""
        rows, guess = self._rows, self._guess(seed, start)

        def first(name: str, own: Linear) -> Linear:
            if isinstance(own, Gaussian) and rows.shares[name].doubtful:
                floor = linear_fitting.floor_of(rows, name)
                if not start and own.mark != Mark.PLACEHOLDER and (own.variance > floor).all():
                    return own
                # Wide, since guessed values fit far better than true ones would.
                found = linear_fitting.regressions(rows, name, guess)
                whole = linear_fitting.pooled(found, floor)
                own = linear_fitting.with_regressions(own, dict.fromkeys(range(own.intercept.size), whole))
                own = linear_fitting.with_regressions(own, found)
                return replace(own, variance=np.maximum(own.variance, floor / linear_fitting.FLOOR / 100))
            return linear_fitting.improved(rows, name, own, guess)

        return {name: first(name, own) if name in self._free else own for name, own in self._linears.items()}

    def _guess(self, seed: int, start: int) -> Expectation:
        """A hidden state gathers the rows near one of them, and a hidden value follows its children."""
        rows, net = self._rows, self._rows.net
        scores = (rows.values - rows.centres[:, None]) / rows.spreads[:, None]
        logs = np.zeros(len(rows.owner))
        for name in reversed(net.order):
            gaps = rows.gaps[place := self._families[name][-1]]
            below = [self._families[child][-1] for child in net.children[name] if net[child].continuous]
            random = np.random.default_rng([seed, start, zlib.crc32(name.encode(errors="replace"))])
            if ((rows.codes[place] >= 0) & ~gaps).any() or not (below and gaps.any()):
                continue
            if net[name].continuous:
                mixing = random.normal(size=len(below)) if start else np.eye(len(below))[0]
                scores[place] = mixing @ scores[below] + random.normal(0, 0.5, len(rows.cases))[rows.owner]
            else:
                points, size = scores[below][:, gaps], len(net[name].states)
                # Groups that start alike would never part.
                choices = np.unique(points, axis=1)
                found = choices.shape[1]
                evenly = (2 * np.arange(size) + 1) * found // (2 * size)
                centres = choices[:, random.choice(found, size, found < size) if start else evenly]
                distances = ((points[:, :, None] - centres[:, None, :]) ** 2).sum(axis=0)
                logs[gaps] += np.log(_FAINT) * (distances.argmin(axis=1) != rows.codes[place, gaps])
        logs -= np.logaddexp.reduceat(logs, rows.firsts)[rows.owner]
        values: Floats = rows.centres[:, None] + rows.spreads[:, None] * scores
        return rows.plain(rows.cases[rows.owner] * np.exp(logs), values)
