"""How a table's columns and values meet a network's nodes and states, for the user to check."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from pgmstudio.data.choices import Reading
from pgmstudio.data.coding import Counts
from pgmstudio.data.columns import assign
from pgmstudio.data.dataset import Data, Dataset
from pgmstudio.data.gaps import DASHES
from pgmstudio.data.numbers import column_numbers, gaps_of
from pgmstudio.data.values import LEFT_OUT, READINGS, UNKNOWN, Coder, is_plain
from pgmstudio.errors import StudioError
from pgmstudio.model import Network, Node
from pgmstudio.model.observations import MISSING, Codes
from pgmstudio.notation import counted, quoted

MAX_LISTED_VALUES = 500
#: The meaning of each value that a continuous node takes as it is.
A_NUMBER = "a number"


@dataclass(frozen=True)
class ValueMatch:
    """`text` is empty for empty cells. `meaning` is a state's name or a `Reading`."""

    text: str
    count: int
    meaning: str | Reading


@dataclass(frozen=True)
class ColumnMatch:
    """`values` has unknown values first, then the commonest; it is cut short if `distinct` is large.

    `problem` is empty unless a decision is needed.
    """

    name: str
    node: str | None
    values: tuple[ValueMatch, ...]
    distinct: int
    numeric: bool
    missing: int = 0
    unknown: int = 0
    is_counts: bool = False
    problem: str = ""


@dataclass(frozen=True)
class Matching:
    """`problems` must be settled before the cases can be used. `notes` say what is ignored or left out."""

    columns: tuple[ColumnMatch, ...]
    problems: tuple[str, ...]
    notes: tuple[str, ...]
    nodes_without_column: tuple[str, ...]

    def __getitem__(self, column: str) -> ColumnMatch:
        return {each.name: each for each in self.columns}[column]


def match(network: Network, data: Data) -> Matching:
    """Values are counted in the rows that are held. Coding checks all the others."""
    dataset = Dataset.of(data)
    found = assign(network, dataset)
    frame = dataset.frame
    notes = data_notes(network, dataset)
    kept = ~left_out(network, dataset, found.nodes)
    columns = []
    for name in frame.columns:
        node = network[found.nodes[name]] if name in found.nodes else None
        is_counts = name == found.counts
        problem = _count_problem(dataset, name, kept) if is_counts else found.doubts.get(name, "")
        columns.append(_column(dataset, name, node, is_counts, problem, kept))
    if dataset.truncated:
        notes.append(f"Only the first {frame.height:,} rows are shown and counted here. Fitting reads all.")
    problems = dict.fromkeys(filter(None, [*found.doubts.values(), *(each.problem for each in columns)]))
    matched = set(found.nodes.values())
    absent = tuple(name for name in network.variable_names if name not in matched)
    return Matching(tuple(columns), tuple(problems), tuple(notes), absent)


def data_notes(network: Network, dataset: Dataset) -> list[str]:
    """What is ignored or left out, without the work of counting every value."""
    found = assign(network, dataset)
    notes = [*gap_notes(network, dataset, found.nodes), *dataset.notes, *found.notes]
    unwanted = [key for key, meaning in dataset.choices.values.items() if meaning is Reading.LEAVE_OUT]
    if asked := [f"{column} = {value}" for column, value in unwanted if column in found.nodes]:
        rows = counted(int(left_out(network, dataset, found.nodes).sum()), "row")
        among = f" of the first {dataset.frame.height:,}, and any later ones," if dataset.truncated else ""
        notes.append(f"Left out {rows}{among} with {quoted(asked)}.")
    return notes


def gap_notes(network: Network, dataset: Dataset, nodes: Mapping[str, str]) -> Iterator[str]:
    """Sentinels that are read as missing or may need to be, unless the user has said what they mean."""
    for column, name in nodes.items():
        if not (network[name].takes_numbers and is_plain(dataset.cells(column))):
            continue
        gaps, choices = gaps_of(dataset, column), dataset.choices
        chosen = [*choices.missing, *(text for owner, text in choices.values if owner == column)]
        settled = {text.strip().removesuffix(".0") for text in (*chosen, *network[name].states)}
        for value in (*gaps.doubtful, *gaps.plain):
            if (text := f"{value:g}") in settled:
                continue
            if value in gaps.plain:
                yield f"In “{column}”, {text} is read as missing, as it is far from all other values."
            else:
                yield f"In “{column}”, {text} counts as a measurement. If it marks a gap, read it as missing."


