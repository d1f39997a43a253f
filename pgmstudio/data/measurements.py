"""The numbers in a node's column, ready for a histogram and for discretising."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pgmstudio.data.coding import Counts
from pgmstudio.data.columns import assign
from pgmstudio.data.dataset import Dataset
from pgmstudio.data.matching import left_out
from pgmstudio.data.numbers import NumberReader
from pgmstudio.data.values import UNKNOWN, Coder
from pgmstudio.errors import StudioError
from pgmstudio.model import Floats, Network
from pgmstudio.model.intervals import Interval, ends
from pgmstudio.model.observations import MISSING, Codes
from pgmstudio.notation import counted

_BARS = 50


@dataclass(frozen=True, eq=False)
class Measurements:
    """`values` are in ascending order. `rows` are their places in the data, and `weights` their cases."""

    data: Dataset
    rows: NDArray[np.intp]
    values: Floats
    weights: Floats
    #: The bars' heights and their edges.
    histogram: tuple[Floats, Floats]
    #: The other nodes that have a column.
    targets: tuple[str, ...]
    #: What is not counted.
    notes: tuple[str, ...]

    def cases_in(self, interval: Interval) -> float:
        start, stop = np.searchsorted(self.values, ends(interval))
        return float(self.weights[start:stop].sum())

    def codes(self, network: Network, target: str) -> Codes:
        """Another node's state in each value's row."""
        column = _column_of(network, self.data, target)
        coder, cells = Coder(network[target], self.data, column), self.data.cells(column).gather(self.rows)
        codes = coder(cells)
        if (codes == UNKNOWN).any():
            text = cells.cast(pl.String)[int(np.argmax(codes == UNKNOWN))]
            raise StudioError(f"In the column “{column}”, “{text[:80]}” is not understood. Match it first.")
        return codes


def measurements(network: Network, data: Dataset, name: str) -> Measurements:
    """From the rows that are held, heeding missing marks, counts and rows that are left out."""
    found, column = assign(network, data), _column_of(network, data, name)
    cells = data.cells(column)
    usable = Coder(network[name], data, column)(cells) != MISSING
    if decided := [value for owner, value in data.choices.values if owner == column]:
        usable &= ~cells.cast(pl.String).is_in(decided).fill_null(False).to_numpy()
    usable &= ~left_out(network, data, found.nodes).to_numpy()
    values = NumberReader(data, column)(cells).to_numpy()
    weights = Counts(data, found.counts)(data.cells(found.counts)) if found.counts else np.ones(len(cells))
    rows = np.flatnonzero(usable & np.isfinite(values) & np.isfinite(weights))
    if not rows.size:
        raise StudioError(f"The column “{column}” holds no numbers.")
    rows = rows[np.argsort(values[rows])]
    notes = []
    if skipped := len(cells) - len(rows):
        notes.append(f"Not counted: {counted(skipped, 'row')} left out or without a number.")
    if data.truncated:
        notes.append(f"Only the first {len(cells):,} rows are used.")
    values, weights = values[rows], weights[rows]
    targets = tuple(node for node in found.nodes.values() if node != name)
    return Measurements(data, rows, values, weights, histogram(values, weights), targets, tuple(notes))


def _column_of(network: Network, data: Dataset, name: str) -> str:
    for column, node in assign(network, data).nodes.items():
        if node == name:
            return column
    raise StudioError(f"No column of the data is matched to “{network[name].label}”.")


def histogram(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The bars' heights and edges, for values in ascending order."""
    low, high = float(values[0]), float(values[-1])
    if high - low < 1e9 and (values == values.round()).all():
        # Each bar spans as many whole numbers as the next, or the chart would look like a comb.
        width = math.ceil((high - low + 1) / _BARS)
        edges = low + width * np.arange((high - low) // width + 2)
    else:
        edges = np.linspace(low, high if high > low else low + 1, _BARS + 1)
    return np.histogram(values, edges, weights=weights)[0], edges
