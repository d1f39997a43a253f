"""A network made ready for queries."""

from __future__ import annotations

import copy
import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pgmstudio.errors import ImpossibleFindings, ModelError, TooLarge
from pgmstudio.inference.approximate.dispatch import Methods
from pgmstudio.inference.beliefs import Beliefs, ExactBeliefs
from pgmstudio.inference.cases.batch import (
    ExpectedCounts,
    Predictions,
    check_codes,
    count_field,
    count_rows,
    predict_rows,
)
from pgmstudio.inference.clash import blame
from pgmstudio.inference.cutting import cut_network
from pgmstudio.inference.factors import for_counting, log_scale, lower, lowers_alike
from pgmstudio.inference.interpreting import compile_pending, uncompiled
from pgmstudio.inference.layout import Collected
from pgmstudio.inference.methods import AUTO, JUNCTION_TREE, METHODS, Approach, Estimate
from pgmstudio.inference.oversize.fallback import Fallback
from pgmstudio.inference.oversize.pruned_batch import count_pruned, predict_pruned
from pgmstudio.inference.oversize.pruning import QUICK_BYTES, trunk
from pgmstudio.inference.oversize.tangles import tangled, too_tangled
from pgmstudio.inference.trees.junction import Junction, spans_of
from pgmstudio.inference.trees.node_derivatives import Derivatives, node_derivatives
from pgmstudio.inference.trees.question import Question
from pgmstudio.inference.trees.search import Search
from pgmstudio.inference.trees.tree import Structure
from pgmstudio.model import Findings, Floats, Network, Table
from pgmstudio.model.findings import interventions, observed_state
from pgmstudio.model.findings import observations as without_interventions
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference.plates.items import Items

DEFAULT_MEMORY = 2 * 10**9

_CUT_ENGINES_KEPT = 4


