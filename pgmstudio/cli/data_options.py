"""The options of commands that read a table of cases."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from pgmstudio.cli.options import spread
from pgmstudio.cli.output import progress_bar, tell
from pgmstudio.errors import StudioError, UnclearColumn, UnclearValue, suggest
from pgmstudio.model import Network

if TYPE_CHECKING:
    from pgmstudio.data import Dataset

Texts = list[str] | None

DataPath = Annotated[
    Path, Argument(metavar="DATA", help="Cases: CSV, TSV, XLSX, Parquet, ARFF or a Netica case file.")
]
Columns = Annotated[Texts, Option("--column", metavar="COLUMN=NODE", help="Read a column as this node.")]
Values = Annotated[Texts, Option("--value", metavar="COLUMN:VALUE=STATE", help="Read a value as this state.")]
Ignore = Annotated[Texts, Option("--ignore", metavar="COLUMN", help="Do not use this column.")]
Counts = Annotated[
    str | None, Option("--counts", metavar="COLUMN", help="It says how many cases each row stands for.")
]
Missing = Annotated[
    Texts, Option("--missing", metavar="MARK", help="A mark for a missing value, such as -99.")
]
LeaveOut = Annotated[
    Texts, Option("--leave-out", metavar="COLUMN:VALUE", help="Leave out the rows that have this value.")
]
Decimal = Annotated[
    str | None, Option("--decimal", metavar="MARK", help="“.” or “,”, where 1,234 could be read both ways.")
]
Sheet = Annotated[str | None, Option("--sheet", metavar="NAME", help="The workbook's sheet to read.")]


#: Where the window offers a choice, the command line names the options that make it.
_SETTLED_BY = {
    UnclearColumn: "--column, --counts or --ignore",
    UnclearValue: "--value, --missing, --leave-out or --decimal",
}


class Source(StrEnum):
    UNIFORM = "uniform"
    TABLE = "table"


PriorFrom = Annotated[Source, Option(help="Spread the imagined cases evenly, or as in the present tables.")]


@dataclass(frozen=True)
class CaseFile:
    """A file of cases, and the decisions about it."""

    path: DataPath
    columns: Columns = None
    values: Values = None
    ignore: Ignore = None
    counts: Counts = None
    missing: Missing = None
    leave_out: LeaveOut = None
    decimal: Decimal = None
    sheet: Sheet = None


def reads_cases(command: Callable[..., None]) -> Callable[..., None]:
    """Spreads a command's `data: CaseFile` into an argument and options, and names those in its errors."""

    @wraps(command)
    def settling(**given: Any) -> None:
        try:
            command(**given)
        except (UnclearColumn, UnclearValue) as error:
            raise StudioError(f"{error} Use {_SETTLED_BY[type(error)]}.") from None

    return spread(settling, last="data")


def load_dataset(network: Network | None, file: CaseFile) -> Dataset:
    """The file with the options' decisions. What is ignored or left out is told on standard error.

    Without a network, the options name the nodes and states that are to be made.
    """
    from pgmstudio.analysis.sequences.text import with_bare_values
    from pgmstudio.data import Choices, Dataset, Reading, data_notes
    from pgmstudio.data.columns import assign
    from pgmstudio.data.letters import from_letters

    if file.decimal not in (None, ".", ","):
        raise StudioError(f"--decimal is “.” or “,”, not “{file.decimal}”.")
    with progress_bar("Reading") as progress:
        dataset = Dataset.of(file.path, sheet=file.sheet, progress=progress)
    if network is not None and network.temporal:
        dataset = with_bare_values(network, from_letters(network, dataset))
    names = dataset.frame.columns
    choices = Choices(
        dict.fromkeys(file.ignore or ()), {}, file.counts, tuple(file.missing or ()), file.decimal
    )
    for text in file.columns or ():
        column, node = _split(text, "=", names, "--column COLUMN=NODE")
        choices = choices.with_column(column, node if network is None else network[node].name)
    nodes = {} if network is None else assign(network, dataset.with_choices(choices)).nodes
    used = names if network is None else list(nodes)
    for text in file.values or ():
        column, rest = _split(text, ":", used, "--value COLUMN:VALUE=STATE")
        states = rest.split("=")[1:][-1:] if network is None else network[nodes[column]].states
        state = max((each for each in states if rest.endswith(f"={each}")), key=len, default=None)
        if not state:
            wanted = "a state" if network is None else f"one of the states {', '.join(states)}"
            raise StudioError(f"--value {text}: End it in “=” and {wanted}.")
        choices = choices.with_value(column, rest.removesuffix(f"={state}"), state)
    for text in file.leave_out or ():
        column, value = _split(text, ":", used, "--leave-out COLUMN:VALUE")
        choices = choices.with_value(column, value, Reading.LEAVE_OUT)
    dataset = dataset.with_choices(choices)
    # Sequences come with their own notes, as some columns that match no node still have a meaning there.
    for note in () if network is None or network.temporal else data_notes(network, dataset):
        tell(f"{dataset.name}: {note}")
    return dataset


def _split(text: str, sign: str, columns: Sequence[str], form: str) -> tuple[str, str]:
    """A column's name, which may itself hold the sign, and what follows it."""
    column = max((name for name in columns if text.startswith(name + sign)), key=len, default=None)
    if column is None:
        hint = suggest(text.partition(sign)[0], columns) if sign in text else ""
        raise StudioError(f"“{text}” does not begin with a column that is in use. Write {form}.{hint}")
    return column, text[len(column) + 1 :]
