"""Edits of a numeric node's intervals. Rows whose meaning changes need review, and lose their counts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import methodcaller
from typing import Any

import numpy as np

from pgmstudio.model.arrays import Floats, normalised
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.intervals import Interval, ascending, between, ends, wording
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node
from pgmstudio.model.table import Mark, Table
from pgmstudio.model.temporal import at_every_step


@at_every_step
def set_interval(network: Network, name: str, state: str, interval: Interval | None) -> Network:
    """A neighbour that shares a cut point moves with it. With None, no number falls in the state."""
    node = network[name]
    before = node.intervals or (None,) * len(node.states)
    old, intervals = before[node.index(state)], list(before)
    if old and interval:
        for index, (low, high) in ascending(node):
            if high is not None and high == old[0] and interval[0] is not None:
                intervals[index] = low, interval[0]
            if low is not None and low == old[1] and interval[1] is not None:
                intervals[index] = interval[1], high
    intervals[node.index(state)] = interval
    return _with_intervals(network, node, intervals, review=bool(old and interval))


@at_every_step
def set_cuts(network: Network, name: str, cuts: Iterable[float]) -> Network:
    """Part a node's measurement at these points.

    With as many intervals as before, states keep their names and numbers. Otherwise they are named after
    their intervals, an old state's probability is shared equally among the new ones that overlap it, and a
    child's row is the mean of the old rows that overlap. A node without intervals gets a placeholder table.
    """
    node = network.variable(name)
    states, intervals = cut_states(node, cuts)
    if len(states) == len(node.states) and node.intervals:
        return _with_intervals(network, node, intervals, review=True)
    children = [network[child] for child in network.children[name]]
    network.check_state_count(name, len(states))
    overlap = _overlap(node, states, intervals)
    table = _shared_out(node, overlap)
    recut = replace(node, states=states, intervals=intervals, **_inherited(node, states, overlap))
    changed = [replace(recut, distribution=table.for_review())]
    for child in children:
        follow = methodcaller("with_recut_parent", child.parents.index(name), overlap.T)
        changed.append(replace(child, distribution=child.following(follow)))
    return network.with_nodes(changed)


def _shared_out(node: Node, overlap: Floats) -> Distribution:
    if isinstance(own := node.distribution, Potential):
        weights = own.weights @ normalised(overlap) if node.intervals else np.ones(overlap.shape[1])
        return replace(own, weights=weights)
    old = node.plain_table("Cutting into other states")
    table = Table.placeholder((*old.shape[:-1], overlap.shape[1]))
    if not node.intervals:
        return table
    shared = old.probabilities @ normalised(overlap)
    return Table(
        np.where(old.marks == Mark.PLACEHOLDER, table.probabilities, shared), old.marks
    ).derived_from(old)


def cut_states(node: Node, cuts: Iterable[float]) -> tuple[tuple[str, ...], tuple[Interval | None, ...]]:
    """The states and intervals that `set_cuts` gives. Outer bounds stay, as do states without an interval."""
    new, old = between(cuts), ascending(node)
    if old:
        lowest, highest = old[0][1][0], old[-1][1][1]
        if lowest is not None and lowest < ends(new[0])[1]:
            new[0] = lowest, new[0][1]
        if highest is not None and highest > ends(new[-1])[0]:
            new[-1] = new[-1][0], highest
    if len(new) == len(old):
        moved = {index: interval for (index, _), interval in zip(old, new, strict=True)}
        intervals = tuple(moved.get(index) for index in range(len(node.states)))
        return names_for(node, intervals), intervals
    others = [node.states[index] for index, interval in enumerate(node.intervals) if not interval]
    return (*map(wording, new), *others), (*new, *[None] * len(others))


def names_for(node: Node, intervals: Sequence[Interval | None]) -> tuple[str, ...]:
    """A state that is named after its interval follows it, so that the name stays true."""
    return tuple(
        wording(new) if old and new and state == wording(old) else state
        for state, old, new in zip(node.states, node.intervals or intervals, intervals, strict=True)
    )


def _with_intervals(
    network: Network, node: Node, intervals: Sequence[Interval | None], review: bool
) -> Network:
    changed = [node.with_states(names_for(node, intervals), intervals=tuple(intervals))]
    if changed[0].intervals == node.intervals:
        return network
    if review:
        changed += (network[child] for child in network.children[node.name])
        changed = [replace(each, distribution=_outdated(each.distribution)) for each in changed]
    return network.with_nodes(changed)


def _inherited(node: Node, states: Sequence[str], overlap: Floats) -> dict[str, Any]:
    """A new state is a fault, or carries some advice, if all the old states that it overlaps did."""
    faults, advice = [], {}
    for state, column in zip(states, overlap.T, strict=True):
        sources = [node.states[index] for index in np.flatnonzero(column)]
        if sources and set(sources) <= set(node.faults):
            faults.append(state)
        messages = {node.advice.get(source) for source in sources}
        if len(messages) == 1 and (shared := messages.pop()):
            advice[state] = shared
    return {"faults": tuple(faults), "advice": advice}


def _outdated(table: Distribution) -> Distribution:
    if not isinstance(table, Table):
        return table.for_review()
    return Table(table.probabilities, table.marks, table.drafts).derived_from(table).for_review()


def _overlap(node: Node, states: Sequence[str], intervals: Sequence[Interval | None]) -> Floats:
    """1 where an old state and a new one have cases in common, with axes `(old, new)`."""
    overlap = np.zeros((len(node.states), len(states)))
    for row, old in enumerate(node.intervals):
        for column, new in enumerate(intervals):
            if old and new:
                overlap[row, column] = ends(old)[0] < ends(new)[1] and ends(new)[0] < ends(old)[1]
            else:
                overlap[row, column] = old is new and node.states[row] == states[column]
    return overlap
