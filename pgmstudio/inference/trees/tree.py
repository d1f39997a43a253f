"""The shape of a junction tree, which depends on the factors' variables and not on their numbers.

The tree is binary (Shenoy, “Binary join trees”, 1997): each clique multiplies two tables and sums out the
variables that no other table has. The result, on its separator, is a table for the next clique.
"""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import accumulate, chain, combinations, pairwise
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.inference.layout import SLOT, TABLE, Shape, Workspace
from pgmstudio.inference.trees.elimination import best_order
from pgmstudio.progress import Progress

Scope = tuple[int, ...]

# Pairing is quadratic, so it looks only at this many of the smallest tables.
_PAIRING_WINDOW = 8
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
            by_variable = np.empty((4, len(self.shape.first_state) - 1), np.int64)
            return Workspace(np.empty(self.cells), np.empty(self.offsets, np.uint32), slots, *by_variable)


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
    tree = _Builder(sizes, scopes).build(elimination.order, last, keep, elimination.rough)
    if tree.bytes > memory:
        raise OverBudget(_in_units(tree.bytes), memory)
    return tree


def tree_along(structure: Structure, order: Sequence[int]) -> Tree:
    """The tree of a given order of all variables, however large. It takes no memory until it is used."""
    return _Builder(structure.sizes, structure.scopes).build(order, frozenset(), keep=False)


class OverBudget(TooLarge):
    """A tree that is too large. `figures` says by how much, for messages that know the cause better."""

    def __init__(self, needed: str, memory: int) -> None:
        self.figures = f"needs {needed}, and the budget is {_in_units(memory)}"
        super().__init__(
            f"The network is too densely connected for exact beliefs: its junction tree {self.figures}. "
            "Fewer arcs or fewer states would make it smaller."
        )


def _in_units(count: int) -> str:
    units = ("bytes", "kB", "MB", "GB", "TB", "PB", "EB")
    power = min((len(str(count)) - 1) // 3, len(units) - 1)
    return f"{min(count / 1000**power, 999):.3g} {units[power]}"


class _Builder:
    """Tables are numbered as in `layout`. For small networks this is most of the time to first beliefs."""

    def __init__(self, sizes: Sequence[int], scopes: Sequence[Scope]) -> None:
        self.sizes = sizes
        self.factors = len(scopes)
        self.scopes: list[Sequence[int]] = [*scopes, *zip(range(len(sizes)))]
        self.cells = [*[math.prod(map(sizes.__getitem__, scope)) for scope in scopes], *sizes]
        self.axes = list(chain.from_iterable(self.scopes))
        #: The fields of each `TABLE` in turn.
        self.fields: list[int] = []
        for start, end in pairwise(accumulate(map(len, self.scopes), initial=0)):
            self.fields += start, end, end, end, end, -1, -1
        self.terms = 0
        #: How many tables that are not yet joined have each variable.
        self.holders = [0] * len(sizes)
        for variable in self.axes:
            self.holders[variable] += 1

    def build(self, order: Sequence[int], last: Set[int], keep: bool, rough: bool = False) -> Tree:
        """Bucket elimination (Dechter, 1999): a table waits for the first of its variables to go."""
        turn = dict(zip(order, range(len(order)), strict=True))
        for variable in last if keep else ():
            self.holders[variable] += 1
            turn[variable] = len(order)
        buckets: list[list[int]] = [[] for _ in range(len(order) + 1)]

        def put(table: int) -> None:
            first = len(order)
            for variable in self.scopes[table]:
                if turn[variable] < first:
                    first = turn[variable]
            buckets[first].append(table)

        # A variable cannot leave the tree before its findings have entered, so holding them back delays it.
        for table in (*self._factors_with_findings(last), *(self.factors + each for each in sorted(last))):
            put(table)
        for bucket in filter(None, buckets):
            put(self._join_all(bucket))
        first_state = np.array([0, *accumulate(self.sizes)], np.int64)
        tables = np.fromiter(self.fields, np.int64, len(self.fields)).view(TABLE)
        shape = Shape(first_state, tables, np.array(self.axes, np.int64))
        separators = self.cells[self.factors + len(self.sizes) :]
        # Beyond the tables, room to add up the ratios of two; beyond the cliques' lists, room for a factor's.
        cells = sum(self.cells) + 3 * max(self.cells)
        offsets = 2 * (sum(separators) + len(separators) + self.terms) + max(self.cells[: self.factors])
        return Tree(shape, cells, offsets, rough)

    def _factors_with_findings(self, held_back: Set[int]) -> list[int]:
        """Each variable's findings enter at the smallest factor that has it."""
        joined = list(range(self.factors))
        waiting = set(range(len(self.sizes))) - held_back
        for factor in sorted(joined, key=self.cells.__getitem__):
            new = waiting.intersection(self.scopes[factor])
            waiting -= new
            for variable in sorted(new, key=self.holders.__getitem__) if len(new) > 1 else new:
                joined[factor] = self._join(self.factors + variable, joined[factor])
        return joined

    def _join_all(self, bucket: list[int]) -> int:
        """Joins tables in pairs, the smallest clique first."""
        if len(bucket) > 2:
            alike: dict[frozenset[int], int] = {}
            for table in sorted(bucket, key=self.cells.__getitem__, reverse=True):
                scope = frozenset(self.scopes[table])
                alike[scope] = self._join(alike[scope], table) if scope in alike else table
            bucket = list(alike.values())
        while len(bucket) > 2:
            window = bucket[-_PAIRING_WINDOW:]
            pair = min(combinations(window, 2), key=self._clique_cells)
            bucket[-_PAIRING_WINDOW:] = [*(table for table in window if table not in pair), self._join(*pair)]
        return self._join(*bucket) if len(bucket) == 2 else bucket[0]

    def _clique_cells(self, pair: tuple[int, int]) -> int:
        cells, scope = self.cells[pair[0]], self.scopes[pair[0]]
        for variable in self.scopes[pair[1]]:
            if variable not in scope:
                cells *= self.sizes[variable]
        return cells

    def _join(self, left: int, right: int) -> int:
        cells, scopes, holders, axes = self.cells, self.scopes, self.holders, self.axes
        # The kernels run along the variables that only the right table has, so it is the larger one.
        if cells[left] > cells[right]:
            left, right = right, left
        left_only = list(scopes[left])
        shared, summed, right_only = [], [], []
        terms = columns = 1
        for variable in scopes[right]:
            if variable in left_only:
                left_only.remove(variable)
                holders[variable] -= 1
                if holders[variable] > 1:
                    shared.append(variable)
                else:
                    summed.append(variable)
                    terms *= self.sizes[variable]
            else:
                right_only.append(variable)
                columns *= self.sizes[variable]
        scopes.append(scope := shared + left_only + right_only)
        cells.append(cells[left] // terms * columns)
        self.terms += terms
        start = len(axes)
        end = start + len(scope)
        axes += scope
        axes += summed
        self.fields += start, start + len(shared), end - len(right_only), end, len(axes), left, right
        return len(cells) - 1
