from dataclasses import replace

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.analysis.sensitivity.entries import Points
from pgmstudio.analysis.sensitivity.parameters import parameters_of
from pgmstudio.model import Do, Network, Node, edits
from pgmstudio.model.kinds.component import Component
from pgmstudio.model.kinds.diagnostic import DiagnosticTest
from pgmstudio.model.kinds.gate import Gate
from tests.analysis.test_sensitivity import YES_NO, binary, enumerated, studied, varied

CAUSES = tuple(f"c{n}" for n in range(9))
GRADED = Gate.noisy_max([[[0.2, 0.5, 0.3], [1, 0, 0]]] * 7, [0.9, 0.1, 0])
NET = Network(
    (
        Node("c0", YES_NO, (), Component.of(1e-4, 2000, failed=0)),
        *(binary(name, (), 0.03 * n) for n, name in enumerate(CAUSES[1:])),
        Node("or", YES_NO, CAUSES, Gate.noisy_or(np.linspace(1, 0.2, 9), 0.01)),
        Node("and", YES_NO, CAUSES[:3], Gate.noisy_and([0.9, 0.4, 0.7], 0.1)),
        Node("max", ("None", "Mild", "Severe"), CAUSES[:7], GRADED),
        Node("test", YES_NO, ("or",), DiagnosticTest(([1, 0],), (8, 0.2), ratios=True)),
    )
)
CASES = [
    ({"or": "Yes", "and": "No"}, "c0", ("Yes",)),
    ({"or": "No", "max": "Mild"}, "c3", ("Yes",)),
    ({"test": "Yes", "c2": Do("Yes")}, "max", ("Severe",)),
    ({"max": "None", "test": "No"}, "or", ("Yes",)),
]


def expanded(net):
    return net.with_nodes(replace(node, distribution=node.distribution.expanded()) for node in net)


@pytest.mark.parametrize("asked", CASES)
def test_ranges_of_a_kinds_own_numbers(asked):
    found = studied(NET, *asked)
    assert found.left_out == ()
    for swing in found.tornado(Points(0.1)):
        entry, owner = swing.entry, parameters_of(NET, swing.entry.node)
        kind = owner.with_row(entry.row, varied(owner.values[entry.row], entry.column, swing.raised))
        net = expanded(edits.update_node(NET, entry.node, distribution=kind))
        assert swing.if_raised == pytest.approx(enumerated(net, *asked), abs=1e-10), entry.label


@pytest.mark.parametrize("asked", CASES)
def test_tuning_keeps_the_kind(asked):
    found = studied(NET, *asked)
    goal = found.probability * 0.98
    changes = pgm.tune(found, goal, 100).changes
    assert {change.entry.node for change in changes} & {"or", "max"}
    for change in changes:
        net, name = change.applied(NET), change.entry.node
        assert net[name].distribution.title == NET[name].distribution.title
        assert enumerated(expanded(net), *asked) == pytest.approx(goal, abs=1e-9), change.entry.label


@pytest.mark.parametrize("asked", CASES)
def test_a_pruned_tree_gives_the_same(asked, monkeypatch):
    whole = studied(NET, *asked)
    monkeypatch.setattr("pgmstudio.inference.engine._search", lambda *_: None)
    part = studied(NET, *asked)
    assert part.names == whole.names
    for name in whole.names:
        assert part.derivatives(name) == pytest.approx(whole.derivatives(name), abs=1e-10)


def test_tuning_a_network_of_gates_too_large_for_one_tree():
    engine = pgm.compile(net := pgm.load("medical-noisy-or"))
    signs = [node for node in net if node.parents]
    findings = {
        node.name: node.states[node.distribution.severity[n < 6]] for n, node in enumerate(signs[:36])
    }
    disease = net[signs[0].parents[0]]
    found = pgm.sensitivity(engine, findings, disease.name, disease.states[0])
    changes = pgm.tune(found, goal := 0.9 * found.probability, 8).changes
    assert any(net[change.entry.node].parents for change in changes)
    for change in changes:
        beliefs = engine.for_network(change.applied(net)).query(findings)
        assert beliefs.vector(disease.name)[0] == pytest.approx(goal, abs=1e-9)


def test_a_failure_rate_is_tuned_without_unlocking():
    (change,) = pgm.tune(studied(NET, {}, "c0"), 0.03).changes
    assert change.applied(NET)["c0"].distribution.base[0] == pytest.approx(-np.log(0.97) / 2000)


def test_entries_are_named_in_the_kinds_own_terms():
    labels = {swing.entry.label for swing in studied(NET, {"test": "Yes"}, "c0").tornado()}
    assert labels >= {
        "c0: Yes, over the mission",
        "or: Yes, from the leak",
        "or: Yes, from c2: Yes (without the leak)",
        "test: sensitivity",
        "test: specificity",
    }


def test_other_numbers_are_said_to_be_left_out():
    strained = Component((np.array([[3, 1], [1, 1]]),), np.array([1e-4, 0]), 1, 100)
    net = Network((binary("Hot", (), 0.3), Node("Failed", YES_NO, ("Hot",), strained)))
    found = studied(net, {"Failed": "Yes"}, "Hot")
    assert found.left_out == ("Failed",) and found.omission.endswith(": Failed.")
    assert [swing.entry.node for swing in found.tornado()] == ["Hot"]
    assert studied(net, {}, "Hot").omission == ""
