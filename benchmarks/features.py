"""Every feature at its usual size and at ten times that, through the library and the command line.

The usual model is ALARM, with its findings, cases and checks; ten times that is ten linked copies. The usual
data have 10,000 rows. A library time is the best of a few runs in a warm process, from a model that is not
yet compiled. A command runs once, in a fresh process, after the library has filled the kernels' cache.
"""

import argparse
import math
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import pgmstudio as pgm
from benchmarks.harness import figure, print_table
from pgmstudio.analysis.consultation.conflict import conflict
from pgmstudio.analysis.sensitivity.entries import Points
from pgmstudio.analysis.sensitivity.influence import influence
from pgmstudio.analysis.structure.cliques import junction_tree
from pgmstudio.analysis.structure.costly_arcs import costly_arcs
from pgmstudio.analysis.versions import changed_answers, compare
from pgmstudio.data import Dataset, match, observe, write_table
from pgmstudio.graph.layout import arrange
from pgmstudio.graph.trails import trails
from pgmstudio.learning import belief_intervals
from pgmstudio.learning.structure.bootstrap import arc_confidence
from pgmstudio.model import Check, edits
from pgmstudio.model.edits.nodes import renamed

FAULT, PRESENT = "Hypovolemia", ["True"]
_LINK = "LVFailure"


def copies(net: pgm.Network, count: int) -> pgm.Network:
    """A row of ALARMs, in which one fault depends a little on the same fault in the copy before."""
    nodes, cases, checks = [], [], []
    for copy in range(count):
        new = {name: name + f"_{copy}" * bool(copy) for name in (*net.names, *(c.name for c in net.cases))}
        for node in net:
            x, y = node.position
            own = replace(renamed(node, new), position=(x + 2000 * copy, y), routes={})
            if copy and node.name == _LINK:
                table = pgm.Table(0.9 * node.distribution.probabilities + 0.1 * np.eye(2))
                own = replace(own, parents=(nodes[-len(net)].name,), distribution=table)
            nodes.append(own)
        cases += [pgm.Case(new[c.name], {new[n]: seen for n, seen in c.findings.items()}) for c in net.cases]
        checks += [_renamed_check(check, new) for check in net.checks]
    # Only one diagnosis of all the copies can come first.
    checks = [check for check in checks if check.expect != "first" or check.node == FAULT]
    return replace(net, nodes=nodes, cases=tuple(cases), checks=tuple(checks))


def _renamed_check(check: Check, new: dict[str, str]) -> Check:
    return replace(
        check,
        node=new.get(check.node, ""),
        case=new.get(check.case),
        finding=check.finding and (new[check.finding[0]], check.finding[1]),
        nodes=tuple(map(new.get, check.nodes)),
        given=tuple(map(new.get, check.given)),
    )


