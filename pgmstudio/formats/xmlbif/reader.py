"""From XMLBIF to a network."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from pgmstudio.errors import FileError, suggest
from pgmstudio.formats.extras.foreign import OBSERVED, Property, report, split
from pgmstudio.formats.extras.properties import UTILITIES, Assembly
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.text import xmltree
from pgmstudio.formats.text.scanner import words
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.xmlbif import unbbayes
from pgmstudio.formats.xmlbif.outcomes import from_fast, from_weka, weka_titles
from pgmstudio.limits import check_node_count
from pgmstudio.model import Floats, Network, Table

_CHILDREN = {
    "NETWORK": ("NAME", "PROPERTY", "VARIABLE", "DEFINITION", "PROBABILITY"),
    "VARIABLE": ("NAME", "PROPERTY", "OUTCOME", "VALUE", "TYPE"),
    "DEFINITION": ("FOR", "GIVEN", "TABLE", "PROPERTY"),
    "PROBABILITY": ("FOR", "GIVEN", "TABLE", "PROPERTY", "ENTRY", "DEFAULT"),
    "ENTRY": ("VALUE", "TABLE"),
    "DEFAULT": ("TABLE",),
}
_KINDS = ("nature", "chance", "discrete", "decision", "utility")
_OLD_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*<\?XML[^>]*>")
_DAMAGED_SLASH = re.compile(rb"<\x7f(?=\w+>)")
_HALF_COMMENT = re.compile(rb"<!-(?!-)[^<>\n]*->")


def loads(data: bytes, reading: Reading) -> Network:
    root = xmltree.parse(_well_formed(data))
    if root.all("HEADER"):
        return unbbayes.network_of(root, reading)
    network, assembly = _network_element(root), Assembly(reading)
    check_node_count(len(variables := network.all("VARIABLE")))
    # A type can name any number of states in a few characters, but their numbers have to be in the file.
    room = len(data)
    for variable in variables:
        with variable.locating():
            room -= _read_variable(variable, assembly, room)
    definitions = [*network.all("DEFINITION"), *network.all("PROBABILITY")]
    for definition, sound in zip_longest(definitions, _sound_tables(definitions, assembly)):
        with definition.locating():
            if sound:
                assembly.add_table(*sound)
            elif (name := definition.one("FOR").text) not in assembly.left_out:
                _read_definition(definition, name, assembly)
    return assembly.network(next(iter(network.texts("NAME")), ""), _properties(network))


def _well_formed(data: bytes) -> bytes:
    """JavaBayes wrote its declaration in capitals, and aGrUM has opened comments with one dash.

    JavaBayes's own ALARM has a DEL for the slash of an end tag, which must still match its start.
    """
    data = _DAMAGED_SLASH.sub(b"</", data)
    return _HALF_COMMENT.sub(b"", _OLD_DECLARATION.sub(lambda found: found[0].lower(), data))


def _network_element(root: Element) -> Element:
    version = root.attributes.get("VERSION", "0.2")
    if version not in ("0.2", "0.3"):
        raise FileError(f"This is XMLBIF {version[:40]}. Only 0.2, 0.3 and UnBBayes's versions can be read.")
    with root.locating():
        network = root.one("NETWORK")
    if version == "0.3" and network.all("PROBABILITY"):
        raise FileError(
            "The file says that it is XMLBIF 0.3 but has the <PROBABILITY> of XMLBIF 0.2, "
            "whose tables run in another order. Correct the one that is wrong."
        )
    _check_children(network)
    return network


def _read_variable(variable: Element, assembly: Assembly, room: int) -> int:
    """Gives the number of states."""
    name = variable.one("NAME").text
    kind = next(iter(variable.texts("TYPE")), variable.attributes.get("TYPE", "nature")).lower()
    if kind not in _KINDS:
        raise FileError(f"“{name}” is of type “{kind[:40]}”, which cannot be read.{suggest(kind, _KINDS)}")
    if kind == "utility":
        assembly.leave_out(name, UTILITIES)
        return 0
    listed = [child.text for child in variable.children if child.tag in ("OUTCOME", "VALUE")]
    outcomes, properties = from_weka(listed), list[Property]()
    for text in variable.texts("PROPERTY"):
        key, value = split(text)
        if key == "fast" and (typed := from_fast(value, name, listed, room)):
            outcomes = typed
            if listed and listed != typed.states:
                assembly.reading.omit("the list of outcomes, where it differs from aGrUM's type", name)
        elif key == text and key not in (OBSERVED, "explanation", "None"):
            # Older versions of aGrUM give a description no key.
            properties.append(("description", text))
        else:
            properties.append((key, value))
    titles = weka_titles(outcomes.states)
    fields = {"intervals": outcomes.intervals, "state_titles": titles}
    assembly.add_variable(name, outcomes.states, properties, decision=kind == "decision", **fields)
    return len(outcomes.states)


def _sound_tables(definitions: list[Element], assembly: Assembly) -> list[tuple[Family, Table]]:
    """All at once, if each definition is only a table of a chance node and has no fault. Otherwise none."""
    plain = all(each.tag == "DEFINITION" and not each.all("PROPERTY") for each in definitions)
    if not plain or assembly.decisions or assembly.left_out:
        return []
    heads = ((each.one("FOR").text, each.texts("GIVEN")) for each in definitions)
    return assembly.sound_tables(heads, map(_cells, definitions))


def _read_definition(definition: Element, name: str, assembly: Assembly) -> None:
    report(_properties(definition), name, assembly.reading)
    if name in assembly.decisions:
        if len(set(words(" ".join(definition.texts("TABLE"))))) > 1:
            assembly.reading.omit("the stored policies of decisions", name)
        assembly.decisions[name] += definition.texts("GIVEN")
    else:
        family = assembly.family(name, definition.texts("GIVEN"))
        assembly.add_table(family, _probabilities(definition, family))


def _probabilities(definition: Element, family: Family) -> Floats:
    entries, has_default = definition.all("ENTRY"), definition.all("DEFAULT")
    if not (entries or has_default):
        return family.from_run(_cells(definition), node_slowest=definition.tag == "PROBABILITY")
    if definition.all("TABLE"):
        raise FileError(f"“{family.name}” has both a whole table and labelled rows.")
    default = _cells(definition.one("DEFAULT")) if has_default else None
    return family.from_labelled([each.texts("VALUE") for each in entries], [*map(_cells, entries)], default)


def _cells(element: Element) -> list[str]:
    return words(element.one("TABLE").text)


def _check_children(element: Element) -> None:
    """A mistyped tag would otherwise drop a state or a parent without a word."""
    allowed = _CHILDREN[element.tag]
    for child in element.children:
        if child.tag not in allowed:
            hint = suggest(child.tag, allowed)
            raise FileError(f"Line {child.line}: <{element.tag}> cannot hold <{child.tag}>.{hint}")
        if child.children and child.tag not in (*_CHILDREN, "PROPERTY"):
            raise FileError(f"Line {child.line}: <{child.tag}> must hold text alone.")
        if child.tag in _CHILDREN:
            _check_children(child)


def _properties(element: Element) -> Iterator[Property]:
    return map(split, element.texts("PROPERTY"))
