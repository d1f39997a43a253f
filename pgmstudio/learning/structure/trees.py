"""Graphs of a fixed shape: naive Bayes, its tree-augmented form, and the Chow–Liu tree.

The expert's rules come before the shape: required arcs are added to it, and forbidden ones left out.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from pgmstudio.learning.counting import condensed, count_family
from pgmstudio.learning.structure.growing import Growing
from pgmstudio.model import Floats
from pgmstudio.model.knowledge import Parents, Rules
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress, unwatched


def naive_bayes(sizes: Sequence[int], rules: Rules, target: int) -> Parents:
    """The target is the parent of every other node."""
    return _star(sizes, rules, target).graph


def augmented_naive_bayes(
    observations: Observations,
    sizes: Sequence[int],
    rules: Rules,
    target: int,
    progress: Progress = unwatched,
) -> Parents:
    """Naive Bayes, and the best tree among the other nodes (Friedman, Geiger and Goldszmidt 1997)."""
    gains = _pair_gains(observations, sizes, (target,), progress)
    return _with_tree(_star(sizes, rules, target), gains, rules, rules.by_name[0], target)


def chow_liu(
    observations: Observations,
    sizes: Sequence[int],
    rules: Rules,
    root: int | None = None,
    progress: Progress = unwatched,
    *,
    pruned: bool = False,
) -> Parents:
    """The tree of the greatest likelihood (Chow and Liu 1968). If `pruned`, each arc must also raise BIC."""
    gains = _pair_gains(observations, sizes, (), progress)
    if pruned:
        freedom = np.array(sizes) - 1
        gains[gains <= np.outer(freedom, freedom) * math.log(observations.cases) / 2] = -np.inf
    return _with_tree(Growing(rules, sizes), gains, rules, rules.by_name[0] if root is None else root)


def _star(sizes: Sequence[int], rules: Rules, target: int) -> Growing:
    growing = Growing(rules, sizes)
    for node in rules.by_name:
        growing.offer(target, node)
    return growing


def _pair_gains(
    observations: Observations, sizes: Sequence[int], given: tuple[int, ...], progress: Progress
) -> Floats:
    """What an arc between two nodes adds to the log-likelihood: cases times mutual information."""

    def n_log_n(cells: Floats) -> float:
        return float(cells[cells > 0] @ np.log(cells[cells > 0]))

    gains, rows = np.full((len(sizes), len(sizes)), -np.inf), condensed(observations)
    pairs = list(combinations((node for node in range(len(sizes)) if node not in given), 2))
    for done, (one, other) in enumerate(pairs):
        progress(done / len(pairs))
        table = count_family(rows, sizes, [*given, one, other]).reshape(-1, sizes[one], sizes[other])
        joint = n_log_n(table) + n_log_n(table.sum(axis=(1, 2)))
        gains[one, other] = gains[other, one] = joint - n_log_n(table.sum(1)) - n_log_n(table.sum(2))
    return gains


def _with_tree(growing: Growing, gains: Floats, rules: Rules, root: int, target: int = -1) -> Parents:
    size = len(gains)
    weights = np.full((size + 1, size + 1), -np.inf)
    weights[:size, :size] = np.where(rules.allowed, gains, -np.inf)
    # The last node stands above all roots, at a cost, so that there are no more roots than there must be.
    weights[size, :size] = -1
    weights[size, root] = -0.999
    for child, required in enumerate(rules.required):
        if others := [parent for parent in required if parent != target]:
            weights[:, child] = -np.inf
            weights[others, child] = 0
            weights[size, child] = -1e12
    tree = _arborescence(weights)
    for child in rules.by_name:
        if tree[child] < size:
            growing.offer(int(tree[child]), child)
    return growing.graph


def _arborescence(weights: Floats) -> NDArray[np.intp]:
    """Each node's parent in the heaviest tree that hangs from the last node (Edmonds 1967)."""
    contractions = []
    while len(cycle := np.array(_cycle(parents := weights.argmax(axis=0)), np.intp)):
        rest = np.setdiff1d(np.arange(len(weights)), cycle)
        entering = weights[np.ix_(rest, cycle)] - weights[parents[cycle], cycle]
        leaving = weights[np.ix_(cycle, rest)]
        contractions.append((parents, cycle, rest, entering.argmax(axis=1), leaving.argmax(axis=0)))
        # The cycle becomes the first node.
        weights = np.block(
            [[-np.inf, leaving.max(axis=0)], [entering.max(axis=1)[:, None], weights[np.ix_(rest, rest)]]]
        )
    for outer, members, rest, entries, exits in reversed(contractions):
        outer[rest] = np.where(parents[1:] == 0, members[exits], rest[parents[1:] - 1])
        outer[members[entries[parents[0] - 1]]] = rest[parents[0] - 1]
        parents = outer
    return np.asarray(parents)


def _cycle(parents: NDArray[np.intp]) -> list[int]:
    rooted = {len(parents) - 1}
    for node in range(len(parents)):
        path: list[int] = []
        while node not in rooted:
            if node in path:
                return path[path.index(node) :]
            path.append(node)
            node = int(parents[node])
        rooted.update(path)
    return []
