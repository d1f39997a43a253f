"""The grammar of Hugin's NET language: blocks of `name = value;` attributes, with the values left as text."""

import re
from dataclasses import dataclass, field

from pgmstudio.errors import FileError, TooLarge
from pgmstudio.formats.numbers.normals import Normal
from pgmstudio.formats.text.scanner import STRING, Scanner, words
from pgmstudio.limits import MAX_NESTING, check_node_count

#: UnBBayes keeps a node's description in a comment that begins so.
UNBBAYES_DESCRIPTION = "%descricao"
COMMENTS = r'%(?!descricao[ \t]++")[^\n]*+'

_ITEMS = ("node", "discrete", "continuous", "decision", "utility", "function", "temporal", "instance")
_NUMBER = r"(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_NORMAL = re.compile(rf"normal\s*+\(([^(),]*+),\s*+({_NUMBER})\s*+\)", re.IGNORECASE)
_TERM = re.compile(rf"\s*+([-+\s]*+)(?:({_NUMBER})(?:\s*+\*\s*+(\w++))?|(\w++))\s*+(?=[-+]|\Z)")
_BINDINGS = re.compile(r"([^(){};]*+);?([^(){};]*+)")
_BINDING = re.compile(r"\b(\w++)\s*+=\s*+(\w++)")
_NAME, _TYPED_NAME = re.compile(r"[^{};=]*+"), re.compile(r"[^(){};]*+")
_SEMICOLON = re.compile(r"(?:\s*+;)?")
_TOO_DEEP = re.compile(rf"(?:\s*+\(){{{MAX_NESTING + 1}}}")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}


@dataclass
class Block:
    """`start` is its offset in the file. `kind` is the words that declare it, such as “continuous node”."""

    start: int
    kind: str
    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    #: Of a potential.
    parents: list[str] = field(default_factory=list)
    #: The same as the file spells them, which inside an instance is without its name.
    spelt: list[str] = field(default_factory=list)
    #: The class of an instance, or the node of which a temporal node is the earlier copy.
    original: str = ""
    #: Of an instance: the outer node for each input, and the inner node for each name given to an output.
    inputs: dict[str, str] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)

    def text(self, key: str) -> str:
        return _unescaped(self.attributes[key].strip()) if key in self.attributes else ""

    def items(self, key: str) -> list[str]:
        """A list's members, without the brackets that nest them."""
        if not (value := self.attributes.get(key)):
            return []
        if '"' in value:
            return [_unescaped(item) for item in re.findall(rf'{STRING}|[^\s"(),]++', value)]
        return words(value.replace("(", " ").replace(")", " "))

    def numbers(self, key: str) -> list[float]:
        try:
            return [float(item) for item in self.items(key)]
        except ValueError:
            raise FileError(f"The {key} of “{self.name}” must be a list of numbers.") from None


@dataclass
class Model:
    """A `net` or a `class`."""

    header: Block
    nodes: list[Block] = field(default_factory=list)
    potentials: list[Block] = field(default_factory=list)


def parse(scanner: Scanner) -> list[Model]:
    """One net, or the classes of a file."""
    models: list[Model] = []
    while keyword := scanner.expect("net", "class", *([""] if models else [])):
        header = Block(scanner.start, keyword, scanner.take() if keyword == "class" else "")
        models.append(Model(header))
        if keyword == "net":
            _read_attributes(scanner, header)
        else:
            scanner.expect("{")
        _read_body(scanner, models[-1], "" if keyword == "net" else "}")
    return models


def normals(potential: Block) -> list[Normal]:
    """A continuous node's distributions: one for each row of its discrete parents, the last fastest."""
    data = potential.attributes.get("data", "")
    found = _NORMAL.findall(data)
    if len(found) != data.lower().count("normal"):
        raise FileError(f"Each distribution of “{potential.name}” must read normal (mean, variance).")
    return [_normal(potential, mean, float(variance)) for mean, variance in found]


