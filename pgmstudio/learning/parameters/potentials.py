"""An undirected model's weights from data, by maximum likelihood (Koller and Friedman, 2009, chapter 20).

The slope of the log-likelihood along the logarithm of a weight is its cell's share of the data less the
cell's probability in the model, so at the top the two are equal. L-BFGS climbs there.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.inference import Engine, compile
from pgmstudio.learning.ascent import Effort
from pgmstudio.learning.counting import count, families_of
from pgmstudio.learning.parameters.evidence import Rows, weights_of
from pgmstudio.learning.parameters.priors import PriorFrom, is_locked
from pgmstudio.learning.parameters.results import Fit, NodeFit, largest_first
from pgmstudio.model import Floats, Network
from pgmstudio.model.fields import potential_of
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.observations import MISSING, Observations, code_type
from pgmstudio.notation import counted
from pgmstudio.progress import Progress

#: The fit has converged once no cell's probability is further than this from its share of the data.
TOLERANCE = 1e-6
#: Of a weight's logarithm. Without a prior, that of a cell which no case shows would fall for ever.
_REACH = 40.0


@dataclass(frozen=True, eq=False, kw_only=True)
class PotentialFit(NodeFit):
    """Weights mean little on their own, so its `rows` are its cells' probabilities in the whole model."""

    before: Floats
    after: Floats

    @cached_property
    def rows(self) -> tuple[Floats, Floats]:
        width = self.new.shape[-1]
        return self.before.reshape(-1, width), self.after.reshape(-1, width)

    def cases_behind(self, row: int) -> float:
        return float(self.counts.sum())


class FieldFit(Fit):
    @cached_property
    def parameters(self) -> int:
        """Potentials that share variables overlap, so each set of variables within one counts just once."""
        net = self.network
        scopes = (sorted(net[node.name].family) for node in self.nodes if node.fitted)
        varying = ([name for name in scope if len(net[name].states) > 1] for scope in scopes)
        sets = {
            part for each in varying for size in range(len(each)) for part in combinations(each, size + 1)
        }
        return sum(math.prod(len(net[name].states) - 1 for name in part) for part in sets)


def fit_potentials(
    net: Network,
    batches: Iterable[tuple[Observations, Rows]],
    notes: Sequence[str],
    prior: float,
    prior_from: PriorFrom,
    effort: Effort,
) -> Fit:
    """`prior` is the number of imagined cases in all. Locked potentials and weights of 0 stay as they are."""
    from scipy.optimize import minimize

    def waiting(_: float) -> None:
        effort.progress(min(len(trace) / effort.limit, 1))

    trace: list[float] = []
    engine = compile(net, progress=waiting)
    before = _marginals(engine)
    weights = _flat(net, {node.name: potential_of(node).weights for node in net})
    locked = np.concatenate([np.full(potential_of(node).weights.size, is_locked(node)) for node in net])
    free = (weights > 0) & ~locked
    data = _Data(engine, batches, bool((weights == 0).any()), waiting)
    if not free.any():
        raise StudioError("Every potential is locked, so there is nothing to fit.")

    def engine_at(logs: Floats) -> Engine:
        trial = weights.copy()
        trial[free] = np.exp(logs)
        return engine.for_network(_with_weights(net, trial))

    start = np.log(weights[free]).clip(-_REACH, _REACH)
    imagined = prior * (before if prior_from == "table" else _marginals(engine_at(0 * start)))
    total = data.cases + prior

    def loss(logs: Floats) -> tuple[float, Floats]:
        waiting(0)
        trial = engine_at(logs)
        score, counts = data.scored(trial, waiting)
        score += imagined[free] @ logs - prior * trial.log_partition()
        return -score / total, (_marginals(trial) - (counts + imagined) / total)[free]

    def record(intermediate_result: Mapping[str, float]) -> None:
        trace.append(-total * float(intermediate_result["fun"]))
        if effort.on_iteration:
            effort.on_iteration(0, len(trace), trace[-1])

    if data.hidden:
        # Equal weights for the states of a hidden variable are a saddle, which the climb would never leave.
        start += np.random.default_rng(effort.seed).normal(0, 0.3, len(start))
    top = minimize(
        loss,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=[(-_REACH, _REACH)] * len(start),
        callback=record,
        options={"maxiter": effort.limit, "gtol": TOLERANCE / 10, "ftol": 0, "maxcor": 30},
    )
    best, converged = engine_at(top.x), bool(np.abs(top.jac).max() <= TOLERANCE)
    parts = zip(
        net, best.network, *(_split(net, each) for each in (data.seen, before, _marginals(best))), strict=True
    )
    nodes = [
        PotentialFit(
            old.name,
            old.distribution,
            new.distribution,
            seen,
            is_locked(old),
            new is not old,
            before=was,
            after=now,
        )
        for old, new, seen, was, now in parts
    ]
    effort.progress(1)
    return FieldFit(
        net,
        best.network,
        largest_first(nodes),
        data.rows,
        data.cases,
        data.scored(best, lambda _: effort.progress(1))[0],
        data.impossible,
        (),
        tuple(trace),
        converged,
        (*notes, *_notes(net, data, converged)),
    )


