"""The recipe of an Ising or Potts grid, which a model remembers. `lattices` builds from it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from pgmstudio.errors import ModelError, TooLarge
from pgmstudio.limits import MAX_NODES
from pgmstudio.model.kinds.potential import Potential

MAX_STATES = 9
#: A float holds no weight much above e to this power.
MAX_EXPONENT = 300


@dataclass(frozen=True)
class Lattice:
    """With two states it is Ising's: a picture of spins s = ±1 weighs exp((J Σ s s' + h Σ s) / T).

    With more it is Potts's: J counts for each pair of neighbours that agree, and h for each cell in the
    last state. J is the `coupling`, h the `field` and T the `temperature`.
    """

    rows: int
    columns: int
    states: tuple[str, ...] = ("down", "up")
    coupling: float = 1.0
    field: float = 0.0
    temperature: float = 2.5

    def __post_init__(self) -> None:
        object.__setattr__(self, "states", tuple(self.states))
        if min(self.rows, self.columns) < 1:
            raise ModelError("A lattice needs at least one row and one column.")
        if (nodes := self.size + self.edges) > MAX_NODES:
            raise TooLarge(f"The lattice would have {nodes:,} cells and links; the limit is {MAX_NODES:,}.")
        check_state_count(len(self.states))
        if not 0 < self.temperature < math.inf:
            raise ModelError("The temperature must be a number above 0.")
        if not all(abs(each) <= MAX_EXPONENT * self.temperature for each in (self.coupling, self.field)):
            raise ModelError(f"The coupling and the field may be up to {MAX_EXPONENT} times the temperature.")

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def edges(self) -> int:
        return 2 * self.size - self.rows - self.columns

    @property
    def is_ising(self) -> bool:
        return len(self.states) == 2

    @property
    def title(self) -> str:
        return f"{'Ising' if self.is_ising else 'Potts'} lattice, {self.rows} × {self.columns}"

    @property
    def critical_temperature(self) -> float:
        """Below it, an endless grid with no field is ordered (Kramers and Wannier, 1941; Potts, 1952)."""
        gap = abs(self.coupling or 1) * (2 if self.is_ising else 1)
        return gap / math.log(1 + math.sqrt(len(self.states)))

    @property
    def cells(self) -> tuple[str, ...]:
        """The variables' names, row by row from `r1c1` at the top left."""
        return _cells(self.rows, self.columns)[0]

    @property
    def places(self) -> Mapping[str, int]:
        """Each cell's place in `cells`."""
        return _cells(self.rows, self.columns)[1]

    @cached_property
    def potentials(self) -> tuple[Potential, Potential]:
        """That of every cell, and that of every edge."""
        agree = np.eye(len(self.states))
        energy = (2 * agree - 1 if self.is_ising else agree) / self.temperature
        return Potential(np.exp(self.field * energy[-1])), Potential.over(np.exp(self.coupling * energy))


@lru_cache(4)
def _cells(rows: int, columns: int) -> tuple[tuple[str, ...], Mapping[str, int]]:
    names = tuple(f"r{row + 1}c{column + 1}" for row in range(rows) for column in range(columns))
    return names, {name: place for place, name in enumerate(names)}


def check_state_count(count: int) -> None:
    if not 2 <= count <= MAX_STATES:
        raise ModelError(f"The cells of a lattice have from 2 to {MAX_STATES} states.")
