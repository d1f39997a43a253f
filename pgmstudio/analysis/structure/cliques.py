"""The junction tree as textbooks draw it: the maximal cliques of the engine's order of elimination.

Blair and Peyton, “An introduction to chordal graphs and clique trees” (1993).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pgmstudio.graph.factorisation import readable
from pgmstudio.inference.chains import gate_of
from pgmstudio.inference.engine import DEFAULT_MEMORY
from pgmstudio.inference.factors import lower
from pgmstudio.inference.trees.elimination import best_order
from pgmstudio.inference.trees.tree import Structure
from pgmstudio.model import Network
from pgmstudio.notation import counted
from pgmstudio.progress import Progress, portion, unwatched

# Where the engine gives up, the search goes on to this many cells, and then leaves the rest as one clique.
_MOST_CELLS = 2**200


@dataclass(frozen=True)
class Clique:
    #: Indexes into the tree's `owners` and `labels`.
    members: frozenset[int]
    #: The product of its members' numbers of states.
    cells: int
    #: The index of the next clique towards the root, which comes earlier, or None for a root.
    parent: int | None
    #: The members that it shares with that clique.
    separator: frozenset[int]


@dataclass(frozen=True)
class JunctionTree:
    """A tree for each connected part of a model, rooted at its largest clique. The largest is first."""

    cliques: tuple[Clique, ...]
    #: The node that each variable belongs to. A noisy gate is a chain of steps, each of them a variable.
    owners: tuple[str, ...]
    labels: tuple[str, ...]
    structure: Structure
    #: Short of some variables if the search gave up, which then share one clique.
    order: tuple[int, ...]
    #: Whether the engine's search would have given up on it.
    too_large: bool

    @property
    def cells(self) -> int:
        return sum(clique.cells for clique in self.cliques)

    def names(self, members: frozenset[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.owners[member] for member in sorted(members)))

    def titles(self, members: frozenset[int]) -> list[str]:
        return [self.labels[member] for member in sorted(members)]

    def __str__(self) -> str:
        if not self.cliques:
            return "The model has no nodes."
        largest = self.cliques[0]
        text = (
            f"{counted(len(self.cliques), 'clique')} with {readable(self.cells)} cells in all. The largest "
            f"has {counted(len(largest.members), 'variable')} and {readable(largest.cells)} cells."
        )
        if self.too_large:
            text += (
                " That is too large to solve as one tree. The search was brief, so a smaller tree may exist."
            )
        return text


def junction_tree(net: Network, progress: Progress = unwatched) -> JunctionTree:
    """The tree of the whole model without findings. No table is made, so it may be of any size."""
    net.require_static("The junction tree")
    net.require_discrete("Counting the cells of a junction tree")
    structure = lower(net).structure
    sizes, scopes, sweep = structure
    order = best_order(sizes, scopes, 2 * DEFAULT_MEMORY, portion(progress, 0, 0.5), sweep=sweep).order
    too_large, grid = len(order) < len(sizes), net.lattice
    if too_large and grid:
        # Cell by cell across the shorter side, as a search takes long and ends with wider cliques.
        order = sorted(range(len(sizes)), key=lambda at: at % grid.columns if grid.columns > grid.rows else 0)
    elif too_large:
        onward = portion(progress, 0.5, 1)
        order = best_order(sizes, scopes, _MOST_CELLS, onward, sweep=sweep, hurried=True).order
    named = [(node.name, node.label) for node in net.variables]
    for node in filter(gate_of, net.variables):
        named += [(node.name, f"step {step} of {node.label}") for step in range(1, len(node.parents))]
    owners, labels = (tuple(pair[side] for pair in named) for side in (0, 1))
    cliques = _rooted(*maximal_cliques(structure, order), sizes)
    return JunctionTree(cliques, owners, labels, structure, tuple(order), too_large)


def maximal_cliques(
    structure: Structure, order: Sequence[int]
) -> tuple[list[frozenset[int]], list[tuple[int, int]]]:
    """The cliques, and the pairs of them that are joined. What the order lacks goes last, together."""
    turn = [len(order)] * len(structure.sizes)
    for index, variable in enumerate(order):
        turn[variable] = index
    buckets = [{variable} for variable in order] + [set(range(len(turn))).difference(order)]
    for scope in filter(None, structure.scopes):
        buckets[min(map(turn.__getitem__, scope))].update(scope)
    cliques: list[frozenset[int]] = []
    links: list[tuple[int, int]] = []
    # For each bucket, the cliques that send to it, and how many variables each of them sends.
    senders: list[list[tuple[int, int]]] = [[] for _ in buckets]
    for index, bucket in enumerate(buckets):
        if not bucket:
            continue
        # A bucket that one sender fills is part of that sender's clique.
        own = next((clique for clique, sent in senders[index] if sent == len(bucket)), len(cliques))
        if own == len(cliques):
            cliques.append(frozenset(bucket))
        links += [(clique, own) for clique, _ in senders[index] if clique != own]
        if index < len(order) and (rest := bucket - {order[index]}):
            receiver = min(map(turn.__getitem__, rest))
            buckets[receiver] |= rest
            senders[receiver].append((own, len(rest)))
    return cliques, links


def cells_of(members: frozenset[int], sizes: Sequence[int]) -> int:
    return math.prod(map(sizes.__getitem__, members))


def _rooted(
    members: list[frozenset[int]], links: list[tuple[int, int]], sizes: Sequence[int]
) -> tuple[Clique, ...]:
    cells = [cells_of(each, sizes) for each in members]
    near: list[list[int]] = [[] for _ in members]
    for one, other in links:
        near[one].append(other)
        near[other].append(one)
    placed: dict[int, Clique] = {}
    for root in sorted(range(len(members)), key=cells.__getitem__, reverse=True):
        waiting: list[tuple[int, int | None, frozenset[int]]] = [(root, None, frozenset())]
        for at, parent, above in waiting:
            if at not in placed:
                waiting += [(other, len(placed), members[at]) for other in near[at]]
                placed[at] = Clique(members[at], cells[at], parent, members[at] & above)
    return tuple(placed.values())
