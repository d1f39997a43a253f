"""The noisy-MAX of `property function max` in BIF: a row for the leak, and one for each cause acting alone.

The first state of a parent is its harmless one, and the node's states run from mild to severe.
"""

from collections.abc import Sequence

import numpy as np

from pgmstudio.errors import FileError
from pgmstudio.formats.numbers.tables import Cells, Family
from pgmstudio.formats.reading import Reading
from pgmstudio.model import Floats
from pgmstudio.model.kinds.gate import Gate

_WITH_LEAK = (
    "The file does not say whether the rows of its noisy gates include the leak. "
    "They are read as labelled, so as including it."
)
_WITHOUT_LEAK = "Rows that are milder than their gate's leak cannot include it, and are read as free of it."


def gate_of(
    family: Family, labels: Sequence[Sequence[str]], rows: Sequence[Cells], reading: Reading
) -> Gate | Floats:
    """A gate or, for a lone parent that makes the node milder, the plain table that its rows spell out."""
    repairs = len(reading.repaired)
    listed = _by_parent(family, labels, rows, reading)
    bare = Gate.noisy_max((), leak := listed[0][0])
    if leak[1:].any():
        reading.omit(_WITH_LEAK, standing=True)
    blocks = [block for each in listed if (block := bare.apart(each, leak)) is not None]
    if doubtful := len(blocks) < len(listed):
        if len(listed) == 1 and repairs == len(reading.repaired):
            return listed[0]
        reading.omit(_WITHOUT_LEAK, family.name, standing=True)
        blocks = listed
    gate = Gate.noisy_max((np.vstack([bare.neutral, block[1:]]) for block in blocks), leak)
    return gate.for_review() if doubtful or repairs < len(reading.repaired) else gate


def _by_parent(
    family: Family, labels: Sequence[Sequence[str]], rows: Sequence[Cells], reading: Reading
) -> list[Floats]:
    """For each parent, the node's table while all other parents are harmless."""
    parts: list[list[tuple[str, Cells]]] = [[] for _ in family.parents]
    for label, row in zip(labels, rows, strict=True):
        acting = [axis for axis, state in enumerate(label[: len(parts)]) if state != family.states[axis][0]]
        if len(label) != len(parts) or len(acting) > 1:
            raise FileError(
                f"“{family.name}” is a noisy gate, so its row ({', '.join(label)}) needs a state for each "
                "parent, of which all but one are in their first state."
            )
        for axis in acting or range(len(parts)):
            parts[axis].append((label[axis], row))
    states = dict(zip((*family.parents, family.name), family.states, strict=True))
    return [
        Family(family.name, [parent], states, reading).from_labelled(
            [[state] for state, _ in part], [row for _, row in part]
        )
        for parent, part in zip(family.parents, parts, strict=True)
    ]
