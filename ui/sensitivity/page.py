"""The Sensitivity page: the entries that matter most to one answer, and the nodes that hold them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from pgmstudio.analysis.sensitivity.entries import Odds, Points, Sensitivity, Swing, Variation
from pgmstudio.analysis.sensitivity.leaning import placeholder_warning
from pgmstudio.errors import StudioError
from pgmstudio.model import Arc, Findings
from pgmstudio.model.document import Change
from pgmstudio.model.entry import shown
from pgmstudio.progress import Progress

from .. import theme
from ..canvas.emphasis import Emphasis
from ..canvas.inks import tint
from ..canvas.view import Canvas
from ..controls import Column, Message, across, choice, down, lay_out_page
from ..live import Analysis, Live
from ..session import Session
from ..text import label
from .subject import Asked, Subject, reveal_entry
from .tornado import RAISED, Tornado

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

_LISTED = 40
_TOPIC = "sensitivity"
#: A node whose widest range is less than this share of the widest of all gets no tint.
_LEAST_TINTED = 0.02
_VARIATIONS: tuple[Variation, ...] = (Odds(2), Odds(1.25), Odds(10), Points(0.01), Points(0.1), Points(1))
_KEY = (
    "Each bar is the exact range of the answer as one entry varies: thick and orange where the entry is "
    "raised, thin and blue where it is lowered. Click a bar to go to its cell."
)


@dataclass(frozen=True)
class _Answer:
    found: Sensitivity
    swings: list[Swing]
    widest: dict[str, float]
    warning: str


class SensitivityPage(QWidget):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session, self._canvas = session, canvas
        self._emphasis: Emphasis | None = None
        self.subject, self.tornado = Subject(session), Tornado()
        self.variation = choice(
            "Variation", "How far each entry varies. The rest of its row keeps its proportions."
        )
        self.variation.addItems([each.words for each in _VARIATIONS])
        self.variation.setMinimumWidth(230)
        self.now, self.message = label(), label(kind="muted", wrap=True)
        self.warning = Message("caution")
        self._arrange()
        self.live = Live(session, self, self._prepare, self._show, "Ranking the entries")
        self.subject.changed.connect(self.live.refresh)
        self.variation.activated.connect(self.live.refresh)
        self.tornado.activated.connect(self._reveal)
        session.changed.connect(self._drop_tints)

    def showEvent(self, event: QShowEvent) -> None:
        self._canvas.emphasise(_TOPIC, self._emphasis)

    def hideEvent(self, event: QHideEvent) -> None:
        self._canvas.emphasise(_TOPIC, None)

    def _arrange(self) -> None:
        chart = Column("Entries")
        chart.column.setContentsMargins(0, 0, 6, 0)
        chart.column.addLayout(down(self.tornado, None))
        top = across(self.subject, self.now, None, label("Vary each entry"), self.variation)
        lay_out_page(self, top, self.warning, self.message, (chart, 1))
        self.setFocusProxy(self.subject)

    def _prepare(self) -> Analysis:
        return partial(_analyse, self.subject.asked, _VARIATIONS[self.variation.currentIndex()])

    def _show(self, result: _Answer | StudioError | None) -> None:
        answer = result if isinstance(result, _Answer) else None
        self.subject.show_answer(answer.found if answer else None)
        self.warning.setText(answer.warning if answer else "")
        self.now.setText(f"is {shown(answer.found.probability)}" if answer else "")
        if answer is None:
            self.tornado.show_swings((), 0)
            self.message.setText(str(result or ""))
        else:
            self.tornado.show_swings(answer.swings, answer.found.probability)
            still = (
                "With these findings, no entry moves this answer. Choose another node, or a wider variation."
            )
            self.message.setText(_KEY if answer.swings else still)
        self._tint(_emphasis(answer) if answer else None)

    def _drop_tints(self, change: Change) -> None:
        if change & Change.BELIEFS:
            self._tint(None)

    def _tint(self, emphasis: Emphasis | None) -> None:
        self._emphasis = emphasis
        self._canvas.emphasise(_TOPIC, emphasis if self.isVisible() else None)

    def _reveal(self, index: int) -> None:
        entry = self.tornado.swings[index].entry
        if not self.live.stale:
            reveal_entry(self._session, entry)


def _analyse(
    asked: Asked, variation: Variation, engine: Engine, findings: Findings, progress: Progress
) -> _Answer:
    found = asked.analysed(engine, findings)
    warning = " ".join(filter(None, (placeholder_warning(found), found.omission)))
    return _Answer(found, found.tornado(variation, _LISTED), found.widest(variation), warning)


def _emphasis(answer: _Answer) -> Emphasis:
    colours, most = theme.colours(), max(answer.widest.values(), default=0)
    tints = {
        name: tint(colours.canvas, getattr(colours, RAISED), round(0.25 + 0.75 * width / most, 2))
        for name, width in answer.widest.items()
        if width >= _LEAST_TINTED * most
    }
    tips: dict[str | Arc, str] = {
        name: f"One of its entries moves {answer.found.subject} across {100 * width:.2g} percentage points."
        for name, width in answer.widest.items()
    }
    return Emphasis(tints=tints, tips=tips)
