"""A plate's items as the rows of a forest plot, and their total in words."""

import math
from dataclasses import dataclass

import numpy as np

from pgmstudio.analysis.plots.density import Density, beside
from pgmstudio.inference.plates.items import Items, Total
from pgmstudio.model import Network
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.plates import Column
from pgmstudio.notation import percent

#: In standard deviations, for the axis.
_REACH = 2.8


@dataclass(frozen=True)
class Tree:
    """One item: a mean with its central 95%, or a probability with a line from 0."""

    label: str
    mean: float
    low: float
    high: float
    figures: str
    seen: float | None = None


class Forest:
    """A continuous node's value, or the chance of a `state`, in each item."""

    def __init__(self, net: Network, items: Items, state: str | None = None) -> None:
        self.items, self.state = items, state
        self.total = items.total(state)
        self._trees: dict[int, Tree] = {}
        self._seen = _readings(net, items)
        self.span, self.ticks = (0.0, 1.0), [(step / 4, f"{25 * step}%") for step in range(5)]
        self.legend = "The chance in each item."
        if state is None:
            self._scale()
            seen = f" Rings: the column “{self._seen.heading}”." if self._seen else ""
            self.legend = f"Mean and 95% interval.{seen}"

    def __len__(self) -> int:
        return len(self.items)

    def tree(self, item: int) -> Tree:
        if item not in self._trees:
            self._trees[item] = self._grown(item)
        return self._trees[item]

    def _grown(self, item: int) -> Tree:
        items, label = self.items, self.items.plate.label(item)
        if self.state is not None:
            chance = float(items.chances[item, items.node.index(self.state)])
            return Tree(label, chance, 0, chance, f"{percent(chance)}%")
        mean, (low, high) = float(items.mean[item]), items.interval(item)
        seen = float(self._seen.numbers[item]) if self._seen else math.nan
        figures = in_figures(mean, float(items.sd[item]), low, high)
        return Tree(label, mean, low, high, figures, None if math.isnan(seen) else seen)

    def _scale(self) -> None:
        mean, reach = self.items.mean, _REACH * self.items.sd
        shown = np.concatenate([mean - reach, mean + reach, self._seen.numbers if self._seen else []])
        low, high = float(np.nanmin(shown)), float(np.nanmax(shown))
        margin = (high - low) / 30 if high - low > 1e-9 * abs(high) else max(abs(high) / 10, 1)
        self.span = low, high = low - margin, high + margin
        power = 10.0 ** math.floor(math.log10((high - low) / 5))
        step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= 6)
        values = (step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1))
        self.ticks = [(value, f"{value:.10g}") for value in values]


def in_figures(mean: float, sd: float, low: float, high: float) -> str:
    """“11.1 (-2.0 to 30.9)”."""
    if sd <= 1e-12 * abs(mean):
        return f"{mean:.10g}"
    return "{} ({} to {})".format(*(beside(value, sd, 2) for value in (mean, low, high)))


def density_of(total: Total) -> Density:
    return Density(*total.mixture, total.mean, total.sd, total.exact)


def _readings(net: Network, items: Items) -> Column | None:
    """The findings of the one child that measures the node on its own scale, if there is one."""
    name, findings = items.node.name, items.plate.findings
    found = [
        findings[child]
        for child in net.children[name]
        if child in findings
        and isinstance(own := net[child].distribution, Gaussian)
        and items.node.continuous
        and not own.intercept.any()
        and (own.weights[..., net.parents_by_sort(net[child])[1].index(name)] == 1).all()
    ]
    return found[0] if len(found) == 1 else None
