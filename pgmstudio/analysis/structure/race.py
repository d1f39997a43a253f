"""Every method run on the same model and findings, with its error as time goes by."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from time import perf_counter

import numpy as np

from pgmstudio.errors import ImpossibleFindings, StudioError
from pgmstudio.formats import load
from pgmstudio.inference import Engine, compile
from pgmstudio.inference.beliefs import Beliefs
from pgmstudio.inference.methods import AUTO, METHODS
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.model.fields import markov_field
from pgmstudio.progress import Progress, portion, stages, unwatched

#: How long each method gets, but for the junction tree, whose answer the others are measured against.
SECONDS = 3.0
# An estimate is kept only if it took this many times longer than the last that was.
_SPACING = 1.2
_RING = (("a", "b"), ("b", "c"), ("c", "d"), ("d", "a"))


@dataclass
class Run:
    #: A key of `METHODS`.
    method: str
    #: When each estimate came, counted from before the method was prepared for the model.
    seconds: list[float] = field(default_factory=list)
    #: For each estimate, the largest difference in any probability. Empty with nothing to compare it to.
    errors: list[float] = field(default_factory=list)
    #: Its last answer, or None if it gave none.
    beliefs: Beliefs | None = None
    #: Why it refused, or how it ended.
    remark: str = ""


@dataclass(frozen=True)
class Race:
    runs: tuple[Run, ...]
    #: The exact method that errors are measured against. If None, they are only disagreements: the largest
    #: difference from any other method's last answer.
    reference: str | None


class _OutOfTime(Exception):
    pass


def compare_methods(
    net: Network, findings: Findings | None = None, seconds: float = SECONDS, progress: Progress = unwatched
) -> Race:
    """Runs the methods one after another. Loading and compiling their kernels is not timed."""
    net.require_static("Comparing methods")
    net.require_discrete("Comparing methods")
    methods = [key for key in METHODS if key != AUTO]
    # With no room for a tree, an engine charges none of a tree's work to the other methods.
    treeless = compile(net, memory=0, progress=portion(progress, 0, 0))
    runs, estimates = [], []
    for method, stage in stages(methods, progress):
        _warm_up(method)
        engine = treeless.using(method) if METHODS[method].module else None
        run, kept = _run(net, findings or {}, method, engine, seconds, stage)
        runs.append(run)
        estimates.append([_flat(beliefs) for beliefs in kept])
    lasts = {run.method: kept[-1] for run, kept in zip(runs, estimates, strict=True) if kept}
    reference = next((run.method for run in runs if run.beliefs is not None and run.beliefs.exact), None)
    for run, flat in zip(runs, estimates, strict=True):
        others = [lasts[reference]] if reference else [v for key, v in lasts.items() if key != run.method]
        if others:
            run.errors = [float(np.abs(each - np.array(others)).max(initial=0)) for each in flat]
    return Race(tuple(runs), reference)


def _run(
    net: Network, findings: Findings, method: str, engine: Engine | None, seconds: float, progress: Progress
) -> tuple[Run, list[Beliefs]]:
    run, start, limited = Run(method), perf_counter(), engine is not None
    kept: list[Beliefs] = []

    def watch(_: float) -> None:
        spent = perf_counter() - start
        progress(min(spent / seconds, 1))
        if limited and spent > seconds:
            raise _OutOfTime

    try:
        for beliefs in (engine or compile(net, method=method, progress=watch)).refine(findings, watch):
            if len(kept) > 1 and run.seconds[-1] < _SPACING * run.seconds[-2]:
                del kept[-1], run.seconds[-1]
            run.seconds.append(perf_counter() - start)
            kept.append(beliefs)
            run.beliefs, run.remark = beliefs, _outcome(beliefs)
            if not beliefs.exact:
                watch(0)
    except _OutOfTime:
        run.remark = f"{'Stopped after' if kept else 'No answer within'} {seconds:g} s. {run.remark}".strip()
    except ImpossibleFindings:
        raise
    except StudioError as refusal:
        return Run(method, remark=str(refusal)), []
    return run, kept


def _outcome(beliefs: Beliefs) -> str:
    kind = "Exact" if beliefs.exact else "Approximate" if beliefs.converged else "Not converged"
    return f"{kind}. {beliefs.remark}".strip()


def _flat(beliefs: Beliefs) -> Floats:
    return np.concatenate([[], *map(beliefs.vector, beliefs)])


@cache
def _warm_up(method: str) -> None:
    """Small models with a loop and a finding call on the kernels that any other does."""
    ring = markov_field(dict.fromkeys("abcd", ("0", "1")), [(pair, np.eye(2) + 1) for pair in _RING])
    for net in (load("asia"), ring):
        last = net.variables[-1]
        with suppress(StudioError):
            compile(net, method=method, samples=1).query({last.name: last.states[0]})
