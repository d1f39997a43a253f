"""The page that makes a new lattice."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model import Network
from pgmstudio.model.lattices import lattice

from ..controls import MARGINS, Message, button
from ..jobs import Jobs
from ..text import describe, label

_FIELDS = {
    "Rows": ("16", "Cells from top to bottom"),
    "Columns": ("16", "Cells from left to right"),
    "States": ("2", "2 for Ising's model, and up to 9 for Potts's"),
    "Coupling": ("1", "How strongly neighbours agree (J). Below 0, they tend to differ."),
    "Field": ("0", "The pull on every cell towards the last state (h)"),
    "Temperature": ("2.5", "Divides the coupling and the field (T). A slider changes it later."),
}


def number(field: QLineEdit, whole: bool = False) -> float:
    text = field.text().replace("−", "-")
    try:
        return int(text) if whole else float(text.replace(",", "."))
    except ValueError:
        raise StudioError(f"{field.accessibleName()}: type a {'whole ' if whole else ''}number.") from None


def surveyed(net: Network) -> Network:
    """Has the network work out now, on a worker, what the window will ask. Each is a pass over all nodes."""
    _ = (
        net.names,
        net.variable_names,
        net.factors,
        net.continuous,
        net.shadows,
        net.free_parameters,
        "" in net,
    )
    return net


class LatticeForm(QWidget):
    def __init__(self, jobs: Jobs, adopt: Callable[[Network], None]) -> None:
        super().__init__()
        self._jobs, self._adopt = jobs, adopt
        self.fields: dict[str, QLineEdit] = {}
        self.error = Message("error")
        form = QFormLayout(self)
        form.setContentsMargins(MARGINS)
        form.addRow(label("A grid of cells, each tied to its four neighbours", "heading"))
        for name, (usual, tip) in _FIELDS.items():
            self.fields[name] = field = QLineEdit(usual)
            field.setMaximumWidth(120)
            describe(field, name, tip)
            field.returnPressed.connect(self._create)
            form.addRow(name, field)
        create = button("Create", "Put this lattice in place of the open model", self._create, "primary")
        create.setMaximumWidth(120)
        form.addRow("", create)
        form.addRow("", self.error)
        self.setFocusProxy(self.fields["Rows"])

    def _create(self) -> None:
        fields = list(self.fields.values())
        try:
            rows, columns, states = (int(number(field, whole=True)) for field in fields[:3])
            coupling, field, temperature = map(number, fields[3:])
        except StudioError as error:
            self._refuse(error)
            return
        make = partial(
            lattice, rows, columns, states, coupling=coupling, field=field, temperature=temperature
        )
        self.error.clear()
        self._jobs.submit("open", lambda _: surveyed(make()), self._adopt, self._refuse, "Making the lattice")

    def _refuse(self, error: StudioError) -> None:
        self.error.setText(str(error))
