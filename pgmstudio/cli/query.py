"""The command that gives every node's probabilities."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text
from typer import Option

import pgmstudio as pgm
from pgmstudio.cli import options, partition, plates
from pgmstudio.cli.entered import Entered
from pgmstudio.cli.output import print_json, printable, tell
from pgmstudio.cli.questions import Question
from pgmstudio.errors import StudioError
from pgmstudio.formats import load
from pgmstudio.inference.beliefs import Beliefs
from pgmstudio.inference.methods import AUTO, JUNCTION_TREE, METHODS, Approach
from pgmstudio.model import Finding, Node
from pgmstudio.model.findings import describe
from pgmstudio.model.intervals import quantity
from pgmstudio.model.temporal import FIRST_STEP_NOTICE
from pgmstudio.notation import Approximate, approximate, percent, rounded

_BAR_WIDTH = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"
#: A longer state's name pushes its own bar along, and leaves the others in line.
_MAX_COLUMN = 32


@options.spread
def query(
    model: options.Model,
    entered: Entered,
    question: Question,
    method: Annotated[str, Option(metavar="M", help=f"One of {', '.join(METHODS)}.")] = AUTO,
    seed: Annotated[int, Option(min=0, metavar="N", help="The same seed draws the same samples.")] = 0,
    samples: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Draw at least N samples, not as many as precision needs."),
    ] = None,
    rows_file: plates.Rows = None,
    above: plates.Above = None,
    as_json: options.AsJson = False,
) -> None:
    """Print every node's probabilities, the best explanations or a joint table, given the findings."""
    net = plates.bound(load(model), rows_file, above)
    findings = entered.findings(net)
    Approach(method, seed, samples)
    if question:
        if method not in (AUTO, JUNCTION_TREE):
            raise StudioError(
                "Explanations and joint tables are found only on a junction tree. Leave out --method."
            )
        question.answer(net, findings, as_json)
        return
    engine = pgm.compile(net, method=method, seed=seed, samples=samples)
    beliefs = engine.query(findings)
    if net.temporal:
        tell(f"{FIRST_STEP_NOTICE} For all its steps, use “pgmstudio sequence”.")
    totals = partition.totals(engine, findings, beliefs)
    unset = [node.name for node in net.unset_decisions(findings)]
    if as_json:
        answer: dict[str, object] = {
            "posteriors": {name: dict(beliefs[name]) for name in beliefs},
            "log_evidence": beliefs.log_evidence,
            "method": beliefs.method,
            "exact": beliefs.exact,
            **totals,
        }
        if not beliefs.exact:
            answer |= _approximation(beliefs, seed)
        if net.plates:
            answer["plates"] = plates.as_plain(engine, findings, above)
        if unset:
            answer["unset_decisions"] = unset
        print_json(answer)
        return
    console = Console(soft_wrap=True)
    column = min(
        _MAX_COLUMN, max((cell_len(state) for node in net.variables for state in node.states), default=0)
    )
    for node in net.variables:
        belief = beliefs[node.name]
        rows = (
            _moments(node, belief) if node.continuous else _bars(belief, column, console.options.ascii_only)
        )
        if node.name in unset:
            rows = iter([Text(f"  a decision, not set: {printable(', '.join(node.states))}", "yellow")])
        console.print(Text("\n").join([_heading(node, findings.get(node.name)), *rows]))
    if findings and beliefs.chance_of_findings:
        console.print(Text(f"\nProbability of the findings: {beliefs.chance_of_findings}"))
    if net.plates:
        console.print(Text("\n".join(["", *map(printable, plates.in_words(engine, findings, above))])))
    if totals:
        console.print(Text(f"\n{partition.in_words(totals)}"))
    if not beliefs.exact:
        console.print(Text(f"\n{beliefs.standing}. {beliefs.remark}".rstrip(), "yellow"))


def _approximation(beliefs: Beliefs, seed: int) -> dict[str, object]:
    errors = {
        name: dict(zip(beliefs[name], own.tolist(), strict=True))
        for name in beliefs
        if (own := beliefs.errors(name)) is not None
    }
    return {
        "errors": errors or None,
        "seed": seed,
        "samples": beliefs.samples,
        "effective_size": beliefs.effective_size,
        "converged": beliefs.converged,
        "remark": beliefs.remark,
    }


def _heading(node: Node, finding: Finding | None) -> Text:
    """The name, which is what -e takes, and then the title and any finding."""
    heading = Text.assemble((printable(node.name), "bold"))
    if node.label != node.name:
        heading.append(f"  {printable(node.label)}", "dim")
    if finding is not None:
        seen = describe(node, finding).removeprefix(f"{node.label}: ")
        heading.append(f"  (finding: {printable(seen)})", "yellow")
    return heading


def _moments(node: Node, belief: Mapping[str, float]) -> Iterator[Text]:
    about, unit = "≈" * approximate(belief.values()), printable(f" {node.unit}".rstrip())
    mean, sd = belief["mean"], belief["sd"]
    shown = quantity(rounded(mean, sd / 10)), quantity(rounded(sd, sd / 10))
    yield Text(f"  mean {about}{shown[0]}{unit}, standard deviation {about}{shown[1]}{unit}")


def _bars(belief: Mapping[str, float], column: int, ascii_only: bool) -> Iterator[Text]:
    for state, probability in belief.items():
        whole, part = divmod(round(probability * _BAR_WIDTH * 8), 8)
        bar = "#" * round(probability * _BAR_WIDTH) if ascii_only else "█" * whole + _EIGHTHS[part].strip()
        name = printable(state)
        padding = " " * (column - cell_len(name))
        error = probability.error if isinstance(probability, Approximate) else None
        margin = "" if error is None else f" ±{percent(error):<4}"
        yield Text.assemble(
            f"  {name}{padding} {percent(probability):>6}%{margin}", (f" {bar}".rstrip(), "cyan")
        )
