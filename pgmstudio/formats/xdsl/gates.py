"""Noisy-MAX nodes.

SMILE lists a node's states from the most severe to the mildest. `parameters` has a row for each state of each
parent and then the leak. A parent's rows follow its part of `strengths`, which gives the index of the state
that each row is for (`GetOutcomeOfStrength`), and the last of them has no effect.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from pgmstudio.errors import FileError
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.writing import run_text
from pgmstudio.formats.xdsl.markup import element, words
from pgmstudio.model import Distribution, Node
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.notation import counted


def gate_of(definition: Element, family: Family, reading: Reading) -> Gate:
    """In the file's order of states."""
    name, width = family.name, family.width
    spans = list(pairwise([0, *accumulate(family.shape[:-1])]))
    count, cells = sum(family.shape[:-1]), words(definition, "PARAMETERS")
    if len(cells) != (size := (count + 1) * width):
        raise FileError(f"The noisy-MAX “{name}” has {counted(len(cells), 'parameter')} but needs {size:,}.")
    strengths = words(definition, "STRENGTHS") or [str(k) for low, high in spans for k in range(high - low)]
    if len(strengths) != count:
        raise FileError(
            f"The noisy-MAX “{name}” has {counted(len(strengths), 'strength')} but needs {count}."
        )
    states = dict(zip((*family.parents, name), family.states, strict=True))
    blocks, repairs = [], len(reading.repaired)
    for parent, (low, high) in zip(family.parents, spans, strict=True):
        rows = {state: low + row for row, state in enumerate(strengths[low:high])}
        if rows.keys() != set(map(str, range(high - low))):
            raise FileError(f"The strengths of “{name}” must name each state of “{parent}” once.")
        starts = (rows[str(state)] * width for state in range(high - low))
        ordered = [cell for start in starts for cell in cells[start : start + width]]
        blocks.append(Family(name, [parent], states, reading).from_run(ordered))
    leak = Family(name, [], states, reading).from_run(cells[count * width :])
    gate = Gate.noisy_max(blocks, leak, reversed(range(width)))
    return gate.for_review() if len(reading.repaired) > repairs else gate


def writable_gate(distribution: Distribution) -> Gate | None:
    """The gate, if it is one that SMILE can hold: each parent has a state with no effect."""
    if not isinstance(distribution, Gate) or min(distribution.shape) < 2:
        return None
    return distribution if all(map(distribution.harmless, range(len(distribution.blocks)))) else None


def written_order(node: Node) -> Sequence[int]:
    """The node's states as the file lists them."""
    gate = writable_gate(node.distribution)
    return gate.severity[::-1] if gate else range(len(node.states))


def gate_elements(gate: Gate, orders: Sequence[Sequence[int]]) -> list[Element]:
    """`orders` has the states of each parent, and then of the node, as the file lists them."""
    strengths: list[int] = []
    rows = []
    for axis, order in enumerate(orders[:-1]):
        harmless = gate.harmless(axis)
        last = max(place for place, state in enumerate(order) if state in harmless)
        places = [*range(last), *range(last + 1, len(order)), last]
        strengths += places
        rows.append(gate.blocks[axis][[order[place] for place in places]])
    parameters = np.vstack([*rows, gate.base])[:, list(orders[-1])]
    return [
        *([element("strengths", " ".join(map(str, strengths)))] if strengths else []),
        element("parameters", run_text(parameters)),
    ]
