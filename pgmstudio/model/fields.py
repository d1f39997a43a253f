"""Undirected models: Markov random fields and factor graphs (Kschischang, Frey and Loeliger, 2001).

A variable is a node without parents that has a potential of its own. A factor is a node whose parents are
its variables. An edge of a Markov field is a factor of two.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pgmstudio.errors import ModelError, suggest
from pgmstudio.limits import check_table_shape
from pgmstudio.model.edits.nodes import unused_name
from pgmstudio.model.kinds.potential import FACTOR_STATES, Potential
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node

#: An array with an axis for each variable, or a potential, which any number of nodes may share.
Weights = ArrayLike | Potential


def variable(name: str, states: Sequence[str], weights: Weights | None = None, **details: Any) -> Node:
    """A variable, whose own weights are all 1 unless given. `details` are fields of `Node`."""
    if not isinstance(weights, Potential):
        weights = Potential(np.ones(len(states)) if weights is None else np.asarray(weights, np.float64))
    return Node(name, tuple(states), (), weights, **details)


def factor(name: str, scope: Sequence[str], weights: Weights, **details: Any) -> Node:
    """A factor over the variables named in `scope`."""
    if not scope:
        raise ModelError("A factor needs at least one variable.")
    potential = weights if isinstance(weights, Potential) else Potential.over(weights)
    return Node(name, FACTOR_STATES, tuple(scope), potential, **details)


def factor_name(scope: Iterable[str]) -> str:
    return f"f({', '.join(scope)})"


def markov_field(
    variables: Mapping[str, Sequence[str]] | Iterable[Node],
    factors: Iterable[tuple[Sequence[str], Weights]] = (),
    **details: Any,
) -> Network:
    """A model from each variable's states (or its node), and each factor's variables and weights.

    A variable's first factor of its own alone becomes its own potential. `details` are fields of `Network`.
    """
    given = (variable(*each) for each in variables.items()) if isinstance(variables, Mapping) else variables
    nodes = list(given)
    places = {node.name: place for place, node in enumerate(nodes)}
    taken, plain = set(places), set(places)
    for scope, weights in factors:
        for name in scope:
            if name not in places:
                raise ModelError(f"A factor holds “{name}”, which is not a variable.{suggest(name, places)}")
        if len(scope) == 1 and scope[0] in plain:
            plain.remove(scope[0])
            if (potential_of(old := nodes[places[scope[0]]]).weights == 1).all():
                cells = weights.cells if isinstance(weights, Potential) else np.asarray(weights, np.float64)
                nodes[places[old.name]] = replace(old, distribution=Potential(cells))
                continue
        taken.add(name := unused_name(factor_name(scope), taken))
        nodes.append(factor(name, scope, weights))
    return Network(tuple(nodes), undirected=True, **details)


def potential_of(node: Node) -> Potential:
    if not isinstance(node.distribution, Potential):
        raise ModelError(f"“{node.label}” has no weights: only an undirected model has them.")
    return node.distribution


def add_factor(net: Network, scope: Sequence[str], weights: Weights | None = None, **details: Any) -> Network:
    """The factor goes last. Unless given, its weights are all 1, so that no belief changes."""
    if not net.undirected:
        raise ModelError("Only an undirected model has factors. Convert this one to a factor graph first.")
    name = details.pop("name", None) or unused_name(factor_name(scope), net)
    check_table_shape(name, (*(shape := [len(net[each].states) for each in scope]), 1))
    node = factor(name, scope, np.ones(shape) if weights is None else weights, **details)
    return replace(net, nodes=(*net.nodes, node))


def edge_between(net: Network, one: str, other: str) -> str | None:
    """The name of a factor of just these two variables, if there is one."""
    return next((name for name in net.children[net[one].name] if {*net[name].parents} == {one, other}), None)


def check_connection(net: Network, one: str, other: str) -> None:
    """Raises the reason if `connect` cannot join these two."""
    first, second = sorted((net[one], net[other]), key=lambda node: node.is_factor)
    if one == other:
        raise ModelError(f"“{first.label}” cannot be joined to itself.")
    if first.is_factor:
        raise ModelError("Two factors cannot be joined. Join each to a variable.")
    if first.name in second.parents or edge_between(net, one, other):
        raise ModelError(f"“{first.label}” and “{second.label}” are already joined.")
    check_table_shape(second.label, (len(first.states), *second.distribution.shape))


def connect(net: Network, one: str, other: str, weights: Weights | None = None) -> Network:
    """Joins two variables by a new factor, which goes last, or adds a variable to a factor."""
    check_connection(net, one, other)
    first, second = sorted((net[one], net[other]), key=lambda node: node.is_factor)
    if not second.is_factor:
        return add_factor(net, (one, other), weights)
    wider = second.distribution.with_parent(len(first.states))
    joined = net.with_nodes([replace(second, parents=(*second.parents, first.name), distribution=wider)])
    return joined if weights is None else set_weights(joined, second.name, weights)


def set_weights(net: Network, name: str, weights: Weights) -> Network:
    """New weights for a variable or a factor, in the order of `Potential.cells`. They lose any mark."""
    node = net[name]
    shape = potential_of(node).shape
    cells = weights.cells if isinstance(weights, Potential) else np.asarray(weights, np.float64)
    if cells.shape not in (shape, potential_of(node).cells.shape, (np.prod(shape),)):
        raise ModelError(f"“{node.label}” needs weights of the shape {potential_of(node).cells.shape}.")
    return net.with_nodes([replace(node, distribution=Potential(cells.reshape(shape)))])


def to_factor_graph(net: Network) -> Network:
    """A Bayesian network with the same probabilities as a factor graph: each table becomes a factor."""
    net.require_static("A factor graph")
    if net.undirected:
        return net
    nodes, factors, taken = [], [], set(net.names)
    for node in net:
        if node.decision:
            raise ModelError(f"“{node.label}” is a decision, which an undirected model cannot hold.")
        table = node.table("A factor graph")
        kept: dict[str, Any] = {"mark": table.mark, "fitted": node.distribution.fitted}
        own = Potential(np.ones(len(node.states))) if node.parents else Potential(table.probabilities, **kept)
        nodes.append(replace(node, parents=(), routes={}, distribution=own))
        if node.parents:
            scope = (*node.parents, node.name)
            taken.add(name := unused_name(f"P({node.name} | {', '.join(node.parents)})", taken))
            places = [place for each in scope if (place := net[each].position)]
            middle = tuple(np.mean(places, axis=0).tolist()) if places else None
            potential = Potential(table.probabilities[..., None], **kept)
            factors.append(factor(name, scope, potential, position=middle))
    return replace(net, nodes=(*nodes, *factors), undirected=True, learned_with={})
