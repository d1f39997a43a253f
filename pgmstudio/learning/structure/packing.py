"""Cases laid out for counting many thousands of families."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgmstudio.learning.counting import condensed
from pgmstudio.learning.parameters.evidence import weights_of
from pgmstudio.limits import MAX_PARENTS
from pgmstudio.model import Floats
from pgmstudio.model.observations import Observations

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Words = NDArray[np.uint64]

#: A table with more cells than this is counted sooner by a pass over the rows than from bits.
BIT_CELLS = 256
_BIT_STATES = 32


class Rows(NamedTuple):
    """The distinct rows, as codes and as bits, with the counting kernel's working space.

    After the nodes comes one with a single state. Adding it to a set changes nothing.
    """

    codes: Ints
    weights: Floats
    sizes: Ints
    #: For each state, the rows that show it. A row has one bit for each binary digit of its weight.
    bits: Words
    #: The binary digit that each word's bits stand for.
    shifts: Words
    #: Where a node's states start in `bits`, or -1 if it has none there.
    first_bits: Ints
    masks: Words
    mask_cells: Longs
    mask_cases: Floats
    cells: Words
    #: How many `masks` the last members made, and whether `cells` is theirs.
    ready: Longs
    table: Floats
    table_keys: Words
    found_cells: Longs
    found_cases: Floats


class Packed(NamedTuple):
    """The rows, with the score cache."""

    rows: Rows
    #: BIC's price of a parameter, and BDeu's imaginary cases. The score not in use has 0.
    penalty: float
    strength: float
    #: A set's key is the exclusive or of its nodes' random tags.
    tags: Words
    keys: Words
    terms: Floats
    #: Rows counted so far, which tells a kernel when to come back and report.
    work: Longs
    members: Ints


def pack(observations: Observations, sizes: Sequence[int], penalty: float, strength: float) -> Packed:
    nodes = len(sizes)
    cache = min(_power_of_two(256 * nodes**2), 2**23)
    return Packed(
        _pack_rows(observations, sizes),
        penalty,
        strength,
        _tags(nodes),
        keys=np.zeros(cache, np.uint64),
        terms=np.zeros(cache),
        work=np.zeros(1, np.int64),
        members=np.zeros(max(nodes, MAX_PARENTS) + 1, np.int32),
    )


def _pack_rows(observations: Observations, sizes: Sequence[int]) -> Rows:
    rows = condensed(observations)
    codes, weights = np.zeros((len(sizes) + 1, len(rows)), np.int32), weights_of(rows)
    codes[:-1] = rows.codes
    all_sizes = np.array([*sizes, 1], np.int32)
    bits, shifts, first_bits = _as_bits(codes, weights, all_sizes)
    table = _power_of_two(2 * len(weights))
    return Rows(
        codes,
        weights,
        all_sizes,
        bits,
        shifts,
        first_bits,
        masks=np.empty((2, BIT_CELLS, len(shifts)), np.uint64),
        mask_cells=np.empty((2, BIT_CELLS), np.int64),
        mask_cases=np.empty(BIT_CELLS),
        cells=np.empty(len(weights), np.uint64),
        ready=np.zeros(2, np.int64),
        table=np.zeros(table),
        table_keys=np.zeros(table, np.uint64),
        found_cells=np.empty(len(weights) + 1, np.int64),
        found_cases=np.empty(len(weights) + 1),
    )


def _tags(nodes: int) -> Words:
    tags = np.random.default_rng(0).integers(2**64, size=nodes + 1, dtype=np.uint64)
    tags[nodes] = 0
    return tags


def _power_of_two(least: int) -> int:
    return max(1024, 1 << least.bit_length())


def _as_bits(codes: Ints, weights: Floats, sizes: Ints) -> tuple[Words, Words, Ints]:
    first_bits = np.full(len(sizes), -1, np.int32)
    if (weights % 1).any() or not 0 < weights.sum() < 2**53:
        return np.empty((0, 0), np.uint64), np.empty(0, np.uint64), first_bits
    whole = weights.astype(np.int64)
    digits = [np.flatnonzero(whole >> digit & 1) for digit in range(int(whole.max()).bit_length())]
    words = [math.ceil(len(rows) / 64) for rows in digits]
    rows = np.concatenate([np.append(rows, np.full(-len(rows) % 64, -1)) for rows in digits])
    bits, states = [], 0
    for node in np.flatnonzero(sizes <= _BIT_STATES):
        column = np.append(codes[node].astype(np.int8), np.int8(-1))[rows]
        bits.append(np.packbits(column == np.arange(sizes[node], dtype=np.int8)[:, None], axis=1))
        first_bits[node], states = states, states + sizes[node]
    shifts = np.repeat(np.arange(len(digits), dtype=np.uint64), words)
    return np.concatenate(bits).view(np.uint64), shifts, first_bits
