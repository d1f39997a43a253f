"""Dealing cases into test folds, each with its fair share of every state of the target."""

from collections.abc import Iterator

import numpy as np

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.model import Floats
from pgmstudio.model.observations import MISSING, Codes

#: The most that numpy deals exactly.
MAX_CASES = 10**9 - 1


def k_folds(actual: Codes, weights: Floats, folds: int, seed: int) -> Iterator[Floats]:
    """For each fold, how much of each row's weight it tests. Rows without a target are in no fold."""
    deck = _Deck(actual, weights, seed)
    if not 2 <= folds <= deck.totals.sum():
        raise StudioError(f"Use from 2 folds to one for each case ({deck.totals.sum():,}), not {folds:,}.")
    # As if the cases, sorted by state, were dealt round the table, so that the folds are even in size too.
    ends = np.r_[0, np.cumsum(deck.totals)]
    for fold in range(folds):
        yield deck.deal(np.diff((ends + fold) // folds))


def held_out(actual: Codes, weights: Floats, share: float, seed: int) -> Floats:
    """How much of each row's weight is set aside for the test."""
    if not 0 < share < 1:
        raise StudioError(f"The share to hold out lies between 0 and 1, such as 0.3, not {share:g}.")
    deck = _Deck(actual, weights, seed)
    sizes = np.diff(np.rint(np.r_[0, np.cumsum(deck.totals)] * share).astype(np.int64))
    if not 0 < sizes.sum() < deck.totals.sum():
        raise StudioError(f"There are too few cases to hold out {share:.0%} and fit to the rest.")
    return deck.deal(sizes)


class _Deck:
    """Whole weights count cases, which are dealt one by one. Other weights do not, so rows stay whole."""

    def __init__(self, actual: Codes, weights: Floats, seed: int) -> None:
        if seed < 0:
            raise StudioError("A seed is a whole number from 0 up.")
        counted = bool((weights == np.rint(weights)).all())
        if counted and weights.sum() > MAX_CASES:
            raise TooLarge(f"At most {MAX_CASES:,} cases can be split for a test.")
        self._left = (weights if counted else weights > 0).astype(np.int64)
        self._worth = 1.0 if counted else weights
        self._strata = [np.flatnonzero(actual == state) for state in np.unique(actual) if state != MISSING]
        self._random = np.random.default_rng(seed)
        self.totals = np.array([self._left[rows].sum() for rows in self._strata], np.int64)

    def deal(self, sizes: Codes) -> Floats:
        hand = np.zeros_like(self._left)
        for rows, size in zip(self._strata, sizes.tolist(), strict=True):
            left = self._left[rows]
            # Listing every case is the quicker way, unless rows stand for many.
            few = left.sum() <= 2 * len(left)
            hand[rows] = self._random.multivariate_hypergeometric(
                left, size, method="count" if few else "marginals"
            )
        self._left -= hand
        return np.asarray(hand * self._worth, np.float64)
