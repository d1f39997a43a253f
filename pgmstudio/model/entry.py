"""Probabilities as people type them into a table, and the ways to complete a row."""

import math
import re
from dataclasses import replace
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import SUM_TOLERANCE, Floats, adds_up, normalised
from pgmstudio.model.table import Table
from pgmstudio.notation import counted, percent

_NUMBER = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,3})?"
_SCALED = re.compile(rf"\+?({_NUMBER}) ?(%|per ?cent|‰)?")
_RATIO = re.compile(r"(\d[\d.,' ]*?) ?(?:/|in|per|(?:out )?of) ?(?:a )?(\d[\d.,' e]*?)? ?([a-z]{4,})?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:[,' ]\d{3})+|(?:\.\d{3}){2,})")
_MULTIPLES = {None: 1, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_LONGEST_TEXT = 80
_MOST_DECIMALS = 4
_MOST_CASES = 10**12


def read_amount(text: str) -> tuple[Decimal, bool]:
    """The number in a cell, and whether it is bare: written without a sign or a word that gives its scale."""
    tidy = _tidy(text)
    if len(tidy) <= _LONGEST_TEXT:
        if scaled := _SCALED.fullmatch(tidy):
            number, unit = _decimal(scaled[1]), scaled[2]
            return (number, True) if unit is None else (number / (1000 if unit == "‰" else 100), False)
        if (ratio := _RATIO.fullmatch(tidy)) and ratio[3] in _MULTIPLES and (ratio[2] or ratio[3]):
            if whole := _count(ratio[2] or "1") * _MULTIPLES[ratio[3]]:
                return _count(ratio[1]) / whole, False
            raise ModelError(f"{quoted(text)} divides by zero.")
    if re.match(r"[-−] ?[\d.,]", tidy):
        raise ModelError(f"{quoted(text)} is negative. A probability lies between 0% and 100%.")
    if re.fullmatch(r"\d+ ?(:|to) ?\d+", tidy):
        raise ModelError(f"{quoted(text)} could be odds or a share. Write it like 1 in 5 or 20%.")
    raise ModelError(f"{quoted(text)} is not a probability. Write it like 20%, 0.2 or 1 in 5.")


def as_probability(amount: Decimal, text: str) -> float:
    if amount > 1 + SUM_TOLERANCE:
        raise ModelError(f"{quoted(text)} is more than 100%.")
    if amount and not float(amount):
        raise ModelError(f"{quoted(text)} is too small to be told from 0.")
    return min(float(amount), 1.0)


class BareOne(ModelError):
    """A bare 1, with nothing to say whether it is 1% or 100%."""


def read_probability(text: str, one: float | None = None) -> float:
    """A bare number below 1 is a probability, and one above 1 a percentage. `one` is what a bare 1 means."""
    amount, bare = read_amount(text)
    if bare and amount == 1:
        if one is None:
            raise BareOne(f"{quoted(text)} can be read two ways. Type 1% or 100%.")
        return one
    return as_probability(amount / 100 if bare and amount > 1 else amount, text)


def one_after(text: str) -> float | None:
    """What someone who typed this would mean by a bare 1: 100% after “0.2”, and 1% after “20”.

    Other text says nothing. Nor does “100”, which people type when they are told that 1 is unclear.
    """
    amount, bare = read_amount(text)
    return None if not bare or amount in (0, 1, 100) else 1.0 if amount < 1 else 0.01


def read_cases(text: str) -> int:
    """The 80 of “12 of 80”, and 0 for any other probability: “1 in 5” is a rate, and counts nobody."""
    ratio = _RATIO.fullmatch(tidy := _tidy(text)[:_LONGEST_TEXT])
    if not ratio or "of" not in tidy or not ratio[2] or ratio[3]:
        return 0
    part, whole = _count(ratio[1]), _count(ratio[2])
    return int(whole) if part <= whole <= _MOST_CASES and part % 1 == whole % 1 == 0 else 0


def read_counts(text: str, size: int) -> Floats:
    """A count for each of `size` states: “12, 30, 38” or, for the first of two, “12 of 80”."""
    if size == 2 and (cases := read_cases(text)):
        first = round(read_probability(text) * cases)
        return np.array([first, cases - first], float)
    tidy = _tidy(text).strip(",;")
    parts = re.split(r" ?[;:] ?| ?, | " if re.search("[ ;:]", tidy) else ",", tidy)
    if len(parts) != size or "of" in parts:
        raise ModelError(f"Type {counted(size, 'count')}, one for each state, with commas between them.")
    counts = [_count(part) for part in parts]
    if not 0 < sum(counts) <= _MOST_CASES:
        raise ModelError(f"The counts must add up to between 1 and {_MOST_CASES:,} cases.")
    if any(count % 1 for count in counts):
        raise ModelError("Counts are whole numbers of cases.")
    return np.array(counts, float)


def whole_counts(table: Table, row: int) -> list[int]:
    """The cases in each state, if the row holds just their shares. Otherwise nothing."""
    if table.counts is None or table.tallies()[1:].reshape(2, -1)[:, row].any() or row in table.draft_rows():
        return []
    counts = table.rows[row] * table.counts.item(row)
    return [round(count) for count in counts.tolist()] if counts.any() and _are_whole(counts) else []


def reading(text: str, one: float | None = None) -> str:
    """How a half-typed cell is understood, in a sentence. Raises if it is not."""
    sentence = f"{text.strip()} is read as {shown(read_probability(text, one))}."
    if cases := read_cases(text):
        return f"{sentence} The row will stand for {counted(cases, 'case')}, and a later fit adds to them."
    amount, bare = read_amount(text)
    if bare and amount == 1 and one != 1:
        return f"{sentence} For certainty, type 100."
    return (
        f"{sentence} For {text.strip()} per cent, add the % sign." if bare and 0 < amount <= 1 else sentence
    )


def shown(share: float) -> str:
    """“95%”, “33.33%”, “99.999%”, “2.5e-7%”. Only what is exactly 0 or 1 is “0%” or “100%”."""
    if share in (0, 1):
        return f"{share:.0%}"
    if share < 1e-6:
        return f"{100 * share:.2g}%".replace("e-0", "e-")
    decimals = max(2, 1 - math.floor(math.log10(100 * min(share, abs(1 - share)))))
    if share < 0.5:
        text = percent(share, decimals)
    elif share < 1:
        # Past “99.9999%” the nines only crowd the cell.
        text = percent(share, min(decimals, _MOST_DECIMALS) if 1 - share > 9e-7 else 2)
    else:
        text = f"{100 * share:.{decimals}f}"
    return f"{text.rstrip('0').rstrip('.')}%"


def shown_in_row(row: Floats, state: int) -> str:
    """As `shown`, for a row whose other states may be too rare for a float to take them from 1."""
    nearly = row[state] >= 1 and np.count_nonzero(row) > 1 and row.sum() <= 1 + SUM_TOLERANCE
    return shown(math.nextafter(1, 0) if nearly else min(float(row[state]), 1))


def exact(probability: float) -> str:
    """A percentage with every digit, which reads back as the same float."""
    amount = Decimal(repr(float(probability))).scaleb(2).normalize()
    return f"{amount:{'f' if amount.adjusted() > -7 else 'e'}}%"


def shortfall(row: Floats) -> str:
    """“5% missing” or “5% over”."""
    gap = 1 - float(row.sum())
    return f"{shown(round(abs(gap), 15))} {'missing' if gap > 0 else 'over'}"


def quoted(text: str) -> str:
    text = text.strip()
    return f"“{text[:30]}…”" if len(text) > 30 else f"“{text}”"


def typed_rows(table: Table) -> Floats:
    """What the editor shows, with axes `(row, state)`."""
    return table.typed().reshape(table.rows.shape)


def with_cells(table: Table, rows: ArrayLike, cells: ArrayLike) -> Table:
    """`cells` has a line for each row, with NaN where nothing was entered. Two-state rows complete."""
    given = np.atleast_2d(np.asarray(cells, np.float64))
    kept = _rest(given[:, ::-1]) if table.shape[-1] == 2 else typed_rows(table)[np.asarray(rows)]
    return table.with_rows(rows, np.where(np.isnan(given), kept, given))


def with_cases(table: Table, rows: ArrayLike, cases: ArrayLike) -> Table:
    """Records how many cases rows were counted from, where a row adds up and shares them out whole."""
    numbers = np.atleast_1d(np.asarray(rows, np.intp))
    totals, values = np.broadcast_to(cases, numbers.shape), typed_rows(table)[numbers]
    fitting = (totals > 0) & adds_up(values) & _are_whole(values * totals[:, None])
    if not fitting.any():
        return table
    counts, inferred, imagined = table.tallies()
    counts.flat[numbers[fitting]] = totals[fitting]
    stated = table.stated_cells()
    stated.reshape(table.rows.shape)[numbers[fitting]] = np.round(values * totals[:, None])[fitting]
    return replace(table, counts=counts, inferred=inferred, imagined=imagined, stated=stated)


def with_counts(table: Table, row: int, counts: Floats) -> Table:
    return with_cases(table.with_rows(row, normalised(counts)), row, counts.sum())


def giving_way(values: Floats, state: int, share: ArrayLike) -> Floats:
    """Rows in which one state has this share. The others keep their proportions, or are equal if all 0."""
    if values.shape[-1] == 1:
        return values
    shares = np.clip(np.asarray(share, np.float64), 0, 1)
    others = normalised(np.delete(values, state, axis=-1)) * _rest(shares)[..., None]
    return np.insert(others, state, shares, axis=-1)


def with_step(table: Table, rows: NDArray[np.intp], state: int, step: float) -> Table:
    """One state gains or loses, and the others give way. A row that is at the end already is left alone."""
    values = typed_rows(table)[rows]
    shares = np.clip(np.round(values[:, state] + step, 15), 0, 1)
    moved = shares != values[:, state]
    return table.with_rows(rows[moved], giving_way(values, state, shares)[moved])


def has_remainder(values: Floats, state: int) -> bool:
    """Whether the other states stay within 100% in each of these rows."""
    return bool(np.delete(values, state, axis=1).sum(axis=1).max() <= 1 + SUM_TOLERANCE)


def with_remainder(table: Table, rows: NDArray[np.intp], state: int) -> Table:
    """One state gets what the others leave."""
    values = typed_rows(table)[rows]
    others = np.delete(values, state, axis=1).sum(axis=1)
    if not has_remainder(values, state):
        raise ModelError(f"Nothing remains: the other states already add up to {shown(others.max())}.")
    values[:, state] = _rest(others)
    return table.with_rows(rows, values)


def with_normalised(table: Table, rows: NDArray[np.intp]) -> Table:
    values = typed_rows(table)[rows]
    if not values.any(axis=1).all():
        raise ModelError("A row of zeros has no proportions to keep. Type a number in it first.")
    return table.with_rows(rows, normalised(values))


def without_drafts(table: Table, rows: NDArray[np.intp]) -> Table:
    if table.drafts is None:
        return table
    drafts = table.drafts.copy()
    drafts.reshape(table.rows.shape)[rows] = np.nan
    return replace(table, drafts=drafts)


def _tidy(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


def _are_whole(counts: Floats) -> NDArray[np.bool_]:
    return np.asarray((np.abs(counts - counts.round()) < 1e-3).all(axis=-1))


def _rest(shares: Floats) -> Floats:
    # Rounded so that 90% leaves 10% and not 9.999999999999998%.
    return np.maximum(np.round(1 - shares, 15), 0)


def _decimal(number: str) -> Decimal:
    return Decimal(number.replace(",", "."))


def _count(number: str) -> Decimal:
    """One side of a ratio, where a comma before three digits marks thousands."""
    if _GROUPED.fullmatch(number):
        return Decimal(re.sub(r"\D", "", number))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", number):
        raise ModelError(f"The point in {quoted(number)} could mark thousands. Write it without one.")
    if not re.fullmatch(_NUMBER, number):
        raise ModelError(f"{quoted(number)} is not a number.")
    return _decimal(number)