class Engine:
    """Beliefs for one network. Its answers never change, and several threads may query it at once.

    Its first resort is one tree for the whole model. If that is too large, each query gets pruned trees,
    and then conditioning. Only `query` and `refine` go on to approximate: all else is exact or refuses.
    """

    _search: Search | None = None

    def __init__(self, network: Network, memory: int, progress: Progress, like: Engine | None = None) -> None:
        self._model = network
        self._network = network = network.first_step
        self._memory = memory
        self.approach: Approach = like.approach if like else Approach()
        self._methods = Methods(network)
        self._cut_engines: tuple[tuple[Findings, Engine], ...] = ()
        #: The latest engine with gates expanded for counting, whose tree the next may keep.
        self._counter: Engine | None = like._counter if like else None
        same = like is not None and _same_graph(network, like._network)
        self._fallback: Fallback = Fallback(
            network, memory, like._fallback.tangled if like and same else tangled(network)
        )
        self._whole: Junction | None = None
        if not self._fallback.tangled:
            structure, numbers = lower(network)
            if like and like._search and like._search.structure == structure:
                self._search = like._search
            else:
                self._search = _search(network, structure, memory, progress)
            if self._search and (tree := self._search.tree):
                self._whole = Junction(network, network, numbers, tree)
        progress(1)
        self._spans = self._whole.spans if self._whole else spans_of(network)
        self._prior = self._exact(self._whole.calibrate(), 0.0) if self._whole else None

    @property
    def network(self) -> Network:
        """As it was given. If it is temporal, all answers are for its first step."""
        return self._model

    def __repr__(self) -> str:
        return f"<Engine for {self._network!r}>"

    @property
    def improvable(self) -> bool:
        """Whether `improve` has anything left to do."""
        return bool(uncompiled or (self._search and self._search.open))

    def improve(self, progress: Progress = unwatched) -> None:
        """Finds a smaller tree and compiles kernels now. Otherwise both wait until queries have earned it."""
        compile_pending()
        self._settle_tree(progress)

    def _settle_tree(self, progress: Progress = unwatched) -> None:
        if self._search and self._search.open:
            self._search.finish(progress)

    def for_network(self, net: Network, progress: Progress = unwatched) -> Engine:
        """An engine for an edited network, which keeps this one's tree if only numbers or names changed."""
        if net is self._model:
            return self
        if (
            net.continuous
            or net.plates
            or self._model.plates
            or not lowers_alike(net.first_step, self._network)
        ):
            # Imported only now, as it builds on this module.
            from pgmstudio.inference.compiling import engine_for

            return engine_for(net, self._memory, progress, self)
        twin = self._copy_for(net)
        twin._whole = self._whole.about(net.first_step) if self._whole else None
        twin._prior = None if self._prior is None else self._prior.about(net)
        return twin

    def intervened(self, findings: Findings) -> tuple[Engine, Findings]:
        """The engine of the network that interventions cut, on this one's tree, and the other findings."""
        if shadows := self._model.shadows:
            for shadow in findings.keys() & shadows.values():
                self._model.variable(shadow)
        if not (forced := interventions(findings)):
            return self, findings
        # One tuple, swapped whole, so that threads need no lock.
        recent = self._cut_engines
        known = (engine for cut, engine in recent if cut == forced)
        engine = next(known, None) or self._cut(forced)
        others = (entry for entry in recent if entry[0] != forced)
        self._cut_engines = ((forced, engine), *others)[:_CUT_ENGINES_KEPT]
        return engine, without_interventions(findings)

    def using(self, method: str = AUTO, seed: int = 0, samples: int | None = None) -> Engine:
        """An engine for the same network, on the same tree, that finds its beliefs by another method."""
        twin = copy.copy(self)
        twin.approach = Approach(method, seed, samples)
        return twin

    def query(self, findings: Findings | None = None, progress: Progress = unwatched) -> Beliefs:
        """Every node's probabilities given the findings: the last that `refine` gives."""
        if self._whole and not METHODS[self.approach.method].module:
            return self.exact_query(findings, progress)
        return deque(self.refine(findings, progress), 1)[0]

    def best_query(self, findings: Findings | None = None, progress: Progress = unwatched) -> Beliefs:
        """Exact beliefs if there are any to be had, whatever the method, and otherwise those of `query`."""
        try:
            return self._from_tree(findings, progress)
        except TooLarge:
            return self.query(findings, progress)

    def refine(self, findings: Findings | None = None, progress: Progress = unwatched) -> Iterator[Beliefs]:
        """Ever better beliefs, until they are as precise as was asked. An exact method gives just one."""
        if not METHODS[self.approach.method].module:
            try:
                yield self._from_tree(findings, progress)
                return
            except TooLarge:
                if self.approach.method != AUTO:
                    raise
        net, findings = self._network, findings or {}
        # A sampler cannot tell impossible findings from rare ones, but a tree can.
        if self._whole and self._impossible(findings):
            raise blame(net, findings, self._impossible)
        engine, seen = self.intervened(findings)
        settled = {name for name, finding in findings.items() if observed_state(net[name], finding)}
        try:
            for method, estimate in engine._methods.estimates(self.approach, seen, progress):
                yield Beliefs(self._model, self._spans, estimate, method, settled)
        except ImpossibleFindings as error:
            # With no tree to narrow them down, all are suspects.
            raise ImpossibleFindings(str(error), error.clash or tuple(findings)) from None

    def exact_query(self, findings: Findings | None = None, progress: Progress = unwatched) -> ExactBeliefs:
        """Every node's exact probabilities given the findings, whatever the engine's method.

        Raises `ImpossibleFindings` if they clash, and `TooLarge` if even pruning and conditioning fail.
        """
        if not isinstance(beliefs := self._from_tree(findings, progress), ExactBeliefs):
            raise TooLarge("The model is too densely connected for the exact probability of these findings.")
        return beliefs

    def _from_tree(self, findings: Findings | None, progress: Progress) -> Beliefs:
        engine, seen = self.intervened(findings or {})
        if not seen and engine._prior is not None:
            return engine._prior
        net = engine._network
        if whole := engine._whole_for(1, progress):
            posteriors, log_total = whole.propagate(seen)
            log_total -= whole.log_total
        else:
            found, log_total = engine._fallback.beliefs(seen, progress)
            posteriors = np.concatenate([[], *(found[name] for name in net.variable_names if found)])
        if log_total == -math.inf:
            raise blame(self._network, findings or {}, self._impossible)
        if seen and net.undirected and not whole:
            # The findings' probability needs the partition function, and so the tree that is too large.
            return Beliefs(net, self._spans, Estimate(posteriors, None, None), JUNCTION_TREE)
        if seen:
            return self._exact(posteriors, log_total)
        engine._prior = engine._exact(posteriors, 0.0)
        return engine._prior

    def query_with(self, tables: Mapping[str, Floats], findings: Findings) -> Floats | None:
        """All states' exact probabilities if these tables had other numbers, or None for impossible findings.

        It spares making and checking a network, which costs a hundred times a small propagation.
        """
        engine, seen = self.intervened(findings)
        net, forced = engine._network, interventions(findings)
        tables = {name: cells for name, cells in tables.items() if name not in forced}
        if whole := engine._whole_for(1):
            posteriors, log_total = whole.with_tables(tables).propagate(seen)
            return None if log_total == -math.inf else posteriors[: whole.spans[net.names[-1]].stop]
        other = net.with_nodes(replace(net[name], distribution=Table(own)) for name, own in tables.items())
        try:
            beliefs = engine.for_network(other).exact_query(seen)
        except ImpossibleFindings:
            return None
        return np.concatenate([beliefs.vector(name) for name in net.names])

    def items(self, name: str, findings: Findings | None = None, progress: Progress = unwatched) -> Items:
        """Beliefs about a node of a plate in each item, and about their total."""
        raise ModelError(f"“{self._model[name].label}” is not in a plate, so it has no items.")

    def log_evidence(self, findings: Findings) -> float:
        """The logarithm of the findings' probability, or −∞ if they clash. It costs half a query."""
        if self._network.undirected and not self._whole:
            return self.log_partition(findings) - self.log_partition() if findings else 0.0
        junction, seen = self._junction(findings)
        return junction.propagate(seen, distribute=False)[1] - junction.log_total

    def log_partition(self, findings: Findings | None = None) -> float:
        """The logarithm of the total weight of all combinations of states that agree with the findings.

        Without findings it is that of the partition function Z, which for a Bayesian network is 1.
        """
        junction, seen = self._junction(findings or {})
        return junction.propagate(seen, distribute=False)[1] + log_scale(self._network)

    def expected_counts(self, observations: Observations, progress: Progress = unwatched) -> ExpectedCounts:
        """Each table's counts, with every row shared among the ways in which its gaps could be filled."""
        self._model.require_static("Counting separate cases")
        net, whole = self._network, self._whole_for(len(observations), progress)
        if net.undirected:
            if whole is None:
                raise too_tangled()
            return count_field(net, observations, whole, self._memory, progress)
        check_codes(net, observations)
        if not whole:
            return count_pruned(net, observations, self._memory, progress)
        if (expanded := for_counting(net)) is not net:
            self._counter = counter = (self._counter or self).for_network(expanded)
            return counter.expected_counts(observations, progress)
        return count_rows(net, observations, whole, self._memory, progress)

    def predict(
        self, observations: Observations, names: Iterable[str], progress: Progress = unwatched
    ) -> Predictions:
        """These nodes' probabilities given each row. A node's own cell is a finding like any other."""
        check_codes(self._model, observations)
        if whole := self._whole_for(len(observations), progress):
            return predict_rows(observations, names, whole, self._memory, progress)
        return predict_pruned(self._network, observations, list(names), self._memory, progress)

    def collect(self, findings: Findings) -> Collected:
        """The tree with the findings collected to its root, which is what exact sampling draws from."""
        self._model.require_discrete("A junction tree of the whole model")
        # What a seed draws depends on the tree, so it is always the last.
        self._settle_tree()
        junction, seen = self._junction(findings, self._network.variable_names)
        if collected := junction.collect(seen):
            return collected
        raise blame(self._network, findings, self._impossible)

    def posed(self, findings: Findings) -> Question:
        """The factors with the findings entered, from which explanations and joint tables are found."""
        self._model.require_static("An explanation or a joint table")
        self._model.require_discrete("An explanation or a joint table")
        # The tree decides among equally probable explanations, so it is always the last.
        self._settle_tree()
        junction, seen = self._junction(findings)
        weights, log_total = junction.propagate(seen, distribute=False)
        if log_total == -math.inf:
            raise blame(self._network, findings, self._impossible)
        return Question(junction, seen, weights, log_total, self._memory)

    def derivatives(self, findings: Findings, name: str, chosen: Floats) -> Derivatives:
        """Of the chance that a node is in the states marked 1, and that it is not, with possible findings."""
        self._model.require_static("Sensitivity analysis")
        engine, seen = self.intervened(findings)
        return node_derivatives(engine._network, engine._whole_for(1), seen, name, chosen, self._memory)

    def _junction(self, findings: Findings, names: Iterable[str] = ()) -> tuple[Junction, Findings]:
        """A tree that holds the findings and these nodes, and the findings that are not interventions."""
        engine, seen = self.intervened(findings)
        return engine._whole_for(1) or engine._fallback.junction(seen, names), seen

    def _whole_for(self, runs: int, progress: Progress = unwatched) -> Junction | None:
        """The whole network on the best tree so far, for this many propagations."""
        if (whole := self._whole) and (search := self._search):
            if search.open:
                search.charge(runs, progress)
            if search.tree and search.tree is not whole.tree:
                self._whole = whole = whole.on(search.tree)
        return whole

    def _cut(self, forced: Findings) -> Engine:
        if self._whole:
            return self.for_network(cut_network(self._network, forced, keep_arcs=True))
        return self._copy_for(cut_network(self._network, forced))

    def _exact(self, posteriors: Floats, log_evidence: float) -> ExactBeliefs:
        return ExactBeliefs(self._model, self._spans, Estimate(posteriors, None, log_evidence), JUNCTION_TREE)

    def _copy_for(self, net: Network) -> Engine:
        twin = copy.copy(self)
        twin._methods = Methods(net.first_step)
        twin._fallback = Fallback(net.first_step, self._memory, self._fallback.tangled)
        twin._model, twin._network, twin._cut_engines, twin._prior = net, net.first_step, (), None
        return twin

    def _impossible(self, findings: Findings) -> bool:
        try:
            return self.log_partition(findings) == -math.inf
        except TooLarge:
            # Fewer findings can need a larger tree. The clash then names more of them than it must.
            return False


def _same_graph(net: Network, other: Network) -> bool:
    return net.names == other.names and all(a.parents == b.parents for a, b in zip(net, other, strict=True))


def _search(net: Network, structure: Structure, memory: int, progress: Progress) -> Search:
    # Where most arcs lead to gates that can be pruned, even a tree that fits may be far slower than pruning.
    if structure.sweep and 2 * sum(len(net[name].parents) for name in trunk(net)) < len(net.arcs):
        return Search(structure, min(memory, QUICK_BYTES), progress, persist=False)
    return Search(structure, memory, progress)
