"""Edits of whole nodes and of their numbers."""

from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pgmstudio.errors import ModelError
from pgmstudio.model.edits.arcs import Priors, without_parent
from pgmstudio.model.findings import with_renamed_node
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node
from pgmstudio.model.shadows import shadow_name
from pgmstudio.model.table import Mark, Table
from pgmstudio.model.temporal import rejoined, through_shadows, transition


def unused_name(stem: str, taken: Container[str]) -> str:
    """`stem` if it is free, or else the first free of “stem 2”, “stem 3”, …"""
    if stem not in taken:
        return stem
    return next(name for number in count(2) if (name := f"{stem} {number}") not in taken)


def add_node(network: Network, name: str, states: Sequence[str] = ("Yes", "No"), **details: Any) -> Network:
    """A uniform node without parents: a placeholder, or weights of 1. `details` are fields of `Node`."""
    if not states:
        raise ModelError(f"“{name}” needs at least one state.")
    own = Potential(np.ones(len(states))) if network.undirected else Table.placeholder([len(states)])
    node = Node(name, tuple(states), (), own, **details)
    return replace(network, nodes=(*network.nodes, node))


def remove_nodes(network: Network, names: Collection[str], priors: Priors) -> Network:
    """Their children's rows are averaged, weighted by the lost parents' probabilities.

    So are factors, but one that would no longer join two variables goes too, as an edge goes with its end.
    """
    lost = {network[name].name for name in names}
    if network.temporal:
        lost.update([network.shadows[name] for name in lost if name in network.shadows])
        start = remove_nodes(network.first_step, lost.intersection(network.variable_names), priors)
        return rejoined(
            network, start, remove_nodes(transition(network), lost, through_shadows(network, priors))
        )
    for node in network.factors:
        if len(set(node.parents) - lost) < min(2, len(node.parents)):
            lost.add(node.name)
    kept = []
    for node in network:
        if node.name not in lost:
            for parent in node.parents:
                if parent in lost:
                    node = without_parent(node, parent, priors)
            kept.append(node)
    return network.with_only(kept)


def rename_node(network: Network, old: str, new: str) -> Network:
    _refuse_shadow(network[old])
    names = {old: new}
    if shadow := network.shadows.get(old):
        names[shadow] = unused_name(shadow_name(new), set(network.names) - {shadow})
    touched = {*names, *(child for name in names for child in network.children[name])}
    nodes = (renamed(node, names) if node.name in touched else node for node in network)
    if new != old and new in network:
        raise ModelError(f"There is already a node named “{new}”.")
    result = network.with_only(nodes, lambda findings: with_renamed_node(findings, old, new))
    if network.learned_with.get("target") == old:
        result = replace(result, learned_with={**network.learned_with, "target": new})
    knowledge = network.knowledge.following(lambda name: new if name == old else name)
    return result if knowledge == result.knowledge else replace(result, knowledge=knowledge)


def update_node(network: Network, name: str, **details: Any) -> Network:
    """Change fields of a node that no other node depends on, such as its title or its distribution.

    A decision that is given probabilities becomes a chance node.
    """
    node = network[name]
    if details.keys() - {"position", "colour"}:
        _refuse_shadow(node)
    if node.decision and details.get("distribution", node.distribution) != node.distribution:
        details.setdefault("decision", False)
    return network.with_nodes([replace(node, **details)])


def set_rows(network: Network, name: str, rows: ArrayLike, values: ArrayLike) -> Network:
    """Rows that add up to 1 take effect, and the others are kept as drafts."""
    table = network[name].plain_table("Typing rows")
    return update_node(network, name, distribution=table.with_rows(rows, values))


def to_table(network: Network, name: str) -> Network:
    """A node of any kind as a plain table with the same probabilities."""
    node = network[name]
    if isinstance(node.distribution, Table):
        return network
    return update_node(network, name, distribution=node.table("Converting").derived_from(node.distribution))


def mark_reviewed(network: Network, name: str, rows: ArrayLike | None = None) -> Network:
    """Only a table has rows to choose: any other kind is reviewed as a whole."""
    old = network[name].distribution
    new = old.with_mark(Mark.NONE, rows) if isinstance(old, Table) else old.with_mark(Mark.NONE)
    return update_node(network, name, distribution=new)


def _refuse_shadow(node: Node) -> None:
    if node.previous:
        raise ModelError(f"“{node.label}” follows “{node.previous}”. Change that node instead.")


def renamed(node: Node, names: Mapping[str, str]) -> Node:
    """The node with new names for itself and its parents, where `names` has any."""
    return replace(
        node,
        name=names.get(node.name, node.name),
        parents=tuple(names.get(parent, parent) for parent in node.parents),
        previous=node.previous and names.get(node.previous, node.previous),
        undecided=tuple(names.get(parent, parent) for parent in node.undecided),
        routes={names.get(parent, parent): route for parent, route in node.routes.items()},
    )
