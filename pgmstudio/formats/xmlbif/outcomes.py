"""What aGrUM's `fast` types and Weka's quoted labels say about the states of an XMLBIF variable."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.formats.numbers.edges import between
from pgmstudio.model.intervals import Interval, quantity

_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE]-?\d+)?"
_WEKA_BIN = re.compile(rf"\((-inf|{_NUMBER})-(?:({_NUMBER})\]|inf\))")


@dataclass(frozen=True)
class Outcomes:
    """A variable's states, and by state the range of a measurement that it stands for."""

    states: list[str]
    intervals: dict[str, Interval] = field(default_factory=dict)


def from_fast(fast: str, name: str, listed: list[str], most: int) -> Outcomes | None:
    """`A{a|b}` is labels, `A[3]` and `A[1,3]` whole numbers, and `A[0,1,5]` or `A[0:5:2]` intervals.

    `listed` is the OUTCOME list, which aGrUM itself ignores. None means a type that is not known here.
    """
    found = re.fullmatch(r"(?s)\{(.*)\}|(\+?)\[(.*)\]", fast.removeprefix(name).strip())
    if found is None:
        return None
    labels, open_ended, numbers = found.groups()

    def count(size: int) -> int:
        if size > most:
            raise TooLarge(f"The type of “{name}” has {size:,} states, more than the file has numbers for.")
        return size

    try:
        if labels is not None:
            if labels == "|".join(listed):
                return Outcomes(listed)
            if "|" in labels or ":" not in labels:
                return Outcomes(labels.split("|"))
            low, high, size = labels.split(":")
            return Outcomes(list(map(quantity, np.linspace(float(low), float(high), count(int(size))))))
        if ":" in numbers:
            low, high, size = numbers.split(":")
            ticks = np.linspace(float(low), float(high), count(int(size)) + 1).tolist()
        elif numbers.count(",") > 1:
            ticks = sorted(map(float, numbers.split(",")))
        else:
            first, last = map(int, numbers.split(",")) if "," in numbers else (0, int(numbers) - 1)
            return Outcomes([str(first + step) for step in range(count(last - first + 1))])
        return _binned(ticks, bool(open_ended), listed) if len(ticks) > 1 else None
    except TooLarge:
        raise
    except ValueError:
        return None


def _binned(ticks: list[float], open_ended: bool, listed: list[str]) -> Outcomes:
    """aGrUM's last interval includes its upper end. With a plus sign, the outer two have no limit."""
    states = listed
    if len(listed) != len(ticks) - 1:
        states = [f"[{quantity(low)};{quantity(high)}[" for low, high in pairwise(ticks)]
        states[-1] = states[-1][:-1] + "]"
    low, high = (-math.inf, math.inf) if open_ended else (ticks[0], _above(ticks[-1]))
    return Outcomes(states, dict(zip(states, between((low, *ticks[1:-1], high)), strict=True)))


def weka_titles(states: Sequence[str]) -> dict[str, str]:
    return {state: label for state in states if "'" in state and (label := _weka_label(state)) != state}


def _weka_label(state: str) -> str:
    """The text inside Weka's apostrophes, of which a discretised state has two layers."""
    for _ in range(2):
        if state.startswith("'") and re.fullmatch(r"'(?:[^'\\]|\\.)+'", state):
            state = re.sub(r"\\(.)", r"\1", state[1:-1])
    return state


def from_weka(states: Sequence[str]) -> Outcomes:
    """Weka's bins, such as `(5.55-6.15]`, include their upper end and not their lower one."""
    intervals: dict[str, Interval] = {}
    reached = -math.inf
    for state in states:
        found = _WEKA_BIN.fullmatch(_weka_label(state)) if state.startswith("'") else None
        # Weka rounds its labels, so that those of narrow bins may not describe intervals at all.
        if not found or not reached <= (low := float(found[1])) < (high := float(found[2] or "inf")):
            return Outcomes(list(states))
        intervals[state], reached = between((_above(low), _above(high)))[0], high
    return Outcomes(list(states), intervals)


def _above(edge: float) -> float:
    """Our intervals stop short of their upper end, so one that includes it ends at the next float."""
    return math.nextafter(edge, math.inf) if math.isfinite(edge) else edge
