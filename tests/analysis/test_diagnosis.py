from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.consultation.diagnosis import advice, differential, rank_tests
from pgmstudio.analysis.roles import guess_roles, roles_of
from pgmstudio.model import Advice, Network, Role, edits
from pgmstudio.model.findings import Do
from tests.networks import joint, networks

CASE = {"BP": "Low", "CVP": "Low", "HRBP": "High"}
ALARM = pgm.load("alarm")


def bits(pair):
    """Mutual information as H(A) + H(B) − H(A, B)."""
    first, second, both = (-(p[p > 0] * np.log2(p[p > 0])).sum() for p in (pair.sum(1), pair.sum(0), pair))
    return first + second - both


def test_a_decision_is_never_guessed_to_be_a_diagnosis():
    net = edits.add_node(Network(), "Treat", decision=True)
    net = edits.add_node(edits.add_node(net, "Infection"), "Fever")
    net = edits.add_arc(edits.add_arc(net, "Treat", "Fever"), "Infection", "Fever")
    assert list(roles_of(net).faults) == ["Infection"]


@st.composite
def consultations(draw):
    """A network with one to four diagnoses, findings of all kinds, and the joint table given them."""
    net = draw(networks(min_size=5, max_size=7, max_states=4, zeros=0.15))
    count = draw(st.integers(1, 4))
    net = net.with_nodes(
        replace(node, role=Role.DIAGNOSIS, faults=node.states[1:])
        if index < count
        else replace(node, role=Role.FINDING)
        for index, node in enumerate(net)
    )
    findings, cut = {}, net
    for name in draw(st.sets(st.sampled_from(net.names), max_size=3)):
        weights = {state: 1 / (index + 1) for index, state in enumerate(net[name].states)}
        findings[name] = draw(st.sampled_from(["s0", pgm.RuledOut("s1"), weights, Do("s1")]))
        if findings[name] == Do("s1"):
            cut = cut.with_nodes(
                [replace(net[name], parents=(), distribution=pgm.Table(np.eye(len(weights))[1]))]
            )
    table = joint(cut, findings)
    assume(table.sum() > 0)
    return net, findings, table / table.sum()


def margin(net, table, *names):
    return np.einsum(table, list(range(len(net))), [net.names.index(name) for name in names])


@given(consultations())
def test_differential_and_tests_for_the_leading_diagnoses_match_enumeration(case):
    net, findings, table = case
    result = pgm.diagnose(pgm.compile(net), findings, leading=3)
    for line in result.diagnoses:
        counted = np.isin(net[line.node].states, line.states)
        assert line.probability == pytest.approx(margin(net, table, line.node)[counted].sum())
        assert line.prior == pytest.approx(margin(net, joint(net), line.node)[counted].sum())
    chances = [line.probability for line in result.diagnoses]
    assert chances == sorted(chances, reverse=True)
    ranked = dict.fromkeys(line.node for line in result.diagnoses)
    leading = [name for name in ranked if np.count_nonzero(margin(net, table, name)) > 1][:3]
    assert list(result.targets) == leading
    expected = {
        node.name: sum(bits(margin(net, table, name, node.name)) for name in leading)
        for node in net
        if leading and node.role is Role.FINDING and not isinstance(findings.get(node.name), str | Do)
    }
    assert {test.node: test.bits for test in result.tests} == pytest.approx(expected, abs=1e-9)


@given(consultations())
def test_tests_for_one_line_match_enumeration(case):
    net, findings, table = case
    engine = pgm.compile(net)
    line = differential(engine, findings)[-1]
    holds = np.isin(net[line.node].states, line.states)
    for test in rank_tests(engine, findings, [line]):
        pair = margin(net, table, line.node, test.node)
        assert test.bits == pytest.approx(bits(np.array([pair[holds].sum(0), pair[~holds].sum(0)])), abs=1e-9)


def test_alarm():
    result = pgm.diagnose(pgm.compile(ALARM), CASE)
    assert [line.label for line in result.diagnoses[:3]] == [
        "Hypovolemia",
        "Insufficient anesthesia",
        "Intubation (faulty)",
    ]
    assert result.diagnoses[0].probability == pytest.approx(0.8244, abs=5e-5)
    assert (result.tests[0].node, round(result.tests[0].bits, 3)) == ("CO", 0.397)
    assert (len(result.diagnoses), len(result.tests), result.guessed, result.advice) == (8, 13, False, ())


