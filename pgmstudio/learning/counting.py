"""Contingency tables from coded cases, and the chances of their rows.

A score search asks for millions of tables, and only for their cells that occur. It has a kernel of its own,
`structure.tallying`, whose packing of the rows alone takes longer than a fit's one count.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgmstudio.inference.jit import entry
from pgmstudio.model import Distribution, Floats, Indexes, Network, Table
from pgmstudio.model.observations import Codes, Observations

#: Nodes by their place in the network, in the order of a table's axes.
Family = tuple[int, ...]

# Both keep the kernel's work in the processor's nearest caches.
_BLOCK = 4096
_PACKED_CELLS = 4096
#: With fewer rows, packing families costs more than it saves.
_ROWS_TO_PACK = 20_000


def families_of(net: Network) -> list[Family]:
    place = {name: index for index, name in enumerate(net.names)}
    return [tuple(place[name] for name in (*node.parents, node.name)) for node in net]


def distinct(codes: NDArray[np.integer[Any]]) -> tuple[Indexes, Indexes]:
    """One row of each sort, and which of those each row is. `codes` has axes `(node, row)`.

    Rows are told apart by a 64-bit hash, as sorting whole rows takes many times as long.
    """
    tags = np.random.default_rng(0).integers(2**64, size=len(codes), dtype=np.uint64) | np.uint64(1)
    hashes = np.zeros(codes.shape[1], np.uint64)
    for column, tag in zip(codes, tags, strict=True):
        hashes += column.astype(np.uint64) * tag
    sorts, group = np.unique(hashes, return_inverse=True)
    examples = np.empty(len(sorts), np.intp)
    examples[group] = np.arange(len(group))
    return examples, group


def condensed(observations: Observations) -> Observations:
    """Each different row once, with the cases that it stands for, if any."""
    examples, group = distinct(observations.codes)
    weights = np.bincount(group, observations.weights).astype(np.float64)
    return Observations(observations.codes.take(examples[weights > 0], axis=1), weights[weights > 0])


def log_chances(own: Distribution, codes: NDArray[np.integer[Any]]) -> Floats:
    """For each row, ln P(the node's state | its parents'). `codes` has axes `(member, row)`, and no gaps."""
    if not (height := codes.shape[1]):
        return np.empty(0)
    with np.errstate(divide="ignore"):
        if not isinstance(own, Table):
            rows = own.rows_at(codes[:-1].T.astype(np.intp))
            return np.asarray(np.log(rows[np.arange(height), codes[-1]]))
        cells = codes[0].astype(np.intp)
        for column, size in zip(codes[1:], own.shape[1:], strict=True):
            cells *= size
            cells += column
        return np.asarray(np.log(own.probabilities).take(cells))


def ruled_out_rows(own: Distribution, codes: Codes, family: Family) -> Indexes:
    """The rows that show the whole family, in a combination that has no chance."""
    if isinstance(own, Table) and own.probabilities.all():
        return np.empty(0, np.intp)
    members = codes[list(family)]
    whole = np.flatnonzero(members.min(axis=0) >= 0)
    return np.asarray(whole[np.isneginf(log_chances(own, members.take(whole, axis=1)))])


def count(observations: Observations, sizes: Sequence[int], families: Sequence[Family]) -> list[Floats]:
    """For each family, the cases in each combination of its states. `sizes` has every node's state count.

    A row counts towards each family that it shows in full. The results of several batches add up.
    """
    if len(observations) < _ROWS_TO_PACK:
        return [count_family(observations, sizes, family) for family in families]
    gappy = set(np.flatnonzero(observations.codes.min(axis=1) < 0).tolist())
    tables = {family: count_family(observations, sizes, family) for family in families if gappy & set(family)}
    for members, packed in _packs(tuple(f for f in families if f not in tables), tuple(sizes)):
        joint = count_family(observations, sizes, members)
        for family in packed:
            axes = [members.index(node) for node in family]
            others = tuple(set(range(len(members))) - set(axes))
            tables[family] = joint.transpose(*others, *axes).reshape(-1, *(sizes[n] for n in family)).sum(0)
    return [tables[family].copy() for family in families]


@lru_cache(maxsize=4)
def _packs(families: tuple[Family, ...], sizes: tuple[int, ...]) -> list[tuple[Family, list[Family]]]:
    """Small families share one joint table, as each table costs a pass over the rows."""
    packs: list[tuple[Family, list[Family]]] = []
    for family in sorted(families, key=len, reverse=True):
        # Only the latest packs are tried, so that the time is linear in the families.
        recent = range(max(0, len(packs) - 16), len(packs))
        unions = [(tuple(dict.fromkeys(packs[index][0] + family)), index) for index in recent]
        fitting = [
            (len(union) - len(packs[index][0]), index, union)
            for union, index in unions
            if len(union) <= 12 and math.prod(sizes[node] for node in union) <= _PACKED_CELLS
        ]
        if fitting:
            _, index, union = min(fitting)
            packs[index] = union, [*packs[index][1], family]
        else:
            packs.append((family, [family]))
    return packs


def count_family(observations: Observations, sizes: Sequence[int], family: Sequence[int]) -> Floats:
    shape = [sizes[node] for node in family]
    table = np.zeros(math.prod(shape))
    weights = np.empty(0) if observations.weights is None else observations.weights
    _tally(
        _read_only(observations.codes),
        _read_only(weights.astype(np.float64, copy=False)),
        np.array(family, np.int64),
        np.array(shape, np.int32),
        np.empty(_BLOCK, np.int32),
        table,
    )
    return table.reshape(shape)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    """numba would compile the kernel once for arrays that can be written and again for others."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@entry
def _tally(codes: Codes, weights: Floats, family: Codes, shape: Codes, cells: Codes, table: Floats) -> None:
    weighted = len(weights) > 0
    for start in range(0, codes.shape[1], len(cells)):
        length = min(len(cells), codes.shape[1] - start)
        for row in range(length):
            cells[row] = 0
        for axis in range(len(family)):
            column, size = codes[family[axis], start : start + length], shape[axis]
            for row in range(length):
                cell, code = cells[row], np.int32(column[row])
                cells[row] = np.int32(-1) if np.int32(cell | code) < 0 else np.int32(cell * size + code)
        for row in range(length):
            place = np.uint32(cells[row])
            if place < len(table):
                table[place] += weights[start + row] if weighted else 1.0
