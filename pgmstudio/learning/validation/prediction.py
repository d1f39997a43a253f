"""A node's probabilities in each row of a table, from the row's other cells."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
import polars as pl

from pgmstudio.data import Data, Dataset, data_notes, observe_rows
from pgmstudio.inference import compile
from pgmstudio.learning.validation.foretelling import foretell
from pgmstudio.learning.validation.metrics import likeliest
from pgmstudio.model import Distribution, Mark, Network, Role, Table
from pgmstudio.model.observations import MISSING, Observations
from pgmstudio.notation import counted, quoted
from pgmstudio.progress import Progress, portion, unwatched

IMPOSSIBLE = "The model calls these findings impossible"
LEFT_OUT = "Left out"


@dataclass(frozen=True)
class Prediction:
    """`frame` has all the input's rows and columns, and then the predictions. Rows are numbered from 0."""

    frame: pl.DataFrame
    targets: tuple[str, ...]
    impossible_rows: tuple[int, ...]
    warnings: tuple[str, ...]
    notes: tuple[str, ...]


def predict(
    net: Network, data: Data, targets: Iterable[str] = (), *, progress: Progress = unwatched
) -> Prediction:
    """Without `targets`, the diagnoses are predicted or, if there are none, all nodes."""
    net.require_plain("Predicting a table of cases", "Enter each case as findings.")
    names = [targets] if isinstance(targets, str) else dict.fromkeys(targets)
    nodes = [net[name] for name in names] or [node for node in net if node.role is Role.DIAGNOSIS] or [*net]
    dataset = Dataset.of(data)
    coded, rows = observe_rows(net, dataset, portion(progress, 0, 0.2))
    frame = pl.concat(piece for piece, _ in dataset.pieces()) if dataset.truncated else dataset.frame
    engine = compile(net, progress=portion(progress, 0.2, 0.2))
    impossible = np.zeros(frame.height, bool)
    answers = foretell(engine, coded.codes, [node.name for node in nodes], portion(progress, 0.2, 1))
    for node, answer in zip(nodes, answers, strict=True):
        chances = np.full((frame.height, len(node.states)), np.nan, order="F")
        chances[rows] = answer
        unanswered = np.isnan(chances[:, 0])
        impossible[rows] |= unanswered[rows]
        best = pl.Series(node.states, dtype=pl.Enum(node.states)).gather(likeliest(chances))
        frame = _with_column(frame, f"{node.name} predicted", best.set(pl.Series(unanswered), None))
        for state, column in zip(node.states, chances.T, strict=True):
            frame = _with_column(frame, f"P({node.name}={state})", pl.Series(column, nan_to_null=True))
    kinds = np.zeros(frame.height, np.uint8)
    kinds[rows] = 1 + impossible[rows]
    frame = _with_column(frame, "Prediction note", pl.Series([LEFT_OUT, None, IMPOSSIBLE]).gather(kinds))
    warnings = placeholder_warnings(net) + decision_warnings(net, coded, [node.name for node in nodes])
    if refused := tuple(np.flatnonzero(impossible).tolist()):
        warnings.append(f"Marked as impossible, without a prediction: {counted(len(refused), 'row')}.")
    notes = tuple(data_notes(net, dataset))
    return Prediction(frame, tuple(node.name for node in nodes), refused, tuple(warnings), notes)


def placeholder_warnings(net: Network, outcome: str = "predictions mean little") -> list[str]:
    empty = [node.label for node in net if _lowest_mark(node.distribution) == Mark.PLACEHOLDER]
    return [f"These tables have no numbers yet, so {outcome}: {quoted(empty)}."] if empty else []


def decision_warnings(net: Network, cases: Observations, targets: Container[str]) -> list[str]:
    """Names the decisions that some case leaves open. A target's own cell is hidden, so it is open too."""
    unset = [
        node.label
        for node, codes in zip(net, cases.codes, strict=True)
        if node.decision and (node.name in targets or (codes == MISSING).any())
    ]
    told = "These are decisions, not chances. Where one is not given, its options count as equally likely"
    return [f"{told}: {quoted(unset)}."] if unset else []


def _lowest_mark(distribution: Distribution) -> int:
    return int(distribution.marks.min()) if isinstance(distribution, Table) else distribution.mark


def _with_column(frame: pl.DataFrame, name: str, column: pl.Series) -> pl.DataFrame:
    """Under a name that no column has in any letter case, which spreadsheets do not tell apart."""
    taken = {each.casefold() for each in frame.columns}
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return frame.with_columns(column.alias(next(each for each in names if each.casefold() not in taken)))
