"""Networks that mix every kind of node, under every kind of finding, held against enumeration."""

import math
from dataclasses import replace

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.analysis.sensitivity.entries import Points
from pgmstudio.model import edits
from pgmstudio.model.checks import Check
from tests.kinds import with_kind
from tests.networks import joint, random_network

SEEDS = range(12)


def mixed_network(seed):
    rng = np.random.default_rng(seed)
    net = random_network(seed, size=7, min_states=1 if seed % 3 == 0 else 2, zeros=0.2)
    for node in net.nodes:
        kind = rng.choice([None, None, pgm.Gate, pgm.Gate, pgm.Logit, pgm.Formula, "decision"])
        if kind == "decision":
            net = edits.update_node(net, node.name, decision=True)
        elif kind:
            net = with_kind(net, node.name, kind, seed)
    ranges = tuple((10 * index, 10 * index + 10) for index in range(len(net["n0"].states)))
    return pgm.Network([replace(node, intervals=ranges) if node.name == "n0" else node for node in net])


def mixed_findings(net, seed):
    rng, findings = np.random.default_rng(seed + 1), {}
    for node in net:
        index = int(rng.integers(len(node.states)))
        state, weights = node.states[index], dict(zip(node.states, rng.random(3).tolist(), strict=False))
        ruled_out = pgm.RuledOut(state) if len(node.states) > 1 else state
        choices = [10 * index + 5 if node.intervals else state, ruled_out, weights, pgm.Do(state)]
        if (choice := rng.integers(9)) < len(choices):
            findings[node.name] = choices[choice]
    return findings


def enumerated(net, findings, *names):
    table = joint(net, findings)
    return np.einsum(table, range(len(net)), [net.names.index(name) for name in names]) / table.sum()


@pytest.fixture(params=["whole", "pruned"])
def compiled(request, monkeypatch):
    if request.param == "pruned":
        monkeypatch.setattr("pgmstudio.inference.engine._search", lambda *_: None)
    return pgm.compile


@pytest.mark.parametrize("seed", SEEDS)
def test_every_question_matches_enumeration(seed, compiled):
    net = mixed_network(seed)
    engine, findings = compiled(net), mixed_findings(net, seed)
    table = joint(net, findings)
    if not table.any():
        for ask in (pgm.diagnose, pgm.most_probable, lambda e, f: e.query(f)):
            with pytest.raises(pgm.ImpossibleFindings):
                ask(engine, findings)
        return
    beliefs = engine.query(findings)
    assert beliefs.log_evidence == pytest.approx(math.log(table.sum()), abs=1e-9)
    for name in net.names:
        assert list(beliefs[name].values()) == pytest.approx(enumerated(net, findings, name), abs=1e-9)
    some = net.names[:3]
    assert np.allclose(pgm.joint(engine, findings, some).probabilities, enumerated(net, findings, *some))
    for names in (None, some):
        cells = enumerated(net, findings, *(names or net.names))
        ranking = [each.probability for each in pgm.most_probable(engine, findings, 3, names)]
        assert ranking == pytest.approx(np.sort(cells[cells > 0])[::-1][:3])
    drawn = pgm.sample(net, 4000, seed=seed, findings=findings)
    for node in net:
        shares = [(drawn[node.name] == state).mean() for state in node.states]
        assert shares == pytest.approx(enumerated(net, findings, node.name), abs=0.04)
        if node.name not in findings and len(node.states) > 1 and not node.decision:
            check_analyses(engine, findings, node.name)


