import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.errors import ImpossibleFindings, TooLarge
from pgmstudio.inference.factors import log_scale, lower
from pgmstudio.inference.oversize.conditioning import conditioned_beliefs
from pgmstudio.inference.oversize.cutset import Method, Polytree
from pgmstudio.inference.trees.tree import build_tree
from pgmstudio.model import Network
from pgmstudio.model.fields import markov_field, to_factor_graph
from pgmstudio.progress import Cancelled, unwatched
from tests.inference.builders import binary, random_findings
from tests.inference.test_gates import gated
from tests.networks import joint, marginals, networks, random_network

AGREE = [[1.5, 0.7], [0.7, 1.5]]


def ising(side):
    cells = list(np.ndindex(side, side))
    edges = [((r, c), near) for r, c in cells for near in ((r + 1, c), (r, c + 1)) if max(near) < side]
    return markov_field({str(cell): "ab" for cell in cells}, [([str(a), str(b)], AGREE) for a, b in edges])


def complete(count):
    rng, names = np.random.default_rng(0), [f"v{index}" for index in range(count)]
    pairs = [([a, b], rng.random((2, 2)) + 0.1) for a in names for b in names if a < b]
    return markov_field(dict.fromkeys(names, "ab"), pairs)


def tree_bytes(net):
    return build_tree(lower(net).structure, 2 * 10**9, unwatched).bytes


def by_cutset(net, findings, progress=unwatched):
    (estimate,) = Method(net).run(findings, 0, progress)
    return estimate


def cancel(fraction):
    raise Cancelled


@given(networks(max_size=9, zeros=0.3, min_states=1), st.integers(0, 999), st.booleans())
def test_cutset_matches_enumeration(net, seed, undirected):
    findings = random_findings(net, np.random.default_rng(seed), seed % 4)
    model = to_factor_graph(net) if undirected else net
    if not (total := joint(net, findings).sum()):
        with pytest.raises(ImpossibleFindings) as raised:
            by_cutset(model, findings)
        assert joint(net, {name: findings[name] for name in raised.value.clash}).sum() == 0
        return
    estimate, expected = by_cutset(model, findings), np.concatenate([*marginals(net, findings).values()])
    assert estimate.posteriors == pytest.approx(expected, abs=1e-12)
    assert ((estimate.posteriors == 0) == (expected == 0)).all()
    assert estimate.log_evidence == pytest.approx(math.log(total), abs=1e-9)


@pytest.mark.parametrize("count", [0, 3, 10])
def test_cutset_matches_the_junction_tree_on_alarm(count):
    net = pgm.load("alarm")
    findings = random_findings(net, np.random.default_rng(1), count)
    found, exact = pgm.compile(net, method="cutset").query(findings), pgm.query(net, findings)
    assert found.exact
    assert found.log_evidence == pytest.approx(exact.log_evidence, abs=1e-9)
    for name in net.names:
        assert dict(found[name]) == pytest.approx(dict(exact[name]), abs=1e-9)


def test_cutsets_are_small_and_observed_nodes_are_free():
    assert Polytree(pgm.load("alarm"), {}).instantiations <= 216
    net = complete(5)
    assert Polytree(net, {}).instantiations == 8
    assert Polytree(net, {"v0": "a", "v3": "b"}).instantiations == 2


def test_instantiations_are_weighed_without_underflow():
    rare = [[[1e-200, 1], [2e-200, 1]], [[3e-200, 1], [4e-200, 1]]]
    signs = [binary(f"s{index}", "ab", rare) for index in range(3)]
    net = Network((binary("a", (), [0.5, 0.5]), binary("b", (), [0.5, 0.5]), *signs))
    findings = {sign.name: "yes" for sign in signs}
    estimate = by_cutset(net, findings)
    assert estimate.posteriors[0] == pytest.approx(9 / 100, abs=1e-12)
    assert estimate.log_evidence == pytest.approx(math.log(25) - 600 * math.log(10))
    beliefs, log_total = conditioned_beliefs(net, findings, 10**6, unwatched)
    assert (beliefs["a"][0], log_total) == pytest.approx((9 / 100, estimate.log_evidence))


def test_too_many_instantiations_are_refused_with_their_number():
    with pytest.raises(TooLarge, match="28 nodes has 268,435,456 instantiations"):
        by_cutset(complete(30), {})
    with pytest.raises(TooLarge, match=r"about 10\^\d+ instantiations"):
        by_cutset(ising(20), {})


def test_both_can_be_cancelled():
    with pytest.raises(Cancelled):
        by_cutset(complete(6), {}, cancel)
    with pytest.raises(Cancelled):
        conditioned_beliefs(complete(6), {}, 10**6, cancel)


@pytest.mark.parametrize("seed", range(12))
def test_conditioning_in_a_tiny_budget_matches_enumeration(seed):
    net = random_network(seed, 11, max_parents=8, min_states=3, zeros=0.2)
    findings = random_findings(net, np.random.default_rng(seed), seed % 4)
    beliefs, log_total = conditioned_beliefs(net, findings, 12_000, unwatched)
    assert tree_bytes(net) > 12_000
    total = joint(net, findings).sum()
    assert math.exp(log_total) == pytest.approx(total, rel=1e-9)
    for name, expected in marginals(net, findings).items() if total else ():
        assert beliefs[name] == pytest.approx(expected, abs=1e-12)


def test_conditioning_an_undirected_model():
    net, findings = complete(16), {"v1": {"a": 0.2, "b": 3}, "v2": "a"}
    engine = pgm.compile(net)
    beliefs, log_total = conditioned_beliefs(net, findings, tree_bytes(net) // 20, unwatched)
    assert log_total + log_scale(net) == pytest.approx(engine.log_partition(findings))
    for name, belief in beliefs.items():
        assert belief[0] == pytest.approx(engine.query(findings)[name]["a"], abs=1e-12)


@pytest.mark.parametrize(("side", "memory"), [(40, 2 * 10**9), (16, 10**6), (3, 10)])
def test_conditioning_refuses_what_would_take_too_long(side, memory):
    with pytest.raises(TooLarge, match="would take too long"):
        conditioned_beliefs(ising(side), {}, memory, unwatched)


@pytest.mark.parametrize("seed", range(8))
def test_both_take_gates(seed):
    net = gated(seed)
    findings = random_findings(net, np.random.default_rng(seed), seed % 3)
    beliefs, log_total = conditioned_beliefs(net, findings, tree_bytes(net), unwatched)
    assert math.exp(log_total) == pytest.approx(joint(net, findings).sum())
    if beliefs:
        expected = np.concatenate([*marginals(net, findings).values()])
        assert np.concatenate([*beliefs.values()]) == pytest.approx(expected, abs=1e-12)
        assert by_cutset(net, findings).posteriors == pytest.approx(expected, abs=1e-12)


def test_lattices_are_swept():
    assert tree_bytes(ising(16)) < 10**8
    assert tree_bytes(ising(20)) < 2 * 10**9
    with pytest.raises(TooLarge):
        tree_bytes(ising(60))
