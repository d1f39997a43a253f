"""What BIF and XMLBIF share: free `key = value` properties, which carry all that has no standard place.

Each field of a record becomes a property `pgmstudio_<field>` with a JSON value. A position is also written in
the conventional way, and a few properties of other programs are understood.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import msgspec
import numpy as np

from pgmstudio.errors import BadRows, FileError, StudioError
from pgmstudio.formats.extras.foreign import OBSERVED, Property, understood
from pgmstudio.formats.extras.private import (
    PREFIX,
    Fields,
    decoded,
    is_bare,
    network_fields,
    node_fields,
    pruned,
    with_rows,
)
from pgmstudio.formats.native import explained
from pgmstudio.formats.numbers.tables import Family, in_bulk
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.schema import conversion, records
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.formats.schema.kinds.linear import GaussianRecord
from pgmstudio.formats.schema.records import NetworkRecord, NodeRecord, TableRecord
from pgmstudio.formats.schema.strict import Record
from pgmstudio.formats.text.identifiers import stand_ins
from pgmstudio.limits import check_node_count
from pgmstudio.model import Case, Floats, Mark, Network, Node, Table
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.formula import with_formulas_in_step
from pgmstudio.model.node import first_repeat

#: What programs call a network that has no name.
UNTITLED = ("unknown", "UNTITLED", "unnamedBN")
UTILITIES = "utilities"
#: The name of the case that holds the findings entered in another program.
STORED_CASE = "Findings in the file"

#: Other programs write a table back with about six digits.
_SAME_DIGITS = 1e-5
#: Says that the positions are ours, and need no spreading.
_OWN_SCALE = "layout"

R = TypeVar("R", bound=Record)


class Spelling:
    """A network as a format lets it be written. The three functions give names that the format allows."""

    def __init__(
        self,
        net: Network,
        network: Callable[[str], str],
        node: Callable[[str], str],
        state: Callable[[str], str],
    ) -> None:
        self._net = net
        self.title = network(net.title) if net.title else UNTITLED[0]
        self.names = stand_ins(net.names, node)
        # Most nodes share their states with others.
        spelt = {each: tuple(stand_ins(each, state).values()) for each in {node.states for node in net}}
        self.states = {node.name: spelt[node.states] for node in net}

    def network_properties(self) -> Iterator[Property]:
        fields = network_fields(self._net)
        if self._net.title == _title(self.title):
            fields.pop("title", None)
        if any(node.position for node in self._net):
            fields[_OWN_SCALE] = True
        return _encoded(fields)

    def node_fields(self, node: Node, states: Sequence[str]) -> Fields:
        """With its true name, and those of its states, if the file has others for them."""
        # By stand-in and not by place, so that they survive another program's reordering the states.
        texts = {
            written: state for written, state in zip(states, node.states, strict=True) if written != state
        }
        name = None if self.names[node.name] == node.name else node.name
        return pruned({"name": name, "states": texts}) | node_fields(self._net, node)

    def private_properties(self, node: Node) -> list[Property]:
        """They hold the position only if it is finer than the whole pixels that other programs read."""
        states, (x, y) = self.states[node.name], node.position or (0, 0)
        whole = not (x % 1 or y % 1)
        if whole and states == node.states and self.names[node.name] == node.name and is_bare(node):
            return []
        fields = self.node_fields(node, states)
        if whole:
            fields.pop("position", None)
        return list(_encoded(fields))

    def node_properties(self, node: Node) -> list[Property]:
        if node.position is None:
            return self.private_properties(node)
        x, y = node.position
        return [("position", f"({round(x)}, {round(y)})"), *self.private_properties(node)]


@dataclass
class Assembly:
    """A network in the course of being read. All variables come before any table."""

    reading: Reading = field(default_factory=Reading)
    states: dict[str, list[str]] = field(default_factory=dict)
    #: Each with what is known when it is taken. They need no table.
    decisions: dict[str, list[str]] = field(default_factory=dict)
    #: The nodes that we lack, each with the phrase for its kind.
    left_out: dict[str, str] = field(default_factory=dict)
    _observed: dict[str, str] = field(default_factory=dict)
    _fields: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: As `states`, but with the names that the stand-ins are for.
    _true_states: dict[str, list[str]] = field(default_factory=dict)
    _kinds: dict[str, tuple[KindRecord, tuple[str, ...]]] = field(default_factory=dict)
    _nodes: dict[str, Node] = field(default_factory=dict)

    def leave_out(self, name: str, what: str) -> None:
        self._check_new(name)
        self.left_out[name] = what
        self.reading.omit(what, name, standing=True)

    def _check_new(self, name: str) -> None:
        if name in self.states or name in self.left_out:
            raise FileError(f"There are two nodes named “{name}”.")

    def add_variable(
        self, name: str, states: list[str], properties: Iterable[Property], **given: Any
    ) -> None:
        """`given` has the fields of the node's record for which the dialect has a place of its own."""
        self._check_new(name)
        if given.get("decision"):
            self.decisions[name] = []
        if len(set(states)) < len(states):
            raise FileError(f"“{name}” has the state “{first_repeat(states)}” twice.")
        check_node_count(len(self.states) + 1)
        self.states[name] = states
        fields = self._fields[name] = (
            {"name": name}
            | {key: value for key, value in given.items() if value}
            | _decoded(properties, name, states, self.reading)
        )
        match fields["name"], fields.get("states", {}), fields.get("distribution", {}):
            case str(true_name), dict(texts), dict() if {*map(type, texts.values())} <= {str}:
                if true_name in self._true_states:
                    raise FileError(f"There are two nodes named “{true_name}”.")
                self._true_states[true_name] = [*map(texts.get, states, states)]
                if (seen := fields.pop(OBSERVED, None)) in states:
                    self._observed[true_name] = texts.get(seen, seen)
            case _:
                raise FileError(f"The {PREFIX} properties of “{name}” are damaged.")

    def family(self, name: str, parents: Sequence[str]) -> Family:
        for parent in parents:
            if what := self.left_out.get(parent):
                raise FileError(f"“{name}” depends on “{parent}”, and {what} cannot be read.")
        return Family(name, parents, self.states, self.reading)

    def sound_tables(
        self, heads: Iterable[tuple[str, Sequence[str]]], runs: Iterable[Sequence[str]]
    ) -> list[tuple[Family, Table]]:
        """For each node and its parents, the table of a run of numbers. None at all if any has a fault."""
        # With a reading of their own, so that a second attempt does not count their cells again.
        apart = Reading()
        with suppress(StudioError):
            families = [Family(name, parents, self.states, apart) for name, parents in heads]
            return list(zip(families, in_bulk(families, runs), strict=False))
        return []

    def add_table(self, family: Family, probabilities: Floats | Table | Kind) -> None:
        if family.name in self._nodes:
            raise FileError(f"“{family.name}” has two tables.")
        fields = self._fields[family.name]
        parents = tuple(self._fields[parent]["name"] for parent in family.parents)
        if isinstance(probabilities, np.ndarray | Table) and _only_placed(fields):
            # Large networks have no other properties, and are read much sooner without a record.
            states, at = tuple(self._true_states[name := fields["name"]]), fields.get("position")
            table = probabilities if isinstance(probabilities, Table) else family.table(probabilities)
            own = name, states, parents, table
            self._nodes[family.name] = Node(*own, position=(at[0], at[1])) if at else Node.bare(*own)
            return
        if isinstance(probabilities, Table):
            probabilities = probabilities.probabilities
        standard = {
            "states": self._true_states[fields["name"]],
            "parents": parents,
            "distribution": with_rows(fields.get("distribution", {})),
        }
        record = _record(NodeRecord, fields | standard, f"“{family.name}”")
        if not isinstance(probabilities, np.ndarray):
            if isinstance(ours := record.distribution, GaussianRecord) and not record.states:
                probabilities = replace(probabilities, mark=Mark[ours.mark.upper()], fitted=ours.fitted)
            self._nodes[family.name] = conversion.node_of(record, probabilities)
            return
        if isinstance(saved := record.distribution, TableRecord):
            table = family.marked(conversion.table_of(saved, probabilities, record.name))
        else:
            table = Table(probabilities, Mark.REVIEW, imagined=np.full(family.height, saved.fitted))
            self._kinds[family.name] = saved, family.parents
        self._nodes[family.name] = conversion.node_of(record, table)

    def network(self, name: str, properties: Iterable[Property]) -> Network:
        for variable in self.states:
            if variable not in self._nodes:
                self._add_uniform(variable)
        fields = records.HEADER | {"title": _title(name)} | _decoded(properties, name, None, self.reading)
        self.reading.foreign = not fields.pop(_OWN_SCALE, False)
        record = _record(NetworkRecord, fields, "the model")
        net = conversion.network_of(record, map(self._node, self.states))
        if not self._observed:
            return net
        taken = {case.name for case in net.cases}
        names = (STORED_CASE + f" {number}" * (number > 1) for number in range(1, len(taken) + 2))
        case = Case(next(each for each in names if each not in taken), self._observed)
        return replace(net, cases=(*net.cases, case))

    def _add_uniform(self, name: str) -> None:
        family = self.family(name, [*dict.fromkeys(self.decisions.get(name, ()))])
        if name in self.decisions:
            family.reserve()
            self.add_table(family, np.full(family.shape, 1 / family.width))
        elif self.reading.repair:
            self.add_table(family, family.from_rows([]))
        else:
            raise BadRows(f"“{name}” has no table.")

    def _node(self, variable: str) -> Node:
        """Another program may have changed a kind's table and kept our property. The table then wins."""
        plain = self._nodes[variable]
        if variable in self._kinds:
            saved, parents = self._kinds[variable]
            with suppress(StudioError):
                kind = conversion.kind_of(saved, Family(plain.name, plain.parents, self._true_states))
                family = (*(self._nodes[parent] for parent in parents), replace(plain, distribution=kind))
                node = with_formulas_in_step(family)[-1]
                ours, theirs = (each.distribution.expanded().probabilities for each in (node, plain))
                if np.allclose(ours, theirs, rtol=_SAME_DIGITS, atol=1e-15):
                    return node
        return plain


