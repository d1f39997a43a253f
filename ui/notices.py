"""Messages that float over the canvas, so that nothing moves under the pointer when one appears."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from pgmstudio.errors import ImpossibleFindings
from pgmstudio.model.findings import describe
from pgmstudio.notation import counted

from .canvas.view import Canvas
from .controls import button
from .explanation.zeros import reveal_zero, seek_zeros
from .flow import Flow
from .session import Session
from .text import label, literal

if TYPE_CHECKING:
    from pgmstudio.analysis.consultation.zeros import ZeroCell

Offers = Mapping[str, Callable[[], object]]

MAX_WIDTH = 760
CORNER_WIDTH = 340
MARGIN = 10
_TOP = 0
SHOWN_FINDINGS = 6
SHOWN_ZEROS = 3
MILLISECONDS_TO_NOTICE = 3000
MILLISECONDS_TO_READ_A_CHARACTER = 70


class Notice(QFrame):
    def __init__(self, kind: str, text: str, offers: Offers, dismiss: Callable[[], None] | None) -> None:
        super().__init__()
        #: Which of `_places` it has. It keeps that while others come and go.
        self.place: int | None = None
        self.setProperty("kind", kind)
        self.setAccessibleName(text)
        self.message = label(text, wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = {offer: button(offer, offer, act) for offer, act in offers.items()}
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 6, 6, 6)
        line = QHBoxLayout()
        line.addWidget(self.message, 1)
        column.addLayout(line)
        if dismiss is not None:
            close = button("×", "Dismiss this message", dismiss)
            close.setAccessibleName("Dismiss")
            line.addWidget(close, 0, Qt.AlignmentFlag.AlignTop)
        if offers:
            row = Flow()
            column.addLayout(row)
            for offer in self.buttons.values():
                row.addWidget(offer)

    def corner_width(self) -> int:
        widest = max((offer.sizeHint().width() + 20 for offer in self.buttons.values()), default=0)
        return max(min(self.natural_width(), CORNER_WIDTH), widest)

    def natural_width(self) -> int:
        text = self.message.fontMetrics().size(0, self.message.text()).width() + 64
        return max(text, sum(offer.sizeHint().width() + 6 for offer in self.buttons.values()) + 20)


class Notices(QObject):
    """At most one notice on each topic, at the top of a widget or, if that hides less, in a corner."""

    def __init__(self, over: QWidget, canvas: Canvas, session: Session) -> None:
        super().__init__(over)
        self.shown: dict[str, Notice] = {}
        self._over = over
        self._canvas = canvas
        self._session = session
        self._refusals: list[str] | None = None
        self._fade = QTimer(self, singleShot=True)
        self._fade.timeout.connect(self._dismiss_message)
        over.installEventFilter(self)
        canvas.installEventFilter(self)
        session.opened.connect(lambda: self.dismiss("hint"))
        session.opened.connect(self._place_soon)
        session.notice.connect(self._show_message)
        session.changed.connect(self._edited)
        session.reasoner.changed.connect(self._show_failure)

    def show(
        self, topic: str, kind: str, text: str, offers: Offers | None = None, lasting: bool = False
    ) -> None:
        """`kind` is info, warning or danger. A lasting notice cannot be dismissed while its cause remains."""
        self.dismiss(topic)
        notice = Notice(kind, text, offers or {}, None if lasting else partial(self.dismiss, topic))
        notice.setParent(self._over.window())
        self.shown[topic] = notice
        notice.show()
        self._stack()

    def dismiss(self, topic: str) -> None:
        if (notice := self.shown.pop(topic, None)) is not None:
            if (focus := notice.window().focusWidget()) and notice.isAncestorOf(focus):
                self._canvas.setFocus()
            notice.hide()
            notice.deleteLater()
            self._stack()

    @contextmanager
    def keeping_refusals(self) -> Iterator[None]:
        """Errors inside get a notice of their own, which the next message does not replace."""
        refusals: list[str] = []
        outer, self._refusals = self._refusals, refusals
        try:
            yield
        finally:
            self._refusals = outer
        if refusals:
            self.show("typing", "danger", f"What you were typing was not kept. {' '.join(refusals)}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place_soon()
        return False

    def _place_soon(self) -> None:
        """By then the canvas has fitted the model to its size, and the model's own notices are up."""
        QTimer.singleShot(0, self, self._place_afresh)

    def _place_afresh(self) -> None:
        """The view has just changed anyway, so a fitted model may move down to make room."""
        canvas = self._canvas
        if canvas.headroom:
            self._keep_clear(0)
        self._place_all(None)
        staying = [notice for topic, notice in self.shown.items() if topic != "message"]
        if canvas.fitted and self._hidden_by(*(notice.geometry() for notice in staying)):
            self._place_all(_TOP)
            lowest = max(notice.geometry().bottom() for notice in staying) - _in_window(canvas).top()
            if lowest <= canvas.viewport().height() / 2:
                self._keep_clear(lowest)
            else:
                self._place_all(None)

    def _place_all(self, place: int | None) -> None:
        for notice in self.shown.values():
            notice.place = place
        self._stack()

    def _keep_clear(self, pixels: int) -> None:
        self._canvas.headroom = pixels
        if self._canvas.fitted:
            self._canvas.fit()

    def _stack(self) -> None:
        if not self.shown:
            self._canvas.headroom = 0
        taken: list[QRect] = []
        for notice in self.shown.values():
            places = self._places(notice, taken)
            if notice.place not in places:
                notice.place = min(places, key=lambda place: self._hidden_by(places[place]))
            taken.append(places[notice.place])
            notice.setGeometry(taken[-1])
            notice.raise_()

    def _places(self, notice: Notice, taken: list[QRect]) -> dict[int | None, QRect]:
        """The middle of the top, and the corners of the canvas that have room beyond what is taken."""
        room = _in_window(self._over).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        sheet = _in_window(self._canvas.viewport()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        width, narrow = min(notice.natural_width(), MAX_WIDTH, room.width()), notice.corner_width()
        top = QRect(room.center().x() - width // 2, room.top(), width, notice.heightForWidth(width))
        places: dict[int | None, QRect] = {_TOP: _beyond(top, taken, down=True)}
        for place, (right, low) in enumerate(product((True, False), repeat=2), _TOP + 1):
            corner = QRect(sheet.x(), sheet.y(), narrow, notice.heightForWidth(narrow))
            corner.translate(right * (sheet.width() - narrow), low * (sheet.height() - corner.height()))
            if self._canvas.isVisible() and sheet.contains(corner := _beyond(corner, taken, down=not low)):
                places[place] = corner
        return places

    def _hidden_by(self, *rects: QRect) -> int:
        offset = -_in_window(self._canvas).topLeft()
        return sum(self._canvas.hidden_by(rect.translated(offset)) for rect in rects)

    def _show_message(self, text: str, is_error: bool) -> None:
        if is_error and self._refusals is not None:
            self._refusals.append(text)
            return
        shown = self.shown.get("message")
        # A new notice repaints the canvas, so an error in painting would otherwise come round for ever.
        if is_error and shown is not None and shown.message.text() == text:
            return
        self._fade.stop()
        self.show("message", "danger" if is_error else "info", text)
        if not is_error:
            self._fade.start(MILLISECONDS_TO_NOTICE + MILLISECONDS_TO_READ_A_CHARACTER * len(text))

    def _dismiss_message(self) -> None:
        self.dismiss("message")

    def _edited(self) -> None:
        self._dismiss_message()
        self.dismiss("typing")
        if self._session.history.undo_label:
            self.dismiss("hint")

    def _show_failure(self) -> None:
        session = self._session
        failure = session.reasoner.failure
        if failure is None or not session.reasoner.fresh:
            self.dismiss("failure")
        elif isinstance(failure, ImpossibleFindings):
            self._show_clash(failure.clash, ())
        else:
            self.show("failure", "warning", f"{failure} You can still edit and save.", lasting=True)
        seek_zeros(session, "zeros for the notice", lambda zeros: self._show_clash(zeros.clash, zeros.cells))

    def _show_clash(self, clash: tuple[str, ...], cells: "tuple[ZeroCell, ...]") -> None:
        session = self._session
        offers: dict[str, Callable[[], object]] = {
            f"Retract {describe(session.network[name], session.findings[name])}": partial(
                session.retract, name
            )
            for name in clash[:SHOWN_FINDINGS]
        }
        if len(clash) == 1:
            text = "The model says that this finding is impossible"
        else:
            text = f"The model says that these {counted(len(clash), 'finding')} cannot all hold"
        if cells:
            text += f", because of {counted(len(cells), 'zero')} in its tables"
        if len(cells) > SHOWN_ZEROS:
            text += " (the Why panel lists them all)"
        zeros = {
            f"Show zero {number}, in {session.network[cell.node].label}": cell
            for number, cell in enumerate(cells[:SHOWN_ZEROS], 1)
        }
        offers |= {words: partial(reveal_zero, session, cell) for words, cell in zeros.items()}
        self.show("failure", "danger", f"{text}. There are no probabilities to show.", offers, lasting=True)
        for words, cell in zeros.items():
            self.shown["failure"].buttons[words].setToolTip(literal(cell.label))


def _beyond(rect: QRect, taken: list[QRect], down: bool) -> QRect:
    """Moved down, or up, until it touches none of them."""
    while other := next(filter(rect.intersects, taken), None):
        step = other.bottom() - rect.top() + MARGIN if down else other.top() - rect.bottom() - MARGIN
        rect = rect.translated(0, step)
    return rect


def _in_window(widget: QWidget) -> QRect:
    return QRect(widget.mapTo(widget.window(), QPoint(0, 0)), widget.size())
