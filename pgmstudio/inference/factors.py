"""A model as a product of factors, which is all that the junction tree needs to know of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, filterfalse
from math import fsum, log, prod
from typing import NamedTuple

import numpy as np

from pgmstudio.inference.chains import gate_of, links, turns, without_effect
from pgmstudio.inference.layout import Numbers
from pgmstudio.inference.trees.tree import Scope, Structure
from pgmstudio.model import Floats, Network, Node, Table
from pgmstudio.model.fields import potential_of
from pgmstudio.model.kinds.potential import Potential

#: The largest gate that is expanded in order to count cases in its cells.
MAX_COUNTED_CELLS = 2**20

_ONE = np.ones(())


class Lowered(NamedTuple):
    structure: Structure
    numbers: Numbers


def lower(nodes: Iterable[Node], settled: Mapping[str, int] | None = None) -> Lowered:
    """Variable i is node i, and factor i is its table or, of a gate, the last link. Other links follow.

    In an undirected model, factor nodes are no variables: their potentials follow the variables' own. Each
    potential is divided by its largest weight, which `log_scale` makes up for.

    Nodes that are `settled` on a state are cut out of all factors, and so tie nothing together.
    A last, constant factor gives any tree a root.
    """
    every, settled = list(nodes), settled or {}
    kinds = [node for node in every if type(node.distribution) is not Table]
    nodes = [node for node in every if not node.is_factor] if kinds else every
    sizes = [len(node.states) for node in nodes]
    variables = {node.name: variable for variable, node in enumerate(nodes)}
    # A parent with one state says nothing, and would only make cliques wide.
    mute = {node.name for node in nodes if len(node.states) == 1}

    def scope(parents: Iterable[str], *own: int) -> Scope:
        return (
            *map(variables.__getitem__, filterfalse(mute.__contains__, parents) if mute else parents),
            *own,
        )

    gates = {node.name: gate for node in kinds if (gate := gate_of(node))}
    lowest = {name for name, gate in gates.items() if settled.get(name) == gate.severity[0]}
    chained = [node for node in kinds if node.name in gates and node.name not in lowest]
    turn = turns(chained, settled.keys()) if chained else {}
    ahead: dict[str, list[int]] = {name: [] for name in turn}
    factors: list[tuple[Scope, Floats]] = []
    others: list[tuple[Scope, Floats]] = []
    for variable, node in enumerate(nodes):
        if type(node.distribution) is Table:
            factors.append((scope(node.parents, variable), node.distribution.probabilities))
        elif isinstance(node.distribution, Potential):
            own, *rest = (((variable,), cells) for cells in node.distribution.scaled)
            factors.append(own)
            others += rest
        elif node.name not in gates:
            factors.append((scope(node.parents, variable), node.distribution.expanded().probabilities))
        elif node.name in lowest:
            factors.append(((variable,), gates[node.name].base))
        else:
            causes = sorted(range(len(node.parents)), key=[turn[name] for name in node.parents].__getitem__)
            levels = [*range(len(sizes), len(sizes) + len(causes) - 1), variable]
            sizes += [sizes[variable]] * (len(causes) - 1)
            for step, (cause, link) in enumerate(zip(causes, links(gates[node.name], causes), strict=True)):
                name, before = node.parents[cause], levels[max(step - 1, 0) : step]
                ahead[name] += before
                others.append((scope([name], *before, levels[step]), link))
            factors.append(others.pop())
    for node in kinds:
        if node.is_factor:
            others += [(scope(node.parents), cells) for cells in potential_of(node).scaled]
    negatives = [node for node in kinds if node.name in lowest]
    factors += others + [((variables[name],), factor) for name, factor in without_effect(negatives)]
    if settled:
        factors = _cut(factors, sizes, {variables[name]: state for name, state in settled.items()})
    scopes, tables = zip(*factors, ((), _ONE), strict=True)
    sweep = [variable for name, levels in ahead.items() for variable in (*levels, variables[name])]
    return Lowered(Structure(sizes, scopes, sweep), pack(tables))


def log_scale(net: Network) -> float:
    """The logarithm of what `lower` divides the product of all factors by."""
    return fsum(log(potential_of(node).largest) for node in net) if net.undirected else 0.0


def _cut(
    factors: list[tuple[Scope, Floats]], sizes: list[int], settled: Mapping[int, int]
) -> list[tuple[Scope, Floats]]:
    """A settled variable stays only in its own node's factor, or else in one that is all ones."""
    cut, ones = [], []
    for own, (scope, cells) in enumerate(factors):
        if not settled.keys().isdisjoint(scope) and not (scope == (own,) and own in settled):
            states = tuple(settled.get(variable, slice(None)) for variable in scope)
            cells = np.asarray(cells.reshape([sizes[variable] for variable in scope])[states])
            scope = tuple(variable for variable in scope if variable not in settled)
            if own in settled:
                ones.append(((own,), np.ones(sizes[own])))
        cut.append((scope, cells))
    return [*cut, *ones]


def lowers_alike(net: Network, other: Network) -> bool:
    """Whether two networks share their very numbers, as they do when only looks or details were edited."""
    return net.names == other.names and all(
        node is twin
        or (
            node.distribution.same_numbers(twin.distribution)
            and (node.states, node.parents) == (twin.states, twin.parents)
        )
        for node, twin in zip(net, other, strict=True)
    )


def countable(node: Node) -> bool:
    return not gate_of(node) or prod(node.distribution.shape) <= MAX_COUNTED_CELLS


def for_counting(net: Network) -> Network:
    """The network with tables in place of its small gates, as a chain has no cell for a whole family."""
    small = [node for node in net if gate_of(node) and countable(node)]
    tables = [replace(node, distribution=node.distribution.expanded()) for node in small]
    return net.with_nodes(tables) if tables else net


def by_node(net: Network, numbers: Numbers, counts: Floats) -> dict[str, Floats]:
    """The way back from `lower`: counts for the cells of all factors become counts for each node's table."""
    parts = zip(net, np.split(counts, numbers.first_value[1:]), strict=False)
    return {node.name: part.reshape(node.distribution.shape) for node, part in parts if not gate_of(node)}


def in_logs(numbers: Numbers) -> Numbers:
    with np.errstate(divide="ignore"):
        return numbers._replace(values=np.log(numbers.values))


def pack(factors: Sequence[Floats]) -> Numbers:
    values = np.concatenate(factors, axis=None)
    first_value = np.array([0, *accumulate([factor.size for factor in factors])], np.int64)
    return Numbers(values, first_value, np.minimum.reduceat(values + (values == 0.0), first_value[:-1]))
