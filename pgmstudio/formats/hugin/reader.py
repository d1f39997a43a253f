"""From the blocks of a NET file to a network.

In `data` the node's own state runs fastest, and its first parent slowest.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from pgmstudio.errors import BadRows, FileError, TooLarge
from pgmstudio.formats.extras.properties import Assembly
from pgmstudio.formats.hugin.classes import flattened
from pgmstudio.formats.hugin.nodes import node_properties, shared_properties, states_of
from pgmstudio.formats.hugin.syntax import COMMENTS, UNBBAYES_DESCRIPTION, Block, Model, normals, parse
from pgmstudio.formats.hugin.writer import ORIGIN
from pgmstudio.formats.numbers.normals import gaussian_of
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.reading import Reading, at_line
from pgmstudio.formats.text.scanner import Scanner, words
from pgmstudio.formats.writing import experience
from pgmstudio.graph.spread import at_card_scale
from pgmstudio.limits import MAX_TABLE_CELLS
from pgmstudio.model import Floats, Network, Node, Point, Table
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.storage.reading import decoded

_LEFT_OUT = {
    "utility": "utilities",
    "function": "function nodes",
    "continuous function": "function nodes",
    "discrete function": "function nodes",
}


def loads(data: bytes, reading: Reading) -> Network:
    scanner, assembly = Scanner(decoded(data), COMMENTS), Assembly(reading)
    with at_line(scanner.line):
        models = parse(scanner)
    model = flattened(models)
    blocks = {block.name: block for block in model.nodes}
    on_canvas = _placing(model)
    cases: dict[str, Floats] = {}
    unlisted = 0
    with at_line(scanner.line):
        for block in model.nodes:
            scanner.start = block.start
            _add_node(block, blocks, on_canvas, assembly)
        potentials = _potentials(model)
        for potential, sound in zip_longest(potentials, _sound_tables(potentials, model, assembly)):
            scanner.start = potential.start
            if sound:
                assembly.add_table(*sound)
            elif potential.name in blocks and blocks[potential.name].kind == "continuous node":
                _add_gaussian(potential, blocks, assembly)
            elif family := _family(potential, blocks, assembly):
                # The file's size is no bound on the tables that it does not list.
                unlisted += max(0, family.height * family.width - len(potential.attributes.get("data", "")))
                if unlisted > MAX_TABLE_CELLS:
                    raise TooLarge(f"The tables without data pass the limit of {MAX_TABLE_CELLS:,} cells.")
                read = _uniform if blocks[family.name].kind == "decision" else _probabilities
                assembly.add_table(family, read(potential, family, reading))
                if "experience" in potential.attributes:
                    cases[family.name] = _cases(potential, family)
    header = model.header
    ours = [each for each in shared_properties(header) if each[0] != ORIGIN]
    net = at_card_scale(assembly.network(header.text("name") or header.name, ours))
    if not cases:
        return net
    pairs = zip(assembly.states, net, strict=True)
    return net.with_nodes(_experienced(node, cases[name]) for name, node in pairs if name in cases)


def _add_node(
    block: Block, blocks: Mapping[str, Block], on_canvas: Callable[[Point], Point], assembly: Assembly
) -> None:
    if blocks[block.name] is not block:
        raise FileError(f"There are two nodes named “{block.name}”.")
    if block.kind == "temporal":
        raise FileError(
            f"“{block.name}” is “{block.original}” at an earlier time. A dynamic model cannot be read yet."
        )
    if block.kind in _LEFT_OUT:
        assembly.reading.omit(_LEFT_OUT[block.kind], block.name, standing=True)
        return
    states = [] if block.kind == "continuous node" else states_of(block)
    properties = node_properties(block, states, assembly.reading)
    if point := _position(block):
        properties.append(("position", str(on_canvas(point))))
    assembly.add_variable(block.name, states, properties)


def _position(block: Block, key: str = "position") -> Point | None:
    """pgmpy passes on the positions of other formats, which may be `None` or have a comma."""
    if key not in block.attributes:
        return None
    try:
        x, y = map(float, words(block.text(key).strip("()")))
    except ValueError:
        return None
    return x, y


def _placing(model: Model) -> Callable[[Point], Point]:
    """From the file's coordinates to ours. y runs upward, except in UnBBayes."""
    keys = {key for block in (model.header, *model.nodes) for key in block.attributes}
    if any(key.startswith("UnBBayes") or key in ("tree", UNBBAYES_DESCRIPTION) for key in keys):
        return lambda point: point
    highest = max((point[1] for point in map(_position, model.nodes) if point), default=0)
    left, top = _position(model.header, ORIGIN) or (0, highest)
    return lambda point: (left + point[0], top - point[1])


