"""Random undirected models, and their answers by enumeration."""

import numpy as np

from pgmstudio.model.fields import markov_field
from pgmstudio.model.findings import likelihood


def random_field(seed, variables=6, factors=8, spread=1.0, zeros=0.0):
    """Weights are about 10 ** ±`spread`. The combination of all first states is always possible."""
    random = np.random.default_rng(seed)
    sizes = random.choice([1, 2, 2, 3, 3], variables)
    made = []
    for _ in range(factors):
        scope = random.choice(variables, random.integers(1, min(3, variables) + 1), replace=False)
        cells = 10 ** random.uniform(-spread, spread, sizes[scope])
        cells.flat[1:] *= random.random(cells.size - 1) >= zeros
        made.append(([f"v{index}" for index in scope], cells))
    return markov_field({f"v{index}": "abc"[:size] for index, size in enumerate(sizes)}, made)


def log_weights(net, findings=None):
    """Of every combination of states, with an axis for each variable."""
    names = net.variable_names
    logs = np.zeros([len(node.states) for node in net.variables])
    grid = dict(zip(names, np.indices(logs.shape), strict=True))
    with np.errstate(divide="ignore"):
        for node in net:
            logs += np.log(node.distribution.cells)[tuple(grid[name] for name in node.family)]
        for name, finding in (findings or {}).items():
            logs += np.log(likelihood(net[name], finding))[grid[name]]
    return logs


def log_partition(net, findings=None):
    return np.logaddexp.reduce(log_weights(net, findings), axis=None)


def marginal(net, names, findings=None):
    joint = np.exp(log_weights(net, findings) - log_partition(net, findings))
    return np.einsum(joint, range(joint.ndim), [net.variable_names.index(name) for name in names])


def square():
    """The “misconception” example: Koller and Friedman (2009), figures 4.1 and 4.2."""
    edges = {
        "AB": [[30, 5], [1, 10]],
        "BC": [[100, 1], [1, 100]],
        "CD": [[1, 100], [100, 1]],
        "DA": [[100, 1], [1, 100]],
    }
    return markov_field(dict.fromkeys("ABCD", "01"), edges.items())
