"""Tells quickly that a large undirected model is far beyond any junction tree, and so spares the search."""

from collections.abc import Container

from pgmstudio.errors import TooLarge
from pgmstudio.model import Network

#: So many findings cannot undo a tangle, as each takes at most one variable out of a clique.
FEW_FINDINGS = 16

# With fewer variables the proper search is quick enough.
_LEAST_VARIABLES = 2000
_WIDEST = 32
# No clique of over 32 variables fits, and this rough order leaves them up to about three times too wide.
_DEGREES = (2, 4, 6, 8, 10, 13, 16, 20, 26, 32, 42, 54, 70, 90)


def tangled(net: Network, observed: Container[str] = ()) -> bool:
    """Whether summing out the variables with fewest neighbours first (Tinney and Walker, 1967) gets stuck.

    A rule of thumb with a wide margin, not a proof. Directed models have pruning to rescue them.
    """
    if not net.undirected or len(net.variables) < _LEAST_VARIABLES:
        return False
    grid = net.lattice
    # A whole grid needs a clique as wide as its shorter side.
    if grid and not observed and min(grid.rows, grid.columns) > _WIDEST and len(net.factors) >= grid.edges:
        return True
    graph: dict[str, set[str]] = {
        node.name: set() for node in net.variables if node.name not in observed and len(node.states) > 1
    }
    for node in net:
        scope = [name for name in node.parents if name in graph]
        for name in scope:
            graph[name].update(scope)
    for degree in _DEGREES:
        count = None
        while count != (count := len(graph)):
            _thin(graph, degree)
    return bool(graph)


def too_tangled() -> TooLarge:
    return TooLarge(
        "The model is too densely connected for exact probabilities: no junction tree of it would fit."
    )


def _thin(graph: dict[str, set[str]], degree: int) -> None:
    """Sums out variables with at most so many neighbours, no two adjacent. Each set holds its owner too."""
    touched: set[str] = set()
    for name in [name for name, near in graph.items() if len(near) <= degree + 1]:
        if name not in touched:
            near = graph.pop(name)
            near.discard(name)
            touched |= near
            for other in near:
                graph[other] |= near
                graph[other].discard(name)
