"""What cases with gaps are worth: how many whole cases would settle a table's row as well.

It comes from the observed information, which is the change in the E step's counts as each number is nudged
(Oakes, 1999). Neither the cases that EM shared out nor those that were seen whole will do: the first
overstate what is known, and so do the second where gaps are commoner in some cases than in others.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from pgmstudio.model import Floats, Table
from pgmstudio.model.arrays import normalised
from pgmstudio.progress import Progress

_NUDGE = 1e-5
#: A probability below this is at the edge, where the curvature says nothing.
_EDGE = 1e-8
#: The least share of its information that a direction keeps. One with none is then as good as unknown.
_FLAT = 1e-9


def worth_of_rows(
    tables: Mapping[str, Table],
    strengths: Mapping[str, Floats],
    counted: Callable[[Mapping[str, Table]], Mapping[str, Floats]],
    progress: Progress,
) -> dict[str, Floats]:
    """In the shape of each table's marks, with NaN where it cannot be told.

    `counted` is the E step. `strengths` are the cases that each row had before, which the result leaves out.
    """
    shares = np.concatenate([table.probabilities for table in tables.values()], axis=None)
    widths = np.concatenate([np.full(table.marks.size, table.shape[-1]) for table in tables.values()])
    owner, firsts = np.repeat(np.arange(len(widths)), widths), np.cumsum(widths) - widths
    strength = np.concatenate([strengths[name] for name in tables], axis=None)
    ends = np.cumsum([table.probabilities.size for table in tables.values()])[:-1]

    def slopes(at: Floats) -> tuple[Floats, Floats]:
        """Of the log-likelihood along each cell's log odds, and the cases in each row."""
        parts = zip(tables.items(), np.split(at, ends), strict=True)
        counts = counted({name: Table(normalised(part.reshape(old.shape))) for (name, old), part in parts})
        cells = np.concatenate([counts[name] for name in tables], axis=None)
        cases = np.add.reduceat(cells, firsts)
        return cells - cases[owner] * at / np.add.reduceat(at, firsts)[owner], cases

    here, cases = slopes(shares)
    moving = (shares > _EDGE) & (cases + strength > _EDGE)[owner]
    # Each row's largest cell is the one against which the others' odds are taken.
    moving[np.lexsort((-shares, owner))[firsts]] = False
    free = np.flatnonzero(moving)
    # How each cell's probability follows each free log odds.
    follows = shares[:, None] * (
        (np.arange(len(shares))[:, None] == free) - (owner[:, None] == owner[free]) * shares[free]
    )
    information = strength[owner[free], None] * follows[free]
    for column, cell in enumerate(free):
        progress(column / len(free))
        nudged = shares.copy()
        nudged[cell] *= np.exp(_NUDGE)
        information[:, column] += (here - slopes(nudged)[0])[free] / _NUDGE
    scale = np.sqrt((cases + strength)[owner[free]] * shares[free])
    sizes, ways = np.linalg.eigh((information + information.T) / 2 / np.outer(scale, scale))
    variances = ((follows / scale) @ ways) ** 2 @ (1 / np.maximum(sizes, _FLAT))
    with np.errstate(divide="ignore", invalid="ignore"):
        by_cell = np.where(variances > 0, shares * (1 - shares) / variances, np.nan)
    worth = np.clip(np.fmin.reduceat(by_cell, firsts) - strength, 0, cases)
    parts = np.split(worth, np.cumsum([table.marks.size for table in tables.values()])[:-1])
    return {name: part.reshape(tables[name].marks.shape) for name, part in zip(tables, parts, strict=True)}
