"""The temperature of a lattice, as a slider and as a number."""

import math

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSlider, QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model import Network
from pgmstudio.model.document import Document
from pgmstudio.model.lattices import at_temperature, lattice_of

from ..session import Session
from ..text import describe, label
from .form import number, surveyed

#: The slider runs from a quarter of the critical temperature to four times it, in equal ratios.
_STEPS, _RATIO = 100, 4
_LANE = "temperature"


class Temperature(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        #: What the drag under way last made, so that its next move joins the same undo step.
        self._dragged: Document | None = None
        self._pending = False
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-_STEPS, _STEPS)
        self.slider.setSingleStep(2)
        self.slider.setMinimumWidth(90)
        describe(
            self.slider, "Temperature", "The colder, the more neighbours matter. The middle is critical."
        )
        self.number = QLineEdit()
        self.number.setMaximumWidth(64)
        describe(self.number, "Exact temperature", "Type a temperature above 0, and press Enter")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (label("Temperature"), self.slider, self.number):
            row.addWidget(widget)
        self.slider.valueChanged.connect(self._moved)
        self.slider.sliderPressed.connect(self._grabbed)
        self.slider.sliderReleased.connect(lambda: self._catch_up(released=True))
        self.number.editingFinished.connect(self._typed)
        session.reasoner.changed.connect(lambda: self._pending and QTimer.singleShot(0, self, self._catch_up))

    def refresh(self) -> None:
        if (grid := self._session.network.lattice) and not self.slider.isSliderDown():
            self._pending = False
            self.number.setText(f"{grid.temperature:g}")
            self.slider.blockSignals(True)
            self.slider.setValue(
                round(_STEPS * math.log(grid.temperature / grid.critical_temperature, _RATIO))
            )
            self.slider.blockSignals(False)

    def _wanted(self) -> float:
        critical = lattice_of(self._session.network).critical_temperature
        return float(f"{critical * _RATIO ** (self.slider.value() / _STEPS):.3g}")

    def _moved(self) -> None:
        self._pending = True
        self.number.setText(f"{self._wanted():g}")
        self._catch_up()

    def _catch_up(self, released: bool = False) -> None:
        """A drag waits for each answer, or on a large lattice none would ever arrive."""
        session, down = self._session, self.slider.isSliderDown()
        idle = session.reasoner.fresh and all(job.lane != _LANE for job in session.jobs.active)
        if self._pending and (idle or not down):
            self._pending = False
            self._set(self._wanted(), dragging=down or released)

    def _grabbed(self) -> None:
        self._dragged = None

    def _typed(self) -> None:
        if self.number.isModified():
            self.number.setModified(False)
            try:
                self._set(number(self.number))
            except StudioError as error:
                self._refuse(error)

    def _set(self, temperature: float, dragging: bool = False) -> None:
        session, net = self._session, self._session.network

        def adopt(warmed: Network) -> None:
            if session.network is net and warmed is not net:
                amend = dragging and self._dragged is session.document
                session.edit("change temperature", lambda _: warmed, amend=amend)
                self._dragged = session.document
            else:
                self.refresh()
                self._catch_up()

        session.jobs.submit(_LANE, lambda _: surveyed(at_temperature(net, temperature)), adopt, self._refuse)

    def _refuse(self, error: StudioError) -> None:
        self._session.complain(error)
        self.refresh()
