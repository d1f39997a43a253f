"""The size of a node's card. Layout and canvas both use it, so it measures text without a font."""

from pgmstudio.model import Network, Node
from pgmstudio.model.intervals import looks_numeric

HEADER_HEIGHT = 20.0
ROW_HEIGHT = 15.0
#: With more states than this, the steps of a scale get thin rows, and read as a histogram.
_LONG_SCALE = 12
_THIN_ROW_HEIGHT = 5.0
BOTTOM_PADDING = 3.0
MIN_WIDTH = 156.0
MAX_WIDTH = 260.0
#: What a row needs beside the state's name: its bar, its number and the margins.
BAR_AND_NUMBER_WIDTH = 94.0
FACTOR_SIDE = 16.0
SHADOW_HEIGHT = 26.0
#: The room that a continuous node's density and its numbers take, in rows.
DENSITY_ROWS = 4
_TITLE_CHARACTER = 6.2
_STATE_CHARACTER = 6.0


def card_size(node: Node) -> tuple[float, float]:
    if node.is_factor:
        return FACTOR_SIDE, FACTOR_SIDE
    title = 14 + _TITLE_CHARACTER * len(node.label)
    if node.previous:
        return float(round(min(MAX_WIDTH, title + 6))), SHADOW_HEIGHT
    row = BAR_AND_NUMBER_WIDTH + _STATE_CHARACTER * max(map(len, node.state_labels), default=0)
    width = min(MAX_WIDTH, max(MIN_WIDTH, title, row))
    # The first and the last row have room for their text, however thin they are.
    rows = ROW_HEIGHT + row_height(node) * ((len(node.states) or DENSITY_ROWS) - 1)
    return float(round(width)), HEADER_HEIGHT + rows + BOTTOM_PADDING


def row_height(node: Node) -> float:
    scale = len(node.states) > _LONG_SCALE and (node.intervals or all(map(looks_numeric, node.states)))
    return _THIN_ROW_HEIGHT if scale else ROW_HEIGHT


def link_names(net: Network) -> set[str]:
    """The factors that can be drawn as a plain line, and need no place: the first over each two variables."""
    pairs = (node for node in reversed(net.factors) if len(node.parents) == 2)
    return set({frozenset(node.parents): node.name for node in pairs}.values())
