"""A fit, for people to look over before they apply it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import ModelError
from pgmstudio.learning.parameters.intervals import table_intervals
from pgmstudio.model import Distribution, Floats, Indexes, Network, Table
from pgmstudio.model.table import row_states

#: With fewer whole cases, an interval covers most of the way from 0 to 1.
_TELLING = 2


@dataclass(frozen=True, eq=False)
class NodeFit:
    """One table before and after. `counts` has its shape, and holds the cases that showed the whole family.

    `fitted` is False where the table is `locked`, or the data say nothing about it. For a kind other
    than a table, `counts` has only the rows whose parents' states are `given`, and there are no intervals.
    """

    name: str
    old: Distribution
    new: Distribution
    counts: Floats
    locked: bool
    fitted: bool
    given: Indexes | None = None

    @cached_property
    def rows(self) -> tuple[Floats, Floats]:
        """The old and the new probabilities in the rows of `counts`, with axes `(row, state)`."""
        if self.given is None:
            return self.old.expanded().rows, self.new.expanded().rows
        return self.old.rows_at(self.given), self.new.rows_at(self.given)

    def parent_states(self, row: int) -> list[int]:
        return list(
            (row_states(self.new.shape, [row])[0] if self.given is None else self.given[row]).tolist()
        )

    def cases_behind(self, row: int) -> float:
        """The cases of which the counts in this row are shares."""
        return float(self.counts.reshape(-1, self.new.shape[-1])[row].sum())

    @cached_property
    def largest_change(self) -> float:
        return float(np.abs(self.rows[1] - self.rows[0]).max())

    @property
    def rows_without_data(self) -> NDArray[np.intp]:
        """Rows that no case, now or earlier, has reached. Other kinds share their numbers among rows."""
        if not isinstance(self.new, Table):
            return np.empty(0, np.intp)
        return np.flatnonzero(~self.new.tallies()[:2].any(axis=0) & (not self.locked))

    @property
    def approximate(self) -> bool:
        """Whether EM had a part in the table. Its intervals are then approximate."""
        return isinstance(self.new, Table) and bool(self.new.tallies()[1].any())

    @property
    def untold_rows(self) -> int:
        """How many rows EM filled although the data say next to nothing of them."""
        if not isinstance(self.new, Table):
            return 0
        return int(((self.new.tallies()[1] > 0) & (self.new.whole_cases() < _TELLING)).sum())

    @property
    def interval_kind(self) -> str:
        return "credible" if isinstance(self.new, Table) and self.new.tallies()[2].any() else "confidence"

    def intervals(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """Lower and upper bounds in the shape of `counts`, with NaN in rows without data."""
        if not isinstance(self.new, Table):
            return np.full(self.counts.shape, np.nan), np.full(self.counts.shape, np.nan)
        return table_intervals(self.new, level)


def largest_first(nodes: Iterable[NodeFit]) -> tuple[NodeFit, ...]:
    return tuple(sorted(nodes, key=lambda node: (-round(node.largest_change, 9), node.name)))


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The fitted `network`, and what to know before trusting it. `nodes` has the largest change first.

    `rows` were read, and stand for `cases` once `impossible_rows` are left out. `overruling_rows` went
    against a 0 in a table that is not locked, and were counted. Both are numbered from 0, as in the data's
    frame. `trace` has EM's objective at each iteration of the best start, and is empty without EM.
    """

    original: Network
    network: Network
    nodes: tuple[NodeFit, ...]
    rows: int
    cases: float
    log_likelihood: float
    impossible_rows: tuple[int, ...]
    overruling_rows: tuple[int, ...]
    trace: tuple[float, ...]
    converged: bool
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n  ".join(
            [f"Fit to {self.rows:,} rows, log-likelihood {self.log_likelihood:.6g}", *self.notes]
        )

    def __getitem__(self, name: str) -> NodeFit:
        return next(node for node in self.nodes if node.name == self.network[name].name)

    @property
    def parameters(self) -> int:
        """The free parameters of the fitted tables."""
        return sum(node.new.free_parameters for node in self.nodes if node.fitted)

    @property
    def aic(self) -> float:
        """Akaike's criterion, 2k − 2 log L. Lower is better."""
        return 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """Schwarz's criterion, k log n − 2 log L. Lower is better."""
        return self.parameters * math.log(self.cases) - 2 * self.log_likelihood

    def apply_to(self, net: Network, names: Iterable[str] | None = None) -> Network:
        """`net` with the new tables of these nodes, or of all. It may have been redrawn since the fit."""

        def basis(network: Network, name: str) -> object:
            node = network[name]
            return (
                node.distribution,
                node.first,
                [(each, network[each].states) for each in (*node.parents, name)],
            )

        changed = []
        for name in self.network.names if names is None else names:
            new, old = self.network[name], self.original[name]
            if new.distribution is not old.distribution or new.first is not old.first:
                if basis(net, name) != basis(self.original, name):
                    raise ModelError(f"“{net[name].label}” has changed since the fit. Fit the tables again.")
                changed.append(replace(net[name], distribution=new.distribution, first=new.first))
        return net.with_nodes(changed)
