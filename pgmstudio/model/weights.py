"""The weights of a potential as people type, copy and paste them."""

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.model.arrays import Floats
from pgmstudio.model.intervals import quantity, read_measurement


def read_weight(text: str) -> float:
    if (weight := read_measurement(text)) < 0:
        raise ModelError(f"“{text.strip()}” is below 0. A weight is any number, 0 or more.")
    return weight + 0.0


def write_weights(block: Floats) -> str:
    return "".join("\t".join(map(quantity, row)) + "\n" for row in block)


def read_weights(text: str) -> Floats:
    """A block of numbers, parted by tabs as from a spreadsheet, or else by semicolons or blanks."""
    separator = next((mark for mark in "\t;" if mark in text), None)
    rows = [line.split(separator) for line in text.splitlines() if line.strip()]
    if not rows:
        raise ModelError("The clipboard holds no numbers.")
    if len({len(row) for row in rows}) > 1:
        raise ModelError("The rows do not all have the same number of weights.")
    return np.array([[read_weight(cell) for cell in row] for row in rows])
