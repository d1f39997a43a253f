"""Sequences as books print them: a line for each variable, with its name and then a letter for each step."""

from dataclasses import replace

import polars as pl

from pgmstudio.data.dataset import Dataset
from pgmstudio.data.spelling import squeezed
from pgmstudio.model import Network
from pgmstudio.notation import quoted

_MOST_LINES = 100


def from_letters(net: Network, dataset: Dataset) -> Dataset:
    """The table with a row for each step, if it is such lines. Any other stays as it is.

    A line may be named in the plural. One that has none of its node's states is a caption, not a finding.
    """
    frame = dataset.frame
    if frame.width != 2 or frame.height > _MOST_LINES or frame.dtypes != [pl.String, pl.String]:
        return dataset
    nodes = {
        squeezed(text) + end: n for end in ("s", "") for n in net.variables for text in (n.label, n.name)
    }
    lines = {str(name): "".join((text or "").split()) for name, text in [frame.columns, *frame.rows()]}
    named = {name: nodes[squeezed(name)] for name in lines if squeezed(name) in nodes}
    observed = {
        name: node
        for name, node in named.items()
        if not {state.casefold() for state in node.states}.isdisjoint(lines[name].casefold())
    }
    even = len(lines) == frame.height + 1 and len({len(text) for text in lines.values()}) == 1
    if not (observed and even) or squeezed(frame.columns[1]) in nodes:
        return dataset
    captions = [name for name in named if name not in observed]
    headings = {name: node.name for name, node in observed.items()} | {n: f"{n} letters" for n in captions}
    notes = (
        f"The line “{name}” is not taken as findings: its letters ({quoted(sorted(set(lines[name])), 4)}) "
        f"are not states of “{named[name].label}”."
        for name in captions
    )
    if len({headings.get(name, name) for name in lines}) < len(lines):
        return dataset
    steps = pl.DataFrame({headings.get(name, name): list(text) for name, text in lines.items()})
    return replace(dataset, frame=steps, skips=(), notes=(*dataset.notes, *notes))
