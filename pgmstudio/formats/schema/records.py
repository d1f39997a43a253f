"""All that a model file holds, declared once.

The native format, its schema and the properties in BIF and XMLBIF are derived from these records. A new field
of `Network`, `Node` or `Note` needs only a field of the same name here.
"""

from typing import TYPE_CHECKING, Annotated, Literal, Union

import msgspec
from msgspec import Meta, Raw

from pgmstudio.formats.schema.kinds import RECORDS
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.formats.schema.plates import PlateRecord
from pgmstudio.formats.schema.strict import Record
from pgmstudio.model import (
    Expect,
    Point,
    Role,
)
from pgmstudio.model.arrays import SUM_TOLERANCE
from pgmstudio.model.intervals import Interval

VERSION = 1
HEADER = {"format": "pgmstudio", "version": VERSION}

RowNumber = Annotated[int, Meta(ge=0)]
RowNumbers = tuple[RowNumber, ...] | Literal["all"]
Probability = Annotated[float, Meta(ge=0, le=1 + SUM_TOLERANCE)]
Tally = tuple[Annotated[float, Meta(ge=0)], ...]
# Left as text until the table's size has been held against the limits.
Rows = Annotated[Raw, Meta(extra_json_schema=msgspec.json.schema(list[list[Annotated[float, Meta(ge=0)]]]))]
NO_ROWS = Raw(b"[]")


class TableRecord(Record, tag_field="kind", tag="table"):
    """A row for each combination of the parents' states, numbered from 0 with the last parent fastest."""

    rows: Rows
    review: RowNumbers = ()
    placeholder: RowNumbers = ()
    drafts: dict[RowNumber, tuple[Probability, ...]] = {}
    counts: Tally = ()
    inferred: Tally = ()
    imagined: Tally = ()
    stated: Tally = ()
    worth: Tally = ()
    batches: tuple[str, ...] = ()


if TYPE_CHECKING:
    DistributionRecord = TableRecord | KindRecord
else:
    DistributionRecord = Union[TableRecord, *RECORDS]


class AdviceRecord(Record):
    """A message to show once a state's probability reaches the threshold."""

    threshold: Annotated[float, Meta(ge=0, le=1)]
    message: str


class NodeRecord(Record, kw_only=True):
    """A variable, which is continuous if it has no states. `position` is the centre of its card."""

    name: str
    title: str = ""
    description: str = ""
    source: str = ""
    role: Role | None = None
    position: Point | None = None
    colour: str | None = None
    locked: bool | None = None
    decision: bool = False
    states: tuple[str, ...] = ()
    state_titles: dict[str, str] = {}
    state_values: dict[str, float] = {}
    faults: tuple[str, ...] = ()
    cost: Annotated[float, Meta(ge=0)] | None = None
    advice: dict[str, AdviceRecord] = {}
    unit: str = ""
    intervals: dict[str, Interval] = {}
    parents: tuple[str, ...] = ()
    undecided: tuple[str, ...] = ()
    routes: dict[str, tuple[Point, ...]] = {}
    verbatim: dict[str, str] = {}
    previous: str | None = None
    first: DistributionRecord | None = None
    distribution: DistributionRecord


class NoteRecord(Record):
    """Free text on the canvas. `position` is its top left corner."""

    text: str
    position: Point
    colour: str | None = None
    verbatim: dict[str, str] = {}


class FindingRecord(Record, rename={"ruled_out": "not"}):
    """One of: what a node is forced to, the states ruled out, or a weight for every state."""

    do: str | float | None = None
    ruled_out: tuple[str, ...] | None = None
    likelihood: dict[str, float] | None = None


class CaseRecord(Record):
    """Findings by node: text is a state seen, and a number a measurement. Edits took those in `lost`."""

    name: str
    description: str = ""
    findings: dict[str, str | float | FindingRecord] = {}
    lost: tuple[str, ...] = ()


class CheckRecord(Record):
    """What is expected of `states` of `node` in a saved `case`, or of `nodes` when others are `given`."""

    expect: Expect
    node: str = ""
    states: tuple[str, ...] = ()
    case: str | None = None
    low: float | None = None
    high: float | None = None
    finding: tuple[str, str] | None = None
    nodes: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    broken: str = ""


class KnowledgeRecord(Record):
    """For learning the graph: arcs as parent and child, and tiers, from which no arc leads back."""

    required: tuple[tuple[str, str], ...] = ()
    forbidden: tuple[tuple[str, str], ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    max_parents: Annotated[int, Meta(ge=0)] | None = None


class LatticeRecord(Record):
    """An Ising or Potts grid. If the file lists no nodes, they are generated from this."""

    rows: int
    columns: int
    states: tuple[str, ...]
    coupling: float
    field: float
    temperature: float


class NetworkRecord(Record, kw_only=True):
    """A Bayesian network or an undirected model, as pgmstudio saves it."""

    format: Literal["pgmstudio"]
    version: Annotated[int, Meta(ge=1, le=VERSION)]
    title: str = ""
    description: str = ""
    source: str = ""
    omitted: tuple[str, ...] = ()
    undirected: bool = False
    lattice: LatticeRecord | None = None
    nodes: tuple[NodeRecord, ...] = ()
    plates: tuple[PlateRecord, ...] = ()
    notes: tuple[NoteRecord, ...] = ()
    cases: tuple[CaseRecord, ...] = ()
    checks: tuple[CheckRecord, ...] = ()
    knowledge: KnowledgeRecord | None = None
    learned_with: dict[str, str] = {}
    verbatim: dict[str, str] = {}
