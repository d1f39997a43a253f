"""A report's HTML on numbered pages.

Qt cannot keep a heading with its table, so each section is laid out alone and moved to the next page if it
fits there and not here. Small layouts also leave the interpreter free for the window.
"""

import re
from html import unescape

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter, QTextDocument, QTextOption

from pgmstudio.progress import Progress, stages

from .. import theme
from ..canvas.encoding import paint_on
from ..canvas.picture import Picture

#: In pixels, at the 96 to the inch that the style sheet assumes.
_MARGIN = 64
_GAP = 20
#: A section longer than a page starts here only if this share of the page is left.
_WORTH_STARTING = 0.25
#: A diagram with more area than this many pages is too small to read, and goes to the end.
_APPENDIX_PAGES = 25
_SECTION = re.compile(r'<section( id="diagram")?>(.*?)</section>', re.DOTALL)
#: A tag, or else so much of a word, such as an address, that it must be allowed to break.
_LONG_WORD = re.compile(r"<[^>]*>|((?:&[^;]+;|[^\s<&]){50})|[^\s<]+")


def paginated(html: str, picture: Picture, progress: Progress) -> bytes:
    """Users' text in `html` is escaped, so the only tags are the template's."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("pgmstudio")
    writer.setTitle(" ".join(unescape(_inside("title", html)).split()))
    writer.setResolution(96)
    letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    sections = [found.groups() for found in _SECTION.finditer(html)]
    if picture.area.width() * picture.area.height() > _APPENDIX_PAGES * writer.width() * writer.height():
        # Qt holds the interpreter while it compresses a page, unless that is the last.
        sections.sort(key=lambda section: bool(section[0]))

    def paint(painter: QPainter) -> None:
        pages = _Pages(writer, painter, _inside("style", html))
        for (is_diagram, section), stage in stages(sections, progress):
            if is_diagram:
                pages.add_picture(section, picture, stage)
            else:
                pages.add(section)

    paint_on(writer, paint)
    return bytes(buffer.data().data())


def _inside(tag: str, html: str) -> str:
    return html.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


class _Pages:
    def __init__(self, writer: QPdfWriter, painter: QPainter, style: str) -> None:
        self._writer, self._painter, self._style = writer, painter, style
        self._width, self._height = writer.width() - 2 * _MARGIN, writer.height() - 2 * _MARGIN
        self._font = theme.font(10)
        self._font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # Alternative glyphs, such as the raised colon of 10:45, would be lost to searching and copying.
        self._font.setFeature(QFont.Tag("calt"), 0)
        self._number = 0
        #: How much of the present page is taken.
        self._used = 0.0
        self._begin_page()

    def add(self, section: str) -> None:
        text = self._laid_out(section)
        # A table with many parents is wider than the page, and shrinks to fit.
        scale = min(1, self._width / text.size().width())
        height, left = text.size().height() * scale, self._height - self._used
        if height > left and (height <= self._height or left < _WORTH_STARTING * self._height):
            self._turn()
        if height <= self._height:
            self._draw(text, scale, -self._used / scale)
            self._used += height + _GAP
            return
        if self._used:
            blank = f"margin: 0; line-height: {round(self._used / scale)}px; -qt-line-height-type: fixed"
            text = self._laid_out(f'<p style="{blank}">&nbsp;</p>{section}')
        page = self._height / scale
        text.setPageSize(QSizeF(self._width, page))
        for index in range(text.pageCount()):
            if index:
                self._turn()
            self._draw(text, scale, index * page)
        end = text.documentLayout().blockBoundingRect(text.lastBlock()).bottom()
        self._used = (end - (text.pageCount() - 1) * page) * scale + _GAP

    def add_picture(self, heading: str, picture: Picture, progress: Progress) -> None:
        above = self._laid_out(heading).size().height() + _GAP
        size = picture.area.size()
        room = QSizeF(self._width, self._height - above).boundedTo(size)
        size = size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        if self._used + above + size.height() > self._height:
            self._turn()
        self.add(heading)
        top = _MARGIN + self._used - _GAP
        picture.draw(self._painter, QRectF(_MARGIN, top, self._width, size.height()), 1.0, progress)
        self._used += size.height()

    def _laid_out(self, section: str) -> QTextDocument:
        text = QTextDocument()
        text.setDocumentMargin(0)
        text.setDefaultFont(self._font)
        text.setDefaultStyleSheet(self._style)
        option = QTextOption()
        option.setUseDesignMetrics(True)
        text.setDefaultTextOption(option)
        section = _LONG_WORD.sub(lambda found: found[0] + "\N{ZERO WIDTH SPACE}" * bool(found[1]), section)
        text.setHtml(f"<body>{section}</body>")
        text.setTextWidth(self._width)
        return text

    def _draw(self, text: QTextDocument, scale: float, top: float) -> None:
        """A page's worth of the text, from `top` down."""
        self._painter.save()
        self._painter.translate(_MARGIN, _MARGIN - top * scale)
        self._painter.scale(scale, scale)
        text.drawContents(self._painter, QRectF(0, top, self._width / scale, self._height / scale))
        self._painter.restore()

    def _turn(self) -> None:
        self._writer.newPage()
        self._begin_page()

    def _begin_page(self) -> None:
        self._number, self._used = self._number + 1, 0.0
        painter, foot = self._painter, QRectF(_MARGIN, _MARGIN + self._height + _GAP, self._width, _GAP)
        painter.setFont(self._font)
        painter.setPen(QColor(theme.LIGHT.muted))
        room = self._width - 2 * _MARGIN
        title = painter.fontMetrics().elidedText(self._writer.title(), Qt.TextElideMode.ElideRight, room)
        painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, title)
        painter.drawText(foot, Qt.AlignmentFlag.AlignRight, f"Page {self._number}")
