"""Questions about several variables at once: their best combinations of states, and their joint table."""

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from types import ModuleType
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.inference.factors import in_logs, lower
from pgmstudio.inference.layout import Integers, Numbers, Workspace
from pgmstudio.inference.trees.junction import Junction
from pgmstudio.inference.trees.tree import Tree, build_tree
from pgmstudio.model import Findings, Floats
from pgmstudio.progress import Progress

_BELOW_ONE = math.nextafter(1, 0)
_LOG_BELOW_ONE = math.log(_BELOW_ONE)
# An answer this close to certain may be certain, which only the lack of a runner-up can tell.
_NEARLY_CERTAIN = math.log(0.999)


class _Plan(NamedTuple):
    """A tree in which the variables `chosen` stand for the nodes asked about. `maximised` marks them."""

    tree: Tree
    logs: Numbers
    weights: Floats
    maximised: Integers
    chosen: Integers


class Question(NamedTuple):
    """A tree with possible findings entered: `weights` for all states, whose total is `log_total`."""

    junction: Junction
    findings: Findings
    weights: Floats
    log_total: float
    memory: int

    def best(self, names: Sequence[str], count: int, progress: Progress) -> list[tuple[list[int], float]]:
        """The most probable combinations of these nodes' states, each with its log probability."""
        plan = self._whole(names) or self._reduced(names, progress, keep=False)
        space = plan.tree.workspace()
        ranking = _ranking(plan, space, count + 1)
        found = []
        for states, score in islice(ranking, count):
            found.append((states, min(score - self.log_total, _LOG_BELOW_ONE)))
            progress(len(found) / count)
        if len(found) == 1 and found[0][1] > _NEARLY_CERTAIN and next(ranking, None) is None:
            found = [(found[0][0], 0.0)]
        plan.tree.spare[:] = (space,)
        return found

    def joint(self, names: Sequence[str], progress: Progress) -> Floats:
        """P(these nodes | findings), with an axis for each. A cell is 0 or 1 only where that is certain."""
        plan = self._reduced(names, progress, keep=True)
        shape, space = plan.tree.shape, plan.tree.workspace()
        _collect(plan, space)
        root, slot = shape.tables[-1], space.slots[-1]
        axes = shape.axes[root["start"] : root["end"]].tolist()
        logs = space.work[slot["place"] : slot["place"] + slot["count"]]
        possible = logs > -math.inf
        cells = np.exp(logs - logs.max())
        cells = np.clip(cells / cells.sum(), math.ulp(0), _BELOW_ONE if possible.sum() > 1 else 1) * possible
        weights = np.split(plan.weights, shape.first_state[1:-1])
        table = np.zeros([len(weights[variable]) for variable in axes])
        table[np.ix_(*(weights[variable] > 0 for variable in axes))] = cells.reshape(space.sizes[axes])
        return table.transpose([axes.index(variable) for variable in plan.chosen.tolist()])

    def _whole(self, names: Sequence[str]) -> _Plan | None:
        """The engine's own tree, which serves if no variable with a choice of states is to be summed out."""
        junction = self.junction
        first_state, (every, chosen) = junction.tree.shape.first_state, junction.everything
        if not every or names != every:
            try:
                chosen = np.array([junction.variables[name][0] for name in names], np.int64)
            except KeyError:
                return None
            choices = np.add.reduceat(self.weights > 0, first_state[:-1], dtype=np.int64)
            choices[chosen] = 0
            if (choices > 1).any():
                return None
        # Any number but 0 marks a variable, and these are at hand.
        return _Plan(junction.tree, junction.log_numbers, self.weights, first_state[1:], chosen)

    def _reduced(self, names: Sequence[str], progress: Progress, keep: bool) -> _Plan:
        """A tree of its own, in which settled variables tie nothing together, and barren ones are gone."""
        spans = self.junction.spans
        nodes = self.junction.network.ancestry([*names, *self.findings])
        weights = {
            node.name: self.weights[spans[node.name]] if node.name in spans else np.ones(len(node.states))
            for node in nodes
            if not node.is_factor
        }
        settled = {name: int(each.argmax()) for name, each in weights.items() if np.count_nonzero(each) == 1}
        structure, numbers = lower(nodes, settled)
        variables = {name: variable for variable, name in enumerate(weights)}
        chosen = [variables[name] for name in names]
        try:
            tree = build_tree(structure, self.memory, progress, set(chosen), keep)
        except TooLarge:
            if structure.sweep and not keep:
                raise TooLarge(
                    "Noisy gates tie too many of these nodes together for an exact answer. Choose fewer "
                    "nodes, such as the ten leading diagnoses, to get their most probable combination."
                ) from None
            raise TooLarge(
                "Summing out the other nodes would tie too many nodes together for an exact answer. "
                + ("Choose fewer nodes." if keep else "Choose fewer nodes, or all of them.")
            ) from None
        maximised = np.zeros(len(structure.sizes), np.int64)
        maximised[chosen] = 1
        every = np.concatenate([*weights.values(), np.ones(sum(structure.sizes[len(weights) :]))])
        return _Plan(tree, in_logs(numbers), every, maximised, np.array(chosen, np.int64))


@cache
def _kernels() -> ModuleType:
    """Imported only when needed, because numba is slow to load."""
    return import_module("pgmstudio.inference.trees.maximising")


def _collect(plan: _Plan, space: Workspace) -> int:
    # It is never interpreted, as Python refuses the logarithm of 0.
    terms: int = _kernels().collect(False, plan.weights, plan.maximised, plan.logs, plan.tree.shape, space)
    return terms


def _ranking(plan: _Plan, space: Workspace, most: int) -> Iterator[tuple[list[int], float]]:
    """Possible combinations with their log weights, best first, for as many as `most`.

    Each is the best but for some turns, and leads to those that take one more turn further from the root.
    So each is found once, from a better one, and without another propagation (Lawler, 1972; Nilsson, 1998).
    """
    trace, shape, terms = _kernels().trace, plan.tree.shape, _collect(plan, space)
    waiting: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    states = np.empty(len(plan.maximised), np.int64)
    cells, losses = np.empty(len(shape.tables), np.int64), np.empty(terms)
    while waiting:
        loss, turns = heapq.heappop(waiting)
        taken = np.array(turns, np.int64)
        best = trace(False, plan.weights, plan.maximised, shape, space, taken, cells, losses, states)
        yield states[plan.chosen].tolist(), best - loss
        most -= 1
        nearest = np.argsort(losses, kind="stable")[:most]
        for term, more in zip(nearest.tolist(), losses[nearest].tolist(), strict=True):
            if more < math.inf:
                heapq.heappush(waiting, (loss + more, (*turns, term)))
