"""Between a model and its records."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Raw

from pgmstudio.errors import FileError, ModelError
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.kinds import RECORDS
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.formats.schema.plates import plate_of, plate_record
from pgmstudio.formats.schema.records import (
    HEADER,
    NO_ROWS,
    AdviceRecord,
    CaseRecord,
    CheckRecord,
    DistributionRecord,
    FindingRecord,
    KnowledgeRecord,
    LatticeRecord,
    NetworkRecord,
    NodeRecord,
    NoteRecord,
    TableRecord,
)
from pgmstudio.formats.schema.strict import Record
from pgmstudio.model import (
    Advice,
    Case,
    Check,
    Distribution,
    Do,
    Finding,
    Floats,
    Mark,
    Network,
    Node,
    Note,
    RuledOut,
    Table,
)
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.knowledge import Knowledge
from pgmstudio.model.lattice_recipe import Lattice
from pgmstudio.model.lattices import lattice_nodes
from pgmstudio.model.table import TALLIES

T = TypeVar("T")
_MARKS = {mark.name.lower(): mark for mark in Mark if mark != Mark.NONE}


def network_record(net: Network, nodes: Iterable[NodeRecord] = ()) -> NetworkRecord:
    notes = tuple(_recast(note, NoteRecord) for note in net.notes)
    cases = tuple(
        _recast(
            case, CaseRecord, findings={name: _finding_record(each) for name, each in case.findings.items()}
        )
        for case in net.cases
    )
    checks = tuple(map(_check_record, net.checks))
    knowledge = _recast(net.knowledge, KnowledgeRecord) if net.knowledge else None
    parts = {"notes": notes, "cases": cases, "checks": checks, "knowledge": knowledge}
    lattice = net.lattice and _recast(net.lattice, LatticeRecord)
    plates = tuple(map(plate_record, net.plates))
    return _recast(net, NetworkRecord, nodes=tuple(nodes), lattice=lattice, plates=plates, **parts, **HEADER)


def network_of(record: NetworkRecord, nodes: Iterable[Node]) -> Network:
    notes = tuple(_recast(note, Note) for note in record.notes)
    cases = tuple(
        _recast(case, Case, findings={name: _finding_of(each, name) for name, each in case.findings.items()})
        for case in record.cases
    )
    checks = tuple(map(_check_of, record.checks))
    knowledge = _recast(record.knowledge or KnowledgeRecord(), Knowledge)
    parts = {"notes": notes, "cases": cases, "checks": checks, "knowledge": knowledge}
    lattice = None if record.lattice is None else _recast(record.lattice, Lattice)
    nodes = tuple(nodes) or (lattice_nodes(lattice) if lattice else ())
    plates = tuple(map(plate_of, record.plates))
    return _recast(record, Network, nodes=nodes, lattice=lattice, plates=plates, **parts)


def node_record(net: Network, node: Node, rows: Callable[[Table], Raw] = lambda _: NO_ROWS) -> NodeRecord:
    def numbers(net: Network) -> DistributionRecord:
        own = (owner := net[node.name]).distribution
        if isinstance(own, Table):
            return _table_record(own, rows(own))
        return _kind_record(own, Family.of(net, owner))

    tables = {"distribution": numbers(net), "first": node.first and numbers(net.first_step)}
    intervals = {node.states[index]: each for index, each in enumerate(node.intervals) if each}
    advice = {state: _recast(each, AdviceRecord) for state, each in node.advice.items()}
    return _recast(node, NodeRecord, advice=advice, intervals=intervals, routes=dict(node.routes), **tables)


def node_of(record: NodeRecord, distribution: Distribution, first: Distribution | None = None) -> Node:
    if strays := record.intervals.keys() - set(record.states):
        raise FileError(f"“{record.name}” has an interval for “{min(strays)}”, which is none of its states.")
    advice = {state: _recast(each, Advice) for state, each in record.advice.items()}
    return _recast(
        record,
        Node,
        advice=advice,
        intervals=tuple(map(record.intervals.get, record.states)),
        distribution=distribution,
        first=first,
    )


def is_linear(record: NodeRecord) -> bool:
    """Whether its kind is one for a continuous node or continuous parents."""
    return isinstance(record.distribution, KindRecord) and issubclass(record.distribution.saves, Linear)


def is_plain(distribution: Distribution) -> bool:
    """Whether it is a table with nothing but probabilities."""
    return (
        isinstance(distribution, Table)
        and distribution.counts is None
        and distribution.drafts is None
        and not np.count_nonzero(distribution.marks)
    )


def kind_of(record: KindRecord, family: Family) -> Kind:
    try:
        kind = record.to_kind(family)
    except ModelError as error:
        raise FileError(f"In the distribution of “{family.name}”: {error}") from None
    if kind.shape != family.shape:
        raise FileError(f"The numbers of “{family.name}” do not match its parents and states.")
    mark = Mark[record.mark.upper()]
    return (
        kind
        if (kind.mark, kind.fitted) == (mark, record.fitted)
        else replace(kind, mark=mark, fitted=record.fitted)
    )


def as_plain(record: Record) -> dict[str, Any]:
    """The fields that are not at their defaults, in JSON's types."""
    plain: dict[str, Any] = msgspec.to_builtins(record, builtin_types=(Raw,), enc_hook=float, str_keys=True)
    return plain


