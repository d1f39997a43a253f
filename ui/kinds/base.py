"""What the Table tab needs of a kind: how to offer it, how to start one, and its editor."""

from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model import Distribution, Network, Node, edits
from pgmstudio.model.kinds.linear import Linear

from ..session import Session


class KindEditor(QWidget):
    """One entry of the Kind chooser. The tab gives it a scroll area, a preview and a line for errors."""

    #: As in the chooser. A node is shown by the editor whose title is its distribution's.
    title: ClassVar[str]
    #: One sentence on when to choose it.
    purpose: ClassVar[str]
    #: What people may look for in the chooser, and would not find by the title.
    covers: ClassVar[str] = ""
    #: Whether it leaves a placeholder's numbers blank, so that nobody can vouch for them.
    hides_placeholders: ClassVar[bool] = False

    #: Why something typed was not taken, or nothing to clear that.
    refused = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        #: The name of the node on show, which the tab sets before `show_node`.
        self.name = ""

    @classmethod
    def offered(cls, node: Node) -> bool:
        """Whether the chooser lists it. Most kinds are for discrete nodes with discrete parents."""
        return not isinstance(node.distribution, Linear)

    @classmethod
    def unsuitable(cls, network: Network, node: Node) -> str:
        """Why the node cannot be of this kind, in a few words. Empty if it can."""
        return ""

    @classmethod
    def start(cls, network: Network, node: Node) -> Distribution:
        """What the node gets when this kind is chosen, marked unless it keeps the node's numbers.

        The node may now be of any kind, and too large to expand.
        """
        raise NotImplementedError

    def show_node(self, network: Network, node: Node) -> None:
        """Called when the node or a parent changes, this editor's own edits included: keep the focus."""
        raise NotImplementedError

    def commit(self) -> None:
        """Take what is half typed. Called before a command reads the model, and before another node shows."""

    def change(
        self,
        description: str,
        changed: Callable[[Any], Distribution],
        explain: Callable[[StudioError], str] = str,
    ) -> bool:
        """One undo step, from the node's distribution to a new one. False if it was refused, and shown so."""
        if not self.name:
            return False
        try:
            new = changed(self.session.network[self.name].distribution)
            self.refused.emit("")
            self.session.edit(description, lambda old: edits.update_node(old, self.name, distribution=new))
        except StudioError as error:
            self.refused.emit(explain(error))
            return False
        return True
