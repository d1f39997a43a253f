"""Continuous nodes: adding one, and turning a node continuous or discrete. Derived numbers need review."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.edits.arcs import Priors, gaining, without_parent
from pgmstudio.model.intervals import ascending, between, cuts_of, wording
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.kinds.threshold import SoftThreshold, Threshold, normal_shares
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node
from pgmstudio.model.table import Mark, Table
from pgmstudio.model.temporal import at_every_step
from pgmstudio.notation import rounded

#: The logistic curve of this many times x is within 0.01 of the normal one (Haley, 1952).
_LOGISTIC_SCALE = 1.702
#: Log odds beyond this would round a state's chance to 0, from which no weight could raise it.
_LARGEST_LOG_ODDS = 600
_QUANTILES = (np.arange(64) + 0.5) / 64


def add_continuous_node(network: Network, name: str, **details: Any) -> Network:
    """Without parents, and standard normal as a placeholder. `details` are fields of `Node`."""
    network.require_directed("A continuous node")
    return replace(network, nodes=(*network.nodes, Node(name, (), (), Gaussian.placeholder(), **details)))


@at_every_step
def make_continuous(network: Network, name: str, priors: Priors) -> Network:
    """Each row becomes the normal with its mean and variance, if the states stand for numbers.

    All arcs stay. A discrete child keeps its rows, behind thresholds, if each state has an interval.
    Other children are averaged over the states, and the new value makes no difference to them yet.
    """
    network.require_directed("A continuous node")
    if (node := network[name]).continuous:
        return network
    own = _as_gaussian(node, priors)
    centre = rounded(*own.averaged([priors(parent) for parent in node.parents]))
    stateless: dict[str, Any] = {"states": (), "intervals": (), "faults": (), "advice": {}}
    children = (_reading_value(network[child], node, centre, priors) for child in network.children[name])
    return network.with_nodes([replace(node, distribution=own, **stateless), *children])


@at_every_step
def make_discrete(
    network: Network, name: str, priors: Priors, cuts: Iterable[float] | None = None
) -> Network:
    """The states are the intervals between `cuts` or, without any, three of about equal chance.

    A child gets, for each state, what it had for the values in that interval.
    """
    node = network[name]
    if not isinstance(own := node.distribution, Gaussian):
        return network
    mean, sd = map(float, priors(name))
    marginal = NormalDist(mean, sd or 1)
    thirds = (rounded(marginal.inv_cdf(share), marginal.stdev) for share in (1 / 3, 2 / 3))
    intervals = between(thirds if cuts is None else cuts)
    points = np.array([high for _, high in intervals[:-1]], np.float64)
    if not (len(points) and np.isfinite(points).all()):
        raise ModelError(f"“{node.label}” needs at least one cut point, and each must be a finite number.")
    children = [network[child] for child in network.children[name]]
    network.check_state_count(name, len(intervals))
    centre = np.array([priors(parent)[0] for parent in network.parents_by_sort(node)[1]])
    states, values = tuple(map(wording, intervals)), _typical_values(marginal, points)
    cut = replace(node, states=states, intervals=tuple(intervals), distribution=_cut(own, points, centre))
    return network.with_nodes([cut, *(_reading_states(child, name, values) for child in children)])


def _as_gaussian(node: Node, priors: Priors) -> Gaussian:
    sizes, flat = node.distribution.shape[:-1], node
    if (spans := _spans(node)) is None:
        return Gaussian.placeholder(sizes)
    for parent in (parent for parent, size in zip(node.parents, sizes, strict=True) if not size):
        flat = without_parent(flat, parent, priors)
    table, middles = flat.table("Making a node continuous"), spans.mean(axis=1)
    mean = table.probabilities @ middles
    squares = (middles - mean[..., None]) ** 2 + np.diff(spans).ravel() ** 2 / 12
    variance = (table.probabilities * squares).sum(axis=-1)
    kept: dict[str, Any] = {"mark": table.mark, "fitted": node.distribution.fitted}
    return replace(Gaussian.placeholder(sizes), intercept=mean, variance=variance, **kept).for_review()


def _spans(node: Node) -> Floats | None:
    """The lowest and highest value of each state. An open interval is taken to be as wide as the others."""
    if len(node.state_values) == len(node.states):
        return np.array([(value, value) for value in node.state_values.values()], np.float64)
    if not (node.intervals and all(node.intervals)):
        return None
    low, high = np.array(node.intervals, np.float64).T
    if np.isnan(high - low).all():
        return None
    width = np.nanmean(high - low)
    return np.stack(
        [np.where(np.isnan(low), high - width, low), np.where(np.isnan(high), low + width, high)], 1
    )


def _reading_value(child: Node, parent: Node, centre: float, priors: Priors) -> Node:
    own, axis = child.distribution, child.parents.index(parent.name)
    if not isinstance(own, Linear):
        table = child.table(f"Making “{parent.label}” continuous")
        table = table if table is own else table.derived_from(own)
        if parent.intervals and all(parent.intervals):
            ranked = table.with_parent_states(axis, [index for index, _ in ascending(parent)])
            rows, cuts = np.moveaxis(ranked.probabilities, axis, -2), cuts_of(parent)
            cuts_by_row = np.broadcast_to(cuts, (*rows.shape[:-2], len(cuts)))
            flags = tuple(each == parent.name for each in child.parents)
            kind = Threshold(
                cuts_by_row, rows, np.ones(1), continuous=flags, mark=table.mark, fitted=own.fitted
            )
            return replace(child, distribution=kind.for_review())
        child = replace(child, distribution=table)
    wider = gaining(without_parent(child, parent.name, priors).distribution, 0, centre)
    return replace(child, distribution=_last_parent_at(wider, axis))


def _cut(own: Gaussian, cuts: Floats, centre: Floats) -> Distribution:
    """Exact without continuous parents. With them, neighbouring states are equally likely at their cut."""
    mean, sd, mark = own.shifted(centre).intercept, np.sqrt(own.variance), max(own.mark, Mark.REVIEW)
    if not len(centre):
        return Table(normal_shares(cuts - mean[..., None], sd[..., None]), mark).derived_from(own)
    above = mean[..., None] - cuts
    sharpest = np.maximum(np.abs(above).sum(axis=-1), np.abs(own.weights).sum(axis=-1)) / _LARGEST_LOG_ODDS
    slope = 1 / np.maximum(np.maximum(sd / _LOGISTIC_SCALE, sharpest), 1e-100)
    log_odds = np.insert(np.cumsum(above * slope[..., None], axis=-1), 0, 0, axis=-1)
    base = np.exp(log_odds) / np.exp(log_odds).sum(axis=-1, keepdims=True)
    weights = (own.weights * slope[..., None])[..., None] * np.arange(len(cuts) + 1)
    return SoftThreshold(base, weights, centre, continuous=own.continuous, mark=mark, fitted=own.fitted)


def _typical_values(marginal: NormalDist, cuts: Floats) -> Floats:
    """Equally likely values in each interval, with axes `(state, value)`."""
    below = np.array([0, *map(marginal.cdf, cuts), 1])
    shares = np.clip(below[:-1, None] + np.diff(below)[:, None] * _QUANTILES, 1e-300, 1 - 1e-16)
    lowest, highest = np.append(-np.inf, cuts), np.append(np.nextafter(cuts, -np.inf), np.inf)
    return np.asarray(np.clip(np.vectorize(marginal.inv_cdf)(shares), lowest[:, None], highest[:, None]))


def _reading_states(child: Node, parent: str, values: Floats) -> Node:
    own, axis = child.distribution, child.parents.index(parent)
    parts = [own.without_parent(axis, np.array([each.mean(), each.std()])) for each in values]
    wider: Distribution
    if isinstance(first := parts[0], Linear):
        at = len(first.discrete_shape)
        arrays: dict[str, Any] = {
            name: np.stack([getattr(part, name) for part in parts], at) for name in first.by_states
        }
        wider = replace(first, continuous=(*first.continuous, False), **arrays)
    else:
        rows = [
            _over(own, axis, each) if isinstance(own, Threshold) else part.expanded().probabilities
            for part, each in zip(parts, values, strict=True)
        ]
        wider = Table(np.stack(rows, -2), first.mark).derived_from(own)
    return replace(child, distribution=_last_parent_at(wider, axis))


def _over(own: Threshold, axis: int, values: Sequence[float] | Floats) -> Floats:
    """Value by value, since a normal fitted to an interval would leak across a threshold at its end."""
    tables = [own.without_parent(axis, np.array([value, 0])).expanded().probabilities for value in values]
    return np.asarray(np.mean(tables, axis=0))


def _last_parent_at(own: Distribution, axis: int) -> Distribution:
    order = list(range(len(own.shape) - 1))
    order.insert(axis, order.pop())
    return own.with_parent_order(order)
