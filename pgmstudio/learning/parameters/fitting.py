"""A network's tables from data: maximum likelihood, or the posterior mean under a Dirichlet prior."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.inference import compile
from pgmstudio.learning.ascent import Effort, OnIteration
from pgmstudio.learning.continuous.plan import ContinuousPlan
from pgmstudio.learning.counting import count, families_of
from pgmstudio.learning.kinds.plan import KindPlan
from pgmstudio.learning.parameters import em, repeats
from pgmstudio.learning.parameters.evidence import Evidence, Rows, bearing, gather, weights_of
from pgmstudio.learning.parameters.notes import fit_notes, kind_notes
from pgmstudio.learning.parameters.potentials import fit_potentials
from pgmstudio.learning.parameters.priors import DEFAULT_PRIOR, Prior, PriorFrom, is_fittable, is_locked
from pgmstudio.learning.parameters.results import Fit, NodeFit, largest_first
from pgmstudio.model import Floats, Network
from pgmstudio.model.observations import Observations, Sequences
from pgmstudio.progress import Progress, portion, unwatched

if TYPE_CHECKING:
    from pgmstudio.data import Data

#: The part of the progress bar that reading gets, as it is not known beforehand whether EM follows.
_READING = 0.5
_CLIMBED = 0.9


def fit(
    net: Network,
    data: Data | Observations | Sequences,
    *,
    prior: float = DEFAULT_PRIOR,
    prior_from: PriorFrom = "uniform",
    afresh: bool = False,
    keep_locked: bool = False,
    again: bool = False,
    seed: int = 0,
    restarts: int | None = None,
    max_iterations: int = 500,
    by: str | None = None,
    intervals: bool = True,
    progress: Progress = unwatched,
    on_iteration: OnIteration | None = None,
) -> Fit:
    """Fit every table that is not locked, adding the data to the cases that it has counted before.

    `prior` is the number of imagined cases in each row, spread evenly or as in the present table; 0 gives
    maximum likelihood. `afresh` first forgets every number that came from data, even in locked tables unless
    `keep_locked`; counts that an expert typed stay. Data that were counted before are not counted twice,
    unless `again`. `restarts` is how many starts EM makes: by default 5 with hidden nodes, otherwise 1.
    Without `intervals`, no time goes into finding how well the data settle what EM gave.
    An undirected model gets `fit_potentials`, which always starts afresh, and once.
    A temporal one gets `fit_sequences`, for which the column `by` tells the sequences apart.
    Continuous nodes are fitted to these data alone, by maximum likelihood.
    """
    _check(prior, prior_from)
    effort = Effort(seed, restarts, max_iterations, progress, on_iteration)
    if net.plates:
        _require_one_plate(net)
    if net.temporal:
        from pgmstudio.data.sequences import read_sequences
        from pgmstudio.learning.temporal.sequences import fit_sequences

        steps = read_sequences(net, data, by=by, progress=lambda _: progress(0))
        return fit_sequences(net, steps, prior, prior_from, effort)
    if by is not None or isinstance(data, Sequences):
        raise StudioError("Only a model that changes over time is fitted to sequences.")
    if net.undirected:
        read = _read(net, data, lambda _: progress(0))
        return fit_potentials(net, *read, prior, prior_from, effort)
    plain = replace(net, plates=()) if net.plates else net
    result = _fit_directed(plain, data, prior, prior_from, afresh, keep_locked, again, intervals, effort)
    if net.plates:
        return replace(result, original=net, network=replace(result.network, plates=net.plates))
    return result


def _fit_directed(
    net: Network,
    data: Data | Observations,
    prior: float,
    prior_from: PriorFrom,
    afresh: bool,
    keep_locked: bool,
    again: bool,
    intervals: bool,
    effort: Effort,
) -> Fit:
    progress, seed = effort.progress, effort.seed
    batches, reading_notes = _read(net, data, lambda done: progress(done * _READING))
    continuous = ContinuousPlan(net, batches, afresh and not keep_locked) if net.continuous else None
    if continuous:
        net, batches = continuous.skeleton, continuous.batches
    locked = {node.name for node in net if is_locked(node)}
    had_data = {node.name for node in net if node.distribution.fitted and is_fittable(node)}
    unlocked = locked & had_data if afresh and not keep_locked else set()
    locked -= unlocked
    base = repeats.forgetting(net, had_data - locked) if afresh else net

    evidence = gather(base, batches, locked)
    repeat = repeats.Repeat.NO if again else repeats.recognise(base, evidence)
    prints = dict(zip(net.names, repeats.fingerprints(evidence), strict=True))
    held: set[str] = set()
    if repeat is repeats.Repeat.YES:
        base, held = repeats.uncounted(base, (had_data - locked) & net.tables.keys(), prints, prior_from)

    observed = {name for name, column in zip(net.names, evidence.columns, strict=True) if column.any()}
    informed = set(observed)
    for name in reversed(net.order):
        if name in informed:
            informed.update(net[name].parents)
    if not observed:
        raise StudioError("The data hold no value for any node, so there is nothing to fit.")
    hidden = informed - observed
    free = informed - locked - held
    priors = {name: Prior.of(table, prior, prior_from) for name, table in base.tables.items() if name in free}

    def starting(start: int) -> em.Numbers:
        return {**em.starting_tables(base, priors, seen, hidden, seed, start), **kinds.starting(seed, start)}

    later, last = effort.during(_READING, _CLIMBED), portion(progress, _CLIMBED, 1)
    seen, kinds = _seen(base, evidence), KindPlan(base, evidence, free)
    ruled_out = (
        priors[name].zeros if name in priors else table.probabilities == 0
        for name, table in base.tables.items()
    )
    if len(evidence.gappy) and (evidence.listed or any(cells.any() for cells in ruled_out)):
        first = em.with_numbers(kinds.network, starting(0))
        if _drop_impossible(first, evidence, lambda _: later.progress(0)):
            seen, kinds = _seen(base, evidence), KindPlan(base, evidence, free)
    if evidence.cases <= 0 or len(evidence.impossible) == evidence.rows:
        raise StudioError("The model calls every row impossible. Check the zeros in its locked tables.")
    run, climber, starts = em.Run(evidence.direct, {}), None, effort.starts(bool(hidden))
    if continuous and continuous.needs_em:
        run = continuous.climb(kinds.network, priors, evidence, starting, starts, later)
    elif len(evidence.gappy):
        climber = em.Climber(kinds.network, priors, evidence)
        run = climber.best(starting, starts, later)

    expected = {name: run.expected[name] for name in priors}
    inferred = _inferred(base, evidence.gappy, expected, seen, echoes=climber is not None)
    fitted = em.with_numbers(kinds.network, run.kinds).with_nodes(
        replace(
            base[name],
            distribution=belief.updated(
                run.expected[name], _by_row(seen[name]), inferred[name], prints[name]
            ),
        )
        for name, belief in priors.items()
    )
    log_likelihood = em.direct_score(fitted, evidence)
    if climber is not None:
        log_likelihood += climber.log_likelihood(fitted, lambda _: last(0))
        # Taking the numbers of other kinds for known would overstate what is known of the tables.
        fitted = climber.measured(fitted, last) if intervals and not run.kinds else fitted
    nodes = [
        NodeFit(
            name,
            old.distribution,
            new.distribution,
            seen[name],
            name in locked,
            name in priors or name in held,
        )
        if name in seen
        else kinds.node_fit(old, new, name in locked)
        for name, old, new in zip(net.names, net, fitted, strict=True)
    ]
    impossible, overruling = (tuple(rows.tolist()) for rows in (evidence.impossible, evidence.overruling))
    result = Fit(
        net,
        fitted,
        largest_first(nodes),
        evidence.rows,
        evidence.cases,
        log_likelihood,
        impossible,
        overruling,
        run.trace,
        run.converged,
        (),
    )
    if continuous:
        result = continuous.completed(result, priors, last if intervals else None)
        hidden -= continuous.unmeasured
    earlier = {name for name, belief in priors.items() if belief.table.fitted}
    progress(1)
    return replace(
        result,
        notes=(
            *reading_notes,
            *(continuous.notes() if continuous else ()),
            *fit_notes(result, hidden, earlier, held, unlocked, repeat),
            *kind_notes(result, kinds.without_em),
        ),
    )


def _read(
    net: Network, data: Data | Observations, progress: Progress
) -> tuple[Iterable[tuple[Observations, Rows]], Sequence[str]]:
    """Batches with their rows' numbers, and notes on what reading passed over."""
    progress(0)
    if isinstance(data, Observations):
        return [(data, np.arange(len(data)))], ()
    from pgmstudio.data import Dataset, data_notes, numbered_batches

    dataset = Dataset.of(data, progress=lambda _: progress(0))
    return numbered_batches(net, dataset, progress), data_notes(net, dataset)


