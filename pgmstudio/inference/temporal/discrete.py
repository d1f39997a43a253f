"""Exact answers along sequences whose hidden nodes have states."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import ImpossibleFindings, StudioError
from pgmstudio.inference.temporal import chain_kernels as kernels
from pgmstudio.inference.temporal.chain_kernels import POSSIBLE, Chain, Totals
from pgmstudio.inference.temporal.families import Family
from pgmstudio.inference.temporal.steps import Steps
from pgmstudio.model import Floats, Network
from pgmstudio.model.observations import Sequences

#: If no move is less likely than this against the likeliest, a belief that underflows can never matter.
_LEAST_LOG_MOVE = -60 * np.log(10)
_MOST_UNROLLED = 4


class DiscreteEngine:
    """`steps` may be those of another engine, for the same sequences and a network with other numbers."""

    def __init__(self, net: Network, sequences: Sequences, steps: Steps | None = None) -> None:
        self._net, self._sequences = net, sequences
        self._steps = steps = steps or Steps(net, sequences)
        self._first, self._moves, self._signs = steps.parts(net)
        self._fixed = (0,) * steps.size if steps.size <= _MOST_UNROLLED else ()
        self._log_weight: float | None = None
        self._beyond_state: dict[bool, dict[str, Floats]] = {}

    def log_likelihood(self) -> float:
        if self._log_weight is None:
            self._forward()
        assert self._log_weight is not None
        if self._scaled is None:
            return self._log_weight
        steps, starts = self._steps, self._sequences.starts
        first, moves, signs = self._scaled[1]
        total = self._log_weight + first.sum()
        for scales, at in ((moves, steps.moves.at), (signs, steps.signs.at)):
            if len(scales) == 1:
                total += scales[0] * (len(self._sequences) - len(starts))
            else:
                by_step = scales.take(at)
                by_step[starts] = 0
                total += by_step.sum()
        return float(total)

    def filtered(self, name: str) -> Floats:
        return self._beliefs(name, False)

    def smoothed(self, name: str) -> Floats:
        return self._beliefs(name, True)

    def path(self, name: str) -> NDArray[Any]:
        """A missing reading is no part of the maximum. It gets its mean, given the path."""
        steps, starts = self._steps, self._sequences.starts
        if name in steps.state:
            return self._state_path[name]
        if not self._net[name].continuous:
            return self._whole_path[name]
        means, columns = np.empty(len(self._sequences)), self._whole_path
        for net, rows in ((self._net, slice(None)), (self._net.first_step, starts)):
            own = {member: columns[member][rows] for member in (*net[name].parents, name)}
            means[rows] = Family.of(net, net[name], (), own, len(own[name])).moments()[0]
        return self._defined(name, np.where(np.isnan(steps.columns[name]), means, steps.columns[name]))

    def expected(self) -> Iterator[tuple[bool, Family, Floats]]:
        """Runs of a family's cases, after whether they are of the first step, and their expected counts."""
        steps, size = self._steps, self._steps.size
        totals = Totals(np.zeros((steps.moves.size, size, size)), np.zeros((steps.signs.size, size)))
        beliefs = self._backward(totals)
        moves = totals.moves.reshape(steps.moves.size, self._moves.cells(self._moves.kept) // size, -1, size)
        for part, columns, weights in (
            (self._first, steps.first_columns, beliefs[self._sequences.starts]),
            (self._moves, steps.moves.columns, moves.sum(axis=2)),
            (self._signs, steps.signs.columns, totals.signs),
        ):
            for _, family, cases in part.shared_out(columns, weights):
                yield part is self._first, family, cases.ravel()

    def _chain(self, maximise: bool) -> Chain:
        steps, size, bounds = self._steps, self._steps.size, self._sequences.bounds
        first = self._first.logs(steps.first_columns, len(bounds) - 1, maximise)
        moves = self._moves.logs(steps.moves.columns, steps.moves.size).reshape(steps.moves.size, -1, size)
        signs = self._signs.logs(steps.signs.columns, steps.signs.size, maximise)
        moves = moves.repeat(size // moves.shape[1], axis=1)
        return Chain(first, moves, steps.moves.at, signs, steps.signs.at, bounds)

    @cached_property
    def _logs(self) -> Chain:
        return self._chain(False)

    @cached_property
    def _scaled(self) -> tuple[Chain, list[Floats]] | None:
        """The weights with each pattern's largest as 1, and the logs of those, unless that is unsafe."""
        logs = self._logs
        tables = (logs.first, logs.moves, logs.signs)
        tops = [np.nan_to_num(each.reshape(len(each), -1).max(axis=1), neginf=0) for each in tables]
        first, moves, signs = ((each.T - top).T for each, top in zip(tables, tops, strict=True))
        if moves.min() < _LEAST_LOG_MOVE:
            return None
        first, moves, signs = (np.exp(each, order="C") for each in (first, moves, signs))
        return logs._replace(first=first, moves=moves, signs=signs), tops

    def _forward(self) -> Floats:
        """The filtered beliefs, as logarithms unless the chain is scaled."""
        beliefs = np.empty((len(self._sequences), self._steps.size))
        if self._scaled is None:
            log, impossible = kernels.log_forward(self._logs, beliefs)
        else:
            log, impossible = kernels.forward(self._fixed, self._scaled[0], beliefs)
        if impossible != POSSIBLE:
            self._refuse(impossible)
        self._log_weight = log
        return beliefs

    def _backward(self, totals: Totals) -> Floats:
        beliefs = self._forward()
        if self._scaled is None:
            kernels.log_backward(self._logs, beliefs, totals)
        else:
            kernels.backward(self._fixed, self._scaled[0], beliefs, totals)
        return beliefs

    @cached_property
    def _filtered(self) -> Floats:
        return np.exp(self._forward()) if self._scaled is None else self._forward()

    @cached_property
    def _smoothed(self) -> Floats:
        return self._backward(Totals(np.empty((0, 0, 0)), np.empty((0, 0))))

    def _beliefs(self, name: str, smoothed: bool) -> Floats:
        steps, node = self._steps, self._net[name]
        joint = self._smoothed if smoothed else self._filtered
        if name in steps.state:
            others = tuple(at for at, other in enumerate(steps.state, 1) if other != name)
            return joint.reshape(-1, *steps.shape).sum(axis=others) if others else joint
        column = steps.columns[name]
        if not node.continuous and name not in steps.hidden:
            return np.asarray(column[:, None] == np.arange(len(node.states)), np.float64)
        if node.continuous and not np.isnan(column).any():
            return np.column_stack([column, np.zeros(len(column))])
        if smoothed not in self._beyond_state:
            self._beyond_state[smoothed] = self._spread(joint)
        return self._defined(name, self._beyond_state[smoothed][name])

    def _spread(self, joint: Floats) -> dict[str, Floats]:
        """The beliefs in the hidden nodes outside the state, and in readings."""
        steps, starts = self._steps, self._sequences.starts
        wanted = [*self._signs.local, *(node.name for node in self._net.variables if node.continuous)]
        found = {name: np.full((len(joint), len(self._net[name].states) or 2), np.nan) for name in wanted}
        for part, columns, rows in (
            (self._signs, steps.columns, np.arange(len(joint))),
            (self._first, steps.first_columns, starts),
        ):
            for chunk, family, weights in part.shared_out(columns, joint[rows]):
                if family.node.name in found:
                    found[family.node.name][rows[chunk]] = family.beliefs(weights)
        for name in filter(found.__contains__, self._moves.scopes):
            self._across_steps(name, joint, found[name])
        return found

    def _across_steps(self, name: str, joint: Floats, beliefs: Floats) -> None:
        """Fills in the later steps of a reading that depends on the hidden state of the step before."""
        steps, column = self._steps, self._steps.columns[name]
        later = np.delete(np.arange(len(column)), self._sequences.starts)
        beliefs[later] = np.column_stack([column[later], np.zeros(len(later))])
        gaps, filtered = later[np.isnan(column[later])], self._filtered
        pieces = 1 + len(gaps) * steps.size**2 // 2**20
        for rows in filter(len, np.array_split(gaps, pieces)):
            moves = self._logs.moves[steps.moves.at[rows]]
            pairs = filtered[rows - 1, :, None] * np.exp(moves - moves.max(axis=(1, 2), keepdims=True))
            arriving = pairs.sum(axis=1, keepdims=True)
            pairs = np.divide(pairs, arriving, out=pairs, where=arriving > 0) * joint[rows, None, :]
            pairs = pairs.reshape(
                len(rows), self._moves.cells(self._moves.kept) // steps.size, -1, steps.size
            )
            own = {member: steps.columns[member][rows] for member in self._moves.reads}
            for chunk, family, weights in self._moves.shared_out(own, pairs.sum(axis=2)):
                if family.node.name == name:
                    beliefs[rows[chunk]] = family.beliefs(weights)

    @cached_property
    def _state_path(self) -> dict[str, NDArray[Any]]:
        steps, path = self._steps, np.empty(len(self._sequences), np.int16)
        sources = np.empty((len(path), steps.size), np.int16)
        if not kernels.viterbi(self._fixed, self._chain(True), sources, path):
            self._forward()
        if len(steps.state) < 2:
            return dict.fromkeys(steps.state, path)
        return dict(zip(steps.state, np.unravel_index(path, steps.shape), strict=True))

    @cached_property
    def _whole_path(self) -> dict[str, NDArray[Any]]:
        starts, columns = self._sequences.starts, {**self._steps.columns, **self._state_path}
        local = self._signs.best(columns, len(self._sequences))
        first = self._first.best({name: column[starts] for name, column in columns.items()}, len(starts))
        for name, states in first.items():
            local[name][starts] = states
        columns |= local
        return columns | {shadow: np.roll(columns[name], 1) for name, shadow in self._net.shadows.items()}

    def _defined(self, name: str, answers: Floats) -> Floats:
        if (unknown := np.isnan(answers).reshape(len(answers), -1).any(axis=1)).any():
            place = self._sequences.place(int(unknown.argmax()))
            raise StudioError(
                f"“{self._net[name].label}” cannot be estimated at {place}"
                ": it depends on a value that is itself missing, in a model that also has nodes with states."
            )
        return answers

    def _refuse(self, row: int) -> NoReturn:
        seen = {}
        for node in self._net.variables:
            value = self._steps.columns[node.name][row]
            if not np.isnan(value) and (node.continuous or value >= 0):
                seen[node.name] = f"{node.label} = {f'{value:g}' if node.continuous else node.states[value]}"
        raise ImpossibleFindings(
            f"The model says that {self._sequences.place(row)} is impossible after the steps before it: "
            f"{', '.join(seen.values())}. Check that step, and the zeros in the tables.",
            tuple(seen),
        )
