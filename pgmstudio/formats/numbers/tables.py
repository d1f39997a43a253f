"""From the numbers in a file to a table, with any faulty row named by its node and its parents' states."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgmstudio.errors import BadRows, FileError, StudioError, suggest
from pgmstudio.formats.reading import Reading
from pgmstudio.limits import check_parent_count, check_table_shape
from pgmstudio.model import Floats, Mark, Network, Node, Table
from pgmstudio.model.arrays import SUM_TOLERANCE, adds_up, are_distributions, normalised
from pgmstudio.notation import counted

#: However many rounded numbers a row has, a sum further from 1 than this is taken for a mistake.
MAX_ROUNDING = 0.02
_FINE_ROUNDING = 0.0005
_LARGEST_WEIGHT = 1e100
_STACK = 2**15
_JSON_NUMBERS = msgspec.json.Decoder(list[float])

#: Numbers, or their text.
Cells = Sequence[float | str]


class Family:
    """A node and its parents. Each `from_` method gives probabilities with axes `(*parents, node)`.

    `states` has the states of every node in the file. A bad row raises `BadRows`, unless the `reading`
    repairs it: rescaled, or uniform if it gives nothing to go by. `table` or `marked` marks it for review.
    A member without states is refused, unless it may be `continuous`.
    """

    def __init__(
        self,
        name: str,
        parents: Sequence[str],
        states: Mapping[str, Sequence[str]],
        reading: Reading | None = None,
        *,
        continuous: bool = False,
    ) -> None:
        self._reading = reading or Reading()
        self._reserved = False
        self._mended: NDArray[np.bool_] | None = None
        if name not in states:
            raise FileError(f"There is a table for “{name}”, which is not a node.{suggest(name, states)}")
        for parent in parents:
            if parent not in states:
                raise FileError(f"The parent “{parent}” of “{name}” is not a node.{suggest(parent, states)}")
        self.name, self.parents = name, tuple(parents)
        #: Those of each parent, and then of the node.
        self.states = [states[member] for member in (*parents, name)]
        self.shape = tuple(map(len, self.states))
        check_parent_count(name, len(parents))
        if 0 in self.shape and not continuous:
            raise FileError(f"“{(*parents, name)[self.shape.index(0)]}” has no states.")
        self.height, self.width = math.prod(self.shape[:-1]), self.shape[-1]

    @classmethod
    def of(cls, net: Network, node: Node) -> Self:
        states = {name: net[name].states for name in (*node.parents, node.name)}
        return cls(node.name, node.parents, states, continuous=True)

    def reserve(self) -> None:
        """Holds the whole table against the limits. Whatever allocates it calls this first."""
        check_table_shape(self.name, sizes := [size or 1 for size in self.shape])
        if not self._reserved:
            self._reading.reserve(math.prod(sizes))
            self._reserved = True

    def table(self, probabilities: Floats, experience: ArrayLike | None = None) -> Table:
        """The table of what a `from_` method gave. `experience` is how many cases stand behind each row."""
        return self.marked(Table(probabilities, counts=experience))

    def marked(self, table: Table) -> Table:
        """With the rows that were repaired marked for review."""
        return table if self._mended is None else table.with_mark(Mark.REVIEW, np.flatnonzero(self._mended))

    def from_run(self, cells: Cells | Floats, node_slowest: bool = False) -> Floats:
        """One run of numbers, in which later parents change faster than earlier ones."""
        self.reserve()
        if len(cells) == (size := self.height * self.width):
            flat = self._numbers(cells, size)
        else:
            short = len(cells) < size and self.parents and not node_slowest
            # A number may be missing anywhere, so no row can be trusted.
            self._fault(
                f"The table of “{self.name}” has {counted(len(cells), 'number')} but needs {size:,}."
                + (f" It stops at the row for {self._condition(len(cells) // self.width)}." if short else ""),
                slice(None),
            )
            flat = np.zeros(size)
            whole = 0 if node_slowest else min(size, len(cells) - len(cells) % self.width)
            flat[:whole] = self._numbers(cells[:whole], whole)
        return self._checked(flat.reshape(self.width, -1).T if node_slowest else flat.reshape(-1, self.width))

    def from_rows(self, rows: Sequence[Cells]) -> Floats:
        """Every row, in order."""
        self.reserve()
        if len(rows) == self.height:
            return self._checked(self._block(rows, range(self.height)))
        self._fault(
            f"The table of “{self.name}” has {len(rows):,} rows but needs {self.height:,}."
            if len(rows) > self.height
            else f"{self._row(len(rows))} is missing.",
            slice(None),
        )
        table, kept = np.zeros((self.height, self.width)), rows[: self.height]
        table[: len(kept)] = self._block(kept, range(len(kept)))
        return self._checked(table)

    def from_labelled(
        self, labels: Sequence[Sequence[str]], rows: Sequence[Cells], default: Cells | None = None
    ) -> Floats:
        """Rows in any order, each labelled with its parents' states. `default` stands for all others."""
        self.reserve()
        places = self._places(labels)
        table, given = np.zeros((self.height, self.width)), set(places)
        if len(given) < len(places):
            repeated = [place for place, count in Counter(places).items() if count > 1]
            self._fault(f"{self._row(repeated[0])} is given more than once.", repeated)
        if len(given) < self.height:
            missing = np.ones(self.height, bool)
            missing[places] = False
            first = int(missing.argmax())
            if default is None:
                self._fault(f"{self._row(first)} is missing.", missing)
            else:
                table[:] = self._block([default], [first])
        table[places] = self._block(rows, places)
        return self._checked(table)

    def _fault(self, message: str, rows: Any) -> None:
        """Refuses bad rows or, if they are to be repaired, notes them. `rows` is any index of an array."""
        if not self._reading.repair:
            raise BadRows(message)
        if self._mended is None:
            self._mended = np.zeros(self.height, bool)
            self._reading.repaired.append(f"{message} Repaired and marked for review.")
        self._mended[rows] = True

    def _places(self, labels: Sequence[Sequence[str]]) -> list[int]:
        if not set(map(len, labels)) <= {len(self.parents)}:
            odd = next(label for label in labels if len(label) != len(self.parents))
            raise FileError(
                f"The row ({', '.join(odd)}) of “{self.name}” needs one state for each parent: "
                f"{', '.join(self.parents) or 'there are none'}."
            )
        places = [0] * len(labels)
        for parent, states, column in zip(self.parents, self.states, zip(*labels, strict=True), strict=False):
            size, index = len(states), {state: number for number, state in enumerate(states)}
            try:
                places = [place * size + index[state] for place, state in zip(places, column, strict=True)]
            except KeyError as error:
                raise FileError(
                    f"A row of “{self.name}” is for “{error.args[0]}”, which is not a state of “{parent}”."
                    + suggest(error.args[0], states)
                ) from None
        return places

    def _block(self, rows: Sequence[Cells], places: Sequence[int]) -> Floats:
        if not set(map(len, rows)) <= {self.width}:
            odd = {place: len(row) for place, row in zip(places, rows, strict=True) if len(row) != self.width}
            place, size = next(iter(odd.items()))
            self._fault(f"{self._row(place)} has {counted(size, 'number')} but needs {self.width}.", [*odd])
            blank = [0.0] * self.width
            rows = [row if len(row) == self.width else blank for row in rows]
        return self._numbers(chain.from_iterable(rows), len(rows) * self.width).reshape(-1, self.width)

    def _numbers(self, cells: Iterable[float | str], count: int) -> Floats:
        if isinstance(cells, np.ndarray):
            return cells
        try:
            return np.fromiter(cells, np.float64, count)
        except ValueError as error:
            culprit = str(error).partition(": ")[2].strip("'")[:40]
            raise FileError(f"The table of “{self.name}” holds “{culprit}”, which is not a number.") from None

    def _checked(self, rows: Floats) -> Floats:
        """Rows that add up stay as they are, bit for bit. Those within rounding of 1 are rescaled."""
        if are_distributions(rows):
            return rows.reshape(self.shape)
        if not (rows.min() >= 0 and rows.max() <= 1 + MAX_ROUNDING):
            odd = ~((rows >= 0) & (rows <= 1 + MAX_ROUNDING))
            row, column = divmod(int(odd.argmax()), self.width)
            message = f"{self._row(row)} holds {rows[row, column]:g}, which is not a probability."
            self._fault(message, odd.any(axis=1))
            # Percentages and counts keep their proportions.
            rows = np.where((rows >= 0) & (rows < _LARGEST_WEIGHT), rows, 0)
        if not (exact := adds_up(rows)).all():
            sums = rows.sum(axis=1)
            if (wrong := _beyond_rounding(rows, sums)).size:
                others = f" The table has {len(wrong):,} such rows." if len(wrong) > 1 else ""
                self._fault(f"{self._row(wrong[0])} adds up to {sums[wrong[0]]:.6g}, not 1.{others}", wrong)
            rows = np.where(exact[:, None], rows, normalised(rows))
        return rows.reshape(self.shape)

    def _condition(self, row: int) -> str:
        indexes = np.unravel_index(row, self.shape[:-1])
        named = zip(self.parents, self.states, indexes, strict=False)
        return ", ".join(f"{parent} = {states[int(index)]}" for parent, states, index in named)

    def _row(self, row: int) -> str:
        return f"The row of “{self.name}”" + (f" for {self._condition(row)}" if self.parents else "")


