"""Exact beliefs in less memory and more time: one small junction tree, run for each state of a few variables.

Shachter, Andersen and Szolovits, “Global conditioning for probabilistic inference in belief networks” (1994).
"""

import math
from collections import Counter
from itertools import accumulate

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.inference.factors import in_logs, pack
from pgmstudio.inference.oversize.instantiations import Problem, beliefs_from, log_of
from pgmstudio.inference.trees.elimination import best_order, graph_of, separators
from pgmstudio.inference.trees.tree import Structure, Tree, tree_along
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.progress import Progress

# Passing over this many bytes of trees takes some seconds.
_MOST_PASSED_BYTES = 16 * 10**9
# Starting a run takes as long as passing over this many.
_BYTES_PER_START = 200_000
_BATCH = 64


def conditioned_beliefs(
    net: Network, findings: Findings, memory: int, progress: Progress
) -> tuple[dict[str, Floats], float]:
    """All beliefs and the logarithm of the findings' total, just as `pruned_beliefs` gives them.

    Raises `TooLarge`, before any run, if the runs together would take more than some seconds.
    """
    problem = Problem(net, findings)
    cut, tree = _plan(problem, memory, progress)
    logs, log_total = _run(problem, cut, tree, progress)
    if log_total == -math.inf:
        return {}, log_total
    return dict(zip(net.variable_names, map(beliefs_from, logs), strict=False)), log_total


def _plan(problem: Problem, memory: int, progress: Progress) -> tuple[list[int], Tree]:
    """Fixes the variable that saves most cells for the runs that it adds, until the tree fits."""
    sizes, scopes, sweep = problem.structure
    # Conditioning saves memory and never work, so an order that is too slow as a whole is of no use.
    order = best_order(sizes, scopes, _MOST_PASSED_BYTES // 4, progress, sweep=sweep, hurried=True).order
    if len(order) == len(sizes):
        tables = [*separators(graph_of(len(sizes), scopes), order), *map(set, scopes)]
        cut: list[int] = []
        while True:
            progress(0)
            cells = [math.prod(map(sizes.__getitem__, table)) for table in tables]
            runs, needed = math.prod(map(problem.choices, cut)), 8 * sum(cells)
            tree = tree_along(_without(problem.structure, cut), order) if needed <= memory else None
            if runs * ((tree.bytes if tree else needed) + _BYTES_PER_START) > _MOST_PASSED_BYTES:
                break
            if tree and tree.bytes <= memory:
                return cut, tree
            held: Counter[int] = Counter()
            for table, count in zip(tables, cells, strict=True):
                held.update({variable: count for variable in table if sizes[variable] > 1})
            if not held:
                break
            cut.append(max(held, key=lambda each: held[each] * (1 - 1 / sizes[each]) / math.log(sizes[each])))
            for table in tables:
                table.discard(cut[-1])
    raise TooLarge(
        "The model is too densely connected for exact probabilities: working through it case by case, "
        "within the memory budget, would take too long."
    )


def _without(structure: Structure, cut: list[int]) -> Structure:
    """Each cut variable is left with one state, in a factor of its own after all others."""
    sizes = [1 if variable in cut else size for variable, size in enumerate(structure.sizes)]
    scopes = [tuple(variable for variable in scope if variable not in cut) for scope in structure.scopes]
    return Structure(sizes, [*scopes, *((variable,) for variable in cut)])


def _run(problem: Problem, cut: list[int], tree: Tree, progress: Progress) -> tuple[list[Floats], float]:
    """The log weight of each state of each variable, and of them all."""
    # Imported only now, because numba is slow to load.
    from pgmstudio.inference.trees.propagation import propagate

    factors = problem.sliced(cut)
    numbers = pack([*(factor.cells for factor in factors), *(np.ones(1) for _ in cut)])
    log_numbers, space, unseen = in_logs(numbers), tree.workspace(), np.empty(0, np.int64)
    weights = np.concatenate([[], *([1] if at in cut else each for at, each in enumerate(problem.weights))])
    first_state = np.array([0, *accumulate(problem.structure.sizes)])
    sums, log_total = np.full(first_state[-1], -math.inf), -math.inf
    runs, done = math.prod(map(problem.choices, cut)), 0
    for states, own in problem.cases(cut, _BATCH):
        # A case changes no cell: only where each factor starts, and where the cut variables' beliefs go.
        starts = np.tile(numbers.first_value, (len(own), 1))
        for index, factor in enumerate(factors):
            if factor.fixed:
                starts[:, index] += problem.rows(factor, states, len(own)) * factor.cells[0].size
        shifts = np.tile(first_state[:-1] - tree.shape.first_state[:-1], (len(own), 1))
        for variable in cut:
            shifts[:, variable] += states[variable]
        places = np.arange(len(weights)) + shifts.repeat(np.diff(tree.shape.first_state), axis=1)
        for start, place, log_weight in zip(starts, places, own, strict=True):
            progress(done / runs)
            done += 1
            for logs, values in ((False, numbers), (True, log_numbers)):
                beliefs, case = weights.copy(), values._replace(first_value=start)
                if not math.isnan(total := propagate(beliefs, unseen, logs, True, case, tree.shape, space)):
                    break
            if total > -math.inf:
                sums[place] = np.logaddexp(sums[place], log_of(beliefs) + total + log_weight)
                log_total = float(np.logaddexp(log_total, total + log_weight))
    return np.split(sums, first_state[1:-1]), log_total
