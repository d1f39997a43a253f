"""The command that runs a model's checks."""

import typer

import pgmstudio as pgm
from pgmstudio.cli import options
from pgmstudio.cli.output import print_json, say
from pgmstudio.errors import ModelError
from pgmstudio.formats import load


def check(model: options.Model, as_json: options.AsJson = False) -> None:
    """Run the checks that are saved in a model. The exit status is 1 if any fails."""
    from pgmstudio.analysis.checks.claims import summary

    net = load(model)
    if not net.checks:
        raise ModelError("The model has no checks to run. Add some in the window's Checks panel.")
    outcomes = pgm.run_checks(pgm.compile(net))
    passed = all(each.passed for each in outcomes)
    if as_json:
        entries = [
            {
                "expect": each.check.expect,
                "case": each.check.case,
                "passed": each.passed,
                "sentence": each.sentence,
                "probability": each.probability,
            }
            for each in outcomes
        ]
        print_json({"passed": passed, "checks": entries})
    else:
        for each in outcomes:
            say(f"{'pass' if each.passed else 'FAIL'}  {each.claim}", f"      {each.result}")
        print(summary(outcomes))
    if not passed:
        raise typer.Exit(1)
