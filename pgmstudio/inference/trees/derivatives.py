"""The derivative of the findings' probability by every cell of every factor, from one propagation.

That probability is linear in each cell, and distributing leaves the coefficients in the factors' slots
(Darwiche, “A differential approach to inference in Bayesian networks”, 2003). But the kernels pass over
zeros, and over states that zeros rule out. So every state is let in, and each zero becomes a trace too small
to show in any sum, which the propagation in logarithms can carry.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import ModelError
from pgmstudio.inference.layout import Numbers
from pgmstudio.inference.trees.tree import Tree
from pgmstudio.model import Floats

_TRACE = 1e-300
# A derivative this small, as a share of the findings' probability, is made of traces.
_LOG_NOTHING = math.log(1e-250)
_LOG_MOST = math.log(1e280)


class Polynomial(NamedTuple):
    """Factors on a tree, with `weights` for all states. Their total, exp(`log_total`), is not 0."""

    tree: Tree
    numbers: Numbers
    weights: Floats
    log_total: float

    def derivatives(self, variable: int, chosen: Floats) -> Floats:
        """∂P(variable in the chosen states, findings)/∂cell, over P(findings), laid out as `numbers`."""
        # Imported only now, because numba is slow to load.
        from pgmstudio.inference.trees.propagation import propagate

        shape, numbers, weights = self.tree.shape, self.numbers, self.weights.copy()
        weights[shape.first_state[variable] : shape.first_state[variable + 1]] *= chosen
        traced = numbers._replace(
            values=np.where(numbers.values == 0, _TRACE, numbers.values),
            smallest=np.where(
                np.minimum.reduceat(numbers.values, numbers.first_value[:-1]) == 0, _TRACE, numbers.smallest
            ),
        )
        space, unseen = self.tree.workspace(), np.empty(0, np.int64)
        for logs in (False, True):
            log_part = propagate(weights.copy(), unseen, logs, True, traced, shape, space)
            if not math.isnan(log_part):
                break
        found = np.zeros(len(numbers.values))
        if log_part > -math.inf:
            slots = space.slots[: len(numbers.smallest)]
            ends = zip(slots["place"].tolist(), slots["count"].tolist(), strict=True)
            ratios = np.concatenate([space.work[place : place + count] for place, count in ends])
            scales = np.repeat(slots["scale"], slots["count"])
            with np.errstate(divide="ignore"):
                log_ratios = ratios - scales if logs else np.log(ratios) - np.log(scales)
            log_ratios += log_part - self.log_total
            if log_ratios.max() > _LOG_MOST:
                raise ModelError("The findings go so strongly against a zero that its effect has no number.")
            found[self._allowed(weights)] = np.where(log_ratios > _LOG_NOTHING, np.exp(log_ratios), 0)
        self.tree.spare[:] = (space,)
        return found

    def scopes(self) -> list[list[int]]:
        """Each factor's variables."""
        axes, tables = self.tree.shape.axes.tolist(), self.tree.shape.tables[: len(self.numbers.smallest)]
        return [axes[start:end] for start, end in tables[["start", "end"]].tolist()]

    def _allowed(self, weights: Floats) -> NDArray[np.bool_]:
        """Which cells the kernel loaded: those whose states all have some weight."""
        states, cells = np.split(weights > 0, self.tree.shape.first_state[1:-1]), []
        for scope in self.scopes():
            allowed = np.ones((), bool)
            for variable in scope:
                allowed = allowed[..., None] & states[variable]
            cells.append(allowed)
        return np.concatenate(cells, axis=None)
