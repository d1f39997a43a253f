"""Structural EM (Friedman 1997), which learns a graph from rows with gaps and drops none of them.

It alternates between filling the gaps as the present graph expects and searching on the filled rows. Gaps are
filled by Gibbs sampling, several times each, so that a graph on the way never has to be solved exactly.
"""

from collections.abc import Callable, Sequence

import numpy as np

from pgmstudio.learning.counting import count
from pgmstudio.learning.parameters.evidence import weights_of
from pgmstudio.model import Floats
from pgmstudio.model.arrays import normalised
from pgmstudio.model.knowledge import Parents
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress, portion

#: Finds a graph for rows without gaps, given the last one found.
Step = Callable[[Observations, Parents | None, Progress], Parents]

_ROUNDS, _SWEEPS = 6, 8
#: A case with gaps is filled up to this often, and less often if that would make more rows than the limit.
_FILLINGS, _FILLED_ROWS = 10, 20_000


def structural_em(
    observations: Observations,
    sizes: Sequence[int],
    first: Parents,
    step: Step,
    seed: int,
    progress: Progress,
) -> Parents:
    """`first` is the graph for the first filling."""
    filler = _Filler(observations, sizes, seed)
    graph = None
    for done in range(_ROUNDS):
        stage = portion(progress, 1 - 0.6**done, 1 - 0.6 ** (done + 1))
        filled = filler.filled(graph or first, portion(stage, 0, 0.3))
        before, graph = graph, step(filled, graph, portion(stage, 0.3, 1))
        if before is not None and _links(before) == _links(graph):
            break
    assert graph is not None
    return graph


def _links(graph: Parents) -> set[frozenset[int]]:
    return {frozenset((parent, child)) for child, parents in enumerate(graph) for parent in parents}


class _Filler:
    """Copies of the rows with gaps, each a Markov chain that goes on from one graph to the next."""

    def __init__(self, observations: Observations, sizes: Sequence[int], seed: int) -> None:
        self._sizes, self._rng, self._seen = sizes, np.random.default_rng(seed), observations
        gappy, weights = (observations.codes < 0).any(axis=0), weights_of(observations)
        fillings = min(_FILLINGS, _FILLED_ROWS / weights[gappy].sum())
        copies = np.where(gappy, np.maximum(np.round(weights * fillings), 1), 1).astype(np.intp)
        codes = np.repeat(observations.codes, copies, axis=1)
        self._rows = Observations(codes, np.repeat(weights / copies, copies))
        self._gaps = {
            node: np.flatnonzero(column < 0) for node, column in enumerate(codes) if column.min() < 0
        }
        for node, gaps in self._gaps.items():
            [seen] = count(observations, sizes, [(node,)])
            codes[node, gaps] = self._rng.choice(sizes[node], len(gaps), p=normalised(seen + 1e-9))

    def filled(self, graph: Parents, progress: Progress) -> Observations:
        families = [(*parents, child) for child, parents in enumerate(graph)]
        families = [family for family in families if self._gaps.keys() & set(family)]
        for sweep in range(_SWEEPS):
            progress(sweep / _SWEEPS)
            # The very first tables come from what was seen, as gaps filled blindly weaken every arc.
            tables = count(self._seen, self._sizes, families)
            logs = [np.log(normalised(table + 1 / table.shape[-1])) for table in tables]
            for node in self._gaps:
                self._redraw(node, [each for each in zip(families, logs, strict=True) if node in each[0]])
            self._seen = self._rows
        return Observations(self._rows.codes.copy(), self._rows.weights)

    def _redraw(self, node: int, factors: Sequence[tuple[tuple[int, ...], Floats]]) -> None:
        codes, gaps = self._rows.codes, self._gaps[node]
        # The largest of log-probabilities plus Gumbel noise is a draw from the distribution.
        logs = self._rng.gumbel(size=(len(gaps), self._sizes[node]))
        for family, table in factors:
            others = tuple(codes[member, gaps] for member in family if member != node)
            logs += np.moveaxis(table, family.index(node), -1)[others]
        codes[node, gaps] = logs.argmax(axis=1)
