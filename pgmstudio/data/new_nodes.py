"""Nodes made from columns."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

import polars as pl

from pgmstudio.data import discretise
from pgmstudio.data.choices import Reading
from pgmstudio.data.dataset import Data, Dataset
from pgmstudio.data.numbers import NumberReader, column_numbers, is_blank_dash
from pgmstudio.data.spelling import folded, missing_marks, truth_among, unpunctuated
from pgmstudio.errors import StudioError, TooLarge, suggest
from pgmstudio.model import Network, Node, Table
from pgmstudio.model.edits.continuous import add_continuous_node
from pgmstudio.notation import quoted

#: A column with no more numbers than this is taken for codes, and gets a state for each.
MAX_CODES = 7
INTERVALS = 3
MAX_STATES = 100


def nodes_from_columns(
    network: Network, data: Data, columns: Iterable[str], *, continuous: bool = False
) -> Network:
    """The network with a placeholder node for each column, of the same name and without arcs."""
    dataset = Dataset.of(data)
    dataset.check_header()
    if continuous:
        return reduce(add_continuous_node, columns, network)
    return replace(network, nodes=(*network.nodes, *(_node(dataset, column) for column in columns)))


def _node(dataset: Dataset, column: str) -> Node:
    if column not in dataset.frame.columns:
        raise StudioError(f"There is no column “{column}”.{suggest(column, dataset.frame.columns)}")
    cells = dataset.cells(column)
    numbers = None if isinstance(cells.dtype, pl.Enum) else column_numbers(dataset, column)
    if isinstance(cells.dtype, pl.Enum):
        states = cells.dtype.categories.to_list()
    elif numbers is None:
        states = _words(dataset, column)
        _refuse_stray_words(dataset, column, states)
    elif (distinct := numbers.drop_nulls().unique().sort()).len() <= MAX_CODES:
        states = [repr(number).removesuffix(".0") for number in distinct]
    else:
        values = numbers.drop_nulls().to_numpy()
        cuts = discretise.equal_frequency(values, INTERVALS)
        return discretise.numeric_node(
            column, cuts if len(cuts) else discretise.equal_width(values, INTERVALS)
        )
    if not states:
        raise StudioError(f"The column “{column}” has no values to make states of.")
    if len(states) > MAX_STATES:
        raise TooLarge(
            f"The column “{column}” has {len(states):,} different values, and not all are numbers. "
            f"A new node may have {MAX_STATES} states."
        )
    return Node(column, tuple(states), (), Table.placeholder([len(states)]))


def are_slips(strays: pl.Series, numbers: int) -> bool:
    """Whether these texts are slips among so many different numbers. “5 kg” and “6 kg” are one slip."""
    kinds = strays.str.replace_all(r"[\d.,]+", "0").n_unique()
    return kinds > 0 and numbers > max(MAX_CODES, 4 * kinds)


def _refuse_stray_words(dataset: Dataset, column: str, states: list[str]) -> None:
    """One slip among measurements would otherwise give each of them a state."""
    texts = pl.Series(states, dtype=pl.String)
    strays = texts.filter(NumberReader(dataset, column)(texts).is_null()) if states else texts
    if are_slips(strays, len(texts) - len(strays)):
        raise TooLarge(
            f"The column “{column}” holds numbers, but also {quoted(strays, 3)}. "
            "Correct that, or read it as missing."
        )


def _words(dataset: Dataset, column: str) -> list[str]:
    """The commonest spelling of each value, in natural order. Close calls go to the column's usual case."""
    cells = dataset.cells(column)
    if cells.dtype.is_nested():
        return []
    marks = missing_marks(dataset.choices)
    tally = cells.cast(pl.String).drop_nulls().alias("value").value_counts(name="rows")
    small = tally["value"].str.contains(r"^\s*\p{Ll}")
    usual = small == (2 * tally["rows"].filter(small).sum() > cells.count())
    spellings: dict[str, str] = {}
    favour = pl.col("rows") * (1 + usual.cast(pl.Int8))
    for text in tally.sort(favour, "value", descending=[True, False])["value"]:
        usually = Reading.MISSING if is_blank_dash(dataset, column, text) else text
        meaning = dataset.choices.values.get((column, text), usually)
        if not isinstance(meaning, Reading) and not marks & {folded(meaning), unpunctuated(meaning)}:
            spellings.setdefault(unpunctuated(meaning), meaning.strip())
    truth = truth_among(spellings)
    meanings: dict[str | bool, str] = {}
    for text in spellings:
        meanings.setdefault(text if (said := truth(text)) is None else said, text)
    order = sorted(meanings.values(), key=lambda text: re.sub(r"\d+", lambda run: run[0].zfill(20), text))
    return [spellings[text] for text in order]
