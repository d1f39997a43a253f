"""Testing how well a network predicts one node, on cases that played no part in fitting it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pgmstudio.data import Data, Dataset, data_notes, observe_rows
from pgmstudio.errors import StudioError
from pgmstudio.inference import compile
from pgmstudio.learning.kinds.fitters import fitter_of
from pgmstudio.learning.kinds.refitting import without_data
from pgmstudio.learning.parameters.evidence import weights_of
from pgmstudio.learning.parameters.fitting import fit
from pgmstudio.learning.parameters.priors import DEFAULT_PRIOR, PriorFrom, is_locked
from pgmstudio.learning.structure.finding import search_graph
from pgmstudio.learning.structure.methods import method_named
from pgmstudio.learning.validation.folds import held_out, k_folds
from pgmstudio.learning.validation.foretelling import foretell
from pgmstudio.learning.validation.metrics import Scores
from pgmstudio.learning.validation.prediction import decision_warnings, placeholder_warnings
from pgmstudio.learning.validation.recutting import Recutter
from pgmstudio.learning.validation.verdict import in_cases
from pgmstudio.model import Distribution, Floats, Indexes, Network, Node, Table
from pgmstudio.model.observations import MISSING, Observations
from pgmstudio.notation import quoted
from pgmstudio.progress import Progress, portion, unwatched

#: Makes a fold's network from its fitting cases. It keeps the nodes and their states, and may change arcs.
Learner = Callable[[Network, Observations, Progress], Network]

DEFAULT_FOLDS = 10
_READING = 0.1


@dataclass(frozen=True)
class Validation:
    scores: Scores
    #: The kind of test, in words.
    method: str
    #: Cases that could not be tested, because their target is missing or their findings are impossible.
    without_target: float
    impossible: float
    #: Reasons to doubt the figures.
    warnings: tuple[str, ...]
    notes: tuple[str, ...]


def refitting(prior: float = DEFAULT_PRIOR, seed: int = 0, prior_from: PriorFrom = "uniform") -> Learner:
    """Keeps the arcs and the locked tables. All others are wiped first, unless they are the prior.

    A row without cases keeps its numbers, and a format that drops counts hides that they came from data.
    """

    def learn(net: Network, cases: Observations, progress: Progress) -> Network:
        if prior_from == "uniform":
            net = _wiped(net, (node for node in net if not is_locked(node)))
        return fit(
            net,
            cases,
            prior=prior,
            prior_from=prior_from,
            afresh=True,
            seed=seed,
            intervals=False,
            progress=progress,
        ).network

    return learn


def relearning(then: Learner, method: str, target: str, seed: int = 0, score: str = "bic") -> Learner:
    """Finds the arcs first. It never starts from the present ones, which may have seen the test's cases."""

    def learn(net: Network, cases: Observations, progress: Progress) -> Network:
        searching = portion(progress, 0, 0.8)
        found = search_graph(
            net, cases, method=method, score=score, target=target, seed=seed, progress=searching
        )
        return then(found.applied_to(net), cases, portion(progress, 0.8, 1))

    return learn


