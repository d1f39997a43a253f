"""The moral graph, which links every two variables that share a table (Lauritzen and Spiegelhalter, 1988)."""

from itertools import combinations

from pgmstudio.errors import TooLarge
from pgmstudio.model import Arc, Network

#: A node with a few hundred parents would add more links than this by itself.
MAX_LINKS = 100_000


def moral_links(net: Network) -> dict[Arc, bool]:
    """Each link, its ends in `net.order`, and whether it was added only to marry two parents."""
    turn = {name: index for index, name in enumerate(net.order)}
    links: dict[Arc, bool] = {} if net.undirected else dict.fromkeys(net.arcs, False)
    for node in net:
        for pair in combinations(sorted(node.family, key=turn.__getitem__), 2):
            links.setdefault(pair, not net.undirected)
            if len(links) > MAX_LINKS:
                raise TooLarge(f"The moral graph has more than {MAX_LINKS:,} links, too many to show.")
    return links
