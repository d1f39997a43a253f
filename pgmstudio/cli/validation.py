"""Commands that predict a table of cases, and test a model against one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from pgmstudio.cli import data_options, options
from pgmstudio.cli.data_options import Source
from pgmstudio.cli.findings import named, spelt
from pgmstudio.cli.output import aligned, print_json, progress_bar, say, tell
from pgmstudio.errors import StudioError
from pgmstudio.formats import load
from pgmstudio.learning.parameters.priors import DEFAULT_PRIOR
from pgmstudio.learning.structure.methods import DEFAULT_METHOD
from pgmstudio.learning.validation import verdict
from pgmstudio.learning.validation.metrics import Rates, Scores, check_threshold
from pgmstudio.learning.validation.targets import normal_among_grades, usual_positive
from pgmstudio.notation import counted, percent

if TYPE_CHECKING:
    from pgmstudio.learning.validation.validating import Validation


@data_options.reads_cases
def predict(
    model: options.Model,
    data: data_options.CaseFile,
    out: Annotated[Path, Option("--output", "-o", metavar="OUT", help="A CSV, TSV, XLSX or Parquet file.")],
    targets: Annotated[
        list[str] | None,
        Option("--target", metavar="NAME", help="A node to predict. By default the diagnoses, or else all."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Save the cases with each target's probabilities beside them."""
    from pgmstudio.data import check_export, write_table
    from pgmstudio.learning.validation import prediction

    net = load(model)
    names = [named(net, each).name for each in targets or ()]
    check_export(out)
    cases = data_options.load_dataset(net, data)
    cases.check_destination(out)
    with progress_bar("Predicting") as progress:
        result = prediction.predict(net, cases, names, progress=progress)
    with progress_bar("Saving") as progress:
        write_table(result.frame, out, progress)
    for warning in result.warnings:
        tell(warning)
    if as_json:
        impossible = [row + 1 for row in result.impossible_rows]
        answer = {"rows": result.frame.height, "targets": result.targets, "impossible_rows": impossible}
        print_json(answer)
    else:
        say(f"Saved {counted(result.frame.height, 'row')} with predictions to {out}.")


@data_options.reads_cases
def validate(
    model: options.Model,
    data: data_options.CaseFile,
    target: Annotated[str, Option(metavar="NAME", help="The node to predict from the other columns.")],
    folds: Annotated[
        int | None, Option(metavar="K", help="Folds of cross-validation; 10 by default.")
    ] = None,
    hold_out: Annotated[
        float | None, Option(metavar="SHARE", help="Test once, on a share such as 0.3.")
    ] = None,
    as_is: Annotated[bool, Option("--as-is", help="Validate the present tables, without fitting.")] = False,
    relearn: Annotated[bool, Option("--relearn", help="Learn the arcs afresh in each fold.")] = False,
    method: Annotated[
        str | None, Option(metavar="M", help="The method for that, as in learn. It implies --relearn.")
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="Decides which cases are tested together.")] = 0,
    prior: Annotated[float, Option(metavar="N", help="Imagined cases in each row fitted.")] = DEFAULT_PRIOR,
    prior_from: data_options.PriorFrom = Source.UNIFORM,
    state: Annotated[str | None, Option(metavar="NAME", help="The target's positive state.")] = None,
    any_but: Annotated[
        str | None, Option(metavar="NAME", help="Take all states but this one as positive.")
    ] = None,
    threshold: Annotated[float, Option(metavar="P", help="Call it positive from this probability.")] = 0.5,
    as_json: options.AsJson = False,
) -> None:
    """Measure how well the model predicts a node, on cases that were not used to fit it."""
    from pgmstudio.learning.validation import validating

    net = load(model)
    if state is not None and any_but is not None:
        raise StudioError("Use --state or --any-but, but not both.")
    node = named(net, target)
    state, any_but = (each and node.states[node.index(spelt(each, node.states))] for each in (state, any_but))
    check_threshold(threshold)
    cases = data_options.load_dataset(net, data)
    learner = validating.refitting(prior, seed, prior_from.value)
    with progress_bar("Testing") as progress:
        result = validating.validate(
            net, cases, node.name, folds=folds, hold_out=hold_out, as_is=as_is, seed=seed, learner=learner,
            relearn=method or (DEFAULT_METHOD if relearn else None), progress=progress,
        )  # fmt: skip
    judged = result.scores
    if not state and (normal := any_but or normal_among_grades(judged.target)):
        judged = judged.all_but(normal)
        state = judged.target.states[0]
    state = state or usual_positive(judged)
    if as_json:
        print_json(_record(result, judged, state, threshold))
    else:
        say(*_report(result, judged, state, threshold))


