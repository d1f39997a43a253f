import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.sensitivity.entries import Odds, Points
from pgmstudio.analysis.sensitivity.leaning import leaned_on, placeholder_warning
from pgmstudio.errors import ModelError
from pgmstudio.inference.trees import propagation
from pgmstudio.model import Do, Network, Node, RuledOut, Table, edits
from tests.networks import joint, networks

YES_NO = ("Yes", "No")


def binary(name, parents, *chances, **details):
    table = np.array([[p, 1 - p] for p in chances]).reshape((2,) * (len(parents) + 1))
    return Node(name, YES_NO, parents, Table(table), **details)


def screening(**details):
    return Network((binary("Ill", (), 0.01, **details), binary("Test", ("Ill",), 0.9, 0.05, **details)))


def studied(net, findings, name, state="Yes"):
    return pgm.sensitivity(pgm.compile(net), findings, name, state)


def enumerated(net, findings, name, states):
    """NaN if the findings are impossible."""
    parts = np.einsum(joint(net, findings), range(len(net)), [net.names.index(name)])
    return sum(parts[net[name].index(state)] for state in states) / parts.sum() if parts.any() else math.nan


def varied(row, column, value):
    others = np.delete(row, column)
    others = others / others.sum() if others.any() else np.full(len(others), 1 / len(others))
    return np.insert(others * (1 - value), column, value)


def with_entry(net, name, row, column, value):
    return edits.set_rows(net, name, [row], [varied(net[name].distribution.rows[row], column, value)])


@st.composite
def questions(draw, nets=None):
    net = draw(networks(2, 5, max_parents=2, zeros=0.35) if nets is None else nets)
    findings = {}
    for node in draw(st.lists(st.sampled_from(net.nodes), max_size=3)):
        state = draw(st.sampled_from(node.states))
        soft = {each: draw(st.sampled_from([0, 0.2, 1, 3])) for each in node.states}
        findings[node.name] = draw(st.sampled_from([state, state, RuledOut(state), Do(state), soft]))
    assume(joint(net, findings).any())
    node = draw(st.sampled_from(net.nodes))
    return net, findings, node.name, node.states[: draw(st.integers(1, len(node.states) - 1))]


@given(questions())
def test_derivatives_match_finite_differences(question):
    net, findings, name, states = question
    found, step = studied(*question), 1e-8
    assert found.probability == pytest.approx(now := enumerated(*question), abs=1e-12)
    for node in net:
        for (row, column), derivative in np.ndenumerate(found.derivatives(node.name)):
            value = node.distribution.rows[row, column]
            move = step if value < 0.5 else -step
            after = enumerated(with_entry(net, node.name, row, column, value + move), findings, name, states)
            assert derivative == pytest.approx((after - now) / move, rel=1e-3, abs=1e-6)


@given(questions(), st.sampled_from([Odds(3), Points(0.1), Points(1)]))
def test_ranges_match_enumeration(question, variation):
    net, *asked = question
    swings = studied(*question).tornado(variation)
    for swing in swings:
        for value, answer in ((swing.lowered, swing.if_lowered), (swing.raised, swing.if_raised)):
            changed = with_entry(net, swing.entry.node, swing.entry.row, swing.entry.column, value)
            assert answer == pytest.approx(enumerated(changed, *asked), abs=1e-10)
    assert (np.diff([swing.high - swing.low for swing in swings]) <= 0).all()


@given(questions(), st.floats(0.001, 0.999), st.booleans())
def test_each_change_hits_its_goal(question, goal, protected):
    net, *asked = question
    tuning = pgm.tune(studied(*question), goal, 100, protected=protected)
    assert bool(tuning.changes) != bool(tuning.refusal)
    for change in tuning.changes:
        assert enumerated(change.applied(net), *asked) == pytest.approx(goal, abs=1e-9)
        assert protected or 0 < change.entry.value < 1
    sizes = [round(abs(change.shift), 9) for change in tuning.changes]
    assert sizes == sorted(sizes)


