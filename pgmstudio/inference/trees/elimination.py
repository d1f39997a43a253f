"""The order in which variables are summed out, which decides the size of the junction tree.

Greedy minimum fill with random restarts: Kjærulff, “Triangulation of graphs” (1990), and Kask, Gelfand,
Otten and Dechter, “Pushing the power of stochastic greedy ordering schemes” (2011). On lattices a sweep
from one side to the other does far better, so it is tried too.
"""

import heapq
import math
import random
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from pgmstudio.progress import Progress

Graph = dict[int, set[int]]

# A clique this wide fits in no memory, whatever its fill.
_HOPELESS_DEGREE = 40
# A graph with fewer variables than this, once peeled, is quickly searched and no lattice to speak of.
_LARGE_GRAPH = 100
_MOST_ROUNDS = 100
# The search stops once it has looked at one neighbour for this many cells of the best tree so far.
_CELLS_PER_LOOK = 50
_MOST_LOOKS = 1_500_000
# A tree for one use is worth this many times less of a search.
_HURRY = 30
# About what one greedy order takes for each variable.
_LOOKS_PER_VARIABLE = 10


@dataclass
class Elimination:
    """`cells` adds up the cliques. An order that was given up is incomplete, and its cells a lower bound."""

    order: list[int]
    cells: int = 0
    looks: int = 0
    #: Whether haste ended the search sooner than it would otherwise have ended.
    rough: bool = False


