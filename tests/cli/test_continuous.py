"""Every command and analysis either answers for continuous nodes or says why it cannot."""

import json

import pytest

import pgmstudio as pgm
from pgmstudio.analysis.consultation.conflict import conflict
from pgmstudio.analysis.consultation.diagnosis import differential, rank_tests
from pgmstudio.analysis.consultation.zeros import zero_cells
from pgmstudio.analysis.gates import nearest_gate
from pgmstudio.analysis.sensitivity.influence import influence
from pgmstudio.cli import main
from pgmstudio.cli.app import COMMANDS
from pgmstudio.learning.parameters.curve import learning_curve
from pgmstudio.learning.parameters.intervals import belief_intervals
from pgmstudio.model import Check, Expect, Role, edits
from pgmstudio.model.fields import to_factor_graph
from tests.continuous import clinic

NET = clinic(switches=False)
REFUSED = [
    "query m.json --mpe",
    "query m.json --map Smoker",
    "query m.json --joint Smoker,Diet",
    "sensitivity m.json --target Smoker=Yes",
    "cliques m.json",
    "review m.json cases.csv",
    "predict m.json cases.csv -o out.csv",
    "validate m.json cases.csv --target Smoker",
    "diff m.json m.json",
    "convert m.json out.bif",
    "report m.json -o out.html",
    "report m.json -e Age=60 -o out.html",
]
#: These answer, or take no such model, and have tests of their own.
OTHERS = {"check", "diagnose", "sample", "fit", "render", "learn", "lattice", "sequence", "unroll"}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pgm.save(NET, "m.json")
    (tmp_path / "cases.csv").write_text("Smoker,Age\n" + "Yes,50.5\nNo,61\n" * 10)
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_query_takes_numbers_and_gives_a_mean_and_a_standard_deviation(run):
    status, out, _ = run("query m.json -e age=60,0years -e Smoker=Yes -e Diet=Poor --json")
    beliefs = json.loads(out)["posteriors"]
    assert (status, beliefs["Age"]) == (0, pytest.approx({"mean": 60, "sd": 0}))
    assert beliefs["BP"] == pytest.approx({"mean": 105 + 30 + 7, "sd": (144 + 0.64) ** 0.5})
    out = run("query m.json -e Age=60 --do Weight=80 -e Smoker=Yes -e Diet=Poor")[1]
    assert "(finding: forced to 80)" in out and "(a density)" in out
    assert "mean 143 mmHg, standard deviation 12 mmHg" in out


def test_diagnose_ranks_the_diagnoses_but_no_tests(run):
    net = edits.update_node(NET, "Smoker", role=Role.DIAGNOSIS)
    pgm.save(net, "m.json")
    status, out, _ = run("diagnose m.json -e BP=150 --json")
    answer, beliefs = json.loads(out), pgm.compile(net).query({"BP": 150.0})
    assert (status, answer["tests"], answer["exact"]) == (0, [], True)
    first = answer["diagnoses"][0]
    assert first["probability"] == pytest.approx(beliefs[first["node"]][first["state"]])
    assert "continuous nodes" in run("diagnose m.json -e BP=150")[1]


def test_a_findings_file_gives_what_the_saved_case_does(run, tmp_path):
    (tmp_path / "ann.json").write_text('{"Age": 62, "Smoker": "No", "Weight": {"do": 60}}')
    status, out, _ = run("query m.json --findings ann.json --json")
    assert (status, out) == (0, run("query m.json --case Ann --json")[1])


@pytest.mark.parametrize("finding", ["Age=old", "Age!=3", "Age~1:2", "Age=nan", "Age=1e200", "Age="])
def test_a_finding_that_is_no_number_is_refused(run, finding):
    status, out, err = run(f"query m.json -e {finding}")
    assert (status, out) == (2, "") and "“Age” is continuous" in err


@pytest.mark.parametrize("line", REFUSED)
def test_a_command_that_does_not_apply_says_so(run, line):
    status, out, err = run(line)
    assert (status, out) == (2, "") and "“Age” is continuous" in err


def test_no_command_is_forgotten():
    assert COMMANDS.keys() <= {line.split()[0] for line in REFUSED} | OTHERS


@pytest.mark.parametrize(
    "analyse",
    [
        lambda engine: pgm.explain(engine, {"Age": 60}, "Smoker", "Yes"),
        lambda engine: conflict(engine, {"Age": 60}),
        lambda engine: rank_tests(engine, {}, "Smoker"),
        lambda engine: zero_cells(engine, {}),
        influence,
        lambda engine: learning_curve(engine.network),
        lambda engine: belief_intervals(engine.network),
        lambda engine: nearest_gate(engine.network, "BP"),
        lambda engine: to_factor_graph(engine.network),
        lambda engine: pgm.learn(pgm.sample(pgm.load("asia"), 9), network=engine.network),
    ],
)
def test_an_analysis_that_does_not_apply_says_so(analyse):
    with pytest.raises(pgm.StudioError, match="is continuous"):
        analyse(pgm.compile(NET))


def test_checks_cases_and_the_differential_read_measurements():
    net = edits.update_node(NET, "Smoker", role=Role.DIAGNOSIS, faults=("Yes",))
    net = edits.add_case(net, "Light", {"Weight": 70})
    density = 0.2 / 8, 0.8 / 9 * 2.718281828459045 ** (-32 / 81)
    chance = density[0] / sum(density)
    net = edits.add_check(net, Check(Expect.RANGE, "Smoker", ("Yes",), "Light", chance - 1e-9, chance + 1e-9))
    net = edits.add_check(net, Check(Expect.INDEPENDENT, nodes=("Age", "Diet"), given=("BP",)))
    engine = pgm.compile(net)
    assert [(each.passed, each.result[:5]) for each in pgm.run_checks(engine)] == [
        (True, "It is"),
        (False, "This "),
    ]
    assert differential(engine, {"Weight": 70})[0].probability == pytest.approx(chance)
    assert pgm.compare_cases(engine).probabilities("Smoker", "Yes") == pytest.approx((0, chance))


def test_rows_for_a_plate_say_what_was_read_as_missing(tmp_path, capsys):
    rows = "".join(f"{value},10,S{value}\n" for value in [*range(10), 999])
    (path := tmp_path / "rows.csv").write_text(f"Estimate,Standard error,School\n{rows}")
    assert main(["query", "meta-analysis", "--rows", str(path), "--json"]) == 0
    assert "999 is read as missing" in capsys.readouterr().err
