"""The probability of a hypothesis, kept with its log odds so that near-certainties stay apart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pgmstudio.notation import percent

_MAX_DECIMALS = 4


@dataclass(frozen=True)
class Chance:
    probability: float
    #: The log odds, to base 2. Infinite where the hypothesis is certain or impossible.
    bits: float

    @classmethod
    def of(cls, vector: Sequence[float], chosen: Sequence[bool]) -> Chance:
        """That a node with these probabilities is in one of the chosen states."""
        inside = sum(p for p, counts in zip(vector, chosen, strict=True) if counts)
        outside = sum(p for p, counts in zip(vector, chosen, strict=True) if not counts)
        if not (inside and outside):
            return cls(1.0, math.inf) if inside else cls(0.0, -math.inf)
        probability = min(inside / (inside + outside), math.nextafter(1, 0))
        return cls(probability, math.log2(inside) - math.log2(outside))

    def bits_above(self, other: Chance) -> float:
        return 0.0 if self.bits == other.bits else self.bits - other.bits


def spoken(probability: float) -> str:
    """Two significant digits, as in “98%” and “4.4%”, and past 99% as many as it takes: “99.97%”."""
    margin, fewer = (1 - probability, 2) if probability > 0.99 else (probability, 1)
    decimals = 0 if margin <= 0 else min(math.ceil(-math.log10(margin * 1.005)) - fewer, _MAX_DECIMALS)
    return f"{percent(probability, decimals)}%"