def best_order(
    sizes: Sequence[int],
    scopes: Sequence[Sequence[int]],
    most_cells: int,
    progress: Progress,
    last: Set[int] = frozenset(),
    sweep: Sequence[int] = (),
    hurried: bool = False,
) -> Elimination:
    """The cheapest order found that ends with the variables `last`. Ending with `sweep` is tried first.

    The effort is in proportion to the order's cost. Equal inputs give equal orders.
    """
    haste = _HURRY if hurried else 1
    one_order = len(sizes) * _LOOKS_PER_VARIABLE * _CELLS_PER_LOOK
    if hurried and not last and len(sizes) < _LARGE_GRAPH:
        # Even one clique of all variables may cost less than looking for an order.
        cells = math.prod(sizes)
        if cells <= min(one_order, most_cells // _CELLS_PER_LOOK):
            return Elimination([*reversed(range(len(sizes)))], cells, rough=True)
    graph = graph_of(len(sizes), scopes)
    swept = Elimination([], most_cells + 1)
    if sweep:
        swept = _follow(graph, sizes, [*sorted(graph.keys() - sweep), *sweep], most_cells)
        if swept.cells <= min(most_cells, one_order * haste):
            return replace(swept, rough=swept.cells > one_order)
    start = _peel(graph, sizes, last)
    if not graph and start.cells < min(swept.cells, most_cells):
        return start

    best = Elimination([], most_cells + 1)
    if len(graph) >= _LARGE_GRAPH:
        # A lattice's variables are mostly listed row by row.
        for order in (_wavefront(graph), list(graph)):
            tried = _follow(graph, sizes, sorted(order, key=last.__contains__), best.cells - 1)
            best = tried if tried.cells < best.cells else best
        if best.cells > most_cells and _hopeless(graph):
            return swept

    looks, worth = 0, 0.0
    for weights, noise in _strategies(sizes):
        tried = _greedy(_copy(graph), sizes, weights, noise, last, min(best.cells, most_cells), progress)
        best = tried if tried.cells < best.cells else best
        looks += tried.looks * haste
        if best.cells > most_cells and looks > _MOST_LOOKS / 5:
            break
        cells = min(best.cells, swept.cells)
        worth = min((cells if cells <= most_cells else tried.cells) / _CELLS_PER_LOOK, _MOST_LOOKS)
        if looks >= worth:
            break
        progress(looks / _MOST_LOOKS)
    best = Elimination(start.order + best.order, start.cells + best.cells)
    best = swept if swept.cells <= min(best.cells, most_cells) else best
    best.rough = hurried and looks / haste < worth
    return best


def graph_of(count: int, scopes: Iterable[Sequence[int]]) -> Graph:
    """Variables are neighbours if they share a factor."""
    graph: Graph = {variable: set() for variable in range(count)}
    for scope in scopes:
        if len(scope) > 1:
            for variable in scope:
                graph[variable].update(scope)
    for variable, neighbours in graph.items():
        neighbours.discard(variable)
    return graph


def separators(graph: Graph, order: Sequence[int]) -> Iterator[set[int]]:
    """The neighbours that each variable has when its turn comes."""
    turn = {variable: index for index, variable in enumerate(order)}
    inherited: Graph = {}
    for index, variable in enumerate(order):
        near = {other for other in graph[variable] if turn[other] > index}
        near.update(inherited.pop(variable, ()))
        near.discard(variable)
        if near:
            inherited.setdefault(min(near, key=turn.__getitem__), set()).update(near)
        yield near


def _follow(graph: Graph, sizes: Sequence[int], order: Sequence[int], most_cells: int) -> Elimination:
    """What a given order costs. Gives up past `most_cells`."""
    done = Elimination([])
    for variable, near in zip(order, separators(graph, order), strict=True):
        done.cells += sizes[variable] * math.prod(map(sizes.__getitem__, near))
        if done.cells > most_cells:
            break
        done.order.append(variable)
    return done


def _wavefront(graph: Graph) -> list[int]:
    """Breadth first from a far corner of each part, and reversed (Cuthill and McKee, 1969; George, 1971)."""

    def spread(corner: int) -> list[int]:
        reached, seen = [corner], {corner}
        for variable in reached:
            if new := graph[variable] - seen:
                seen |= new
                reached += sorted(new, key=lambda other: (len(graph[other]), other))
        return reached

    order: dict[int, None] = {}
    for variable in graph:
        if variable not in order:
            order.update(dict.fromkeys(spread(spread(variable)[-1])))
    return list(reversed(order))


def _hopeless(graph: Graph) -> bool:
    """Whether a rough order, by multiple minimum degree (Liu, 1985), ends far beyond any memory."""
    graph = _copy(graph)
    # Rounds that remove next to nothing would take longer than the search that they are to spare.
    for _ in range(_MOST_ROUNDS):
        least = min(map(len, graph.values()), default=0)
        if least > 1.2 * _HOPELESS_DEGREE:
            return True
        touched: set[int] = set()
        for variable in [variable for variable, near in graph.items() if len(near) <= 1.2 * least + 2]:
            if variable not in touched:
                touched |= (near := graph.pop(variable))
                for other in near:
                    theirs = graph[other]
                    theirs |= near
                    theirs.remove(other)
                    theirs.remove(variable)
    return False


def _copy(graph: Graph) -> Graph:
    return {variable: set(near) for variable, near in graph.items()}


def _strategies(sizes: Sequence[int]) -> Iterator[tuple[Sequence[int], Sequence[float]]]:
    """What a new edge costs at each of its ends, and a factor on each variable's score."""
    ones = [1] * len(sizes)
    yield sizes, ones
    yield ones, ones
    rng = random.Random(0)
    weightings = [sizes, ones, [round(2**12 * math.log2(size)) or 1 for size in sizes]]
    while True:
        for weights in weightings:
            spread = rng.choice((0.05, 0.5, 1.5))
            yield weights, [1 + spread * rng.random() for _ in sizes]


def _peel(graph: Graph, sizes: Sequence[int], last: Set[int]) -> Elimination:
    """Removes variables whose neighbours are all joined already, which every good order does first."""
    done = Elimination([])
    waiting = list(graph)
    for variable in waiting:
        near = graph.get(variable)
        if near is None or variable in last or len(near) > _HOPELESS_DEGREE:
            continue
        for other in near:
            if len(near & graph[other]) < len(near) - 1:
                break
        else:
            done.order.append(variable)
            cells = sizes[variable]
            for other in graph.pop(variable):
                graph[other].remove(variable)
                cells *= sizes[other]
            done.cells += cells
            waiting += near
    return done


def _greedy(
    graph: Graph,
    sizes: Sequence[int],
    weights: Sequence[int],
    noise: Sequence[float],
    last: Set[int],
    most_cells: int,
    progress: Progress,
) -> Elimination:
    """Always takes the variable whose removal adds the lightest edges. Gives up past `most_cells`."""
    # Weighing the fill looks at each edge, even if every variable then proves hopeless.
    wide = sum(len(near) ** 2 for near in graph.values() if len(near) > _HOPELESS_DEGREE)
    done = Elimination([], looks=len(sizes) + min(wide, _MOST_LOOKS) // 8)
    fills, size_of = _Fills(graph, weights), sizes.__getitem__

    def score(variable: int) -> tuple[bool, float, int, int]:
        near, waits = graph[variable], variable in last
        if len(near) > _HOPELESS_DEGREE:
            return waits, math.inf, 2 ** min(len(near), 64), variable
        done.looks += len(near)
        cells = sizes[variable] * math.prod(map(size_of, near))
        return waits, fills.missing[variable] * noise[variable], cells, variable

    scores = {variable: score(variable) for variable in graph}
    heap = sorted(scores.values())
    while graph:
        _, _, cells, variable = entry = heapq.heappop(heap)
        if scores.get(variable) is not entry:
            continue
        done.cells += cells
        if done.cells > most_cells:
            break
        done.order.append(variable)
        if len(done.order) % 1024 == 0:
            progress(0)
        del scores[variable]
        for other in fills.remove(variable):
            scores[other] = score(other)
            heapq.heappush(heap, scores[other])
    return done


class _Fills:
    """The weight of the edges `missing` among each variable's neighbours, kept up as variables go.

    An edge weighs the product of its ends' weights. `around` adds up each variable's neighbours' weights.
    """

    def __init__(self, graph: Graph, weights: Sequence[int]) -> None:
        self.graph, self.weights = graph, weights
        weight_of = weights.__getitem__
        self.around = {variable: sum(map(weight_of, near)) for variable, near in graph.items()}
        twice = dict.fromkeys(graph, 0)
        for one, near in graph.items():
            for other in near:
                if one < other:
                    common = sum(map(weight_of, near & graph[other]))
                    twice[one] += weights[other] * (self.around[one] - weights[other] - common)
                    twice[other] += weights[one] * (self.around[other] - weights[one] - common)
        self.missing = {variable: weight // 2 for variable, weight in twice.items()}

    def remove(self, variable: int) -> set[int]:
        """Joins a variable's neighbours in its place, and returns the variables whose fill has changed."""
        graph, weights, around, missing = self.graph, self.weights, self.around, self.missing
        near = graph.pop(variable)
        changed = set(near)
        for one in near if missing[variable] else ():
            for other in near - graph[one] - {one}:
                common = graph[one] & graph[other]
                changed |= common
                edge, shared = weights[one] * weights[other], 0
                for third in common:
                    missing[third] -= edge
                    shared += weights[third]
                missing[one] += weights[other] * (around[one] - shared)
                missing[other] += weights[one] * (around[other] - shared)
                around[one] += weights[other]
                around[other] += weights[one]
                graph[one].add(other)
                graph[other].add(one)
        for other in near:
            graph[other].remove(variable)
            around[other] -= weights[variable]
            missing[other] -= weights[variable] * (around[other] + weights[other] - around[variable])
        changed.discard(variable)
        return changed
