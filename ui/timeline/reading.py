"""Asks the library about the sequence, and lays its answers out as lanes. This runs on a worker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgmstudio.analysis.sequences.following import sequence
from pgmstudio.analysis.sequences.stretches import Stretches, stretches
from pgmstudio.data import Dataset, observe
from pgmstudio.data.values import UNKNOWN, Coder
from pgmstudio.errors import StudioError
from pgmstudio.model import Network, Node
from pgmstudio.model.observations import Sequences
from pgmstudio.notation import quoted
from pgmstudio.progress import Progress

from .lanes import Band, Lane, Marks, Stack, Strip
from .steps import Steps


class BadValues(StudioError):
    """`rows` says, by node, which steps hold one. The message names the first, which is at `first`."""

    def __init__(self, net: Network, steps: Steps, rows: dict[str, NDArray[np.bool_]]) -> None:
        row, name = min((int(bad.argmax()), name) for name, bad in rows.items())
        node, text = net[name], steps.text(name, row)
        wanted = "a number" if node.continuous else f"one of {quoted(node.states, 8)}"
        others = sum(int(bad.sum()) for bad in rows.values()) - 1
        super().__init__(
            f"Step {row + 1:,}: “{text[:40]}” is no value of {node.label}. Type {wanted}, or ? for a gap."
            + (f" {others:,} more to correct." if others else "")
        )
        self.rows, self.first = rows, (name, row)


@dataclass(frozen=True)
class Picture:
    """One sequence of `steps`, from row `start` of the table, and a forecast for `ahead` more."""

    lanes: tuple[Lane, ...]
    start: int
    steps: int
    ahead: int
    #: Of all the sequences together.
    log_likelihood: float
    #: For each hidden node with states.
    stretches: tuple[Stretches, ...]


def _coded(net: Network, steps: Steps) -> Sequences:
    data = Dataset(steps.cells[[name for name in steps.cells.columns if name in net]])
    if not data.frame.width:
        raise StudioError("The sequence is of nodes that the model no longer has.")
    bad = {name: Coder(net[name], data, name)(data.cells(name)) == UNKNOWN for name in data.frame.columns}
    if bad := {name: rows for name, rows in bad.items() if rows.any()}:
        raise BadValues(net, steps, bad)
    return Sequences(observe(net, data), np.array([*steps.starts, len(steps)], np.intp), steps.labels)


def picture(
    net: Network,
    steps: Steps,
    nodes: Sequence[Node],
    which: int,
    hindsight: bool,
    ahead: int,
    progress: Progress,
) -> Picture:
    sequences = _coded(net, steps)
    answers = sequence(net, sequences, ahead=ahead)
    rows = slice(*sequences.bounds[which : which + 2].tolist())

    def beliefs(node: Node) -> NDArray[Any]:
        known = (answers.smoothed if hindsight else answers.filtered)[node.name][rows]
        future = answers.forecast[node.name][which * ahead : (which + 1) * ahead]
        return np.ascontiguousarray(np.concatenate([known, future]).T)

    def truth(node: Node) -> NDArray[Any] | None:
        if node.name not in steps.truth.columns:
            return None
        data = Dataset(steps.truth)
        cells, coder = data.cells(node.name), Coder(node, data, node.name)
        return coder.values(cells, coder(cells)) if node.continuous else coder(cells)

    lanes: list[Lane] = []
    found = []
    for done, node in enumerate(nodes):
        progress(done / len(nodes))
        place, seen = net.names.index(node.name), sequences.observations
        if seen.values is not None and node.continuous:
            lanes.append(Band(node, beliefs(node), seen.values[place, rows], truth(node)))
        elif (codes := seen.codes[place, rows]).max() >= 0 and node.name not in net.shadows:
            lanes.append(Marks(node, codes, beliefs(node) if ahead or codes.min() < 0 else None))
        else:
            lanes.append(Stack(node, beliefs(node)))
            if codes.max() >= 0:
                lanes.append(Strip(node, "observed", codes))
            if codes.min() < 0:
                lanes.append(Strip(node, "most probable path", answers.path_codes[node.name][rows]))
                found.append(stretches(answers, node.name, which))
            if (path := truth(node)) is not None:
                lanes.append(Strip(node, "true path", path))
    return Picture(
        tuple(lanes), rows.start, rows.stop - rows.start, ahead, answers.log_likelihood, tuple(found)
    )