class Inputs:
    """What the features work on, in memory and as files in a folder. Only `net` has copies of ALARM."""

    def __init__(self, times: int, folder: Path) -> None:
        self.times, self.rows, self.folder = times, 10_000 * times, folder
        self.alarm = pgm.load("alarm")
        self.net = copies(self.alarm, times)
        self.findings = {n: seen for case in self.net.cases[::3] for n, seen in case.findings.items()}
        self.changed = edits.set_rows(self.net, FAULT, [0], [0.22, 0.78])
        self.side = round(12 * math.sqrt(times))
        self.grid, self.strip = pgm.lattice(self.side), pgm.lattice(6, 12 * times)
        folder.mkdir()
        for name in ("net", "changed", "grid", "strip"):
            pgm.save(getattr(self, name), folder / f"{name}.json")
        (folder / "findings.txt").write_text("\n".join(map("=".join, self.findings.items())))
        self.cases = pgm.sample(self.alarm, self.rows, seed=1)
        self.items = pl.DataFrame({"Estimate": np.arange(1000.0 * times) % 20, "Standard error": 10.0})
        tables = {
            "cases": self.cases,
            "gaps": pgm.sample(self.alarm, self.rows, seed=1, blank=0.2),
            "wide": pgm.sample(self.net, 10_000, seed=1),
            "rolls": pgm.sample(pgm.load("casino"), self.rows, seed=1, hide=["Die"]),
            "heights": pgm.sample(pgm.load("heights"), self.rows, seed=1, hide=["Sex"]),
            "items": self.items.with_columns(School=pl.row_index()),
        }
        for name, table in tables.items():
            write_table(table, folder / f"{name}.csv")
        write_table(self.cases.head(self.rows // 10), folder / "cases.xlsx")

    def posed(self, **options: object) -> tuple[object, dict[str, str]]:
        return pgm.compile(self.net, **options), self.findings


class Feature(NamedTuple):
    name: str
    call: Callable[[Inputs], object] | None
    command: str = ""


def _approximate(method: str) -> Feature:
    return Feature(
        f"Query by {method}",
        lambda s: pgm.compile(s.net, method=method, samples=10_000).query(s.findings),
        f"query {CASE} --method {method} --samples 10000",
    )


def _learn(method: str) -> Feature:
    command = f"learn cases.csv -o out.json --method {method}"
    return Feature(f"Learn by {method} (rows)", lambda s: pgm.learn("cases.csv", method=method), command)


def _convert(ending: str) -> Feature:
    def there_and_back(s: Inputs) -> None:
        pgm.save(s.net, f"out.{ending}", allow_loss=True)
        pgm.load(f"out.{ending}")

    return Feature(f"Save and open .{ending}", there_and_back)


def _sensitivity(s: Inputs) -> object:
    return pgm.sensitivity(*s.posed(), FAULT, PRESENT)


def _diff(s: Inputs) -> object:
    return compare(s.net, s.changed), changed_answers(pgm.compile(s.net), pgm.compile(s.changed))


def _plate(s: Inputs) -> object:
    return pgm.compile(pgm.bind(pgm.load("meta-analysis"), "Schools", "items.csv")).items("Effect")


CASE = "net.json --findings findings.txt"
FEATURES = [
    Feature("Help", None, "--help"),
    Feature("Query", lambda s: pgm.query(s.net, s.findings), f"query {CASE}"),
    *map(_approximate, ("weighting", "gibbs", "loopy")),
    Feature("Most probable", lambda s: pgm.most_probable(*s.posed(), k=5), f"query {CASE} --mpe --top 5"),
    Feature("Joint", lambda s: pgm.joint(*s.posed(), [FAULT, "CO"]), f"query {CASE} --joint {FAULT},CO"),
    Feature("Diagnose", lambda s: pgm.diagnose(*s.posed()), f"diagnose {CASE}"),
    Feature("Explain", lambda s: pgm.explain(*s.posed(), FAULT, PRESENT)),
    Feature("Conflict", lambda s: conflict(*s.posed())),
    Feature("Strength of arcs", lambda s: influence(pgm.compile(s.net))),
    Feature("Trails", lambda s: trails(s.net, FAULT, s.net.names[-1], s.findings, limit=8)),
    Feature("Sensitivity", lambda s: _sensitivity(s).tornado(Points(0.05), 10), f"sensitivity {CASE}"),
    Feature("Tune", lambda s: pgm.tune(_sensitivity(s), 0.7), f"sensitivity {CASE} --goal 70%"),
    Feature("Check", lambda s: pgm.run_checks(pgm.compile(s.net)), "check net.json"),
    Feature("Compare cases", lambda s: pgm.compare_cases(pgm.compile(s.net))),
    Feature("Diff", _diff, "diff net.json changed.json"),
    Feature("Cliques", lambda s: costly_arcs(s.net, junction_tree(s.net)), "cliques net.json"),
    Feature("Consultation report", lambda s: pgm.consultation_report(*s.posed()), f"report {CASE} -o a.html"),
    Feature("Model report", lambda s: pgm.model_report(s.net), "report net.json -o out.html"),
    Feature("Render", None, f"render {CASE} -o out.png"),
    Feature("Arrange (a quicker method at 10×)", lambda s: arrange(s.net)),
    Feature("Rename a node", lambda s: edits.rename_node(s.net, "BP", "Pressure")),
    _convert("json")._replace(command="convert net.json out.json"),
    *map(_convert, ("bif", "xml", "xdsl", "net", "dne", "uai")),
    Feature("Sample (rows)", lambda s: pgm.sample(s.alarm, s.rows), "sample alarm -n {rows} -o out.csv"),
    Feature("Sample with findings", lambda s: pgm.sample(s.net, 10_000, findings=s.findings)),
    Feature("Write CSV (rows)", lambda s: write_table(s.cases, "out.csv")),
    Feature("Write XLSX (rows)", lambda s: write_table(s.cases, "out.xlsx")),
    Feature("Read and match CSV (rows)", lambda s: match(s.alarm, Dataset.of("cases.csv"))),
    Feature("Read XLSX (1,000 rows)", lambda s: Dataset.of("cases.xlsx")),
    Feature("Fit", lambda s: pgm.fit(s.net, "wide.csv")),
    Feature("Fit (rows)", lambda s: pgm.fit(s.alarm, "cases.csv"), "fit alarm cases.csv -o out.json"),
    Feature("Fit by EM (rows)", lambda s: pgm.fit(s.alarm, "gaps.csv"), "fit alarm gaps.csv -o out.json"),
    Feature("Fit a mixture (rows)", lambda s: pgm.fit(pgm.load("heights"), "heights.csv")),
    Feature("Fit a sequence (rows)", lambda s: pgm.fit(pgm.load("casino"), "rolls.csv")),
    Feature("Intervals", lambda s: belief_intervals(pgm.fit(s.net, "wide.csv").network, s.findings)),
    Feature("Learn", lambda s: pgm.learn("wide.csv")),
    _learn("order"),
    *(_learn(method)._replace(command="") for method in ("hill-climbing", "pc", "chow-liu")),
    Feature("Review (rows)", lambda s: pgm.review(s.alarm, "cases.csv"), "review alarm cases.csv"),
    Feature("Bootstrap (rows)", lambda s: arc_confidence(s.alarm, observe(s.alarm, s.cases), resamples=3)),
    Feature(
        "Predict (rows)",
        lambda s: pgm.predict(s.alarm, "gaps.csv", [FAULT]),
        f"predict alarm gaps.csv -o out.csv --target {FAULT}",
    ),
    Feature(
        "Validate (rows)",
        lambda s: pgm.validate(s.alarm, "cases.csv", FAULT, folds=5),
        f"validate alarm cases.csv --target {FAULT} --folds 5",
    ),
    Feature(
        "Sequence (rows)",
        lambda s: pgm.sequence(pgm.load("casino"), "rolls.csv").path,
        "sequence casino rolls.csv",
    ),
    Feature("Unroll (100 steps)", lambda s: pgm.unroll(pgm.load("casino"), 100 * s.times)),
    Feature("Plate (1,000 items)", _plate, "query meta-analysis --rows items.csv"),
    Feature("Lattice (144 cells)", lambda s: pgm.lattice(s.side), "lattice {side} {side} -o out.json"),
    Feature("Query a lattice (144 cells; sampled at 10×)", lambda s: pgm.query(s.grid)),
    Feature("Partition (72 cells)", lambda s: pgm.compile(s.strip).log_partition(), "query strip.json"),
]


def cpu_time() -> float:
    """Of this process and its finished children."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def best(job: Callable[[], object], clock: Callable[[], float], runs: int) -> float:
    """In milliseconds. A job is repeated only until a second has gone on it."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 1:
        start = clock()
        job()
        times.append(clock() - start)
    return 1000 * min(times)


def run(command: str) -> None:
    done = subprocess.run([sys.executable, "-m", "pgmstudio", *shlex.split(command)], capture_output=True)
    if done.returncode:
        raise SystemExit(f"pgmstudio {command}: status {done.returncode}. {done.stderr.decode()}")


def row(feature: Feature, sizes: list[Inputs], clock: Callable[[], float], commands: bool) -> list[str]:
    library, line = [], []
    for inputs in sizes:
        with chdir(inputs.folder):
            if feature.call:
                if not library:
                    feature.call(inputs)
                library.append(best(partial(feature.call, inputs), clock, 5))
            if feature.command and commands:
                line.append(best(partial(run, feature.command.format(**vars(inputs))), clock, 1))
    growth = [*map(figure, library), f"{library[1] / library[0]:.1f}×"] if library else [""] * 3
    return [feature.name, *growth, *(map(figure, line) if line else [""] * 2)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the features whose names hold one of these")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, as on a busy machine")
    parser.add_argument("--library", action="store_true", help="leave out the command line")
    parser.add_argument("--shared", help="not needed: the inputs are made from the examples")
    given = parser.parse_args()
    chosen = [f for f in FEATURES if any(word.lower() in f.name.lower() for word in given.words or [""])]
    clock = cpu_time if given.cpu else time.perf_counter
    header = ["Feature", "Library, ms", "At 10×", "Growth", "Command, ms", "At 10×"]
    with tempfile.TemporaryDirectory() as folder:
        sizes = [Inputs(times, Path(folder, str(times))) for times in (1, 10)]
        print_table(header, (row(feature, sizes, clock, not given.library) for feature in chosen))
    print("\nThe model is what grows, unless the feature's name gives rows or another size in brackets.")


if __name__ == "__main__":
    main()
