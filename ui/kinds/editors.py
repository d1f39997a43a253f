"""The editors of kinds, in the order of the Table tab's chooser."""

from pgmstudio.model import Network, Node
from pgmstudio.model.kinds import Kind

from .base import KindEditor
from .chooser import TABLE
from .component import ComponentEditor
from .diagnostic import DiagnosticEditor
from .formula import FormulaEditor
from .gate import AndEditor, MaxEditor, OrEditor
from .gaussian import GaussianEditor
from .logit import LogitEditor
from .threshold import SoftThresholdEditor, ThresholdEditor

EDITORS: tuple[type[KindEditor], ...] = (
    # One line for each kind.
    OrEditor,
    MaxEditor,
    AndEditor,
    FormulaEditor,
    LogitEditor,
    DiagnosticEditor,
    ComponentEditor,
    GaussianEditor,
    ThresholdEditor,
    SoftThresholdEditor,
)


def offers(network: Network, node: Node) -> dict[str, tuple[str, str, str]]:
    """By title: a kind's words in the chooser, its purpose, and why the node cannot have it (or nothing)."""
    own, found = node.distribution, {}
    if KindEditor.offered(node):
        reason = "too many rows" if isinstance(own, Kind) and not own.expandable else ""
        found[TABLE] = TABLE, "A row of numbers for each combination of the parents' states.", reason
    for each in EDITORS:
        if each.offered(node):
            words = f"{each.title}: {each.covers}" if each.covers else each.title
            found[each.title] = words, each.purpose, each.unsuitable(network, node)
    found[own.title] = own.title, found.get(own.title, ("", ""))[1], ""
    return found
