"""Writing a table so that spreadsheets run nothing in it, and so that it reads back the same."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl

from pgmstudio.data.grid import FORMULA
from pgmstudio.data.kinds import DATA_FORMATS
from pgmstudio.data.places import category_places, cells_of
from pgmstudio.data.workbook import EMPTY_TEXT
from pgmstudio.errors import FileError, TooLarge
from pgmstudio.progress import Progress, unwatched
from pgmstudio.storage.atomic import atomic_write
from pgmstudio.storage.reading import PathLike

XLSX_ROWS = 2**20 - 1
XLSX_COLUMNS = 2**14
#: The cells between two reports of progress. A workbook is much slower to write.
_TEXT_STEP, _SHEET_STEP = 1_000_000, 200_000
_CELL_LETTERS = 2**15 - 1
# A number with a sign is no formula.
_NEEDS_GUARD = re.compile(rf"(?![-+]\d+(\.\d+)?\Z){FORMULA}")


def write_table(frame: pl.DataFrame, path: PathLike, progress: Progress = unwatched) -> None:
    """The extension chooses the format. The old file stays until the new one is whole."""
    suffix = Path(path).suffix.lower()
    check_export(path, *frame.shape)
    with atomic_write(path) as file:
        try:
            if suffix == ".parquet":
                frame.write_parquet(file)
            elif suffix == ".xlsx":
                _write_workbook(frame, file, progress)
            else:
                _write_text(frame, file, "," if suffix == ".csv" else "\t", progress)
        except pl.exceptions.PolarsError as error:
            raise FileError(f"{path}: Could not be saved. {str(error).splitlines()[0]}") from None
        progress(1)


def check_export(path: PathLike, rows: int = 0, columns: int = 0) -> None:
    """Refuse a file that could not be written, before the work of making its rows."""
    suffix = Path(path).suffix.lower()
    writable = [each for kind in DATA_FORMATS.values() if kind.writable for each in kind.extensions]
    if suffix not in writable:
        raise FileError(f"{path}: End the name in one of {', '.join(writable)}.")
    if suffix == ".xlsx" and (rows > XLSX_ROWS or columns > XLSX_COLUMNS):
        raise TooLarge(
            f"{path}: A sheet holds {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns, and this table has "
            f"{rows:,} and {columns:,}. Save it as CSV or Parquet."
        )


def _guarded(text: str) -> str:
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def _each_column(frame: pl.DataFrame, change: Callable[[pl.Series, str], pl.Series]) -> pl.DataFrame:
    return pl.DataFrame({name: change(cells_of(frame, name), name) for name in frame.columns})


def _guarded_column(column: pl.Series, _: str) -> pl.Series:
    if isinstance(column.dtype, pl.Enum):
        texts = column.dtype.categories.to_list()
    elif column.dtype == pl.Categorical:
        texts = category_places(column)[0]
    elif column.dtype == pl.String:
        texts = column.filter(column.str.contains(f"^{FORMULA}")).unique().to_list()
    else:
        return column
    guards = {text: _guarded(text) for text in texts if _NEEDS_GUARD.match(text)}
    return column.cast(pl.String).replace(guards) if guards else column


def _with_blank_rows_marked(frame: pl.DataFrame, mark: str) -> pl.DataFrame:
    """A case of which nothing is known must not look like an empty line."""
    if not frame.width or not all(column.has_nulls() for column in frame):
        return frame
    blank = cells_of(frame.select(pl.all_horizontal(pl.all().is_null())), 0)
    if not blank.any():
        return frame
    return frame.with_columns(cells_of(frame, 0).cast(pl.String).set(blank, mark).alias(frame.columns[0]))


def _runs(frame: pl.DataFrame, cells: int, progress: Progress) -> Iterator[pl.DataFrame]:
    step = max(1000, cells // max(1, frame.width))
    for start in range(0, frame.height, step):
        progress(start / frame.height)
        yield frame.slice(start, step)


def _write_text(frame: pl.DataFrame, file: BinaryIO, separator: str, progress: Progress) -> None:
    names = [
        name if re.fullmatch(r"\w[\w .()-]*", name) else '"' + _guarded(name).replace('"', '""') + '"'
        for name in frame.columns
    ]
    file.write((separator.join(names) + "\n").encode())
    for piece in _runs(_each_column(frame, _guarded_column), _TEXT_STEP, progress):
        # A lone column has no separator to show which one is meant.
        text = _with_blank_rows_marked(piece, "").write_csv(
            include_header=False,
            separator=separator,
            quote_style="non_numeric" if frame.width == 1 else "necessary",
        )
        file.write(text.encode())


def _write_workbook(frame: pl.DataFrame, file: BinaryIO, progress: Progress) -> None:
    from rustpy_xlsxwriter import write_worksheet

    # Given a whole frame, the library holds the interpreter until it is done. Rows let the window go on.
    pieces = (
        _with_blank_rows_marked(_each_column(run, _sheet_cells), EMPTY_TEXT)
        for run in _runs(frame, _SHEET_STEP, progress)
    )
    rows = (row for piece in pieces for row in piece.iter_rows(named=True))
    widths = [min(40.0, max(10, len(name) + 2)) for name in frame.columns]
    records = rows if frame.height else frame
    # A sheet has no infinite number, and an empty cell would say “not known”, so it is written as text.
    write_worksheet(
        records, file, "Cases", freeze_row=1, bold_headers=True, column_widths=widths, inf_value="inf"
    )


def _sheet_cells(cells: pl.Series, heading: str) -> pl.Series:
    """Numbers, truths and text. The library stores text as text, whatever it looks like."""
    if cells.dtype.is_nested():
        cells = pl.Series([None if each is None else str(each) for each in cells.to_list()], dtype=pl.String)
    if cells.dtype == pl.Boolean:
        return cells
    texts = cells.cast(pl.String)
    if cells.dtype.is_numeric():
        # By way of text, a 32-bit 0.7 stays 0.7.
        return texts.cast(pl.Float64).fill_nan(None)
    if (texts.str.len_chars() > _CELL_LETTERS).any():
        raise TooLarge(f"The column “{heading}” has more text than a cell holds. Save it as CSV.")
    return texts
