"""Answers for many cases where the whole tree is too large, from trees made for each distinct row."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.inference.cases.batch import ExpectedCounts, Predictions
from pgmstudio.inference.factors import countable
from pgmstudio.inference.layout import Integers
from pgmstudio.inference.oversize.pruning import pruned, pruned_beliefs
from pgmstudio.inference.trees.question import Question
from pgmstudio.model import Findings, Network
from pgmstudio.model.observations import MISSING, Observations
from pgmstudio.progress import Progress, unwatched

# Counting takes a tree for each node of each distinct row.
_MOST_TREES = 5000


def predict_pruned(
    net: Network, observations: Observations, names: Sequence[str], memory: int, progress: Progress
) -> Predictions:
    posteriors = {name: np.full((len(observations), len(net[name].states)), math.nan) for name in names}
    logs = np.empty(len(observations))
    for findings, rows in _cases(net, _distinct(observations), progress):
        found, logs[rows] = pruned_beliefs(net, findings, names, memory, unwatched)
        for name in posteriors.keys() & found.keys():
            posteriors[name][rows] = found[name]
    return Predictions(posteriors, logs)


def count_pruned(net: Network, observations: Observations, memory: int, progress: Progress) -> ExpectedCounts:
    distinct = _distinct(observations)
    if len(distinct) > (most := max(1, _MOST_TREES // len(net))):
        raise TooLarge(
            f"The model is too densely connected to fill the gaps in {len(distinct):,} different cases; "
            f"the limit is {most:,}. Use cases without gaps."
        )
    counts = {node.name: np.zeros(node.distribution.shape) for node in net if countable(node)}
    logs = np.empty(len(observations))
    for findings, rows in _cases(net, distinct, progress):
        junction = pruned(net, findings, (), memory)
        weights, log_total = junction.propagate(findings, distribute=False)
        logs[rows] = log_total
        if log_total > -math.inf:
            question = Question(junction, findings, weights, log_total, memory)
            cases = len(rows) if observations.weights is None else observations.weights[rows].sum()
            for name, cells in counts.items():
                cells += cases * question.joint([*net[name].parents, name], unwatched)
    return ExpectedCounts(counts, logs)


def _distinct(observations: Observations) -> dict[tuple[int, ...], list[int]]:
    rows: dict[tuple[int, ...], list[int]] = {}
    for row, codes in enumerate(observations.codes.T):
        rows.setdefault(tuple(codes.tolist()), []).append(row)
    return rows


def _cases(
    net: Network, distinct: dict[tuple[int, ...], list[int]], progress: Progress
) -> Iterator[tuple[Findings, Integers]]:
    for done, (codes, rows) in enumerate(distinct.items()):
        progress(done / len(distinct))
        cells = zip(net, codes, strict=True)
        yield {node.name: node.states[code] for node, code in cells if code != MISSING}, np.array(rows)
