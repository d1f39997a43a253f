"""What the writers of several formats need."""

from collections.abc import Iterator

import msgspec

from pgmstudio.model import Floats, Network, Node, Table

#: How many numbers are handled at a time, since Python's floats take four times the memory of an array.
_PIECE = 2**18
_TO_RUN, _TO_LINES, _TO_ROUND = map(bytes.maketrans, (b",", b",]", b",[]"), (b" ", b" \n", b" ()"))


def parents_first(net: Network) -> Iterator[Node]:
    """In the network's own order, as far as that allows."""
    done, waiting = set(), list(reversed(net.names))
    while waiting:
        if (name := waiting.pop()) not in done:
            if missing := [parent for parent in net[name].parents if parent not in done]:
                waiting += [name, *reversed(missing)]
            else:
                done.add(name)
                yield net[name]


def experience(table: Table) -> Floats | None:
    """How many cases each row stands for, real and imagined."""
    if table.counts is None or table.inferred is None or table.imagined is None:
        return None
    return table.counts + table.inferred + table.imagined


def run_text(cells: Floats) -> str:
    """All the numbers, parted by blanks."""
    return _json(cells.ravel())[1:-1].translate(_TO_RUN).decode()


def lines_text(rows: Floats) -> str:
    """A line for each row, which begins with a blank."""
    return " " + _json(rows)[2:-2].translate(_TO_LINES, b"[").decode()


def row_texts(table: Table, separator: str) -> list[str]:
    return lines_text(table.rows)[1:].replace("\n ", "\n").replace(" ", separator).split("\n")


def bracketed_text(cells: Floats, between: str) -> str:
    """In a pair of round brackets for each axis."""
    return _json(cells).translate(_TO_ROUND).decode().replace(" (", between + "(")


def _json(cells: Floats) -> bytes:
    """Nested lists, in the shortest digits that give every float back exactly."""
    if cells.size <= _PIECE:
        return msgspec.json.encode(cells.tolist())
    if len(cells) == 1:
        return b"[%s]" % _json(cells[0])
    return b"%s,%s" % (_json(cells[: len(cells) // 2])[:-1], _json(cells[len(cells) // 2 :])[1:])


def nested(rows: list[str], sizes: tuple[int, ...], between: str) -> str:
    """In a pair of brackets for each parent."""
    for size in reversed(sizes):
        rows = [f"({between.join(rows[first : first + size])})" for first in range(0, len(rows), size)]
    return rows[0]
