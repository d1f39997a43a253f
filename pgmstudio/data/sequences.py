"""From a table with a row for each step to sequences."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from pgmstudio.data.coding import observe_rows
from pgmstudio.data.columns import assign
from pgmstudio.data.dataset import Data, Dataset
from pgmstudio.data.letters import from_letters
from pgmstudio.data.matching import data_notes
from pgmstudio.data.places import cells_of
from pgmstudio.data.spelling import folded, squeezed
from pgmstudio.errors import StudioError, TooLarge, UnclearColumn, suggest
from pgmstudio.limits import MAX_TABLE_CELLS
from pgmstudio.model import Indexes, Network
from pgmstudio.model.observations import MISSING, Observations, Sequences
from pgmstudio.notation import quoted
from pgmstudio.progress import Progress, unwatched

SequenceData = Data | Mapping[str, Iterable[Any]] | Observations | Sequences

_INDIVIDUAL = re.compile(r"patient|subject|person|machine")
_OWNER = re.compile(rf"(seq|sequence|series|unit|run|trial|{_INDIVIDUAL.pattern})(id|no|number)?|id")
_STEP = re.compile(r"(time)?step(no|number)?")
_CLOCK = re.compile(r"t|time|second|minute|hour|day|week|month|year|cycle|visit")


def sequence_table(net: Network, data: Data | Mapping[str, Iterable[Any]]) -> Dataset:
    """The data with a row for each step, however they were laid out."""
    if not isinstance(data, Mapping):
        return from_letters(net, Dataset.of(data))
    columns = [_column(name, cells) for name, cells in data.items()]
    if len({len(column) for column in columns}) > 1:
        lengths = ", ".join(f"“{column.name}” has {len(column):,}" for column in columns)
        raise StudioError(f"Each list needs an entry for every step, with None for a gap: {lengths}.")
    return Dataset(pl.DataFrame(columns))


def read_sequences(
    net: Network, data: SequenceData, *, by: str | None = None, progress: Progress = unwatched
) -> Sequences:
    """Rows are steps, in order unless a column “Step” numbers them. A row that is left out becomes a gap.

    The column `by`, or else one with a heading such as “Sequence” or “Patient”, tells sequences apart.
    """
    if isinstance(data, Sequences | Observations):
        found = data if isinstance(data, Sequences) else Sequences.single(data)
    else:
        found = _from_table(net, sequence_table(net, data), by, progress)
    if not len(found):
        raise StudioError("The sequence has no steps.")
    if found.observations.weights is not None:
        raise UnclearColumn(
            "A row of a sequence is one step, so counts have no meaning. Ignore their column."
        )
    return found


def _column(name: str, cells: Iterable[Any]) -> pl.Series:
    if isinstance(cells, pl.Series) or (isinstance(cells, np.ndarray) and cells.dtype != object):
        return pl.Series(name, cells)
    if not isinstance(cells, Iterable):
        raise StudioError(f"“{name}” needs a list, with an entry for each step.")
    return pl.Series(name, [None if cell is None or cell != cell else str(cell) for cell in cells], pl.String)


def _from_table(net: Network, dataset: Dataset, by: str | None, progress: Progress) -> Sequences:
    if not dataset.frame.height:
        raise StudioError("The sequence has no steps.")
    taken = {*assign(net, dataset).nodes, *dataset.choices.columns}
    spare = [name for name in dataset.frame.columns if name not in taken]
    by = _owner_column(dataset, spare, by)
    step = next((name for name in spare if _STEP.fullmatch(squeezed(name))), None)
    clocks = [name for name in spare if _CLOCK.fullmatch(squeezed(name)) and step is None and name != by]
    if step is None and not clocks:
        _check_empty_rows(dataset, by)
    observations, rows = observe_rows(net, dataset, progress)
    for shadow in net.shadows.values():
        # A column that repeats the step before says nothing new.
        observations.codes[net.names.index(shadow)] = MISSING
    guides = [name for name in (by, step) if name is not None]
    others = [name for name in dataset.frame.columns if name not in guides or name in taken]
    notes = data_notes(net, replace(dataset, frame=dataset.frame[others]))
    if not (guides or clocks) and (not len(rows) or rows[-1] + 1 == len(rows) >= dataset.frame.height):
        return replace(Sequences.single(observations), notes=tuple(notes))

    frame = pl.concat(piece[[*guides, *clocks] or piece.columns[:1]] for piece, _ in dataset.pieces())
    labels, owners = _owners(frame, by) if by is not None else ((), np.zeros(frame.height, np.intp))
    places, bounds = _places(owners, None if step is None else frame[step], MAX_TABLE_CELLS // len(net))
    if by is not None:
        notes.append(f"The column “{by}” tells the sequences apart: there are {len(labels):,}.")
    notes += [
        f"“{name}” does not rise evenly, but each row was taken as the next step. "
        "To place the rows, number them in a column “Step”."
        for name in clocks
        if _uneven(frame[name], owners)
    ]
    steps = replace(observations.spaced(places[rows], bounds[-1]), weights=observations.weights)
    return Sequences(steps, bounds, labels, tuple(notes))


def _check_empty_rows(dataset: Dataset, by: str | None) -> None:
    """Within a sequence, an empty row may be a gap, a break or spacing."""
    frame = dataset.frame
    if not (inner := [row for row in dataset.skips if 0 < row < frame.height]):
        return
    owners = np.zeros(frame.height) if by is None else _owners(frame, by)[1]
    for row in inner:
        if owners[row - 1] == owners[row]:
            raise StudioError(
                f"{dataset.name}: The empty row after row {row:,} of the steps could be a gap or spacing. "
                "Write ? in it for a gap, or else delete it. A column “Step” would settle it too."
            )


def _owner_column(dataset: Dataset, spare: list[str], by: str | None) -> str | None:
    frame = dataset.frame
    if by is not None:
        if by not in frame.columns:
            raise StudioError(f"There is no column “{by}”.{suggest(by, frame.columns)}")
        return by
    # A column that never repeats only numbers the rows, unless its heading says that they are individuals.
    most = {name: frame.height - (not _INDIVIDUAL.match(squeezed(name))) for name in spare}
    found = [n for n in spare if _OWNER.fullmatch(squeezed(n)) and 1 < frame[n].n_unique() <= most[n]]
    if len(found) > 1:
        raise UnclearColumn(
            f"Any of the columns {quoted(found)} could tell sequences apart. Ignore all but one."
        )
    return found[0] if found else None


def _owners(frame: pl.DataFrame, by: str) -> tuple[tuple[str, ...], Indexes]:
    """The sequences' names as they first appear, and each row's sequence. An empty cell repeats the last."""
    names = cells_of(frame, by).cast(pl.String).str.strip_chars()
    names = names.replace("", None).fill_null(strategy="forward")
    if names.has_nulls():
        raise StudioError(f"The column “{by}” does not say which sequence the first row belongs to.")
    spellings = names.unique(maintain_order=True)
    found: dict[str, tuple[int, str]] = {}
    owners = np.array([found.setdefault(folded(text), (len(found), text))[0] for text in spellings], np.intp)
    places = names.cast(pl.Enum(spellings)).to_physical().to_numpy()
    return tuple(text for _, text in found.values()), owners[places]


def _numbers(cells: pl.Series) -> np.ndarray:
    return cells.cast(pl.String).str.strip_chars().cast(pl.Float64, strict=False).to_numpy()


def _places(owners: Indexes, steps: pl.Series | None, most: int) -> tuple[Indexes, Indexes]:
    """Each row's place among all steps, and the sequences' bounds. Each begins at its lowest number."""
    numbers = np.arange(len(owners)) if steps is None else _numbers(steps)
    if steps is not None and (bad := ~(np.abs(numbers) < 2**53) | (numbers != np.round(numbers))).any():
        raise StudioError(f"The column “{steps.name}” needs a whole number in row {bad.argmax() + 1:,}.")
    order = np.lexsort((numbers, owners))
    begins = np.diff(owners[order], prepend=-1) > 0
    strides = np.where(begins | (steps is None), 1, np.diff(numbers[order], prepend=0))
    if steps is not None and not strides.all():
        raise StudioError(
            f"The column “{steps.name}” has step {numbers[order[strides.argmin()]]:.0f} twice. "
            "If there are several sequences, name them in a column “Sequence”."
        )
    if steps is not None and strides.sum() > max(most, len(owners)):
        raise TooLarge(f"The column “{steps.name}” spans {strides.sum():,.0f} steps; the limit is {most:,}.")
    reached = np.cumsum(strides).astype(np.intp) - 1
    places = np.empty_like(reached)
    places[order] = reached
    return places, np.append(reached[begins], reached[-1] + 1)


def _uneven(cells: pl.Series, owners: Indexes) -> bool:
    order = np.argsort(owners, kind="stable")
    rises = np.diff(_numbers(cells)[order])[np.diff(owners[order]) == 0]
    rises = rises[np.isfinite(rises)]
    return bool(len(rises)) and not (rises[0] > 0 and np.allclose(rises, rises[0], rtol=0.05))
