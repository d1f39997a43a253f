"""Which value is which state."""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cached_property

import numpy as np
import polars as pl

from pgmstudio.data.choices import Reading
from pgmstudio.data.dataset import Dataset
from pgmstudio.data.gaps import SENTINELS
from pgmstudio.data.numbers import NumberReader, are_sentinels, gaps_of, is_blank_dash
from pgmstudio.data.places import category_places, enum_places, text_places
from pgmstudio.data.spelling import folded, missing_marks, truth_among, unpunctuated
from pgmstudio.errors import UnclearColumn
from pgmstudio.model import Floats, Node
from pgmstudio.model.intervals import locate
from pgmstudio.model.kinds.linear import LARGEST_VALUE
from pgmstudio.model.observations import MISSING, Codes
from pgmstudio.notation import quoted

UNKNOWN = -2
LEFT_OUT = -3
#: The code of any number for a continuous node.
MEASURED = 0
READINGS = {MISSING: Reading.MISSING, UNKNOWN: Reading.UNKNOWN, LEFT_OUT: Reading.LEAVE_OUT}

_CODES = {reading: code for code, reading in READINGS.items()}
_USUAL_GAPS = ("?", "*", "NA", "N/A")
#: So many texts are sooner looked up than read as numbers.
_FEW = 20


def is_plain(cells: pl.Series) -> bool:
    """Whether the cells can be told as text, which lists and bytes cannot."""
    return not (cells.dtype.is_nested() or isinstance(cells.dtype, pl.Binary | pl.Object))


def _exact_number(text: str) -> Decimal | None:
    with suppress(InvalidOperation):
        if "_" not in text and (number := Decimal(text)).is_finite():
            return number
    return None


