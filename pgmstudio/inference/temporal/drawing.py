"""One sequence drawn from a temporal network, each node given its parents."""

import math
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.inference.cases.sampling import MAX_SAMPLE_BYTES, check_whole
from pgmstudio.inference.jit import entry
from pgmstudio.model import Floats, Network, Node
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import LARGEST_VALUE
from pgmstudio.model.kinds.threshold import Switch
from pgmstudio.model.observations import MISSING, Observations, code_type
from pgmstudio.progress import Progress, unwatched

Integers = NDArray[np.int64]

_MOST_CELLS_LISTED = 2**20
_BYTES_A_CELL = 24


def draw_sequence(
    net: Network, steps: int, *, seed: int | None = None, blank: float = 0, progress: Progress = unwatched
) -> Observations:
    """`blank` is each cell's chance of being left empty, and changes no other cell."""
    check_whole("The number of steps", steps)
    check_whole("The seed", seed or 0)
    if not 0 <= blank <= 1:
        raise StudioError(f"The share of cells to blank is {blank:g}. It must be from 0 to 1.")
    if steps > (most := MAX_SAMPLE_BYTES // (len(net) * _BYTES_A_CELL)):
        raise TooLarge(f"{steps:,} steps would not fit in memory; the limit for this model is {most:,}.")
    place = {name: at for at, name in enumerate(net.names)}
    nodes = [net[name] for name in net.order if not net[name].previous]
    # Each cell holds a random number until its turn comes to be a state or a value.
    cells = np.full((len(net), steps), np.nan)
    blanking, *streams = np.random.default_rng(seed).spawn(len(nodes) + 1)
    for node, stream in zip(nodes, streams, strict=True):
        cells[place[node.name]] = stream.standard_normal(steps) if node.continuous else stream.random(steps)

    def draw(node: Node, step: int) -> None:
        given = [cells[place[net[p].previous or p], step - bool(net[p].previous)] for p in node.parents]
        cells[place[node.name], step] = _drawn(net, node, np.array([given]), cells[place[node.name], step])

    for node in nodes if steps else ():
        draw(net.first_step[node.name], 0)
    if all(map(_can_be_listed, nodes)):
        _walk(cells, *_listed(net, nodes, place))
    else:
        for step in range(1, steps):
            progress(step / steps)
            for node in nodes:
                draw(node, step)
    for node in nodes:
        if not (bounded := np.abs(cells[place[node.name]]) <= LARGEST_VALUE).all():
            raise StudioError(
                f"“{node.label}” grows without bound: too large at step {bounded.argmin() + 1:,}."
            )
    if blank:
        cells[blanking.random(cells.shape) < blank] = np.nan
    progress(1)
    continuous = np.array([[node.continuous] for node in net])
    codes = np.where(continuous | np.isnan(cells), MISSING, cells).astype(code_type(net))
    return Observations(codes, None, np.where(continuous, cells, np.nan) if net.continuous else None)


def _drawn(net: Network, node: Node, given: Floats, luck: float) -> float:
    own, continuous = node.distribution, np.array([net[name].continuous for name in node.parents], bool)
    states, values = given[:, ~continuous].astype(np.intp), given[:, continuous]
    if isinstance(own, Gaussian):
        with np.errstate(all="ignore"):
            mean, variance = own.moments(states, values)
        return float(mean[0] + luck * np.sqrt(variance[0]))
    rows = own.chances(states, values) if isinstance(own, Switch) else own.rows_at(states)
    return float((_limits(rows) <= luck).sum())


def _limits(rows: Floats) -> Floats:
    """Each row ends at exactly 1, so that rounding never picks a last state that is impossible."""
    sums = rows.cumsum(axis=-1)
    return np.asarray(sums / sums[..., -1:])


def _can_be_listed(node: Node) -> bool:
    own = node.distribution
    return node.continuous or (not isinstance(own, Switch) and math.prod(own.shape) <= _MOST_CELLS_LISTED)


def _listed(net: Network, nodes: list[Node], place: dict[str, int]) -> tuple[Integers, Integers, Floats]:
    """The arguments of `_walk`. A continuous node's row holds its intercept, deviation and weights."""
    tables, arcs = [], []
    for node in nodes:
        if isinstance(own := node.distribution, Gaussian):
            table = np.concatenate([np.stack([own.intercept, np.sqrt(own.variance)], -1), own.weights], -1)
        else:
            table = _limits(own.expanded().probabilities)
        tables.append(table)
        strides = (math.prod(table.shape[axis:]) for axis in range(1, table.ndim))
        discrete, continuous = net.parents_by_sort(node)
        for name in (*discrete, *continuous):
            source = net[name].previous
            arcs.append((place[source or name], bool(source), next(strides, 0)))
    starts = accumulate((table.size for table in tables), initial=0)
    ends = accumulate(len(node.parents) for node in nodes)
    heads = [(place[n.name], len(n.states), *at) for n, *at in zip(nodes, starts, ends, strict=False)]
    return (
        np.array(heads, np.int64),
        np.array(arcs, np.int64).reshape(-1, 3),
        np.concatenate(tables, axis=None),
    )


@entry
def _walk(cells: Floats, nodes: Integers, arcs: Integers, numbers: Floats) -> None:
    """`nodes` has (place, states, first number, end of its arcs); `arcs` has (parent, lag, stride or 0)."""
    for step in range(1, cells.shape[1]):
        arc = 0
        for node in range(len(nodes)):
            row, weight, value = nodes[node, 2], 2, 0.0
            while arc < nodes[node, 3]:
                parent = cells[arcs[arc, 0], step - arcs[arc, 1]]
                if arcs[arc, 2]:
                    row += int(parent) * arcs[arc, 2]
                else:
                    value += numbers[row + weight] * parent
                    weight += 1
                arc += 1
            luck = cells[nodes[node, 0], step]
            if not nodes[node, 1]:
                value += numbers[row] + numbers[row + 1] * luck
            for state in range(nodes[node, 1]):
                value += numbers[row + state] <= luck
            cells[nodes[node, 0], step] = value