def _normal(potential: Block, mean: str, variance: float) -> Normal:
    weights: dict[str, float] = {}
    names = {"": ""} | dict(zip(potential.spelt or potential.parents, potential.parents, strict=True))
    offset = 0
    while offset < len(mean) or not weights:
        term = _TERM.match(mean, offset)
        if not term or (name := term[3] or term[4] or "") not in names:
            raise FileError(
                f"The mean “{mean.strip()[:60]}” of “{potential.name}” is not linear in its parents."
            )
        name = names[name]
        weights[name] = weights.get(name, 0) + (-1) ** term[1].count("-") * float(term[2] or 1)
        offset = term.end()
    return Normal(weights.pop("", 0.0), weights, variance)


def _read_body(scanner: Scanner, model: Model, end: str) -> None:
    while True:
        before = scanner.offset
        # Only a class has attributes among its nodes.
        is_attribute = end and scanner.take() and scanner.take() == "="
        scanner.offset = before
        if is_attribute:
            _read_attribute(scanner, model.header, scanner.take())
        elif (keyword := scanner.expect(*_ITEMS, "potential", end)) == end:
            return
        elif keyword == "potential":
            model.potentials.append(_read_potential(scanner))
        else:
            model.nodes.append(_read_node(scanner, keyword))
            check_node_count(len(model.nodes))


def _read_node(scanner: Scanner, kind: str) -> Block:
    start = scanner.start
    if kind in ("discrete", "continuous"):
        kind = f"{kind} {scanner.expect('node', 'function')}".replace("discrete node", "node")
    if kind in ("instance", "temporal"):
        name, _, original = scanner.match(_TYPED_NAME)[0].partition(":")
        block = Block(start, kind, name.strip(), original=original.strip())
    else:
        block = Block(start, kind, " ".join(words(scanner.match(_NAME)[0])))
    if kind == "instance":
        scanner.expect("(")
        block.inputs, block.outputs = (
            dict(_BINDING.findall(run)) for run in scanner.match(_BINDINGS).groups()
        )
        scanner.expect(")")
    if not block.name:
        raise FileError("A node needs a name.")
    return _read_attributes(scanner, block)


def _read_potential(scanner: Scanner) -> Block:
    start = scanner.start
    scanner.expect("(")
    heads, _, parents = scanner.until(")").partition("|")
    if len(names := words(heads)) != 1:
        raise FileError(
            f"The potential ({heads.strip()[:60]}) must be for one node. Chain graphs cannot be read."
        )
    return _read_attributes(scanner, Block(start, "potential", names[0], parents=words(parents)))


def _read_attributes(scanner: Scanner, block: Block) -> Block:
    scanner.expect("{")
    while (key := scanner.take()) != "}":
        if not key:
            scanner.expect("}")
        if key == UNBBAYES_DESCRIPTION:
            block.attributes[key] = scanner.take()
            scanner.match(_SEMICOLON)
        elif key != ";":
            _read_attribute(scanner, block, key)
    return block


def _read_attribute(scanner: Scanner, block: Block, key: str) -> None:
    scanner.expect("=")
    value = scanner.until(";")
    if _TOO_DEEP.match(value):
        raise TooLarge(f"The attribute “{key}” is nested more than {MAX_NESTING} deep.")
    # Expressions alone hold this sign outside strings. Elsewhere it means that two attributes ran together.
    if key != "model_data" and "=" in value and "=" in re.sub(STRING, "", value):
        raise FileError(f"The attribute “{key}” does not end with a semicolon.")
    if key in ("data", "states") and key in block.attributes:
        raise FileError(f"“{block.name}” has a second “{key}”.")
    block.attributes[key] = value


def _unescaped(value: str) -> str:
    if len(value) < 2 or not value[0] == value[-1] == '"':
        return value
    return _ESCAPE.sub(lambda found: _ESCAPES.get(found[1], found[0]), value[1:-1])