class Coder:
    """Turns one column's cells into a node's state numbers, or `MISSING`, `UNKNOWN` or `LEFT_OUT`."""

    def __init__(self, node: Node, dataset: Dataset, column: str) -> None:
        cells = dataset.cells(column)
        if not is_plain(cells):
            raise UnclearColumn(f"The column “{column}” holds neither text nor numbers. Ignore it.")
        self.node, self.column, self._dataset = node, column, dataset
        self._marks = missing_marks(dataset.choices)
        self._states = {state: index for index, state in enumerate(node.states)}
        self._chosen = {
            value: _CODES[meaning] if isinstance(meaning, Reading) else self._states.get(meaning, UNKNOWN)
            for (name, value), meaning in dataset.choices.values.items()
            if name == column
        }
        self._known = {**self._states, **self._chosen}
        self._loosely_chosen = {text.strip(): code for text, code in self._chosen.items()}
        self._indexes: dict[Callable[[str], object], dict[object, int]] = {}
        self._met = list(node.states)

    def ready_made(self, cells: pl.Series) -> Codes | None:
        """The cells' own numbers, if they are an Enum of just the node's states."""
        kind = cells.dtype
        if self._chosen or not isinstance(kind, pl.Enum) or kind.categories.to_list() != list(self._states):
            return None
        return enum_places(cells, len(self._states))

    def to_the_letter(self) -> pl.Expr | None:
        """Codes for exact names of states and marks of a gap, and `UNKNOWN` for what needs close reading."""
        cells = self._dataset.cells(self.column)
        if self._chosen or not 0 < len(self._states) <= 120 or cells.dtype != pl.String:
            return None
        text = pl.nth(self._dataset.frame.get_column_index(self.column))
        gaps = [mark for mark in _USUAL_GAPS if self._by_spelling(mark) == MISSING]
        place = text.cast(pl.Enum([*self._states, *gaps]), strict=False).to_physical()
        code = place.cast(pl.Int8).fill_null(text.is_null().cast(pl.Int8) + UNKNOWN).cast(pl.Int8)
        return pl.when(code < len(self._states)).then(code).otherwise(MISSING).cast(pl.Int8)

    def __call__(self, cells: pl.Series) -> Codes:
        few = cells.dtype in (pl.Enum, pl.Categorical) or (cells.dtype == pl.String and len(cells) <= _FEW)
        if self.node.continuous or (self.node.intervals and not few):
            return self._measured(cells)
        return self._named(cells)

    def values(self, cells: pl.Series, codes: Codes) -> Floats:
        """A continuous node's numbers, given the cells' codes, with NaN where there is none."""
        return np.where(codes == MEASURED, self._numbers(cells).to_numpy(), np.nan)

    def complaint(self, text: str) -> str:
        """The rest of a sentence about an unknown value, with the fix."""
        if doubt := self._numbers.doubt(text):
            return doubt
        if self.node.continuous:
            return (
                f"is not a number that “{self.node.name}” can take. Correct it, read it as missing "
                "or leave its rows out."
            )
        measured = self.node.intervals and self._numbers(pl.Series([text])).count()
        return (
            f"is {'outside the intervals' if measured else 'not a state'} of “{self.node.name}” "
            f"({quoted(self.node.states, 8)}). Choose its state, read it as missing "
            "or leave its rows out."
        )

    @cached_property
    def _numbers(self) -> NumberReader:
        return NumberReader(self._dataset, self.column)

    @cached_property
    def _truth(self) -> Callable[[str], bool | None]:
        return truth_among(self.node.states)

    def _named(self, cells: pl.Series) -> Codes:
        if isinstance(cells.dtype, pl.Enum):
            texts = cells.dtype.categories.to_list()
            places = enum_places(cells, len(texts))
        elif cells.dtype == pl.Categorical:
            texts, places = category_places(cells)
        else:
            texts = self._met
            places = text_places(cells, texts)
        self._learn([text for text in texts if text not in self._known])
        # A null's place is -1, which is the last entry.
        table = [*(self._known[text] for text in texts), MISSING]
        codes: Codes = np.array(table, np.int8 if len(self._states) < 128 else np.int32)
        return codes.take(places)

    def _measured(self, cells: pl.Series) -> Codes:
        """Measurements seldom repeat, so they are placed all at once and not looked up."""
        numbers = self._numbers(cells)
        codes = self._placed(numbers.fill_null(0).to_numpy())
        named = numbers.is_null() | are_sentinels(self._dataset, self.column, numbers)
        special = pl.Series([*self._states, *self._chosen, *self._dataset.choices.missing])
        named |= numbers.is_in(self._numbers(special).drop_nulls().implode()).fill_null(False)
        if named.any():
            codes[named.to_numpy()] = self._named(cells.filter(named))
        return codes

    def _placed(self, numbers: Floats) -> Codes:
        if self.node.continuous:
            return np.where(np.abs(numbers) <= LARGEST_VALUE, MEASURED, UNKNOWN).astype(np.int32)
        codes = locate(self.node, numbers)
        return np.where(codes < 0, UNKNOWN, codes).astype(np.int32)

    def _learn(self, texts: list[str]) -> None:
        spelt = {text: self._by_spelling(text) for text in texts}
        self._known.update({text: code for text, code in spelt.items() if code is not None})
        if rest := [text for text, code in spelt.items() if code is None]:
            for text, number in zip(rest, self._numbers(pl.Series(rest)), strict=True):
                self._known[text] = UNKNOWN if number is None else self._by_number(text, number)

    def _by_spelling(self, text: str) -> int | None:
        if text.strip() in self._loosely_chosen:
            return self._loosely_chosen[text.strip()]
        for key in (str.strip, folded, unpunctuated, self._truth):
            if (code := self._index(key).get(key(text))) is not None:
                return code
        if self._marks & {folded(text), unpunctuated(text)} or is_blank_dash(
            self._dataset, self.column, text
        ):
            return MISSING
        # Netica's case files may give a state by its number, counted from 0.
        if self._dataset.name.lower().removesuffix(".gz").endswith(".cas") and text.startswith("#"):
            return {f"#{code}": code for code in self._states.values()}.get(text)
        return None

    def _by_number(self, text: str, number: float) -> int:
        # Long codes differ in digits that a float does not keep.
        exact = Decimal(repr(number)) if abs(number) < 1e15 else _exact_number(text)
        for value, code in self._chosen.items():
            if (
                exact is not None
                and _exact_number(value) == exact
                and exact not in self._index(_exact_number)
            ):
                return code
        if not self.node.intervals and exact in self._index(_exact_number):
            return self._index(_exact_number)[exact]
        if exact is not None and exact in map(_exact_number, self._dataset.choices.missing):
            return MISSING
        if number in SENTINELS and number in gaps_of(self._dataset, self.column).plain:
            return MISSING
        return int(self._placed(np.array([number]))[0])

    def _index(self, key: Callable[[str], object]) -> dict[object, int]:
        """The states by one way of reading them. Those that it cannot tell apart are `UNKNOWN`."""
        if key not in self._indexes:
            index = self._indexes[key] = {}
            for state, code in self._states.items():
                if (reading := key(state)) is not None:
                    index[reading] = UNKNOWN if reading in index else code
        return self._indexes[key]
