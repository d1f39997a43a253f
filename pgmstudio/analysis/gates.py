"""Gates in an expert's terms: how often the effect is seen with one cause alone, and with none.

Those answers include the leak (Henrion 1989), which a gate's own numbers do not (Díez 1993).
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pgmstudio.analysis.roles import likely_faults
from pgmstudio.errors import ModelError
from pgmstudio.learning.kinds.gate import fit_gate
from pgmstudio.model import Distribution, Floats, Indexes, Mark, Network, Node, entry
from pgmstudio.model.arrays import SUM_TOLERANCE
from pgmstudio.model.kinds.gate import NOISE, Gate
from pgmstudio.model.state_words import ABSENT, word_for
from pgmstudio.model.table import row_states

_ROWS_TO_MATCH = 1024
#: So many cases stand for each row of a table that is matched, which leaves the prior no say.
_CASES = 1e6


def likely_order(node: Node, conjunctive: bool = False) -> list[int]:
    """States from the mildest, guessed from names. For an AND, from the one that is wanted."""
    faults = node.faults or [state for state in node.states if word_for(node, state) not in ABSENT]
    if len(faults) == len(node.states):
        faults = likely_faults(node)
    mildest = next((index for index, state in enumerate(node.states) if state not in faults), 0)
    rest = [index for index in range(len(node.states)) if index != mildest]
    order = [mildest, *(rest[::-1] if mildest == len(rest) else rest)]
    return order[::-1] if conjunctive else order


def harmless_state(gate: Gate, axis: int, parent: Node) -> int | None:
    """Of the parent's states that have no effect, the one whose name suits best."""
    harmless = gate.harmless(axis)
    return next((state for state in likely_order(parent, gate.conjunctive) if state in harmless), None)


def idle_parents(gate: Gate) -> list[int]:
    """Those that have no effect in any state."""
    return [axis for axis, block in enumerate(gate.blocks) if len(gate.harmless(axis)) == len(block)]


def with_chance(gate: Gate, row: Floats, state: int, chance: float) -> Floats:
    """A row with one chance changed. The mildest state makes up the difference, or the next one to it."""
    changed, rest = row.copy(), gate.severity[state == gate.severity[0]]
    changed[state], changed[rest] = chance, 0
    if changed.sum() > 1 + SUM_TOLERANCE:
        raise ModelError(f"That makes {entry.shown(changed.sum())} in all. Lower another state first.")
    changed[rest] = max(round(1 - changed.sum(), 15), 0)
    return changed


def with_answer(gate: Gate, axis: int, state: int, seen: Floats) -> Gate:
    """`seen` is how often each of the node's states is seen when this is the only cause."""
    if not gate.base[gate.severity[0]]:
        cause = "With all of these it never happens" if gate.conjunctive else "It always happens anyway"
        raise ModelError(f"{cause}, so nothing can make a difference. Change the first answer first.")
    if (own := gate.apart(seen, gate.base)) is None:
        raise ModelError(_against_leak(gate))
    return with_strength(gate, axis, state, own)


def with_strength(gate: Gate, axis: int, state: int, own: Floats) -> Gate:
    block = gate.blocks[axis].copy()
    block[state] = own
    return gate.with_block(axis, block)


def with_leak(gate: Gate, leak: Floats, labels: Sequence[str]) -> Gate:
    """The answers for single causes stay as they were given, and causes without effect stay so."""
    if not gate.base[gate.severity[0]]:
        return replace(gate, base=leak)
    blocks = []
    for block, label in zip(gate.blocks, labels, strict=True):
        rows = [_kept(gate, own, leak) for own in block]
        if any(row is None for row in rows):
            raise ModelError(f"That goes past the answer for “{label}”. Change that one first.")
        blocks.append(np.array(rows))
    return replace(gate, blocks=tuple(blocks), base=leak)


def with_harmless(gate: Gate, axis: int, old: int, new: int) -> Gate:
    """Two states of a parent trade their effects."""
    order = list(range(gate.shape[axis]))
    order[old], order[new] = new, old
    return gate.with_parent_states(axis, order)


def with_severity(gate: Gate, severity: Sequence[int]) -> Gate:
    """Another order of the node's states. The numbers stay with their place in the order."""
    places = np.argsort(severity)
    blocks = tuple(gate.ranked(block)[:, places] for block in gate.blocks)
    return replace(gate, blocks=blocks, base=gate.ranked(gate.base)[places], severity=tuple(severity))


