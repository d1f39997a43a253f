"""The loop of every expectation-maximisation (EM): its starts, its iterations and when it stops."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from pgmstudio.errors import StudioError
from pgmstudio.learning.leaping import Leaper
from pgmstudio.model import Distribution, Floats
from pgmstudio.progress import Progress, portion, unwatched

Key = TypeVar("Key")
Expected = TypeVar("Expected")

#: Called with the start and the iteration, both from 0, and the objective as the iteration began.
OnIteration = Callable[[int, int, float], None]

#: An ascent has converged when so many iterations together gain less than this for each case. One small gain
#: proves nothing: where hidden states start alike, EM creeps for a while before it finds their difference.
TOLERANCE, _PATIENCE = 1e-7, 8
#: A plain iteration that gains less than this share of the tolerance is enough on its own.
_STILL = 1e-4
#: A later start must win by this much, so that a tie does not swap the meanings of hidden states.
_MARGIN = 0.5
_STARTS_IF_HIDDEN = 5
#: The first iterations are large and turn sharply, so they say little about where later ones lead.
_PLAIN_ITERATIONS = 5
#: The most plain iterations spent on finding out whether leaps ended on a saddle.
_SECOND_LOOK = 200


@dataclass(frozen=True)
class Effort:
    """How hard to try, and whom to tell. `limit` is the most iterations of one start."""

    seed: int = 0
    restarts: int | None = None
    limit: int = 500
    progress: Progress = unwatched
    on_iteration: OnIteration | None = None

    def __post_init__(self) -> None:
        if self.seed < 0 or (self.restarts or 0) < 0 or self.limit < 1:
            raise StudioError(
                "The seed and the restarts cannot be negative, and EM needs at least 1 iteration."
            )

    def starts(self, hidden: bool) -> int:
        return (_STARTS_IF_HIDDEN if hidden else 1) if self.restarts is None else max(self.restarts, 1)

    def during(self, start: float, end: float) -> Effort:
        """For one stage of the job."""
        return replace(self, progress=portion(self.progress, start, end))


class Steps(Protocol[Key, Expected]):
    """The two steps of one sort of EM, on the distributions that it fits."""

    cases: float
    #: For each Gaussian that moves, the means over the spreads of its continuous parents and then itself.
    scales: Mapping[Key, Floats]

    def expect(self, numbers: Mapping[Key, Distribution], progress: Progress) -> tuple[float, Expected]:
        """The objective, and the cases that these numbers expect."""

    def maximise(self, numbers: Mapping[Key, Distribution], expected: Expected) -> Mapping[Key, Distribution]:
        """Numbers that suit the expected cases at least as well."""


class Ascent(Generic[Key, Expected]):
    """EM from one start. `numbers` are fitted to the cases `expected` last. The `trace` never falls."""

    expected: Expected

    def __init__(
        self, steps: Steps[Key, Expected], numbers: Mapping[Key, Distribution], start: int = 0
    ) -> None:
        self.numbers, self.converged = numbers, False
        self.trace: list[float] = []
        self._steps, self._start, self._leaper = steps, start, Leaper(steps.scales)
        self._before_leaps: Mapping[Key, Distribution] | None = None

    def climb(self, effort: Effort, tolerance: float = TOLERANCE) -> None:
        """It may be called again, with a finer tolerance."""
        calm, least = False, tolerance * self._steps.cases
        while (done := len(self.trace)) < effort.limit:
            # Most ascents end long before the limit, so early iterations get most of the bar.
            progress = portion(
                effort.progress, (done / effort.limit) ** 0.5, ((done + 1) / effort.limit) ** 0.5
            )
            progress(0)
            # A leap may gain little by bad luck, so only a plain iteration can tell the top.
            leapt = done >= _PLAIN_ITERATIONS and not calm and self._leap(portion(progress, 0, 0))
            if not leapt:
                self._move(self.numbers, *self._steps.expect(self.numbers, progress))
            if done == _PLAIN_ITERATIONS - 1:
                self._before_leaps = self.numbers
            if effort.on_iteration:
                effort.on_iteration(self._start, done, self.trace[-1])
            calm, self.converged = self._calm(least), self._calm(TOLERANCE * self._steps.cases) and not leapt
            if calm and self.converged:
                if not self._left_saddle(portion(progress, 1, 1)):
                    return
                calm = self.converged = False

    def _left_saddle(self, progress: Progress) -> bool:
        """Leaps are drawn to any fixed point, even one with hidden states alike, which plain EM passes by.

        So if they made states alike, plain iterations take the way again, in case it leads higher.
        """
        numbers, self._before_leaps = self._before_leaps, None
        if numbers is None or not self._leaper.merged(numbers, self.numbers):
            return False
        last = -math.inf
        for _ in range(_SECOND_LOOK):
            progress(0)
            objective, expected = self._steps.expect(numbers, progress)
            if objective - last <= _STILL * TOLERANCE * self._steps.cases:
                break
            numbers, last = self._steps.maximise(numbers, expected), objective
            if objective > self.trace[-1] + _MARGIN:
                self.numbers, self.expected, self._leaper = numbers, expected, Leaper(self._steps.scales)
                return True
        return False

    def _calm(self, least: float) -> bool:
        trace = self.trace
        still = len(trace) > 1 and abs(trace[-1] - trace[-2]) <= _STILL * least
        return still or (len(trace) > _PATIENCE and abs(trace[-1] - trace[-1 - _PATIENCE]) <= least)

    def _leap(self, progress: Progress) -> bool:
        if (far := self._leaper.leap(self.numbers)) is None:
            return False
        objective, expected = self._steps.expect(far, progress)
        if not self.trace[-1] <= objective < math.inf:
            self._leaper.overshot()
            return False
        self._move(far, objective, expected)
        return True

    def _move(self, numbers: Mapping[Key, Distribution], objective: float, expected: Expected) -> None:
        self.trace.append(objective)
        self.numbers, self.expected = self._steps.maximise(numbers, expected), expected
        self._leaper.record(numbers, self.numbers)


def highest(
    steps: Steps[Key, Expected],
    starting: Callable[[int], Mapping[Key, Distribution]],
    starts: int,
    effort: Effort,
    faults: Callable[[Mapping[Key, Distribution]], int] = lambda _: 0,
) -> Ascent[Key, Expected]:
    """The best ascent from so many starts, among those that end with the fewest `faults`."""

    def climbed(start: int) -> Ascent[Key, Expected]:
        ascent = Ascent(steps, starting(start), start)
        ascent.climb(effort.during(start / starts, (start + 1) / starts))
        return ascent

    best = climbed(0)
    for other in map(climbed, range(1, starts)):
        if (-faults(other.numbers), other.trace[-1]) > (-faults(best.numbers), best.trace[-1] + _MARGIN):
            best = other
    return best
