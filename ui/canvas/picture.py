"""A drawing as a picture of its own, for files, reports and thumbnails. Any thread may paint one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter

from pgmstudio.errors import TooLarge
from pgmstudio.progress import Progress, unwatched

from .. import theme
from .drawing import Drawing
from .encoding import LARGEST_SCALE, paint_on, svg
from .legend import legend_size, paint_legend
from .look import Look
from .painter import DrawingPainter, fitting
from .shapes import grown

_MARGIN = 20.0
_STRIPE = 64


class Picture(ABC):
    colours: theme.Colours

    @property
    @abstractmethod
    def area(self) -> QRectF: ...

    @abstractmethod
    def _content(self, painter: QPainter, detail: float, progress: Progress) -> None:
        """Paint within `area`."""

    def paint(
        self, device: QPaintDevice, size: QSizeF, detail: float = 1.0, progress: Progress = unwatched
    ) -> None:
        """Fill `size`, with the detail that the canvas has at the zoom `detail`."""
        room = QRectF(0, 0, size.width(), size.height())
        paint_on(device, lambda painter: self.draw(painter, room, detail, progress))

    def draw(self, painter: QPainter, room: QRectF, detail: float, progress: Progress) -> None:
        painter.save()
        # A fill holds the interpreter, and a huge image would hold it for long.
        step = _STRIPE if isinstance(painter.device(), QImage) else int(room.height()) + 1
        for top in range(0, int(room.height()) + 1, step):
            stripe = QRectF(room.x(), room.y() + top, room.width(), step)
            painter.fillRect(room & stripe, QColor(self.colours.canvas))
        painter.setTransform(fitting(self.area, room, LARGEST_SCALE))
        self._content(painter, detail, progress)
        painter.restore()

    def svg(self, progress: Progress = unwatched) -> bytes:
        return svg(self, progress)

    def image(self, size: QSize, most_detail: float = 1.0) -> QImage:
        image = QImage(size, QImage.Format.Format_RGB32)
        if image.isNull():
            raise TooLarge("This computer has too little free memory for that picture.")
        self.paint(image, QSizeF(size), min(fitting(self.area, QRectF(image.rect())).m11(), most_detail))
        return image


@dataclass(frozen=True)
class Cards(Picture):
    drawing: Drawing
    look: Look
    colours: theme.Colours

    @property
    def area(self) -> QRectF:
        return grown(self._bounds.united(self._legend), _MARGIN)

    @property
    def _bounds(self) -> QRectF:
        return self.drawing.bounds.united(self.look.ghost_shapes.bounds)

    @property
    def _legend(self) -> QRectF:
        corner = self._bounds.bottomLeft() + QPointF(0, _MARGIN)
        return QRectF(corner, legend_size()) if self.drawing.has_undecided else QRectF()

    def _content(self, painter: QPainter, detail: float, progress: Progress) -> None:
        DrawingPainter(self.colours).paint(painter, self.drawing, self.look, self.area, detail, progress)
        if self.drawing.has_undecided:
            paint_legend(painter, self._legend.topLeft(), self.colours)
