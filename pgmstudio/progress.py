"""How long jobs report, and how they are stopped."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

#: Called with the fraction done. It may raise `Cancelled`, which the job lets through.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """Nobody wants the job's result any more."""


def unwatched(fraction: float) -> None:
    """The progress of a job that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage of a job."""
    return lambda fraction: progress(start + fraction * (end - start))


def stages(items: Sequence[Item], progress: Progress) -> Iterator[tuple[Item, Progress]]:
    """Each item with the progress of its equal part of a job, whose start is reported."""
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item, portion(progress, done / len(items), (done + 1) / len(items))
