"""From coded cases to arcs, by any method. Importing and fitting are left to the caller."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.graph.equivalence import Pair, arcs_of, essential_graph
from pgmstudio.learning.structure import pc, trees
from pgmstudio.learning.structure.climbing import hill_climb
from pgmstudio.learning.structure.gaps import structural_em
from pgmstudio.learning.structure.growing import MOST_CELLS, Growing
from pgmstudio.learning.structure.holding import held, unseen
from pgmstudio.learning.structure.methods import DEFAULT_METHOD, method_named
from pgmstudio.learning.structure.scores import SCORES, Scorer
from pgmstudio.learning.structure.search import order_search
from pgmstudio.learning.structure.warming import warm_up
from pgmstudio.model import Network, Node, Table
from pgmstudio.model.knowledge import Knowledge, Parents, Rules
from pgmstudio.model.network import Arc
from pgmstudio.model.observations import Observations
from pgmstudio.notation import counted, quoted
from pgmstudio.progress import Progress, portion, unwatched

#: Called with the arcs of the best graph so far, and its score.
OnBestArcs = Callable[[tuple[Arc, ...], float], None]


@dataclass(frozen=True)
class Found:
    arcs: tuple[Arc, ...]
    #: The arcs whose direction neither the data nor the knowledge tell.
    undecided: tuple[Arc, ...]
    #: Higher is better. It is None if the rows have gaps, as it then takes a fitted network.
    score: float | None
    notes: tuple[str, ...]

    def applied_to(self, net: Network) -> Network:
        """The network with these arcs. A node whose parents change gets a placeholder table."""

        def rewired(node: Node) -> Node:
            parents = tuple(parent for parent, child in self.arcs if child == node.name)
            if set(parents) != set(node.parents):
                table = Table.placeholder([len(net[name].states) for name in (*parents, node.name)])
                routes = {parent: route for parent, route in node.routes.items() if parent in parents}
                node = replace(node, parents=parents, distribution=table, routes=routes)
            return replace(node, undecided=tuple(a for a, b in self.undecided if b == node.name))

        return net.with_nodes(map(rewired, net))


class _Stopped(Exception):
    """The best graph so far will do."""


def search_graph(
    net: Network,
    observations: Observations,
    *,
    method: str = DEFAULT_METHOD,
    score: str = "bic",
    target: str | None = None,
    knowledge: Knowledge | None = None,
    from_present: bool = False,
    seed: int = 0,
    progress: Progress = unwatched,
    on_best: OnBestArcs | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> Found:
    """The arcs that the cases suggest among the network's nodes. `knowledge` is by default the network's.

    Once `stop()` is true, a search ends with its best graph so far.
    """
    chosen = method_named(method)
    if score not in SCORES:
        raise StudioError(f"The score is one of {', '.join(SCORES)}, not “{score}”.")
    if chosen.needs_target and target is None:
        raise StudioError(f"{chosen.title} needs a target: the node to predict.")
    if from_present and not chosen.searches:
        raise StudioError(f"{chosen.title} cannot start from a graph. Require the arcs that must stay.")
    if seed < 0:
        raise StudioError("The seed cannot be negative.")
    problem = _Problem(net, observations, net.knowledge if knowledge is None else knowledge)
    rows, sizes, rules = problem.rows, problem.sizes, problem.rules
    root = None if target is None else problem.names.index(net[target].name)
    start = problem.present() if from_present else None
    best = start or rules.required
    notes, unsure = list(problem.notes()), frozenset[Pair]()

    if chosen.searches:
        warm_up(method, progress)

    def watched(fraction: float) -> None:
        progress(fraction)
        if chosen.searches and stop():
            notes.append("The search was stopped early, so a better graph may exist.")
            raise _Stopped

    def improved(graph: Parents, value: float) -> None:
        nonlocal best
        best = graph
        if on_best:
            on_best(problem.named(arcs_of(graph)), value)

    def step(filled: Observations, last: Parents | None, progress: Progress) -> Parents:
        if method == "chow-liu":
            return trees.chow_liu(filled, sizes, rules, root, progress)
        if method == "tan" and root is not None:
            return trees.augmented_naive_bayes(filled, sizes, rules, root, progress)
        search, scorer = order_search if method == "order" else hill_climb, Scorer(filled, sizes, score)
        return search(scorer, rules, start=last or start, seed=seed, progress=progress, on_best=improved)

    with suppress(_Stopped):
        if method == "pc":
            best, unsure, dropped = pc.pc(pc.g_squared(rows, sizes), sizes, rules, watched, pc.MOST_GIVEN)
            if dropped:
                links = quoted(" – ".join(arc) for arc in problem.named(dropped))
                notes.append(f"Found by the tests, but ruled out by your knowledge or by size: {links}.")
            if problem.gappy:
                notes.append(
                    f"Gaps in {counted(problem.gappy, 'row')}: each test used all rows that it could."
                )
        elif method == "naive-bayes" and root is not None:
            best = trees.naive_bayes(sizes, rules, root)
        elif problem.gappy:
            notes.append(
                f"Gaps in {counted(problem.gappy, 'row')} were filled in by the model (structural EM)."
            )
            first = trees.chow_liu(rows, sizes, rules, root, portion(watched, 0, 0.05), pruned=True)
            best = structural_em(rows, sizes, first, step, seed, portion(watched, 0.05, 1))
        else:
            best = step(rows, None, watched)

    arcs = arcs_of(best)
    if chosen.fixed_shape:
        unsure = frozenset(arcs)
        notes.append("The arcs point as this method's shape demands, which says nothing about causes.")
        if problem.knowledge:
            notes.append("Where your knowledge and the method's shape disagree, the knowledge was followed.")
    unsure |= essential_graph(best, problem.settles).undecided
    undecided = [arc for arc in arcs if arc in unsure and not problem.settles(*arc)]
    value = None if problem.gappy or problem.unseen else Scorer(rows, sizes, score).total(best)
    progress(1)
    return Found(problem.named(arcs), problem.named(undecided), value, tuple(notes))


class _Problem:
    """The nodes in the order of their names, so that no result depends on the order of columns."""

    def __init__(self, net: Network, observations: Observations, knowledge: Knowledge) -> None:
        self._net, self.knowledge, self.names = net, knowledge, sorted(net.names)
        self.sizes = [len(net[name].states) for name in self.names]
        if observations.weights is not None:
            observations = observations.take(observations.weights > 0)
        codes = observations.codes[[net.names.index(name) for name in self.names]]
        self.unseen = unseen(net, observations)
        if len(self.unseen) == len(net):
            raise StudioError("The data hold no value for any node, so there is nothing to learn from.")
        # As constants, nodes that were never seen are not taken for gaps.
        codes[[name in self.unseen for name in self.names]] = 0
        self.rows = Observations(codes, observations.weights)
        self.gappy = int((codes.min(axis=0) < 0).sum())
        self._held = held(net, self.unseen)
        self._stated = knowledge.bound(self.names).allowed
        self._vouched = {(p, n.name) for n in self._held for p in n.parents if p not in n.undecided}
        self.rules = self._rules()

    def settles(self, parent: int, child: int) -> bool:
        """Whether the expert has given an arc its direction. Locking a node's numbers does not."""
        return not self._stated[child, parent] or (self.names[parent], self.names[child]) in self._vouched

    def _rules(self) -> Rules:
        for node in self._held:
            if math.prod(self._net.shape(node)) > MOST_CELLS:
                raise TooLarge(
                    f"“{node.label}” must keep its parents, but has too many to learn a graph around."
                )
        keeping = {node.name: node for node in self._held}
        for parent, child in self.knowledge.required:
            if child in keeping and parent not in keeping[child].parents:
                raise StudioError(
                    f"The arc from “{parent}” to “{child}” is required, but “{child}” keeps its parents, as "
                    "it is locked, is not a plain table, or the data do not show it."
                )
        kept = [(parent, node.name) for node in self._held for parent in node.parents]
        try:
            knowledge = replace(self.knowledge, required=(*self.knowledge.required, *kept))
        except StudioError as error:
            raise StudioError(
                f"{error} Nodes that are locked, not plain tables, or without data keep their arcs."
            ) from None
        rules = knowledge.bound(self.names)
        allowed = rules.allowed.copy()
        allowed[:, [name in keeping for name in self.names]] = False
        allowed[[name in self.unseen for name in self.names]] = False
        for arc in arcs_of(rules.required):
            allowed[arc] = True
        return replace(rules, allowed=allowed)

    def present(self) -> Parents:
        """As much of the network's own graph as the rules admit."""
        growing = Growing(self.rules, self.sizes)
        for parent, child in sorted(self._net.arcs):
            growing.offer(self.names.index(parent), self.names.index(child))
        return growing.graph

    def named(self, arcs: Iterable[Pair]) -> tuple[Arc, ...]:
        return tuple((self.names[parent], self.names[child]) for parent, child in arcs)

    def notes(self) -> Iterator[str]:
        if self._held:
            labels = quoted(node.label for node in self._held)
            yield f"These kept their parents, being locked, not plain tables, or not in the data: {labels}."