def test_one_propagation_for_each_state_of_the_target(monkeypatch):
    engine, asked = pgm.compile(ALARM), []
    query = engine.exact_query
    monkeypatch.setattr(engine, "exact_query", lambda findings: asked.append(findings) or query(findings))
    rank_tests(engine, CASE, "Intubation")
    assert [each.get("Intubation") for each in asked] == [None, *ALARM["Intubation"].states]


def test_per_cost_puts_free_tests_first_and_unpriced_ones_last():
    net = ALARM.with_nodes([replace(ALARM["CO"], cost=None), replace(ALARM["SaO2"], cost=0)])
    first, *priced, last = rank_tests(pgm.compile(net), CASE, "Hypovolemia", per_cost=True)
    assert (first.node, last.node) == ("SaO2", "CO")
    worth = [test.bits / test.cost for test in priced]
    assert worth == sorted(worth, reverse=True)


def test_advice_appears_past_its_threshold():
    (due,) = advice(pgm.compile(ALARM), {"Press": "High", "SaO2": "Low", "MinVol": "Zero"})
    assert (due.node, round(due.probability, 4)) == ("KinkedTube", 0.8838)


@pytest.mark.parametrize("sample", ["alarm", "asia", "burglary", "car-starts", "flu"])
def test_samples_need_no_guess(sample):
    net = pgm.load(sample)
    assert guess_roles(net) is net


def test_guess_for_the_chest_clinic():
    asia = pgm.load("asia")
    bare = asia.with_nodes(replace(node, role=None, faults=()) for node in asia)
    assert roles_of(bare) == replace(roles_of(asia), guessed=True)
    assert guess_roles(bare) == asia


@given(networks(min_size=0, min_states=1))
def test_an_accepted_guess_is_the_guess_that_was_shown(net):
    assert roles_of(guess_roles(net)) == replace(roles_of(net), guessed=False)


def test_pathfinder_ranks_the_states_of_its_one_diagnosis(shared):
    net = pgm.load(shared / "networks" / "pathfinder.bif.gz")
    lines = differential(pgm.compile(net))
    assert {line.node for line in lines} == {"Fault"}
    assert len(lines) > 60
    assert all(line.states == (line.label,) for line in lines)


def advised():
    return edits.update_node(ALARM, "Intubation", advice={"Esophageal": Advice(0.25, 'a "b"; <c> & d')})


def test_faults_and_advice_follow_edits_of_states():
    def after(edit, *arguments):
        node = edit(advised(), "Intubation", *arguments)["Intubation"]
        return node.faults, list(node.advice)

    priors = pgm.query(ALARM).vector
    assert after(edits.rename_state, "Esophageal", "E") == (("E", "OneSided"), ["E"])
    assert after(edits.remove_state, "Esophageal") == (("OneSided",), [])
    assert after(edits.merge_state, "Esophageal", "OneSided", priors) == (("OneSided",), ["OneSided"])
    assert after(edits.merge_state, "Esophageal", "Normal", priors) == (("OneSided",), [])


def test_faults_and_advice_follow_cut_points():
    net = edits.set_cuts(edits.add_node(Network(), "T"), "T", [38])
    net = edits.update_node(net, "T", faults=("38 and over",), advice={"38 and over": Advice(0.5, "Rest")})
    moved, split = (edits.set_cuts(net, "T", cuts)["T"] for cuts in ([39], [38, 40]))
    assert moved.faults == tuple(moved.advice) == ("39 and over",)
    assert split.faults == tuple(split.advice) == ("38 to under 40", "40 and over")


@pytest.mark.parametrize("extension", ["json", "bif", "xml"])
def test_faults_costs_and_advice_survive_files(extension, tmp_path):
    net = edits.rename_state(advised(), "Intubation", "Esophageal", "in the gullet, é")
    pgm.save(net, path := tmp_path / f"model.{extension}")
    assert [(n.faults, n.cost, n.advice) for n in pgm.load(path)] == [
        (n.faults, n.cost, n.advice) for n in net
    ]


@pytest.mark.parametrize("details", [{"faults": ("Nope",)}, {"cost": -1}, {"cost": float("nan")}])
def test_bad_details_are_refused(details):
    with pytest.raises(pgm.StudioError, match="“CO”"):
        edits.update_node(ALARM, "CO", **details)
