"""The records of kinds, one module each. A kind is saved by the first record that `saves` its class."""

from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.formats.schema.kinds.component import ComponentRecord
from pgmstudio.formats.schema.kinds.diagnostic import DiagnosticRecord
from pgmstudio.formats.schema.kinds.formula import FormulaRecord
from pgmstudio.formats.schema.kinds.gate import GateRecord
from pgmstudio.formats.schema.kinds.linear import GaussianRecord, SoftThresholdRecord, ThresholdRecord
from pgmstudio.formats.schema.kinds.logit import LogitRecord
from pgmstudio.formats.schema.kinds.potential import PotentialRecord

RECORDS: tuple[type[KindRecord], ...] = (
    # One line for each kind.
    GateRecord,
    LogitRecord,
    DiagnosticRecord,
    ComponentRecord,
    FormulaRecord,
    PotentialRecord,
    GaussianRecord,
    ThresholdRecord,
    SoftThresholdRecord,
)
