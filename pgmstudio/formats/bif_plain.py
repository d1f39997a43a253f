"""Plain BIF, read in bulk: ASCII, variables and then tables, with every row given and no properties.

That is how the bnlearn repository is written. Token by token, most of the time would go on each node's own
checks, so here all rows of one width are parsed and checked as one table. Nothing is ever refused: any other
file, sound or not, is left to the full reader, which can say what is wrong and where.
"""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from pgmstudio.errors import StudioError
from pgmstudio.formats.properties import UNTITLED
from pgmstudio.formats.scanner import C_COMMENTS, Scanner, number_rows, words
from pgmstudio.formats.tables import Family
from pgmstudio.limits import check_node_count, check_table_shape
from pgmstudio.model import Network, Node, Table

_NETWORK = re.compile(r"(?:\s*+network ([\w.-]++)\s*+\{\s*+\})?")
_VARIABLE = re.compile(
    r'\s*+variable ([\w.-]++)\s*+\{\s*+type discrete ?\[ ?(\d++) ?\] ?\{([^"{}();]*+)\} ?;\s*+\}'
)
_BLOCK = re.compile(r"\s*+probability ?\(([^)]*+)\)\s*+\{([^}]*+)\}")
_ROW = re.compile(r"\(([^()]*+)\)([^;]*+);")
# Python's floats take four times the memory of an array, so only about this many exist at a time.
_BATCH_CELLS = 2**14


class _Block(NamedTuple):
    name: str
    parents: tuple[str, ...]
    shape: tuple[int, ...]
    body: str


def plain_network(data: bytes) -> Network | None:
    """The network that the full reader would give, or None if the file is not plain and sound."""
    try:
        return _network(Scanner(data.decode("ascii"), C_COMMENTS))
    except (KeyError, StudioError, UnicodeDecodeError):
        return None


def _network(scanner: Scanner) -> Network | None:
    title, variables = scanner.match(_NETWORK)[1], scanner.repeated(_VARIABLE)
    check_node_count(len(variables))
    states = {name: tuple(words(run)) for name, _, run in variables}
    texts = scanner.repeated(_BLOCK)
    counted = all(count == str(len(states[name])) != "0" for name, count, _ in variables)
    if not (title and counted and len(variables) == len(states) == len(texts)) or scanner.take():
        return None
    blocks = []
    for heading, body in texts:
        name, *parents = map(str.strip, heading.replace("|", ",").split(","))
        shape = (*[len(states[parent]) for parent in parents], len(states[name]))
        check_table_shape(name, shape)
        blocks.append(_Block(name, tuple(parents), shape, body))
    nodes = {}
    for batch in _batches(blocks):
        runs = [run for block in batch for run in _runs(block, states)]
        sizes = {"row": [""] * len(runs), "state": states[batch[0].name]}
        stack = Table(Family("state", ["row"], sizes).from_rows(number_rows(runs)))
        for block, table in zip(batch, stack.parts([block.shape for block in batch]), strict=True):
            nodes[block.name] = Node(block.name, states[block.name], block.parents, table)
    return Network(tuple(map(nodes.__getitem__, states)), "" if title in UNTITLED else title)


def _batches(blocks: list[_Block]) -> Iterator[list[_Block]]:
    """Blocks whose rows are of one width."""
    batch: list[_Block] = []
    cells = 0
    for block in sorted(blocks, key=lambda block: block.shape[-1]):
        if batch and (cells > _BATCH_CELLS or block.shape[-1] != batch[0].shape[-1]):
            yield batch
            batch, cells = [], 0
        batch.append(block)
        cells += math.prod(block.shape)
    if batch:
        yield batch


def _runs(block: _Block, states: Mapping[str, tuple[str, ...]]) -> list[str]:
    """The text of each row's numbers, in the table's order."""
    body = block.body.strip()
    if body.endswith(";"):
        if not block.parents and body.startswith("table "):
            return [body[len("table ") : -1]]
        parts = _ROW.split(body)
        if (
            block.parents
            and len(parts) // 3 == math.prod(block.shape[:-1])
            and not "".join(parts[::3]).strip()
        ):
            labelled = dict(zip(parts[1::3], parts[2::3], strict=True))
            labels = map(", ".join, product(*map(states.__getitem__, block.parents)))
            return list(map(labelled.__getitem__, labels))
    raise KeyError(block.name)
