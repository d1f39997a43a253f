"""Answers for many cases at once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.inference.cases.chunks import in_chunks
from pgmstudio.inference.factors import by_node
from pgmstudio.inference.layout import Answers, Workspace
from pgmstudio.inference.trees.junction import Junction
from pgmstudio.model import Floats, Network
from pgmstudio.model.fields import potential_of
from pgmstudio.model.observations import MISSING, Observations
from pgmstudio.progress import Progress

# A chunk is some milliseconds of work, counted in cells. Setting up a table costs as much as many cells.
_CHUNK_CELLS = 4_000_000
_TABLE_CELLS = 30


@dataclass(frozen=True, eq=False)
class ExpectedCounts:
    """The E-step of EM (Lauritzen, 1995): how many cases are expected in each cell of each node's table.

    `log_likelihoods` has the logarithm of each row's probability, whatever its weight. It is −∞ for an
    impossible row, which adds to no count. A gate too large to expand has no counts.
    """

    counts: Mapping[str, Floats]
    log_likelihoods: Floats


@dataclass(frozen=True, eq=False)
class Predictions:
    """Posteriors with axes `(row, state)`. An impossible row has NaN, and a log-likelihood of −∞."""

    posteriors: Mapping[str, Floats]
    log_likelihoods: Floats


def check_codes(net: Network, observations: Observations) -> None:
    net.require_directed("Answering a table of cases", "Enter each case as findings.")
    net.require_static("Answering a table of cases")
    net.require_discrete("Answering a table of cases", "Enter each case as findings.")
    _check_states(net, observations)


def predict_rows(
    observations: Observations, names: Iterable[str], junction: Junction, memory: int, progress: Progress
) -> Predictions:
    states: list[int] = []
    columns = {}
    for name in names:
        span, first = junction.spans[junction.network[name].name], len(states)
        states += range(span.start, span.stop)
        columns[name] = slice(first, len(states))
    answers = _answer_rows(observations, states, False, junction, memory, progress)
    return Predictions({name: answers.posteriors[:, at] for name, at in columns.items()}, answers.log_totals)


def count_rows(
    net: Network, observations: Observations, junction: Junction, memory: int, progress: Progress
) -> ExpectedCounts:
    answers = _answer_rows(observations, [], True, junction, memory, progress)
    return ExpectedCounts(by_node(net, junction.numbers, answers.counts), answers.log_totals)


def count_field(
    net: Network, observations: Observations, junction: Junction, memory: int, progress: Progress
) -> ExpectedCounts:
    """The expected counts in every potential of an undirected model. Factors' own codes are passed over."""
    _check_states(net, observations)
    shown = Observations(observations.codes[[not node.is_factor for node in net]], observations.weights)
    answers = _answer_rows(shown, [], True, junction, memory, progress)
    # In the order of `lower`. The parts of one potential all have the same counts.
    owners = [*net.variables, *(node for node in net.variables for _ in potential_of(node).scaled[1:])]
    owners += [node for node in net.factors for _ in potential_of(node).scaled]
    parts = zip(owners, np.split(answers.counts, junction.numbers.first_value[1:]), strict=False)
    counts = {node.name: part.reshape(node.distribution.shape) for node, part in parts}
    return ExpectedCounts(counts, answers.log_totals)


def _check_states(net: Network, observations: Observations) -> None:
    codes = observations.codes
    if len(codes) != len(net):
        raise ModelError(f"The cases have {len(codes):,} nodes, but the model has {len(net):,}.")
    for node, low, high in zip(net, codes.min(axis=1, initial=0), codes.max(axis=1, initial=0), strict=True):
        if low < MISSING or high >= len(node.states):
            raise ModelError(f"The cases give “{node.name}” a state that it does not have.")


def _answer_rows(
    observations: Observations,
    states: list[int],
    counting: bool,
    junction: Junction,
    memory: int,
    progress: Progress,
) -> Answers:
    """Each row's posteriors of these states and, if `counting`, the sum of every factor's posteriors."""
    # Imported only now, so that it is compiled only when needed.
    from pgmstudio.inference.cases.batch_kernels import propagate_rows

    possible, numbers, tree = junction.possible, junction.numbers, junction.tree
    rows = len(observations)
    counts = np.zeros(len(numbers.values) if counting else 0)
    whole = Answers(np.array(states, np.int64), np.empty((rows, len(states))), np.empty(rows), counts)
    idle: list[Workspace] = [tree.workspace()]

    def answer(chunk: slice) -> Floats:
        codes = np.array(observations.codes[:, chunk].T, np.int64, order="C")
        weights = observations.weights
        cases = np.ones(len(codes)) if weights is None else np.array(weights[chunk], np.float64)
        part = Answers(whole.states, whole.posteriors[chunk], whole.log_totals[chunk], np.zeros(len(counts)))
        try:
            space = idle.pop()
        except IndexError:
            space = tree.workspace()
        propagate_rows(codes, cases, possible, np.empty((2, len(possible))), part, numbers, tree.shape, space)
        idle.append(space)
        return part.counts

    size = max(1, _CHUNK_CELLS // (tree.cells + _TABLE_CELLS * len(tree.shape.tables)))
    for part in in_chunks(answer, rows, size, progress, threads=max(1, memory // tree.bytes)):
        counts += part
    tree.spare[:] = idle[:1]
    whole.log_totals[:] -= junction.log_total
    return whole
