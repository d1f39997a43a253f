"""Gates and pruned trees against enumeration of the expanded tables."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.errors import ImpossibleFindings, TooLarge
from pgmstudio.inference import compile, draw
from pgmstudio.inference.oversize import pruning, reweighing
from pgmstudio.model import Do, Network
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.model.observations import MISSING, Observations
from tests.inference.builders import binary, random_findings
from tests.networks import joint, marginals, random_network

seeds = st.integers(0, 2**32)


def gated(seed):
    """Most nodes are gates, with any order of severity and some zeros."""
    rng, net = (
        np.random.default_rng(seed),
        random_network(seed, 7, max_parents=4, min_states=1 + bool(seed % 4)),
    )

    def rows(*shape):
        cells = rng.random(shape) ** 2
        cells *= (rng.random(shape) > 0.2) | (cells == cells.max(axis=-1, keepdims=True))
        return cells / cells.sum(axis=-1, keepdims=True)

    def gate(node):
        *causes, size = net.shape(node)
        numbers = Gate.noisy_max([rows(each, size) for each in causes], rows(size), rng.permutation(size))
        return replace(node, distribution=numbers)

    return net.with_nodes(gate(node) for node in net if rng.random() < 0.75)


def case(net, seed):
    rng = np.random.default_rng(seed + 1)
    findings = random_findings(net, rng, rng.integers(5))
    if rng.random() < 0.3:
        node = net.nodes[rng.integers(len(net))]
        findings[node.name] = Do(node.states[-1])
    return findings


@pytest.fixture(scope="module", params=["whole", "pruned", "piecemeal"])
def resort(request):
    """Makes small networks take the way of large ones: no whole tree, then no trunk and no subtraction."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param != "whole":
            patch.setattr("pgmstudio.inference.engine._search", lambda *_: None)
        if request.param == "piecemeal":
            patch.setattr(pruning, "QUICK_BYTES", 1)
            patch.setattr(reweighing, "_LEAST_SHARE", 1)
        yield


@given(seeds)
@settings(max_examples=80)
def test_beliefs_and_clashes(resort, seed):
    net = gated(seed)
    findings, solver = case(net, seed), compile(net)
    total = joint(net, findings).sum()
    if total == 0:
        assert solver.log_evidence(findings) == -math.inf
        with pytest.raises(ImpossibleFindings) as caught:
            solver.query(findings)
        assert joint(net, {name: findings[name] for name in caught.value.clash}).sum() == 0
        return
    beliefs = solver.query(findings)
    assert [beliefs.log_evidence, solver.log_evidence(findings)] == pytest.approx(
        [math.log(total)] * 2, abs=1e-9
    )
    for name, expected in marginals(net, findings).items():
        np.testing.assert_allclose(beliefs.vector(name), expected, rtol=1e-9)


@given(seeds)
@settings(max_examples=30)
def test_explanations_and_joint_tables(resort, seed):
    net = gated(seed)
    findings, solver = case(net, seed), compile(net)
    if not (table := joint(net, findings)).any():
        return
    table /= table.sum()
    question = solver.posed(findings)
    for count in (2, len(net)):
        part = table.sum(axis=tuple(range(count, len(net))))
        np.testing.assert_allclose(question.joint(net.names[:count], lambda _: None), part, rtol=1e-9)
        best = question.best(net.names[:count], 3, lambda _: None)
        assert [math.exp(log) for _, log in best] == pytest.approx(sorted(part[part > 0], reverse=True)[:3])
        assert [math.exp(log) for _, log in best] == pytest.approx([part[tuple(each)] for each, _ in best])


@pytest.mark.parametrize("seed", range(12))
def test_samples(resort, seed):
    net = gated(seed)
    findings = case(net, seed) if seed % 3 else {}
    if not (table := joint(net, findings)).any():
        with pytest.raises(ImpossibleFindings):
            draw(net, 1, findings=findings)
        return
    counts, expected = np.zeros(table.shape), 40_000 * table / table.sum()
    np.add.at(counts, tuple(draw(net, 40_000, seed=seed, findings=findings).codes), 1)
    assert (abs(counts - expected) <= 5 * np.sqrt(expected) + 3 * (expected > 0)).all()


@pytest.mark.parametrize("seed", range(6))
def test_batches(resort, seed):
    net, rng = gated(seed), np.random.default_rng(seed)
    codes = np.array([rng.integers(len(node.states), size=5) for node in net], np.int8)
    codes[rng.random(codes.shape) < 0.6] = MISSING
    rows, solver = Observations(codes, rng.random(5)), compile(net)
    counted, predicted = solver.expected_counts(rows), solver.predict(rows, net.names)
    shares = np.zeros(joint(net).shape)
    for row in range(5):
        findings = {
            node.name: node.states[code] for node, code in zip(net, codes[:, row], strict=True) if code >= 0
        }
        table = joint(net, findings)
        assert np.exp([counted.log_likelihoods[row], predicted.log_likelihoods[row]]) == pytest.approx(
            table.sum()
        )
        if table.any():
            shares += rows.weights[row] * table / table.sum()
            for name, expected in marginals(net, findings).items():
                np.testing.assert_allclose(predicted.posteriors[name][row], expected, rtol=1e-9)
    for node in net:
        family = [net.names.index(name) for name in (*node.parents, node.name)]
        np.testing.assert_allclose(
            counted.counts[node.name], np.einsum(shares, range(len(net)), family), atol=1e-12
        )


def test_forty_causes_are_never_expanded():
    causes = [binary(f"c{index}", (), [0.01, 0.99]) for index in range(40)]
    effect = pgm.Node("e", ("yes", "no"), [cause.name for cause in causes], Gate.noisy_or([0.5] * 40, 0.1))
    net = Network((*causes, effect))
    solver, yes = compile(net), 1 - 0.9 * 0.995**40
    assert solver.query()["e"]["yes"] == pytest.approx(yes)
    posterior = 0.01 * (1 - 0.45 * 0.995**39) / yes
    assert solver.query({"e": "yes"})["c7"]["yes"] == pytest.approx(posterior)
    assert solver.query({"e": Do("yes")})["c7"]["yes"] == pytest.approx(0.01)
    assert (draw(net, 50_000, seed=1).codes[-1] == 0).mean() == pytest.approx(yes, abs=0.01)
    drawn = draw(net, 50_000, seed=1, findings={"e": "yes"}).codes
    assert (drawn[7] == 0).mean() == pytest.approx(posterior, abs=0.004)
    assert pgm.most_probable(solver, {"e": "no"})[0].probability == pytest.approx((0.99 / 0.995) ** 40)
    with pytest.raises(TooLarge):
        pgm.most_probable(solver, {"e": "yes"})
