"""Colours for painters, each made once."""

from functools import cache, lru_cache

from PySide6.QtGui import QColor

from pgmstudio.model import Do, Finding, Node

from ..theme import Colours


@cache
def ink(colour: str, opacity: float = 1.0) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


@lru_cache(maxsize=1024)
def tint(base: str, colour: str, share: float = 0.3) -> str:
    """A user's colour, softened so that text stays legible on it in either theme."""
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(under + (over - under) * share) for under, over in pairs).hex()


def bar_colour(colours: Colours, node: Node, finding: Finding | None) -> str:
    if finding is None:
        return colours.of_role(node.role)[0]
    return colours.forced if isinstance(finding, Do) else colours.observed
