"""Sequences under a temporal network, arranged as one chain of joint states (Murphy, 2002, section 3.3).

The state holds the hidden nodes that the next step reads, and those that meet them in a family.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.inference.temporal.families import Columns
from pgmstudio.inference.temporal.part import Part
from pgmstudio.model import Network
from pgmstudio.model.observations import Sequences

MAX_STATES = 4096
#: The beliefs over all steps, and likewise the distinct transition tables.
MAX_CHAIN_CELLS = 2**27
#: The steps times the square of the states.
MAX_CHAIN_WORK = 2**35
_MOST_LISTED = 256


class Patterns(NamedTuple):
    """The `size` distinct rows of some `columns`, and which of them each step is `at`."""

    columns: Columns
    size: int
    at: NDArray[np.int32]


class Readings:
    """What was seen, by node. Nodes with a gap are `hidden`, and so are their shadows."""

    def __init__(self, net: Network, sequences: Sequences) -> None:
        self.sequences = sequences
        self.columns: Columns = _columns(net, sequences)
        self.hidden: set[str] = set()

    @classmethod
    def linear(cls, net: Network, sequences: Sequences) -> "Readings":
        """For a network whose nodes are all continuous."""
        readings = cls(net, sequences)
        earlier = {shadow: np.roll(readings.columns[name], 1) for name, shadow in net.shadows.items()}
        readings.columns = {**readings.columns, **earlier}
        readings.hidden = {name for name, column in readings.columns.items() if np.isnan(column).any()}
        return readings


class Steps(Readings):
    """All that does not depend on the network's numbers, so that Baum–Welch works it out once."""

    def __init__(self, net: Network, sequences: Sequences) -> None:
        super().__init__(net, sequences)
        columns = dict(self.columns)
        _check_readings(net, sequences, columns)
        unknown = [n.name for n in net.variables if not n.continuous and columns[n.name].min() < 0]
        self._glimpsed = [name for name in unknown if columns[name].max() >= 0]
        carried = [name for name in unknown if name in net.shadows]
        self._before = tuple(net.shadows[name] for name in carried)
        self.hidden = {*unknown, *self._before}
        self._moving = [node.name for node in net.variables if set(node.parents) & set(self._before)]
        joined = (m for name in self._moving for m in (*net[name].parents, name) if m in unknown)
        self.state = tuple(dict.fromkeys([*carried, *joined]))
        self.shape = tuple(len(net[name].states) for name in self.state)
        self.size = math.prod(self.shape)
        self._check_size(net)
        for name, shadow in net.shadows.items():
            if shadow not in self.hidden:
                # What this puts at the first step of a sequence is never given any weight.
                columns[shadow] = np.roll(columns[name], 1)
        self.columns = columns
        self.first_columns = {name: column[sequences.starts] for name, column in columns.items()}
        _, moves, signs = self.parts(net)
        self.moves, self.signs = (self._patterns(net, part) for part in (moves, signs))
        if self.moves.size * self.size**2 > MAX_CHAIN_CELLS:
            raise TooLarge(
                f"The {self.size:,} hidden states would need {self.moves.size:,} different tables from one "
                f"step to the next; the limit is {MAX_CHAIN_CELLS // self.size**2:,}."
            )

    def parts(self, net: Network) -> tuple[Part, Part, Part]:
        """The first step, and of a later one the nodes that read the last state and those that do not."""
        rest = [name for name in net.variable_names if name not in self._moving]
        return (
            Part(net.first_step, net.variable_names, self.hidden, self.state, self._glimpsed),
            Part(net, self._moving, self.hidden, (*self._before, *self.state), ()),
            Part(net, rest, self.hidden, self.state, self._glimpsed),
        )

    def _check_size(self, net: Network) -> None:
        if self.size > MAX_STATES:
            labels = ", ".join(f"“{net[name].label}”" for name in self.state[:5])
            raise TooLarge(
                f"The hidden nodes that join one step to the next ({labels}{', …' * (len(self.state) > 5)}) "
                f"have {self.size:,} combinations of states; the limit is {MAX_STATES:,}."
            )
        if len(self.sequences) > (most := min(MAX_CHAIN_CELLS // self.size, MAX_CHAIN_WORK // self.size**2)):
            raise TooLarge(
                f"There are {len(self.sequences):,} steps; with {self.size:,} combinations of hidden states "
                f"the limit is {most:,}."
            )

    def _patterns(self, net: Network, part: Part) -> Patterns:
        own, steps = {name: self.columns[name] for name in part.reads}, len(self.sequences)
        if any(net[name].continuous for name in own):
            return Patterns(own, steps, np.arange(steps, dtype=np.int32))
        # A hidden node's column has one more value: the gap, -1.
        gaps = {name: int(name in self.hidden) for name in own}
        sizes = {name: len(net[name].states) + gaps[name] for name in own}
        if (count := math.prod(sizes.values())) > min(_MOST_LISTED, steps):
            return _distinct(own, sizes, gaps)
        at = np.zeros(steps if own else 1, np.int32)
        for name, column in own.items():
            at *= sizes[name]
            at += column + np.int32(1) if gaps[name] else column
        listed = zip(own, np.indices(tuple(sizes.values())).reshape(len(own), count), strict=True)
        return Patterns({name: codes - gaps[name] for name, codes in listed}, count, at)


def _distinct(columns: Columns, sizes: Mapping[str, int], gaps: Mapping[str, int]) -> Patterns:
    keys: NDArray[Any] = np.zeros(1, np.int64)
    for name, column in columns.items():
        if keys.max() >= 2**62 // sizes[name]:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * sizes[name] + column + gaps[name]
    _, rows, at = np.unique(keys, return_index=True, return_inverse=True)
    return Patterns({name: column[rows] for name, column in columns.items()}, len(rows), at.astype(np.int32))


def _columns(net: Network, sequences: Sequences) -> dict[str, NDArray[Any]]:
    seen, columns = sequences.observations, {}
    for at, node in enumerate(net):
        if node.continuous and not node.previous:
            columns[node.name] = np.full(len(seen), np.nan) if seen.values is None else seen.values[at]
        elif not node.previous:
            columns[node.name] = seen.codes[at]
    return columns


def _check_readings(net: Network, sequences: Sequences, columns: Columns) -> None:
    """Behind a missing reading lies a mixture that grows with every step, so nothing seen may need one."""
    for node in net.variables:
        for parent in net.parents_by_sort(node)[1]:
            source = net[net[parent].previous or parent]
            lacking, lag = np.isnan(columns[source.name]), int(source.name != parent)
            if lag:
                lacking = np.roll(lacking, 1)
                lacking[sequences.starts] = False
            if node.continuous:
                lacking &= ~np.isnan(columns[node.name])
            if lacking.any():
                raise StudioError(
                    f"“{source.label}” has no value at {sequences.place(int(lacking.argmax()) - lag)}, and "
                    f"“{node.label}” depends on it. In a model that also has nodes with states, such a value "
                    "must be known. Fill it in, or begin a new sequence after the gap."
                )
