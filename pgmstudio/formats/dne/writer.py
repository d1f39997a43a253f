"""From a network to a Netica file: ASCII, with IDnames, and with parents before their children."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import count

from pgmstudio.formats.dne import drawing
from pgmstudio.formats.dne.extras import user_fields
from pgmstudio.formats.dne.levels import level_names, levels_of
from pgmstudio.formats.dne.parts import hand_back
from pgmstudio.formats.dne.standard import NAME, ORIGIN, TEXTS, understood
from pgmstudio.formats.dne.syntax import Block, id_name, listed, quoted, written
from pgmstudio.formats.extras.carried import NETICA, without_parts
from pgmstudio.formats.extras.private import network_fields
from pgmstudio.formats.extras.properties import STORED_CASE, UNTITLED, Spelling
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.writing import experience, nested, parents_first, row_texts
from pgmstudio.graph.spread import at_file_scale
from pgmstudio.model import Finding, Network, Node, Point, Table
from pgmstudio.model.findings import is_measurement
from pgmstudio.model.intervals import quantity

HEADER = "// ~->[DNET-1]->~"
_nested = partial(nested, between=",\n\t\t")
_SIGNS = str.maketrans(
    {"≤": "<=", "≥": ">=", "ß": "ss", "µ": "u", "°": " deg ", "×": "x", "–": "-", "—": "-", "−": "-"}
    | {"‘": "'", "’": "'", "“": '"', "”": '"'}
)


def dumps(net: Network) -> bytes:
    whole = at_file_scale(net)
    net = replace(
        without_parts(whole, NETICA),
        nodes=tuple(without_parts(node, NETICA) for node in whole),
        notes=tuple(without_parts(note, NETICA) for note in whole.notes),
    )
    spelling, origin = Spelling(net, id_name, id_name, id_name), drawing.origin_of(net)
    findings = next((case.findings for case in net.cases if case.name == STORED_CASE), {})
    name = id_name(net.verbatim.get(NAME, spelling.title))
    nodes = list(parents_first(net))
    blocks = {node.name: _node(node, spelling, findings.get(node.name), origin) for node in nodes}
    captions = list(_captions(net, set(spelling.names.values()), origin))
    settings = dict(drawing.USUAL)
    user = Block("user", "U1", {ORIGIN: quoted(drawing.point_text(origin, (0, 0)))} if any(origin) else {})
    bnet = Block("bnet", name, {"autoupdate": settings.pop("autoupdate")} | _texts(net, name))
    # Constants come before the equations that use them.
    bnet.blocks = [user, Block("visual", "V1", settings), *captions, *blocks.values()]
    hand_back(whole, bnet, blocks, captions, origin)
    colours = [node.colour for node in nodes] + [note.colour for note in net.notes]
    _colour(bnet, zip([*blocks.values(), *captions], colours, strict=True))

    contents = understood(bnet, Reading())
    meant = network_fields(net) | ({"title": None} if name == net.title and name not in UNTITLED else {})
    user.fields |= user_fields(contents.fields, meant)
    for node, each in zip(nodes, contents.variables, strict=True):
        meant = spelling.node_fields(node, each.family.states[-1])
        each.block.part("user").fields |= user_fields(each.fields, meant)
    # Only what is handed back can go beyond ASCII.
    return f"{HEADER}\n\n{written(bnet)}\n".encode("cp1252", "replace")


def _colour(bnet: Block, colours: Iterable[tuple[Block, str | None]]) -> None:
    """With a node set for each colour that the file's own sets do not give."""
    given, sets = drawing.colours(bnet), dict[str, list[str]]()
    for block, colour in colours:
        if colour and colour.lower() != given.get(block.name):
            sets.setdefault(colour[1:].lower(), []).append(block.name)
    for each, members in sets.items():
        name = drawing.COLOUR_SET + each
        bnet.part("visual").blocks.append(Block("nodeset", name, {"color": f"0x00{each}"}))
        bnet.blocks.append(Block("nodeset", name, {"nodes": listed(members)}))


