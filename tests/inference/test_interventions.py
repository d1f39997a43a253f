import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio import Do, Network, Node, RuledOut, Table
from pgmstudio.inference.cases.sampling import draw
from tests.networks import joint, marginals, networks, random_network

SAME = [[1.0, 0.0], [0.0, 1.0]]
#: The switch is never on, and each node copies the one before.
CHAIN = Network(
    [
        Node("switch", ("off", "on"), (), Table([1.0, 0.0])),
        Node("relay", ("off", "on"), ("switch",), Table(SAME)),
        Node("lamp", ("off", "on"), ("relay",), Table(SAME)),
        Node("coin", ("off", "on"), (), Table([0.5, 0.5])),
    ]
)


@given(networks(zeros=0.3), st.data())
def test_interventions_and_findings_match_enumeration(net, data):
    engine = pgm.compile(net)
    for _ in range(3):
        findings = {}
        for node in net:
            state = data.draw(st.sampled_from(node.states))
            weights = {each: index + 0.5 for index, each in enumerate(node.states)}
            kinds = [None, None, Do(state), Do(state), state, RuledOut(state), weights]
            if finding := data.draw(st.sampled_from(kinds)):
                findings[node.name] = finding
        if (total := joint(net, findings).sum()) == 0:
            with pytest.raises(pgm.ImpossibleFindings) as caught:
                engine.query(findings)
            assert joint(net, {name: findings[name] for name in caught.value.clash}).sum() == 0
            continue
        beliefs = engine.query(findings)
        assert beliefs.log_evidence == pytest.approx(np.log(total), abs=1e-9)
        for name, expected in marginals(net, findings).items():
            assert beliefs.vector(name) == pytest.approx(expected)
    assert engine.network is net


def test_an_impossible_state_can_be_forced():
    beliefs = pgm.query(CHAIN, {"relay": Do("on"), "lamp": "on"})
    assert (beliefs["switch"]["on"], beliefs["lamp"]["on"], beliefs.log_evidence) == (0, 1, 0)


@pytest.mark.parametrize(
    ("findings", "clash"),
    [
        ({"coin": Do("on"), "lamp": "off", "relay": Do("on")}, {"relay", "lamp"}),
        ({"coin": Do("on"), "lamp": "on"}, {"lamp"}),
        ({"lamp": "on", "switch": "on", "relay": Do("on")}, {"switch"}),
    ],
)
def test_a_clash_names_only_what_is_to_blame(findings, clash):
    with pytest.raises(pgm.ImpossibleFindings) as caught:
        pgm.query(CHAIN, findings)
    assert set(caught.value.clash) == clash


def test_recent_cut_engines_are_kept():
    engine = pgm.compile(CHAIN)
    first, seen = engine.intervened({"relay": Do("on"), "coin": "on"})
    assert seen == {"coin": "on"}
    assert engine.intervened({"relay": Do("off")})[0] is not first
    assert engine.intervened({"relay": Do("on")})[0] is first


@pytest.mark.parametrize("seed", range(6))
def test_samples_follow_the_cut_network(seed):
    net = random_network(seed)
    findings = {"n1": Do("s0"), "n5": Do("s1")} | ({"n4": "s0"} if seed % 3 else {})
    codes = draw(net, 40_000, seed=1, findings=findings).codes
    for row, expected in zip(codes, marginals(net, findings).values(), strict=True):
        assert np.bincount(row, minlength=len(expected)) / len(row) == pytest.approx(expected, abs=0.012)
