"""Writing standard UAI: MARKOV for an undirected model, and otherwise BAYES. It has numbers and no names."""

from pgmstudio.formats.writing import lines_text
from pgmstudio.model import Network
from pgmstudio.model.fields import potential_of


def dumps(net: Network) -> bytes:
    index = {name: str(place) for place, name in enumerate(net.variable_names)}
    # Each variable's own potential comes before any factor, which is how it is known again.
    nodes = (*net.variables, *net.factors)
    lines = ["MARKOV" if net.undirected else "BAYES", str(len(index))]
    lines += " ".join(str(len(node.states)) for node in net.variables), str(len(nodes))
    for node in nodes:
        scope = node.family
        lines.append(" ".join([str(len(scope)), *map(index.__getitem__, scope)]))
    for node in nodes:
        cells = potential_of(node).cells if net.undirected else node.table("A UAI file").probabilities
        lines.append(f"\n{cells.size}\n{lines_text(cells.reshape(-1, cells.shape[-1]))}")
    return "\n".join([*lines, ""]).encode()
