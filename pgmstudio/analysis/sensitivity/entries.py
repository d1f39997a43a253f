"""How one answer depends on each entry of each table, exactly.

When an entry varies and the rest of its row keeps its proportions, the answer is a ratio of two linear
functions of it (Castillo, Gutiérrez and Hadi, 1997). Two propagations give the functions of all entries at
once (Kjærulff and van der Gaag, “Making sensitivity analysis computationally efficient”, 2000).
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pgmstudio.analysis.sensitivity.curves import Curves
from pgmstudio.analysis.sensitivity.parameters import Parameters, parameters_of
from pgmstudio.analysis.wording.chance import Chance
from pgmstudio.analysis.wording.phrases import hypothesis
from pgmstudio.errors import ModelError
from pgmstudio.graph.independence import requisite
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.notation import listed

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

# A range narrower than this share of the answer is rounding.
_NOISE = 1e-11
_NAMED = 4


@dataclass(frozen=True)
class Odds:
    """Each entry's odds are divided and multiplied by a factor. Entries of 0 and 1 stay."""

    factor: float = 2

    def __post_init__(self) -> None:
        if not 1 < self.factor < np.inf:
            raise ModelError("The factor by which odds vary must be a number above 1.")

    @property
    def words(self) -> str:
        return f"by {self.factor:g} times in odds, either way"

    def moved(self, value: Floats, rest: Floats, sign: int) -> tuple[Floats, Floats]:
        scaled = value * float(self.factor) ** sign
        return scaled / (scaled + rest), rest / (scaled + rest)


@dataclass(frozen=True)
class Points:
    """Each entry goes down and up by an amount, as far as 0 and 1."""

    amount: float

    def __post_init__(self) -> None:
        if not 0 < self.amount <= 1:
            raise ModelError("An entry can vary by more than 0 and at most 100 percentage points.")

    @property
    def words(self) -> str:
        if self.amount == 1:
            return "from 0% to 100%"
        return f"by {100 * self.amount:g} percentage point{'' if self.amount == 0.01 else 's'}, either way"

    def moved(self, value: Floats, rest: Floats, sign: int) -> tuple[Floats, Floats]:
        return np.clip(value + sign * self.amount, 0, 1), np.clip(rest - sign * self.amount, 0, 1)


Variation = Odds | Points
HALF_TO_DOUBLE = Odds(2)


@dataclass(frozen=True)
class Entry:
    """A cell of a table or, for another kind, of the rows that `parameters` gives it."""

    node: str
    row: int
    column: int
    value: float
    #: In words: “Wet: Yes, if Rain: No”.
    label: str
    placeholder: bool


