"""What a command or a tab may need of the model. Each states its own need, in these terms."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QTabWidget

from .field_words import FIELD_WORDS
from .session import Session
from .text import literal

#: Why something makes no sense for the model, the selection or the data, in a sentence. Empty if it does.
Need = Callable[[Session], str]


def all_of(*needs: Need) -> Need:
    """Gives the reason of the first that is not met."""
    return lambda session: next(filter(None, (need(session) for need in needs)), "")


def directed(because: str) -> Need:
    return lambda session: f"Not for an undirected model: {because}." if session.network.undirected else ""


def undirected(session: Session) -> str:
    return "" if session.network.undirected else "Only for a Markov field or a factor graph."


def unplated(session: Session) -> str:
    reason = "Not for a model with a plate: unroll it first (Network ▸ Convert)."
    return reason if session.network.plates else ""


def static(session: Session) -> str:
    """A model that repeats neither in time nor in a plate."""
    reason = "Not for a model that changes over time: unroll it first (Network ▸ Convert)."
    return unplated(session) or (reason if session.network.temporal else "")


def discrete(session: Session) -> str:
    reason = "Not for a model with continuous nodes: make them discrete first (Network ▸ Convert)."
    return reason if session.network.continuous else ""


def variable(session: Session) -> str:
    """No link or factor is selected."""
    chosen = session.network.undirected and session.selected_variables != session.selection
    return "A link or factor has no states. Select a variable." if chosen else ""


def states(session: Session) -> str:
    """Whatever is selected has states."""
    if (node := session.node) is not None and node.continuous:
        return "A continuous node has a value and no states. Network ▸ Convert ▸ Make discrete gives it some."
    return variable(session)


arcs = directed("its links have no direction")
causes = directed("it does not say what causes what")
#: One moment in time, and states throughout.
plain = all_of(static, discrete)
tables = all_of(plain, directed("it has weights, and this needs probabilities"))
learnable = all_of(plain, directed("graphs are learned as Bayesian networks"))


def fit_tabs(tabs: QTabWidget, session: Session, needs: Mapping[str, Need]) -> None:
    """From now on, disable each tab whose need, by its title, is not met, with the reason as its tooltip."""
    pages = [(tabs.widget(i), tabs.tabText(i), tabs.tabToolTip(i)) for i in range(tabs.count())]
    shown = {title: tip for _, title, tip in pages}

    def follow() -> None:
        for page, title, tip in pages:
            reason = needs[title](session) if title in needs else ""
            if session.network.undirected and title in FIELD_WORDS:
                tip = literal(FIELD_WORDS[title][1])
            if page is not None and (tip := literal(reason) if reason else tip) != shown[title]:
                shown[title], index = tip, tabs.indexOf(page)
                tabs.setTabToolTip(index, tip)
                if reason and tabs.currentIndex() == index and tabs.isTabEnabled(0):
                    tabs.setCurrentIndex(0)
                tabs.setTabEnabled(index, not reason)

    session.changed.connect(follow)
    session.selection_changed.connect(follow)