def check_analyses(engine, findings, name):
    net = engine.network
    now = enumerated(net, findings, name)[0]
    for test in pgm.diagnose(engine, findings, name).tests:
        own = test.node == name
        pair = np.diag(enumerated(net, findings, name)) if own else enumerated(net, findings, name, test.node)
        apart = np.outer(pair.sum(1), pair.sum(0))[pair > 0]
        assert test.bits == pytest.approx(pair[pair > 0] @ np.log2(pair[pair > 0] / apart), abs=1e-8)
    why = pgm.explain(engine, findings, name, ["s0"])
    assert why.prior + sum(step.change for step in why.steps) == pytest.approx(now)
    for step in why.steps:
        if step.without is not None:
            others = {key: finding for key, finding in findings.items() if key != step.node}
            assert step.without == pytest.approx(enumerated(net, others, name)[0])
    found = pgm.sensitivity(engine, findings, name, "s0")
    assert all(swing.low - 1e-9 <= now <= swing.high + 1e-9 for swing in found.tornado(Points(0.05), 5))
    goal = 0.9 * now + 0.04
    for change in pgm.tune(found, goal, protected=True).changes:
        assert enumerated(change.applied(net), findings, name)[0] == pytest.approx(goal, abs=1e-8)


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_predictions_match_enumeration(seed, compiled):
    net = mixed_network(seed)
    cases = pgm.sample(net, 12, seed=seed, blank=0.3)
    predicted = pgm.predict(net, cases, ["n3"]).frame["P(n3=s0)"]
    for row, chance in zip(cases.iter_rows(named=True), predicted, strict=True):
        seen = {name: state for name, state in row.items() if state and name != "n3"}
        assert chance == pytest.approx(enumerated(net, seen, "n3")[0])


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_two_batches_through_a_file_fit_tables_as_one_does(seed, tmp_path):
    net = mixed_network(seed)
    cases = pgm.sample(net, 400, seed=seed)
    pgm.save(pgm.fit(net, cases[:150]).network, tmp_path / "first.json")
    twice = pgm.fit(pgm.load(tmp_path / "first.json"), cases[150:].select(cases.columns[::-1])).network
    for node in pgm.fit(net, cases).network:
        if isinstance(node.distribution, pgm.Table):
            assert np.allclose(twice[node.name].distribution.probabilities, node.distribution.probabilities)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_em_with_a_hidden_parent_of_a_gate_climbs_and_reports_its_true_likelihood(seed):
    net = mixed_network(seed)
    child = max(net, key=lambda node: (not node.decision, len(node.states) > 1, len(node.parents)))
    net = with_kind(net, child.name, pgm.Gate, seed)
    cases = pgm.sample(net, 120, seed=seed, hide=child.parents[:1], blank=0.1)
    result = pgm.fit(net, cases, restarts=1, max_iterations=15)
    assert result.trace[-1] > result.trace[0]
    assert np.diff(result.trace).min() > -1e-7
    rows = ({name: state for name, state in row.items() if state} for row in cases.iter_rows(named=True))
    assert result.log_likelihood == pytest.approx(sum(math.log(joint(result.network, r).sum()) for r in rows))


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_the_order_of_parents_changes_no_fit(seed):
    net = turned = mixed_network(seed)
    for node in net:
        turned = edits.reorder_parents(turned, node.name, node.parents[::-1])
    cases = pgm.sample(net, 200, seed=seed, blank=0.1)
    one, other = (joint(pgm.fit(each, cases).network) for each in (net, turned))
    assert np.allclose(one, other, atol=1e-4)


@pytest.mark.parametrize("seed", [1, 2, 4, 5])
def test_checks_and_validation_match_enumeration(seed, compiled):
    net = mixed_network(seed)
    findings = {name: each for name, each in mixed_findings(net, seed).items() if isinstance(each, pgm.Do)}
    net = replace(edits.add_case(net, "Forced", findings), checks=(Check("range", "n5", ("s0",), "Forced"),))
    assert pgm.run_checks(compiled(net))[0].probability == pytest.approx(enumerated(net, findings, "n5")[0])
    cases, losses = pgm.sample(net, 30, seed=seed), []
    for row in cases.iter_rows(named=True):
        actual = net["n5"].index(row.pop("n5"))
        losses.append(-math.log(enumerated(net, row, "n5")[actual]))
    assert pgm.validate(net, cases, "n5", as_is=True).scores.log_loss == pytest.approx(np.mean(losses))


def test_a_decision_has_no_numbers_to_rank_or_tune():
    net = edits.update_node(pgm.load("asia"), "smoke", decision=True)
    found = pgm.sensitivity(pgm.compile(net), {}, "lung", "yes")
    assert {swing.entry.node for swing in found.tornado()} == {"lung"}
    assert {change.entry.node for change in pgm.tune(found, 0.06, protected=True).changes} == {"lung"}
