"""What every network keeps to: the parts that follow from others, and the parts that it refuses."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from pgmstudio.errors import ModelError, suggest
from pgmstudio.limits import check_node_count
from pgmstudio.model.findings import likelihood
from pgmstudio.model.kinds.formula import with_formulas_in_step
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.node import Node, first_repeat
from pgmstudio.model.plates import check_plates
from pgmstudio.model.shadows import at_first_step, with_first, with_shadows_in_step
from pgmstudio.model.table import Table

if TYPE_CHECKING:
    from pgmstudio.model.network import Network


def in_step(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
    """The nodes, with all that follows from other nodes brought up to date."""
    if not [node for node in nodes if type(node.distribution) is not Table or node.previous or node.first]:
        return nodes
    if any(node.previous or node.first for node in nodes):
        shadows = {node.name for node in nodes if node.previous}
        start = in_step(tuple(at_first_step(node, shadows) for node in nodes if not node.previous))
        firsts = {node.name: node.distribution for node in start}
        nodes = with_shadows_in_step(tuple(with_first(n, firsts[n.name]) if n.first else n for n in nodes))
    return _with_parents_in_place(with_formulas_in_step(nodes))


def _with_parents_in_place(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
    """The nodes, with each kind that has parents of both sorts told which of them are continuous."""
    if not (continuous := {node.name for node in nodes if node.continuous}):
        return nodes

    def placed(node: Node) -> Node:
        own, flags = node.distribution, tuple(parent in continuous for parent in node.parents)
        if isinstance(own, Linear) and flags != own.continuous and sorted(flags) == sorted(own.continuous):
            return replace(node, distribution=replace(own, continuous=flags))
        return node

    return tuple(map(placed, nodes))


def parents_first(nodes: tuple[Node, ...]) -> tuple[str, ...]:
    """The order that `graphlib` gives (Kahn, 1962), several times sooner. It is left to name any cycle."""
    waiting: dict[str, int] = {}
    children: dict[str, list[str]] = {node.name: [] for node in nodes}
    for node in nodes:
        waiting[node.name] = len(node.parents)
        for parent in node.parents:
            waiting.setdefault(parent, 0)
            children[parent].append(node.name)
    order = [name for name, count in waiting.items() if not count]
    for name in order:
        for child in children[name]:
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    if len(order) < len(nodes):
        try:
            TopologicalSorter({node.name: node.parents for node in nodes}).prepare()
        except CycleError as error:
            raise ModelError(f"The arcs form a cycle: {' → '.join(error.args[1])}.") from None
    return tuple(order)


def check(net: Network, by_name: Mapping[str, Node]) -> None:
    check_node_count(len(net))
    if len(by_name) < len(net):
        raise ModelError(f"There is already a node named “{first_repeat(net.names)}”.")
    for node in net.nodes:
        _check_table(net, node, by_name)
    if net.undirected:
        _check_field(net)
    _ = net.order
    if net.temporal:
        _check_time(net)
    if net.plates:
        net.require_directed("A plate")
        if net.temporal:
            raise ModelError("A model cannot have both a plate and an arc to the next step.")
        check_plates(net.plates, by_name)
    if net.cases:
        _check_cases(net)
    for name in net.knowledge.names if net.knowledge else ():
        _ = net[name]


def _check_cases(net: Network) -> None:
    names = [case.name for case in net.cases]
    if len(set(names)) < len(names):
        raise ModelError(f"There is already a case named “{first_repeat(names)}”.")
    for case in net.cases:
        try:
            for name, finding in case.findings.items():
                likelihood(net[name], finding)
        except ModelError as error:
            raise ModelError(f"In the case “{case.name}”: {error}") from None


def _check_time(net: Network) -> None:
    net.require_directed("An arc to the next step")
    if len(net.shadows) + len(net.variables) < len(net.nodes):
        twice = first_repeat(node.previous for node in net.nodes if node.previous)
        raise ModelError(f"Two nodes stand for “{twice}” at the previous step.")
    try:
        _ = net.first_step
    except ModelError as error:
        raise ModelError(f"At the first step: {error}") from None


def _check_field(net: Network) -> None:
    for node in net.nodes:
        if type(node.distribution) is not Potential:
            raise ModelError(
                f"“{node.label}” has probabilities ({node.distribution.title}), but the model is "
                "undirected and has potentials. A model cannot be both."
            )
        for parent in node.parents:
            net.variable(parent)


def _check_table(net: Network, node: Node, by_name: Mapping[str, Node]) -> None:
    sizes = []
    for parent in node.parents:
        if parent not in by_name:
            hint = suggest(parent, net.names)
            raise ModelError(f"The parent “{parent}” of “{node.name}” is not a node.{hint}")
        sizes.append(len(by_name[parent].states))
    if node.distribution.shape != (*sizes, len(node.states)):
        raise ModelError(
            f"The table of “{node.name}” has the shape {node.distribution.shape}, "
            f"but its parents and states need {net.shape(node)}."
        )
