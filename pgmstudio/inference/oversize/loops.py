"""A small loop cutset: variables without which the graph of factors and variables has no cycle.

A fixed node's table still ties its parents together, so a loop is never cut where two of its arcs meet head
to head, as Pearl requires. The search is Becker and Geiger's modified greedy algorithm (1996).
"""

import heapq
import math
from collections.abc import Sequence


def loop_cutset(choices: Sequence[int], scopes: Sequence[Sequence[int]]) -> list[int]:
    """Keeps down the product of its members' `choices` of states, and has no member to spare."""
    count = len(choices)
    # Vertices are the variables and then the factors.
    links: list[list[int]] = [[] for _ in choices]
    for scope in scopes:
        if len(scope) > 1:
            for variable in scope:
                links[variable].append(len(links))
            links.append(list(scope))
    near = [set(each) for each in links]
    # Each variable pays off its cost at the rate of its links, and is taken when it has paid.
    due = [math.log(max(choices[at], 1)) / max(len(near[at]), 1) for at in range(count)]
    heap = sorted(zip(due, range(count), strict=True))

    def remove(waiting: list[int], now: float) -> None:
        for vertex in waiting:
            while near[vertex]:
                other = near[vertex].pop()
                near[other].remove(vertex)
                if (left := len(near[other])) == 1:
                    waiting.append(other)
                elif left and other < count:
                    due[other] = now + (due[other] - now) * (left + 1) / left
                    heapq.heappush(heap, (due[other], other))

    remove([vertex for vertex, each in enumerate(near) if len(each) == 1], 0)
    taken = []
    while heap:
        now, variable = heapq.heappop(heap)
        if near[variable] and now == due[variable]:
            taken.append(variable)
            remove([variable], now)
    return _needed(taken, links, count)


def _needed(taken: list[int], links: list[list[int]], count: int) -> list[int]:
    """Puts the variables back, the last taken first, and returns those that would close a cycle."""
    leaders = list(range(len(links)))

    def leader(vertex: int) -> int:
        while leaders[vertex] != vertex:
            leaders[vertex] = leaders[leaders[vertex]]
            vertex = leaders[vertex]
        return vertex

    needed = []
    for variable in (*set(range(count)).difference(taken), *reversed(taken)):
        parts = set(map(leader, links[variable]))
        if len(parts) < len(links[variable]):
            needed.append(variable)
        else:
            for part in parts:
                leaders[part] = variable
    return needed
