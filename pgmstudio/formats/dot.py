"""DOT, the language of Graphviz: a drawing of the network, without its numbers."""

import re
from collections.abc import Mapping

from pgmstudio.formats.text.identifiers import identifier, stand_ins
from pgmstudio.model import Network, Node, Note, Point
from pgmstudio.notation import UNDECIDED_ARC

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
#: Older versions of Graphviz refuse a quoted string of more than 16 kB, but join shorter ones.
_PIECE = 2000


def dumps(net: Network) -> bytes:
    names = stand_ins(net.names, identifier)
    lines = ["digraph {", '  node [shape="box", style="rounded"];']
    if net.undirected:
        lines.append('  edge [dir="none"];')
    if net.title:
        lines.append(f'  graph [label={_text(net.title)}, labelloc="t"];')
    lines += (f'  "{names[node.name]}" [{_listed(_node(node))}];' for node in net)
    # No identifier has a blank, so a note's name is no node's.
    lines += (f'  "note {number}" [{_listed(_note(note))}];' for number, note in enumerate(net.notes, 1))
    for parent, child in net.arcs:
        style = ' [style="dashed"]' if net[child].decision else ""
        if parent in net[child].undecided:
            style += ' [dir="both", arrowhead="odot", arrowtail="odot"]'
        lines.append(f'  "{names[parent]}" -> "{names[child]}"{style};')
    if any(node.undecided for node in net):
        lines.append(
            f'  "the legend" [shape="plaintext", label={_text(f"Arcs with rings: {UNDECIDED_ARC}")}];'
        )
    return "\n".join([*lines, "}", ""]).encode()


def _node(node: Node) -> dict[str, str]:
    drawn = _drawn(node.label, node.position, node.colour)
    style = ["solid" if node.decision or node.is_factor else "rounded", *["filled"] * bool(node.colour)]
    return drawn if style == ["rounded"] else drawn | {"style": _text(",".join(style))}


def _note(note: Note) -> dict[str, str]:
    style = "filled" if note.colour else "solid"
    return _drawn(note.text, note.position, note.colour) | {"shape": '"note"', "style": _text(style)}


def _drawn(label: str, position: Point | None, colour: str | None) -> dict[str, str]:
    attributes = {"label": _text(label)}
    if position is not None:
        # In Graphviz y runs upward.
        attributes["pos"] = f'"{position[0]:.10g},{0 - position[1]:.10g}"'
    if colour is not None:
        red, green, blue = bytes.fromhex(colour[1:])
        dark = 0.299 * red + 0.587 * green + 0.114 * blue < 128
        attributes |= {"fillcolor": _text(colour), "fontcolor": _text("white" if dark else "black")}
    return attributes


def _listed(attributes: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in attributes.items())


def _text(text: str) -> str:
    """Quoted so that it is drawn as it is: Graphviz reads backslashes and HTML entities in any label."""
    text = _CONTROL.sub(" ", text.replace("\r\n", "\n"))
    pieces = [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)] or [""]
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"})
    return " + ".join(f'"{piece.translate(escapes)}"' for piece in pieces)
