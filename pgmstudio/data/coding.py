"""From a table to state numbers, and back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pgmstudio.data.columns import assign
from pgmstudio.data.dataset import Data, Dataset
from pgmstudio.data.numbers import NumberReader
from pgmstudio.data.places import cells_of
from pgmstudio.data.values import LEFT_OUT, UNKNOWN, Coder
from pgmstudio.errors import UnclearColumn, UnclearValue
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.model.observations import MISSING, Codes, Observations, code_type
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from pgmstudio.data.matching import Matching

RowNumbers = NDArray[np.intp]


class Counts:
    """Reads the column that says how many cases each row stands for."""

    def __init__(self, dataset: Dataset, column: str) -> None:
        self.column = column
        self._numbers = NumberReader(dataset, column)

    def __call__(self, cells: pl.Series) -> Floats:
        """NaN where a cell is no count."""
        numbers = self._numbers(cells).to_numpy()
        return np.where(numbers >= 0, numbers, np.nan)

    def complaint(self, text: str) -> str:
        return self._numbers.doubt(text) or "is not a count. Each row needs a number, 0 or more."


class _TableCoder:
    def __init__(self, network: Network, dataset: Dataset) -> None:
        self._network = network
        self._source = f"{dataset.name}: " if dataset.name else ""
        found = assign(network, dataset)
        if found.doubts:
            raise UnclearColumn(self._source + " ".join(dict.fromkeys(found.doubts.values())))
        self._coders = {node: Coder(network[node], dataset, column) for column, node in found.nodes.items()}
        self._ready = {
            name: coder.ready_made(dataset.cells(coder.column))
            for name, coder in self._coders.items()
            if not dataset.truncated
        }
        exact = {name: coder.to_the_letter() for name, coder in self._coders.items()}
        self._exact = {name: each for name, each in exact.items() if each is not None}
        self._counts = None if found.counts is None else Counts(dataset, found.counts)

    def __call__(self, frame: pl.DataFrame, start: int) -> tuple[Observations, NDArray[np.bool_] | None]:
        """The coded rows, and which rows they are unless they are all."""
        codes = np.empty((len(self._network), frame.height), code_type(self._network))
        doubtful = []
        # One query for all columns, as each call to polars has a cost of its own.
        query = [each.alias(str(at)) for at, each in enumerate(self._exact.values())]
        exact = dict(zip(self._exact, frame.select(query), strict=True)) if query else {}
        for row, name in zip(codes, self._network.names, strict=True):
            if (ready := self._ready.get(name)) is not None:
                row[:] = ready[start : start + len(row)]
            elif coder := self._coders.get(name):
                if name in exact:
                    row[:] = exact[name].to_numpy()
                    if row.min(initial=0) >= MISSING:
                        continue
                    del self._exact[name]
                row[:] = coder(cells_of(frame, coder.column))
                if row.min(initial=0) < MISSING:
                    doubtful.append((coder, row))
            else:
                row[:] = MISSING
        kept = np.ones(frame.height, bool)
        for _, row in doubtful:
            kept &= row != LEFT_OUT
        for coder, row in doubtful:
            self._refuse(coder, (row == UNKNOWN) & kept, frame, start)
        weights = None
        if self._counts:
            weights = self._counts(cells_of(frame, self._counts.column))
            self._refuse(self._counts, np.isnan(weights) & kept, frame, start)
        coded = Observations(codes, weights, self._values(frame, codes))
        return (coded.take(kept), kept) if doubtful else (coded, None)

    def _values(self, frame: pl.DataFrame, codes: Codes) -> Floats | None:
        """The continuous nodes' numbers. Having no state, those nodes are then `MISSING` in `codes`."""
        if not self._network.continuous:
            return None
        values = np.full(codes.shape, np.nan)
        for place, node in enumerate(self._network):
            if node.continuous and (coder := self._coders.get(node.name)):
                values[place] = coder.values(cells_of(frame, coder.column), codes[place])
                codes[place] = MISSING
        return values

    def _refuse(
        self, reader: Coder | Counts, bad: NDArray[np.bool_], frame: pl.DataFrame, start: int
    ) -> None:
        if bad.any():
            row = int(bad.argmax())
            text = cells_of(frame, reader.column).slice(row, 1).cast(pl.String).item() or ""
            place = f"In the column “{reader.column}”, row {start + row + 1:,} of the cases"
            raise UnclearValue(f"{self._source}{place}, “{text[:80]}” {reader.complaint(text)}")