class _Data:
    """The counts of the complete rows, and the rows with gaps, which need the engine at every step."""

    def __init__(
        self, engine: Engine, batches: Iterable[tuple[Observations, Rows]], zeros: bool, progress: Progress
    ) -> None:
        net = engine.network
        sizes, families = [len(node.states) for node in net], families_of(net)
        factors = np.array([node.is_factor for node in net])
        self.rows, self.cases, self._whole_cases = 0, 0.0, 0.0
        self.impossible: tuple[int, ...] = ()
        self.seen = self._whole = np.zeros(sum(potential_of(node).weights.size for node in net))
        self._gappy: list[Observations] = []
        observed = factors.copy()
        for batch, numbers in batches:
            self.rows += len(batch)
            # With its one state filled in, a factor is counted like any family.
            batch = Observations(np.where(factors[:, None], 0, batch.codes), batch.weights)
            kept = (batch.codes[~factors] >= 0).any(axis=0) & (weights_of(batch) > 0)
            if zeros:
                possible = np.isfinite(engine.expected_counts(batch, progress).log_likelihoods)
                self.impossible += tuple(numbers[kept & ~possible].tolist())
                kept &= possible
            batch = batch.take(kept)
            gaps = np.asarray((batch.codes < 0).any(axis=0))
            whole = batch.take(~gaps)
            observed |= (batch.codes >= 0).any(axis=1)
            self.seen = self.seen + np.concatenate(count(batch, sizes, families), axis=None)
            self._whole = self._whole + np.concatenate(count(whole, sizes, families), axis=None)
            self.cases, self._whole_cases = self.cases + batch.cases, self._whole_cases + whole.cases
            if gaps.any():
                self._gappy.append(batch.take(gaps))
        if self.cases <= 0:
            raise StudioError(
                "The model calls every row impossible. Check the zeros in its potentials."
                if self.impossible
                else "The data hold no value for any node, so there is nothing to fit."
            )
        self.hidden = [node.label for node, seen in zip(net, observed, strict=True) if not seen]

    def scored(self, engine: Engine, progress: Progress) -> tuple[float, Floats]:
        """The log-likelihood, and the cases in each cell, with gaps filled as this model expects."""
        net, counts, shown = engine.network, self._whole, self._whole > 0
        weights = _flat(net, {node.name: potential_of(node).weights for node in net})
        score = counts[shown] @ np.log(weights[shown]) - self._whole_cases * engine.log_partition()
        for batch in self._gappy:
            expected = engine.expected_counts(batch, progress)
            score += weights_of(batch) @ expected.log_likelihoods
            counts = counts + _flat(net, expected.counts)
        return float(score), counts


def _flat(net: Network, cells: Mapping[str, Floats]) -> Floats:
    return np.concatenate([cells[name] for name in net.names], axis=None)


def _split(net: Network, flat: Floats) -> list[Floats]:
    ends = np.cumsum([potential_of(node).weights.size for node in net])
    return [
        part.reshape(node.distribution.shape) for node, part in zip(net, np.split(flat, ends), strict=False)
    ]


def _with_weights(net: Network, flat: Floats) -> Network:
    parts = zip(net, _split(net, flat), strict=True)
    return net.with_nodes(
        replace(node, distribution=Potential(part, fitted=True))
        for node, part in parts
        if not is_locked(node)
    )


def _marginals(engine: Engine) -> Floats:
    """Each cell's probability, which is its expected count in one case of which nothing is known."""
    net = engine.network
    blank = Observations(np.full((len(net), 1), MISSING, code_type(net)))
    return _flat(net, engine.expected_counts(blank).counts)


def _notes(net: Network, data: _Data, converged: bool) -> Iterable[str]:
    if not converged:
        yield "The fit stopped before the model's probabilities matched the data. Allow more iterations."
    if data.impossible:
        yield f"Left out for going against a weight of 0: {counted(len(data.impossible), 'row')}."
    if data.hidden:
        yield (
            f"The data never show {counted(len(data.hidden), 'variable')}, such as “{data.hidden[0]}”. "
            "Other weights may fit as well or better, and its states may have swapped meanings."
        )
    if any(node.distribution.fitted for node in net):
        yield "Potentials do not remember earlier cases: this fit rests on the present data alone."
    yield "The potentials were fitted together, and give these probabilities only if all are applied."
