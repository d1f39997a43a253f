"""How many cases are needed: the error of tables refitted to samples from the model itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.learning.parameters.priors import DEFAULT_PRIOR, is_locked
from pgmstudio.model import Floats, Network
from pgmstudio.model.arrays import normalised
from pgmstudio.progress import Progress, unwatched

DEFAULT_SIZES = (10, 30, 100, 300, 1000, 3000, 10_000)
MAX_SIZE = 10**6


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """At each of `sizes`, means over table cells. `bias` is squared, so that `mse = bias + variance`.

    `nodes` has the same for each table alone.
    """

    sizes: tuple[int, ...]
    bias: Floats
    variance: Floats
    nodes: Mapping[str, "LearningCurve"]

    @property
    def mse(self) -> Floats:
        return self.bias + self.variance


def learning_curve(
    net: Network,
    sizes: Sequence[int] = DEFAULT_SIZES,
    *,
    repeats: int = 30,
    prior: float = DEFAULT_PRIOR,
    seed: int = 0,
    progress: Progress = unwatched,
) -> LearningCurve:
    """Takes the model for the truth, and refits its unlocked tables from nothing to complete samples.

    Nodes of other kinds are left out.
    """
    net.require_plain("A learning curve")
    from pgmstudio.inference import draw
    from pgmstudio.learning.counting import count, families_of

    sizes = tuple(sorted(set(sizes)))
    if not sizes or sizes[0] < 1 or sizes[-1] > MAX_SIZE:
        raise StudioError(f"A learning curve needs sizes from 1 to {MAX_SIZE:,} cases.")
    if repeats < 2 or seed < 0 or not 0 <= prior < np.inf:
        raise StudioError("A learning curve needs at least 2 repeats, and a prior and seed of 0 or more.")
    # In the order of names, so that the same seed draws the same cases however the nodes are listed.
    net = replace(net, nodes=tuple(sorted(net, key=lambda node: node.name)))
    free = [
        (node, family)
        for node, family in zip(net, families_of(net), strict=True)
        if node.name in net.tables and not is_locked(node)
    ]
    if not free:
        raise StudioError("Every table is locked or of another kind, so there is nothing to learn.")
    states, families = [len(node.states) for node in net], [family for _, family in free]
    errors = [np.zeros((len(sizes), *node.distribution.shape)) for node, _ in free]
    squares = np.zeros((len(free), len(sizes)))
    for repeat, stream in enumerate(np.random.SeedSequence(seed).generate_state(repeats).tolist()):
        cases = draw(net, sizes[-1], seed=stream)
        for step, size in enumerate(sizes):
            progress((repeat + size / sizes[-1]) / repeats)
            for index, counts in enumerate(count(cases.take(slice(size)), states, families)):
                truth = net.tables[free[index][0].name].probabilities
                error = normalised(counts + prior / counts.shape[-1]) - truth
                errors[index][step] += error / repeats
                squares[index, step] += np.mean(error**2) / repeats
    bias = np.array([(error**2).reshape(len(sizes), -1).mean(axis=1) for error in errors])
    # The mean of few repeats is itself noisy, and that noise is variance, not bias.
    bias = np.clip(bias - (squares - bias) / (repeats - 1), 0, squares)
    variance = squares - bias
    nodes = {node.name: LearningCurve(sizes, bias[i], variance[i], {}) for i, (node, _) in enumerate(free)}
    shares = normalised(np.array([net.tables[node.name].probabilities.size for node, _ in free], np.float64))
    return LearningCurve(sizes, shares @ bias, shares @ variance, nodes)
