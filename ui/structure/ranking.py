"""A short list of long names, each with a figure."""

from PySide6.QtCore import Qt, Signal

from ..listing import Heading, Listing


class Ranking(Listing):
    """Each row is a name, a figure and a tooltip."""

    #: The index of a row that was clicked, or that Enter was pressed on.
    chosen = Signal(int)

    def __init__(self, title: str, measure: str, tip: str) -> None:
        super().__init__((Heading(title), Heading(measure, width=85, right=True)))
        self.view = self.make_view(title, tip)
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for signal in (self.view.clicked, self.view.activated):
            signal.connect(lambda index: self.chosen.emit(index.row()))

    def tip(self, row: int, column: int) -> str:
        return str(self.rows[row][2])