def _potentials(model: Model) -> list[Block]:
    """A node without a potential has no parents and no numbers."""
    given = {potential.name for potential in model.potentials}
    bare = (Block(node.start, "potential", node.name) for node in model.nodes if node.name not in given)
    return [*model.potentials, *bare]


def _sound_tables(potentials: list[Block], model: Model, assembly: Assembly) -> list[tuple[Family, Table]]:
    """All at once, if each potential is only a table of a chance node and has no fault. Otherwise none."""
    chances = all(node.kind == "node" for node in model.nodes)
    if not chances or any(each.attributes.keys() != {"data"} for each in potentials):
        return []
    heads = ((each.name, each.parents) for each in potentials)
    return assembly.sound_tables(heads, (each.items("data") for each in potentials))


def _family(potential: Block, blocks: Mapping[str, Block], assembly: Assembly) -> Family | None:
    """None for a node that is left out, which changes no belief so long as no chance node depends on it."""
    kind = blocks[potential.name].kind if potential.name in blocks else "node"
    if kind in _LEFT_OUT:
        return None
    continuous = kind == "continuous node"
    unreadable = {*_LEFT_OUT, *([] if continuous else ["continuous node"])}
    absent = {name for name in potential.parents if name in blocks and blocks[name].kind in unreadable}
    if absent and kind != "decision":
        parent = blocks[min(absent)]
        raise FileError(
            f"“{potential.name}” depends on the {parent.kind} “{parent.name}”, which cannot be read."
        )
    if any(name in assembly.states for name in absent):
        assembly.reading.omit("arcs from continuous nodes to decisions", potential.name)
    parents = [name for name in potential.parents if name not in absent]
    return Family(potential.name, parents, assembly.states, assembly.reading, continuous=continuous)


def _add_gaussian(potential: Block, blocks: Mapping[str, Block], assembly: Assembly) -> None:
    family = _family(potential, blocks, assembly)
    assert family is not None
    if potential.items("experience") or potential.items("fading"):
        assembly.reading.omit("the experience of continuous nodes", family.name)
    if potential.items("data"):
        assembly.add_table(family, gaussian_of(family, normals(potential)))
    else:
        family.reserve()
        assembly.add_table(family, Gaussian.placeholder(family.shape[:-1]))


def _uniform(potential: Block, family: Family, reading: Reading) -> Floats:
    if len(set(potential.numbers("data"))) > 1 or potential.items("model_data"):
        reading.omit("the stored policies of decisions", family.name)
    return np.full(family.shape, 1 / family.width)


def _probabilities(potential: Block, family: Family, reading: Reading) -> Floats:
    cells = potential.items("data")
    if potential.items("model_data"):
        if not cells and not reading.repair:
            raise BadRows(
                f"“{family.name}” has an expression but no table. Generate the table in Hugin and save again."
            )
        kept = "whose tables are kept" if cells else "without which these tables are placeholders"
        reading.omit(f"expressions, {kept}", family.name, standing=not cells)
    if set(potential.numbers("fading")) - {1}:
        reading.omit("fading factors", family.name)
    if cells and len(cells) != family.height * family.width:
        # Brackets mean nothing to Hugin, but they may show which row is at fault.
        rows = re.findall(r"\(([^()]*+)\)", potential.attributes["data"])
        if len(rows) == family.height and sum(len(words(row)) for row in rows) == len(cells):
            return family.from_rows([words(row) for row in rows])
    return family.from_run(cells)


def _cases(potential: Block, family: Family) -> Floats:
    cases: Floats = np.array(potential.numbers("experience"))
    if len(cases) != family.height or not np.isfinite(cases).all():
        raise FileError(f"The experience of “{family.name}” must be one number for each row of its table.")
    # A negative count turns Hugin's learning off for that row.
    return cases.clip(min=0)


def _experienced(node: Node, cases: Floats) -> Node:
    """Our own account of where the cases came from stays for as long as it adds up to the file's."""
    table = node.distribution
    if not isinstance(table, Table):
        return node
    if (ours := experience(table)) is not None and np.allclose(ours.ravel(), cases):
        return node
    return replace(node, distribution=Table(table.probabilities, table.marks, table.drafts, cases))
