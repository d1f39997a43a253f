"""Tables that were joined end to end, or laid out for printing, have their header more than once."""

from functools import reduce
from operator import and_
from statistics import mode

import polars as pl

from pgmstudio.data.grid import Notes, kind_of_value
from pgmstudio.data.header import DOUBT, HEAD_ROWS, Header
from pgmstudio.data.places import cells_of


def without_repeated_header(frame: pl.DataFrame, header: Header, notes: Notes) -> pl.DataFrame:
    """“Rain, Wind” may be a case. It takes three headings that no other row holds, or one above numbers."""
    named = {at: name for at, name in enumerate(header.names) if name}
    same: list[pl.Series] = []
    for at, name in named.items():
        same.append((cells_of(frame, at).str.strip_chars() == name).fill_null(False))
        if not same[-1].any():
            return frame
    if not same:
        return frame
    repeats = reduce(and_, same)
    lone = [at for at, found in zip(named, same, strict=True) if found.sum() == repeats.sum()]
    cases = frame.filter(~repeats)
    if (len(lone) < 3 or DOUBT in notes) and not any(
        kind_of_value(named[at]) != "0"
        and mode([*map(kind_of_value, cells_of(cases, at).drop_nulls().head(50)), ""]) == "0"
        for at in lone
    ):
        return frame
    if repeats.head(HEAD_ROWS).any():  # These are what made the header look like a case.
        notes.pop(DOUBT, None)
    notes["repeats"] = "Passed over the header where it comes again among the rows."
    return cases
