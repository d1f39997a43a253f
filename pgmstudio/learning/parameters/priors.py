"""What is believed of a table before the data, and the table that the data then give."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pgmstudio.learning.kinds.fitters import fitter_of
from pgmstudio.model import Floats, Mark, Network, Node, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.kinds.threshold import SoftThreshold

PriorFrom = Literal["uniform", "table"]

#: Imagined cases in each row. For two states this is Jeffreys' prior.
DEFAULT_PRIOR = 1.0
#: EM leaks a little into every row. One that was never seen and gets less than this has no data.
_LEAST_INFERRED = 0.5


def is_fittable(node: Node) -> bool:
    own = node.distribution
    return isinstance(own, Table | Potential | Gaussian | SoftThreshold) or fitter_of(own) is not None


def is_locked(node: Node) -> bool:
    """Whether fitting leaves the node's numbers alone, as it always does those of a kind without a fitter."""
    return node.protected or not is_fittable(node)


@dataclass(frozen=True)
class Prior:
    """A Dirichlet distribution for each row of `table`, whose parameters `cells` include earlier cases.

    `imagined` is the part of each row's sum that no case supplied. `zeros` are cells that an expert ruled
    out: EM keeps them at 0 unless a case shows them outright.
    """

    table: Table
    cells: Floats
    imagined: Floats
    zeros: np.ndarray

    @classmethod
    def of(cls, table: Table, weight: float, source: PriorFrom) -> Prior:
        counts, inferred, imagined = table.tallies()
        fitted = counts + inferred > 0
        imagined = imagined * fitted
        cells = (counts + inferred + imagined) * table.probabilities
        # A fitted row holds its prior already, and must not vouch for itself.
        if source == "table":
            added = np.where(fitted, 0, weight)
            zeros = (table.probabilities == 0) & (imagined + added > 0)
            return cls(table, cells + added * table.probabilities, imagined + added, zeros)
        added = np.maximum(weight - imagined, 0)
        return cls(table, cells + added / table.shape[-1], imagined + added, np.zeros(table.shape, bool))

    def updated(self, expected: Floats, seen: Floats, inferred: Floats, batch: str) -> Table:
        """The posterior mean. `expected` has the cases by cell; `seen` and `inferred` have them by row."""
        table = self.table
        before = table.tallies()
        informed = (seen > 0) | (inferred >= _LEAST_INFERRED)
        after = np.where(informed, [before[0] + seen, before[1] + inferred, self.imagined], before)
        unfitted_marks = np.maximum(table.marks, (before[0] + before[1] == 0) * Mark.REVIEW)
        return Table(
            np.where(informed, normalised(self.cells + expected), table.probabilities),
            np.where(informed, Mark.NONE, unfitted_marks),
            table.drafts,
            after[0],
            after[1],
            after[2],
            tuple(dict.fromkeys((*table.batches, batch))),
            table.stated,
            None if table.worth is None else table.whole_cases() + seen * informed,
        )

    @property
    def strength(self) -> Floats:
        """What each row's earlier and imagined cases are worth."""
        return self.table.whole_cases() + self.imagined


def with_worth(net: Network, priors: Mapping[str, Prior], worth: Mapping[str, Floats]) -> Network:
    """Its tables, knowing what the new cases are `worth`. Where that is NaN, those seen whole count."""

    def told(name: str) -> Table:
        table = net.tables[name]
        counts, inferred, _ = table.tallies()
        cases = np.minimum(priors[name].table.whole_cases() + worth[name], counts + inferred)
        return replace(table, worth=np.where(np.isnan(cases), table.whole_cases(), cases))

    filled = [name for name in worth if net.tables[name].tallies()[1].any()]
    return net.with_nodes(replace(net[name], distribution=told(name)) for name in filled)