def _require_one_plate(net: Network) -> None:
    """Only then are the items independent cases of one network."""
    if len(net.plates[0].nodes) < len(net):
        raise StudioError(
            "Fitting takes rows as independent cases, but a plate's items share the nodes outside it. "
            "Bind the plate to the rows instead: those nodes then learn from them exactly."
        )
    if net.plates[0].spreads:
        raise StudioError("Fitting cannot use a column of standard errors. Unbind that column first.")


def _check(prior: float, prior_from: str) -> None:
    if not 0 <= prior < math.inf:
        raise StudioError(f"The prior is a number of cases, 0 or more, and cannot be {prior}.")
    if prior_from not in ("uniform", "table"):
        raise StudioError(f"The prior comes from “uniform” or “table”, not “{prior_from}”.")


def _by_row(cells: Floats) -> Floats:
    return np.asarray(cells.sum(axis=-1, keepdims=True))


def _seen(net: Network, evidence: Evidence) -> dict[str, Floats]:
    """Each table's counts from all rows that show its family in full."""
    if not len(evidence.gappy):
        return evidence.direct
    families = [
        family for name, family in zip(net.names, families_of(net), strict=True) if name in net.tables
    ]
    more = count(evidence.gappy, [len(node.states) for node in net], families)
    return {name: a + b for (name, a), b in zip(evidence.direct.items(), more, strict=True)}