def in_bulk(families: Sequence[Family], runs: Iterable[Sequence[str] | Floats]) -> list[Table]:
    """What `from_run` would give each family, or nothing at all if any of them has a fault to be named."""
    arrays = []
    try:
        for family, run in zip(families, runs, strict=True):
            family.reserve()
            if len(run) != family.height * family.width:
                return []
            arrays.append(run if isinstance(run, np.ndarray) else floats(run))
        shapes = [family.shape for family in families]
        return stacked(shapes, lambda batch: np.concatenate([arrays[index] for index in batch]))
    except (StudioError, ValueError):
        return []


def stacked(shapes: Sequence[tuple[int, ...]], cells_of: Callable[[list[int]], Floats]) -> list[Table]:
    """Tables of these shapes. `cells_of` gives the numbers of some, by index, whose rows are of one width.

    Most tables are so small that checking one costs more than reading it, so their rows are checked together.
    A bad row raises an error that cannot name its node.
    """
    batches: dict[tuple[int, int], list[int]] = defaultdict(list)
    cells, tables = 0, dict[int, Table]()
    for index, shape in enumerate(shapes):
        cells += math.prod(shape)
        batches[shape[-1], cells // _STACK].append(index)
    for (width, _), batch in batches.items():
        rows, own = cells_of(batch).reshape(-1, width), [shapes[index] for index in batch]
        if not (parts := Table.several(rows, own) or Table.several(_finely_rescaled(rows), own)):
            stack = Family("state", ["row"], {"row": [""] * len(rows), "state": [""] * width})
            parts = Table.several(stack.from_run(rows.ravel()), own)
        tables.update(zip(batch, parts or (), strict=True))
    return [tables[index] for index in range(len(shapes))]


def _finely_rescaled(rows: Floats) -> Floats:
    """The usual repair, of rows that were written with few digits. All others stay as they are."""
    sums = rows.sum(axis=1, keepdims=True)
    errors = abs(sums - 1.0)
    return np.asarray(rows / np.where((errors > SUM_TOLERANCE) & (errors <= _FINE_ROUNDING), sums, 1.0))


def floats(texts: Sequence[str]) -> Floats:
    """Raises `ValueError` for text that is no number. Those written as in JSON are parsed much sooner."""
    with suppress(msgspec.DecodeError):
        if len(found := _JSON_NUMBERS.decode(f"[{','.join(texts)}]")) == len(texts):
            return np.fromiter(found, np.float64, len(found))
    return np.fromiter(texts, np.float64, len(texts))


def _beyond_rounding(rows: Floats, sums: Floats) -> NDArray[np.intp]:
    errors = np.abs(sums - 1)
    return np.flatnonzero(errors > _rounding(rows)) if errors.max() > _FINE_ROUNDING else np.empty(0, np.intp)


def _rounding(rows: Floats) -> Floats:
    """How far rounding can have moved each row's sum: half a hundredth for 0.33, less for 0.333."""
    coarse = (rows > 0) & (rows.round(2) == rows)
    return np.asarray(np.minimum(np.where(coarse, 0.005, _FINE_ROUNDING).sum(axis=1), MAX_ROUNDING) + 1e-12)
