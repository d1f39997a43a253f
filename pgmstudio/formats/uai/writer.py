"""Writing standard UAI: MARKOV for an undirected model, and otherwise BAYES. It has numbers and no names."""

from pgmstudio.formats.tables import row_texts
from pgmstudio.model import Network, Node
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
    lines += map(_potential if net.undirected else _table, nodes)
    return "\n".join([*lines, ""]).encode()


def _table(node: Node) -> str:
    table = node.table("A UAI file")
    return "\n".join(["", str(table.rows.size), *row_texts(table, " ")])


def _potential(node: Node) -> str:
    cells = potential_of(node).cells
    rows = (" ".join(map(repr, row)) for row in cells.reshape(-1, cells.shape[-1]).tolist())
    return "\n".join(["", str(cells.size), *rows])
