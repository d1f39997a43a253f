"""EM for a network with continuous nodes (Dempster, Laird and Rubin, 1977), which gives Gaussian mixtures.

The objective is that of `em`, and no iteration lowers it: a floor only narrows the variances to choose from.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import numpy as np

from pgmstudio.learning.ascent import Effort, highest
from pgmstudio.learning.continuous import linear_fitting
from pgmstudio.learning.continuous.completions import Completions, Expectation, Linears
from pgmstudio.learning.continuous.regression import FLOOR
from pgmstudio.learning.counting import count, families_of, log_chances
from pgmstudio.learning.kinds.refitting import Listing, refitted
from pgmstudio.learning.parameters import em
from pgmstudio.learning.parameters.priors import Prior
from pgmstudio.model import Distribution, Floats, Mark, Network, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress

#: The best start goes on to this gain for each case, as a mean is read to more digits than a probability.
_POLISH = 1e-11
#: At the start, the part of a case that a filling gets if nothing speaks for it.
_FAINT = 1e-3


def expectation(rows: Completions, net: Network, linears: Linears) -> Expectation:
    """Under `linears`, and under the distributions that `net` has for the other nodes."""
    logs = np.zeros(len(rows.owner))
    for node, family in zip(net, families_of(net), strict=True):
        if node.name not in rows.shares:
            codes = rows.codes[list(family)]
            at = slice(None) if codes[-1].min(initial=0) >= 0 else codes[-1] >= 0
            logs[at] += log_chances(node.distribution, codes[:, at])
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
        self.cases = float(rows.cases.sum())
        columns = {name: rows.shares[name].columns for name in self._free if rows.shares[name].doubtful}
        self.scales: em.Tables = {
            name: np.stack([rows.centres[at], rows.spreads[at]]) for name, at in columns.items()
        }

    def best(
        self, discrete: Callable[[int], em.Numbers], starts: int, effort: Effort
    ) -> tuple[em.Run, Linears]:
        """`discrete` gives each start's numbers for the nodes of `net`."""
        top = highest(
            self,
            lambda start: {**discrete(start), **self._starting(effort.seed, start)},
            starts,
            effort.during(0, starts / (starts + 1)),
            self._collapsed,
        )
        top.climb(effort.during(starts / (starts + 1), 1), _POLISH)
        expected, (kinds, linears) = self._counts(top.expected), self._parted(top.numbers)
        kinds = {name: own for name, own in kinds.items() if name not in expected}
        return em.Run(expected, kinds, tuple(top.trace), top.converged), linears

    def expect(self, numbers: em.Numbers, progress: Progress) -> tuple[float, Expectation]:
        discrete, linears = self._parted(numbers)
        step = expectation(self._rows, em.with_numbers(self._net, discrete), linears)
        penalty = sum(linear_fitting.log_prior(self._rows, name, linears[name]) for name in self._free)
        return step.objective + em.log_priors(discrete, self._priors) + penalty, step

    def maximise(self, numbers: em.Numbers, expected: Expectation) -> em.Numbers:
        rows, counts = self._rows, self._counts(expected)

        def fitted(name: str, own: Distribution) -> Distribution:
            if name in counts:
                return Table(normalised(self._priors[name].cells + counts[name]))
            if isinstance(own, Linear):
                return linear_fitting.improved(rows, name, own, expected) if name in self.scales else own
            return refitted(own, Listing.of(Observations(rows.codes, expected.weights), self._families[name]))

        return {name: fitted(name, own) for name, own in numbers.items()}

    def _parted(self, numbers: em.Numbers) -> tuple[em.Numbers, Linears]:
        linears = {name: own for name, own in numbers.items() if isinstance(own, Linear)}
        return {name: own for name, own in numbers.items() if name not in linears}, linears

    def _counts(self, step: Expectation) -> em.Tables:
        sizes, families = [len(n.states) for n in self._net], [self._families[name] for name in self._priors]
        counts = count(Observations(self._rows.codes, step.weights), sizes, families)
        return dict(zip(self._priors, counts, strict=True))

    def _collapsed(self, numbers: em.Numbers) -> int:
        """How many variances fell to the floor. A start owes its height to those, and so comes last."""
        return sum(
            int((own.variance <= linear_fitting.floor_of(self._rows, name)).sum())
            for name in self._free
            if isinstance(own := numbers[name], Gaussian)
        )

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
                return replace(own, variance=np.maximum(own.variance, floor / FLOOR / 100))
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
                ranked = points[:, np.lexsort(points[::-1])]
                choices = ranked[:, np.r_[True, np.diff(ranked).any(axis=0)]]
                found = choices.shape[1]
                evenly = (2 * np.arange(size) + 1) * found // (2 * size)
                centres = choices[:, random.choice(found, size, found < size) if start else evenly]
                distances = ((points[:, :, None] - centres[:, None, :]) ** 2).sum(axis=0)
                logs[gaps] += np.log(_FAINT) * (distances.argmin(axis=1) != rows.codes[place, gaps])
        values: Floats = rows.centres[:, None] + rows.spreads[:, None] * scores
        return rows.plain(rows.shared_out(logs)[0], values)
