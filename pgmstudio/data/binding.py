"""Binding a plate to the rows of a table."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from pgmstudio.data.columns import assign
from pgmstudio.data.dataset import Data, Dataset
from pgmstudio.data.matching import gap_notes, left_out
from pgmstudio.data.numbers import NumberReader
from pgmstudio.data.spelling import folded
from pgmstudio.data.values import UNKNOWN, Coder, is_plain
from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.limits import MAX_PLATE_ITEMS
from pgmstudio.model import Network, Node
from pgmstudio.model.edits.plates import replace_plate
from pgmstudio.model.intervals import locate
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.plates import Cell, Column, Plate
from pgmstudio.notation import quoted


def bind(
    net: Network,
    plate: str,
    data: Data,
    *,
    findings: Mapping[str, str] | None = None,
    spreads: Mapping[str, str] | None = None,
    labels: str | None = None,
    weights: str | None = None,
    keep_rows: bool = False,
) -> Network:
    """The network with an item in the plate for each row. `findings` and `spreads` give columns by node.

    If no column is named, the plate keeps the headings that it has or, with none, nodes take the columns
    that match them. The rows are saved with the model only with `keep_rows`.
    """
    old, dataset = net.plate(plate), Dataset.of(data)
    if dataset.truncated or dataset.frame.height > MAX_PLATE_ITEMS:
        raise TooLarge(f"A plate takes at most {MAX_PLATE_ITEMS:,} rows, all held in memory.")
    matched = assign(net, dataset)
    if matched.counts:
        raise StudioError(f"A plate needs a row for each item, but “{matched.counts}” counts cases.")
    if findings is None and spreads is None and labels is None and weights is None:
        findings = {name: column.heading for name, column in old.findings.items()}
        spreads = {name: column.heading for name, column in old.spreads.items()}
        labels, weights = (column.heading if column else None for column in (old.labels, old.weights))
        if not old.columns:
            findings = {name: heading for heading, name in matched.nodes.items() if name in old.nodes}
    seen = {name: _heading(dataset, heading) for name, heading in (findings or {}).items()}
    kept = ~left_out(net, dataset, {**matched.nodes, **{heading: name for name, heading in seen.items()}})
    if not kept.any():
        raise StudioError("There are no rows to bind.")

    def read(node: Node, heading: str) -> Column:
        heading = _heading(dataset, heading)
        return Column(heading, _cells(node, dataset, heading, dataset.cells(heading).filter(kept)))

    def constants(what: str, heading: str) -> Column:
        return read(Node(what, (), (), Gaussian.of()), heading)

    def texts(heading: str) -> Column:
        return Column(heading, tuple(dataset.cells(heading).filter(kept).cast(pl.String)))

    bound = Plate(
        old.name,
        old.nodes,
        int(kept.sum()),
        {name: read(net[name], heading) for name, heading in seen.items()},
        {name: constants("a standard error", heading) for name, heading in (spreads or {}).items()},
        texts(_heading(dataset, labels)) if labels else None,
        constants("a weight", weights) if weights else None,
        keep_rows,
    )
    return replace_plate(net, plate, bound)


def binding_notes(bound: Network, plate: str, dataset: Dataset) -> list[str]:
    """Numbers among a bound plate's findings that were read as missing, or may need to be."""
    nodes = {column.heading: name for name, column in bound.plate(plate).findings.items()}
    return list(gap_notes(bound, dataset, nodes))


def _heading(dataset: Dataset, wanted: str) -> str:
    headings = [column.name for column in dataset.frame if is_plain(column)]
    alike = [wanted] if wanted in headings else [each for each in headings if folded(each) == folded(wanted)]
    if len(alike) != 1:
        raise StudioError(f"There is no column “{wanted}”. The columns are {quoted(headings)}.")
    return alike[0]


def _cells(node: Node, dataset: Dataset, heading: str, cells: pl.Series) -> tuple[Cell, ...]:
    coder = Coder(node, dataset, heading)
    codes = coder(cells)
    if (codes == UNKNOWN).any():
        text = cells.cast(pl.String)[int(np.argmax(codes == UNKNOWN))]
        raise StudioError(f"In the column “{heading}”, “{text[:80]}” {coder.complaint(text)}")
    if node.continuous:
        return tuple(pl.Series(coder.values(cells, codes)).fill_nan(None))
    found = np.array([*node.states, None], object)[np.maximum(codes, -1)]
    if node.intervals:
        # A measurement is kept as a number, so that it finds its state again when the cut points move.
        numbers = NumberReader(dataset, heading)(cells).to_numpy()
        measured = (codes >= 0) & (locate(node, numbers) == codes)
        found[measured] = numbers[measured]
    return tuple(found)
