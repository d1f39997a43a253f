"""One sheet of a spreadsheet. Formulas are never run: their stored results are read."""

import polars as pl

from pgmstudio.data import grid
from pgmstudio.data.header import HEAD_ROWS, find_header
from pgmstudio.data.places import cells_of
from pgmstudio.data.repeats import without_repeated_header
from pgmstudio.errors import FileError

#: What a spreadsheet takes for empty text. It keeps the row of a case of which nothing is known.
EMPTY_TEXT = "'"


def read(
    content: bytes, sheet: str | None, notes: grid.Notes, skips: list[int]
) -> tuple[pl.DataFrame, list[str]]:
    """The sheet of this name, or else the largest; and the names of all that hold anything."""
    import fastexcel

    try:
        book = fastexcel.read_excel(content)
        sheets = {
            name: book.load_sheet(name, header_row=None, dtypes="string")
            for name in book.sheet_names
            if sheet in (None, name)
        }
        sizes = {name: each.height * each.width for name, each in sheets.items() if each.height}
        if not sizes:
            named = f"It has no sheet “{sheet}” with cases. Its sheets are {', '.join(book.sheet_names)}."
            raise FileError("The workbook is empty." if sheet is None else named)
        chosen = max(sizes, key=lambda name: (sheets[name].visible == "visible", sizes[name]))
        cells = sheets[chosen].to_polars()
    except fastexcel.FastExcelError:
        raise FileError("The file is not a workbook, or it is damaged or has a password.") from None
    if others := [f"“{name}”" for name in sizes if name != chosen]:
        notes["sheets"] = f"Read only the sheet “{chosen}”, and not {', '.join(others)}."
    cells = cells.with_columns(pl.all().replace("", None))
    header = find_header(cells.head(HEAD_ROWS).fill_null("").rows(), notes)
    body = cells.slice(header.end)
    body.columns = header.columns
    rows = grid.without_empty_rows(without_repeated_header(body, header, notes), skips)
    grid.note_empty_rows(len(skips), notes)
    rows = grid.without_total_row(rows, notes)
    rows = grid.without_spare_columns(rows, header.unnamed).with_columns(pl.all().replace(EMPTY_TEXT, None))
    rows = rows.with_columns(_without_midnights(cells_of(rows, name)).alias(name) for name in rows.columns)
    return rows, list(sizes) if sheet is None else book.sheet_names


def _without_midnights(cells: pl.Series) -> pl.Series:
    """A sheet keeps a date as its first moment."""
    dated = cells.head(HEAD_ROWS).str.contains(r"^\d{4}-\d\d-\d\d 00:00:00$").any()
    if dated and not cells.str.contains(r":\d?[1-9]|[1-9]\d?:").any():
        return cells.str.strip_suffix(" 00:00:00")
    return cells
