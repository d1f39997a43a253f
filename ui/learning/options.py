"""How the graph is to be learned."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from pgmstudio.errors import StudioError
from pgmstudio.learning.structure.methods import METHODS, Method
from pgmstudio.learning.validation.targets import usual_target
from pgmstudio.notation import counted

from ..controls import across, choice, fill_choice
from ..session import Session
from ..text import describe, literal
from .rules import knowing

_SCORE_TIP = "How graphs are compared. BIC is the more sparing with arcs; BDeu is Bayesian"
_USUAL_LIMITS = (1, 2, 3, 4, 5, 6, 8)


class LearnOptions(QWidget):
    changed = Signal()
    #: The reason why a limit on parents cannot be.
    refused = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.method = choice("Method", "The way of finding the arcs (structure learning algorithm)")
        for index, (key, method) in enumerate(METHODS.items()):
            self.method.addItem(method.title, key)
            self.method.setItemData(index, literal(method.sentence), Qt.ItemDataRole.ToolTipRole)
        self.target = choice("Target", "The node to predict from the others (class variable)")
        self.score = choice("Score", _SCORE_TIP)
        fill_choice(self.score, [("BIC score", "bic"), ("BDeu score", "bdeu")], None)
        self.limit = choice("Limit on parents", "The most arcs into any node. Fewer make smaller tables.")
        self.from_present = QCheckBox("Start from the present arcs")
        describe(self.from_present, self.from_present.text(), "The search may still remove or reverse them")
        for box, letters in ((self.method, 22), (self.target, 16), (self.score, 9), (self.limit, 17)):
            box.setMinimumContentsLength(letters)
        across(self.method, self.target, self.score, self.limit, self.from_present, None, on=self)
        self.setFocusProxy(self.method)
        for box in (self.method, self.target, self.score):
            box.activated.connect(self.changed)
        self.from_present.clicked.connect(self.changed)
        self.limit.activated.connect(self._set_limit)

    @property
    def chosen(self) -> Method:
        return METHODS[self.method.currentData()]

    def recipe(self) -> dict[str, str]:
        """As `Network.learned_with`."""
        target = {"target": self.target.currentData()} if self.chosen.needs_target else {}
        return {"method": self.method.currentData(), "score": self.score.currentData(), **target}

    def arguments(self) -> dict[str, Any]:
        return {**self.recipe(), "from_present": self.chosen.searches and self.from_present.isChecked()}

    def start_afresh(self) -> None:
        for box in (self.method, self.score):
            box.setCurrentIndex(0)
        self.from_present.setChecked(False)

    def refresh(self) -> None:
        network, method, target = self._session.network, self.chosen, self.target.currentData()
        if method.needs_target and len(network):
            target = (
                target if target in network else self._session.target or usual_target(network, network.names)
            )
            fill_choice(self.target, [(f"Predict {node.label}", node.name) for node in network], target)
        most = network.knowledge.max_parents
        limits = sorted({*_USUAL_LIMITS, *([] if most is None else [most])})
        entries = [(f"At most {counted(limit, 'parent')}", str(limit)) for limit in limits]
        fill_choice(
            self.limit, [("No limit on parents", None), *entries], None if most is None else str(most)
        )
        self.target.setVisible(method.needs_target)
        self.score.setVisible(method.searches)
        self.from_present.setVisible(method.searches)
        self.from_present.setEnabled(bool(network.arcs))

    def _set_limit(self) -> None:
        text = self.limit.currentData()
        try:
            self._session.edit("limit parents", lambda net: knowing(net, max_parents=text and int(text)))
        except StudioError as error:
            self.refresh()
            self.refused.emit(str(error))
