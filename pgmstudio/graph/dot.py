"""Layout by Graphviz's dot (Gansner, Koutsofios, North and Vo, 1993), in a process of its own.

pygraphviz holds the interpreter's lock, cannot be interrupted and keeps global state, so on a thread it
would freeze the window. Graphviz sees indexes and sizes, and never a name.
"""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile

from pgmstudio.graph.boxes import Box, BoxIndex
from pgmstudio.graph.routes import Drawing, Lane, Route, along, flattened
from pgmstudio.progress import Progress

Size = tuple[float, float]
Groups = Sequence[Sequence[int]]

#: dot's time depends on the shape of a graph more than on its size, so only a clock can bound it.
TIME_LIMIT = 10.0
_POLLS = 200
#: Past so many arcs, dot tries less hard to avoid crossings and to straighten arcs.
_THOROUGH_ARCS = 400
_CARD_GAP = 24
#: Room for a plate's frame and its caption.
_PLATE_MARGIN = 50
#: Long rows stand further apart, or their arcs would lie flat on one another.
_MIN_ROW_GAP = 44
#: How close an arc may come to a card.
_CLEARANCE = 2.0
_POINTS_PER_INCH = 72
_PROGRAM = """
import sys, pygraphviz
sys.stdout.buffer.write(pygraphviz.AGraph(string=sys.stdin.read()).draw(format="plain", prog="dot"))
"""


def dot_drawing(
    sizes: Sequence[Size],
    arcs: Sequence[tuple[int, int]],
    breadth: int,
    progress: Progress,
    plates: Groups = (),
) -> Drawing | None:
    """The drawing, or None if dot gives up or runs out of time. `breadth` counts the widest layer."""
    plain = _run(_source(sizes, arcs, breadth, plates), progress)
    return None if plain is None else _cleared(_parsed(plain, sizes), arcs, progress)


def _source(sizes: Sequence[Size], arcs: Sequence[tuple[int, int]], breadth: int, plates: Groups) -> str:
    inch = _POINTS_PER_INCH
    row_gap = max(_MIN_ROW_GAP, 4 * breadth)
    effort = "mclimit=4" if len(arcs) <= _THOROUGH_ARCS else "mclimit=0.3 nslimit=1 nslimit1=5"
    lines = [
        f"graph [nodesep={_CARD_GAP / inch:f} ranksep={row_gap / inch:f} {effort}]",
        'node [shape=box fixedsize=true label=""] edge [dir=none]',
        *(f"{node} [width={w / inch:f} height={h / inch:f}]" for node, (w, h) in enumerate(sizes)),
        *(
            f"subgraph cluster{number} {{margin={_PLATE_MARGIN} {' '.join(map(str, nodes))}}}"
            for number, nodes in enumerate(plates)
        ),
        *(f"{parent} -> {child}" for parent, child in arcs),
    ]
    return "digraph {\n" + "\n".join(lines) + "\n}"


def _run(source: str, progress: Progress) -> str | None:
    # Files and not pipes, whose writer would block while the job should be watching for cancellation.
    with TemporaryFile("w+") as given, TemporaryFile("w+") as answer:
        given.write(source)
        given.seek(0)
        # -P: no Python file in the user's folder can stand in for a module.
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM], stdin=given, stdout=answer, stderr=subprocess.DEVNULL
        )
        try:
            for poll in range(_POLLS):
                progress(poll / _POLLS / 2)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(TIME_LIMIT / _POLLS)
                    break
        finally:
            process.kill()
            process.wait()
        answer.seek(0)
        return answer.read() if process.returncode == 0 else None


def _parsed(plain: str, sizes: Sequence[Size]) -> Drawing:
    """Graphviz's `plain` output is in inches, with y upward."""
    (_, _, _, height), *records = (line.split() for line in plain.replace("\\\n", "").splitlines())

    def points(numbers: list[str]) -> Route:
        return tuple(
            (round(float(x) * _POINTS_PER_INCH), round((float(height) - float(y)) * _POINTS_PER_INCH))
            for x, y in zip(numbers[::2], numbers[1::2], strict=True)
        )

    centres, routes = {}, {}
    for kind, *fields in records:
        if kind == "node":
            centres[int(fields[0])] = points(fields[1:3])[0]
        elif kind == "edge":
            routes[int(fields[0]), int(fields[1])] = points(fields[3 : 3 + 2 * int(fields[2])])
    return Drawing([Box.around(centres[node], size) for node, size in enumerate(sizes)], routes)


def _cleared(drawing: Drawing, arcs: Sequence[tuple[int, int]], progress: Progress) -> Drawing:
    """Arcs are straight where they can be. dot's curves, which now and then cut a card, are checked."""
    cards = [card.grown(_CLEARANCE) for card in drawing.cards]
    index, rows = BoxIndex(cards), _rows(drawing.cards)
    routes = {}
    for done, (parent, child) in enumerate(arcs):
        progress((1 + done / len(arcs)) / 2)
        ends = (cards[parent], cards[child])
        if all(card in ends for card in index.cut_by([card.centre for card in ends])):
            continue
        route = drawing.routes.get((parent, child), ())
        if len(route) % 3 != 1 or any(card not in ends for card in index.cut_by(flattened(route))):
            route = _between_cards(drawing.cards[parent], drawing.cards[child], rows)
        routes[parent, child] = route
    return Drawing(drawing.cards, routes)


def _rows(cards: Sequence[Box]) -> list[tuple[Box, list[Box]]]:
    """From the top, each row's outline and its cards."""
    rows = defaultdict(list)
    for card in cards:
        rows[card.centre[1]].append(card)
    return [(Box.enclosing(row), row) for _, row in sorted(rows.items())]


def _between_cards(parent: Box, child: Box, rows: list[tuple[Box, list[Box]]]) -> Route:
    """A route that passes each row through the gap nearest to the straight line."""
    (x, y), (far_x, far_y) = parent.centre, child.centre
    lanes = []
    for outline, row in rows:
        height = outline.centre[1]
        if height == y:
            lanes.append(Lane(x, parent.bottom, outline.bottom))
        elif height == far_y:
            lanes.append(Lane(far_x, outline.top, child.top))
        elif y < height < far_y:
            wanted = x + (far_x - x) * (height - y) / (far_y - y)
            sides = (
                side
                for card in (card.grown(_CARD_GAP / 2) for card in row)
                if card.left < wanted < card.right
                for side in (card.left, card.right)
            )
            gap = min(((abs(side - wanted), side) for side in sides), default=(0, wanted))[1]
            lanes.append(Lane(round(gap), outline.top, outline.bottom))
    return along(lanes)
