"""One pass over the data: count what can be counted, and keep only the rows that need EM."""

from __future__ import annotations

import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pgmstudio.learning.counting import count, families_of, ruled_out_rows
from pgmstudio.learning.kinds.refitting import Listing
from pgmstudio.model import Floats, Network
from pgmstudio.model.observations import Observations, code_type

Rows = NDArray[np.intp]

_OPENING_ROWS = 4096


@dataclass
class Evidence:
    """What the data say. Lists follow the network's order, and rows have the numbers that they came with.

    `direct` has each table's counts from the rows that need no inference, and `listed` has each other kind's.
    `gappy` holds the other rows.
    `impossible` rows go against a locked table and are in neither. `overruling` rows go against a 0 in
    another table, and count. `columns` has the cases in each node's states, and `openings` a checksum of the
    start of its column.
    """

    direct: dict[str, Floats]
    listed: dict[str, Listing]
    columns: list[Floats]
    openings: list[int]
    gappy: Observations
    gappy_rows: Rows
    impossible: Rows
    overruling: Rows
    rows: int
    cases: float


def gather(net: Network, batches: Iterable[tuple[Observations, Rows]], locked: Collection[str]) -> Evidence:
    sizes, kinds = [len(node.states) for node in net], dict(zip(net.names, families_of(net), strict=True))
    families = [kinds.pop(name) for name in net.tables]
    singles = [(place,) for place in range(len(net))]
    zeros = [table.probabilities == 0 for table in net.tables.values()]
    totals = [np.zeros(zero.shape) for zero in zeros] + [np.zeros(size) for size in sizes]
    openings, rows, cases = [0] * len(net), 0, 0.0
    kept = [Observations(np.empty((len(net), 0), code_type(net)))]
    listed = {name: [Listing.of(kept[0], family)] for name, family in kinds.items()}
    gappy_rows, impossible, overruling = ([np.empty(0, np.intp)] for _ in range(3))
    for batch, numbers in batches:
        if rows < _OPENING_ROWS:
            heads = batch.codes[:, : _OPENING_ROWS - rows].astype(np.int32, order="C")
            openings = [zlib.crc32(head.data, so_far) for head, so_far in zip(heads, openings, strict=True)]
        tables = count(batch, sizes, families + singles)
        refused, surprising = np.zeros((2, len(batch)), bool)
        against = (
            (name, family)
            for name, family, zero, table in zip(net.tables, families, zeros, tables, strict=False)
            if table[zero].any()
        )
        for name, family in (*against, *kinds.items()):
            at = ruled_out_rows(net[name].distribution, batch.codes, family)
            (refused if name in locked else surprising)[at[weights_of(batch)[at] > 0]] = True
        gaps = np.zeros(len(batch), bool)
        if batch.codes.min(initial=0) < 0:
            gaps = (bearing(net, batch) & (batch.codes < 0)).any(axis=0) & ~refused & (weights_of(batch) > 0)
        if (aside := gaps | refused).any():
            tables[: len(families)] = count(batch.take(~aside), sizes, families)
            kept.append(batch.take(gaps))
            gappy_rows.append(numbers[gaps])
            impossible.append(numbers[refused])
            cases -= batch.take(refused).cases
        for name, family in kinds.items():
            listed[name].append(Listing.of(batch.take(~aside) if aside.any() else batch, family))
        overruling.append(numbers[surprising & ~refused])
        for total, table in zip(totals, tables, strict=True):
            total += table
        rows, cases = rows + len(batch), cases + batch.cases
    weighted = any(part.weights is not None for part in kept)
    gappy = Observations(
        np.concatenate([part.codes for part in kept], axis=1),
        np.concatenate([weights_of(part) for part in kept]) if weighted else None,
    )
    return Evidence(
        direct=dict(zip(net.tables, totals, strict=False)),
        listed={name: Listing.joined(parts) for name, parts in listed.items()},
        columns=totals[len(families) :],
        openings=openings,
        gappy=gappy,
        gappy_rows=np.concatenate(gappy_rows),
        impossible=np.concatenate(impossible),
        overruling=np.concatenate(overruling),
        rows=rows,
        cases=cases,
    )


def bearing(net: Network, observations: Observations) -> NDArray[np.bool_]:
    """By node and row, whether the node or a descendant was seen. Otherwise the row says nothing of it."""
    families = dict(zip(net.names, families_of(net), strict=True))
    bears = observations.codes >= 0
    for name in reversed(net.order):
        *parents, node = families[name]
        for parent in parents:
            bears[parent] |= bears[node]
    return bears


def weights_of(observations: Observations) -> Floats:
    return np.ones(len(observations)) if observations.weights is None else observations.weights