def _coded(
    network: Network, dataset: Dataset, progress: Progress
) -> Iterator[tuple[Observations, NDArray[np.bool_] | None, int]]:
    code = _TableCoder(network, dataset)
    start = 0
    for frame, done in dataset.pieces():
        yield *code(frame, start), start
        start += frame.height
        progress(done)


def batches(network: Network, data: Data, progress: Progress = unwatched) -> Iterator[Observations]:
    """Every row, a run at a time. Anything undecided raises an error that names column, row and value."""
    return (coded for coded, _, _ in _coded(network, Dataset.of(data), progress))


def numbered_batches(
    network: Network, data: Data, progress: Progress = unwatched
) -> Iterator[tuple[Observations, RowNumbers]]:
    """`batches`, each with its rows' numbers in the table, from 0. They skip only rows that were left out."""
    for coded, kept, start in _coded(network, Dataset.of(data), progress):
        yield coded, start + (np.arange(len(coded)) if kept is None else np.flatnonzero(kept))


def observe_rows(
    network: Network, data: Data, progress: Progress = unwatched
) -> tuple[Observations, RowNumbers]:
    """All the rows at once, and their numbers in the table."""
    parts = list(numbered_batches(network, data, progress))
    if not parts:
        none = np.empty((len(network), 0))
        coded = Observations(none.astype(code_type(network)), None, none if network.continuous else None)
        return coded, np.arange(0)
    codes = np.concatenate([coded.codes for coded, _ in parts], axis=1)
    weights = [coded.weights for coded, _ in parts if coded.weights is not None]
    rows = np.concatenate([numbers for _, numbers in parts])
    values = [coded.values for coded, _ in parts if coded.values is not None]
    numbers = np.concatenate(values, axis=1) if values else None
    return Observations(codes, np.concatenate(weights) if weights else None, numbers), rows


def observe(network: Network, data: Data, progress: Progress = unwatched) -> Observations:
    return observe_rows(network, data, progress)[0]


def to_frame(network: Network, observations: Observations) -> pl.DataFrame:
    """A column of states or numbers for each node, with null for missing. Weights become NumCases."""
    columns = []
    for place, (node, codes) in enumerate(zip(network, observations.codes, strict=True)):
        if node.is_factor or node.previous:
            continue
        if node.continuous and observations.values is not None:
            columns.append(pl.Series(node.name, observations.values[place], nan_to_null=True))
            continue
        physical = pl.Series(codes.view(np.uint8 if codes.itemsize == 1 else np.uint32))
        if codes.min(initial=0) < 0:
            physical = physical.set(pl.Series(codes < 0), None)
        columns.append(physical.alias(node.name))
    # One query, which polars spreads over the cores.
    named = (
        pl.nth(index) if node.continuous else pl.nth(index).cat.to(pl.Enum(node.states))
        for index, node in enumerate(network.variables)
    )
    frame = pl.DataFrame(columns).select(named)
    if observations.weights is not None:
        frame = frame.hstack([pl.Series("NumCases", observations.weights)])
    return frame


def row_findings(network: Network, matching: Matching, dataset: Dataset, row: int) -> Findings:
    """What one of the held rows says. Cells that are missing or not understood say nothing."""
    findings: dict[str, str | float] = {}
    for column in matching.columns:
        if column.node is not None and column.node in network:
            node = network[column.node]
            coder, cell = Coder(node, dataset, column.name), dataset.cells(column.name).slice(row, 1)
            if (codes := coder(cell))[0] >= 0:
                seen = coder.values(cell, codes).item() if node.continuous else node.states[codes[0]]
                findings[node.name] = seen
    return findings