def test_a_state_that_zeros_rule_out_has_its_derivative():
    net = Network((binary("Ill", (), 0), binary("Test", ("Ill",), 0.9, 0.05)))
    found = studied(net, {"Test": "Yes"}, "Ill")
    assert found.derivatives("Ill")[0] == pytest.approx([0.9 / 0.05, -0.9 / 0.05])
    assert found.tornado() == []
    assert "Only a locked table, or an entry of 0%" in pgm.tune(found, 0.5).refusal
    assert pgm.tune(found, 0.5, protected=True).changes[0].value == pytest.approx(0.05 / 0.95)


def test_findings_too_rare_for_a_float():
    signs = [binary(f"s{n}", ("Ill",), *((1e-3, 2e-3) if n % 2 else (2e-3, 1e-3))) for n in range(300)]
    found = studied(Network((binary("Ill", (), 0.2), *signs)), {sign.name: "Yes" for sign in signs}, "Ill")
    assert found.derivatives("Ill")[0, 0] == pytest.approx(1)
    assert found.derivatives("s0")[0, 0] == pytest.approx(0.2 * 0.8 / 2e-3)


def test_alarm_takes_a_few_propagations_and_hits_its_goal(monkeypatch):
    engine, findings, calls = pgm.compile(pgm.load("alarm")), {"BP": "Low", "CVP": "Low"}, []
    propagate = propagation.propagate
    monkeypatch.setattr(propagation, "propagate", lambda *given: calls.append(1) or propagate(*given))
    found = pgm.sensitivity(engine, findings, "Hypovolemia", "True")
    assert 2 <= len(calls) <= 4
    changes = pgm.tune(found, 0.3, 50).changes
    assert len(changes) > 3
    for change in changes:
        beliefs = engine.for_network(change.applied(engine.network)).query(findings)
        assert beliefs["Hypovolemia"]["True"] == pytest.approx(0.3, abs=1e-9)


def test_the_smallest_change_is_by_odds():
    changes = pgm.tune(studied(screening(), {"Test": "Yes"}, "Ill"), 0.5).changes
    assert [(each.entry.label, each.value) for each in changes] == [
        ("Ill: Yes", pytest.approx(0.05 / 0.95)),
        ("Test: Yes, if Ill: No", pytest.approx(0.009 / 0.99)),
    ]
    assert changes[0].shift == pytest.approx(math.log(5.5))


def test_refusals_say_why():
    locked = studied(screening(locked=True), {"Test": "Yes"}, "Ill")
    assert (pgm.tune(locked, 0.5).changes, pgm.tune(locked, 0.5).withheld) == ((), 2)
    assert "no lower than" in pgm.tune(studied(screening(), {}, "Test"), 0.9999).refusal
    assert "none that was tried moves it" in pgm.tune(studied(screening(), {"Ill": "No"}, "Ill"), 0.5).refusal
    assert "already" in pgm.tune(studied(screening(), {}, "Ill"), 0.01).refusal
    for goal in (0, 1, math.nan):
        with pytest.raises(ModelError, match="above 0%"):
            pgm.tune(locked, goal)
    with pytest.raises(pgm.ImpossibleFindings):
        studied(screening(), {"Test": RuledOut(*YES_NO)}, "Ill")


def test_placeholders_count_only_where_they_can_matter():
    blank = Table.placeholder((2, 2))
    net = screening().with_nodes([Node("A", YES_NO, ("Ill",), blank), Node("B", YES_NO, ("A",), blank)])
    assert placeholder_warning(studied(net, {"Test": "Yes"}, "Ill")) == ""
    assert leaned_on(studied(net, {"A": "Yes", "B": "No"}, "Ill")) == ("A",)
    # Each hides the other, so that no single entry shows it.
    assert placeholder_warning(studied(net, {"B": "Yes"}, "Ill")).endswith("placeholders: A and B.")
