"""Numbers as tables spell them. “1,234” is a number only if its neighbours show what the comma means."""

import re

import polars as pl

from pgmstudio.data.dataset import Dataset
from pgmstudio.data.gaps import DASHES, SENTINELS, Gaps, gaps_among
from pgmstudio.data.spelling import missing_marks
from pgmstudio.errors import UnclearValue

_OTHER = {".": ",", ",": "."}
#: The true minus sign, and the full-width signs and digits of East Asian keyboards.
_PLAIN = {"−": "-"} | {chr(ord(sign) + 0xFEE0): sign for sign in "+-.,0123456789"}
_SAMPLE_ROWS = 10_000
_UNIT_OF_HEADING = re.compile(r"[(\[]([^\d()\[\]][^()\[\]]*)[)\]]$")


def _either_way(mark: str) -> str:
    return rf"^[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$"


def _grouped(decimal: str) -> str:
    return rf"^[-+]?[1-9]\d{{0,2}}([{_OTHER[decimal]}' \u00a0\u202f]\d{{3}})+([{decimal}]\d*)?$"


def _tidy(column: pl.Series) -> pl.Series:
    return column.alias("").cast(pl.String).str.strip_chars().str.replace_many(_PLAIN)


def _decimal_marks(texts: pl.Series) -> set[str]:
    """The marks that some value can only be using for decimals."""
    return {
        mark
        for mark in _OTHER
        if (texts.str.contains(rf"^[-+]?\d*[{mark}]\d+$") & ~texts.str.contains(_either_way(mark))).any()
    }


class NumberReader:
    """Reads one column, in the same way whichever of its rows it is given."""

    def __init__(self, dataset: Dataset, column: str) -> None:
        self._doubtful: set[str] = set()
        self._unit = found[1] if (found := _UNIT_OF_HEADING.search(column)) else ""
        self._decimal = dataset.choices.decimal or "."
        if dataset.choices.decimal or dataset.cells(column).dtype.is_numeric():
            return
        texts = self._bare(dataset.cells(column).head(_SAMPLE_ROWS))
        plain = texts.filter(~texts.str.contains(_either_way(".,")))
        for mark, other in _OTHER.items():
            if (plain.str.contains(_grouped(mark)) & plain.str.contains(other, literal=True)).any():
                self._decimal = mark
                return
        marks = _decimal_marks(texts)
        if not marks and texts.str.contains(_either_way(".,")).any():
            others = dataset.frame.head(200).select(pl.selectors.string(include_categorical=True))
            marks = _decimal_marks(pl.concat([texts, *map(_tidy, others)]))
        self._decimal = "," if marks == {","} else "."
        self._doubtful = set(_OTHER) if len(marks) == 2 else {_OTHER[self._decimal]}

    def __call__(self, column: pl.Series) -> pl.Series:
        """Floats, with null for what is not a finite number or could be two."""
        if column.dtype.is_numeric():
            # By way of text, a 32-bit 0.7 stays 0.7 and does not slip below a cut point.
            numbers = (column.cast(pl.String) if column.dtype == pl.Float32 else column).cast(pl.Float64)
        else:
            texts = self._bare(column)
            text = pl.first()
            ungrouped = text.str.replace_all(rf"[^-+\d{self._decimal}]", "")
            spelt = pl.when(text.str.contains(_grouped(self._decimal))).then(ungrouped).otherwise(text)
            read = spelt.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
            numbers = texts.to_frame().select(read).to_series().set(self.in_doubt(texts), None)
        return numbers.set(~numbers.is_finite().fill_null(True), None)

    def _bare(self, column: pl.Series) -> pl.Series:
        """Under “Weight (kg)”, “5 kg” is 5. Few people type the ring of “°C”."""
        texts = _tidy(column)
        if self._unit.startswith("°"):
            return texts.str.replace(rf"(?i)(\d)\s*°?\s*{pl.escape_regex(self._unit[1:].strip())}$", "${1}")
        return texts.str.strip_suffix(self._unit).str.strip_chars_end() if self._unit else texts

    def in_doubt(self, texts: pl.Series) -> pl.Series:
        return texts.str.contains(_either_way("".join(self._doubtful) or "x")).fill_null(False)

    def doubt(self, text: str) -> str:
        """Why this is not read as a number, if it looks like one."""
        if not self.in_doubt(_tidy(pl.Series([text]))).item():
            return ""
        whole, part = text.strip().replace(",", ".").split(".")
        return (
            f"could mean {whole}{part} or {whole} and {int(part)} thousandths. Say which decimal mark the "
            "file uses, or save it without thousands separators."
        )


def gaps_of(dataset: Dataset, column: str) -> Gaps:
    """What a column's dashes and sentinels mean, going by the rows that are held."""
    if column not in dataset.known_gaps:
        cells = dataset.cells(column).drop_nulls()
        numbers = NumberReader(dataset, column)(cells)
        words = cells.filter(numbers.is_null()).unique(maintain_order=True).cast(pl.String)
        dataset.known_gaps[column] = gaps_among(words, numbers)
    return dataset.known_gaps[column]


def is_blank_dash(dataset: Dataset, column: str, text: str) -> bool:
    return text.strip() in DASHES and gaps_of(dataset, column).dash


def are_sentinels(dataset: Dataset, column: str, numbers: pl.Series) -> pl.Series:
    """Which of these numbers from a column plainly stand for no value."""
    suspect = numbers.is_in(SENTINELS).fill_null(False)
    return suspect & numbers.is_in(gaps_of(dataset, column).plain) if suspect.any() else suspect


def unread(dataset: Dataset, column: pl.Series, numbers: pl.Series) -> pl.Series:
    """Which cells hold something that is neither a number nor a mark for a missing value."""
    texts = column.cast(pl.String).str.strip_chars().str.to_lowercase()
    return numbers.is_null() & ~texts.is_in(list(missing_marks(dataset.choices))).fill_null(True)


def column_numbers(dataset: Dataset, column: str) -> pl.Series | None:
    """The held rows as floats, with null where a value is missing; or None if the column is not numeric."""
    cells = dataset.cells(column)
    if not (cells.dtype.is_numeric() or cells.dtype in (pl.String, pl.Categorical, pl.Enum)):
        return None
    choices = dataset.choices
    set_aside = [*choices.missing, *(value for name, value in choices.values if name == column)]
    if set_aside:
        cells = cells.set(cells.cast(pl.String).is_in(set_aside).fill_null(False), None)
    # Most columns show at once that they hold words, which spares polars some dozens of calls.
    first = {str(cell).strip().lower() for cell in cells.head(50).to_list() if cell is not None}
    first -= missing_marks(choices) | DASHES
    if not cells.dtype.is_numeric() and not all(re.search(r"\d", text) for text in first):
        return None
    read = NumberReader(dataset, column)
    for part in (cells.head(50), cells):
        numbers = read(part)
        gaps = part.filter(numbers.is_null()).drop_nulls().unique(maintain_order=True)
        strays = gaps.filter(unread(dataset, gaps, read(gaps))).cast(pl.String)
        if (dashed := strays.str.strip_chars().is_in(DASHES)).any() and gaps_of(dataset, column).dash:
            strays = strays.filter(~dashed)
        if len(strays):
            if read.in_doubt(_tidy(strays)).all():
                raise UnclearValue(f"In the column “{column}”, “{strays[0]}” {read.doubt(strays[0])}")
            return None
    return numbers.set(are_sentinels(dataset, column, numbers), None) if numbers.count() else None
