"""What the Data view charts: a column's counts, and the model's beliefs to set beside them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

import pgmstudio as pgm
from pgmstudio.data import Reading
from pgmstudio.errors import StudioError
from pgmstudio.model import Findings, Network
from pgmstudio.model.findings import surviving
from pgmstudio.progress import Progress

from .chart import Share

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

    from .desk import Matched

MOST_BARS = 60


def frequencies(
    view: Matched,
    column: str,
    rows: NDArray[Any],
    network: Network,
    engine: Engine | None,
    given: Findings,
    progress: Progress,
) -> tuple[list[Share], str]:
    """The shares of a column's states in these rows, and a caption."""
    if (name := view.matching[column].node) is None:
        return [], "This column is no node's. Match it to one, to chart it against the model."
    if not (states := network[name].states):
        return [], "This column's node is continuous, so it has no states to count."
    codes, weights = _coded(view, column, rows)
    counts = np.bincount(codes[codes >= 0], weights[codes >= 0], len(states))
    if not (total := counts.sum()):
        return [], "None of the rows shown has a state in this column."
    caption = f"Of {total:,.10g} with a state"
    if others := weights[codes < 0].sum():
        caption += f"; {others:,.10g} more missing or unknown"
    given = surviving(given, network)
    try:
        beliefs = (engine or pgm.compile(network, progress=progress)).exact_query(given).vector(name).tolist()
        caption += ". Model: " + ("given the sample's findings." if given else "before any finding.")
    except StudioError as error:
        beliefs = [None] * len(states)
        caption += f". {error}"
    if len(states) > MOST_BARS:
        caption += f" Only the first {MOST_BARS} states are charted."
    shares = [Share(*each) for each in zip(states, (counts / total).tolist(), beliefs, strict=True)]
    return shares[:MOST_BARS], caption


def _coded(view: Matched, column: str, rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row's state, and how many cases it stands for: none if it is left out."""
    from pgmstudio.data.coding import Counts
    from pgmstudio.data.values import LEFT_OUT, Coder

    data, weights = view.data, np.ones(len(rows))
    dropping = {name for (name, _), meaning in data.choices.values.items() if meaning is Reading.LEAVE_OUT}
    codes = {}
    for each in view.matching.columns:
        if each.is_counts:
            weights *= np.nan_to_num(Counts(data, each.name)(data.cells(each.name))[rows])
        elif each.node and each.name in {column, *dropping}:
            codes[each.name] = Coder(view.network[each.node], data, each.name)(data.cells(each.name))[rows]
            weights *= codes[each.name] != LEFT_OUT
    return codes[column], weights
