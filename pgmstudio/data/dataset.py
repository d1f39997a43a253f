"""A table of cases, with the user's decisions about it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from pgmstudio.data.choices import Choices
from pgmstudio.data.files import DataFile
from pgmstudio.data.gaps import Gaps
from pgmstudio.data.header import DOUBT
from pgmstudio.data.places import cells_of
from pgmstudio.errors import StudioError
from pgmstudio.progress import Progress, unwatched
from pgmstudio.storage.reading import PathLike

HELD_ROWS = 1_000_000
HELD_BYTES = 200 * 2**20
_PIECE_CELLS = 4_000_000
_BYTES_OF_A_STRING = 16


@dataclass(frozen=True, eq=False)
class Dataset:
    """`frame` has the rows that are held in memory, as the file has them; a text file's cells are text.

    `rest` is the file, if it has more rows than are held. `notes` say what reading it passed over, and
    `sheets` are a workbook's sheets that hold anything. `skips` has the number of rows above each empty row.
    """

    frame: pl.DataFrame
    name: str = ""
    choices: Choices = field(default_factory=Choices)
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    rest: DataFile | None = None
    path: Path | None = None
    skips: tuple[int, ...] = ()
    #: Why the header could as well be a case.
    doubt: str = ""
    #: What `numbers.gaps_of` has worked out so far, by column.
    known_gaps: dict[str, Gaps] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls, data: Data, name: str = "", *, sheet: str | None = None, progress: Progress = unwatched
    ) -> Dataset:
        if isinstance(data, Dataset):
            return replace(data, name=name) if name else data
        if isinstance(data, pl.DataFrame):
            return cls(data, name)
        if not isinstance(data, str | os.PathLike):
            raise StudioError(f"Give the cases as a polars DataFrame or a path, not {type(data).__name__}.")
        file = DataFile(Path(data), sheet)
        frame, whole = _first_rows(file, progress)
        return cls(
            frame,
            name or file.path.name,
            notes=tuple(note for subject, note in file.notes.items() if subject != DOUBT),
            sheets=tuple(file.sheets),
            rest=None if whole else file,
            path=file.path,
            skips=tuple(file.skips),
            doubt=file.notes.get(DOUBT, ""),
        )

    @property
    def truncated(self) -> bool:
        return self.rest is not None

    def cells(self, column: str) -> pl.Series:
        """The held cells of a column. Unlike `frame[column]`, they are safe to work on under any heading."""
        return cells_of(self.frame, column)

    def check_header(self) -> None:
        """Before headings become nodes. Headings that match the nodes of a model are beyond doubt."""
        if self.doubt:
            raise StudioError(f"{self.name}: {self.doubt}")

    def check_destination(self, path: Path) -> None:
        """Saving over the cases' own file would lose its titles, its other sheets and rows left out."""
        if self.path is not None and path.exists() and self.path.exists() and path.samefile(self.path):
            raise StudioError(f"{path.name} holds the cases. Save under another name.")

    def with_choices(self, choices: Choices) -> Dataset:
        return replace(self, choices=choices)

    def pieces(self) -> Iterator[tuple[pl.DataFrame, float]]:
        """All the rows, held or not, a run at a time and each with the fraction done."""
        if self.rest is not None:
            yield from self.rest.pieces()
            return
        height, step = self.frame.height, max(1000, _PIECE_CELLS // max(1, self.frame.width))
        for start in range(0, height, step):
            yield self.frame.slice(start, step), min(1, (start + step) / height)


Data = pl.DataFrame | Dataset | PathLike


def read_table(path: PathLike, *, sheet: str | None = None) -> pl.DataFrame:
    """Every row of a data file. Cells of text files and workbooks are text, so that “01” is not “1”."""
    return pl.concat([piece for piece, _ in DataFile(Path(path), sheet).pieces()])


def _first_rows(file: DataFile, progress: Progress) -> tuple[pl.DataFrame, bool]:
    """As many rows as may be held, and whether that is all of them."""
    held: list[pl.DataFrame] = []
    repetitive: list[int] = []
    rows = size = 0
    for piece, done in file.pieces():
        if piece.height and (rows >= HELD_ROWS or size >= HELD_BYTES):
            return pl.concat(held), False
        if not held and done < 1:
            # A category takes a quarter of the memory of a string.
            texts = [at for at, kind in enumerate(piece.dtypes) if kind == pl.String]
            repetitive = [at for at in texts if cells_of(piece, at).head(2000).n_unique() < 100]
        piece = piece.with_columns(pl.nth(repetitive).cast(pl.Categorical)).rechunk()
        held.append(piece)
        rows += piece.height
        size += int(piece.estimated_size()) + _BYTES_OF_A_STRING * piece.height * piece.dtypes.count(
            pl.String()
        )
        progress(min(1, max(done, rows / HELD_ROWS, size / HELD_BYTES)))
    return pl.concat(held), True
