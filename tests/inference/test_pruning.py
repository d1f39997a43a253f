"""A network of gates whose whole tree is too large."""

from dataclasses import replace

import numpy as np
import pytest

import pgmstudio as pgm
from benchmarks.quickscore import findings_of, gates_of, quickscore
from pgmstudio.errors import TooLarge
from pgmstudio.model import Do, Table
from pgmstudio.model.kinds.gate import Gate
from tests.inference.builders import binary


@pytest.fixture(scope="module")
def net():
    return pgm.load("medical-noisy-or")


def widest(net):
    return sorted(gates_of(net), key=lambda node: -len(node.parents))


def with_tiny_numbers(net, tiny):
    def shrunk(row, state):
        small = row * tiny
        small[state] = 1 - (small.sum() - small[state])
        return small

    def changed(node):
        if node.parents:
            gate = node.distribution
            return replace(gate, base=shrunk(gate.base, gate.severity[0]))
        prior = node.distribution.probabilities
        return Table(shrunk(prior, prior.argmax()))

    return net.with_nodes(replace(node, distribution=changed(node)) for node in net)


@pytest.mark.parametrize(("tiny", "positive"), [(1, 9), (1e-12, 7)])
def test_beliefs_match_decimal_arithmetic(net, tiny, positive):
    net = with_tiny_numbers(net, tiny)
    gates = widest(net)[::3]
    findings = findings_of(gates[:positive], gates[positive : positive + 30])
    beliefs, total = pgm.query(net, findings), quickscore(net, findings, 200)
    assert beliefs.log_evidence == pytest.approx(float(total.ln()), abs=1e-10)
    for node in (net[gates[0].parents[0]], gates[-1]):
        state = node.states[beliefs.vector(node.name).argmin()]
        expected = float(quickscore(net, {**findings, node.name: state}, 200) / total)
        assert beliefs[node.name][state] == pytest.approx(expected, rel=1e-9, abs=0)


def test_each_unobserved_finding_obeys_the_chain_rule(net):
    engine, gates = pgm.compile(net), widest(net)
    findings = findings_of(gates[1:13], gates[13:43])
    beliefs = engine.query(findings)
    for node in gates[:1] + gates[43::3]:
        ratio = engine.log_evidence(findings | findings_of([node], [])) - beliefs.log_evidence
        assert beliefs.vector(node.name)[node.distribution.severity[-1]] == pytest.approx(np.exp(ratio))


def test_priors_and_interventions(net):
    engine, wide = pgm.compile(net), widest(net)[0]
    priors = engine.query()
    for node in gates_of(net):
        expected = node.distribution.averaged([priors.vector(parent) for parent in node.parents])
        np.testing.assert_allclose(priors.vector(node.name), expected, rtol=1e-9)
    forced = engine.query({wide.name: Do(wide.states[0])})
    assert forced.vector(wide.name)[0] == 1
    np.testing.assert_allclose(forced.vector(wide.parents[0]), priors.vector(wide.parents[0]))


def test_tests_are_ranked_by_their_information(net):
    from pgmstudio.analysis.consultation.diagnosis import diagnose

    engine, gates = pgm.compile(net), widest(net)[::3]
    findings = findings_of(gates[:12], gates[12:42])
    found = diagnose(engine, findings)
    assert len(found.tests) == len(gates_of(net)) - 42
    table = engine.posed(findings).joint([*found.targets, found.tests[0].node], lambda _: None)
    bits = (table * np.log2(table / np.outer(table.sum(axis=1), table.sum(axis=0)))).sum()
    assert found.tests[0].bits == pytest.approx(bits)


def test_only_the_query_that_is_too_large_is_refused(net):
    engine, gates = pgm.compile(net, memory=10**7), widest(net)
    with pytest.raises(TooLarge, match=r"These findings .* budget is 10 MB"):
        engine.exact_query(findings_of(gates, []))
    findings = findings_of([], gates)
    assert engine.query(findings).log_evidence == pytest.approx(float(quickscore(net, findings).ln()))


def test_many_negative_findings_do_not_underflow():
    gate = Gate.noisy_or([0.999])
    signs = [pgm.Node(f"s{index}", ("yes", "no"), ("cause",), gate) for index in range(200)]
    net = pgm.Network((binary("cause", (), [0.5, 0.5]), *signs))
    findings = findings_of(signs[:1], signs[1:])
    (best,) = pgm.most_probable(pgm.compile(net), findings)
    assert (best.states["cause"], best.probability) == ("yes", 1)
