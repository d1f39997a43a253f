"""Logistic regression on the parents' states and, for more than two states, the multinomial logit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats, Indexes, adds_up, normalised
from pgmstudio.model.kinds.additive import Additive
from pgmstudio.model.table import Mark

#: Odds beyond e to this power are past what a float holds.
_LARGEST_WEIGHT = 700
#: A logit cannot make a state impossible, so a new one starts with these odds against the reference.
_NEW_STATE_ODDS = 1e-6


def softmax(scores: Floats) -> Floats:
    """From log odds on the last axis to probabilities, without overflow."""
    return normalised(np.exp(scores - scores.max(axis=-1, keepdims=True)))


@dataclass(frozen=True, eq=False)
class Logit(Additive):
    """The log odds of each state against `reference` are an intercept plus a weight from each parent.

    A parent in its state in `baselines` adds nothing. The numbers are held as they were typed: weights and
    intercepts or, with `ratios`, odds ratios and the probabilities when all parents are at their baselines.
    """

    reference: int
    baselines: tuple[int, ...]
    ratios: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        chosen = (*self.baselines, self.reference)
        if len(chosen) != len(self.shape) or not all(
            0 <= state < size for state, size in zip(chosen, self.shape, strict=True)
        ):
            raise ModelError("A logit needs a reference state, and a baseline state for each parent.")
        if self.ratios and not ((self.base > 0).all() and adds_up(self.base)):
            raise ModelError("At the baseline each state needs more than 0%, and together they have 100%.")
        if self.ratios and not all((block > 0).all() for block in self.blocks):
            raise ModelError("An odds ratio is above 0. One below 1 lowers the odds, and 1 has no effect.")
        if not all((np.abs(each) <= _LARGEST_WEIGHT).all() for each in (*self.weights, self.intercepts)):
            raise ModelError(f"A weight (a log odds ratio) must lie within ±{_LARGEST_WEIGHT}.")
        if self.intercepts[self.reference] or any(
            block[baseline].any() or block[:, self.reference].any()
            for block, baseline in zip(self.weights, self.baselines, strict=True)
        ):
            raise ModelError("The reference and the baselines have weights of 0, or odds ratios of 1.")

    @classmethod
    def without_effects(cls, shape: Sequence[int], reference: int, baselines: Sequence[int]) -> Self:
        """A placeholder, in odds ratios."""
        blocks = tuple(np.ones((size, shape[-1])) for size in shape[:-1])
        base = np.full(shape[-1], 1 / shape[-1])
        return cls(blocks, base, reference, tuple(baselines), True, mark=Mark.PLACEHOLDER)

    @property
    def title(self) -> str:
        return "Logistic"

    @cached_property
    def weights(self) -> tuple[Floats, ...]:
        """The blocks as log odds ratios, however they were typed."""
        return tuple(map(np.log, self.blocks)) if self.ratios else self.blocks

    @cached_property
    def intercepts(self) -> Floats:
        return np.log(self.base) - np.log(self.base)[self.reference] if self.ratios else self.base

    @property
    def neutral(self) -> Floats:
        return np.full(len(self.base), float(self.ratios))

    def combined(self, one: Floats, other: Floats) -> Floats:
        return one * other if self.ratios else one + other

    def rows_at(self, states: Indexes) -> Floats:
        scores = np.tile(self.intercepts, (len(states), 1))
        for axis, block in enumerate(self.weights):
            scores += block[states[:, axis]]
        return softmax(scores)

    def with_effect(self, axis: int, row: int, state: int, number: float) -> Self:
        block = self.blocks[axis].copy()
        block[row, state] = number
        return self.with_block(axis, block)

    def with_base(self, numbers: Mapping[int, float]) -> Self:
        """New numbers for some states. Of probabilities, the reference gets what is left."""
        base = self.base.copy()
        base[[*numbers, self.reference]] = [*numbers.values(), 0]
        if self.ratios:
            base[self.reference] = round(1 - base.sum(), 15)
        return replace(self, base=base)

    def restated(
        self,
        weights: Sequence[Floats] | None = None,
        intercepts: Floats | None = None,
        *,
        reference: int | None = None,
        baselines: Sequence[int] | None = None,
        ratios: bool | None = None,
    ) -> Self:
        """The same probabilities in other terms. Weights that are given may have any origin."""
        reference = self.reference if reference is None else reference
        baselines = self.baselines if baselines is None else baselines
        ratios = self.ratios if ratios is None else ratios
        base, blocks = self.intercepts if intercepts is None else intercepts, []
        for block, baseline in zip(self.weights if weights is None else weights, baselines, strict=True):
            base, shifted = base + block[baseline], block - block[baseline]
            blocks.append(shifted - shifted[:, [reference]])
        with np.errstate(over="ignore"):
            return replace(
                self,
                blocks=tuple(_tidy(np.exp(block) if ratios else block) for block in blocks),
                base=_tidy(softmax(base) if ratios else base - base[reference]),
                reference=reference,
                baselines=tuple(baselines),
                ratios=ratios,
            )

    def with_baseline(self, axis: int, state: int) -> Self:
        return self._with_weights(axis, self.weights[axis], state)

    def with_parent(self, size: int) -> Self:
        blocks = (*self.blocks, np.tile(self.neutral, (size, 1)))
        return replace(self, blocks=blocks, baselines=(*self.baselines, size - 1)).for_review()

    def without_parent(self, axis: int, weights: Floats) -> Self:
        """The base takes the mean over the parent, which is exact where the others are at their baselines."""
        rest = [other for other in range(len(self.blocks)) if other != axis]
        mean = normalised(np.asarray(weights, np.float64)) @ softmax(self.intercepts + self.weights[axis])
        intercepts = np.log(np.maximum(mean, np.exp(-_LARGEST_WEIGHT / 2)))
        return self.with_parent_order(rest).restated(intercepts=intercepts).for_review()

    def with_parent_order(self, order: Sequence[int]) -> Self:
        blocks = tuple(self.blocks[axis] for axis in order)
        return replace(self, blocks=blocks, baselines=tuple(self.baselines[axis] for axis in order))

    def with_parent_states(self, axis: int, order: Sequence[int]) -> Self:
        kept, old = list(order), self.baselines[axis]
        return self._with_weights(axis, self.weights[axis][kept], kept.index(old) if old in kept else 0)

    def with_recut_parent(self, axis: int, mixing: Floats) -> Self:
        shares = normalised(mixing)
        baseline = int(shares[:, self.baselines[axis]].argmax())
        return self._with_weights(axis, shares @ self.weights[axis], baseline).for_review()

    def with_state_order(self, order: Sequence[int]) -> Self:
        kept = list(order)
        reference = kept.index(self.reference) if self.reference in kept else 0
        weights = [block[:, kept] for block in self.weights]
        return self.restated(weights, self.intercepts[kept], reference=reference)

    def with_new_state(self) -> Self:
        weights = [np.pad(block, ((0, 0), (0, 1))) for block in self.weights]
        return self.restated(weights, np.append(self.intercepts, np.log(_NEW_STATE_ODDS))).for_review()

    def without_state(self, lost: int, into: int | None) -> Self:
        """A merged state is exact wherever at most one parent is off its baseline."""
        merged = self
        if into is not None:
            base, weights = self.intercepts.copy(), [block.copy() for block in self.weights]
            base[into] = np.logaddexp(base[lost], base[into])
            for block in weights:
                scores = block + self.intercepts
                block[:, into] = np.logaddexp(scores[:, lost], scores[:, into]) - base[into]
            merged = self.restated(weights, base, reference=into if lost == self.reference else None)
        return merged.with_state_order([each for each in range(len(self.base)) if each != lost]).for_review()

    def _with_weights(self, axis: int, block: Floats, baseline: int) -> Self:
        weights, baselines = list(self.weights), list(self.baselines)
        weights[axis], baselines[axis] = block, baseline
        return self.restated(weights, baselines=baselines)


def _tidy(numbers: Floats) -> Floats:
    """Without the noise of a trip through logarithms, so that a typed 2.5 stays 2.5."""
    return np.array([float(f"{number:.13g}") for number in numbers.flat]).reshape(numbers.shape)
