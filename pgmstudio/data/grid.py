"""What text files and sheets have in common: rows and columns that hold no cases."""

import re
from math import isclose

import polars as pl

from pgmstudio.data.choices import Choices
from pgmstudio.data.places import cells_of
from pgmstudio.data.spelling import folded, missing_marks
from pgmstudio.notation import counted

#: Sentences by their subject, so that one which is brought up to date replaces the last.
Notes = dict[str, str]

NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
#: Text that a spreadsheet would run. Exports put an apostrophe before it, and reading takes one away.
FORMULA = r"'*[=+\-@\t\r]"

_GAPS = missing_marks(Choices())
_TOTAL = re.compile(r"(grand )?(totals?|sum):?")


def without_spare_columns(frame: pl.DataFrame, unnamed: list[str]) -> pl.DataFrame:
    """Trailing separators and margins make columns that have neither a name nor a value."""
    return frame.drop(name for name in unnamed if not frame[name].str.contains(r"\S").any())


def without_empty_rows(frame: pl.DataFrame, skips: list[int], before: int = 0) -> pl.DataFrame:
    """Empty text, unlike no text, stands for a case of which nothing is known.

    For each row that goes, `skips` gains the number of rows kept above it, counting from `before`.
    """
    if not frame.width or not cells_of(frame, 0).str.contains(r"^\s+$").fill_null(True).any():
        return frame
    kept = ~cells_of(frame.select(pl.all_horizontal(pl.all().str.contains(r"^\s+$").fill_null(True))), 0)
    skips += (before + kept.cum_sum().filter(~kept)).to_list()
    return frame.filter(kept)


def without_total_row(frame: pl.DataFrame, notes: Notes) -> pl.DataFrame:
    """A last row is no case if it begins with a word such as “Total”, and sums a column or counts rows."""
    last = [(at, cell) for at, cell in enumerate(frame.row(-1)) if cell] if frame.height > 2 else []
    if not last or not _TOTAL.fullmatch(folded(last[0][1])):
        return frame
    for at, _ in last[1:]:
        numbers = cells_of(frame, at).str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
        counts_rows = len(last) == 2 < frame.width and numbers[-1] == frame.height - 1
        if counts_rows or (numbers[-1] and isclose(numbers[:-1].sum(), numbers[-1], rel_tol=1e-3)):
            notes["total"] = f"Passed over the last row, “{last[0][1]}”, which adds up the others."
            return frame.head(-1)
    return frame


def kind_of_value(cell: str | None) -> str:
    """The same for all numbers and for all spellings of a word, and empty for a gap."""
    text = folded(cell or "")
    return "" if text in _GAPS else "0" if NUMBER.fullmatch(text) else text


def note_empty_rows(count: int, notes: Notes) -> None:
    if count:
        notes["empty"] = f"Passed over {counted(count, 'empty row')}."
