"""The shape of a junction tree, which depends on the factors' variables and not on their numbers.

The tree is binary (Shenoy, “Binary join trees”, 1997): each clique multiplies two tables and sums out the
variables that no other table has. The result, on its separator, is a table for the next clique.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.inference.layout import SLOT, TABLE, Shape, Workspace
from pgmstudio.inference.trees.elimination import best_order
from pgmstudio.progress import Progress

Scope = tuple[int, ...]

# Python joins this many tables in a fraction of the time that compiling takes.
_FEW_TABLES = 2000
# Offsets into a table have 32 bits.
_MOST_BYTES = 8 * 2**32


class Structure(NamedTuple):
    """Each variable's number of states, and each factor's variables. Equal structures share a tree.

    `sweep` is a promising order in which to sum out the variables of gates, after all others.
    """

    sizes: Sequence[int]
    scopes: Sequence[Scope]
    sweep: Sequence[int] = ()


@dataclass(frozen=True, eq=False)
class Tree:
    """`cells` and `offsets` are the most that a propagation writes; findings only make it less."""

    shape: Shape
    cells: int
    offsets: int
    #: Whether a search in less of a hurry might find a smaller tree.
    rough: bool
    #: Touching fresh memory costs as much as a propagation, so the last workspace is kept for the next.
    spare: list[Workspace] = field(default_factory=list)

    @property
    def bytes(self) -> int:
        return 8 * self.cells + 4 * self.offsets + SLOT.itemsize * len(self.shape.tables)

    def workspace(self) -> Workspace:
        """Memory for one propagation, which no other thread has."""
        try:
            return self.spare.pop()
        except IndexError:
            slots = np.empty(len(self.shape.tables), SLOT)
            rows = np.empty((4, len(self.shape.first_state) - 1), np.int64)
            work, offsets = np.empty(self.cells), np.empty(self.offsets, np.uint32)
            return Workspace(work, offsets, slots, rows[0], rows[1], rows[2], rows[3])


def build_tree(
    structure: Structure,
    memory: int,
    progress: Progress,
    last: Set[int] = frozenset(),
    keep: bool = False,
    hurried: bool = False,
) -> Tree:
    """A tree over factors of this structure, among which every variable must occur.

    The variables `last` leave the tree in cliques of their own, after all others that they are tied to.
    With `keep` they never leave it, and the root is a table of them. A `hurried` tree is for one use.
    """
    sizes, scopes, sweep = structure
    memory = min(memory, _MOST_BYTES)
    # Cliques are never stored, so they may outgrow the memory, but by no more than is quick to pass over.
    elimination = best_order(sizes, scopes, 2 * memory, progress, last, () if last else sweep, hurried)
    if len(elimination.order) < len(sizes):
        raise OverBudget(f"more than {_in_units(8 * elimination.cells)}", memory)
    tree = tree_along(structure, elimination.order, last, keep, elimination.rough)
    if tree.bytes > memory:
        raise OverBudget(_in_units(tree.bytes), memory)
    return tree


def tree_along(
    structure: Structure,
    order: Sequence[int],
    last: Set[int] = frozenset(),
    keep: bool = False,
    rough: bool = False,
) -> Tree:
    """The tree of a given order of all variables. Its cells take no memory until it is used."""
    # Imported only now, because numba is slow to load.
    import pgmstudio.inference.trees.joining as joining

    sizes, scopes, _ = structure
    given = np.array([*sizes, *order, *map(len, scopes), *chain.from_iterable(scopes), *last], np.int64)
    tables = np.empty(2 * (len(scopes) + len(sizes)) - 1, TABLE)
    room = 4 * len(given)
    while True:
        first_state, axes = np.zeros(len(sizes) + 1, np.int64), np.empty(room, np.int64)
        notes = np.zeros((joining.NOTE_ROWS, len(tables) + len(sizes)), np.int64)
        used, cells, offsets = joining.join_all(
            len(tables) <= _FEW_TABLES, given, len(last), keep, first_state, tables, axes, notes
        )
        if used >= 0:
            return Tree(Shape(first_state, tables, axes[:used]), int(cells), int(offsets), rough)
        room *= 4


class OverBudget(TooLarge):
    """A tree that is too large. `figures` says by how much, for messages that know the cause better."""

    def __init__(self, needed: str, memory: int) -> None:
        self.figures = f"needs {needed}, and the budget is {_in_units(memory)}"
        super().__init__(
            f"The model is too densely connected for exact probabilities: its junction tree {self.figures}. "
            "Fewer arcs or fewer states would make it smaller."
        )


def _in_units(count: int) -> str:
    units = ("bytes", "kB", "MB", "GB", "TB", "PB", "EB")
    power = min((len(str(count)) - 1) // 3, len(units) - 1)
    return f"{min(count / 1000**power, 999):.3g} {units[power]}"
