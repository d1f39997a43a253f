"""The sequence on the page, as the user gave it. It is never part of the model."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from pgmstudio.analysis.sequences.text import observable, with_bare_values
from pgmstudio.data import Dataset, to_frame
from pgmstudio.data.places import cells_of
from pgmstudio.data.sequences import read_sequences, sequence_table
from pgmstudio.learning.sampling import sample
from pgmstudio.model import Network, Node
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.progress import Progress


def columns(net: Network) -> list[Node]:
    """Any node may be observed, but the usual ones come first."""
    usual = {node.name for node in observable(net)}
    return sorted(net.variables, key=lambda node: node.name not in usual)


@dataclass(frozen=True, eq=False)
class Steps:
    """`cells` has a row for each step and a column for each node that was observed, bad values included.

    Several sequences follow each other, from `starts`. `truth` has the hidden nodes of a sample.
    `source` is the data that it was read from, until it is edited.
    """

    cells: pl.DataFrame = field(default_factory=pl.DataFrame)
    starts: tuple[int, ...] = (0,)
    labels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    truth: pl.DataFrame = field(default_factory=pl.DataFrame)
    source: Dataset | None = None

    @classmethod
    def read(cls, net: Network, data: Dataset, progress: Progress) -> Steps:
        data = with_bare_values(net, sequence_table(net, data))
        found = read_sequences(net, data, progress=progress)
        frame = to_frame(net, found.observations)
        seen = [column.name for column in frame if column.count()] or [observable(net)[0].name]
        return cls(frame[seen], tuple(found.starts.tolist()), found.labels, found.notes, source=data)

    @classmethod
    def sampled(
        cls, net: Network, count: int, seed: int, hide: Sequence[str], blank: float, progress: Progress
    ) -> Steps:
        draw = partial(sample, net, count, seed=seed, progress=progress)
        whole = draw()
        # The same seed gives the same steps, so the hidden nodes' true path has no gaps.
        seen = draw(hide=hide, blank=blank) if blank else whole
        cells = {
            name: _as_measured(net, name, cells_of(seen, name)) for name in seen.columns if name not in hide
        }
        return cls(pl.DataFrame(cells), truth=whole[list(hide)])

    @cached_property
    def dataset(self) -> Dataset:
        if self.source is not None:
            return self.source
        frame = self.cells
        if self.labels:
            owners = np.repeat(np.arange(len(self.starts)), np.diff([*self.starts, len(self)]))
            frame = frame.with_columns(pl.Series("Subject ID", self.labels).gather(owners))
        return Dataset(frame, "The sequence")

    def __len__(self) -> int:
        return self.cells.height

    def text(self, name: str, row: int) -> str:
        value = self.cells[row, name] if row < len(self) and name in self.cells.columns else None
        return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)

    def with_texts(self, row: int, texts: Mapping[str, Sequence[str]]) -> Steps:
        """With these values of each node from a row onwards. The sequence grows to hold them."""
        height = max([len(self), *(row + len(values) for values in texts.values())])
        made = {
            n: cells_of(self.cells, n).extend_constant(None, height - len(self)) for n in self.cells.columns
        }
        for name, values in texts.items():
            old = made.get(name, pl.Series([None] * height)).cast(pl.String)
            new = pl.Series([value.strip() or None for value in values], dtype=pl.String)
            made[name] = pl.concat([old[:row], new, old[row + len(new) :]], rechunk=False)
        return replace(self, cells=pl.DataFrame(made), truth=pl.DataFrame(), source=None)

    def with_gaps(self, names: Sequence[str], first: int, last: int) -> Steps:
        """Emptying the last steps shortens the sequence."""
        kept = ~pl.int_range(pl.len()).is_between(first, last)
        cells = self.cells.with_columns(
            pl.when(kept).then(cells_of(self.cells, n)).alias(n) for n in names if n in self.cells
        )
        tail = cells[first:]
        if last + 1 >= len(self) and not any(column.count() for column in tail):
            cells = cells[:first]
        count = max(1, int(np.searchsorted(self.starts, cells.height)))
        return Steps(cells, self.starts[:count], self.labels[:count], self.notes, self.truth[: cells.height])

    def following(self, before: Network, now: Network) -> Steps:
        """The same findings, after nodes or states were renamed."""
        names = _new_names(before.names, now.names)
        if not names and not any(_new_names(n.states, now[n.name].states) for n in before if n.name in now):
            return self

        def follow(column: pl.Series) -> pl.Series:
            name = names.get(column.name, column.name)
            if column.name not in before or name not in now:
                return column
            if states := _new_names(before[column.name].states, now[name].states):
                column = column.alias("").cast(pl.String).replace(states)
            return column.alias(name)

        def followed(frame: pl.DataFrame) -> pl.DataFrame:
            # What was observed of a deleted node is kept for Undo, until another node takes its name.
            return pl.DataFrame([follow(column) for column in frame if column.name not in names.values()])

        return replace(self, cells=followed(self.cells), truth=followed(self.truth), source=None)


def _as_measured(net: Network, name: str, column: pl.Series) -> pl.Series:
    """Without the digits that lie far below a reading's noise. What a rule may depend on stays exact."""
    kinds = [each[name].distribution for each in (net, net.first_step)]
    noise = min(float(kind.variance.min()) if isinstance(kind, Gaussian) else 0 for kind in kinds) ** 0.5
    if not noise or net.children[name] or name in net.shadows:
        return column
    return column.round(max(0, 2 - math.floor(math.log10(noise))))


def _new_names(before: Sequence[str], now: Sequence[str]) -> dict[str, str]:
    pairs = zip(before, now, strict=True) if len(before) == len(now) else ()
    return {old: new for old, new in pairs if old != new and old not in now and new not in before}
