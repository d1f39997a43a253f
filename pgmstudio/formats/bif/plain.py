"""Plain BIF, read in bulk: ASCII, each table after its variables, every row given and no properties.

That is how the bnlearn repository is written. A few patterns cut such a file up, and `tables.stacked` does
the rest, as for other formats. Nothing is ever refused here: any other file, sound or not, is left to the
full reader, which can say what is wrong and where.
"""

import math
import re
from collections.abc import Iterable
from itertools import chain, product

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.formats.extras.properties import UNTITLED
from pgmstudio.formats.numbers.tables import stacked
from pgmstudio.formats.text.scanner import C_COMMENTS, number_rows, uncommented
from pgmstudio.limits import check_node_count, check_table_shape
from pgmstudio.model import Floats, Network, Node

_NETWORK = re.compile(r"\s*+network ([\w.-]++)\s*+\{\s*+\}")
_VARIABLE = re.compile(
    r'\s*+variable ([\w.-]++)\s*+\{\s*+type discrete ?\[ ?(\d++) ?\] ?\{([^"{}();]*+)\} ?;\s*+\}'
)
_BLOCK = re.compile(r"\s*+probability ?\(([^)]*+)\)\s*+\{\s*+([^}]*+)\}")
_ROW = re.compile(r"\(([^()]*+)\)([^;]*+);\s*+")
_ONLY_ROW = re.compile(r"table ([^;]*+);\s*+")


def plain_network(data: bytes) -> Network | None:
    """The network that the full reader would give, or None if the file is not plain and sound."""
    try:
        return _network(uncommented(data.decode("ascii"), C_COMMENTS))
    except (KeyError, StudioError, ValueError):
        return None


def _network(text: str) -> Network | None:
    if not (title := _NETWORK.match(text)):
        return None
    states: dict[str, tuple[str, ...]] = {}
    shapes: list[tuple[int, ...]] = []
    families, bodies = {}, []
    begun, end = 0, title.end()
    while end > begun:
        begun = end
        while found := _VARIABLE.match(text, end):
            (name, count, run), end = found.groups(), found.end()
            own = tuple(run.replace(",", " ").split())
            if name in states or not own or count != str(len(own)):
                return None
            states[name] = own
            check_node_count(len(states))
        while found := _BLOCK.match(text, end):
            (heading, body), end = found.groups(), found.end()
            name, *parents = map(str.strip, heading.replace("|", ",").split(","))
            lists = [*map(states.__getitem__, parents)]
            check_table_shape(name, shape := (*map(len, lists), len(states[name])))
            families[name] = len(shapes), tuple(parents)
            shapes.append(shape)
            bodies.append((body, lists))
    if text[end:].strip() or len(shapes) != len(states):
        return None

    def cells_of(batch: list[int]) -> Floats:
        runs: list[str] = []
        for index in batch:
            runs += _runs(*bodies[index])
        rows, width = number_rows(runs), shapes[batch[0]][-1]
        if set(map(len, rows)) != {width}:
            raise ValueError("A row has too many numbers, or too few.")
        return np.fromiter(chain.from_iterable(rows), np.float64, len(rows) * width)

    tables, nodes = stacked(shapes, cells_of), []
    for name, own in states.items():
        index, above = families[name]
        nodes.append(Node.bare(name, own, above, tables[index]))
    return Network(tuple(nodes), "" if title[1] in UNTITLED else title[1])


def _runs(body: str, lists: list[tuple[str, ...]]) -> Iterable[str]:
    """The text of each row's numbers, in the table's order, given each parent's states."""
    if lists:
        parts = _ROW.split(body)
        if len(parts) // 3 == math.prod(map(len, lists)) and not any(parts[::3]):
            if len(lists) == 1 and lists[0] == tuple(parts[1::3]):
                return parts[2::3]
            labelled = dict(zip(parts[1::3], parts[2::3], strict=True))
            return map(labelled.__getitem__, map(", ".join, product(*lists)))
    elif only := _ONLY_ROW.fullmatch(body):
        return only.groups()
    raise ValueError("The block is not just its rows.")
