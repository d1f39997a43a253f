"""From a network to XMLBIF."""

from collections.abc import Iterable
from html import escape

from pgmstudio.formats.extras.foreign import Property
from pgmstudio.formats.extras.private import PREFIX
from pgmstudio.formats.extras.properties import Spelling
from pgmstudio.formats.text.identifiers import single_line
from pgmstudio.formats.writing import lines_text
from pgmstudio.formats.xmlbif.outcomes import weka_titles
from pgmstudio.model import Network

_FROM_WEKA = ("state_titles", "intervals")
#: pgmpy refuses a second equals sign, and XML forbids the other two. Only JSON strings can hold them.
_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "=\ufffe\uffff"} | {
    ord(char): escape(char) for char in "&<>"
}


def dumps(net: Network) -> bytes:
    spelling = Spelling(net, _plain, _plain, _plain)
    names = {name: escape(written, quote=False) for name, written in spelling.names.items()}
    # Most nodes share their states with others.
    lists = set(spelling.states.values())
    outcomes = {each: _elements("OUTCOME", [escape(state, quote=False) for state in each]) for each in lists}
    like_weka = set(filter(weka_titles, lists))
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>\n',
        _elements("NAME", [escape(spelling.title, quote=False)], "  "),
        _property_elements(spelling.network_properties(), "  "),
    ]
    for node in net:
        properties, states = spelling.node_properties(node), spelling.states[node.name]
        if states in like_weka:
            # They must not come back with labels and intervals.
            properties += [(PREFIX + key, "{}") for key in _FROM_WEKA if not getattr(node, key)]
        parts.append(
            f'  <VARIABLE TYPE="nature">\n    <NAME>{names[node.name]}</NAME>\n'
            f"{outcomes[states]}{_property_elements(properties)}  </VARIABLE>\n"
        )
    for node in net:
        given, rows = _elements("GIVEN", map(names.__getitem__, node.parents)), node.table("XMLBIF").rows
        parts.append(
            f"  <DEFINITION>\n    <FOR>{names[node.name]}</FOR>\n{given}"
            f"    <TABLE>\n{lines_text(rows)}\n    </TABLE>\n  </DEFINITION>\n"
        )
    return "".join([*parts, "</NETWORK>\n</BIF>\n"]).encode()


def _elements(tag: str, escaped: Iterable[str], margin: str = "    ") -> str:
    return "".join([f"{margin}<{tag}>{text}</{tag}>\n" for text in escaped])


def _property_elements(properties: Iterable[Property], margin: str = "    ") -> str:
    texts = [f"{key} = {value.translate(_ESCAPES)}" for key, value in properties]
    return _elements("PROPERTY", texts, margin)


def _plain(text: str) -> str:
    """Without the characters that XML forbids, and the white space that its readers trim."""
    return single_line(text) or "x"
