"""Edits of arcs."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.limits import check_table_shape
from pgmstudio.model.arrays import Floats, normalised
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.kinds.threshold import SoftThreshold
from pgmstudio.model.network import Arc, Network
from pgmstudio.model.node import Node
from pgmstudio.model.rough_priors import rough_priors
from pgmstudio.model.table import Mark, Table
from pgmstudio.model.temporal import rejoined, through_shadows, transition
from pgmstudio.model.walks import breadth_first, way_to
from pgmstudio.notation import rounded

#: A node's probabilities before any finding, such as `engine.query().vector`.
#: For a continuous node, its mean and standard deviation.
Priors = Callable[[str], Floats]


def cycle_through(network: Network, parent: str, child: str, ignoring: Arc | None = None) -> tuple[str, ...]:
    """The shortest cycle that a new arc would close, from `parent` round to `parent`. Empty if none."""

    def below(name: str) -> list[str]:
        return [each for each in network.children[name] if (name, each) != ignoring]

    way = way_to(breadth_first([child], below), lambda name: name == parent)
    return (parent, *way) if way else ()


def check_arc(network: Network, parent: str, child: str, replacing: Arc | None = None) -> tuple[int, ...]:
    """The shape of the child's table with a new arc. Raises the reason if the arc cannot be."""
    source, target = network[parent], network[child]
    if network.undirected and (source.is_factor or not target.is_factor):
        raise ModelError("An undirected model has no arcs. Join variables by a link or a factor.")
    if target.previous:
        raise ModelError(f"“{target.label}” takes no arcs, since that step is over.")
    if parent in target.parents and (parent, child) != replacing:
        raise ModelError(f"“{source.label}” is already a parent of “{target.label}”.")
    _refuse_cycle(network, parent, child, replacing)
    if source.continuous and not isinstance(target.distribution, Linear):
        if target.decision:
            raise ModelError(f"“{target.label}” is a decision, which cannot have a continuous parent.")
        _finished(target, target.plain_table("A continuous parent"))
    kept = (name for name in target.parents if (name, child) != replacing)
    shape = (*(len(network[name].states) for name in kept), len(source.states), len(target.states))
    target.check_shape(shape)
    return shape


def add_arc(network: Network, parent: str, child: str) -> Network:
    """The child's table is repeated for each state of the parent, so no belief changes."""
    check_arc(network, parent, child)
    node = network[child]
    size = len(network[parent].states)
    centre = (
        0 if size or node.continuous else rounded(*rough_priors(network)(network[parent].previous or parent))
    )
    table = node.following(lambda old: gaining(old, size, centre))
    first: Distribution | None
    if network[parent].previous:
        first = node.first or node.distribution
    else:
        first = node.first and add_arc(network.first_step, parent, child)[child].distribution
    return network.with_nodes(
        [replace(node, parents=(*node.parents, parent), distribution=table, first=first)]
    )


def gaining(own: Distribution, size: int, centre: float) -> Distribution:
    """With a last parent that makes no difference yet. A continuous one makes a table logistic.

    `centre` is a typical value of a continuous parent, at which the table will go on holding.
    """
    wider = SoftThreshold.from_table(own) if isinstance(own, Table) and not size else own.with_parent(size)
    if isinstance(wider, SoftThreshold) and not size:
        return replace(wider, centre=np.append(wider.centre[:-1], centre))
    return wider


def remove_arc(network: Network, parent: str, child: str, priors: Priors) -> Network:
    """The child's rows are averaged, weighted by the parent's probabilities. A factor goes with its last."""
    if network.temporal:
        later = remove_arc(transition(network), parent, child, through_shadows(network, priors))
        start = network.first_step
        return rejoined(
            network, remove_arc(start, parent, child, priors) if parent in start else start, later
        )
    if network[child].is_factor and network[child].parents == (parent,):
        return network.with_only(node for node in network if node.name != child)
    return network.with_nodes([without_parent(network[child], parent, priors)])


def reconnect_arc(network: Network, old: Arc, new: Arc, priors: Priors) -> Network:
    """Move an end of an arc. A child keeps its table if its new parent has as many states as the old."""
    if new == old:
        return network
    check_arc(network, *new, replacing=old)
    (lost, child), (gained, new_child) = old, new
    was, now = ((len(network[name].states), not network[name].previous) for name in (lost, gained))
    if child != new_child or was != now:
        if network[gained].previous:
            # In this order, since a shadow goes with its last arc.
            return remove_arc(add_arc(network, *new), *old, priors)
        return add_arc(remove_arc(network, *old, priors), *new)
    node = network[child]
    parents = list(node.parents)
    parents[_axis(node, lost)] = gained
    if node.first and not network[lost].previous:
        node = replace(node, first=node.first.for_review())
    return network.with_nodes([_rewired(node, parents, node.distribution.for_review())])


