"""One propagation for each of many rows, in a single compiled call."""

import math

from numpy import uint64 as at

from pgmstudio.inference.jit import any_bool, entry, inlined
from pgmstudio.inference.layout import Answers, Integers, Numbers, Shape, Workspace
from pgmstudio.inference.trees.propagation import propagate
from pgmstudio.inference.trees.slicing import list_cells
from pgmstudio.model import Floats


@inlined
def _count(
    counts: Floats,
    cases: float,
    weights: Floats,
    logs: bool,
    numbers: Numbers,
    shape: Shape,
    space: Workspace,
) -> None:
    """Adds each factor's posterior: its cells times the ratios that distributing left in its slot."""
    for factor in range(len(numbers.smallest)):
        slot, start = space.slots[factor], numbers.first_value[factor]
        list_cells(shape.tables[factor], weights, shape, space)
        if slot.count == 1:
            # Exactly, so that complete rows give whole numbers.
            counts[at(start + space.offsets[0])] += cases
            continue
        for cell in range(slot.count):
            source = at(start + space.offsets[at(cell)])
            value, ratio = numbers.values[source], space.work[at(slot.place + cell)]
            belief = math.exp(math.log(value) - slot.scale + ratio) if logs else value / slot.scale * ratio
            counts[source] += cases * belief


@entry
def propagate_rows(
    codes: Integers,
    cases: Floats,
    possible: Floats,
    scratch: Floats,
    answers: Answers,
    numbers: Numbers,
    shape: Shape,
    space: Workspace,
) -> None:
    """`codes` has axes `(row, node)`. `scratch` has two rows, each as long as `possible`."""
    weights, beliefs = scratch[0], scratch[1]
    distribute = len(answers.counts) + len(answers.states) > 0
    for row in range(len(codes)):
        for state in range(len(possible)):
            weights[state] = possible[state]
        for node in range(codes.shape[1]):
            code, first = codes[row, node], shape.first_state[node]
            if code >= 0:
                for state in range(shape.first_state[node + 1] - first):
                    weights[at(first + state)] *= state == code
        logs = any_bool(False)
        while True:
            for state in range(len(possible)):
                beliefs[state] = weights[state]
            log_total = propagate(beliefs, answers.states[:0], logs, distribute, numbers, shape, space)
            if logs or not math.isnan(log_total):
                break
            logs = any_bool(True)
        answers.log_totals[row] = log_total
        for column, state in enumerate(answers.states):
            answers.posteriors[row, column] = beliefs[state] if log_total > -math.inf else math.nan
        if len(answers.counts) and log_total > -math.inf:
            _count(answers.counts, cases[row], weights, logs, numbers, shape, space)
