"""Breadth-first search, over any graph that a function of each place's neighbours describes."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Place = TypeVar("Place", bound=Hashable)


def reached(starts: Iterable[Place], onward: Callable[[Place], Iterable[Place]]) -> set[Place]:
    """The starts and all that can be reached from them, where neither the order nor the way matters."""
    found = set(starts)
    waiting = list(found)
    for place in waiting:
        for other in onward(place):
            if other not in found:
                found.add(other)
                waiting.append(other)
    return found


def breadth_first(
    starts: Iterable[Place], onward: Callable[[Place], Iterable[Place]]
) -> Iterator[tuple[Place, Place | None]]:
    """Each place that can be reached, once, with the place that it was reached from."""
    before: dict[Place, Place | None] = dict.fromkeys(starts)
    queue = deque(before)
    while queue:
        place = queue.popleft()
        yield place, before[place]
        for other in onward(place):
            if other not in before:
                before[other] = place
                queue.append(other)


def way_to(search: Iterable[tuple[Place, Place | None]], is_goal: Callable[[Place], bool]) -> list[Place]:
    """From a search's start to the first goal that it meets. Empty if it meets none."""
    before: dict[Place, Place | None] = {}
    for place, previous in search:
        before[place] = previous
        if is_goal(place):
            way = [place]
            while (previous := before[way[-1]]) is not None:
                way.append(previous)
            return way[::-1]
    return []
