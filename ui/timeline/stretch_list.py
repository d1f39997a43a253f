"""The stretches in which a hidden node was in an unusual state, as a table."""

from PySide6.QtCore import QModelIndex, Signal

from pgmstudio.analysis.sequences.stretches import Stretches
from pgmstudio.notation import percent

from ..listing import Heading, Listing

_HEADINGS = (
    Heading("Steps", "The first and the last step of the stretch"),
    Heading("State", "The state on the most probable path (Viterbi)", 76),
    Heading("Probability", "Of that state with hindsight, averaged over the stretch", 88, right=True),
)


class StretchList(Listing):
    #: The user turned to the stretch from one step up to another.
    chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(_HEADINGS)
        self.found: Stretches | None = None
        self.view = self.make_view("Stretches", "Click one, or use the arrow keys, to see it in the chart")
        self.view.selectionModel().currentRowChanged.connect(self._choose)
        self.view.clicked.connect(self._choose)

    def show_stretches(self, found: Stretches | None) -> None:
        if found is not self.found:
            self.found = found
            self.show_rows(range(len(found or ())))

    def text(self, row: int, column: int) -> str:
        assert self.found is not None
        state = self.found.node.state_labels[self.found.states[row]]
        return (self.found.span(row), state, f"{percent(self.found.probabilities[row], 0)}%")[column]

    def _choose(self, index: QModelIndex) -> None:
        if self.found is not None and index.isValid():
            self.chosen.emit(int(self.found.starts[index.row()]), int(self.found.ends[index.row()]))
