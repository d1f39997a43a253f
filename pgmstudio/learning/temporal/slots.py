"""What EM for hidden states and EM for hidden values share: the distributions that they fit."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from pgmstudio.inference.temporal.steps import Readings
from pgmstudio.learning.continuous.linear_fitting import is_settled, with_regressions
from pgmstudio.learning.continuous.regression import FLOOR, Moments, Regression, regress
from pgmstudio.learning.kinds.refitting import Listing, refitted
from pgmstudio.learning.parameters.priors import Prior
from pgmstudio.model import Distribution, Floats, Mark, Network, Node, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.progress import Progress

#: A node's name, and whether its distribution for the first step is meant.
Slot = tuple[str, bool]
Numbers = Mapping[Slot, Distribution]
#: Expected cases: by cell for a table, as a list for another kind, by parents' states for a Gaussian.
Expected = Floats | Listing | dict[int, Regression]


def node_at(net: Network, slot: Slot) -> Node:
    return (net.first_step if slot[1] else net)[slot[0]]


def with_slots(net: Network, numbers: Numbers) -> Network:
    return net.with_nodes(
        replace(
            node,
            distribution=numbers.get((node.name, False), node.distribution),
            first=numbers.get((node.name, True), node.first),
        )
        for node in net.variables
    )


class SlotSteps(ABC):
    """Fits the `slots`, of which tables have `priors`. No step shows the `hidden` nodes and shadows."""

    def __init__(
        self,
        net: Network,
        readings: Readings,
        slots: Collection[Slot],
        hidden: Collection[str],
        priors: Mapping[Slot, Prior],
    ) -> None:
        self._net, self._slots, self._hidden, self._priors = net, slots, hidden, priors
        self._sequences, self.cases = readings.sequences, float(len(readings.sequences))
        columns = {node.name: readings.columns[node.name] for node in net.variables if node.continuous}
        self._values = {name: values[~np.isnan(values)] for name, values in columns.items()}
        self._means = {name: values.mean() if len(values) else 0.0 for name, values in self._values.items()}
        self._variances = {name: float(len(each) and each.var()) or 1 for name, each in self._values.items()}
        self.scales: Mapping[Slot, Floats] = {slot: self._scale(slot) for slot in slots if slot[0] in columns}

    @abstractmethod
    def starting(self, slot: Slot, seed: int, start: int) -> Distribution:
        """The first start is the model as it stands, unless EM could never leave that. Others roam."""

    @abstractmethod
    def log_likelihood(self, net: Network) -> float: ...

    @abstractmethod
    def expect(self, numbers: Numbers, progress: Progress) -> tuple[float, dict[Slot, Expected]]: ...

    def maximise(self, numbers: Numbers, expected: dict[Slot, Expected]) -> Numbers:
        return {
            **numbers,
            **{slot: self._fitted(slot, numbers[slot], each) for slot, each in expected.items()},
        }

    def _fitted(self, slot: Slot, own: Distribution, expected: Expected) -> Distribution:
        if isinstance(expected, Listing):
            return refitted(own, expected)
        if isinstance(expected, np.ndarray):
            cells = self._priors[slot].cells + expected
            reached = cells.any(axis=-1, keepdims=True)
            return Table(np.where(reached, normalised(cells), own.expanded().probabilities))
        if not (isinstance(own, Gaussian) and any(map(is_settled, expected.values()))):
            return own
        return replace(with_regressions(own, expected), fitted=True, mark=Mark.NONE)

    def _regressed(self, name: str, moments: Moments) -> Regression:
        return regress(moments, FLOOR * self._variances[name])

    def _scale(self, slot: Slot) -> Floats:
        family = (self._net[name] for name in (*node_at(self._net, slot).parents, slot[0]))
        names = [node.previous or node.name for node in family if node.continuous]
        return np.array([(self._means[name], self._variances[name] ** 0.5) for name in names]).T