def _report(result: Validation, judged: Scores, positive: str, threshold: float) -> Iterator[str]:
    scores, states = result.scores, result.scores.target.states
    yield from (f"{result.method}.", verdict.verdict(scores), *(f"Warning: {w}" for w in result.warnings))
    figures = verdict.beside_baseline(scores).items()
    yield from _aligned([("", "The model", "Guessing"), *((name, *pair) for name, pair in figures)])
    rows = [("True \\ predicted", *states, "Sensitivity", "Specificity")]
    for state, cases in zip(states, scores.confusion.tolist(), strict=True):
        rows.append((state, *map(verdict.amount, cases), *map(verdict.rate, scores.rates(state))))
    yield from _aligned(rows)
    calibration = zip(*judged.calibration(positive), strict=True)
    bands = [(f"{percent(p)}%", verdict.rate(seen), verdict.amount(seen.whole)) for p, seen in calibration]
    yield from _aligned([(f"Predicted “{positive}”", "Happened", "Cases"), *bands])
    sensitivity, specificity = map(verdict.rate_in_full, judged.rates(positive, threshold))
    yield from (
        "",
        f"“{positive}”: {verdict.area(judged.roc(positive))}. From a probability of {threshold:g}:",
    )
    yield from (f"  sensitivity {sensitivity}", f"  specificity {specificity}", "", *result.notes)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    return ["", *aligned(rows, figures=True)]


def _record(result: Validation, judged: Scores, positive: str, threshold: float) -> dict[str, object]:
    scores, states = result.scores, result.scores.target.states
    roc = judged.roc(positive)
    confusion = (dict(zip(states, row, strict=True)) for row in scores.confusion.tolist())
    return {
        "target": scores.target.name,
        "method": result.method,
        "cases": scores.cases,
        "without_target": result.without_target,
        "impossible": result.impossible,
        **_overall(scores),
        "baseline": _overall(scores.baseline),
        "confusion": dict(zip(states, confusion, strict=True)),
        "states": {state: _of_state(scores, state) for state in states},
        "at_threshold": {
            "state": positive,
            "threshold": threshold,
            **_rates(judged.rates(positive, threshold)),
            "auc": roc and roc.auc,
        },
        "warnings": result.warnings,
        "notes": result.notes,
    }


def _overall(scores: Scores) -> dict[str, float]:
    return {"accuracy": scores.accuracy, "brier": scores.brier, "log_loss": scores.log_loss}


def _rates(rates: Rates) -> dict[str, float]:
    return {name: share.value for name, share in rates._asdict().items()}


def _of_state(scores: Scores, state: str) -> dict[str, object]:
    roc, bands = scores.roc(state), zip(*scores.calibration(state), strict=True)
    return {
        **_rates(scores.rates(state)),
        "auc": roc and roc.auc,
        "auc_interval": roc and roc.interval,
        "roc": roc and [*zip(roc.false_positive_rate.tolist(), roc.sensitivity.tolist(), strict=True)],
        "calibration": [{"predicted": p, "observed": seen.value, "cases": seen.whole} for p, seen in bands],
    }
