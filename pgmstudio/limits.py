"""The stated limits on input, and their refusals."""

import math
from collections.abc import Iterable

from pgmstudio.errors import TooLarge

MAX_FILE_BYTES = 256 * 2**20
MAX_NODES = 50_000
MAX_TABLE_CELLS = 2**26
# A short file can stand for tables of any size. No file within its own limit could list more cells.
MAX_FILE_CELLS = MAX_FILE_BYTES // 2
# An array has at most 64 axes, and one is the node's own.
MAX_PARENTS = 60
MAX_PLATE_ITEMS = 200_000
MAX_NESTING = 100
MAX_FORMULA_LENGTH = 10_000
# The parts of a formula times the cells of its table.
MAX_FORMULA_STEPS = 2**28


def check_node_count(count: int) -> None:
    if count > MAX_NODES:
        raise TooLarge(f"The model has {count:,} nodes; the limit is {MAX_NODES:,}.")


def check_parent_count(node: str, count: int) -> None:
    if count > MAX_PARENTS:
        raise TooLarge(f"“{node}” would have {count:,} parents; the limit is {MAX_PARENTS}.")


def check_table_shape(node: str, shape: Iterable[int]) -> None:
    sizes = list(shape)
    check_parent_count(node, len(sizes) - 1)
    if (cells := math.prod(sizes)) > MAX_TABLE_CELLS:
        raise TooLarge(f"The table of “{node}” would have {cells:,} cells; the limit is {MAX_TABLE_CELLS:,}.")
