"""Recognising data that a network has counted before, and forgetting them.

Each table keeps a fingerprint of its own column, so that edits to other nodes and to arcs do not hide a
repeat. It has the number of rows and of the node's states, then checksums of the column's totals, which
survive sorting, and of its first values.
"""

import zlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from pgmstudio.learning.kinds import refitting
from pgmstudio.learning.parameters.evidence import Evidence
from pgmstudio.learning.parameters.priors import PriorFrom
from pgmstudio.model import Distribution, Floats, Mark, Network, Table

# Below these, two honest batches may well agree by chance.
_CASES_TO_BE_SURE = 30
_TOTALS_TO_BE_SURE = 8


class Repeat(Enum):
    NO = auto()
    PERHAPS = auto()
    YES = auto()


def fingerprints(evidence: Evidence) -> list[str]:
    def totals(column: Floats) -> int:
        return zlib.crc32(np.sort(column[column > 0]).astype("<f4").tobytes())

    return [
        f"{evidence.rows}-{len(column)}-{totals(column):08x}-{opening:08x}"
        for column, opening in zip(evidence.columns, evidence.openings, strict=True)
    ]


def has_counted(table: Table, fingerprint: str) -> bool:
    """Whether a table counted data that the network as a whole has recognised, perhaps with other states."""
    rows, states, *_ = fingerprint.split("-")
    restated = (b.startswith(f"{rows}-") and not b.startswith(f"{rows}-{states}-") for b in table.batches)
    return _has_totals(table.batches, fingerprint) or any(restated)


def _has_totals(batches: tuple[str, ...], fingerprint: str) -> bool:
    return any(f"-{fingerprint.split('-')[2]}-" in batch for batch in batches)


def recognise(net: Network, evidence: Evidence) -> Repeat:
    # A column with one value is the same in any batch of that size, and so proves nothing.
    witnesses = [
        (net.tables[node.name].batches, fingerprint, np.count_nonzero(column) > 1)
        for node, fingerprint, column in zip(net, fingerprints(evidence), evidence.columns, strict=True)
        if node.name in net.tables and net.tables[node.name].batches and column.any()
    ]
    varied = [(batches, fingerprint) for batches, fingerprint, varies in witnesses if varies]
    in_order = sum(fingerprint in batches for batches, fingerprint in varied) > len(varied) / 2
    same_totals = bool(witnesses) and all(_has_totals(batches, mark) for batches, mark, _ in witnesses)
    if evidence.cases >= _CASES_TO_BE_SURE and (
        in_order or (same_totals and len(varied) >= _TOTALS_TO_BE_SURE)
    ):
        return Repeat.YES
    return Repeat.PERHAPS if in_order or same_totals else Repeat.NO


def forgetting(net: Network, names: Collection[str]) -> Network:
    def forgotten(name: str) -> Distribution:
        table = net.tables.get(name)
        return refitting.without_data(net[name].distribution) if table is None else table.without_data()

    return net.with_nodes(replace(net[name], distribution=forgotten(name)) for name in names)


def uncounted(
    net: Network, names: Collection[str], prints: Mapping[str, str], prior_from: PriorFrom
) -> tuple[Network, set[str]]:
    """For data that were counted before: the network without them, and the tables that cannot give them up.

    Those hold other batches too, or an expert's prior that forgetting would lose.
    """
    forget: set[str] = set()
    held: set[str] = set()
    for name in names:
        table = net.tables[name]
        edited = ((table.marks != Mark.NONE) & table.tallies().any(axis=0)).any()
        if has_counted(table, prints[name]):
            alone = len(table.batches) <= 1 and (prior_from == "uniform" or edited)
            (forget if alone else held).add(name)
    return forgetting(net, forget), held
