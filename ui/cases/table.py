"""A comparison as a table: a column for each case, with its probabilities and then its findings."""

from pgmstudio.analysis.consultation.cases import Comparison, Outcome
from pgmstudio.model import Network, Node
from pgmstudio.model.findings import describe
from pgmstudio.notation import percent

from ..listing import Heading, Listing


class ComparisonTable(Listing):
    def __init__(self) -> None:
        super().__init__()
        self._comparison = Comparison((), ())
        self._seen: list[Node] = []

    def show(self, comparison: Comparison, net: Network) -> None:
        self._comparison = comparison
        self._seen = [node for node in net if any(node.name in o.case.findings for o in comparison.outcomes)]
        self.headings = [Heading(""), *(Heading(each.case.name, right=True) for each in comparison.outcomes)]
        self.show_rows(range(len(comparison.rows) + 1 + len(self._seen) if comparison.outcomes else 0))

    def text(self, row: int, column: int) -> str:
        return self._cell(row, self._comparison.outcomes[column - 1]) if column else self._heading(row)

    def paper(self, row: int, column: int) -> str:
        return "raised" if row == len(self._comparison.rows) else ""

    def _heading(self, row: int) -> str:
        rows = self._comparison.rows
        if row < len(rows):
            return f"{rows[row][0].label}: {rows[row][1]}"
        return (
            "Findings, and their probability" if row == len(rows) else self._seen[row - len(rows) - 1].label
        )

    def _cell(self, row: int, outcome: Outcome) -> str:
        rows, beliefs = self._comparison.rows, outcome.beliefs
        if row > len(rows):
            node = self._seen[row - len(rows) - 1]
            finding = outcome.case.findings.get(node.name)
            return "" if finding is None else describe(node, finding).removeprefix(f"{node.label}: ")
        if beliefs is None:
            return "impossible"
        if row == len(rows):
            return beliefs.chance_of_findings or "not known"
        node, state = rows[row]
        return f"{percent(beliefs[node.name][state])}%"
