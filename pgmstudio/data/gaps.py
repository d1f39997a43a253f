"""What people write where they have no value: a dash, or a sentinel, which is a number such as 999.

Either can also be meant, so each is read as missing only where the rest of its column makes that plain.
"""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from pgmstudio.data.spelling import unpunctuated

DASHES = frozenset({"-", "--", "---", "–", "—"})
SENTINELS = (-99999.0, -9999.0, -999.9, -999.0, -99.9, -99.0, -9.0, -1.0, 99.0, 999.0, 999.9, 9999.0, 99999.0)

_NOTHING_FOUND = re.compile(r"no|none|nil|false|normal|neg(ative)?|absent|ok(ay)?|good|pass(ed)?|healthy")
#: Fewer different numbers than this do not show how far a column reaches.
_ENOUGH = 8


class Gaps(NamedTuple):
    """Whether a dash is missing, the sentinels that plainly are, and those that only may be."""

    dash: bool = False
    plain: tuple[float, ...] = ()
    doubtful: tuple[float, ...] = ()


def gaps_among(words: pl.Series, numbers: pl.Series) -> Gaps:
    """From a column's different texts that are no numbers, and its numbers."""
    values = numbers.drop_nulls().to_numpy()
    suspect = np.isin(values, SENTINELS)
    others, said = values[~suspect], {unpunctuated(word) for word in words.head(1000)}
    # A dash may mean “not found”, unless the column has a word for that.
    dash = any(map(_NOTHING_FOUND.fullmatch, said)) and not any(word.startswith("+") for word in said)
    if all(pl.Series(part).n_unique() < _ENOUGH for part in (others[:100], others)):
        return Gaps(dash)
    low, high = float(others.min()), float(others.max())
    span, plain, doubtful = high - low, [], []
    for value, rows in zip(*np.unique(values[suspect], return_counts=True), strict=True):
        beyond, against_sign = max(low - value, value - high), value < 0 <= low
        # A long tail can reach a lone 999, but seldom the same one twice.
        spans = 1 if against_sign and value <= -99 else 3 if rows > 1 else 10
        if beyond > spans * span and (against_sign or abs(value) > 2 * max(-low, high)):
            plain.append(float(value))
        elif beyond > span / 2 or (against_sign and rows > 1):
            doubtful.append(float(value))
    # Accounts write a dash for 0, which shows as numbers that come close to 0 and never reach it.
    return Gaps(not 0 < low < span / 10, tuple(plain), tuple(doubtful))
