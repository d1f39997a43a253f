"""Whether old and new numbers differ, and enough digits to tell them apart."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgmstudio.notation import percent

_MOST_DIGITS = 12
#: Of a row with more states than this, only those that changed are written out.
_SHORT_ROW = 4


def same(old: ArrayLike, new: ArrayLike) -> NDArray[np.bool_]:
    """Equal but for the rounding of arithmetic."""
    return np.isclose(old, new, rtol=1e-9, atol=1e-15)


def percents_apart(old: float, new: float) -> tuple[str, str]:
    """Two small chances get their digits, where “<0.1%” would hide how they compare."""
    for decimals in range(1, _MOST_DIGITS):
        was, now = percent(old, decimals), percent(new, decimals)
        if same(old, new) or abs(old - new) > 0.01 or (was != now and not {was[0], now[0]} & {"<", ">"}):
            break
    return f"{was}%", f"{now}%"


def side_by_side(old: Mapping[str, float], new: Mapping[str, float], chances: bool = True) -> tuple[str, str]:
    """Two rows in words, chances in per cent. They read differently, and only certainty reads as 100%."""
    if len(new) > _SHORT_ROW:
        kept = {state for state in new if state in old and same(old[state], new[state])}
        old, new = ({state: p for state, p in row.items() if state not in kept} for row in (old, new))
    certain = [*old.values(), *new.values()].count(1)
    for digits in range(4, _MOST_DIGITS):
        was, now = (
            {state: f"{100 * p:.{digits}g}%" if chances else f"{p:.{digits}g}" for state, p in row.items()}
            for row in (old, new)
        )
        if was != now and [*was.values(), *now.values()].count("100%") <= certain:
            break
    before, after = (", ".join(f"{state}: {text}" for state, text in row.items()) for row in (was, now))
    return before, after
