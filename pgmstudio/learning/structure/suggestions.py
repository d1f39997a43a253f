"""Single changes to a graph that would make it explain the data better."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

import numpy as np

from pgmstudio.graph.independence import descendants
from pgmstudio.learning.structure.holding import is_fixed, unseen
from pgmstudio.learning.structure.rewiring import labels, may_add
from pgmstudio.learning.structure.scores import Scorer
from pgmstudio.model import Arc, Network
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress, unwatched

#: Less is “not worth more than a bare mention” (Kass and Raftery, 1995).
LEAST_GAIN = 1.0

Kind = Literal["add", "remove", "reverse"]


@dataclass(frozen=True)
class Suggestion:
    kind: Kind
    #: The arc to add, or the present arc to remove or reverse.
    arc: Arc
    #: The rise in the score, in natural logarithms.
    gain: float
    #: The cases on which both graphs were scored.
    cases: float

    @property
    def removed(self) -> tuple[Arc, ...]:
        return () if self.kind == "add" else (self.arc,)

    @property
    def added(self) -> tuple[Arc, ...]:
        return () if self.kind == "remove" else (self.arc if self.kind == "add" else self.arc[::-1],)

    def title(self, net: Network) -> str:
        return f"{self.kind.capitalize()} {net[self.arc[0]].label} → {net[self.arc[1]].label}"


def suggest_arcs(
    net: Network, observations: Observations, score: str = "bic", progress: Progress = unwatched
) -> tuple[Suggestion, ...]:
    """The best change to each pair of nodes that `net.knowledge` permits, largest gain first.

    Each gain is for that change alone, and compares the two graphs on the rows that show all nodes involved.
    """
    net.require_plain("Suggesting arcs")
    gains, best = _Gains(net, observations, score), dict[frozenset[str], Suggestion]()
    changes = list(_changes(net))
    for done, (kind, arc, parents) in enumerate(changes):
        progress(done / len(changes))
        gain, cases = gains.of(parents)
        rival = best.get(frozenset(arc))
        # Equivalent graphs differ by rounding alone, which must not pick the direction.
        if gain > (rival.gain + 1e-6 if rival else LEAST_GAIN):
            best[frozenset(arc)] = Suggestion(kind, arc, gain, cases)
    return tuple(sorted(best.values(), key=lambda each: (-round(each.gain, 6), each.arc)))


def review_notes(net: Network, observations: Observations) -> Iterator[str]:
    """What a review of this network on these data cannot say."""
    hidden = unseen(net, observations)
    if hidden:
        yield f"Not in the data, and so not judged, nor are their children's arcs: {labels(net, hidden)}."
    if fixed := [node.name for node in net if is_fixed(node)]:
        yield f"Locked or not plain tables, so their parents are left alone: {labels(net, fixed)}."
    gappy = (name for name, codes in zip(net.names, observations.codes, strict=True) if (codes < 0).any())
    if set(gappy) - hidden:
        yield (
            "Each gain and test uses the cases that show all its nodes. "
            "That can mislead if gaps depend on what is recorded."
        )


def _changes(net: Network) -> Iterator[tuple[Kind, Arc, dict[str, tuple[str, ...]]]]:
    """Each permitted change, with the parents that it gives to the nodes that it touches."""
    rules = net.knowledge.bound(net.names)
    below = {name: set(descendants(net, name)) for name in net.names}

    for arc in permutations(sorted(net.names), 2):
        parent, child = arc
        source, target = net[parent], net[child]
        if parent not in target.parents:
            if parent not in below[child] and may_add(net, rules, arc, target.parents):
                yield "add", arc, {child: (*target.parents, parent)}
        elif not is_fixed(target) and arc not in net.knowledge.required:
            others = tuple(name for name in target.parents if name != parent)
            yield "remove", arc, {child: others}
            # Reversing a covered arc stays within the equivalence class (Chickering, 1995).
            covered = set(others) == set(source.parents)
            acyclic = below[parent].isdisjoint(others)
            if acyclic and not covered and may_add(net, rules, (child, parent), source.parents):
                yield "reverse", arc, {child: others, parent: (*source.parents, child)}


class _Gains:
    def __init__(self, net: Network, observations: Observations, score: str) -> None:
        self._net, self._observations, self._score = net, observations, score
        self._place = {name: index for index, name in enumerate(net.names)}
        self._gappy = {net.names[i] for i in np.flatnonzero(observations.codes.min(axis=1, initial=0) < 0)}
        whole = [name for name in net.names if name not in self._gappy]
        self._whole = self._scorer(whole) if whole else None

    def of(self, parents: Mapping[str, Sequence[str]]) -> tuple[float, float]:
        """The gain from giving nodes these parents, and the cases behind it."""
        net = self._net
        involved = {name for child, new in parents.items() for name in (child, *new, *net[child].parents)}
        scoring = self._whole if self._gappy.isdisjoint(involved) else self._scorer(sorted(involved))
        if scoring is None:
            return 0.0, 0.0
        scorer, place, cases = scoring

        def local(child: str, names: Sequence[str]) -> float:
            return scorer.local(place[child], tuple(place[name] for name in names))

        return sum(local(c, new) - local(c, net[c].parents) for c, new in parents.items()), cases

    def _scorer(self, names: Sequence[str]) -> tuple[Scorer, dict[str, int], float] | None:
        """Over the rows that show all these nodes, if there are any."""
        codes = self._observations.codes[[self._place[name] for name in names]]
        shown = Observations(codes, self._observations.weights).take(codes.min(axis=0) >= 0)
        if shown.cases <= 1:
            return None
        scorer = Scorer(shown, [len(self._net[name].states) for name in names], self._score)
        return scorer, {name: index for index, name in enumerate(names)}, shown.cases
