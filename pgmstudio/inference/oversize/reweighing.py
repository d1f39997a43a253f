"""Beliefs about gates that are not in a tree, though their causes are.

A gate is at most at some level if every cause's effect is. That chance is the expectation of a product with
one term for each cause: the tree's total with those terms as extra findings, over its total without them.
One pass finds it for many gates and levels side by side, each in a lane of its own.

A level's chance is the difference of two such numbers. Where that would lose digits, a pass with twice the
lanes carries the difference itself, which takes only sums of products.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from pgmstudio.inference.chains import effects, gate_of
from pgmstudio.inference.layout import Integers, Shape, Workspace
from pgmstudio.inference.trees.junction import Junction
from pgmstudio.model import Findings, Floats, Node
from pgmstudio.progress import Progress

# A level's chance is a difference. Below this share of its terms, too few of its digits would be right.
_LEAST_SHARE = 1e-5
# What is lost to underflow is far below this, as a share of the smallest cell in the tree.
_LEAST_PRODUCT = 1e-300
# Lanes are added while all tables stay in the processor's cache, but are too slow if very few.
_CACHED_CELLS, _FEWEST_LANES = 2**18, 32


def gate_beliefs(
    junction: Junction, findings: Findings, gates: Sequence[Node], memory: int, progress: Progress
) -> dict[str, Floats]:
    """Leaves out the gates with a level so unlikely that only a tree with the gate in it can be exact."""
    found: dict[str, Floats] = {}
    for paired in (False, True):
        waiting = [(node, gate) for node in gates if node.name not in found and (gate := gate_of(node))]
        if not waiting:
            break
        chances = [effects(gate) for _, gate in waiting]
        ends = accumulate(((1 + paired) * (len(node.states) - 1) for node, _ in waiting), initial=0)
        lanes = [slice(*span) for span in pairwise(ends)]
        terms = np.ones((len(junction.possible), lanes[-1].stop))
        terms[:, 1::2] = not paired
        states = {name: range(span.start, span.stop) for name, span in junction.spans.items()}
        for (node, _), rows, own in zip(waiting, chances, lanes, strict=True):
            columns = rows[1:, :-1].cumsum(axis=1)
            if paired:
                columns = np.stack([columns, rows[1:, 1:]], axis=-1).reshape(len(columns), -1)
            terms[[state for parent in node.parents for state in states[parent]], own] = columns
        causes = {junction.variables[parent][0] for node, _ in waiting for parent in node.parents}
        means, least = _expectations(junction, findings, terms, paired, causes, memory, progress)
        for (node, gate), rows, own in zip(waiting, chances, lanes, strict=True):
            levels = (_by_adding if paired else _by_subtracting)(rows[0].tolist(), means[own])
            if min(levels) > least:
                most = math.nextafter(1, 0) if len(levels) > 1 else 1
                found[node.name] = np.array([min(levels[rank], most) for rank in gate.ranks.tolist()])
    return found


def _by_subtracting(leak: list[float], at_most: list[float]) -> list[float]:
    """Each level's chance, or 0 where too few digits are left."""
    sums = [0.0, *(below * mean for below, mean in zip(accumulate(leak), [*at_most, 1], strict=True))]
    return [upper - lower if upper - lower > _LEAST_SHARE * upper else 0 for lower, upper in pairwise(sums)]


def _by_adding(leak: list[float], pairs: list[float]) -> list[float]:
    """Each pair is the chance that the causes stay below a level, and that they reach just that level."""
    steps = zip(accumulate(leak), leak[1:], pairs[::2], pairs[1::2], strict=False)
    higher = [leak_here * (below + here) + leak_below * here for leak_below, leak_here, below, here in steps]
    return [leak[0] * pairs[0] if pairs else 1, *higher]


def _expectations(
    junction: Junction,
    findings: Findings,
    terms: Floats,
    paired: bool,
    causes: set[int],
    memory: int,
    progress: Progress,
) -> tuple[list[float], float]:
    """For each column of `terms`, the expected product of its states' terms; and the least to be trusted."""
    # Imported only now, because numba is slow to load.
    from pgmstudio.inference.oversize.reweighing_kernels import reweigh

    tree, means = junction.tree, np.zeros(terms.shape[1])
    space = tree.workspace()
    weights, _, logs = junction.propagate_in(space, findings, distribute=False)
    first_variable = len(junction.numbers.smallest)
    order, places, cells = _stacked(tree.shape, space, {first_variable + cause for cause in causes})
    width = min(max(_CACHED_CELLS // cells, _FEWEST_LANES), (memory - tree.bytes) // (8 * cells)) // 2 * 2
    if logs or width == 0:
        return means.tolist(), math.inf
    stack = np.empty(cells * min(width, len(means)))
    for first in range(0, len(means), width):
        progress(first / len(means))
        lanes = np.ascontiguousarray(terms[:, first : first + width])
        reweigh(stack, lanes, paired, weights, order, places, first_variable, tree.shape, space)
        means[first : first + width] = stack[places[-1] * lanes.shape[1] :][: lanes.shape[1]]
    smallest = (space.slots["low"] * np.minimum(space.slots["scale"], 1)).min()
    return means.tolist(), _LEAST_PRODUCT / max(float(smallest), _LEAST_PRODUCT)


def _stacked(shape: Shape, space: Workspace, leaves: set[int]) -> tuple[Integers, Integers, int]:
    """The tables that these leaves bear on, depth first; each one's place, or −1; and the room they need.

    Tables at odd and even depths take turns on two stacks, so a clique's two tables are on top of the other.
    """
    pairs, counts = shape.tables[["left", "right"]].tolist(), space.slots["count"].tolist()
    changed = set(leaves)
    for table, pair in enumerate(pairs):
        if not changed.isdisjoint(pair):
            changed.add(table)
    visits, waiting = [], [(len(pairs) - 1, 0)]
    while waiting:
        visits.append(visit := waiting.pop())
        waiting += [(part, 1 - visit[1]) for part in pairs[visit[0]] if part in changed]
    visits.reverse()
    places, tops, most = np.full(len(pairs), -1), [0, 0], [0, 0]
    for table, side in visits:
        places[table] = tops[side]
        tops[side] += counts[table]
        most[side] = max(most[side], tops[side])
        tops[1 - side] -= sum(counts[part] for part in pairs[table] if part in changed)
    places[[table for table, side in visits if side]] += most[0]
    return np.array([table for table, _ in visits]), places, sum(most)
