"""A plain layered layout for graphs too wide or too large for dot, in time about linear in their size.

Cards stand in columns, so the gutters between them are clear from top to bottom, and an arc of any length
needs only two bends.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import ceil, sqrt
from statistics import fmean

from pgmstudio.graph.boxes import Box
from pgmstudio.graph.routes import Drawing, Lane, along
from pgmstudio.progress import Progress

#: The least and the most space between cards. A large graph has more arcs to pass through it.
_GAPS = 60, 260
#: Arcs from different parents take different lanes of a gutter, so that the eye can follow them.
_LANES = 9
_MIN_COLUMNS = 8
#: Columns for each square root of the number of nodes, which gives about the shape of a screen.
_BREADTH = 1.25
_SWEEPS = 7


def grid_drawing(
    sizes: Sequence[tuple[float, float]],
    parents: Sequence[Sequence[int]],
    layers: Sequence[int],
    progress: Progress,
) -> Drawing:
    places = _places(parents, layers)
    gap = min(max(_GAPS[0], len(sizes) // 4), _GAPS[1])
    pitch = max(width for width, _ in sizes) + gap
    heights = [0.0] * (1 + max(row for row, _ in places))
    for (row, _), (_, height) in zip(places, sizes, strict=True):
        heights[row] = max(heights[row], height)
    tops = [0.0]
    for height in heights:
        tops.append(tops[-1] + height + gap)
    cards = [
        Box.around((column * pitch, tops[row] + size[1] / 2), size)
        for (row, column), size in zip(places, sizes, strict=True)
    ]

    routes = {}
    for child, (far_row, far_column) in enumerate(places):
        progress(child / len(places))
        for parent in parents[child]:
            row, column = places[parent]
            lanes = [Lane(column * pitch, cards[parent].bottom, tops[row + 1] - gap)]
            if far_row > row + 1:
                gutter = (far_column + (0.5 if column > far_column else -0.5)) * pitch
                gutter += round(gap * (parent % _LANES - _LANES // 2) / (_LANES + 4))
                lanes.append(Lane(gutter, tops[row + 1], tops[far_row] - gap))
            routes[parent, child] = along([*lanes, Lane(far_column * pitch, tops[far_row], tops[far_row])])
    return Drawing(cards, routes)


def _places(parents: Sequence[Sequence[int]], layers: Sequence[int]) -> list[tuple[int, int]]:
    """Each node's row and column, with long layers folded.

    Sweeps down and up sort each layer by the mean column of its nodes' neighbours (Sugiyama, Tagawa and
    Toda, 1981).
    """
    members, neighbours = defaultdict(list), [list(own) for own in parents]
    for node, layer in enumerate(layers):
        members[layer].append(node)
        for parent in parents[node]:
            neighbours[parent].append(node)
    columns = max(_MIN_COLUMNS, round(_BREADTH * sqrt(len(layers))))
    folds = {layer: ceil(len(members[layer]) / columns) for layer in sorted(members)}
    first_rows = dict(zip(folds, accumulate(folds.values(), initial=0), strict=False))
    places = [(0, 0)] * len(layers)
    for sweep in range(_SWEEPS):
        near = neighbours if sweep else parents
        for layer in sorted(members, reverse=sweep % 2 == 1):
            nodes, rows = members[layer], folds[layer]
            wishes = {node: fmean([places[other][1] for other in near[node]] or [0]) for node in nodes}
            nodes.sort(key=wishes.__getitem__)
            for rank, node in enumerate(nodes):
                places[node] = (first_rows[layer] + rank % rows, rank // rows - len(nodes) // rows // 2)
    return places
