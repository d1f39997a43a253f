"""Netica's `visual` blocks: centres, the bends of links, captions, and the node sets that give colours."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from pgmstudio.errors import FileError
from pgmstudio.formats.dne.syntax import Block
from pgmstudio.model import Network, Note, Point

#: Netica colours only sets of nodes, so each of our colours is written as a set.
COLOUR_SET = "Colour_"
#: The settings that a file gets unless it came with others.
USUAL = {"autoupdate": "TRUE", "defdispform": "BELIEFBARS", "nodelabeling": "TITLE"}
#: Netica places a caption by its centre, and we by its corner. This is roughly a letter's size.
_LETTER = (7, 16)
_MARGIN = 100
_STEPS_IN_A_CURVE = 4


def points(visual: Block, key: str, origin: Point) -> list[Point]:
    numbers = visual.numbers(key)
    if len(numbers) % 2 or not all(map(math.isfinite, numbers)):
        raise FileError(f"“{key} = {visual.fields[key][:40]}” does not hold pairs of coordinates.")
    return [(x + origin[0], y + origin[1]) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def point_text(point: Point, origin: Point) -> str:
    return f"({round(point[0] - origin[0])}, {round(point[1] - origin[1])})"


def origin_of(net: Network) -> Point:
    """Netica's page has no negative coordinates, so a drawing that has them is moved."""
    every = [node.position for node in net if node.position] + [note.position for note in net.notes]
    every += [point for node in net for route in node.routes.values() for point in route]
    x, y = (min((point[axis] for point in every), default=0) for axis in (0, 1))
    return (math.floor(x) - _MARGIN if x < 0 else 0, math.floor(y) - _MARGIN if y < 0 else 0)


def routes(visual: Block, parents: Sequence[str], origin: Point) -> dict[str, list[Point]]:
    """A link with bends, as a spline whose pieces are straight."""
    by_number = {str(number): parent for number, parent in enumerate(parents, 1)}
    found = {}
    for link in visual.within("link"):
        if link.name in by_number and len(path := points(link, "path", origin)) > 2:
            found[by_number[link.name]] = [path[0]] + [
                (x + (to_x - x) * third / 3, y + (to_y - y) * third / 3)
                for (x, y), (to_x, to_y) in pairwise(path)
                for third in (1, 2, 3)
            ]
    return found


def path_of(route: Sequence[Point]) -> Iterator[Point]:
    """A spline as a line with bends."""
    yield route[0]
    for start in range(0, len(route) - 1, 3):
        piece = np.array(route[start : start + 4])
        steps = 1 if np.allclose(np.diff(piece, 2, axis=0), 0, atol=0.5) else _STEPS_IN_A_CURVE
        for t in np.arange(1, steps + 1) / steps:
            x, y = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ piece
            yield float(x), float(y)


def caption_corner(text: str, centre: Point) -> Point:
    across, down = _half_size(text)
    return centre[0] - across, centre[1] - down


def caption_centre(note: Note) -> Point:
    across, down = _half_size(note.text)
    return note.position[0] + across, note.position[1] + down


def colours(bnet: Block) -> dict[str, str]:
    """By node. Of the sets that a node is in, the one listed last gives its colour."""
    members = {group.name: group.items("nodes") for group in bnet.within("nodeset")}
    found: dict[str, str] = {}
    for look in bnet.part("visual").within("nodeset"):
        colour = re.fullmatch("0X([0-9A-F]{1,8})", look.word("color"))
        if colour and look.word("disabled", "0") in ("0", "FALSE"):
            found |= dict.fromkeys(members.get(look.name, ()), f"#{int(colour[1], 16) & 0xFFFFFF:06x}")
    return found


def _half_size(text: str) -> Point:
    lines = text.split("\n")
    return max(map(len, lines)) * _LETTER[0] // 2, len(lines) * _LETTER[1] // 2
