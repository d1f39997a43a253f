"""Intervals as most files give them: a list of edges, each shared by the states on either side."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pgmstudio.model.intervals import Interval, ends


def between(edges: Iterable[float]) -> list[Interval]:
    return list(pairwise(None if math.isinf(edge) else edge for edge in edges))


def edges_of(intervals: Sequence[Interval | None]) -> list[float]:
    """Nothing, unless each interval begins where the one before it ends."""
    spans = [ends(interval) for interval in intervals if interval]
    if not spans or len(spans) < len(intervals) or any(one[1] != other[0] for one, other in pairwise(spans)):
        return []
    return [spans[0][0], *(high for _, high in spans)]
