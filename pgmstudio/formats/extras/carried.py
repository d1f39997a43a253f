"""Parts of another program's file that a model does not use, carried in `verbatim` to be handed back.

A utility or an equation is right only for the nodes that it was written for. So a part is sealed with a
checksum of those, and once they have changed it stays behind, which `comparison` reports as a loss.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import msgspec

from pgmstudio.model import Network, Node, Note

#: A part's key is one of these and then what it is, in words that can be shown.
GENIE, NETICA = "GeNIe's ", "Netica's "
#: What a part can be that is a whole node. Its name follows.
UNUSED = ("utility", "equation", "node")
#: In `verbatim`: the GeNIe submodel that a node or note is in.
WITHIN = "xdsl within"
#: The key of Netica's fonts, shapes and settings.
LOOK = f"{NETICA}display settings"
#: What only draws a part, in XDSL and in DNE.
_DRAWING = re.compile(
    r"<(position|origin)>[^<]*+</\1>|<(?:interior|outline|font|barchart)\b[^<>]*+>"
    r"|\bvisual \w++ \{(?:[^{}]|\{[^{}]*+\})*+\};"
)

Owner = TypeVar("Owner", Network, Node, Note)
#: A node's states in the order that a format writes them.
Order = Callable[[Node], Sequence[str]]


class Part(msgspec.Struct, frozen=True, omit_defaults=True):
    """`text` is in the file's own syntax, where other parts know it as `name`. It `needs` such others.

    It holds while the nodes that it is `on` keep their states and, for a `rule`, the last keeps its table.
    """

    text: str
    name: str = ""
    needs: tuple[str, ...] = ()
    on: tuple[str, ...] = ()
    rule: bool = False
    seal: int = 0


def is_part(key: str) -> bool:
    return key.startswith((GENIE, NETICA))


def unused_nodes(net: Network) -> set[str]:
    """The keys of the parts that are whole nodes."""
    return {key for key in net.verbatim if is_part(key) and key.split(" ")[1] in UNUSED}


def contents(owner: Owner) -> dict[str, str]:
    """What each part says, on one line and without its drawing, for telling two versions apart."""
    parts = _parts(owner, (GENIE, NETICA))
    return {key: " ".join(_DRAWING.sub("", part.text).split()) for key, part in parts.items() if key != LOOK}


def with_parts(owner: Owner, parts: Mapping[str, Part], net: Network, order: Order | None = None) -> Owner:
    """Seals the parts to `net` as it is."""
    texts = {
        key: msgspec.json.encode(msgspec.structs.replace(part, seal=_seal(part, net, order))).decode()
        for key, part in parts.items()
    }
    return replace(owner, verbatim={**owner.verbatim, **texts}) if texts else owner


def without_parts(owner: Owner, program: str) -> Owner:
    others = {key: text for key, text in owner.verbatim.items() if not key.startswith(program)}
    return owner if len(others) == len(owner.verbatim) else replace(owner, verbatim=others)


def holding(owner: Owner, program: str, net: Network, order: Order | None = None) -> dict[str, Part]:
    """The parts whose seal is unbroken."""
    return {
        key: part
        for key, part in _parts(owner, program).items()
        if all(name in net for name in part.on) and part.seal == _seal(part, net, order)
    }


def complete(parts: Mapping[str, Part], taken: Iterable[str], given: Iterable[str] = ()) -> dict[str, Part]:
    """Those whose name is not `taken`, and which need only each other and the names that are `given`."""
    taken, given = set(taken), set(given)
    left = {key: part for key, part in parts.items() if part.name not in taken}
    while True:
        there = given | {part.name for part in left.values()}
        if len(whole := {key: part for key, part in left.items() if there >= {*part.needs}}) == len(left):
            return whole
        left = whole


def _parts(owner: Owner, programs: str | tuple[str, ...]) -> dict[str, Part]:
    parts = {}
    for key, text in owner.verbatim.items():
        if key.startswith(programs):
            with suppress(msgspec.DecodeError):
                parts[key] = msgspec.json.decode(text, type=Part)
    return parts


def _seal(part: Part, net: Network, order: Order | None) -> int:
    nodes = [net[name] for name in part.on]
    if not nodes:
        return 0
    said = [(tuple(order(node)) if order else node.states, node.intervals) for node in nodes]
    seal = zlib.crc32(msgspec.json.encode(said, enc_hook=float))
    if part.rule:
        seal = zlib.crc32(ascii((nodes[-1].parents, nodes[-1].decision)).encode(), seal)
        seal = zlib.crc32(nodes[-1].distribution.expanded().probabilities.astype("<f8").tobytes(), seal)
    return seal
