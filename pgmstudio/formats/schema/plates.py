"""Plates as a model file holds them."""

from typing import Annotated

from msgspec import Meta

from pgmstudio.formats.schema.strict import Record
from pgmstudio.model.plates import Column, Plate


class ColumnRecord(Record):
    """A column of a table: a cell for each item if the rows are kept, and otherwise only the heading."""

    heading: str
    cells: tuple[str | float | None, ...] = ()


class PlateRecord(Record):
    """Nodes that repeat `count` times. `findings` and `spreads` (standard deviations) are by node."""

    name: str
    nodes: tuple[str, ...]
    count: Annotated[int, Meta(ge=1)]
    findings: dict[str, ColumnRecord] = {}
    spreads: dict[str, ColumnRecord] = {}
    labels: ColumnRecord | None = None
    weights: ColumnRecord | None = None


def plate_record(plate: Plate) -> PlateRecord:
    def saved(column: Column) -> ColumnRecord:
        return ColumnRecord(column.heading, column.cells if plate.keep_rows else ())

    findings, spreads = (
        {name: saved(own) for name, own in by.items()} for by in (plate.findings, plate.spreads)
    )
    labels, weights = (saved(own) if own else None for own in (plate.labels, plate.weights))
    return PlateRecord(plate.name, plate.nodes, plate.count, findings, spreads, labels, weights)


def plate_of(record: PlateRecord) -> Plate:
    findings, spreads = (
        {name: Column(own.heading, own.cells) for name, own in by.items()}
        for by in (record.findings, record.spreads)
    )
    labels, weights = (
        Column(own.heading, own.cells) if own else None for own in (record.labels, record.weights)
    )
    kept = any(own and own.cells for own in (*findings.values(), *spreads.values(), labels, weights))
    return Plate(record.name, record.nodes, record.count, findings, spreads, labels, weights, kept)
