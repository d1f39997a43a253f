"""What the tabs of the inspector have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from pgmstudio.errors import StudioError

from ..controls import MARGINS, Column, Message
from ..session import Session
from ..steps import shadow_words
from ..text import label, literal

_IN_A_LATTICE = "To see one cell here, press Ctrl+K and type its name, such as r1c1."


class Line(QLabel):
    """One line of plain text that is cut short rather than widen its panel."""

    def __init__(self, kind: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._cut = cut
        self.setProperty("kind", kind)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(literal(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, text = self.fontMetrics(), self.text()
        if self._cut == Qt.TextElideMode.ElideLeft and metrics.horizontalAdvance(text) > self.width():
            # Better without its first clause than with half a word.
            text = text.split(" · ", 1)[-1]
        text = metrics.elidedText(text, self._cut, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Page(QWidget):
    """A tab about the selected node. Subclasses fill `body`, and place `error` beside its causes."""

    def __init__(self, session: Session, advice: str = "", margins: QMargins = MARGINS) -> None:
        """`advice` takes the place of `body` while no one node is selected."""
        super().__init__()
        self.session, self._advice = session, advice
        self.advice = label(advice, "muted", wrap=True)
        self.error = Message("error")
        self._content = QWidget(self)
        self.body = QVBoxLayout(self._content)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(6)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(margins)
        layout.addWidget(self._content, 1)
        #: It scrolls, since a model's description may be longer than the tab is high.
        self._advising = Column("Advice", self)
        self._advising.column.setContentsMargins(0, 0, 0, 0)
        self._advising.column.addWidget(self.advice)
        self._advising.column.addStretch()
        self._advising.setVisible(bool(advice))
        layout.addWidget(self._advising, 1)

    def refresh(self) -> None:
        """Show the session as it is now. Only the visible tab is asked to.

        Subclasses drop text that was typed for a node that is gone before they call this, because a field
        that is hidden loses the focus and enters its text.
        """
        empty = self.session.node is None and bool(self.advice.text())
        network, selection = self.session.network, self.session.selection
        source = len(selection) == 1 and selection[0] in network and network[selection[0]].previous
        advice = _IN_A_LATTICE if network.lattice and self._advice else self._advice
        self.advice.setText(shadow_words(network[source]) if source and empty else advice)
        self._advising.setVisible(empty)
        self._content.setVisible(not empty)

    def commit(self) -> None:
        """Give half-typed text to the node that it was typed for, which may no longer be selected."""

    def show_error(self, message: str = "") -> None:
        self.error.setText(message)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Show an error on the page."""
        self.show_error()
        try:
            yield
        except StudioError as error:
            self.show_error(str(error))


def bind(
    widget: QWidget,
    keys: tuple[str, ...],
    run: Callable[[], object],
    context: Qt.ShortcutContext = Qt.ShortcutContext.WidgetShortcut,
) -> None:
    """Give a widget keys of its own."""
    action = QAction(widget)
    action.setShortcuts([QKeySequence(each) for each in keys])
    action.setShortcutContext(context)
    action.triggered.connect(lambda: run())
    widget.addAction(action)
