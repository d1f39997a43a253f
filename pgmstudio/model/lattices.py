"""Building Ising and Potts grids, and changing their temperature."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.model.fields import factor, factor_name, potential_of, variable
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.lattice_recipe import MAX_EXPONENT, Lattice, check_state_count
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node

_ACROSS, _DOWN, _ROW = 240.0, 100.0, 15.0
#: What a network has worked out about its graph, which no temperature changes.
_UNMOVED = (
    "names",
    "variable_names",
    "arcs",
    "children",
    "order",
    "continuous",
    "shadows",
    "free_parameters",
)


def lattice(
    rows: int,
    columns: int | None = None,
    states: int | Sequence[str] = 2,
    *,
    coupling: float = 1.0,
    field: float = 0.0,
    temperature: float = 2.5,
) -> Network:
    """A grid, square unless `columns` is given. `states` is their number or their names. See `Lattice`."""
    if isinstance(states, int):
        check_state_count(states)
        states = Lattice.states if states == 2 else [f"s{state + 1}" for state in range(states)]
    columns = rows if columns is None else columns
    grid = Lattice(rows, columns, tuple(states), float(coupling), float(field), float(temperature))
    return _holding(Network(title=grid.title, undirected=True), lattice_nodes(grid), grid)


def lattice_nodes(grid: Lattice) -> tuple[Node, ...]:
    """The cells, and then a factor for each pair of neighbours."""
    names, down = grid.cells, _DOWN + _ROW * len(grid.states)
    own, shared = grid.potentials
    cell, edge = variable("cell", grid.states, own), factor("edge", ("one", "other"), shared)
    cells, edges = [], []
    for place, name in enumerate(names):
        row, column = divmod(place, grid.columns)
        x, y = column * _ACROSS, row * down
        cells.append(_stamped(cell, name=name, position=(x, y)))
        for inside, step, middle in (
            (column + 1 < grid.columns, 1, (x + _ACROSS / 2, y)),
            (row + 1 < grid.rows, grid.columns, (x, y + down / 2)),
        ):
            if inside:
                pair = name, names[place + step]
                edges.append(_stamped(edge, name=factor_name(pair), parents=pair, position=middle))
    return (*cells, *edges)


def is_as_generated(net: Network) -> bool:
    """Whether its recipe says all there is to say of its nodes, so that a file need not list them."""
    return net.lattice is not None and net.nodes == lattice_nodes(net.lattice)


def lattice_of(net: Network) -> Lattice:
    if net.lattice is None:
        raise ModelError("This model is not a lattice.")
    return net.lattice


def at_temperature(net: Network, temperature: float) -> Network:
    """Every weight is raised to the power old / new temperature, so edited and fitted ones follow too."""
    old = lattice_of(net)
    new = replace(old, temperature=float(temperature))
    if new == old:
        return net
    # By identity, as thousands of nodes share each potential.
    done: dict[int, Potential] = {}

    def heated(node: Node) -> Potential:
        own = potential_of(node)
        for before, after in zip(old.potentials, new.potentials, strict=True):
            if own.same_numbers(before):
                return own if own.same_numbers(after) else replace(own, weights=after.weights)
        power = old.temperature / new.temperature
        if np.abs(np.log(own.weights[own.weights > 0])).max() * power > 2 * MAX_EXPONENT:
            raise ModelError(f"The weights of “{node.label}” would be too extreme at this temperature.")
        return replace(own, weights=own.weights**power)

    for node in net:
        if id(node.distribution) not in done:
            done[id(node.distribution)] = heated(node)
    nodes = tuple(
        node
        if (own := done[id(node.distribution)]) is node.distribution
        else _stamped(node, distribution=own)
        for node in net
    )
    warmed = _holding(net, nodes, new)
    vars(warmed).update({name: vars(net)[name] for name in _UNMOVED if name in vars(net)})
    return warmed


def _holding(net: Network, nodes: tuple[Node, ...], grid: Lattice) -> Network:
    """`replace` without the network's checks, for nodes that are right by construction."""
    twin = object.__new__(Network)
    vars(twin).update({part.name: getattr(net, part.name) for part in fields(net)}, nodes=nodes, lattice=grid)
    return twin


def _stamped(node: Node, **changes: Any) -> Node:
    """`replace` without the node's own checks, which these changes cannot fail and which take far longer."""
    twin = object.__new__(Node)
    object.__setattr__(twin, "__dict__", node.__dict__ | changes)
    return twin
