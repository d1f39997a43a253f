"""States and `levels`: the edges of a continuous node's intervals, or a value for each discrete state."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pgmstudio.errors import FileError
from pgmstudio.formats.dne.syntax import Block
from pgmstudio.formats.numbers.edges import between, edges_of
from pgmstudio.model import Node
from pgmstudio.model.intervals import Interval, ends, quantity

_MOST_UNNAMED_STATES = 100_000


@dataclass(frozen=True)
class States:
    """`titles`, `intervals` and `values` are by name. A continuous node without levels has no states."""

    node: str
    names: list[str]
    titles: dict[str, str]
    intervals: dict[str, Interval]
    values: dict[str, float]

    def index(self, entry: str) -> int:
        """The state that is meant by a name, by `#k` (counted from 0) or by a number."""
        try:
            if entry.startswith("#"):
                return range(len(self.names)).index(int(entry[1:]))
            if entry in self.names:
                return self.names.index(entry)
            return self.names.index(self._holding(float(entry)))
        except ValueError:
            raise FileError(f"“{entry[:40]}” stands for no state of “{self.node}”.") from None

    def _holding(self, number: float) -> str:
        spans = {name: ends(interval) for name, interval in self.intervals.items()}
        inside = [name for name, (low, high) in spans.items() if low <= number < high]
        # Netica's highest interval includes its upper edge.
        inside += [name for name, (_, high) in spans.items() if number == high]
        inside += [name for name, value in self.values.items() if math.isclose(value, number, rel_tol=1e-6)]
        if not inside:
            raise ValueError
        return inside[0]


def states_of(block: Block) -> States:
    names, titles, levels = block.items("states"), block.items("statetitles"), block.numbers("levels")
    if names and not names[-1]:
        names.pop()
    continuous = block.word("discrete", "TRUE") == "FALSE"
    by_level = level_names(levels, continuous)
    count = len(names or by_level or titles) or _declared_count(block)
    if levels and len(by_level) != count:
        raise FileError(f"“{block.name}” has {len(levels)} levels but needs {count + continuous}.")
    if not names:
        numbered = [f"state{index}" for index in range(count)]
        titled = [title.strip() or name for title, name in zip(titles, by_level or numbered, strict=False)]
        names = next(each for each in (titled, by_level, numbered) if len(set(each)) == count)
    if not continuous and not all(map(math.isfinite, levels)):
        raise FileError(f"The levels of “{block.name}” must be finite numbers.")
    return States(
        block.name,
        names,
        {name: title for name, title in zip(names, titles, strict=False) if title and title != name},
        dict(zip(names, _intervals(block.name, levels), strict=False)) if continuous else {},
        {} if continuous else dict(zip(names, levels, strict=False)),
    )


def level_names(levels: Sequence[float], continuous: bool) -> list[str]:
    """What states without names are called, much as Netica shows them."""
    if not continuous:
        return [quantity(level) for level in levels]
    return [_interval_name(*sorted(pair)) for pair in pairwise(levels)]


def levels_of(node: Node) -> list[float]:
    """The node's intervals, rising or falling, or nothing unless they follow each other without a gap."""
    rising = edges_of(node.intervals)
    edges = rising or edges_of(node.intervals[::-1])
    levels = edges[:1] + [
        low if high == math.nextafter(low, math.inf) else high for low, high in pairwise(edges)
    ]
    return levels if rising else levels[::-1]


def _intervals(node: str, levels: list[float]) -> list[Interval]:
    edges = sorted(levels)
    if levels not in (edges, edges[::-1]) or any(map(math.isnan, levels)):
        raise FileError(f"The levels of “{node}” must all rise or all fall.")
    # A level that is given twice makes a state for that one value: the narrowest interval there is.
    for index in range(1, len(edges)):
        edges[index] = max(edges[index], math.nextafter(edges[index - 1], math.inf))
    return between(edges) if levels == sorted(levels) else between(edges)[::-1]


def _interval_name(low: float, high: float) -> str:
    if low == high:
        return quantity(low)
    if low == -math.inf:
        return f"< {quantity(high)}"
    return f">= {quantity(low)}" if high == math.inf else f"{quantity(low)} to {quantity(high)}"


def _declared_count(block: Block) -> int:
    count = next(iter(block.numbers("numstates")), 0.0)
    if not (count.is_integer() and 0 <= count <= _MOST_UNNAMED_STATES):
        raise FileError(f"“{block.name}” cannot have {count:g} states.")
    return int(count)
