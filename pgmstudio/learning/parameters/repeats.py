"""Recognising data that a network has counted before.

Each table keeps a fingerprint of its own column, so that edits to other nodes and to arcs do not hide a
repeat. It has the number of rows and of the node's states, then checksums of the column's totals, which
survive sorting, and of its first values.
"""

import zlib
from enum import Enum, auto

import numpy as np

from pgmstudio.learning.parameters.evidence import Evidence
from pgmstudio.model import Floats, Network, Table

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
