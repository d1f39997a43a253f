"""Which approximate method suits a model, and when a method has run for long enough."""

import time
from collections.abc import Iterator

from pgmstudio.errors import ImpossibleFindings, StudioError
from pgmstudio.inference.methods import AUTO, METHODS, Approach, Estimate, Runner
from pgmstudio.model import Findings, Network
from pgmstudio.progress import Progress

#: Sampling ends once no 95% error bar reaches further than this to either side.
PRECISION = 0.005
# Failing that, it ends after this many draws of a variable: a count, so that the clock changes no number.
_MOST_DRAWS = 2 * 10**8
_LEAST_SAMPLES = 1000
# Weighting gives way to Gibbs sampling if its whole budget would count as fewer cases than this.
_LEAST_EFFECTIVE = 2000
_RESULTS_KEPT = 4


class Methods:
    """The methods that are not the engine's own, each prepared for one network when it is first run."""

    def __init__(self, net: Network) -> None:
        self._net = net
        self._prepared: dict[str, Runner] = {}
        #: The latest runs that ended, as panels ask again for what the bars show. Swapped whole, for threads.
        self._ended: tuple[tuple[Approach, Findings, str, Estimate], ...] = ()

    def estimates(
        self, approach: Approach, findings: Findings, progress: Progress
    ) -> Iterator[tuple[str, Estimate]]:
        """Ever better estimates, each with the name of its method, until the approach is satisfied."""
        for earlier, given, name, estimate in self._ended:
            if approach.accepts(earlier) and given == findings:
                yield name, estimate
                return
        budget = approach.samples or max(_MOST_DRAWS // max(len(self._net.variables), 1), _LEAST_SAMPLES)
        started = time.monotonic()
        for name, estimate in self._run(approach, findings, budget, progress):
            done = estimate.samples >= budget or (approach.samples is None and precise(estimate))
            if not (done or METHODS[name].exact) and (last := approach.cut_short(estimate, started)):
                done, estimate = True, last
            yield name, estimate
            if done:
                break
        self._ended = ((approach, dict(findings), name, estimate), *self._ended)[:_RESULTS_KEPT]

    def _run(
        self, approach: Approach, findings: Findings, budget: int, progress: Progress
    ) -> Iterator[tuple[str, Estimate]]:
        """Left to choose, it weights, as independent cases cannot be trapped, unless too few would count."""
        name = approach.method if approach.method != AUTO else "gibbs"
        if approach.method == AUTO and not self._net.undirected:
            try:
                for estimate in self._runner("weighting").run(findings, approach.seed, progress):
                    foreseen = (estimate.effective_size or 0) * budget / estimate.samples
                    if foreseen < min(_LEAST_EFFECTIVE, budget / 100):
                        break
                    yield "weighting", estimate
            except ImpossibleFindings:
                raise
            except StudioError:
                # No case fitted the findings. Chains search for one.
                pass
        for estimate in self._runner(name).run(findings, approach.seed, progress):
            yield name, estimate

    def _runner(self, name: str) -> Runner:
        if name not in self._prepared:
            self._prepared[name] = METHODS[name].prepared(self._net)
        return self._prepared[name]


def precise(estimate: Estimate) -> bool:
    return estimate.converged and estimate.errors is not None and estimate.errors.max(initial=0) <= PRECISION
