import json
import math
import os
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pgmstudio.cli import main, query
from pgmstudio.formats import load, save
from pgmstudio.graph.layout import drawn
from pgmstudio.model import Table
from tests.formats.models import rain


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(rain(), "garden.json")
    return tmp_path


@pytest.fixture
def run(capsys):
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_query_as_json(run):
    status, out, _ = run("query garden.json -e wet=YES --method junction-tree --json")
    assert status == 0
    assert json.loads(out) == {
        "posteriors": {"Rain": pytest.approx({"yes": 27 / 41, "no": 14 / 41}), "Wet": {"yes": 1, "no": 0}},
        "log_evidence": pytest.approx(math.log(0.41)),
        "method": "junction-tree",
        "exact": True,
    }


@pytest.mark.parametrize(
    ("findings", "name", "state", "expected"),
    [
        ("", "VentLung", "Normal", 0.7941),
        ("-e BP=Low -e CVP=Low -e HRBP=High", "Hypovolemia", "True", 0.8244),
        ("-e BP=Low -e CVP=High -e HRBP=High", "LVFailure", "True", 0.4622),
        ("-e Press=High -e SaO2=Low -e MinVol=Zero", "KinkedTube", "True", 0.8838),
    ],
)
def test_alarm(run, findings, name, state, expected):
    _, out, _ = run(f"query alarm {findings} --json")
    assert json.loads(out)["posteriors"][name][state] == pytest.approx(expected, abs=5e-5)


def test_bars_keep_text_as_text_and_never_round_to_certainty(run):
    rare = replace(rain()["Rain"], title="[/b]:smile:\x1b[2J", distribution=Table([1e-9, 1 - 1e-9]))
    save(rain().with_nodes([rare]), "garden.json")
    assert run("query garden.json -e Wet!=no")[1].splitlines() == [
        r"Rain  [/b]:smile:\x1b[2J",
        "  yes   <0.1%",
        "  no   >99.9% " + "█" * 24,
        "Wet  Wet grass  (finding: not no)",
        "  yes    100% " + "█" * 24,
        "  no       0%",
        "",
        "Probability of the findings: 0.2",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("quer garden.json", "Did you mean “query”"),
        ("covert", "Did you mean “convert”"),
        ("zzz garden.json", "The commands are query"),
        ("garden.jsn", "Did you mean “garden.json”"),
        ("query alram", "Did you mean “alarm”"),
        ("query garden.json -e [/b]=yes", "no node named “[/b]”"),
        ("query garden.json -e Wet!=yes -e Wet!=no", "Wet"),
        ("query garden.json --findings none.txt", "none.txt: There is no such file"),
        ("convert garden.json out.txt", "out.txt"),
    ],
)
def test_bad_input_exits_2_with_one_message(run, line, message):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("line", ["query", "query garden.json --method guess", "--jsn"])
def test_bad_usage_exits_2(run, line):
    assert run(line)[:2] == (2, "")


def test_version(run):
    assert run("--version")[1].startswith("pgmstudio 0.")


def test_convert(run):
    assert run("convert garden.json out.xml.gz") == (0, "", "")
    assert load("out.xml.gz") == rain()


def test_render_passes_on_the_findings_and_theme(run, monkeypatch):
    calls = []
    export = SimpleNamespace(
        render=lambda net, findings, path, dark: calls.append((net, findings, str(path), dark))
    )
    monkeypatch.setitem(sys.modules, "pgmstudio.ui.export", export)
    assert run("render garden.json -o a.svg -e Wet=yes --dark")[0] == 0
    assert calls == [(drawn(rain(), False), {"Wet": "yes"}, "a.svg", True)]


@pytest.mark.parametrize("model", [None, "garden.json", "alarm"])
def test_no_command_opens_the_window(run, monkeypatch, model):
    opened = []
    launcher = SimpleNamespace(launch=lambda model: opened.append(model) or 0)
    monkeypatch.setitem(sys.modules, "pgmstudio.ui.launcher", launcher)
    assert (run(model or "")[0], opened) == (0, [model])


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (MemoryError, 2), (KeyError, 70)])
def test_nothing_prints_a_traceback(run, monkeypatch, error, status):
    def fail(model):
        raise error

    monkeypatch.setattr(query, "load", fail)
    ended, _, err = run("query garden.json")
    assert (ended, "Traceback" in err) == (status, False)


@pytest.mark.parametrize("line", ["--version", "--help", "query garden.json"])
def test_a_closed_pipe_is_quiet(line):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "pgmstudio", *line.split()]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")
