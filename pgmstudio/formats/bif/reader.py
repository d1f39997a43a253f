"""From BIF to a network."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from pgmstudio.errors import FileError
from pgmstudio.formats.bif.gates import gate_of
from pgmstudio.formats.bif.plain import plain_network
from pgmstudio.formats.extras.foreign import Property, report, split
from pgmstudio.formats.extras.private import PREFIX
from pgmstudio.formats.extras.properties import Assembly
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.reading import Reading, at_line
from pgmstudio.formats.text.scanner import C_COMMENTS, STRING, Scanner, number_rows, unquoted, words
from pgmstudio.model import Floats, Network
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.storage.reading import decoded

_ROW = re.compile(rf'\s*+\(((?:[^)";]++|{STRING})*+)\)([^;]*+);')
# Some writers leave out the semicolon, so a line that starts something else ends a property too.
_PROPERTY = re.compile(
    rf'((?:[^;"\n{{}}]++|{STRING}|\{{[^{{}};]*+\}}|\n(?![ \t]*+(?:property|type|table|default|\()))*+);?'
)
# The usual type in one step. Any other is taken token by token, to say what is wrong with it.
_USUAL_TYPE = re.compile(r'(?: discrete ?\[ ?(\d++) ?\] ?\{([^"{};]*+)\})?')
_HEADING_PART = re.compile(rf'(?:[^",|]++|{STRING})++')
_SWAP_QUOTES = str.maketrans("\"'", "'\"")


@dataclass
class _Block:
    """A `probability` block, as text. It may come before the variables that give it a meaning."""

    start: int
    heading: str
    rows: list[tuple[str, ...]] = field(default_factory=list)
    runs: dict[str, str] = field(default_factory=dict)
    properties: list[Property] = field(default_factory=list)
    #: How causes combine, if the rows are those of a noisy gate.
    function: str = ""


def loads(data: bytes, reading: Reading) -> Network:
    if (plain := plain_network(data)) is None:
        return _read_fully(data, reading)
    reading.foreign = True
    return plain


def _read_fully(data: bytes, reading: Reading) -> Network:
    scanner, assembly = Scanner(decoded(data), C_COMMENTS), Assembly(reading)
    name, properties, blocks = "", [], []
    with at_line(scanner.line):
        while keyword := scanner.expect("network", "variable", "probability", ";", ""):
            if keyword == "network":
                name = unquoted(scanner.until("{"))
                while scanner.expect("property", "}") == "property":
                    properties.append(_property(scanner))
            elif keyword == "variable":
                _read_variable(scanner, assembly)
            elif keyword == "probability":
                blocks.append(_read_block(scanner))
        # One stage for all nodes and then the next, which is kinder to the processor's caches.
        read = []
        for block, family in _with_families(blocks, scanner, assembly):
            scanner.start = block.start
            read.append((block.start, family, _distribution(block, family, reading)))
        while read:
            scanner.start, family, numbers = read.pop()
            assembly.add_table(family, numbers)
    return assembly.network(name, properties)


def _read_variable(scanner: Scanner, assembly: Assembly) -> None:
    start, name = scanner.start, unquoted(scanner.until("{"))
    states: list[str] = []
    properties = []
    while (keyword := scanner.expect("type", "property", "}")) != "}":
        if keyword == "property":
            properties.append(_property(scanner))
            continue
        usual = scanner.match(_USUAL_TYPE)
        count, run = usual.groups() if usual[0] else _read_type(scanner, name)
        states = _listed(run, int(count) if count.isdecimal() and len(count) < 10 else -1)
        if str(len(states)) != count:
            raise FileError(f"“{name}” is declared with {count[:40]} states but lists {len(states)}.")
        scanner.expect(";")
    scanner.start = start
    assembly.add_variable(name, states, properties)


def _read_type(scanner: Scanner, name: str) -> tuple[str, str]:
    """The number of states and their list, as text."""
    if (kind := scanner.take()).lower() != "discrete":
        raise FileError(f"“{name}” is of type “{kind[:40]}”. Only discrete variables can be read.")
    scanner.expect("[")
    count = scanner.until("]").strip()
    scanner.expect("{")
    return count, scanner.until("}")


def _read_block(scanner: Scanner) -> _Block:
    start = scanner.start
    scanner.expect("(")
    block = _Block(start, scanner.until(")"))
    scanner.expect("{")
    while True:
        block.rows += scanner.repeated(_ROW)
        keyword = scanner.expect("(", "table", "default", "property", "}")
        if keyword == "}":
            return block
        if keyword == "(":
            raise FileError("A row needs its parents' states in brackets, its numbers and a semicolon.")
        if keyword == "property":
            key, value = _property(scanner)
            if key.lower() == "function":
                block.function = value
            else:
                block.properties.append((key, value))
        elif keyword in block.runs:
            raise FileError(f"There is a second “{keyword}” in one block.")
        else:
            block.runs[keyword] = scanner.until(";")


def _property(scanner: Scanner) -> Property:
    key, value = split(unquoted(scanner.match(_PROPERTY)[1]))
    value = unquoted(value)
    return key, unquote(value).translate(_SWAP_QUOTES) if key.startswith(PREFIX) else value


def _listed(run: str, count: int) -> list[str]:
    """Names parted by blanks or commas or, where only that gives the right count, by commas alone."""
    names = words(run)
    return names if len(names) == count or run.count(",") + 1 != count else _between_commas(run)


def _labels(runs: Sequence[str], count: int) -> list[list[str]]:
    """`_listed` for each run, in bulk if all are plain."""
    if runs and '"' not in (joined := ")".join(runs)):
        labels = list(map(str.split, joined.replace(",", " ").split(")")))
        if set(map(len, labels)) == {count}:
            return labels
    return [_listed(run, count) for run in runs]


def _between_commas(run: str) -> list[str]:
    return [unquoted(name) for name in run.split(",")]


def _with_families(
    blocks: list[_Block], scanner: Scanner, assembly: Assembly
) -> Iterable[tuple[_Block, Family]]:
    """The blocks that count, all held against the limits before any table is allocated."""
    chosen: dict[str, tuple[_Block, Family]] = {}
    for block in blocks:
        scanner.start = block.start
        family = _family(block.heading, assembly)
        if family.name in chosen and not _is_filler(*chosen[family.name]):
            raise FileError(f"“{family.name}” has two tables.")
        chosen[family.name] = block, family
        if not block.function:
            family.reserve()
    return chosen.values()


def _is_filler(block: _Block, family: Family) -> bool:
    """Files for aGrUM may give a node a uniform `default` first, and its real table later."""
    return not family.parents and len(set(words(block.runs.get("default", "")))) == 1


def _family(heading: str, assembly: Assembly) -> Family:
    parts = _HEADING_PART.findall(heading) if '"' in heading else heading.replace("|", ",").split(",")
    names = [name for part in parts for name in _names(part, assembly.states)]
    if not names:
        raise FileError("A probability block must name its variable.")
    return assembly.family(names[0], names[1:])


def _names(part: str, known: Container[str]) -> list[str]:
    """JavaBayes parts names with blanks, while pgmpy lets a name hold them."""
    return [part.strip()] if part.strip() in known else words(part)


def _distribution(block: _Block, family: Family, reading: Reading) -> Floats | Gate:
    report(block.properties, family.name, reading)
    if block.function and family.parents and (block.function.lower() != "max" or block.runs):
        raise FileError(
            f"“{family.name}” is a noisy gate (“function {block.function[:40]}”). "
            "Only “function max” with labelled rows alone can be read."
        )
    if "table" in block.runs:
        if block.rows:
            raise FileError(f"“{family.name}” has both a whole table and labelled rows.")
        return family.from_run(words(block.runs["table"]), node_slowest=True)
    texts, runs = zip(*block.rows, strict=True) if block.rows else ((), ())
    labels = _labels(texts, len(family.parents))
    if "(" in (joined := "".join(runs)) or "}" in joined:
        raise FileError(f"A row of “{family.name}” does not end with a semicolon.")
    if block.function and family.parents:
        return gate_of(family, labels, number_rows(runs), reading)
    default = words(block.runs["default"]) if "default" in block.runs else None
    return family.from_labelled(labels, number_rows(runs), default)