@dataclass(frozen=True)
class Swing:
    """What an entry is `lowered` and `raised` to, and the answer at each. In between it is monotone."""

    entry: Entry
    derivative: float
    lowered: float
    raised: float
    if_lowered: float
    if_raised: float

    @property
    def low(self) -> float:
        return min(self.if_lowered, self.if_raised)

    @property
    def high(self) -> float:
        return max(self.if_lowered, self.if_raised)


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """The probability that `node` is in one of `states`, as a function of each entry in turn."""

    network: Network
    node: str
    states: tuple[str, ...]
    probability: float
    #: The nodes whose entries are in `curves`. No other node can matter, unless it is `left_out`.
    owners: tuple[Parameters, ...]
    curves: Curves
    left_out: tuple[str, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(owner.node.name for owner in self.owners)

    @property
    def subject(self) -> str:
        return hypothesis(self.network[self.node], self.states)

    @property
    def omission(self) -> str:
        """A sentence about `left_out`, or nothing."""
        if not self.left_out:
            return ""
        return f"These may matter too, but their kind cannot be ranked exactly: {self.listed(self.left_out)}."

    def listed(self, names: tuple[str, ...]) -> str:
        return listed((self.network[name].label for name in names), _NAMED)

    def derivatives(self, name: str) -> Floats:
        """∂answer/∂entry for a node's table, or its kind's own rows, with axes `(row, state)`."""
        owner = parameters_of(self.network, name)
        if owner is None or name in self.left_out:
            raise ModelError(f"“{self.network[name].label}” was left out: its numbers have no exact range.")
        if name not in self.names:
            return np.zeros(owner.values.shape)
        slopes: Floats = self.curves.slopes()[self.curves.owner == self.names.index(name)]
        return slopes.reshape(owner.values.shape)

    def answers(self, value: Floats | float, rest: Floats | float) -> Floats:
        """For each entry, the answer if it were `value`. `rest` is 1 − `value`, without its rounding."""
        return self.curves.answers(value, rest, self.probability)

    def widths(self, variation: Variation) -> Floats:
        """How wide each entry's range is."""
        down, up = (self.answers(*self._moved(variation, sign)) for sign in (-1, 1))
        widths = np.abs(up - down)
        return np.where(self.curves.distinct & (widths > _NOISE * np.maximum(up, down)), widths, 0)

    def widest(self, variation: Variation = HALF_TO_DOUBLE) -> dict[str, float]:
        """The widest range among each node's entries, for the nodes that have any."""
        most = np.zeros(len(self.names))
        np.maximum.at(most, self.curves.owner, self.widths(variation))
        return {name: width for name, width in zip(self.names, most.tolist(), strict=True) if width}

    def tornado(self, variation: Variation = HALF_TO_DOUBLE, count: int | None = None) -> list[Swing]:
        """The entries that move the answer, the widest range first."""
        widths = self.widths(variation)
        order = np.argsort(-widths, kind="stable")[: np.count_nonzero(widths)][:count]
        down, up = self._moved(variation, -1), self._moved(variation, 1)
        figures = np.stack([self.curves.slopes(), down[0], up[0], self.answers(*down), self.answers(*up)], 1)
        return [Swing(self.entry(at), *figures[at].tolist()) for at in order.tolist()]

    def entry(self, at: int) -> Entry:
        curves, row, column = self.curves, int(self.curves.row[at]), int(self.curves.column[at])
        owner = self.owners[curves.owner[at]]
        node, label = owner.node, f"{owner.node.label}: {owner.words(row, column)}"
        return Entry(node.name, row, column, float(curves.value[at]), label, bool(curves.placeholder[at]))

    def row_with(self, at: int, value: float, rest: float) -> tuple[float, ...]:
        """An entry's row, with that entry at `value` and the others sharing `rest`."""
        curves, column = self.curves, self.curves.column[at]
        size = self.owners[curves.owner[at]].values.shape[1]
        row = curves.value[at - column : at - column + size]
        changed = rest * (row / curves.rest[at] if curves.rest[at] else np.full(size, 1 / (size - 1)))
        changed[column] = value
        return tuple(changed.tolist())

    def _moved(self, variation: Variation, sign: int) -> tuple[Floats, Floats]:
        return variation.moved(self.curves.value, self.curves.rest, sign)


def sensitivity(engine: Engine, findings: Findings, name: str, states: str | Iterable[str]) -> Sensitivity:
    """How the probability that a node is in a state, or in any of several, depends on every entry."""
    engine.network.require_plain("Sensitivity analysis", "It has no probabilities to vary.")
    net, node = engine.network, engine.network[name]
    named = node.chosen(states)
    chosen = np.array([state in named for state in node.states])
    probability = Chance.of(engine.exact_query(findings).vector(name).tolist(), chosen.tolist()).probability
    derivatives = engine.derivatives(findings, name, chosen.astype(np.float64))
    needed = requisite(net, name, findings)
    owners, rows, left_out = [], [], []
    for each in net:
        if each.name not in needed or each.decision or not each.distribution.free_parameters:
            continue
        if (owner := parameters_of(net, each.name)) is None or each.name not in derivatives:
            left_out.append(each.name)
        else:
            owners.append(owner)
            rows.append(owner.rows(derivatives[each.name]))
    return Sensitivity(net, name, named, probability, tuple(owners), Curves.of(rows), tuple(left_out))