def dash_notes(network: Network) -> Iterator[str]:
    """For new nodes. Beside a plus sign, a dash is a minus."""
    for dash in sorted(DASHES):
        if dashed := [node.name for node in network if dash in node.states and "+" not in node.states]:
            yield f"“{dash}” is a state of {quoted(dashed)}. If it marks a gap, read it as missing."


def left_out(network: Network, dataset: Dataset, nodes: dict[str, str]) -> pl.Series:
    rows = np.zeros(dataset.frame.height, bool)
    values = dataset.choices.values
    for column in {column for (column, _), meaning in values.items() if meaning is Reading.LEAVE_OUT}:
        if column in nodes:
            rows |= Coder(network[nodes[column]], dataset, column)(dataset.cells(column)) == LEFT_OUT
    return pl.Series(rows)


def _count_problem(dataset: Dataset, column: str, kept: pl.Series) -> str:
    counts, cells = Counts(dataset, column), dataset.cells(column).filter(kept)
    bad = cells.filter(np.isnan(counts(cells))).cast(pl.String).fill_null("")
    return f"In the column “{column}”, “{bad[0]}” {counts.complaint(bad[0])}" if len(bad) else ""


def _gaps(dataset: Dataset, column: str, values: pl.Series) -> Codes:
    """Without a node, only an empty cell or the user's choice gives a value a meaning."""
    chosen = dataset.choices.values
    marks = [text for name, text in chosen if name == column and chosen[name, text] is Reading.MISSING]
    return np.where(values.cast(pl.String).is_in(marks).fill_null(True), MISSING, UNKNOWN)


def _column(
    dataset: Dataset, name: str, node: Node | None, is_counts: bool, problem: str, kept: pl.Series
) -> ColumnMatch:
    cells = dataset.cells(name)
    if node is None and not is_plain(cells):
        return ColumnMatch(name, None, (), 0, False, problem=problem)
    try:
        numeric = column_numbers(dataset, name) is not None
    except StudioError:
        numeric = True
    tally = cells.alias("value").value_counts(name="rows")
    coder = node and Coder(node, dataset, name)
    codes = coder(tally["value"]) if coder else _gaps(dataset, name, tally["value"])
    rows = tally["rows"].to_numpy()
    tally = tally.with_columns(pl.col("value").cast(pl.String).fill_null(""), code=pl.Series(codes))
    urgent = pl.col("code") == UNKNOWN
    if node is None and tally.height > MAX_LISTED_VALUES:
        # A rare word among numbers is what keeps them from making a node.
        urgent = ~pl.col("value").str.contains(r"^[-+]?\d[\d.,]*$|^$")
    tally = tally.sort(urgent, "rows", "value", descending=[True, True, False])
    states = node.states if node else ()
    values = tuple(
        ValueMatch(text, count, (states or [A_NUMBER])[code] if code >= 0 else READINGS[code])
        for text, count, code in tally.head(MAX_LISTED_VALUES).iter_rows()
    )
    unknown = 0
    if coder and (codes == UNKNOWN).any():
        used = cells.filter(kept)
        strays = used.filter(coder(used) == UNKNOWN).cast(pl.String)
        if unknown := len(strays):
            first, *others = strays.unique(maintain_order=True).to_list()
            problem = f"In the column “{name}”, “{first[:80]}” {coder.complaint(first)}"
            problem += f" Also unknown: {quoted(others, 5)}." if others else ""
    missing = int(rows[codes == MISSING].sum())
    owner = node.name if node else None
    return ColumnMatch(name, owner, values, tally.height, numeric, missing, unknown, is_counts, problem)
