"""The command that consults a model about a case."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from pgmstudio.cli import options
from pgmstudio.cli.entered import Entered
from pgmstudio.cli.findings import named
from pgmstudio.cli.output import aligned, print_json, say
from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.formats import load
from pgmstudio.model import Findings
from pgmstudio.notation import approximate, percent

if TYPE_CHECKING:
    from pgmstudio.analysis.consultation.diagnosis import Consultation
    from pgmstudio.inference import Engine

NO_DIAGNOSIS = "The model has no diagnosis, and none can be guessed. Name a node with --target."
_LISTED = 10


@options.spread
def diagnose(
    model: options.Model,
    entered: Entered,
    target: Annotated[str | None, Option(metavar="NAME", help="Rank the tests for this node.")] = None,
    leading: Annotated[
        int, Option(min=1, metavar="N", help="Without a target, rank them for the N leading diagnoses.")
    ] = 1,
    per_cost: Annotated[bool, Option("--per-cost", help="Rank the tests by bits per cost.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Rank the diagnoses and the next tests, given the findings."""
    net = load(model)
    findings = entered.findings(net)
    name = None if target is None else named(net, target).name
    # After the input is checked, so that a slip is reported without waiting for numba.
    from pgmstudio.analysis.consultation import conflict, diagnosis, explanation
    from pgmstudio.inference import compile

    engine = compile(net)
    result = diagnosis.diagnose(engine, findings, name, leading=leading, per_cost=per_cost)
    if not result.diagnoses and name is None:
        raise StudioError(NO_DIAGNOSIS)
    subject = next((line for line in result.diagnoses if name in (None, line.node)), None)
    clash, reasons, caveat = None, "", result.caveat
    if result.exact and not net.continuous:
        try:
            clash = conflict.conflict(engine, findings)
            if subject and findings and not as_json:
                reasons = explanation.summarise(engine, findings, subject.node, subject.states)
        except TooLarge as error:
            caveat = f"{diagnosis.UNEXPLAINED} {error}"
    if as_json:
        answer = {
            "diagnoses": [{"state": " or ".join(line.states), **asdict(line)} for line in result.diagnoses],
            "tests": result.tests,
            **_most_probable(engine, findings, result),
            "targets": result.targets,
            "advice": result.advice,
            "conflict": clash.sentence if clash else None,
            "roles_guessed": result.guessed,
            "exact": result.exact,
            "priors_exact": not approximate(line.prior for line in result.diagnoses),
            "caveat": caveat or None,
        }
        print_json(answer)
        return
    remarks = [f"Advice. {due.label}, {percent(due.probability)}%. {due.message}" for due in result.advice]
    remarks += filter(None, (reasons, clash.sentence if clash else "", caveat))
    first, *others = _paragraphs(result, remarks)
    say(*first, *(line for lines in others for line in ("", *lines)))


def _most_probable(engine: Engine, findings: Findings, result: Consultation) -> dict[str, object]:
    """The widest explanation that can be found exactly, so that its size never costs the differential."""
    from pgmstudio.analysis.consultation.queries import most_probable

    ranked = list(dict.fromkeys(line.node for line in result.diagnoses))
    scopes = {"all nodes": None, "diagnoses": ranked, "leading diagnoses": ranked[:_LISTED]}
    for scope, names in scopes.items():
        if names != [] and not engine.network.continuous:
            with suppress(TooLarge):
                best = most_probable(engine, findings, names=names)[0]
                return {"most_probable": dict(best.states), "most_probable_of": scope}
    return {"most_probable": {}, "most_probable_of": "nothing"}


def _paragraphs(result: Consultation, remarks: list[str]) -> Iterator[list[str]]:
    if result.guessed:
        yield ["The model lacks roles, so its diagnoses, fault states or tests are a guess."]
    diagnoses = [
        (line.label, f"{percent(line.probability)}%", f"{percent(line.prior)}%") for line in result.diagnoses
    ]
    yield _table(("Diagnosis", "Now", "Before"), diagnoses)
    yield from ([remark] for remark in remarks)
    tests = [
        (
            test.label if test.label == test.node else f"{test.label} ({test.node})",
            f"{test.bits:.3g}",
            "" if test.cost is None else f"{test.cost:g}",
        )
        for test in result.tests
        if test.bits
    ]
    if tests:
        cost = "Cost" if any(row[2] for row in tests) else ""
        yield _table((f"Next test for {result.about}", "Bits", cost), tests)
    elif not result.caveat:
        yield ["No test that is left would tell anything more."]


def _table(header: tuple[str, str, str], rows: list[tuple[str, str, str]]) -> list[str]:
    more = [f"and {len(rows) - _LISTED:,} more (--json lists all)"] if len(rows) > _LISTED else []
    return [*aligned([header, *rows[:_LISTED]], figures=True), *more]
