"""What all commands have in common."""

import json
from pathlib import Path

import pytest

import pgmstudio as pgm
from pgmstudio.cli import main
from pgmstudio.cli.output import aligned, print_json
from pgmstudio.notation import Approximate


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pgm.sample(pgm.load("burglary"), 300, seed=1).write_csv("cases.csv")


@pytest.mark.parametrize(
    "line",
    [
        "diagnose burglary --json --target {}",
        "sensitivity burglary --json --target {}",
        "query burglary --json --joint {}",
        "predict burglary cases.csv -o out.csv --json --target {}",
        "validate burglary cases.csv --as-is --json --target {}",
        "sample burglary -o out.csv --seed 1 --hide {}",
    ],
)
def test_letter_case_is_forgiven_wherever_a_node_is_named(capsys, line):
    printed = [(main(line.format(name).split()), capsys.readouterr()) for name in ("Alarm", "aLARM")]
    assert printed[0] == printed[1] and printed[0][0] == 0


def test_a_continuous_target_of_validate_is_refused_by_name(capsys):
    net = pgm.load("heights")
    pgm.sample(net, 50, seed=1).write_csv("cases.csv")
    name = next(node.name for node in net if node.continuous)
    assert main(["validate", "heights", "cases.csv", "--target", name]) == 2
    assert "continuous" in capsys.readouterr().err


def test_fit_and_predict_number_impossible_rows_alike(capsys):
    asia = pgm.load("asia")
    [either] = (node for node in asia if node.distribution.logical)
    Path("cases.csv").write_text(",".join([*either.parents, either.name]) + "\nno,no,no\nyes,no,no\n")
    for line in (
        "fit asia cases.csv -o out.json",
        f"predict asia cases.csv -o out.csv --target {asia.names[0]}",
    ):
        assert main([*line.split(), "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["impossible_rows"] == [2]


def test_json_is_strict_and_ascii(capsys):
    print_json({"é😀\x9b": [float("-inf"), float("nan"), Approximate(0.1), 2**200]})
    out = capsys.readouterr().out
    assert out.isascii() and json.loads(out) == {"é😀\x9b": [None, None, 0.1, 2**200]}


def test_columns_allow_for_wide_letters():
    assert list(aligned([("病気", "1"), ("a", "100")], figures=True)) == ["病気    1", "a     100"]


@pytest.mark.parametrize(
    ("line", "subject"),
    [
        ("diagnose casino", "Diagnosis"),
        ("sensitivity casino", "Sensitivity analysis"),
        ("query casino --mpe", "Finding the most probable states"),
        ("query heights --joint Sex", "A joint table"),
    ],
)
def test_a_refusal_is_one_message_about_what_was_asked(capsys, line, subject):
    assert main(line.split()) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert message.startswith(f"pgmstudio: {subject} ")
