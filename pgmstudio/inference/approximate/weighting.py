"""Likelihood weighting: cases drawn from causes to effects, each weighed by how well it fits the findings.

Fung and Chang (1989); Shachter and Peot (1989). Causes of findings are drawn a little more evenly than their
tables say, and the weights make up for it (Hesterberg's defensive mixture, 1995). Otherwise a rare cause that
the findings point to would never be drawn, and no weight would show that anything was missing.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pgmstudio.inference.approximate.factor_graph import FactorGraph
from pgmstudio.inference.approximate.loopy import nothing_drawn, rough_beliefs
from pgmstudio.inference.approximate.weighting_kernels import add_cases, draw_weighted
from pgmstudio.inference.methods import Estimate
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.progress import Progress, unwatched

#: The estimate has converged once no case holds more than this share of all the weight.
HEAVIEST_SHARE = 0.01

# Batches grow from the first of these numbers of steps to the second. The third ends a fruitless search.
_FIRST_STEPS, _MOST_STEPS, _FRUITLESS_STEPS = 2**14, 2**19, 2**27
# How many causes in a case are drawn evenly, on average, and the most that it may be of any one's draws.
_EVEN_DRAWS, _MOST_EVENNESS = 0.5, 0.05
# Causes that the findings make so many times likelier share up to so many more even draws.
_SURPRISE, _SUSPECTED_DRAWS = 100, 4


class _Sums:
    """The weights so far and their squares, as multiples of the heaviest, whose logarithm is `peak`."""

    def __init__(self, graph: FactorGraph) -> None:
        self.by_state = np.zeros((2, graph.edges.first_state[-1]))
        self.overall = np.zeros((2, 1))
        self.peak = -math.inf

    def scaled(self, log_weights: Floats) -> Floats:
        """Counts new weights in the overall sums, and returns them on the scale of all sums."""
        peak = max(self.peak, log_weights.max())
        shrink = np.exp([[self.peak - peak], [2 * (self.peak - peak)]])
        weights: Floats = np.exp(log_weights - peak)
        self.by_state *= shrink
        self.overall = self.overall * shrink + [[weights.sum()], [np.square(weights).sum()]]
        self.peak = peak
        return weights


def remark_on(samples: int, effective: float, converged: bool) -> str:
    ending = "." if converged else "; a few carry most of the weight, so these may be far off."
    return f"{samples:,} weighted cases count as {effective:,.0f}{ending}"


class Method:
    def __init__(self, net: Network) -> None:
        net.require_directed("Likelihood weighting", "Choose Gibbs sampling instead.")
        self._graph = FactorGraph(net)
        self._places = {name: place for place, name in enumerate(net.names)}
        scopes = self._graph.scopes
        factor_of = {scope[-1]: factor for factor, scope in enumerate(scopes) if scope}
        steps: list[int] = []
        for name in net.order:
            links = [self._places[name]]
            while len(scope := scopes[links[-1]]) > 1 and scope[-2] >= len(net):
                links.append(factor_of[scope[-2]])
            steps += reversed(links)
        self._steps = np.array(steps, np.int64)

    def run(self, findings: Findings, seed: int = 0, progress: Progress = unwatched) -> Iterator[Estimate]:
        graph, edges, rng = self._graph, self._graph.edges, np.random.default_rng(seed)
        given = graph.log_weights(findings)
        evenness, rows = self._evenness(findings), np.empty((2, edges.sizes.max(initial=0)))
        tops = graph.by_variable(np.maximum, given)
        weights, log_scale = np.exp(given - tops), tops[edges.first_state[:-1]].sum()
        sums, samples, each = _Sums(graph), 0, max(len(self._steps), 1)
        while True:
            progress(0)
            count = max(1, min(max(samples * each, _FIRST_STEPS), _MOST_STEPS) // each)
            chances = rng.random((count, len(graph.net)))
            cases, logs = np.empty(chances.shape, np.int64), np.empty(count)
            draw_weighted(edges, graph.values, self._steps, weights, evenness, chances, cases, logs, rows)
            samples += count
            if max(sums.peak, logs.max()) > -math.inf:
                add_cases(edges.first_state, cases, sums.scaled(logs), sums.by_state)
                yield self._estimate(sums, samples, given, log_scale)
            elif samples * each > _FRUITLESS_STEPS:
                raise nothing_drawn("Likelihood weighting")

    @cached_property
    def _rough_prior(self) -> Floats:
        return rough_beliefs(self._graph, {})

    def _evenness(self, findings: Findings) -> Floats:
        """A little for every cause of a finding, and more where messages say that a rare state is likely."""
        graph, evenness = self._graph, np.zeros(len(self._places))
        if not findings:
            return evenness
        above = graph.net.ancestry(findings)
        causes = list({self._places[parent] for node in above for parent in node.parents})
        rough = rough_beliefs(graph, findings)
        raised = (
            rough
            * (rough > _SURPRISE * self._rough_prior)
            * graph.in_doubt(graph.log_weights(findings))[: graph.shown]
        )
        suspected = np.maximum.reduceat(raised, graph.edges.first_state[: len(evenness)])[causes] / 2
        suspected /= max(1, suspected.sum() / _SUSPECTED_DRAWS)
        evenness[causes] = suspected + min(_EVEN_DRAWS / max(len(causes), 1), _MOST_EVENNESS)
        return evenness

    def _estimate(self, sums: _Sums, samples: int, given: Floats, log_scale: float) -> Estimate:
        """The delta method's bars (Owen, Monte Carlo theory, methods and examples, 2013, section 9.2).

        They know nothing of cases not yet drawn, so they gain the share of three more like the heaviest.
        """
        total, squares = sums.overall.ravel().tolist()
        own, own_squares = sums.by_state
        posteriors = own / np.maximum(self._graph.by_variable(np.add, own), math.ulp(0))
        spread = own_squares * (1 - 2 * posteriors) + squares * posteriors**2
        widths = (1.96 * np.sqrt(np.maximum(spread, 0)) + 3) / total
        effective, converged = total**2 / squares, total * HEAVIEST_SHARE >= 1
        return Estimate(
            posteriors[: self._graph.shown],
            self._graph.error_bars(posteriors, widths, given),
            float(sums.peak + log_scale + math.log(total / samples)),
            effective,
            converged,
            remark_on(samples, effective, converged),
            samples,
        )
