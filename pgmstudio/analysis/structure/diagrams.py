"""A model's moral graph, factor graph and junction tree, as boxes and lines that are ready to paint."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

from pgmstudio.analysis.structure.cliques import JunctionTree, cells_of
from pgmstudio.graph.boxes import Box
from pgmstudio.graph.dot import Size, dot_drawing
from pgmstudio.graph.factorisation import factorisation, readable
from pgmstudio.graph.layout import drawn
from pgmstudio.graph.moral import moral_links
from pgmstudio.graph.routes import flattened
from pgmstudio.model import Network, Node
from pgmstudio.model.node import Point
from pgmstudio.notation import counted
from pgmstudio.progress import Progress, unwatched

LINE_HEIGHT, PADDING = 16, 5
_LETTER_WIDTH, _WIDEST = 6.8, 150
_SQUARE = (14.0, 14.0)
_LINES_SHOWN, _NAMES_IN_TIP = 8, 60
_GAP = 16
# With more lines than this dot is slow, and the canvas's own places are used.
_DOT_LINES = 300

Kind = Literal["variable", "factor", "clique", "separator"]


class Shape(NamedTuple):
    kind: Kind
    box: Box
    lines: Sequence[str]
    #: The nodes that it stands for.
    names: tuple[str, ...]
    tip: str
    #: A clique's cells as a part of the largest one's.
    weight: float = 0


class Line(NamedTuple):
    points: Sequence[Point]
    added: bool = False


@dataclass(frozen=True)
class Diagram:
    shapes: Sequence[Shape] = ()
    lines: Sequence[Line] = ()
    summary: str = ""


def moral_diagram(net: Network, progress: Progress = unwatched) -> Diagram:
    net.require_static("The moral graph")
    links = moral_links(net)
    index = {name: at for at, name in enumerate(net.variable_names)}
    pairs = {(index[one], index[other]): added for (one, other), added in links.items()}
    shapes = [_variable(node) for node in drawn(net, progress=progress).variables]
    summary = f"{counted(len(links), 'link')}, each between two variables that share a factor."
    if not net.undirected:
        summary = (
            f"{counted(len(net.arcs), 'arc')} without direction, and {counted(sum(links.values()), 'link')} "
            "added (dashed) between parents that share a child."
        )
    return _joined(net, shapes, pairs, summary, progress)


def factor_diagram(net: Network, progress: Progress = unwatched) -> Diagram:
    net.require_static("The factor graph")
    shapes = [_variable(node) for node in drawn(net, progress=progress).variables]
    index = {name: at for at, name in enumerate(net.variable_names)}
    pairs: dict[tuple[int, int], bool] = {}
    for factor in factorisation(net).factors:
        node = net[factor.node]
        ends = [index[name] for name in node.family]
        x, y = shapes[ends[-1]].box.centre
        centre = (x, y - 32)
        if node.is_factor:
            xs, ys = zip(*(shapes[end].box.centre for end in ends), strict=True)
            centre = (fmean(xs), fmean(ys) + 32 * (len(ends) == 1))
        pairs |= {(index[name], len(shapes)): False for name in node.parents}
        if not node.is_factor:
            pairs[len(shapes), ends[-1]] = False
        shapes.append(Shape("factor", Box.around(centre, _SQUARE), (), (node.name,), factor.text))
    kind = "potential" if net.undirected else "table"
    summary = f"{counted(len(index), 'variable')}, and a square for each {kind}, linked to its variables."
    return _joined(net, shapes, pairs, summary, progress)


def tree_diagram(tree: JunctionTree) -> Diagram:
    """From left to right. The longest branch runs straight on, and the others hang below it."""
    cliques = tree.cliques

    def shape(kind: Kind, members: frozenset[int]) -> Shape:
        cells, titles = cells_of(members, tree.structure.sizes), tree.titles(members)
        size = f"{readable(cells)} cells"
        lines = [size] * (kind == "clique") + _shortened(titles, _LINES_SHOWN)
        tip = f"{kind.capitalize()} of {size}: {', '.join(_shortened(titles, _NAMES_IN_TIP))}"
        names = tree.names(members)
        return Shape(kind, Box(0, 0, *_size(lines)), lines, names, tip, min(cells / cliques[0].cells, 1))

    boxes = [shape("clique", clique.members) for clique in cliques]
    shared = {at: shape("separator", each.separator) for at, each in enumerate(cliques) if each.separator}
    depths, branches = _branches(tree)
    # Columns of separators and of cliques take turns.
    widths = [0.0] * (2 * max(depths, default=0) + 2)
    for at, depth in enumerate(depths):
        widths[2 * depth + 1] = max(widths[2 * depth + 1], boxes[at].box.right)
        widths[2 * depth] = max(widths[2 * depth], shared[at].box.right if at in shared else 0)
    lefts = [0.0]
    for column, width in enumerate(widths):
        lefts.append(lefts[-1] + width + _GAP * (1 + column % 2))
    floors = [0.0] * len(widths)
    lines = []
    for branch in branches:
        middle = max(floors[depths[at]] + boxes[at].box.bottom / 2 for at in branch)
        for at in branch:
            column = 2 * depths[at]
            boxes[at] = _moved(boxes[at], (lefts[column + 1] + widths[column + 1] / 2, middle))
            floors[depths[at]] = boxes[at].box.bottom + _GAP
            if (parent := cliques[at].parent) is not None:
                shared[at] = _moved(shared[at], (lefts[column] + widths[column] / 2, middle))
                start, bend = boxes[parent].box.centre, lefts[column] - _GAP
                lines.append(Line([start, (bend, start[1]), (bend, middle), boxes[at].box.centre]))
    return Diagram([*boxes, *shared.values()], lines, str(tree))


def _branches(tree: JunctionTree) -> tuple[list[int], list[list[int]]]:
    """Each clique's depth, and the straight runs of cliques in an order in which no two cross."""
    depths, reach = [0] * len(tree.cliques), [0] * len(tree.cliques)
    children: dict[int | None, list[int]] = {at: [] for at in (None, *range(len(depths)))}
    for at, clique in enumerate(tree.cliques):
        depths[at] = 0 if clique.parent is None else depths[clique.parent] + 1
        children[clique.parent].append(at)
    for at in reversed(range(len(depths))):
        children[at].sort(key=reach.__getitem__)
        reach[at] = 1 + reach[children[at][-1]] if children[at] else 0
    branches, waiting = [], children[None][::-1]
    while waiting:
        branch = [waiting.pop()]
        while below := children[branch[-1]]:
            waiting += below[:-1]
            branch.append(below[-1])
        branches.append(branch)
    return depths, branches


