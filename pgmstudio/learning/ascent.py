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

#: An ascent has converged when a plain iteration gains less than this for each case.
TOLERANCE = 1e-7
#: A later start must win by this much, so that a tie does not swap the meanings of hidden states.
_MARGIN = 0.5
_STARTS_IF_HIDDEN = 5
#: The first iterations are large and turn sharply, so they say little about where later ones lead.
_PLAIN_ITERATIONS = 5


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

    def climb(self, effort: Effort, tolerance: float = TOLERANCE) -> None:
        """It may be called again, with a finer tolerance."""
        gain, least = math.inf, tolerance * self._steps.cases
        while (done := len(self.trace)) < effort.limit:
            # Most ascents end long before the limit, so early iterations get most of the bar.
            progress = portion(
                effort.progress, (done / effort.limit) ** 0.5, ((done + 1) / effort.limit) ** 0.5
            )
            progress(0)
            # A leap may gain little by bad luck, so only a plain iteration can tell the top.
            leapt = done >= _PLAIN_ITERATIONS and gain > least and self._leap(portion(progress, 0, 0))
            if not leapt:
                self._move(self.numbers, *self._steps.expect(self.numbers, progress))
            if effort.on_iteration:
                effort.on_iteration(self._start, done, self.trace[-1])
            gain = abs(self.trace[-1] - self.trace[-2]) if done else math.inf
            if gain <= least and not leapt:
                self.converged = True
                return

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
