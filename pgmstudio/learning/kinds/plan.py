"""Which kinds of a network are fitted at once, and which within EM."""

import math
from collections.abc import Collection

from pgmstudio.learning.counting import families_of
from pgmstudio.learning.kinds.refitting import MOST_CELLS_FOR_EM, Listing, refitted, starting_kind
from pgmstudio.learning.parameters import em
from pgmstudio.learning.parameters.evidence import Evidence, bearing
from pgmstudio.learning.parameters.results import NodeFit
from pgmstudio.model import Network, Node


class KindPlan:
    """In `network`, the `free` kinds that need no EM, or are too large for it (`without_em`), are fitted."""

    def __init__(self, net: Network, evidence: Evidence, free: Collection[str]) -> None:
        self._seen: dict[str, Listing] = {}
        self._climbing: list[str] = []
        self.without_em: list[str] = []
        self.network, gappy, at_once = net, evidence.gappy, {}
        if not evidence.listed:
            return
        for node, family, bears in zip(net, families_of(net), bearing(net, gappy), strict=True):
            if (name := node.name) not in evidence.listed:
                continue
            self._seen[name] = Listing.joined([evidence.listed[name], Listing.of(gappy, family)])
            if name not in free:
                continue
            if (bears & (gappy.codes[list(family)] < 0).any(axis=0)).any():
                if math.prod(node.distribution.shape) <= MOST_CELLS_FOR_EM:
                    self._climbing.append(name)
                    continue
                self.without_em.append(name)
            at_once[name] = refitted(node.distribution, self._seen[name])
        self.network = em.with_numbers(net, at_once)

    def starting(self, seed: int, start: int) -> em.Numbers:
        return {
            name: starting_kind(self.network[name], self._seen[name], seed, start) for name in self._climbing
        }

    def node_fit(self, old: Node, new: Node, locked: bool) -> NodeFit:
        before, after = old.distribution, new.distribution
        given, counts = self._seen[old.name].by_row(before.shape)
        return NodeFit(old.name, before, after, counts, locked, after is not before and after.fitted, given)