def _joined(
    net: Network, shapes: list[Shape], pairs: dict[tuple[int, int], bool], summary: str, progress: Progress
) -> Diagram:
    """A small Bayesian network is laid out afresh, from left to right as suits a wide page."""
    bends: dict[tuple[int, int], list[Point]] = {}
    if not net.undirected and 0 < len(pairs) <= _DOT_LINES:
        turned = [(box.bottom - box.top, box.right - box.left) for _, box, *_ in shapes]
        breadth = max(Counter(start for start, _ in pairs).values())
        if drawing := dot_drawing(turned, list(pairs), breadth, progress):
            shapes = [
                _moved(each, card.centre[::-1]) for each, card in zip(shapes, drawing.cards, strict=True)
            ]
            bends = {pair: [(y, x) for x, y in flattened(route)] for pair, route in drawing.routes.items()}
    lines = [
        Line([shapes[one].box.centre, *bends.get((one, other), ()), shapes[other].box.centre], added)
        for (one, other), added in pairs.items()
    ]
    return Diagram(shapes, lines, summary)


def _variable(node: Node) -> Shape:
    box = Box.around(node.position or (0, 0), _size([node.label]))
    tip = f"{node.label}: {'continuous' if node.continuous else counted(len(node.states), 'state')}"
    return Shape("variable", box, [node.label], (node.name,), tip)


def _size(lines: Sequence[str]) -> Size:
    width = min(_LETTER_WIDTH * max(map(len, lines)) + 4 * PADDING, _WIDEST)
    return width, LINE_HEIGHT * len(lines) + 2 * PADDING


def _moved(shape: Shape, centre: Point) -> Shape:
    box = shape.box
    return shape._replace(box=Box.around(centre, (box.right - box.left, box.bottom - box.top)))


def _shortened(titles: list[str], most: int) -> list[str]:
    return titles if len(titles) <= most else [*titles[: most - 1], f"and {len(titles) - most + 1:,} more"]
