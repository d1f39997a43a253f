"""UnBBayes's “XMLBIF” 0.4 to 0.6, which shares only its name with Cozman's.

Each number is an element, and the first parent changes fastest. Version 0.4 has its own tags, and its indexes
count rows where those of later versions count cells.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeVar

from pgmstudio.errors import FileError, suggest
from pgmstudio.formats.extras.properties import UTILITIES, Assembly
from pgmstudio.formats.numbers.normals import Normal, gaussian_of
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.model import Network

_LEFT_OUT = {"utility": UTILITIES}
_CONTINUOUS = "continuousprobabilistic"
_KINDS = ("discrete", "discreteprobabilistic", "decision", _CONTINUOUS, *_LEFT_OUT)
N = TypeVar("N", int, float)


def network_of(root: Element, reading: Reading) -> Network:
    assembly = Assembly(reading)
    with root.locating():
        network = root.one("NETWORK")
    for variable in _found(network, "VARIABLES", "VAR VARIABLE"):
        with variable.locating():
            _read_variable(variable, assembly)
    arcs: dict[str, list[str]] = defaultdict(list)
    for arc in _found(network, "STRUCTURE", "ARC EDGE"):
        with arc.locating():
            if (child := _attribute(arc, "CHILD")) not in assembly.states and child not in assembly.left_out:
                raise FileError(f"An arc leads to “{child}”, which is not a node.")
            arcs[child].append(_attribute(arc, "PARENT"))
    for table in _found(network, "POTENTIAL CONDITIONALDISTRIBUTIONSET", "POT CONDITIONALDISTRIBUTION"):
        with table.locating():
            name = _attribute(table.one("PRIVATE" if table.tag == "POT" else "OWNER"), "NAME")
            if name not in assembly.left_out and name not in assembly.decisions:
                _read_table(table, name, arcs[name], assembly)
    for name, known in assembly.decisions.items():
        known += arcs[name]
    if _found(root, "HIERARCHY", "ROOT", "LEVEL", "LEVEL"):
        reading.omit("the grouping of nodes in a hierarchy")
    return assembly.network("".join(name.text for name in _found(root, "HEADER", "NAME")), ())


def _read_variable(variable: Element, assembly: Assembly) -> None:
    name, kind = _attribute(variable, "NAME"), _attribute(variable, "TYPE").lower()
    if kind not in _KINDS:
        raise FileError(f"“{name}” is of the unknown type “{kind[:40]}”.{suggest(kind, _KINDS)}")
    if kind in _LEFT_OUT:
        assembly.leave_out(name, _LEFT_OUT[kind])
        return
    states, properties = [], []
    for child in variable.children:
        if child.tag in ("STATE", "STATENAME"):
            states.append(_attribute(child, "NAME") if child.tag == "STATE" else child.text)
            if any(part.text for part in child.children):
                assembly.reading.omit("descriptions of states", name)
        elif child.tag in ("LABEL", "DESCRIPTION"):
            properties.append(("title", child.text))
        elif child.text or child.children:
            what = "explanation phrases" if child.tag == "METAPHORE" else f"<{child.tag}>"
            assembly.reading.omit(what, name)
    # A continuous node's “states” are only the words Mean and Variance.
    states = [] if kind == _CONTINUOUS else states
    assembly.add_variable(name, states, properties, decision=kind == "decision", **_appearance(variable))


def _appearance(variable: Element) -> dict[str, Any]:
    """The file has a node's top left corner, and its colour as Java's signed ARGB."""
    fields: dict[str, Any] = {}
    if {"XPOS", "YPOS"} <= variable.attributes.keys():
        x, y, width, height = (_number(variable, key, float) for key in ("XPOS", "YPOS", "WIDTH", "HEIGHT"))
        fields["position"] = [x + width / 2, y + height / 2]
    if colour := _number(variable, "RGBCOLOR", int):
        fields["colour"] = f"#{colour & 0xFFFFFF:06x}"
    return fields


def _read_table(table: Element, name: str, arcs: Sequence[str], assembly: Assembly) -> None:
    listed = _found(table, "CONDSET PARENTS", "CONDLEM CONDELEM PARENT")
    listed.sort(key=_index)
    parents = [_attribute(parent, "NAME") for parent in listed] or arcs
    if set(parents) != set(arcs):
        raise FileError(f"The arcs and the table of “{name}” disagree on “{min({*parents} ^ {*arcs})}”.")
    if assembly.states.get(name) == []:
        family = Family(name, parents, assembly.states, assembly.reading, continuous=True)
        functions = sorted(_found(table, "NORMAL", "FUNCTION"), key=_index)
        normals = [_normal(function, family) for function in functions]
        assembly.add_table(family, gaussian_of(family, normals, first_fastest=True))
        return
    # Reversed, so that the last parent is fastest, as it is in our tables.
    family = assembly.family(name, parents[::-1])
    assembly.add_table(family, family.from_run(_cells(table, family)))


def _normal(function: Element, family: Family) -> Normal:
    continuous = [parent for parent, size in zip(family.parents, family.shape, strict=False) if not size]
    constants = sorted(_found(function, "CONSTANTS", "CONSTANT"), key=_index)
    try:
        weights = {parent: float(each.text) for parent, each in zip(continuous, constants, strict=True)}
        return Normal(float(function.one("MEAN").text), weights, float(function.one("VARIANCE").text))
    except ValueError:
        raise FileError(
            f"Each function of “{family.name}” needs a mean, a variance and its parents' constants."
        ) from None


def _index(element: Element) -> int:
    return _number(element, "INDEX", int)


def _cells(table: Element, family: Family) -> list[str]:
    key, step = ("INDEXES", family.width) if table.tag == "POT" else ("INDEX", 1)
    found = _found(table, "DPIS CPT", "DPI DEPENDENTPARENTINDEX")
    cells = sorted(((_number(cell, key, int), cell.text) for cell in found), key=lambda pair: pair[0])
    if len(cells) == family.height * family.width:
        for place, (index, _) in enumerate(cells):
            if index != place // step:
                raise FileError(f"The table of “{family.name}” has the index {index} for {place // step}.")
    return [text for _, text in cells]


def _found(element: Element, *path: str) -> list[Element]:
    """The elements at the end of a path. Each step lists the tags that the versions give it."""
    found = [element]
    for tags in map(str.split, path):
        found = [child for parent in found for child in parent.children if child.tag in tags]
    return found


def _attribute(element: Element, key: str) -> str:
    if key not in element.attributes:
        raise FileError(f"<{element.tag}> needs the attribute {key}.")
    return element.attributes[key].strip()


def _number(element: Element, key: str, kind: type[N]) -> N:
    try:
        return kind(text := element.attributes.get(key, "0"))
    except ValueError:
        raise FileError(f"The {key} of <{element.tag}> is “{text[:40]}”, which is not a number.") from None
