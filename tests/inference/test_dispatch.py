"""Exact whenever that is possible, and marked whenever it is not."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.cli import main
from pgmstudio.errors import TooLarge
from pgmstudio.inference.oversize.tangles import tangled
from pgmstudio.model import Check, Expect
from pgmstudio.notation import Approximate, approximate, percent
from tests.inference.builders import binary, chain, dense

SEEN = {"e1_0": "yes"}


@pytest.fixture
def cramped():
    """No tree fits in its memory."""
    return pgm.compile(dense(4), memory=1)


@given(st.floats(0, 1))
def test_an_estimate_never_prints_bare(probability):
    text = percent(Approximate(probability))
    assert text[0] == "≈" and abs(float(text[1:]) - 100 * probability) <= 0.5


def test_what_cannot_be_exact_is_approximate_and_says_so(cramped):
    beliefs, truth = cramped.query(SEEN), pgm.query(dense(4), SEEN)
    assert truth.exact and not beliefs.exact and beliefs.converged
    for name in truth:
        assert np.all(abs(beliefs.vector(name) - truth.vector(name)) <= 2 * beliefs.errors(name) + 1e-12)
        assert approximate(beliefs[name].values()) == (name not in SEEN)


def test_the_junction_tree_refuses(cramped):
    with pytest.raises(TooLarge):
        cramped.using("junction-tree").query(SEEN)


@pytest.mark.parametrize("method", ["weighting", "gibbs"])
def test_the_seed_and_the_budget_fix_the_numbers(method):
    one, same, other = (
        pgm.compile(dense(4), method=method, seed=seed, samples=5000).query(SEEN) for seed in (1, 1, 2)
    )
    assert one == same != other and one.samples >= 5000


@pytest.mark.parametrize("method", ["cutset", "weighting", "gibbs", "loopy"])
def test_every_method_cuts_interventions_and_names_a_clash(method):
    net = pgm.load("asia")
    engine, forced = pgm.compile(net, method=method), {"lung": pgm.Do("yes")}
    assert engine.query(forced)["smoke"]["yes"] == pytest.approx(0.5, abs=0.02)
    with pytest.raises(pgm.ImpossibleFindings) as refusal:
        engine.query({"smoke": "yes", "lung": "yes", "either": "no"})
    assert set(refusal.value.clash) == {"lung", "either"}


def test_a_check_is_never_judged_on_noise(cramped):
    net = replace(dense(4), checks=(Check(Expect.RANGE, "c0", ("yes",), low=0.1, high=0.3),))
    (outcome,) = pgm.run_checks(cramped.for_network(net))
    assert not outcome.passed and outcome.probability is None and "exact" in outcome.result
    assert pgm.run_checks(pgm.compile(net, method="gibbs"))[0].probability == pytest.approx(0.2, abs=1e-12)


def test_diagnosis_and_its_report_are_marked_and_reasons_refused(cramped):
    result = pgm.diagnose(cramped, SEEN)
    assert result.diagnoses and not result.exact and not result.tests
    assert all(isinstance(line.probability, Approximate) for line in result.diagnoses)
    page = pgm.consultation_report(cramped, SEEN)
    assert "The probabilities are approximate" in page and "≈" in page and "Next tests" not in page
    with pytest.raises(TooLarge):
        pgm.explain(cramped, SEEN, "c0", ("yes",))


def test_the_command_line_marks_text_and_json(capsys):
    command = ["query", "asia", "-e", "smoke=yes", "--method", "weighting", "--samples", "2000"]
    assert main([*command, "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["exact"], answer["method"]) == (False, "weighting")
    assert abs(answer["posteriors"]["lung"]["yes"] - 0.1) < 2 * answer["errors"]["lung"]["yes"]
    assert main(command) == 0
    assert capsys.readouterr().out.count("≈") >= 14
    assert main(["query", "asia", "--method", "gibs"]) == 2
    assert "Did you mean “gibbs”" in capsys.readouterr().err


def grid(rows, columns):
    cells = {(row, column): f"v{row}_{column}" for row in range(rows) for column in range(columns)}
    pairs = [
        (name, cells[near])
        for (row, column), name in cells.items()
        for near in ((row + 1, column), (row, column + 1))
        if near in cells
    ]
    weights = np.array([[1.3, 1], [1, 1.3]])
    return pgm.markov_field(dict.fromkeys(cells.values(), ("up", "down")), [(p, weights) for p in pairs])


def test_only_a_hopeless_model_is_spared_the_search_and_findings_can_rescue_it():
    assert not tangled(grid(20, 110))
    engine = pgm.compile(grid(64, 64))
    assert tangled(engine.network) and next(engine.refine()).method == "gibbs"
    walls = {f"v{row}_{column}": "up" for row in range(0, 64, 4) for column in range(64)}
    assert engine.query(walls).exact


def test_findings_that_weighting_misses_go_to_gibbs_and_are_not_called_impossible():
    net = chain(40, [[0.001, 0.999], [0.001, 0.999]])
    copies = [binary(f"seen{index}", [f"c{index}"], [[1, 0], [0, 1]]) for index in range(40)]
    engine = pgm.compile(pgm.Network((*net, *copies)), memory=1, samples=2000)
    beliefs = engine.query({node.name: "yes" for node in copies})
    assert beliefs.method == "gibbs" and beliefs["c7"]["yes"] == 1


def test_time_ends_a_run_unless_a_number_of_samples_was_asked_for(monkeypatch):
    monkeypatch.setattr("pgmstudio.inference.methods.MOST_SECONDS", -1)
    engine = pgm.compile(pgm.load("asia"))
    hurried, whole = (engine.using("weighting", samples=count).query() for count in (None, 50_000))
    assert "stopped after" in hurried.remark and hurried.largest_error > 0.005
    assert "stopped" not in whole.remark and whole.samples >= 50_000


@pytest.mark.parametrize(("rows", "loops"), [(1, False), (2, True)])
def test_loopy_propagation_warns_of_loops_only_where_there_are_any(rows, loops):
    net, findings = pgm.lattice(rows, 4, field=0.3), {"r1c1": "down"}
    beliefs = pgm.compile(net, method="loopy").query(findings)
    assert ("unknown size" in beliefs.remark) == loops
    assert (beliefs["r1c4"] == pytest.approx(pgm.query(net, findings)["r1c4"])) != loops
