"""Keeps beliefs up to date with the document, in the background."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

import pgmstudio as pgm
from pgmstudio.analysis.plots.density import Density
from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.inference.methods import AUTO
from pgmstudio.model import Findings, Network
from pgmstudio.model.document import Change, Document
from pgmstudio.progress import Progress

from .jobs import Jobs

if TYPE_CHECKING:
    from pgmstudio.inference import Beliefs, Engine

# Answers that come sooner than this would only make the bars flicker if they were dimmed.
DIM_AFTER_MS = 40
#: Estimates are shown no more often than this, which leaves the window time for the user.
_SECONDS_BETWEEN_ESTIMATES = 0.25
#: A model of so many nodes is usually solved in less time than it takes to paint.
_FEW_NODES = 100


@dataclass(frozen=True)
class _Compiled:
    #: Counts the edits of structure and numbers.
    revision: int
    engine: Engine
    #: Exact ones come with the engine. Estimates follow the beliefs, which matter more.
    priors: Beliefs | None

    @cached_property
    def all_continuous(self) -> bool:
        return all(node.continuous for node in self.engine.network)


class Reasoner(QObject):
    """Beliefs for the present document.

    While they are not `fresh`, `beliefs` and `priors` are those of an earlier document, whose nodes and
    states may differ. `vector` gives only numbers that still fit their node.
    """

    #: `beliefs`, `priors`, `failure` or `dimmed` changed.
    changed = Signal()
    ghost_changed = Signal()
    method_changed = Signal()
    #: From the worker: the number of the run, and beliefs that it is still refining.
    _estimated = Signal(int, object)

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.beliefs: Beliefs | None = None
        #: The beliefs that a finding under the pointer would give.
        self.ghost: Beliefs | None = None
        #: Why there are no beliefs: impossible findings, or a network or findings too large to solve.
        self.failure: StudioError | None = None
        self.fresh = False
        #: Out of date for long enough to show it.
        self.dimmed = False
        #: The key in `METHODS` of the method that the user chose for the bars.
        self.method = AUTO
        self._run = 0
        #: By node name, the last few densities that were drawn, each with the beliefs that it is of.
        self._densities: dict[str, list[tuple[Beliefs, Density]]] = {}
        self._estimated.connect(self._show_estimate, Qt.ConnectionType.QueuedConnection)
        self._jobs = jobs
        self._document = Document()
        self._revision = 0
        self._compiled: _Compiled | None = None
        self._dimmer = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self._dimmer.timeout.connect(self._dim)

    @property
    def priors(self) -> Beliefs | None:
        return self._compiled.priors if self._compiled else None

    @property
    def engine(self) -> Engine | None:
        """The engine for the present network, once it is ready."""
        compiled = self._compiled
        return compiled.engine if compiled and compiled.revision == self._revision else None

    def vector(self, beliefs: Beliefs | None, name: str) -> list[float] | None:
        """A node's numbers in `beliefs`, `priors` or `ghost`, if they are for its present states."""
        return beliefs.numbers(name) if beliefs is not None and self._fits(name, continuous=False) else None

    def density(self, beliefs: Beliefs | None, name: str) -> Density | None:
        """As `vector`, for a continuous node."""
        if beliefs is None or not self._fits(name, continuous=True):
            return None
        known = self._densities.get(name, [])
        found = next((each for each in known if each[0] is beliefs), None)
        if found is None and beliefs.exact and self._compiled and self._compiled.all_continuous:
            # Without groups there is no mixture to work out, which tells with a hundred cards.
            found = beliefs, Density.normal(*beliefs.numbers(name))
        found = found or (beliefs, Density.of(beliefs, name))
        self._densities[name] = [found, *(each for each in known if each is not found)][:3]
        return found[1]

    def forget(self) -> None:
        """Another model is open: its namesakes must not show these numbers."""
        self.beliefs = self.failure = self._compiled = None
        self._densities.clear()
        self.method = AUTO
        self._run += 1

    def choose(self, method: str) -> None:
        """Work the beliefs out again by this method."""
        self.method = method
        self.update(self._document, Change.MODEL if self.engine is None else Change.FINDINGS)
        self.method_changed.emit()

    def update(self, document: Document, change: Change) -> None:
        self._document = document
        if not change & Change.BELIEFS:
            return
        self.preview(None)
        self._jobs.cancel("priors")
        if (compiled := self._compiled) and compiled.engine.approach.brake.pulled:
            self._compiled = replace(compiled, engine=compiled.engine.using(self.method))
        self._run += 1
        self._revision += bool(change & Change.MODEL)
        self.fresh = False
        if not self._dimmer.isActive():
            self._dimmer.start()
        if self.engine is not None:
            self._propagate()
        elif change & Change.MODEL or (self._compiled is None and self.failure is not None):
            self._compile(document.network)
        if len(document.network) <= _FEW_NODES:
            self._jobs.hold_paint_for("beliefs")

    def stop(self) -> None:
        """The bars and the panels make do with the estimates that they have, until the next change."""
        self._jobs.cancel("priors")
        if (engine := self.engine) is not None:
            engine.approach.brake.pulled = True

    def preview(self, findings: Findings | None) -> None:
        """Work out `ghost` for these findings, or drop it."""
        self._jobs.cancel("preview")
        self._show_ghost(None)
        exact = self.beliefs is None or self.beliefs.exact
        if findings is not None and exact and (engine := self.engine) is not None:
            work = partial(engine.exact_query, findings)
            self._jobs.submit("preview", work, self._show_ghost, lambda _: None)

    def _fits(self, name: str, continuous: bool) -> bool:
        if self._compiled is None:
            return False
        now, then = self._document.network, self._compiled.engine.network
        same = name in now and name in then and now[name].states == then[name].states
        return same and now[name].continuous == continuous and not then[name].previous

    def _compile(self, network: Network) -> None:
        previous, revision = self._compiled, self._revision
        findings, method = self._document.findings, self.method

        def work(progress: Progress) -> tuple[_Compiled, Beliefs | None]:
            if previous is None:
                engine = pgm.compile(network, progress=progress)
            else:
                engine = previous.engine.for_network(network, progress=progress)
            priors = beliefs = None
            with suppress(TooLarge):
                priors = engine.exact_query(None, progress)
            if priors is not None and method == AUTO:
                # Most edits end here, without a second turn of the event loop.
                with suppress(StudioError):
                    beliefs = engine.exact_query(findings, progress)
            return _Compiled(revision, engine, priors), beliefs

        def adopt(result: tuple[_Compiled, Beliefs | None]) -> None:
            self._compiled, beliefs = result
            if beliefs is not None and (findings, method) == (self._document.findings, self.method):
                self._settle(beliefs)
            else:
                self.beliefs = None
                self._propagate()
            if (engine := self._compiled.engine).improvable:
                self._jobs.submit("tree", engine.improve, lambda _: None, after_paint=True)

        self._jobs.cancel("tree")
        large = len(network) > _FEW_NODES
        self._jobs.submit("beliefs", work, adopt, self._fail, "Working out probabilities", after_paint=large)

    def _propagate(self) -> None:
        assert self._compiled is not None
        engine = self._compiled.engine
        if engine.approach.method != self.method:
            engine = engine.using(self.method)
            self._compiled = replace(self._compiled, engine=engine)
        self._run += 1
        work = partial(_refined, engine, self._document.findings, partial(self._estimated.emit, self._run))
        self._jobs.submit("beliefs", work, self._conclude, self._settle, "Working out probabilities")

    def _show_estimate(self, run: int, beliefs: Beliefs) -> None:
        job = next((job for job in self._jobs.active if job.lane == "beliefs"), None)
        if run == self._run and job is not None:
            job.label, job.stoppable, job.fraction = "Refining probabilities", True, None
            job.on_stop = self.stop
            self._settle(beliefs)

    def _conclude(self, beliefs: Beliefs) -> None:
        self._settle(beliefs)
        if self.priors is None and (engine := self.engine) is not None and not engine.approach.brake.pulled:
            work = partial(_refined, engine, {}, lambda _: None)
            self._jobs.submit(
                "priors",
                work,
                self._show_priors,
                lambda _: None,
                "Estimating priors",
                True,
                on_stop=self.stop,
            )

    def _show_priors(self, priors: Beliefs) -> None:
        assert self._compiled is not None
        self._compiled = replace(self._compiled, priors=priors)
        self.changed.emit()

    def _fail(self, error: StudioError) -> None:
        self._compiled = None
        self._settle(error)

    def _settle(self, answer: Beliefs | StudioError) -> None:
        self.beliefs, self.failure = (None, answer) if isinstance(answer, StudioError) else (answer, None)
        estimated = self.priors is None or not self.priors.exact
        if estimated and self._compiled and self.beliefs is not None and not self._document.findings:
            self._compiled = replace(self._compiled, priors=self.beliefs)
        self.fresh, self.dimmed = True, False
        self._dimmer.stop()
        self.changed.emit()

    def _dim(self) -> None:
        self.dimmed = True
        self.changed.emit()

    def _show_ghost(self, ghost: Beliefs | None) -> None:
        if ghost is not self.ghost:
            self.ghost = ghost
            self.ghost_changed.emit()


def _refined(
    engine: Engine, findings: Findings, show: Callable[[Beliefs], None], progress: Progress
) -> Beliefs:
    """The last beliefs that the engine gives. Estimates go to `show` on the way."""
    shown = None
    for beliefs in engine.refine(findings, progress):
        if beliefs.exact:
            continue
        progress(0)
        now = time.monotonic()
        if shown is None or now - shown > _SECONDS_BETWEEN_ESTIMATES:
            shown = now
            show(beliefs)
    return beliefs
