"""Confidence in arcs: how often each is found again in resampled data.

Friedman, Goldszmidt and Wyner (1999), “Data analysis with Bayesian networks: a bootstrap approach”.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.learning.parameters.evidence import weights_of
from pgmstudio.learning.structure.finding import search_graph
from pgmstudio.learning.structure.holding import held, is_fixed, unseen
from pgmstudio.learning.structure.methods import DEFAULT_METHOD
from pgmstudio.learning.structure.rewiring import may_add
from pgmstudio.model import Arc, Network
from pgmstudio.model.observations import Observations
from pgmstudio.model.walks import breadth_first
from pgmstudio.progress import Progress, portion, unwatched


class Pruning(NamedTuple):
    remove: tuple[Arc, ...] = ()
    add: tuple[Arc, ...] = ()


@dataclass(frozen=True)
class Confidence:
    resamples: int
    #: Each resample gives two votes to an arc that it directs, or one each way to an undecided arc.
    votes: Mapping[Arc, int]
    #: Nodes that kept their parents in every resample, as `holding` rules.
    held: frozenset[str]
    unseen: frozenset[str]

    def judges(self, arc: Arc) -> bool:
        return arc[1] not in self.held and arc[0] not in self.unseen

    def presence(self, arc: Arc) -> float:
        """The share of resamples that join the two nodes, either way round."""
        return self._links(arc) / (2 * self.resamples)

    def direction(self, arc: Arc) -> float | None:
        """Of the resamples that join them, the share that point this way."""
        return self.votes.get(arc, 0) / links if (links := self._links(arc)) else None

    def absent(self, net: Network, threshold: float) -> list[Arc]:
        """Links that pass but that the network lacks, surest first, each in its likelier direction."""
        joined = {frozenset(arc) for arc in net.arcs}
        likelier = {min(arc, arc[::-1], key=lambda a: (-self.votes.get(a, 0), a)) for arc in self.votes}
        passing = (arc for arc in likelier if self.presence(arc) >= threshold and self.judges(arc))
        return self._ranked([arc for arc in passing if frozenset(arc) not in joined])

    def ranked(self, net: Network, threshold: float) -> list[Arc]:
        """The network's arcs and the absent ones that pass, surest first."""
        return self._ranked([*net.arcs, *self.absent(net, threshold)])

    def pruning(self, net: Network, threshold: float) -> Pruning:
        """What leaves just the arcs that pass, as far as knowledge, locks and the ban on cycles allow."""
        free = (arc for arc in net.arcs if arc not in net.knowledge.required and not is_fixed(net[arc[1]]))
        remove = tuple(arc for arc in free if self.judges(arc) and self.presence(arc) < threshold)
        parents = {n.name: [parent for parent in n.parents if (parent, n.name) not in remove] for n in net}
        rules, add = net.knowledge.bound(net.names), []
        for parent, child in self.absent(net, threshold):
            above = (name for name, _ in breadth_first([parent], parents.__getitem__))
            if may_add(net, rules, (parent, child), parents[child]) and child not in above:
                parents[child].append(parent)
                add.append((parent, child))
        return Pruning(remove, tuple(add))

    def _links(self, arc: Arc) -> int:
        return self.votes.get(arc, 0) + self.votes.get(arc[::-1], 0)

    def _ranked(self, arcs: list[Arc]) -> list[Arc]:
        return sorted(arcs, key=lambda arc: (not self.judges(arc), -self._links(arc), arc))


def arc_confidence(
    net: Network,
    observations: Observations,
    *,
    resamples: int = 100,
    method: str = DEFAULT_METHOD,
    score: str = "bic",
    seed: int = 0,
    progress: Progress = unwatched,
    on_resample: Callable[[Confidence], None] | None = None,
) -> Confidence:
    """Each search honours `net.knowledge`, but starts without the present arcs, so as not to flatter them.

    `on_resample` gets the result so far, which stands if the job is then stopped.
    """
    net.require_plain("Confidence in arcs")
    if resamples < 1 or seed < 0:
        raise StudioError("The bootstrap needs at least 1 resample, and its seed cannot be negative.")
    if (cases := round(observations.cases)) < 2:
        raise StudioError("The bootstrap needs at least two cases.")
    hidden = unseen(net, observations)
    kept = frozenset(node.name for node in held(net, hidden))
    chances, random, votes = (
        weights_of(observations) / observations.cases,
        np.random.default_rng(seed),
        Counter[Arc](),
    )
    for done in range(resamples):
        draws = random.multinomial(cases, chances)
        resample = Observations(observations.codes, draws.astype(np.float64)).take(draws > 0)
        own = portion(progress, done / resamples, (done + 1) / resamples)
        found = search_graph(net, resample, method=method, score=score, seed=seed + done, progress=own)
        votes.update(found.arcs)
        votes.update(arc[::-1] if arc in found.undecided else arc for arc in found.arcs)
        result = Confidence(done + 1, dict(votes), kept, hidden)
        if on_resample:
            on_resample(result)
    return result
