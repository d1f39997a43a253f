"""A gate from data, by EM over the effect that each cause had by itself (Vomlel 2006).

The objective is the log-likelihood plus Σ α log θ, where α is one imagined case for each row that nearly
always has no effect. No iteration lowers it, and each costs as much as the data have causes present.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pgmstudio.learning.ascent import Ascent, Effort
from pgmstudio.model import Distribution, Floats, Indexes, Mark, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.progress import Progress

#: The part of the imagined case in which the cause has an effect.
_IMAGINED_EFFECT = 0.1
#: EM has converged when an iteration gains less than this for each case.
_TOLERANCE = 1e-10
_ITERATIONS = 2000


def fit_gate(gate: Gate, states: Indexes, cases: Floats) -> Gate:
    """The order of severity stays, and so do harmless states. Where none is settled, the data choose one."""
    options = [gate.harmless(axis) or range(len(block)) for axis, block in enumerate(gate.blocks)]
    harmless = [each[0] if len(each) == 1 else None for each in options]
    if None in harmless:
        loose = _converged(gate, harmless, states, cases)
        harmless = [
            each[block[list(each), gate.severity[0]].argmax()]
            for each, block in zip(options, loose.blocks, strict=True)
        ]
    unseen = any(
        not np.bincount(column, cases, size).all()
        for column, size in zip(states.T, gate.shape[:-1], strict=False)
    )
    fitted = _converged(gate, harmless, states, cases)
    return replace(fitted, fitted=True, mark=Mark.REVIEW if unseen else Mark.NONE)


def gate_log_prior(gate: Gate) -> float:
    """Of a fitted gate, in which only the rows of harmless states hold a zero."""
    rows = gate.ranked(np.vstack([*gate.blocks, gate.base]))
    return float((np.log(rows[(rows > 0).all(axis=1)]) @ _imagined_case(len(gate.base))).sum())


def _imagined_case(size: int) -> Floats:
    return normalised(np.array([1 - _IMAGINED_EFFECT, *[_IMAGINED_EFFECT / max(size - 1, 1)] * (size - 1)]))


class GateSteps:
    """EM on one table, under the key "rows": all the blocks and then the leak, with states by severity."""

    def __init__(self, gate: Gate, harmless: Sequence[int | None], states: Indexes, cases: Floats) -> None:
        from scipy.sparse import csr_array

        size, starts = len(gate.base), np.cumsum([0, *gate.shape[:-1]])
        self._free = free = np.ones(starts[-1] + 1, bool)
        free[[start + state for start, state in zip(starts, harmless, strict=False) if state is not None]] = (
            False
        )
        # For each row of data, the causes that act in it, in the column of the severity that was seen.
        acting = np.column_stack([states[:, :-1], np.zeros(len(states), np.intp)]) + starts
        seen, acts = gate.ranks[states[:, -1]], free[acting]
        cells, lengths = (acting * size + seen[:, None])[acts], acts.sum(axis=1)
        present = csr_array(
            (np.ones(len(cells)), cells, np.r_[0, lengths.cumsum()]), (len(seen), len(free) * size)
        )
        # Where nothing happened no cause had an effect, so those rows need only be counted.
        self._all = (present.T @ cases).reshape(-1, size)
        self._present, self._struck = present[seen > 0], cases[seen > 0]
        self._prior, self.cases = _imagined_case(size), float(cases.sum())
        self.scales: Mapping[str, Floats] = {}
        old = gate.ranked(np.vstack([*gate.blocks, gate.base]))
        rows = np.where(
            gate.fitted & (old > 0).all(axis=1, keepdims=True), old, normalised(self._prior + 0.1)
        )
        self.start = {"rows": Table(np.where(free[:, None], rows, np.eye(size)[0]))}

    def expect(self, numbers: Mapping[str, Distribution], progress: Progress) -> tuple[float, Floats]:
        """With the cases in which each cause had each effect."""
        rows = numbers["rows"].expanded().rows
        upto = rows.cumsum(axis=1)
        below = np.column_stack([np.ones(len(rows)), upto[:, :-1]])
        # A row's probability is that of no worse effect than was seen, times the share that reach it.
        reaching = -np.expm1(-(self._present @ np.log1p(rows / below).ravel()))
        objective = (self._all * np.log(upto)).sum() + self._struck @ np.log(reaching)
        short = (self._present.T @ (self._struck * (1 - reaching) / reaching)).reshape(rows.shape)
        as_seen = (self._all + short) / upto
        milder = as_seen - short / below
        as_seen[:, :-1] += np.maximum(milder[:, :0:-1], 0).cumsum(axis=1)[:, ::-1]
        return float(objective + (np.log(rows[self._free]) @ self._prior).sum()), rows * as_seen

    def maximise(self, numbers: Mapping[str, Distribution], expected: Floats) -> Mapping[str, Distribution]:
        fitted = normalised(expected + self._prior)
        return {"rows": Table(np.where(self._free[:, None], fitted, self.start["rows"].rows))}


def _converged(gate: Gate, harmless: Sequence[int | None], states: Indexes, cases: Floats) -> Gate:
    steps = GateSteps(gate, harmless, states, cases)
    ascent = Ascent(steps, steps.start)
    ascent.climb(Effort(limit=_ITERATIONS), _TOLERANCE)
    rows = ascent.numbers["rows"].expanded().rows
    *blocks, leak = np.split(rows[:, gate.ranks], np.cumsum(gate.shape[:-1], dtype=np.intp))
    return replace(gate, blocks=tuple(blocks), base=leak[0])
