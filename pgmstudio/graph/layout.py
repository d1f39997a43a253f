"""Automatic layout: a place for every card, with no overlaps."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import ceil, hypot, isqrt
from statistics import fmean

from pgmstudio.graph.boxes import Box, BoxIndex
from pgmstudio.graph.cards import MAX_WIDTH, card_size, link_names
from pgmstudio.graph.dot import dot_drawing
from pgmstudio.graph.grid import grid_drawing
from pgmstudio.graph.spread import spread_of, with_spread
from pgmstudio.graph.springs import spring_places
from pgmstudio.model import Network, temporal
from pgmstudio.model.node import MAX_COORDINATE, Node, Note, Point
from pgmstudio.progress import Progress, unwatched

#: dot makes a node of its own wherever an arc passes a layer. With more nodes in all, it is not tried.
_DOT_NODES = 12_000
#: dot never folds a layer, so a wider one, or a network without arcs, does better in the grid.
_DOT_BREADTH = 40
#: The space left around a card that is put among others.
_GAP = 12.0
#: Other tools' nodes are down to a quarter as wide as cards.
_SCALES = (1.0, 1.2, 1.4, 1.7, 2.0, 2.4, 2.8, 3.4, 4.0)
#: When no more than this share of the cards overlap, they move, and the drawing is not stretched further.
_FEW = 0.05
#: So many cards look for room near their neighbours, and any more go below the drawing.
_SEARCHES = 300
_NEARBY = sorted(product(range(-600, 601, 50), range(-400, 401, 40)), key=lambda offset: hypot(*offset))


def arrange(net: Network, progress: Progress = unwatched) -> Network:
    """The network drawn afresh in layers, parents above children, with no arc through a card.

    The nodes of a plate stay together. An undirected model has no layers: linked variables go near
    each other.
    """
    if not net.nodes:
        return net
    if net.undirected:
        return _arranged_field(net, progress)
    index = {name: number for number, name in enumerate(net.names)}
    sizes = [card_size(node) for node in net]
    parents = [[index[parent] for parent in node.parents] for node in net]
    arcs = [(index[parent], index[child]) for parent, child in net.arcs]
    layers = _layers([index[name] for name in net.order], parents)
    passes = sum(layers[child] - layers[parent] - 1 for parent, child in arcs)
    drawing, breadth = None, max(Counter(layers).values())
    if (net.plates or (arcs and breadth <= _DOT_BREADTH)) and len(net) + passes <= _DOT_NODES:
        plates = [[index[name] for name in plate.nodes] for plate in net.plates]
        drawing = dot_drawing(sizes, arcs, breadth, progress, plates)
    cards, routes = drawing or grid_drawing(sizes, parents, layers, progress)

    def drawn(number: int, node: Node) -> Node:
        progress(1.0)
        bent = {net.names[p]: routes[p, number] for p in parents[number] if (p, number) in routes}
        return replace(node, position=cards[number].centre, routes=bent)

    nodes = tuple(drawn(number, node) for number, node in enumerate(net))
    return with_spread(replace(net, nodes=nodes, notes=_uncovered(net.notes, cards)), 1)


def unroll(net: Network, steps: int, progress: Progress = unwatched) -> Network:
    """`temporal.unroll`, spread as far as it takes for no card to cover another."""
    return placed(temporal.unroll(net, steps), progress, True)


def drawn(net: Network, foreign: bool = False, progress: Progress = unwatched) -> Network:
    """The network ready to show. Cards that overlap were put there by the user, unless they are `foreign`."""
    links = link_names(net)
    whole = all(node.position or node.name in links for node in net)
    return placed(net, progress, foreign) if foreign or not whole else net


def placed(net: Network, progress: Progress = unwatched, foreign: bool = False) -> Network:
    """The network with every card in the clear, and as much of its own drawing as can be kept.

    A drawing that needs nothing comes back as the same object. A crowded one is stretched; the cards that
    still overlap, and those without a position, go to free space. With little to keep, it is arranged.
    A `foreign` drawing remembers its stretch, so that its own program can have it back as it was.
    """
    solid = _solid(net)
    given = sum(node.position is not None for node in solid)
    scale, cards = 1.0, _apart(net, 1.0, margin=0.0)
    if len(cards) == len(solid):
        return net
    points = [*(node.position or (0, 0) for node in net), *(note.position for note in net.notes)]
    reach = max(hypot(*point) for point in points)
    for done, wider in enumerate(_SCALES[1:]):
        progress(done / len(_SCALES))
        if given - len(cards) <= _FEW * given or reach * wider > MAX_COORDINATE / 2:
            break
        if len(stretched := _apart(net, wider, margin=_GAP / 2)) > len(cards):
            scale, cards = wider, stretched
    if 2 * len(cards) <= given or reach > MAX_COORDINATE / 2:
        return arrange(net, progress)

    kept = set(cards)
    cards = _with_the_rest(net, cards, scale, progress)
    nodes = tuple(
        replace(
            node,
            position=node.position if node.name in kept and scale == 1 else _centre(cards, node),
            routes={
                parent: tuple((x * scale, y * scale) for x, y in route)
                for parent, route in node.routes.items()
                if {parent, node.name} <= kept
            },
        )
        for node in net
    )
    notes = [replace(note, position=_scaled(note.position, scale)) for note in net.notes]
    clear = replace(net, nodes=nodes, notes=_uncovered(notes, list(cards.values())))
    return with_spread(clear, spread_of(net) * scale) if foreign else clear


def _arranged_field(net: Network, progress: Progress) -> Network:
    places = spring_places(net, progress)
    rough = net.with_nodes(replace(node, position=places.get(node.name), routes={}) for node in net)
    cards = _with_the_rest(rough, _apart(rough, 1, _GAP), 1, progress)
    nodes = tuple(replace(node, position=_centre(cards, node)) for node in rough)
    return with_spread(replace(net, nodes=nodes, notes=_uncovered(net.notes, list(cards.values()))), 1)


def _solid(net: Network) -> list[Node]:
    """The nodes that need room of their own."""
    links = link_names(net)
    return [node for node in net if node.name not in links]


def _centre(cards: Mapping[str, Box], node: Node) -> Point | None:
    return cards[node.name].centre if node.name in cards else None


def _layers(order: Sequence[int], parents: Sequence[Sequence[int]]) -> list[int]:
    """Each node goes below its parents, and then down to just above its first child."""
    layers = [0] * len(order)
    for node in order:
        layers[node] = max((layers[parent] + 1 for parent in parents[node]), default=0)
    lowest: dict[int, int] = {}
    for node in reversed(order):
        layers[node] = lowest.get(node, layers[node])
        for parent in parents[node]:
            lowest[parent] = min(lowest.get(parent, len(order)), layers[node] - 1)
    return layers


def _scaled(point: Point, scale: float) -> Point:
    return point if scale == 1 else (round(point[0] * scale), round(point[1] * scale))


def _apart(net: Network, scale: float, margin: float) -> dict[str, Box]:
    """At this scale, the cards that overlap none of those kept before them."""
    index, cards = BoxIndex(), {}
    for node in _solid(net):
        if node.position is not None:
            card = Box.around(_scaled(node.position, scale), card_size(node))
            if index.is_free(card.grown(margin)):
                index.add(card)
                cards[node.name] = card
    return cards


def _with_the_rest(net: Network, kept: Mapping[str, Box], scale: float, progress: Progress) -> dict[str, Box]:
    cards, index = dict(kept), BoxIndex(kept.values())
    links = link_names(net)
    homeless = [net[name] for name in net.order if name not in kept and name not in links]
    for done, node in enumerate(homeless[:_SEARCHES]):
        progress(done / len(homeless))
        for card in _candidates(net, node, cards, scale):
            if index.is_free(card.grown(_GAP)):
                index.add(card)
                cards[node.name] = card
                break
    rest = [node for node in homeless if node.name not in cards]
    outline, columns = Box.enclosing(cards.values()), isqrt(len(rest)) + 1
    top = outline.bottom
    for first in range(0, len(rest), columns):
        sizes = {node.name: card_size(node) for node in rest[first : first + columns]}
        for column, (name, size) in enumerate(sizes.items()):
            x = outline.left + (column + 0.5) * (MAX_WIDTH + _GAP)
            cards[name] = Box.around((round(x), round(top + 3 * _GAP + size[1] / 2)), size)
        top = max(cards[name].bottom for name in sizes)
    return cards


def _candidates(net: Network, node: Node, cards: Mapping[str, Box], scale: float) -> Iterator[Box]:
    """Places for a card, the best first: where it was, or else below its parents and above its children."""
    size = card_size(node)
    step = size[1] / 2 + 4 * _GAP
    wishes = [(cards[name].centre[0], cards[name].bottom + step) for name in node.parents if name in cards]
    wishes += [(cards[n].centre[0], cards[n].top - step) for n in net.children[node.name] if n in cards]
    if node.position is not None:
        wishes = [_scaled(node.position, scale)]
    if wishes:
        x, y = (round(fmean(axis)) for axis in zip(*wishes, strict=True))
        yield from (Box.around((x + right, y + down), size) for right, down in _NEARBY)


def _uncovered(notes: Sequence[Note], cards: Sequence[Box]) -> tuple[Note, ...]:
    """Notes that a card would cover move to a column on the right."""
    if not notes:
        return ()
    index, boxes = BoxIndex(cards), [_note_box(note) for note in notes]
    covered = [not index.is_free(box) for box in boxes]
    outline = Box.enclosing(
        [*cards, *(box for box, hidden in zip(boxes, covered, strict=True) if not hidden)]
    )
    moved, top = [], outline.top
    for note, box, hidden in zip(notes, boxes, covered, strict=True):
        moved.append(replace(note, position=(outline.right + 3 * _GAP, top)) if hidden else note)
        top += hidden * (box.bottom - box.top + _GAP)
    return tuple(moved)


def _note_box(note: Note) -> Box:
    """A generous guess, because there is no font to measure with."""
    lines = sum(ceil(len(line) / 30) or 1 for line in note.text.split("\n"))
    x, y = note.position
    return Box(x, y, x + 260, y + 20 + 18 * lines)
