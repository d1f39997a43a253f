"""States and parents, which records give by name and kinds hold by index."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from pgmstudio.errors import FileError, suggest
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.model import Floats

Value = TypeVar("Value")


def state_index(family: Family, state: str, axis: int = -1) -> int:
    """Of the node or, with an `axis`, of a parent."""
    states, owner = family.states[axis], (*family.parents, family.name)[axis]
    if state not in states:
        raise FileError(f"“{owner}” has no state “{state}”.{suggest(state, states)}")
    return states.index(state)


def by_parent(family: Family, values: Mapping[str, Value], what: str) -> list[Value]:
    if odd := values.keys() ^ set(family.parents):
        raise FileError(f"“{family.name}” needs {what} for each parent and no other. Look at “{min(odd)}”.")
    return [values[parent] for parent in family.parents]


def written_blocks(family: Family, arrays: Sequence[Floats]) -> dict[str, list[list[float]]]:
    return {parent: array.tolist() for parent, array in zip(family.parents, arrays, strict=True)}


def checked_row(family: Family, row: Sequence[float], what: str, axis: int = -1) -> Floats:
    if len(row) != family.shape[axis]:
        raise FileError(f"“{family.name}” needs {family.shape[axis]} numbers in a row of {what}.")
    return np.array(row, np.float64)


def checked_blocks(family: Family, blocks: Mapping[str, list[list[float]]], what: str) -> tuple[Floats, ...]:
    ordered = by_parent(family, blocks, what)
    for parent, block, size in zip(family.parents, ordered, family.shape, strict=False):
        if len(block) != size:
            raise FileError(f"“{family.name}” needs a row of {what} for each state of “{parent}”.")
    return tuple(np.array([checked_row(family, row, what) for row in block]) for block in ordered)
