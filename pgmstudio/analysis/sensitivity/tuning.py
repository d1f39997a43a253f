"""The smallest changes of one entry that bring an answer to a goal.

Chan and Darwiche, “When do numbers really matter?” (2002). A change is as large as its shift in log odds,
which bounds the shift in the log odds of every other answer.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from pgmstudio.analysis.sensitivity.entries import Entry, Sensitivity
from pgmstudio.analysis.sensitivity.parameters import parameters_of
from pgmstudio.analysis.wording.chance import spoken
from pgmstudio.errors import ModelError
from pgmstudio.model import Network, edits

_ALREADY = 1e-12


@dataclass(frozen=True)
class Change:
    entry: Entry
    #: What the entry becomes, and its whole row, in which the other states keep their proportions.
    value: float
    row: tuple[float, ...]
    #: The natural logarithm of the entry's new odds over its old. Infinite if it was 0 or 1.
    shift: float

    def applied(self, net: Network) -> Network:
        if (owner := parameters_of(net, self.entry.node)) is None:
            raise ModelError(f"“{self.entry.node}” is no longer of the kind that this change was found for.")
        changed = owner.with_row(self.entry.row, np.array(self.row))
        return edits.update_node(net, self.entry.node, distribution=changed)


@dataclass(frozen=True)
class Tuning:
    goal: float
    #: The smallest first.
    changes: tuple[Change, ...]
    #: How many more changes there are among the protected entries.
    withheld: int
    #: Why there is no change to list, or else empty.
    refusal: str


def tune(found: Sensitivity, goal: float, count: int = 10, *, protected: bool = False) -> Tuning:
    """With `protected`, locked tables and entries of 0 or 1 may change too."""
    if not 0 < goal < 1:
        raise ModelError("Choose a probability above 0% and below 100%. Only a rule makes an answer certain.")
    if abs(goal - found.probability) <= _ALREADY * min(goal, 1 - goal):
        return Tuning(goal, (), 0, f"{found.subject} is at {spoken(goal)} already.")
    curves = found.curves
    # How far the answer's two parts are from the goal's proportions, which is linear in the entry.
    at_zero, at_one = ((1 - goal) * inside - goal * outside for inside, outside in (curves.zero, curves.one))
    able = np.flatnonzero((np.sign(at_zero) * np.sign(at_one) < 0) & curves.distinct)
    gap = at_zero[able] - at_one[able]
    values, rests = at_zero[able] / gap, -at_one[able] / gap
    with np.errstate(divide="ignore"):
        shifts = np.log(values) - np.log(rests) - np.log(curves.value[able]) + np.log(curves.rest[able])
    locked = np.array([owner.node.protected for owner in found.owners], bool)
    free = protected | (np.isfinite(shifts) & ~locked[curves.owner[able]])
    order = np.lexsort((np.abs(values - curves.value[able]), np.abs(shifts).round(9)))
    changes = tuple(
        Change(
            found.entry(able[at]),
            float(values[at]),
            found.row_with(able[at], values[at], rests[at]),
            float(shifts[at]),
        )
        for at in order[free[order]][:count]
    )
    withheld = int(np.count_nonzero(~free))
    return Tuning(goal, changes, withheld, "" if changes else _refusal(found, goal, withheld))


def size(change: Change) -> str:
    """“odds × 2.4”, “odds ÷ 13”."""
    if math.isinf(change.shift):
        return "breaks a rule"
    return f"odds {'×' if change.shift > 0 else '÷'} {math.exp(min(abs(change.shift), 700)):.3g}"


def _refusal(found: Sensitivity, goal: float, withheld: int) -> str:
    wish = f"{found.subject} to {spoken(goal)}"
    if withheld:
        return f"Only a locked table, or an entry of 0% or 100%, can bring {wish}."
    reach = np.concatenate([found.answers(0.0, 1.0), found.answers(1.0, 0.0), [found.probability]])
    if reach.min() == reach.max():
        return f"No single entry can bring {wish}: with these findings, none that was tried moves it."
    return (
        f"No single entry can bring {wish}. One alone takes it no lower than {spoken(reach.min())} and no "
        f"higher than {spoken(reach.max())}. Go part of the way, and tune again."
    )