def _drop_impossible(start: Network, evidence: Evidence, progress: Progress) -> bool:
    """Sets aside the rows that no filling of their gaps makes possible, and says whether there were any."""
    possible = np.isfinite(compile(start).predict(evidence.gappy, [], progress).log_likelihoods)
    evidence.cases -= evidence.gappy.take(~possible).cases
    evidence.impossible = np.union1d(evidence.impossible, evidence.gappy_rows[~possible])
    evidence.overruling = np.setdiff1d(evidence.overruling, evidence.impossible)
    evidence.gappy, evidence.gappy_rows = evidence.gappy.take(possible), evidence.gappy_rows[possible]
    return not possible.all()


def _inferred(
    net: Network, gappy: Observations, expected: em.Tables, seen: em.Tables, echoes: bool
) -> dict[str, Floats]:
    """By row, the cases that EM shared out, less any in which it only `echoes` the table back."""
    if not len(gappy):
        return {name: np.zeros_like(_by_row(cells)) for name, cells in expected.items()}
    sizes, weights, inferred = [len(node.states) for node in net], weights_of(gappy), {}
    for name, family, bears in zip(net.names, families_of(net), bearing(net, gappy), strict=True):
        if name in expected:
            [echoed] = count(Observations(gappy.codes, weights * ~bears), sizes, [family[:-1]])
            shared = np.maximum(_by_row(expected[name] - seen[name]) - echoes * echoed[..., None], 0)
            telling = weights[bears & (gappy.codes[list(family)] < 0).any(axis=0)].sum()
            inferred[name] = shared * (telling / shared.sum() if shared.any() else 0)
    return inferred
