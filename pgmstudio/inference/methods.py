"""The methods that beliefs can be found by, and what each must provide."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple, Protocol

from pgmstudio.errors import StudioError, suggest
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.progress import Progress

AUTO, JUNCTION_TREE = "auto", "junction-tree"
#: Refining that has not reached its precision by then ends anyway, unless a number of samples was asked for.
MOST_SECONDS = 30


class Estimate(NamedTuple):
    """A method's answer so far. Its arrays are its own, and hold every variable's states as in `spans_of`."""

    posteriors: Floats
    #: Half-widths of 95% error bars, from the methods that have any.
    errors: Floats | None = None
    log_evidence: float | None = None
    effective_size: float | None = None
    converged: bool = True
    #: One plain sentence about how far to trust it.
    remark: str = ""
    #: How many samples it rests on, which is what a budget counts. 0 from a method that draws none.
    samples: int = 0


class Runner(Protocol):
    """A method that is prepared for one network. Several threads may run it at once."""

    def run(self, findings: Findings, seed: int, progress: Progress) -> Iterator[Estimate]:
        """Ever better estimates, which depend on the seed and never on the clock. A sampler need not end.

        The findings hold no interventions. `ImpossibleFindings` is only for those that are proved so.
        """


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    exact: bool
    #: The module under `pgmstudio.inference` whose class `Method` is the runner. The engine has the others.
    module: str = ""

    def prepared(self, net: Network) -> Runner:
        runner: Runner = import_module(f"pgmstudio.inference.{self.module}").Method(net)
        return runner


METHODS = {
    AUTO: Method("Automatic", "Exact whenever that is possible, and otherwise approximate", False),
    JUNCTION_TREE: Method("Junction tree", "Exact. Refuses a model that is too large for it", True),
    "cutset": Method(
        "Cutset conditioning",
        "Exact: Pearl's messages, for each state of a loop cutset",
        True,
        "oversize.cutset",
    ),
    "weighting": Method(
        "Likelihood weighting",
        "Approximate: draws cases, weighed by the findings",
        False,
        "approximate.weighting",
    ),
    "gibbs": Method(
        "Gibbs sampling", "Approximate: chains that redraw each node in turn", False, "approximate.gibbs"
    ),
    "loopy": Method(
        "Loopy belief propagation", "Approximate and quick, with no error bars", False, "approximate.loopy"
    ),
}


@dataclass
class Brake:
    """Once any thread pulls it, every run of its approach ends with its next estimate."""

    pulled: bool = False


@dataclass(frozen=True)
class Approach:
    """How beliefs are to be found. The same approach gives the same numbers, unless it is cut short."""

    method: str = AUTO
    seed: int = 0
    #: Sampling ends with the first batch that reaches this many. None leaves it to the precision reached.
    samples: int | None = None
    brake: Brake = field(default_factory=Brake, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise StudioError(
                f"There is no method “{self.method}”.{suggest(self.method, METHODS)} "
                f"The methods are {', '.join(METHODS)}."
            )
        if self.seed < 0:
            raise StudioError("The seed must be 0 or more.")
        if self.samples is not None and self.samples < 1:
            raise StudioError("The number of samples must be 1 or more.")

    def cut_short(self, estimate: Estimate, started: float) -> Estimate | None:
        """The estimate with the reason, if a run that `started` on the monotonic clock must end with it."""
        if self.brake.pulled:
            reason = "It was stopped early."
        elif self.samples is None and time.monotonic() - started > MOST_SECONDS:
            reason = f"It was stopped after {MOST_SECONDS} seconds."
        else:
            return None
        return estimate._replace(remark=f"{estimate.remark} {reason}".strip())

    def accepts(self, earlier: "Approach") -> bool:
        """Whether the result of an earlier run will do. One that was stopped does not outlast its brake."""
        return earlier == self and (earlier.brake is self.brake or not earlier.brake.pulled)
