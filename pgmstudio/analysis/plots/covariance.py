"""How far order reaches in a lattice: the covariance of two spins against their distance."""

import numpy as np

from pgmstudio.inference import Engine
from pgmstudio.model import Floats
from pgmstudio.model.lattices import lattice_of
from pgmstudio.progress import Progress, unwatched


def covariances(engine: Engine, progress: Progress = unwatched) -> Floats:
    """Exactly and without findings, from a cell a quarter of the way along the middle row to its right.

    Item d is E[s s'] − E[s] E[s'] for spins ±1 that are d apart. In general it is how much more often the
    two agree than if they were independent, times q / (q − 1) for q states.
    """
    net = engine.network
    grid = lattice_of(net)
    start = grid.rows // 2 * grid.columns
    names = grid.cells[start + grid.columns // 4 : start + grid.columns]
    prior = engine.exact_query(None, progress)
    excess = np.zeros(len(names))
    for index, (state, chance) in enumerate(prior[names[0]].items()):
        progress(index / len(grid.states))
        if chance > 0:
            given = engine.exact_query({names[0]: state}, progress)
            excess += [chance * (given.vector(name)[index] - prior.vector(name)[index]) for name in names]
    return excess * (len(grid.states) / (len(grid.states) - 1))
