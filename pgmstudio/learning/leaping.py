"""Where EM's iterations are heading, by Anderson acceleration.

EM crawls where much is hidden. A leap goes to the mixture of the latest iterations whose changes most nearly
cancel. As in DAAREM (Henderson and Varadhan, 2019), it is damped, and counts only if the objective rises.
Tables move as square roots, which keeps their zeros, and Gaussians in units of the data's spreads. Other
kinds wait for the next M step.
"""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from pgmstudio.learning.continuous.regression import FLOOR
from pgmstudio.model import Distribution, Floats, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gaussian import Gaussian

Key = TypeVar("Key")

_REMEMBERED = 9
_DAMPING = 1e-4
#: With more numbers, remembering iterations would take too much memory.
_MOST_NUMBERS = 1_000_000
#: No probability or variance leaps below this share of itself, as EM is slow to come back from near 0.
_LEAST_SHARE = 0.1
#: Two states have merged if their distance fell below this share of itself.
_MERGED = 0.02


class Leaper(Generic[Key]):
    def __init__(self, scales: Mapping[Key, Floats]) -> None:
        self._scales = scales
        self._ends: deque[Floats] = deque(maxlen=_REMEMBERED)
        self._changes: deque[Floats] = deque(maxlen=_REMEMBERED)
        #: How far a leap may go and how far the last one went, in lengths of a plain iteration.
        self._reach = self._length = 4.0

    def record(self, before: Mapping[Key, Distribution], after: Mapping[Key, Distribution]) -> None:
        start, end = (
            np.concatenate([[], *(self._coordinates(key, numbers[key]) for key in after)], axis=None)
            for numbers in (before, after)
        )
        if len(end) <= _MOST_NUMBERS:
            self._ends.append(end)
            self._changes.append(end - start)

    def leap(self, numbers: Mapping[Key, Distribution]) -> dict[Key, Distribution] | None:
        """From where the last iteration ended. None if the iterations point nowhere."""
        if len(self._ends) < 3 or not (last := self._changes[-1]).any():
            return None
        turns = np.diff(np.array(self._changes), axis=0)
        sizes = np.linalg.norm(turns, axis=1) + 1e-150
        turns /= sizes[:, None]
        shares = np.linalg.solve(turns @ turns.T + _DAMPING * np.eye(len(turns)), turns @ last) / sizes
        way = -shares @ np.diff(np.array(self._ends), axis=0)
        if not 0 < (length := float(np.linalg.norm(way) / np.linalg.norm(last))) < math.inf:
            return None
        self._length = min(length, self._reach)
        self._reach *= 2 if length > self._reach else 1
        # Near a saddle the changes cancel backwards, at the point that EM is leaving.
        way *= math.copysign(self._length / length, way @ last)
        moved, done = {}, 0
        for key, own in numbers.items():
            here = self._coordinates(key, own)
            part, done = way[done : done + here.size].reshape(here.shape), done + here.size
            moved[key] = self._moved(key, own, here, part) if part.any() else own
        return moved

    def overshot(self) -> None:
        self._reach = max(1.0, self._length / 4)

    def merged(self, before: Mapping[Key, Distribution], after: Mapping[Key, Distribution]) -> bool:
        """Whether two states of some parent have all but ceased to make a difference to a child."""
        for key, own in after.items():
            both = np.stack([self._coordinates(key, before[key]), self._coordinates(key, own)])
            for axis in range(1, both.ndim - 1):
                slices = np.moveaxis(both, axis, 1).reshape(2, both.shape[axis], -1)
                for state in range(1, slices.shape[1]):
                    was, now = np.linalg.norm(slices[:, :state] - slices[:, state, None], axis=-1)
                    if (now < _MERGED * was).any():
                        return True
        return False

    def _coordinates(self, key: Key, own: Distribution) -> Floats:
        if isinstance(own, Table):
            return np.sqrt(own.probabilities)
        if not (isinstance(own, Gaussian) and key in self._scales):
            return np.empty(0)
        means, spreads = self._scales[key]
        level = (own.intercept + own.weights @ means[:-1] - means[-1]) / spreads[-1]
        log_sd = np.log(np.maximum(own.variance / spreads[-1] ** 2, FLOOR)) / 2
        return np.concatenate([np.stack([level, log_sd], -1), own.weights * spreads[:-1] / spreads[-1]], -1)

    def _moved(self, key: Key, own: Distribution, here: Floats, way: Floats) -> Distribution:
        if not isinstance(own, Gaussian):
            return Table(normalised(np.maximum(here + way, _LEAST_SHARE**0.5 * here) ** 2))
        means, spreads = self._scales[key]
        steeper = way[..., 2:] * spreads[-1] / spreads[:-1]
        wider = np.exp((2 * way[..., 1]).clip(math.log(_LEAST_SHARE), -math.log(_LEAST_SHARE)))
        return replace(
            own,
            intercept=own.intercept + way[..., 0] * spreads[-1] - steeper @ means[:-1],
            weights=own.weights + steeper,
            variance=np.maximum(own.variance * wider, np.minimum(own.variance, FLOOR * spreads[-1] ** 2)),
        )
