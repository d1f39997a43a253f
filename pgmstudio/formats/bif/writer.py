"""From a network to BIF."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from urllib.parse import quote

from pgmstudio.formats.extras.foreign import Property
from pgmstudio.formats.extras.private import PREFIX
from pgmstudio.formats.extras.properties import UNTITLED, Spelling
from pgmstudio.formats.text.identifiers import ascii_word
from pgmstudio.formats.writing import row_texts
from pgmstudio.model import Network, Node

_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "table", "default"}
_SWAP_QUOTES = str.maketrans("\"'", "'\"")


def dumps(net: Network) -> bytes:
    spelling = Spelling(net, _network_name, _node_name, _state_name)
    lines = [f"network {spelling.title} {{", *_property_lines(spelling.network_properties()), "}"]
    for node in net:
        states = spelling.states[node.name]
        lines += [
            f"variable {spelling.names[node.name]} {{",
            f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};",
            *_property_lines(spelling.node_properties(node)),
            "}",
        ]
    for node in net:
        lines += _block_lines(node, spelling)
    return "\n".join([*lines, ""]).encode("ascii")


def _block_lines(node: Node, spelling: Spelling) -> Iterator[str]:
    name, rows = spelling.names[node.name], row_texts(node.table("BIF"), ", ")
    if node.parents:
        yield f"probability ( {name} | {', '.join(spelling.names[parent] for parent in node.parents)} ) {{"
        labels = product(*(spelling.states[parent] for parent in node.parents))
        yield from (f"  ({', '.join(label)}) {row};" for label, row in zip(labels, rows, strict=True))
    else:
        yield from (f"probability ( {name} ) {{", f"  table {rows[0]};")
    yield "}"


def _property_lines(properties: Iterable[Property]) -> Iterator[str]:
    for key, value in properties:
        if key.startswith(PREFIX):
            # Other readers look for signs and keywords even inside strings, so these are escaped as in a URL.
            escaped = quote(value.translate(_SWAP_QUOTES), safe=" ',:?!<>+#")
            value = '"' + re.sub("variable|probability|network", _escaped_word, escaped) + '"'
        yield f"  property {key} = {value};"


def _escaped_word(found: re.Match[str]) -> str:
    return f"%{ord(found[0][0]):02X}{found[0][1:]}"


def _state_name(text: str) -> str:
    word = ascii_word(text)
    if re.match(r"\d+[eE]", word):
        # aGrUM takes 1e5 for a number, though not 15 or 12mg.
        return f"s_{word}"
    return f"{word}_" if word in _KEYWORDS else word


def _node_name(text: str) -> str:
    word = _state_name(text)
    return word if word[0].isalpha() else f"n_{word}"


def _network_name(text: str) -> str:
    return UNTITLED[0] if re.search("variable|probability", name := _node_name(text)) else name