def _node(node: Node, spelling: Spelling, finding: Finding | None, origin: Point) -> Block:
    name, states, edges = spelling.names[node.name], list(spelling.states[node.name]), levels_of(node)
    levels = edges or (list(node.state_values.values()) if len(node.state_values) == len(states) else [])
    table = node.table("A Netica file")
    certain = (
        not edges
        and table.counts is None
        and bool(node.parents)
        and bool((table.rows.max(axis=1) == 1).all())
    )
    certain = certain and bool(((table.rows > 0).sum(axis=1) == 1).all())
    fields = {
        "kind": "DECISION" if node.decision else "NATURE",
        "discrete": "FALSE" if edges else "TRUE",
        "chance": "DETERMIN" if certain or node.decision else "CHANCE",
    }
    # Netica names such states by their levels itself.
    if level_names(levels, bool(edges)) == list(node.states):
        states = [f"#{index}" for index in range(len(states))]
        titles = [node.state_titles.get(state, "") for state in node.states]
    else:
        fields["states"] = listed(states)
        titles = [node.state_label(state) for state in node.states]
    if any(titles) and titles != states:
        fields["statetitles"] = listed(map(_string, titles))
    if levels:
        fields["levels"] = listed(map(_number, levels))
    fields["parents"] = listed(spelling.names[parent] for parent in node.parents)
    if not node.decision:
        fields |= _numbers(table, states if certain else None)
    fields |= _texts(node, name) | _evidence(node, states, finding, bool(edges))
    links = [
        Block(
            "link",
            str(number),
            {"path": listed(drawing.point_text(each, origin) for each in drawing.path_of(route))},
        )
        for number, parent in enumerate(node.parents, 1)
        if (route := node.routes.get(parent))
    ]
    centre = {"center": drawing.point_text(node.position, origin)} if node.position else {}
    return Block(
        "node", name, fields, [Block("user", "U1"), Block("visual", "V1", centre, links if centre else [])]
    )


def _numbers(table: Table, states: list[str] | None) -> dict[str, str]:
    """With `states`, the table is written as a function. One that was never filled in is left out."""
    if table == Table.placeholder(table.shape):
        return {}
    if states:
        return {
            "functable": _nested([states[index] for index in table.rows.argmax(axis=1)], table.shape[:-1])
        }
    fields = {"probs": _nested([f"({row})" for row in row_texts(table, ", ")], table.shape[:-1])}
    if (counts := experience(table)) is not None:
        cases = [_number(each) for each in counts.ravel()]
        fields["numcases"] = cases[0] if len(set(cases)) == 1 else _nested(cases, table.shape[:-1])
    return fields


def _evidence(node: Node, states: list[str], finding: Finding | None, continuous: bool) -> dict[str, str]:
    if isinstance(finding, str):
        return {"evidence": states[node.index(finding)]}
    if is_measurement(finding):
        value = {"value": _number(finding)} if continuous else {}
        return {"evidence": states[node.index(node.state_at(finding))]} | value
    if isinstance(finding, Mapping):
        return {"likelihood": listed(_number(finding[state]) for state in node.states)}
    return {}


def _captions(net: Network, taken: set[str], origin: Point) -> Iterator[Block]:
    names = (name for number in count(1) if (name := f"NOTE{number}") not in taken)
    for note in net.notes:
        name = id_name(note.verbatim[NAME]) if NAME in note.verbatim else next(names)
        taken.add(name := next(names) if name in taken else name)
        fields = {"kind": "CONSTANT", "discrete": "FALSE", "parents": "()", "title": _string(note.text)}
        centre = drawing.point_text(drawing.caption_centre(note), origin)
        yield Block("node", name, fields, [Block("visual", "V1", {"center": centre})])


def _texts(owner: Node | Network, name: str) -> dict[str, str]:
    texts = {theirs: getattr(owner, ours, "") for theirs, ours in TEXTS.items()}
    if isinstance(owner, Node) and owner.name != name:
        texts["title"] = owner.label
    elif isinstance(owner, Network):
        texts["title"] = "" if owner.title == name else owner.title
    return {key: _string(text) for key, text in texts.items() if text}


def _string(text: str) -> str:
    """The nearest ASCII. The exact text goes into a user field."""
    parts = unicodedata.normalize("NFKD", text.translate(_SIGNS))
    return quoted(
        re.sub(r"[^ -~\n\t]", "?", "".join(char for char in parts if not unicodedata.combining(char)))
    )


def _number(value: float) -> str:
    return quantity(value) if math.isfinite(value) else "INFINITY" if value > 0 else "-INFINITY"
