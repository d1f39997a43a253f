"""When a hidden node was in an unusual state: the runs of the most probable path, as a list and in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pgmstudio.model import Floats, Indexes, Node
from pgmstudio.model.state_words import usual_state
from pgmstudio.notation import counted, listed, percent

if TYPE_CHECKING:
    from pgmstudio.inference.temporal.results import SequenceBeliefs

_MOST_NAMED = 4


@dataclass(frozen=True, eq=False)
class Stretches:
    """Each lasts from a step in `starts` up to one in `ends`, counted from 0, in one of `states`.

    `probabilities` has that state's smoothed probability, averaged over the stretch. `doubt` is the step
    at which the usual state is least probable, with the probability of the others there.
    """

    node: Node
    steps: int
    starts: Indexes
    ends: Indexes
    states: Indexes
    probabilities: Floats
    doubt: tuple[int, float]

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, index: int) -> str:
        first, last = self.starts[index] + 1, self.ends[index]
        return f"{first:,}" if first == last else f"{first:,}–{last:,}"

    @property
    def sentence(self) -> str:
        node, lengths = self.node, self.ends - self.starts
        opening, usual = (
            f"On the most probable path, {node.label} was",
            node.state_labels[usual_state(node.states)],
        )
        if not len(self):
            step, chance = self.doubt
            doubt = f" The doubt is greatest at step {step + 1:,}: {percent(chance)}% that it was not."
            return f"{opening} {usual} throughout.{doubt if chance else ''}"
        if lengths[0] == self.steps:
            return f"{opening} {node.state_labels[self.states[0]]} throughout."
        rest = f", and otherwise {usual}" if lengths.sum() < self.steps else ""
        if len(self) <= _MOST_NAMED:
            return f"{opening} {'; '.join(map(self._when, dict.fromkeys(self.states.tolist())))}{rest}."
        what = f"not {usual}" if np.ptp(self.states) else node.state_labels[self.states[0]]
        return (
            f"{opening} {what} in {len(self):,} stretches, {lengths.sum():,} of "
            f"{counted(self.steps, 'step')}. The longest is {self.span(int(lengths.argmax()))}."
        )

    def _when(self, state: int) -> str:
        spans = listed(map(self.span, np.flatnonzero(self.states == state).tolist()))
        steps = (self.ends - self.starts)[self.states == state].sum()
        return f"{self.node.state_labels[state]} at step{'s' if steps > 1 else ''} {spans}"


def stretches(result: SequenceBeliefs, name: str, which: int = 0) -> Stretches:
    """Of a node with states, in the sequence with the number `which`."""
    node, rows = result.network[name], slice(*result.sequences.bounds[which : which + 2].tolist())
    path, smoothed, usual = (
        result.path_codes[name][rows],
        result.smoothed[name][rows],
        usual_state(node.states),
    )
    starts = np.flatnonzero(np.append(True, path[1:] != path[:-1]))
    ends, states = np.append(starts[1:], len(path)), path[starts].astype(np.intp)
    means = np.add.reduceat(smoothed[np.arange(len(path)), path], starts) / (ends - starts)
    kept, step = states != usual, int(smoothed[:, usual].argmin())
    doubt = step, float(np.delete(smoothed[step], usual).sum())
    return Stretches(node, len(path), starts[kept], ends[kept], states[kept], means[kept], doubt)