def _recast(value: object, kind: type[T], **given: object) -> T:
    """A record from a part of the model, or the reverse. Fields that are not given are copied by name."""
    return kind(**{name: getattr(value, name) for name in kind.__annotations__ if name not in given}, **given)


def _check_record(check: Check) -> CheckRecord:
    parts = {part: getattr(check, part) for part in check.expect.parts}
    return CheckRecord(check.expect, broken=check.broken, **parts)


def _check_of(record: CheckRecord) -> Check:
    return _recast(record, Check, low=record.low or 0.0, high=1.0 if record.high is None else record.high)


def _finding_record(finding: Finding) -> str | float | FindingRecord:
    if isinstance(finding, Do):
        return FindingRecord(do=finding.state)
    if isinstance(finding, RuledOut):
        return FindingRecord(ruled_out=tuple(sorted(finding.states)))
    if isinstance(finding, Mapping):
        return FindingRecord(likelihood={state: float(weight) for state, weight in finding.items()})
    return finding if isinstance(finding, str) else float(finding)


def _finding_of(record: str | float | FindingRecord, node: str) -> Finding:
    if not isinstance(record, FindingRecord):
        return record
    match record.do, record.ruled_out, record.likelihood:
        case str() | float() as state, None, None:
            return Do(state)
        case None, tuple(states), None:
            return RuledOut(*states)
        case None, None, dict(weights):
            return weights
    raise FileError(f"A case's finding for “{node}” needs just one of do, not and likelihood.")


def _kind_record(kind: Distribution, family: Family) -> KindRecord:
    assert isinstance(kind, Kind)
    record = next(each for each in RECORDS if isinstance(kind, each.saves)).of(kind, family)
    return msgspec.structs.replace(record, mark=kind.mark.name.lower(), fitted=kind.fitted)


def _table_record(table: Table, rows: Raw) -> TableRecord:
    if is_plain(table):
        return TableRecord(rows)
    marks: dict[str, Any] = {}
    for name, mark in _MARKS.items():
        marked = table.marked_rows(mark)
        marks[name] = "all" if len(marked) == table.marks.size else tuple(marked.tolist())
    typed = table.typed().reshape(table.rows.shape)
    drafts = {row: tuple(typed[row].tolist()) for row in table.draft_rows().tolist()}
    tallies: dict[str, Any] = {
        name: tuple(tally.ravel().tolist())
        for name, tally in zip(TALLIES, table.tallies(), strict=True)
        if tally.any()
    }
    tallies["stated"] = () if table.stated is None else tuple(table.stated.ravel().tolist())
    tallies["worth"] = () if table.worth is None else tuple(table.worth.ravel().tolist())
    return TableRecord(rows, drafts=drafts, batches=table.batches, **marks, **tallies)


def table_of(record: TableRecord, probabilities: Floats, node: str) -> Table:
    tallies = {name: getattr(record, name) for name in (*TALLIES, "worth") if getattr(record, name)}
    if not (record.review or record.placeholder or record.drafts or tallies):
        return Table(probabilities)
    *parents, width = probabilities.shape
    marks = np.zeros((*parents, 1), np.uint8)
    drafts = np.full(probabilities.shape, np.nan) if record.drafts else None

    def existing(rows: Iterable[int]) -> list[int]:
        if (last := max(rows)) >= marks.size:
            raise FileError(f"The table of “{node}” has a mark or draft in row {last}, past its last row.")
        return list(rows)

    for name, mark in _MARKS.items():
        if rows := getattr(record, name):
            marks.flat[slice(None) if rows == "all" else existing(rows)] = mark
    if drafts is not None:
        if any(len(draft) != width for draft in record.drafts.values()):
            raise FileError(f"A draft row of “{node}” does not have one number for each state.")
        drafts.reshape(-1, width)[existing(record.drafts)] = list(record.drafts.values())
    if any(len(tally) != marks.size for tally in tallies.values()):
        raise FileError(f"The counts of “{node}” are not one number for each row of its table.")
    return Table(probabilities, marks, drafts, batches=record.batches, stated=record.stated, **tallies)