def _only_placed(fields: Fields) -> bool:
    match fields.get("position"):
        case [float(), float()]:
            return len(fields) == 2
    return len(fields) == 1


def _title(name: str) -> str:
    return "" if name in UNTITLED else name


def _encoded(fields: Mapping[str, Any]) -> Iterator[Property]:
    return ((PREFIX + key, json.dumps(value, ensure_ascii=False)) for key, value in fields.items())


def _decoded(
    properties: Iterable[Property], owner: str, states: list[str] | None, reading: Reading
) -> dict[str, Any]:
    ours: dict[str, Any] = {}
    others = []
    for key, value in properties:
        if key.startswith(PREFIX):
            ours[key.removeprefix(PREFIX)] = decoded(value, f"property {key} of “{owner}”")
        else:
            others.append((key, value))
    theirs = understood(others, owner, states, reading)
    match ours.get("position"), theirs.get("position"):
        # Another program has moved the node and left our finer position as it was.
        case [float(x) | int(x), float(y) | int(y)], [seen_x, seen_y] if [round(x), round(y)] != [
            seen_x,
            seen_y,
        ]:
            del ours["position"]
    return theirs | ours


def _record(kind: type[R], fields: dict[str, Any], owner: str) -> R:
    try:
        return msgspec.convert(fields, kind, str_keys=True)
    except msgspec.ValidationError as error:
        raise FileError(f"In the {PREFIX} properties of {owner}: {explained(error)}") from None
