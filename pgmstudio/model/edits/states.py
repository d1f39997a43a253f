"""Edits of a node's states."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pgmstudio.errors import ModelError
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.edits.arcs import Priors
from pgmstudio.model.edits.numeric import names_for
from pgmstudio.model.findings import Findings, with_merged_state, with_renamed_state
from pgmstudio.model.intervals import Interval
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node
from pgmstudio.model.temporal import at_every_step


@at_every_step
def add_state(network: Network, name: str, state: str) -> Network:
    """The state gets probability 0 and no interval, and the children's new rows are marked for review."""
    node = network.variable(name)
    network.check_state_count(name, len(node.states) + 1)
    table = node.following(lambda old: old.with_new_state())
    return _restated(
        network, name, (*node.states, state), table, lambda child, axis: child.with_new_parent_state(axis)
    )


@at_every_step
def remove_state(network: Network, name: str, state: str) -> Network:
    """The other states share its probability in proportion. Its interval becomes a gap."""
    node = network[name]
    lost = node.index(state)
    if len(node.states) == 1:
        raise ModelError(f"“{node.label}” needs at least one state.")
    kept = [index for index in range(len(node.states)) if index != lost]
    return _restated(
        network,
        name,
        [node.states[index] for index in kept],
        node.following(lambda old: old.without_state(lost, None)),
        lambda table, axis: table.with_parent_states(axis, kept),
    )


@at_every_step
def merge_state(network: Network, name: str, state: str, into: str, priors: Priors) -> Network:
    """Another state takes its probability. Children's rows for the two are averaged by probability."""
    node = network[name]
    lost, kept = node.index(state), node.index(into)
    if lost == kept:
        raise ModelError(f"“{state}” cannot be merged into itself.")
    if state in node.advice and (state in node.faults) == (into in node.faults):
        node = replace(node, advice={into: node.advice[state], **node.advice})
    if node.intervals:
        intervals = list(node.intervals)
        intervals[lost], intervals[kept] = None, _joined(node, lost, kept)
        node = node.with_states(names_for(node, intervals), intervals=tuple(intervals))
    merged = _restated(
        replace(network, cases=()).with_nodes([node]),
        name,
        [other for other in node.states if other != state],
        node.following(lambda old: old.without_state(lost, kept)),
        lambda table, axis: table.with_merged_parent_state(axis, lost, kept, priors(name)),
    )

    def reword(findings: Findings) -> Findings:
        findings = with_merged_state(findings, name, state, into)
        return with_renamed_state(findings, name, into, node.states[kept])

    return network.with_only(merged, reword)


@at_every_step
def rename_state(network: Network, name: str, old: str, new: str) -> Network:
    states = list(network[name].states)
    states[network[name].index(old)] = new
    return network.with_nodes(
        [network[name].with_states(states)], lambda findings: with_renamed_state(findings, name, old, new)
    )


@at_every_step
def relabel_state(network: Network, name: str, state: str, label: str) -> Network:
    """Change what people read for a state, but not its name. Without a label they read the name."""
    node = network[name]
    place, shown = node.index(state), label or state
    if shown in (*node.state_labels[:place], *node.state_labels[place + 1 :]):
        raise ModelError(f"“{node.label}” already has a state “{shown}”.")
    titles = {**node.state_titles, state: "" if shown == state else shown}
    return network.with_nodes([replace(node, state_titles=titles)])


@at_every_step
def reorder_states(network: Network, name: str, states: Sequence[str]) -> Network:
    node = network[name]
    if sorted(states) != sorted(node.states):
        raise ModelError(f"The new order must name each state of “{node.label}” once.")
    order = [node.index(state) for state in states]
    return _restated(
        network,
        name,
        states,
        node.distribution.with_state_order(order),
        lambda table, axis: table.with_parent_states(axis, order),
    )


def _joined(node: Node, lost: int, kept: int) -> Interval | None:
    first, second = node.intervals[lost], node.intervals[kept]
    if not (first and second):
        return first or second
    for lower, upper in ((first, second), (second, first)):
        if lower[1] is not None and lower[1] == upper[0]:
            return lower[0], upper[1]
    raise ModelError(
        f"“{node.states[lost]}” and “{node.states[kept]}” cannot be merged, because their intervals do not "
        "meet. Merge neighbours, or clear one of the two intervals first."
    )


def _restated(
    network: Network,
    name: str,
    states: Sequence[str],
    table: Distribution,
    follow: Callable[..., Distribution],
) -> Network:
    """`follow` adapts a child's table, given the axis that this node has in it."""
    node = network[name]
    intervals = tuple(map(dict(zip(node.states, node.intervals, strict=False)).get, states))
    faults = tuple(state for state in node.faults if state in states)
    advice = {state: each for state, each in node.advice.items() if state in states}
    changed = [
        replace(
            node, states=tuple(states), intervals=intervals, distribution=table, faults=faults, advice=advice
        )
    ]
    for child in (network[below] for below in network.children[name]):
        followed = child.following(partial(follow, axis=child.parents.index(name)))
        changed.append(replace(child, distribution=followed))
    return network.with_nodes(changed)
