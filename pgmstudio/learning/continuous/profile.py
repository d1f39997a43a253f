"""The ends of profile-likelihood intervals, after Venzon and Moolgavkar (1988).

Where groups overlap, the likelihood is a curved ridge, and its curvature at the top promises too much. An end
is where the likelihood, with all other numbers at their best, has fallen by half the square of z.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pgmstudio.model import Floats

_MOST_STEPS = 60
#: Steps are measured in standard errors. One this short has arrived.
_ARRIVED = 0.08


class Point(NamedTuple):
    """The objective, its slope, and the inverse of the information there."""

    height: float
    slope: Floats
    covariance: Floats


def reach(at: Callable[[Floats], Point], top: Point, way: Floats, z: float) -> float:
    """How far `way · shift` can go from the `top`, which is at a shift of 0. NaN if no end is found."""
    shift, here, pace, before = np.zeros(len(way)), top, 1.0, np.zeros(len(way))
    for _ in range(_MOST_STEPS):
        uphill, along = here.covariance @ here.slope, here.covariance @ way
        climb, spread = float(here.slope @ uphill), float(way @ along)
        spare = 2 * (here.height - top.height) + climb + z**2
        if spread <= 0:
            break
        pull = here.slope + way * math.sqrt(max(spare, 0) / spread)
        step = here.covariance @ pull
        length = math.sqrt(max(float(pull @ step), 0))
        if length < _ARRIVED and spare > 0:
            return max(float(way @ (shift + step)), 0.0)
        # A step that turns back went too far, as the rows' scores only approximate the curvature.
        pace = pace / 2 if pull @ before < 0 else min(1.0, 1.3 * pace)
        before = step * pace * min(1.0, z / max(length, _ARRIVED))
        there = at(shift + before)
        if there.height > top.height - 2 * z**2:
            shift, here = shift + before, there
        else:
            pace, before = pace / 3, 0 * before
    return math.nan
