"""Lists the required and forbidden arcs, and says what an arc drawn on the canvas becomes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from .. import theme
from ..canvas.view import Canvas
from ..controls import across, button, choice, down
from ..text import describe, label
from .rules import FORBIDDEN, REQUIRED, all_rules, arc_text, marks

_USES = {"Draw ordinary arcs": None, "Draw required arcs": REQUIRED, "Draw forbidden arcs": FORBIDDEN}
_ADVICE = "No arc is required or forbidden. Choose a kind above and draw it, or right-click an arc or a node."


class RuleList(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas, self._session = canvas, canvas.session
        self.kind = choice(
            "Kind of arc to draw", "What an arc that you draw becomes, while this page is shown"
        )
        self.kind.addItems(list(_USES))
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(
            self.list,
            "Required and forbidden arcs",
            "Learning keeps to these. They are saved with the model.",
        )
        self._advice = label(_ADVICE, "muted", wrap=True)
        self._advice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._remove = button("Remove", "Let the data decide on the selected arc again (Del)", self._drop)
        QShortcut(Qt.Key.Key_Delete, self.list, self._drop, context=Qt.ShortcutContext.WidgetShortcut)
        down(across((self.kind, 1), self._remove), (self.list, 1), (self._advice, 1), on=self)
        self.kind.activated.connect(self.refresh)

    def refresh(self) -> None:
        network, row = self._session.network, self.list.currentRow()
        self.list.clear()
        for rule, arc in all_rules(network):
            item = QListWidgetItem(
                f"{rule.sign} {rule.word.capitalize()}: {arc_text(network, arc)}", self.list
            )
            item.setForeground(QColor(getattr(theme.colours(), rule.colour)))
        count = self.list.count()
        self.list.setCurrentRow(min(max(row, 0), count - 1))
        self.list.setVisible(count > 0)
        self._advice.setVisible(not count)
        self._remove.setEnabled(count > 0)
        drawn = _USES[self.kind.currentText()]
        self._canvas.editing.arc_use = drawn.use(self._session) if drawn else None
        self._canvas.emphasise("knowledge", marks(network))

    def leave_canvas(self) -> None:
        self.kind.setCurrentIndex(0)
        self._canvas.editing.arc_use = None
        self._canvas.emphasise("knowledge", None)

    def _drop(self) -> None:
        if (row := self.list.currentRow()) >= 0:
            rule, arc = list(all_rules(self._session.network))[row]
            self._session.edit(f"remove {rule.word} arc", lambda network: rule.removed(network, arc))
