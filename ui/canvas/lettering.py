"""Single lines of text, laid out once and drawn many times."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QStaticText

from .shapes import scalable_font

#: The sizes of a card's text, from the usual to the most that its rows hold.
_SIZES = (11, 12, 13, 14)
#: Text grows to keep so many pixels on the screen.
_LEGIBLE = 9.5


class Lettering:
    """Belongs to the thread that made it. Set `font` on the painter before drawing."""

    def __init__(
        self,
        pixels: int,
        weight: QFont.Weight = QFont.Weight.Normal,
        elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
    ) -> None:
        self._elide = elide
        self.font = scalable_font(pixels, weight)
        self._metrics = QFontMetricsF(self.font)
        self._drop = self._metrics.capHeight() / 2
        self._rise = self._metrics.ascent() - self._drop
        self._line = lru_cache(maxsize=8192)(self._lay_out)
        self._advance = lru_cache(maxsize=8192)(self._measure)

    def fits(self, text: str, room: float) -> bool:
        return self._advance(text) <= room

    def width(self, text: str, room: float) -> float:
        return self._line(text, room)[1]

    def strike(self, painter: QPainter, text: str, x: float, y: float, room: float) -> None:
        """Qt puts a font's own line in the wrong place when static text is scaled."""
        painter.fillRect(QRectF(x, y + 0.5, self._line(text, room)[1], 1), painter.pen().color())

    def draw(self, painter: QPainter, text: str, x: float, y: float, room: float, align: float = 0) -> None:
        """`y` is the middle of the line. `x` is its start, middle or end, for `align` 0, 0.5 or 1."""
        laid_out, width = self._line(text, room)
        painter.drawStaticText(QPointF(x - align * width, y - self._rise), laid_out)

    def figure(self, painter: QPainter, text: str, right: float, y: float) -> None:
        """A number seldom comes twice, so laying it out for next time would cost more than it saves."""
        painter.drawText(QPointF(right - self._advance(text), y + self._drop), text)

    def _measure(self, text: str) -> float:
        """Caching Qt's own method would read its docstring, which makes PySide load all its signatures."""
        return self._metrics.horizontalAdvance(text)

    def _lay_out(self, text: str, room: float) -> tuple[QStaticText, float]:
        shown = " ".join(text[:200].split())
        if self._advance(shown) > room:
            shown = self._metrics.elidedText(shown, self._elide, room)
        laid_out = QStaticText(shown)
        laid_out.setTextFormat(Qt.TextFormat.PlainText)
        return laid_out, self._advance(shown)


class Type:
    """A card's text in several sizes, so that it shrinks less than the card when the view zooms out."""

    def __init__(self, weight: QFont.Weight = QFont.Weight.Normal) -> None:
        self._sizes = {pixels: Lettering(pixels, weight) for pixels in _SIZES}
        self.usual = self._sizes[_SIZES[0]]

    def largest(self, zoom: float, texts: Sequence[str] = (), room: float = 0) -> Lettering:
        """The largest that the zoom calls for, and in which the texts fit."""
        for pixels in range(min(_SIZES[-1], round(_LEGIBLE / zoom)), _SIZES[0], -1):
            if all(self._sizes[pixels].fits(text, room) for text in texts):
                return self._sizes[pixels]
        return self.usual
