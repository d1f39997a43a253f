"""The list of nodes on the Fit page: which to accept, how much each would change, and which are locked."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt, Signal

from pgmstudio.learning import NodeFit, is_locked
from pgmstudio.learning.parameters.priors import is_fittable
from pgmstudio.notation import percent

from ..listing import Heading, Index, Listing, Role
from ..session import Session
from ..table.cases import LOCK_TIP, toggle_lock

NAME, CHANGE, LOCK = range(3)
#: Probabilities are shown to a tenth of a percentage point.
_VISIBLE = 0.0005
_CHANGE_TIP = (
    "The largest change of any probability, in percentage points. "
    "For a continuous node, it is that of being below any value."
)
_HEADINGS = (
    Heading("Node", "Only the ticked nodes take their new numbers"),
    Heading("Change", _CHANGE_TIP, 66, right=True),
    Heading("Lock", LOCK_TIP, 44),
)


class NodeList(Listing):
    """Before a fit it lists the network's nodes, so that they can be locked."""

    accepted_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(_HEADINGS)
        self._session = session
        self.fits: dict[str, NodeFit] = {}
        #: Unticked names. They stay so from one fit to the next.
        self.refused: set[str] = set()
        self._choosing = False

    @property
    def accepted(self) -> list[str]:
        return [name for name in self.rows if self._is_offered(name) and name not in self.refused]

    @property
    def would_change(self) -> bool:
        """Whether applying would move any probability far enough to be seen."""
        return any(self.fits[name].largest_change >= _VISIBLE for name in self.accepted)

    def show(self, fits: Iterable[NodeFit], *, choosing: bool) -> None:
        network = self._session.network
        self.fits, self._choosing = {each.name: each for each in fits}, choosing
        names = [
            name for name in self.fits or network.names if name in network and not network[name].previous
        ]
        if names != self.rows:
            self.show_rows(names)
        elif names:
            self.repaint()

    def accept_all(self, accept: bool) -> None:
        self.refused = set() if accept else set(self.rows)
        self.repaint()
        self.accepted_changed.emit()

    def text(self, row: int, column: int) -> str:
        network, name = self._session.network, self.rows[row]
        if name not in network or column == LOCK:
            return ""
        if column == NAME:
            return network[name].label
        return _change(self.fits.get(name)) if is_fittable(network[name]) else "fixed"

    def tip(self, row: int, column: int) -> str:
        return self.text(row, column) if column == NAME else _HEADINGS[column].tip

    def ink(self, row: int, column: int) -> str:
        return "muted" if (fit := self.fits.get(self.rows[row])) and fit.locked else ""

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self._ticked(index) is None:
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.CheckStateRole and (ticked := self._ticked(index)) is not None:
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        name = self.rows[index.row()]
        if index.column() == LOCK:
            toggle_lock(self._session, name)
        else:
            self.refused ^= {name}
            self.repaint()
            self.accepted_changed.emit()
        return True

    def _is_offered(self, name: str) -> bool:
        return self._choosing and name in self.fits and self.fits[name].new is not self.fits[name].old

    def _ticked(self, index: Index) -> bool | None:
        name = self.rows[index.row()]
        if index.column() == LOCK and name in self._session.network:
            node = self._session.network[name]
            return is_locked(node) if is_fittable(node) else None
        return name not in self.refused if index.column() == NAME and self._is_offered(name) else None


def _change(fit: NodeFit | None) -> str:
    if fit is None:
        return ""
    if fit.locked:
        return "locked"
    return percent(fit.largest_change) if fit.fitted else "no data" if fit.new is fit.old else "reset"
