"""A column's cells, and their places in a short list of texts, which is most of the work of reading cases."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pgmstudio.model.observations import Codes


def cells_of(frame: pl.DataFrame, column: str | int) -> pl.Series:
    """A column, without its heading. polars takes “^a$” or “*” for a pattern, even as a Series’ name."""
    return (frame.to_series(column) if isinstance(column, int) else frame.get_column(column)).alias("")


def enum_places(cells: pl.Series, categories: int) -> Codes:
    """Each cell's place among an Enum's categories, or -1. Without nulls, nothing is copied."""
    physical = cells.to_physical()
    if categories > 127:
        return physical.cast(pl.Int32).fill_null(-1).to_numpy()
    return (physical.fill_null(255) if physical.has_nulls() else physical).to_numpy().view(np.int8)


def category_places(cells: pl.Series) -> tuple[list[str], NDArray[np.int32]]:
    """The texts that a Categorical column holds, and each cell's place among them, or -1. None is hashed."""
    numbers = (cells.to_physical().cast(pl.UInt32) + 1).fill_null(0).to_numpy()
    present = np.flatnonzero(np.bincount(numbers)[1:])
    places = np.full(present.max(initial=-1) + 2, -1, np.int32)
    places[present + 1] = np.arange(len(present))
    texts = pl.Series(present).cast(cells.to_physical().dtype).cat.to(cells.dtype).to_list()
    return texts, places.take(numbers)


def text_places(cells: pl.Series, texts: list[str]) -> Codes:
    """Each cell's place in `texts`, or -1 for null. Texts that the list lacks are added to it."""
    places = _places(cells, texts)
    if np.count_nonzero(places < 0) > cells.null_count():
        texts += cells.filter(places < 0).drop_nulls().unique().cast(pl.String).to_list()
        places = _places(cells, texts)
    return places


def _places(cells: pl.Series, texts: list[str]) -> Codes:
    return enum_places(cells.cast(pl.String).cast(pl.Enum(texts), strict=False), len(texts))
