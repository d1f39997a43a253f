"""The ways of learning a graph. This module is light, so that menus and help can list them."""

from typing import NamedTuple

from pgmstudio.errors import StudioError, suggest


class Method(NamedTuple):
    title: str
    sentence: str
    needs_target: bool = False
    #: Whether it climbs a score, so that it can start from a graph and has a best graph so far.
    searches: bool = False
    #: Whether its arcs point as its shape demands, which says nothing about causes.
    fixed_shape: bool = False


DEFAULT_METHOD = "order"
METHODS = {
    "order": Method(
        "Thorough search", "Tries many orders of the nodes; the best choice for most data.", searches=True
    ),
    "hill-climbing": Method(
        "Hill climbing",
        "Changes one arc at a time; quick, but may stop short of the best graph.",
        searches=True,
    ),
    "pc": Method("Independence tests (PC)", "Joins two nodes unless others explain why they go together."),
    "chow-liu": Method(
        "Tree (Chow–Liu)", "Keeps the strongest arcs, with one parent each.", fixed_shape=True
    ),
    "naive-bayes": Method(
        "Naive Bayes", "Joins the target to every other node; good with few cases.", True, fixed_shape=True
    ),
    "tan": Method(
        "Tree-augmented naive Bayes",
        "Naive Bayes, with the strongest arcs among the other nodes too.",
        True,
        fixed_shape=True,
    ),
}


def method_named(key: str) -> Method:
    if key not in METHODS:
        raise StudioError(
            f"There is no method “{key}”.{suggest(key, METHODS)} The methods are {', '.join(METHODS)}."
        )
    return METHODS[key]
