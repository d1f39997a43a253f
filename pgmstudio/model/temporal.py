"""Temporal networks (Dean and Kanazawa, 1989) as plain ones: the first step, a later step, or many steps.

An arc from one step to the next is an ordinary arc from a shadow (see `shadows`).
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from pgmstudio.errors import ModelError
from pgmstudio.limits import check_node_count
from pgmstudio.model.arrays import Floats
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node, Point
from pgmstudio.model.shadows import without_idle_shadows
from pgmstudio.notation import counted

P = ParamSpec("P")

FIRST_STEP_NOTICE = (
    "This model changes over time, and these findings and probabilities are for its first step."
)
#: The widest card and a gap, and the same for most cards' height.
_STEP_WIDTH = 280.0
_ROW_HEIGHT = 170.0


def transition(net: Network) -> Network:
    """Any later step. Shadows are ordinary roots here, whose numbers are a filler: set or replace them."""
    if not net.temporal:
        return net
    plain = (
        replace(node, previous=None, first=None) if node.previous or node.first else node for node in net
    )
    return replace(net, nodes=tuple(plain))


def rejoined(net: Network, start: Network, later: Network) -> Network:
    """A temporal network again, after the same edit of `net.first_step` and of `transition(net)`."""
    sources = {shadow: source for source, shadow in net.shadows.items()}
    nodes = (
        replace(node, previous=sources[node.name])
        if node.name in sources
        else replace(node, first=start[node.name].distribution)
        if not sources.keys().isdisjoint(node.parents)
        else node
        for node in later
    )
    return replace(later, nodes=without_idle_shadows(nodes))


def through_shadows(net: Network, priors: Callable[[str], Floats]) -> Callable[[str], Floats]:
    """Priors that also answer for a shadow, with those of its node at the first step."""
    return lambda name: priors(net[name].previous or name)


def at_every_step(
    edit: Callable[Concatenate[Network, str, P], Network],
) -> Callable[Concatenate[Network, str, P], Network]:
    """Makes an edit of one node's states reach its shadow's children and the tables for the first step.

    Any function among the edit's arguments is taken for priors.
    """

    @wraps(edit)
    def through_time(network: Network, name: str, /, *args: P.args, **kwargs: P.kwargs) -> Network:
        if not network.temporal:
            return edit(network, name, *args, **kwargs)
        name = network[name].previous or name

        def reusable(value: Any) -> Any:
            if isinstance(value, Iterator):
                return tuple(value)
            return through_shadows(network, value) if callable(value) else value

        rest: Any = [*map(reusable, args)]
        named: Any = {key: reusable(value) for key, value in kwargs.items()}
        later = edit(transition(network), name, *rest, **named)
        if name in network.shadows:
            later = edit(later, network.shadows[name], *rest, **named)
        return rejoined(network, edit(network.first_step, name, *rest, **named), later)

    return through_time


def step_name(name: str, step: int) -> str:
    """What a node is called at a step of an unrolled network. Steps count from 1."""
    return f"{name}_{step}"


def unroll(net: Network, steps: int) -> Network:
    """A plain network with a copy of each node for each step, from left to right. Cases and checks go."""
    if not net.temporal:
        raise ModelError(
            "Unrolling needs a model that changes over time: draw an arc to the next step first."
        )
    if steps < 1:
        raise ModelError("Unrolling needs at least one step.")
    start, later = net.first_step, transition(net)
    check_node_count(steps * len(start))
    places = _places(start)
    width = max(x for x, _ in places.values()) + _STEP_WIDTH

    def copy(node: Node, step: int) -> Node:
        def called(name: str) -> str:
            source = net[name].previous
            return step_name(source, step - 1) if source else step_name(name, step)

        x, y = places[node.name]
        return replace(
            node,
            name=called(node.name),
            title=f"{node.label}, step {step}",
            parents=tuple(map(called, node.parents)),
            undecided=(),
            routes={},
            verbatim={},
            position=(x + (step - 1) * width, y),
        )

    nodes = (
        copy((later if step > 1 else start)[name], step) for step in range(1, steps + 1) for name in places
    )
    title = f"{net.title or 'Untitled'}, {counted(steps, 'step')}"
    return Network(tuple(nodes), title, source=net.source, omitted=net.omitted)


def _places(start: Network) -> dict[str, Point]:
    """The drawing of one step, from x = 0. If any node has no place, they stand in a column."""
    if not all(node.position for node in start):
        return {name: (0.0, _ROW_HEIGHT * start.order.index(name)) for name in start.names}
    drawn = {node.name: node.position or (0, 0) for node in start}
    left = min(x for x, _ in drawn.values())
    return {name: (x - left, y) for name, (x, y) in drawn.items()}
