"""The PC algorithm, in the stable form of Colombo and Maathuis (2014).

Two nodes stay linked unless some set of their neighbours makes them independent. A common neighbour that is
not in that set is a collider, and further directions follow from the colliders.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from pgmstudio.graph.equivalence import Pair, PartlyDirected
from pgmstudio.learning.counting import condensed, count_family
from pgmstudio.learning.structure.claims import g_test
from pgmstudio.learning.structure.growing import MOST_CELLS, Growing, is_above
from pgmstudio.model.knowledge import Parents, Rules
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress, unwatched

#: The p-value for the independence of two nodes given others, or None if it cannot be tested.
IndependenceTest = Callable[[int, int, tuple[int, ...]], float | None]
#: For each pair without a link, the p-value and the nodes that separate it.
Separations = dict[Pair, tuple[float, tuple[int, ...]]]

LEVEL = 0.01
MOST_GIVEN = 4


class PcResult(NamedTuple):
    graph: Parents
    #: Links that the tests gave no direction, or both, each way round.
    unsure: frozenset[Pair]
    #: Links that the tests found, but that the rules or a table's size had no room for.
    dropped: tuple[Pair, ...]


def g_squared(observations: Observations, sizes: Sequence[int]) -> IndependenceTest:
    """Each test uses the rows that show all its nodes."""
    from scipy.special import chdtrc

    most_cells, rows = min(observations.cases, MOST_CELLS), condensed(observations)

    def test(one: int, other: int, given: tuple[int, ...]) -> float | None:
        family = [*given, one, other]
        shape = [sizes[node] for node in family]
        if given and math.prod(shape) > most_cells:
            return None
        statistic, freedom = g_test(count_family(rows, sizes, family).reshape(-1, *shape[-2:]))
        if freedom:
            return float(chdtrc(freedom, statistic))
        # A node that the given ones fix, as a copy of it does, would seem independent of everything.
        return None if given else 1.0

    return test


def pc(
    test: IndependenceTest,
    sizes: Sequence[int],
    rules: Rules,
    progress: Progress = unwatched,
    deepest: int | None = None,
) -> PcResult:
    """Always acyclic: of colliders that conflict, the one with the clearer test wins.

    `deepest` is the most nodes that a test is given.
    """
    weakest, separations = _skeleton(test, rules, progress, deepest)
    partly = PartlyDirected(len(sizes), weakest)

    def acyclic(parent: int, child: int) -> bool:
        return not is_above(partly.parents, child, parent)

    def direct(parent: int, child: int) -> bool:
        if child in partly.loose[parent] and acyclic(parent, child):
            partly.orient(parent, child)
        return parent in partly.parents[child]

    for child, required in enumerate(rules.required):
        for parent in required:
            direct(parent, child)
    for parent, child in partly.loose_links():
        if rules.allowed[parent, child] and not rules.allowed[child, parent]:
            direct(parent, child)
    unsure: set[Pair] = set()
    for ends, (_, given) in sorted(separations.items(), key=lambda item: (-item[1][0], item[0])):
        for middle in sorted((partly.linked[ends[0]] & partly.linked[ends[1]]) - set(given)):
            if all(acyclic(end, middle) for end in ends):
                for end in ends:
                    direct(end, middle)
            else:
                unsure.update((end, middle) for end in ends if not acyclic(end, middle))
    partly.propagate(acyclic)
    unsure.update(partly.loose_links())
    for one, other in partly.loose_links():
        if not direct(one, other):
            direct(other, one)
        partly.propagate(acyclic)

    growing, dropped = Growing(rules, sizes), []
    for one, other in sorted(weakest, key=weakest.__getitem__):
        arc = (one, other) if one in partly.parents[other] else (other, one)
        if not growing.offer(*arc):
            dropped.append(arc)
    return PcResult(growing.graph, frozenset(unsure | {(b, a) for a, b in unsure}), tuple(dropped))


def _skeleton(
    test: IndependenceTest, rules: Rules, progress: Progress, deepest: int | None
) -> tuple[dict[Pair, float], Separations]:
    """The links, each with its largest p-value, and what separates the other pairs."""
    links = dict.fromkeys(combinations(rules.by_name, 2), 0.0)
    separations: Separations = {}
    for depth in range(len(rules.by_name)):
        # Fixed for the whole depth, which is what makes the order of the tests irrelevant.
        neighbours = PartlyDirected(len(rules.by_name), links).linked
        pairs = [(a, b) for a, b in links if a not in rules.required[b] and b not in rules.required[a]]
        tested = False
        for done, (one, other) in enumerate(pairs):
            progress(1 - 0.7**depth * (1 - 0.3 * done / len(pairs)))
            sides = sorted(neighbours[one] - {other}), sorted(neighbours[other] - {one})
            for given in dict.fromkeys(each for side in sides for each in combinations(side, depth)):
                if (p_value := test(one, other, given)) is not None:
                    tested = True
                    links[one, other] = max(links[one, other], p_value)
                    if p_value > LEVEL:
                        separations[one, other] = links.pop((one, other)), given
                        break
        if not tested or depth == deepest:
            break
    return links, separations
