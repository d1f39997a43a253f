"""The examples, with pictures."""

from collections.abc import Callable
from functools import partial
from textwrap import shorten

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPixmap
from PySide6.QtWidgets import QButtonGroup, QDialog, QGridLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from pgmstudio.formats import native
from pgmstudio.formats.samples import sample_bytes, sample_names
from pgmstudio.model import Network
from pgmstudio.notation import counted

from .controls import Column, down
from .dialogs import fit_to_screen
from .export import thumbnail
from .jobs import Jobs
from .lattice.shading import case_picture
from .text import describe, label

PICTURE = QSize(290, 150)
TILE_HEIGHT = 305
MOST_COLUMNS = 3
_LANE = "gallery"


class Gallery(QDialog):
    def __init__(self, parent: QWidget, jobs: Jobs, open_example: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Open an example")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._open_example = open_example
        self.tiles = {name: self._tile(name) for name in sample_names()}
        grid = QGridLayout()
        grid.setSpacing(12)
        columns = max(1, min(parent.screen().availableSize().width() // (PICTURE.width() + 50), MOST_COLUMNS))
        # Within a group, the arrow keys go by where the buttons are.
        group = QButtonGroup(self)
        for index, tile in enumerate(self.tiles.values()):
            group.addButton(tile)
            grid.addWidget(tile, *divmod(index, columns))
        self._page = Column("Examples")
        self._page.column.addLayout(grid)
        self._page.column.addStretch()
        down(self._page, on=self)
        fit_to_screen(self, QSize(grid.sizeHint().width() + 44, 2 * TILE_HEIGHT + 46), parent)
        self.finished.connect(lambda: jobs.cancel(_LANE))
        self._fill_in_turn(jobs, list(self.tiles))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if tile := self.focusWidget():
            self._page.ensureWidgetVisible(tile, 0, 12)
        super().keyReleaseEvent(event)

    def _fill_in_turn(self, jobs: Jobs, names: list[str]) -> None:
        """One tile at a time, each read by a worker, so that the window goes on answering."""

        def fill(network: Network) -> None:
            self._fill(self.tiles[names[0]], network)
            self._fill_in_turn(jobs, names[1:])

        if names:
            jobs.submit(_LANE, lambda _: native.loads(sample_bytes(names[0])), fill, after_paint=True)

    def _tile(self, name: str) -> QPushButton:
        tile = QPushButton()
        tile.setAccessibleName(name)
        tile.setProperty("kind", "tile")
        tile.setFixedSize(PICTURE.width() + 20, TILE_HEIGHT)
        tile.clicked.connect(partial(self._choose, name))
        return tile

    def _fill(self, tile: QPushButton, network: Network) -> None:
        describe(tile, network.title, f"{network.description}\n\n{network.source}")
        draw = case_picture if network.lattice and network.cases else thumbnail
        picture = QPixmap.fromImage(draw(network, PICTURE * self.devicePixelRatioF()))
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        frame = QLabel(alignment=Qt.AlignmentFlag.AlignCenter, pixmap=picture)
        frame.setFixedHeight(PICTURE.height())
        column = QVBoxLayout(tile)
        column.setContentsMargins(10, 10, 10, 10)
        column.setSpacing(4)
        column.addWidget(frame)
        column.addWidget(self._text(network.title, "heading", 1))
        column.addWidget(self._text(" ".join(network.description.split()), "", 4))
        column.addStretch()
        column.addWidget(
            self._text(f"{counted(len(network.variables), 'node')} · {network.source}", "muted", 2)
        )

    @staticmethod
    def _text(text: str, kind: str, lines: int) -> QLabel:
        made = label("", kind, wrap=lines > 1)
        made.ensurePolished()
        # Wrapping wastes the end of each line.
        room = PICTURE.width() * lines - 45 * (lines - 1)
        shown = made.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        made.setText(text if shown == text else shorten(text, len(shown), placeholder=" …"))
        return made

    def _choose(self, name: str) -> None:
        self.accept()
        self._open_example(name)
