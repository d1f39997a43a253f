"""The Discretise page: the cut point editor, for the selected node and the open data."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from ..controls import across, empty_state, lay_out_page
from ..session import Session
from ..text import describe, label
from .editor import CutEditor


class DiscretisePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.node = QComboBox(placeholderText="Choose a node", minimumContentsLength=24)
        self.node.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self.node, "Node", "The node whose column of numbers is parted into states")
        self.node.activated.connect(lambda: session.select([self.node.currentData()]))
        self.advice = empty_state()
        self.editor = CutEditor(session)
        self.setFocusProxy(self.node)
        lay_out_page(self, across(label("Intervals of"), self.node, None), (self.advice, 1), (self.editor, 1))
        for signal in (session.changed, session.selection_changed, session.data_changed):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        node, data = self._session.node, self._session.data
        node = None if node and node.is_factor else node
        self.node.clear()
        for each in self._session.network.variables:
            self.node.addItem(each.label, each.name)
        self.node.setCurrentIndex(self.node.findData(node.name) if node else -1)
        self.advice.setText(
            "Import cases from the Data menu, to see a histogram of their numbers. "
            "Without data, type intervals in the States tab."
            if data is None
            else "Choose a node that has a column of numbers."
        )
        self.advice.setVisible(node is None or data is None)
        self.editor.setVisible(node is not None and data is not None)
        if node is not None and data is not None:
            self.editor.show_node(node.name, data)