def nearest_gate(net: Network, name: str, conjunctive: bool = False) -> Gate:
    """The gate closest to a node's rows, in mean divergence. It is for review unless it is exact."""
    net.require_directed("A noisy gate")
    node = net[name]
    if 0 in node.distribution.shape:
        raise ModelError(f"“{node.label}” is continuous or has a continuous parent, so it can be no gate.")
    old, severity = node.distribution, likely_order(node, conjunctive)
    neutral = np.eye(len(severity))[severity[0]]
    blocks = tuple(np.tile(neutral, (size, 1)) for size in old.shape[:-1])
    blank = Gate(blocks, neutral, tuple(severity), conjunctive, mark=Mark.PLACEHOLDER)
    states = _compared_rows(old.shape)
    rows = old.rows_at(states)
    if old.mark is Mark.PLACEHOLDER and not np.ptp(rows, axis=0).any():
        return blank
    exact = _read_off(blank, old, states[rows[:, severity[0]].argmax()])
    if exact is not None and np.allclose(exact.rows_at(states), rows, rtol=1e-9, atol=1e-15):
        # Rows that were left out of the comparison may still differ.
        exact = replace(exact, mark=old.mark, fitted=old.fitted)
        return exact if len(states) == math.prod(old.shape[:-1]) else exact.for_review()
    cells = np.column_stack(
        [states.repeat(len(severity), axis=0), np.tile(range(len(severity)), len(states))]
    )
    best = fit_gate(blank, cells, rows.ravel() * _CASES)
    return replace(best, mark=max(old.mark, Mark.REVIEW), fitted=old.fitted)


def largest_gap(old: Distribution, new: Distribution) -> tuple[float, bool]:
    """The most that any probability differs, and whether all rows were compared."""
    states = _compared_rows(old.shape)
    gap = float(np.abs(old.rows_at(states) - new.rows_at(states)).max())
    return gap, len(states) == math.prod(old.shape[:-1])


def _against_leak(gate: Gate) -> str:
    if len(gate.base) > 2:
        return "That would be milder than the first answer, and each of these can only make things worse."
    if gate.conjunctive:
        most = entry.shown(gate.base[gate.severity[0]])
        return f"With one missing it cannot be more usual than with all of them ({most})."
    least = entry.shown(gate.base[gate.severity[1]])
    return f"A cause cannot make it rarer than with none ({least}). If it protects, swap its harmless state."


def _kept(gate: Gate, own: Floats, leak: Floats) -> Floats | None:
    """The strengths that give the same answers under another leak. A state never caused stays so."""
    if not gate.ranked(own)[1:].any():
        return own
    seen, new = (gate.ranked(row).cumsum() for row in (gate.combined(own, gate.base), leak))
    if not new[0]:
        return None
    upto = np.ones(len(own))
    for rank in range(len(own) - 1, 0, -1):
        upto[rank - 1] = seen[rank - 1] / new[rank - 1] if own[gate.severity[rank]] else upto[rank]
    row = np.diff(upto, prepend=0)
    return None if row.min() < -NOISE else np.maximum(row, 0)[gate.ranks]


def _compared_rows(shape: tuple[int, ...]) -> Indexes:
    """All rows, or a fixed sample of them."""
    if (count := math.prod(shape[:-1])) <= _ROWS_TO_MATCH:
        return row_states(shape, np.arange(count))
    return np.random.default_rng(0).integers(shape[:-1], size=(_ROWS_TO_MATCH, len(shape) - 1))


def _read_off(blank: Gate, old: Distribution, start: Indexes) -> Gate | None:
    """The gate that agrees with the mildest row, and with each row that differs from it in one parent."""
    harmless = start.copy()

    def varying(axis: int) -> Floats:
        states = np.tile(harmless, (old.shape[axis], 1))
        states[:, axis] = range(old.shape[axis])
        return old.rows_at(states)

    for axis in range(len(harmless)):
        harmless[axis] = varying(axis)[:, blank.severity[0]].argmax()
    leak = old.rows_at(harmless[None])[0]
    blocks = [own for axis in range(len(harmless)) if (own := blank.apart(varying(axis), leak)) is not None]
    return replace(blank, blocks=tuple(blocks), base=leak) if len(blocks) == len(harmless) else None
