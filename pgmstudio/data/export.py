"""Writing a table so that spreadsheets run nothing in it, and so that it reads back the same."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from pgmstudio.data.grid import FORMULA
from pgmstudio.data.kinds import DATA_FORMATS
from pgmstudio.data.places import category_places
from pgmstudio.data.workbook import EMPTY_TEXT
from pgmstudio.errors import FileError, TooLarge
from pgmstudio.progress import Progress, unwatched
from pgmstudio.storage.atomic import atomic_write
from pgmstudio.storage.reading import PathLike

XLSX_ROWS = 2**20 - 1
XLSX_COLUMNS = 2**14
_STEP_CELLS = 1_000_000
_CELL_LETTERS = 2**15 - 1
_SHEET = "xl/worksheets/sheet1.xml"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(9), *range(11, 32), 0xFFFE, 0xFFFF)
}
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


def _guarded_column(column: pl.Series) -> pl.Series:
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
    blank = frame.select(pl.all_horizontal(pl.all().is_null())).to_series()
    return frame.with_columns(frame.to_series().cast(pl.String).set(blank, mark)) if blank.any() else frame


def _runs(frame: pl.DataFrame, progress: Progress) -> Iterator[pl.DataFrame]:
    step = max(1000, _STEP_CELLS // max(1, frame.width))
    for start in range(0, frame.height, step):
        progress(start / frame.height)
        yield frame.slice(start, step)


def _write_text(frame: pl.DataFrame, file: BinaryIO, separator: str, progress: Progress) -> None:
    names = [
        name if re.fullmatch(r"\w[\w .()-]*", name) else '"' + _guarded(name).replace('"', '""') + '"'
        for name in frame.columns
    ]
    file.write((separator.join(names) + "\n").encode())
    for piece in _runs(pl.DataFrame([_guarded_column(column) for column in frame]), progress):
        # A lone column has no separator to show which one is meant.
        text = _with_blank_rows_marked(piece, "").write_csv(
            include_header=False,
            separator=separator,
            quote_style="non_numeric" if frame.width == 1 else "necessary",
        )
        file.write(text.encode())


def _write_workbook(frame: pl.DataFrame, file: BinaryIO, progress: Progress) -> None:
    """XlsxWriter makes all but the cases' rows. It spends a call on each cell, which takes minutes."""
    from xlsxwriter import Workbook
    from xlsxwriter.utility import xl_range

    with Workbook(shell := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Cases")
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for at, name in enumerate(frame.columns):
            sheet.set_column(at, at, min(40, max(10, len(name) + 2)))
            sheet.write_string(0, at, name, bold)
    with ZipFile(shell) as parts, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as whole:
        for name in parts.namelist():
            if name != _SHEET:
                whole.writestr(name, parts.read(name))
        extent = f'<dimension ref="{xl_range(0, 0, frame.height, max(frame.width - 1, 0))}"'
        xml = re.sub('<dimension ref="[^"]*"', extent, parts.read(_SHEET).decode())
        head, end, tail = xml.partition("</sheetData>")
        with whole.open(_SHEET, "w", force_zip64=frame.height * frame.width > _STEP_CELLS) as rows:
            rows.write(head.encode())
            for run in _runs(frame, progress):
                piece = _with_blank_rows_marked(run.fill_nan(None), EMPTY_TEXT)
                cells = pl.DataFrame([_sheet_cells(each).alias(str(at)) for at, each in enumerate(piece)])
                lines = cells.select(pl.concat_str(pl.lit("<row>"), pl.all(), pl.lit("</row>")))
                lines.write_csv(text := BytesIO(), include_header=False, quote_style="never")
                rows.write(text.getbuffer())
            rows.write((end + tail).encode())


def _sheet_cells(column: pl.Series) -> pl.Series:
    """As ECMA-376 spells them. Text is inline, so it is never taken for a formula."""
    if column.dtype.is_nested() or not column.count():
        column = pl.Series(
            [None if each is None else str(each) for each in column.to_list()], dtype=pl.String
        )
    if column.dtype == pl.Boolean:
        return ('<c t="b"><v>' + column.cast(pl.Int8).cast(pl.String) + "</v></c>").fill_null("<c/>")
    texts = column.cast(pl.String)
    if column.dtype.is_numeric():
        cells = ("<c><v>" + texts + "</v></c>").fill_null("<c/>")
        return cells.set(texts.str.ends_with("inf").fill_null(False), '<c t="e"><v>#DIV/0!</v></c>')
    distinct = texts.drop_nulls().unique()
    if (distinct.str.len_chars() > _CELL_LETTERS).any():
        raise TooLarge(f"The column “{column.name}” has more text than a cell holds. Save it as CSV.")
    escaped = distinct.str.replace_all("_(x[0-9a-fA-F]{4}_)", "_x005F_${1}").str.replace_many(_ESCAPES)
    spelt = '<c t="inlineStr"><is><t>' + escaped + "</t></is></c>"
    spelt = spelt.str.replace(r"<t>(\s|[^<]*\s<)", '<t xml:space="preserve">${1}')
    return texts.replace_strict(distinct, spelt, default="<c/>", return_dtype=pl.String)