def reverse_arc(network: Network, parent: str, child: str) -> Network:
    """Turn an arc round by Bayes' rule (Shachter 1986), so that no belief changes.

    Each of the two nodes gains the other's parents.
    """
    network.require_directed("Reversing an arc")
    source, target = network[parent], network[child]
    _axis(target, parent)
    if source.first or target.first:
        raise ModelError("Bayes' rule cannot turn round an arc of a node that depends on the previous step.")
    _refuse_cycle(network, child, parent, (parent, child))
    if source.continuous and target.continuous:
        return _reversed_line(network, parent, child)
    old = source.plain_table("Reversing an arc"), target.plain_table("Reversing an arc")
    for node, table in zip((source, target), old, strict=True):
        if node.decision:
            raise ModelError(f"“{node.label}” is a decision, so Bayes' rule cannot turn its arcs round.")
        _finished(node, table)
    shared = [name for name in dict.fromkeys((*target.parents, *source.parents)) if name != parent]
    axes = [*shared, child, parent]
    check_table_shape(source.label, (len(network[name].states) for name in axes))

    def aligned(node: Node, array: np.ndarray) -> np.ndarray:
        own = [axes.index(name) for name in (*node.parents, node.name)]
        padded = np.expand_dims(array, tuple(range(len(own), len(axes))))
        return np.moveaxis(padded, range(len(own)), own)

    joint = aligned(source, old[0].probabilities) * aligned(target, old[1].probabilities)
    # Numbers derived from a placeholder are no longer uniform, but nobody has vouched for them.
    mark = Mark.REVIEW if old[0].mark or old[1].mark else Mark.NONE
    impossible = joint.sum(axis=-1, keepdims=True) == 0
    above = Table(normalised(joint.sum(axis=-1)), mark).derived_from(*old)
    below = Table(normalised(joint), np.maximum(mark, impossible)).derived_from(*old)
    return network.with_nodes([_rewired(target, shared, above), _rewired(source, [*shared, child], below)])


def _reversed_line(network: Network, parent: str, child: str) -> Network:
    """Between two continuous nodes (Shachter and Kenley, 1989)."""
    source, target = network[parent], network[child]
    shared = [name for name in dict.fromkeys((*target.parents, *source.parents)) if name != parent]
    source.check_shape(len(network[name].states) for name in (*shared, child, parent))

    def over(node: Node, parents: list[str]) -> Gaussian:
        own, gained = node.distribution, [name for name in parents if name not in node.parents]
        for name in gained:
            own = own.with_parent(len(network[name].states))
        own = own.with_parent_order([[*node.parents, *gained].index(name) for name in parents])
        assert isinstance(own, Gaussian)
        return own

    above, below = over(target, [*shared, parent]).reversed_with(over(source, shared))
    old = source.distribution, target.distribution
    mark, fitted = Mark.REVIEW if old[0].mark or old[1].mark else Mark.NONE, old[0].fitted or old[1].fitted
    above, below = (replace(each, mark=mark, fitted=fitted) for each in (above, below))
    return network.with_nodes([_rewired(target, shared, above), _rewired(source, [*shared, child], below)])


def _finished(node: Node, table: Table) -> None:
    if table.drafts is not None:
        raise ModelError(f"Finish or discard the draft rows of “{node.label}” first.")


def reorder_parents(network: Network, name: str, parents: Sequence[str]) -> Network:
    node = network[name]
    if sorted(parents) != sorted(node.parents):
        raise ModelError(f"The new order must name each parent of “{node.label}” once.")
    if node.first:
        start = network.first_step
        start = reorder_parents(start, name, [parent for parent in parents if parent in start])
        node = replace(node, first=start[name].distribution)
    table = node.distribution.with_parent_order([node.parents.index(parent) for parent in parents])
    return network.with_nodes([_rewired(node, parents, table)])


def without_parent(node: Node, parent: str, priors: Priors) -> Node:
    axis = _axis(node, parent)
    table = node.following(lambda old: _averaged_over(old, axis, node.parents, priors))
    return _rewired(node, [name for name in node.parents if name != parent], table)


def _averaged_over(own: Distribution, axis: int, parents: Sequence[str], priors: Priors) -> Distribution:
    if not isinstance(own, Gaussian) or own.continuous[axis]:
        return own.without_parent(axis, priors(parents[axis]))
    # The gap between groups' lines is measured where the continuous parents usually are, and not at 0.
    usual = np.array([priors(name)[0] for name, flag in zip(parents, own.continuous, strict=True) if flag])
    pooled = own.shifted(usual).without_parent(axis, priors(parents[axis]))
    assert isinstance(pooled, Gaussian)
    return pooled.shifted(-usual)


def _rewired(node: Node, parents: Sequence[str], table: Distribution) -> Node:
    routes = {parent: route for parent, route in node.routes.items() if parent in parents}
    return replace(node, parents=tuple(parents), distribution=table, routes=routes)


def _axis(node: Node, parent: str) -> int:
    if parent not in node.parents:
        raise ModelError(f"There is no arc from “{parent}” to “{node.name}”.")
    return node.parents.index(parent)


def _refuse_cycle(network: Network, parent: str, child: str, ignoring: Arc | None) -> None:
    if cycle := cycle_through(network, parent, child, ignoring):
        raise ModelError(f"That would make a cycle: {' → '.join(network[name].label for name in cycle)}.")