def validate(
    net: Network,
    data: Data,
    target: str,
    *,
    folds: int | None = None,
    hold_out: float | None = None,
    as_is: bool = False,
    seed: int = 0,
    relearn: str | None = None,
    learner: Learner | None = None,
    progress: Progress = unwatched,
) -> Validation:
    """Predict `target` in each case from its other cells, by stratified cross-validation (Kohavi 1995).

    In place of `folds`, 10 by default, `hold_out` tests that share of the cases once, and `as_is` tests the
    present tables without fitting. `relearn` names a method by which each fold learns its own arcs.
    """
    net.require_plain("Testing against cases")
    node = net[target]
    if (folds is not None) + (hold_out is not None) + as_is > 1:
        raise StudioError("Choose one kind of test: folds, a share to hold out, or the model as it is.")
    if as_is and relearn is not None:
        raise StudioError("The model cannot be tested as it is and also be learned afresh.")
    dataset = Dataset.of(data)
    coded, rows = observe_rows(net, dataset, portion(progress, 0, _READING))
    progress = portion(progress, _READING, 1)
    actual = coded.codes[net.names.index(target)]
    weights = weights_of(coded)
    known = weights * (actual != MISSING)
    if len(node.states) < 2:
        raise StudioError(f"“{node.label}” has only one state, so there is nothing to predict.")
    if not known.any():
        raise StudioError(f"No case gives the state of “{node.label}”, so it cannot be tested.")

    tested: Iterable[tuple[Indexes, Floats, Floats]]
    if as_is:
        method, notes, warnings = "The model as it is", [], list(_doubts_as_is(net))
        tested = [_tested(net, coded, known, target, progress)]
    else:
        if hold_out is None:
            count = DEFAULT_FOLDS if folds is None else folds
            method, tests = f"{count}-fold cross-validation", k_folds(actual, weights, count, seed)
        else:
            method, count = f"Hold-out of {100 * hold_out:g}%", 1
            tests = iter([held_out(actual, weights, hold_out, seed)])
        recutter = Recutter(net, dataset, coded, rows, target, portion(progress, 0, 0))
        method, notes, warnings = f"{method}, seed {seed}", [*_locks(net), *recutter.notes()], []
        blank, learn = _wiped(net, _fitted(net)), learner or refitting(seed=seed)
        if relearn is not None:
            learn = relearning(learn, relearn, target, seed)
            notes.append(
                f"The arcs were learned afresh in each fold ({method_named(relearn).title}), so the figures "
                "test that method, not the present arcs. Your knowledge and locked nodes' parents were kept."
            )
        elif learner is None and (net.learned_with or any(each.undecided for each in net)):
            warnings.append(
                "The arcs were learned from data. If these are the same cases, the figures flatter the "
                "model: relearn the graph in each fold."
            )
        tested = (
            _fold(
                blank, recutter, target, weights, test, learn, portion(progress, i / count, (i + 1) / count)
            )
            for i, test in enumerate(tests)
        )

    at, counts, chances = (np.concatenate(each) for each in zip(*tested, strict=True))
    possible = ~np.isnan(chances[:, 0])
    if not possible.any():
        raise StudioError("The model calls the findings of every case impossible. Check its tables' zeros.")
    scores = Scores(node, actual[at[possible]], chances[possible], counts[possible])
    without_target, impossible = float(weights[actual == MISSING].sum()), float(counts[~possible].sum())
    if without_target:
        notes.insert(0, f"Not tested, for lack of a value of “{node.label}”: {in_cases(without_target)}.")
    warnings += decision_warnings(net, coded, [target])
    if impossible:
        warnings.append(f"Not in the figures, as the findings are called impossible: {in_cases(impossible)}.")
    if scores.ruled_out:
        warnings.append(f"The model gave the true state no chance at all in {in_cases(scores.ruled_out)}.")
    notes += data_notes(net, dataset)
    progress(1)
    return Validation(scores, method, without_target, impossible, tuple(warnings), tuple(notes))


def _fold(
    net: Network,
    recutter: Recutter,
    target: str,
    weights: Floats,
    test: Floats,
    learn: Learner,
    progress: Progress,
) -> tuple[Indexes, Floats, Floats]:
    rest = weights - test
    net, coded = recutter.for_fold(net, rest, portion(progress, 0, 0))
    learnt = learn(net, Observations(coded.codes, rest).take(rest > 0), portion(progress, 0, 0.9))
    in_order = replace(learnt, nodes=tuple(learnt[name] for name in net.names))
    if len(learnt) != len(net) or any(learnt[node.name].states != node.states for node in net):
        raise StudioError("A fold's model must keep the model's nodes and their states.")
    return _tested(in_order, coded, test, target, portion(progress, 0.9, 1))


def _tested(
    net: Network, coded: Observations, test: Floats, target: str, progress: Progress
) -> tuple[Indexes, Floats, Floats]:
    """The rows that have a weight in the test, those weights, and the predictions."""
    at = np.flatnonzero(test)
    [chances] = foretell(compile(net), coded.codes.take(at, axis=1), [target], progress)
    return at, test[at], chances


def _fitted(net: Network) -> list[Node]:
    return [node for node in net if node.distribution.fitted]


def _wiped(net: Network, nodes: Iterable[Node]) -> Network:
    """Typed counts stay. A kind without a fitter that took a fitted table's numbers becomes a table again."""

    def blank(old: Distribution) -> Distribution:
        if isinstance(old, Table):
            return old.only_stated()
        return without_data(old) if fitter_of(old) else Table.placeholder(old.shape)

    return net.with_nodes(
        replace(node, distribution=blank(node.distribution), locked=False) for node in nodes
    )


def _locks(net: Network) -> Iterator[str]:
    locked = [node for node in net if is_locked(node) and len(node.states) > 1]
    if kept := [node.label for node in locked if not node.distribution.fitted]:
        yield f"Locked tables were kept as they are: {quoted(kept)}."
    if refitted := [node.label for node in locked if node.distribution.fitted]:
        yield f"Locked tables that came from data, perhaps these, were fitted afresh: {quoted(refitted)}."


def _doubts_as_is(net: Network) -> Iterator[str]:
    if _fitted(net):
        yield (
            "This model was fitted to data. If these are the same cases, it has seen the answers and the "
            "figures flatter it: use cross-validation."
        )
    yield from placeholder_warnings(net)
