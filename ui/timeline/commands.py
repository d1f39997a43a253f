"""The command that opens the Timeline, which also opens by itself for a model that changes over time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pgmstudio.model import Network
from pgmstudio.progress import Progress

from ..actions import Command
from ..session import Session

if TYPE_CHECKING:
    from ..window import MainWindow
    from .page import TimelinePage
    from .steps import Steps

TITLE = "Timeline"


def _temporal(session: Session) -> str:
    if session.network.temporal:
        return ""
    return "Only for a model that changes over time: draw an arc to the next step first."


def _open(window: MainWindow, then: Callable[[TimelinePage], object] = id, focus: bool = True) -> None:
    def make() -> TimelinePage:
        from .page import TimelinePage

        page = TimelinePage(window.data_desk)
        page.entry.source.replaced.connect(partial(_open, window, focus=False))
        return page

    def show() -> None:
        if window.session.network.temporal:
            focused = window.focusWidget()
            then(window.workbench.open_page(TITLE, make))
            if not focus:
                # The user was in the middle of something else.
                (focused if focused is not None and focused.isVisible() else window.canvas).setFocus()

    window.session.jobs.after_import(".page", __package__, show)


def sample_sequence(window: MainWindow, count: int, seed: int, hide: list[str], blank: float) -> None:
    def work(net: Network, progress: Progress) -> Steps:
        from .steps import Steps

        return Steps.sampled(net, count, seed, hide, blank, progress)

    _open(window, lambda page: page.entry.source.fetch("sample a sequence", work))


def timeline_commands(window: MainWindow) -> list[Command]:
    session, workbench = window.session, window.workbench
    was_temporal = False

    def follow() -> None:
        nonlocal was_temporal
        before, was_temporal = was_temporal, session.network.temporal
        page = workbench.pages.get(TITLE)
        if was_temporal and not before:
            _open(window, focus=False)
        elif before and not was_temporal and page is not None and workbench.indexOf(page) >= 0:
            workbench.close_page(page)

    def start_afresh() -> None:
        if session.network.temporal:
            _open(window, lambda _: window.canvas.fit(), focus=False)

    session.changed.connect(follow)
    session.opened.connect(start_afresh)
    tip = "Follow a sequence of findings, and see what was probably going on at each step"
    return [Command("timeline", "Timeline", partial(_open, window), tip, needs=_temporal)]
