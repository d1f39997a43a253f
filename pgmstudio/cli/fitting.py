"""The command that fits a model's tables to cases."""

import math
from pathlib import Path
from typing import Annotated

from typer import Option

from pgmstudio import learning
from pgmstudio.cli import data_options, options
from pgmstudio.cli.data_options import Source
from pgmstudio.cli.output import print_json, printable, progress_bar, say, tell
from pgmstudio.errors import FileError
from pgmstudio.formats import load, losses, save
from pgmstudio.learning.parameters.priors import DEFAULT_PRIOR
from pgmstudio.notation import counted

_CHANGES_SHOWN = 5


@data_options.reads_cases
def fit(
    model: options.Model,
    data: data_options.CaseFile,
    out: Annotated[Path, Option("--output", "-o", metavar="OUT", help="Where to save the fitted model.")],
    prior: Annotated[
        float, Option(metavar="N", min=0, help="Imagined cases in each table row; 0 is maximum likelihood.")
    ] = DEFAULT_PRIOR,
    prior_from: data_options.PriorFrom = Source.UNIFORM,
    afresh: Annotated[bool, Option("--afresh", help="Forget the cases that were fitted earlier.")] = False,
    again: Annotated[
        bool, Option("--again", help="Count the cases even if they were fitted before.")
    ] = False,
    seed: Annotated[int, Option(min=0, help="For EM's starts.")] = 0,
    restarts: Annotated[
        int | None, Option(min=0, help="EM's starts: by default 5 with hidden nodes, otherwise 1.")
    ] = None,
    max_iterations: Annotated[int, Option(min=1, help="Where EM gives up.")] = 500,
    by: options.By = None,
    as_json: options.AsJson = False,
) -> None:
    """Fit the tables that are not locked to a file of cases."""
    net = load(model)
    # Before the work, which may be long.
    if lost := losses(net, out):
        raise FileError(f"{out}: Not written. {' '.join(lost)} Save it as .json.")
    dataset = data_options.load_dataset(net, data)
    with progress_bar("Fitting") as progress:
        result = learning.fit(
            net,
            dataset,
            prior=prior,
            prior_from=prior_from.value,
            afresh=afresh,
            keep_locked=True,
            again=again,
            seed=seed,
            restarts=restarts,
            max_iterations=max_iterations,
            by=by,
            progress=progress,
        )
    save(result.network, out)
    from pgmstudio.data import data_notes
    from pgmstudio.learning.continuous.results import ContinuousFit

    told = [] if net.temporal else data_notes(net, dataset)
    for note in result.notes:
        if note not in told:
            tell(note)
    changed = [node for node in result.nodes if node.fitted]
    estimates = {node.name: node.estimates() for node in changed if isinstance(node, ContinuousFit)}
    if as_json:
        fields = ("rows", "cases", "log_likelihood", "aic", "bic", "converged", "notes")
        answer = {name: getattr(result, name) for name in fields}
        answer["impossible_rows"] = [row + 1 for row in result.impossible_rows]
        if net.continuous:
            answer["estimates"] = {
                name: [each._asdict() for each in lines] for name, lines in estimates.items()
            }
        print_json(answer)
        return
    noun = "potential" if net.undirected else "node" if net.continuous else "table"
    print(f"Fitted {counted(len(changed), noun)} to {counted(result.rows, 'row')}.")
    print(f"Log-likelihood {result.log_likelihood:,.2f}, AIC {result.aic:,.2f}, BIC {result.bic:,.2f}")
    for node in changed[:_CHANGES_SHOWN]:
        print(f"  {printable(node.name)} changed by up to {100 * node.largest_change:.1f} percentage points")
        for each in estimates.get(node.name, ()):
            _, new, low, high = each.figures()
            given = f" given {each.given}" if each.given else ""
            interval = "" if math.isnan(each.low) else f" (95% interval {low} to {high})"
            say(f"    {each.term}{given}: {new}{interval}")
