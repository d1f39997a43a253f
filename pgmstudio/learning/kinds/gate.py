"""A gate from data, by EM over the effect that each cause had by itself (Vomlel 2006).

The objective is the log-likelihood plus Σ α log θ, where α is one imagined case for each row that nearly
always has no effect. No iteration lowers it, and each costs as much as the data have causes present.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from pgmstudio.model import Floats, Indexes, Mark
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gate import Gate

#: The part of the imagined case in which the cause has an effect.
_IMAGINED_EFFECT = 0.1
#: EM has converged when an iteration gains less than this for each case.
_TOLERANCE = 1e-10


def fit_gate(gate: Gate, states: Indexes, cases: Floats, iterations: int = 2000) -> Gate:
    """The order of severity stays, and so do harmless states. Where none is settled, the data choose one."""
    options = [gate.harmless(axis) or range(len(block)) for axis, block in enumerate(gate.blocks)]
    harmless = [each[0] if len(each) == 1 else None for each in options]
    if None in harmless:
        loose = _converged(gate, harmless, states, cases, iterations)
        harmless = [
            each[block[list(each), gate.severity[0]].argmax()]
            for each, block in zip(options, loose.blocks, strict=True)
        ]
    unseen = any(
        not np.bincount(column, cases, size).all()
        for column, size in zip(states.T, gate.shape[:-1], strict=False)
    )
    fitted = _converged(gate, harmless, states, cases, iterations)
    return replace(fitted, fitted=True, mark=Mark.REVIEW if unseen else Mark.NONE)


def gate_log_prior(gate: Gate) -> float:
    """Of a fitted gate, in which only the rows of harmless states hold a zero."""
    rows = gate.ranked(np.vstack([*gate.blocks, gate.base]))
    return float((np.log(rows[(rows > 0).all(axis=1)]) @ _imagined_case(len(gate.base))).sum())


def _imagined_case(size: int) -> Floats:
    return normalised(np.array([1 - _IMAGINED_EFFECT, *[_IMAGINED_EFFECT / max(size - 1, 1)] * (size - 1)]))


def climb(
    gate: Gate, harmless: Sequence[int | None], states: Indexes, cases: Floats
) -> Iterator[tuple[float, Floats]]:
    """Without end, the objective and the rows that reach it: all blocks and then the leak, by severity."""
    from scipy.sparse import csr_array

    size = len(gate.base)
    starts = np.cumsum([0, *gate.shape[:-1]])
    free = np.ones(starts[-1] + 1, bool)
    free[[start + state for start, state in zip(starts, harmless, strict=False) if state is not None]] = False
    # For each row of data, the causes that act in it, in the column of the severity that was seen.
    acting = np.column_stack([states[:, :-1], np.zeros(len(states), np.intp)]) + starts
    seen = gate.ranks[states[:, -1]]
    line, place = np.nonzero(free[acting])
    cells = acting[line, place] * size + seen[line]
    present = csr_array((np.ones(len(line)), (line, cells)), shape=(len(states), len(free) * size))
    by_cause = present.T.tocsr()

    prior = _imagined_case(size)
    old = gate.ranked(np.vstack([*gate.blocks, gate.base]))
    rows = np.where(gate.fitted & (old > 0).all(axis=1, keepdims=True), old, normalised(prior + 0.1))
    rows[~free] = np.eye(size)[0]
    while True:
        upto = rows.cumsum(axis=1)
        below = np.column_stack([np.ones(len(rows)), upto[:, :-1]])
        # A row's probability is that of no worse effect than was seen, times the share that reach it.
        log_upto = present @ np.log(upto).ravel()
        log_short = np.where(seen > 0, -(present @ np.log1p(rows / below).ravel()), -np.inf)
        reaching = -np.expm1(log_short)
        yield float(cases @ (log_upto + np.log(reaching)) + (np.log(rows[free]) @ prior).sum()), rows
        as_seen = (by_cause @ (cases / reaching)).reshape(rows.shape) / upto
        milder = as_seen - (by_cause @ (cases * np.exp(log_short) / reaching)).reshape(rows.shape) / below
        as_seen[:, :-1] += np.maximum(milder[:, :0:-1], 0).cumsum(axis=1)[:, ::-1]
        rows = np.where(free[:, None], normalised(rows * as_seen + prior), rows)


def _converged(
    gate: Gate, harmless: Sequence[int | None], states: Indexes, cases: Floats, iterations: int
) -> Gate:
    steps = climb(gate, harmless, states, cases)
    best, rows = next(steps)
    for step in islice(steps, iterations):
        gain, (best, rows) = step[0] - best, step
        if gain <= _TOLERANCE * cases.sum():
            break
    *blocks, leak = np.split(rows[:, gate.ranks], np.cumsum(gate.shape[:-1], dtype=np.intp))
    return replace(gate, blocks=tuple(blocks), base=leak[0])
