"""The list of nodes on the Fit page: which to accept, how much each would change, and which are locked."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor

from pgmstudio.learning import NodeFit, is_locked
from pgmstudio.learning.parameters.priors import is_fittable
from pgmstudio.notation import percent

from .. import theme
from ..session import Session
from ..table.cases import LOCK_TIP, toggle_lock
from ..table.model import Index
from ..text import literal

NAME, CHANGE, LOCK = range(3)
_HEADINGS = (
    ("Node", "Only the ticked nodes take their new numbers"),
    (
        "Change",
        "The largest change of any probability, in percentage points. "
        "For a continuous node, it is that of being below any value.",
    ),
    ("Lock", LOCK_TIP),
)
_Role = Qt.ItemDataRole


class NodeList(QAbstractTableModel):
    """Before a fit it lists the network's nodes, so that they can be locked."""

    accepted_changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.names: list[str] = []
        self.fits: dict[str, NodeFit] = {}
        #: Unticked names. They stay so from one fit to the next.
        self.refused: set[str] = set()
        self._choosing = False

    @property
    def accepted(self) -> list[str]:
        return [name for name in self.names if self._is_offered(name) and name not in self.refused]

    def show(self, fits: Iterable[NodeFit], *, choosing: bool) -> None:
        network = self._session.network
        self.fits, self._choosing = {each.name: each for each in fits}, choosing
        names = [name for name in self.fits or network.names if name in network]
        if names != self.names:
            self.beginResetModel()
            self.names = names
            self.endResetModel()
        elif names:
            self._announce()

    def accept_all(self, accept: bool) -> None:
        self.refused = set() if accept else set(self.names)
        self._announce()
        self.accepted_changed.emit()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        text, tip = _HEADINGS[section] if orientation == Qt.Orientation.Horizontal else ("", "")
        return text if role == _Role.DisplayRole else literal(tip) if role == _Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self._ticked(index) is None:
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        name, column = self.names[index.row()], index.column()
        if name not in self._session.network:
            return None
        title, fit = self._session.network[name].label, self.fits.get(name)
        if role == _Role.DisplayRole:
            return (title, _change(fit) if is_fittable(self._session.network[name]) else "fixed", "")[column]
        if role == _Role.ToolTipRole:
            return literal(title if column == NAME else _HEADINGS[column][1])
        if role == _Role.CheckStateRole and (ticked := self._ticked(index)) is not None:
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == _Role.ForegroundRole and fit is not None and fit.locked:
            return QColor(theme.colours().muted)
        if role == _Role.TextAlignmentRole and column == CHANGE:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        name = self.names[index.row()]
        if index.column() == LOCK:
            toggle_lock(self._session, name)
        else:
            self.refused ^= {name}
            self._announce()
            self.accepted_changed.emit()
        return True

    def _is_offered(self, name: str) -> bool:
        return self._choosing and name in self.fits and self.fits[name].new is not self.fits[name].old

    def _ticked(self, index: Index) -> bool | None:
        name = self.names[index.row()]
        if index.column() == LOCK and name in self._session.network:
            node = self._session.network[name]
            return is_locked(node) if is_fittable(node) else None
        return name not in self.refused if index.column() == NAME and self._is_offered(name) else None

    def _announce(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.names) - 1, LOCK))


def _change(fit: NodeFit | None) -> str:
    if fit is None:
        return ""
    if fit.locked:
        return "locked"
    return percent(fit.largest_change) if fit.fitted else "no data" if fit.new is fit.old else "reset"
