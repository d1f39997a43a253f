"""Noisy-OR, noisy-AND and noisy-MAX: causes that act independently, of which the most severe effect shows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats, Indexes, adds_up, frozen, normalised
from pgmstudio.model.kinds.additive import Additive

#: Below this, a difference between two probabilities is float noise.
NOISE = 1e-13


@dataclass(frozen=True, eq=False)
class Gate(Additive):
    """Each parent draws a state of the node from its block, so does the leak, and the most severe one wins.

    `base` is the leak. Blocks are free of it (Díez 1993), and their columns are in the node's own order.
    `severity` lists the node's states from the mildest, which is to say no effect, to the most severe.

    A noisy-AND is the same sum with the effect as its mildest state: each condition that is missing may
    prevent it. `conjunctive` only says that people think of it that way.
    """

    severity: tuple[int, ...]
    conjunctive: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "severity", tuple(map(int, self.severity)))
        if not self.severity or sorted(self.severity) != list(range(len(self.base))):
            raise ModelError("The order of severity must name each state of the node once.")
        rows = np.vstack([*self.blocks, self.base])
        if not (rows.min() >= 0 and adds_up(rows).all()):
            raise ModelError("Each cause of a gate, and its leak, needs probabilities that add up to 1.")

    @classmethod
    def noisy_or(
        cls,
        strengths: Iterable[float],
        leak: float = 0,
        *,
        effect: int = 0,
        harmless: int | Sequence[int] = 1,
    ) -> Self:
        """For two-state nodes. A strength is the chance that a cause, when present, brings the effect about.

        `effect` is a state of the node, and `harmless` one of every parent, or of each. The defaults suit
        states in the order yes, no.
        """
        chances = list(strengths)
        quiet = [harmless] * len(chances) if isinstance(harmless, int) else harmless
        if len(quiet) != len(chances) or not {effect, *quiet} <= {0, 1}:
            raise ModelError("Give the state 0 or 1 for the node, and for each of its parents.")

        def row(chance: float) -> list[float]:
            # Rounded so that 90% leaves 10% and not 9.999999999999998%.
            return [chance, round(1 - chance, 15)][:: -1 if effect else 1]

        blocks = (
            np.array([row(0 if state == off else chance) for state in (0, 1)])
            for chance, off in zip(chances, quiet, strict=True)
        )
        return cls(tuple(blocks), np.array(row(leak)), (1 - effect, effect))

    @classmethod
    def noisy_and(
        cls, needs: Iterable[float], leak: float = 0, *, effect: int = 0, needed: int | Sequence[int] = 0
    ) -> Self:
        """A need is the chance that a missing condition prevents the effect. The leak prevents it too."""
        return replace(cls.noisy_or(needs, leak, effect=1 - effect, harmless=needed), conjunctive=True)

    @classmethod
    def noisy_max(
        cls, effects: Iterable[ArrayLike], leak: ArrayLike, severity: Iterable[int] | None = None
    ) -> Self:
        """`effects` has a block for each parent. By default the node's states go from mild to severe."""
        base = frozen(leak, np.float64)
        blocks = tuple(frozen(block, np.float64) for block in effects)
        return cls(blocks, base, tuple(range(base.size) if severity is None else severity))

    @property
    def title(self) -> str:
        return "Noisy-AND" if self.conjunctive else "Noisy-MAX" if len(self.base) > 2 else "Noisy-OR"

    @property
    def neutral(self) -> Floats:
        return np.asarray(np.arange(len(self.base)) == self.severity[0], np.float64)

    @cached_property
    def ranks(self) -> Indexes:
        """Each state's place in `severity`."""
        return np.argsort(self.severity)

    def ranked(self, rows: Floats) -> Floats:
        """Rows with their columns from the mildest to the most severe. `[..., ranks]` undoes it."""
        return rows[..., list(self.severity)]

    def harmless(self, axis: int) -> list[int]:
        """The states of a parent that have no effect."""
        return [int(state) for state in np.flatnonzero(~self.ranked(self.blocks[axis])[:, 1:].any(axis=1))]

    def combined(self, one: Floats, other: Floats) -> Floats:
        # Sums of products only: a difference of cumulative products would lose rare states.
        one, other = self.ranked(one), self.ranked(other)
        both = one * other.cumsum(axis=-1)
        both[..., 1:] += other[..., 1:] * one.cumsum(axis=-1)[..., :-1]
        return normalised(both[..., self.ranks])

    def apart(self, both: Floats, one: Floats) -> Floats | None:
        """The rows that make `both` when combined with the row `one`, or None if there are none."""
        both, one = self.ranked(both), self.ranked(one)
        if not one[0]:
            return None
        # From the chances of exceeding each state, which keep their digits when they are small.
        above, less = (rows[..., :0:-1].cumsum(axis=-1)[..., ::-1] for rows in (both, one))
        exceeding = (above - less) / one.cumsum()[:-1]
        rows = -np.diff(exceeding, prepend=1, append=0)
        noise = NOISE * np.concatenate([np.ones_like(both[..., :1]), above], axis=-1) / one[0]
        if (rows < -noise).any():
            return None
        return normalised(np.where(rows > noise, rows, 0))[..., self.ranks]

    def rows_at(self, states: Indexes) -> Floats:
        drawn = (block[column] for block, column in zip(self.blocks, states.T, strict=True))
        return reduce(self.combined, drawn, np.tile(self.base, (len(states), 1)))

    def averaged(self, weights: Sequence[Floats]) -> Floats:
        means = (each @ block for each, block in zip(weights, self.blocks, strict=True))
        return reduce(self.combined, means, self.base)

    def with_block(self, axis: int, block: Floats) -> Self:
        """If no state is left harmless, the leak takes what they all share, where that changes no row."""
        gate = super().with_block(axis, block)
        if not gate.harmless(axis):
            least = block[block[:, self.severity[0]].argmax()]
            if (rest := self.apart(block, least)) is not None:
                return replace(super().with_block(axis, rest), base=self.combined(self.base, least))
        return gate

    def with_state_order(self, order: Sequence[int]) -> Self:
        severity = [list(order).index(state) for state in self.severity]
        return self._with_columns(np.eye(len(self.base))[:, list(order)], severity)

    def with_new_state(self) -> Self:
        """It is the most severe, and nothing causes it yet."""
        size = len(self.base)
        return self._with_columns(np.eye(size, size + 1), (*self.severity, size))

    def without_state(self, lost: int, into: int | None) -> Self:
        """Only a merger of neighbours in severity leaves the table as it would a plain one."""
        mixing, rank = np.eye(len(self.base)), self.severity.index(lost)
        severity = [state for state in self.severity if state != lost]
        if into is not None:
            mixing[lost, into] = 1
            if rank == 0:
                severity.sort(key=lambda state: state != into)
        gate = self._with_columns(
            np.delete(mixing, lost, axis=1), [state - (state > lost) for state in severity], max(rank - 1, 0)
        )
        return gate if into is not None and abs(self.ranks[into] - rank) == 1 else gate.for_review()

    def _with_columns(self, mixing: Floats, severity: Sequence[int], fallback: int = 0) -> Self:
        """`mixing` has axes `(old, new)`. A row that is left empty gets the state of rank `fallback`."""

        def mixed(old: Floats) -> Floats:
            rows = old @ mixing
            rows[..., severity[fallback]] += ~rows.any(axis=-1)
            return np.where(adds_up(rows)[..., None], rows, normalised(rows))

        blocks = tuple(map(mixed, self.blocks))
        return replace(self, blocks=blocks, base=mixed(self.base), severity=tuple(severity))
