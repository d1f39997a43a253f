"""What a Netica file gets back though the model does not use it: looks, equations, utilities and the like."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from pgmstudio.formats.dne import drawing
from pgmstudio.formats.dne.standard import Contents, caption
from pgmstudio.formats.dne.syntax import Block, listed, parse, written
from pgmstudio.formats.extras.carried import LOOK, NETICA, Part, complete, holding, with_parts
from pgmstudio.model import Network, Point

_SETS, _EQUATION = f"{NETICA}node sets", f"{NETICA}equation"
_CONSTANT = f"{NETICA}constants"
_SETTINGS = ("autoupdate", "autocompile", "measure", "experbase")
_OURS = "pgmstudio"


def with_netica_parts(net: Network, bnet: Block, contents: Contents) -> Network:
    """`net` is what was read from `contents`, and has its nodes in the same order."""
    names = dict(zip((each.block.name for each in contents.variables), net.names, strict=True))
    others = {block.name for block in (*contents.captions, *contents.unused)}
    sets: dict[str, list[str]] = {}
    for group in bnet.within("nodeset"):
        for member in () if group.name.startswith(drawing.COLOUR_SET) else group.items("nodes"):
            sets.setdefault(member, []).append(group.name)

    def shared(block: Block) -> dict[str, Part]:
        return _look(block) | ({_SETS: Part(" ".join(sets[block.name]))} if block.name in sets else {})

    def needs(block: Block) -> tuple[str, ...]:
        mentioned = {*re.findall(r"\w+", block.text("equation")), *block.items("parents")}
        return tuple(sorted(mentioned & others - {block.name}))

    nodes = []
    for node, block in zip(net, (each.block for each in contents.variables), strict=True):
        parts, family = shared(block), (*node.parents, node.name)
        tabled = bool(block.items("functable") or block.items("probs"))
        if tabled and block.text("equation").strip():
            text = _fields(block, "equation", "eqndirty", "inputs")
            parts[_EQUATION] = Part(text, "", needs(block), family, rule=True)
        elif any(name not in ("", *block.items("parents")) for name in block.items("inputs")):
            parts[f"{NETICA}names of links"] = Part(_fields(block, "inputs"), on=family, rule=True)
        if tabled and node.decision:
            text = _fields(block, *(["functable"] if block.items("functable") else ["chance", "probs"]))
            parts[f"{NETICA}stored choices"] = Part(text, on=family, rule=True)
        nodes.append(with_parts(node, parts, net))
    notes, blocks = [], {caption(block): block for block in contents.captions}
    in_order = [note.text for note in net.notes] == [*map(caption, contents.captions)]
    for index, note in enumerate(net.notes):
        found = contents.captions[index] if in_order else blocks.get(note.text)
        parts = shared(found) if found else {}
        if found and found.fields.keys() & {"value", "evidence", "comment", "states", "levels", "equation"}:
            parts[_CONSTANT] = Part(written(replace(found, blocks=[])), found.name)
        notes.append(with_parts(note, parts, net))
    parts = _look(bnet)
    for block in contents.unused:
        on = tuple(names[parent] for parent in block.items("parents") if parent in names)
        kind = "utility" if block.word("kind") == "UTILITY" else "node"
        groups = [
            Block("nodeset", name, {"nodes": listed([block.name])}) for name in sets.get(block.name, ())
        ]
        text = "\n".join(map(written, [_moved(block, contents.origin), *groups]))
        parts[f"{NETICA}{kind} “{block.name}”"] = Part(text, block.name, needs(block), on)
    return with_parts(replace(net, nodes=tuple(nodes), notes=tuple(notes)), parts, net)


def hand_back(
    net: Network, bnet: Block, nodes: Mapping[str, Block], notes: list[Block], origin: Point
) -> None:
    """Puts the parts that still fit into the blocks written for the model, its nodes and its notes."""
    sets: dict[str, list[str]] = {}

    def restore(block: Block, parts: Mapping[str, Part]) -> None:
        for key, part in parts.items():
            if key == _SETS:
                for name in part.text.split():
                    sets.setdefault(name, []).append(block.name)
            else:
                for theirs in parse(part.text):
                    _merge(block, theirs)

    given = set()
    for note, block in zip(net.notes, notes, strict=True):
        parts = holding(note, NETICA, net)
        if _CONSTANT not in parts:
            given.add(block.name)
        for theirs in parse(parts.pop(_CONSTANT, Part("")).text):
            if (theirs.name, caption(theirs)) == (block.name, note.text):
                block.fields, block.spelt = theirs.fields, theirs.spelt
                given.add(block.name)
        restore(block, parts)
    parts = complete(holding(net, NETICA, net), (each.name for each in (*nodes.values(), *notes)), given)
    restore(bnet, {key: part for key, part in parts.items() if not part.name})
    for block in (block for part in parts.values() if part.name for block in parse(part.text)):
        if block.kind == "nodeset":
            sets.setdefault(block.name, []).extend(block.items("nodes"))
        else:
            bnet.blocks.append(_moved(block, (-origin[0], -origin[1])))
            given.add(block.name)
    for node in net:
        if parts := holding(node, NETICA, net):
            restore(nodes[node.name], {key: part for key, part in parts.items() if given >= {*part.needs}})
    bnet.blocks += [Block("nodeset", name, {"nodes": listed(members)}) for name, members in sets.items()]


def _look(block: Block) -> dict[str, Part]:
    """Settings, fonts and the like, and other programs' user fields. Nothing that we write unasked."""
    usual = drawing.USUAL if block.kind == "bnet" else {}
    visual, user = block.part("visual"), block.part("user")
    keys = [key for key, value in visual.fields.items() if key != "center" and value != usual.get(key)]
    inner = [
        each for each in visual.blocks if each.kind != "link" and not each.name.startswith(drawing.COLOUR_SET)
    ]
    look = _only(block, [key for key in _SETTINGS if block.fields.get(key) != usual.get(key)])
    look.blocks = [
        each
        for each in (
            replace(_only(user, [key for key in user.fields if not key.startswith(_OURS)]), name="U1"),
            replace(_only(visual, keys), name="V1", blocks=inner),
        )
        if each.fields or each.blocks
    ]
    return {LOOK: Part(written(look))} if look.fields or look.blocks else {}


def _fields(block: Block, *keys: str) -> str:
    return written(_only(block, keys))


def _only(block: Block, keys: Collection[str]) -> Block:
    return replace(block, fields={key: text for key, text in block.fields.items() if key in keys}, blocks=[])


def _merge(block: Block, theirs: Block) -> None:
    block.fields |= theirs.fields
    block.spelt |= theirs.spelt
    for inner in theirs.blocks:
        if inner.kind in ("visual", "user") and (ours := next(block.within(inner.kind), None)):
            _merge(ours, inner)
        else:
            block.blocks.append(inner)


def _moved(block: Block, by: Point) -> Block:
    """Without its beliefs and straight links, which may be stale and which Netica works out again."""
    fields = {key: text for key, text in block.fields.items() if key != "belief"}
    for key in fields.keys() & {"center", "path"}:
        points = [drawing.point_text(point, (0, 0)) for point in drawing.points(block, key, by)]
        fields[key] = listed(points) if key == "path" else "".join(points)
    inner = [each for each in block.blocks if each.kind != "link" or len(each.items("path")) > 4]
    # A node's drawing belongs to the net's of the same name.
    name = "V1" if block.kind == "visual" else block.name
    return replace(block, name=name, fields=fields, blocks=[_moved(each, by) for each in inner])
