"""Trails between two nodes: routes along arcs in either direction, and what opens or blocks each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from heapq import heappop, heappush
from itertools import islice, pairwise

from pgmstudio.errors import ModelError
from pgmstudio.graph.independence import Flow
from pgmstudio.model import Arc, Findings, Network
from pgmstudio.model.walks import breadth_first, way_to
from pgmstudio.progress import Progress, unwatched

Route = tuple[str, ...]


class Junction(StrEnum):
    CHAIN = "chain"
    COMMON_CAUSE = "common cause"
    COMMON_EFFECT = "common effect"


@dataclass(frozen=True)
class Step:
    """A node inside a trail."""

    node: str
    junction: Junction
    blocks: bool
    sentence: str


@dataclass(frozen=True)
class Trail:
    nodes: Route
    #: In the trail's order, each as parent and child.
    arcs: tuple[Arc, ...]
    steps: tuple[Step, ...]
    #: Such as “Burglary → Alarm ← Earthquake”.
    text: str

    @property
    def active(self) -> bool:
        return not any(step.blocks for step in self.steps)


@dataclass(frozen=True)
class Trails:
    shortest: tuple[Trail, ...]
    #: Whether others were left out.
    more: bool


def active_trail(net: Network, start: str, end: str, findings: Findings | None = None) -> Trail | None:
    """A shortest trail that nothing blocks, in linear time. With None the nodes are independent."""
    flow = _flow(net, start, end, findings)
    visits = way_to(flow.visits(start), lambda visit: visit[0] == end)
    return _trail(net, flow, tuple(name for name, _ in visits)) if visits else None


def trails(
    net: Network,
    start: str,
    end: str,
    findings: Findings | None = None,
    limit: int = 8,
    progress: Progress = unwatched,
) -> Trails:
    """The `limit` shortest trails, active or blocked. There can be exponentially many in all."""
    if limit < 1:
        raise ModelError("Ask for at least one trail.")
    flow = _flow(net, start, end, findings)
    routes = list(islice(_routes(flow, start, end, progress), limit + 1))
    return Trails(tuple(_trail(net, flow, route) for route in routes[:limit]), len(routes) > limit)


def _flow(net: Network, start: str, end: str, findings: Findings | None) -> Flow:
    if start == end:
        raise ModelError("A trail needs two different nodes.")
    return Flow(net, findings, (start, end))


def _routes(flow: Flow, start: str, end: str, progress: Progress) -> Iterator[Route]:
    """Routes without loops, shortest first (Yen, 1971, with Lawler's partition of the rest)."""
    # A route, the index at which it leaves the one it came from, and where it may not go from there.
    waiting: list[tuple[int, Route, int, frozenset[str]]] = []

    def branch(stem: Sequence[str], behind: set[str], barred: frozenset[str]) -> None:
        def onward(name: str) -> Iterator[str]:
            for other in (*flow.parents(name), *flow.children(name)):
                if other not in behind and not (name == stem[-1] and other in barred):
                    yield other

        progress(0.0)
        if rest := way_to(breadth_first([stem[-1]], onward), lambda name: name == end):
            route = (*stem, *rest[1:])
            heappush(waiting, (len(route), route, len(stem) - 1, barred))

    branch([start], set(), frozenset())
    while waiting:
        _, route, fork, barred = heappop(waiting)
        yield route
        stem, behind = list(route[:fork]), set(route[:fork])
        for name, following in pairwise(route[fork:]):
            stem.append(name)
            behind.add(name)
            branch(stem, behind, barred | {following})
            barred = frozenset()


def _trail(net: Network, flow: Flow, route: Route) -> Trail:
    forward = [here in flow.parents(there) for here, there in pairwise(route)]
    arcs = tuple((a, b) if ahead else (b, a) for (a, b), ahead in zip(pairwise(route), forward, strict=True))
    if net.undirected:
        passed = [name for name in route if not net[name].is_factor]
        links = tuple(_step(net, flow, name, True, True) for name in passed[1:-1])
        return Trail(route, arcs, links, " — ".join(net[name].label for name in passed))
    steps = (
        _step(net, flow, name, *directions)
        for name, directions in zip(route[1:-1], pairwise(forward), strict=True)
    )
    hops = (f"{'→' if ahead else '←'} {net[n].label}" for n, ahead in zip(route[1:], forward, strict=True))
    return Trail(route, arcs, tuple(steps), " ".join((net[route[0]].label, *hops)))


def _step(net: Network, flow: Flow, name: str, arrives_forward: bool, leaves_forward: bool) -> Step:
    label, opener = net[name].label, flow.opened_by.get(name)
    if arrives_forward and not leaves_forward:
        if opener is None:
            reason = "Nothing is known of it or of its effects, so it blocks the trail."
        else:
            where = "it" if opener == name else f"{net[opener].label}, which it leads to,"
            reason = f"The finding on {where} opens the trail: one cause can explain the other away."
        return Step(name, Junction.COMMON_EFFECT, opener is None, f"{label} is a common effect. {reason}")
    junction = Junction.CHAIN if arrives_forward == leaves_forward else Junction.COMMON_CAUSE
    if name in flow.known:
        reason = (
            f"It is {'forced by an intervention' if name in flow.cut else 'known'}, so it blocks the trail."
        )
    elif opener == name:
        reason = "Its finding leaves more than one state possible, so information still passes."
    else:
        reason = "It is not known, so information passes."
    what = "a link in a chain" if junction is Junction.CHAIN else "a common cause"
    return Step(name, junction, name in flow.known, f"{label} is {what}. {reason}")
