"""Drawn cases, checked against enumeration."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from pgmstudio.errors import ImpossibleFindings, StudioError, TooLarge
from pgmstudio.inference import Sampler, compile, draw
from pgmstudio.inference.cases import chunks
from pgmstudio.model import Network, Node, RuledOut, Table
from tests.inference.builders import binary, random_findings, star
from tests.networks import joint, networks, random_network


def assert_follows(codes, weights):
    """Pearson's test of the whole joint distribution, with rare cells pooled."""
    seen = np.bincount(np.ravel_multi_index(tuple(codes), weights.shape), minlength=weights.size)
    expected = weights.ravel() / weights.sum() * codes.shape[1]
    assert not seen[expected == 0].any()
    common = expected >= 10
    excess = ((seen - expected)[common] ** 2 / expected[common]).sum()
    excess += (seen - expected)[~common].sum() ** 2 / max(10, expected[~common].sum())
    assert chi2.sf(excess, common.sum()) > 1e-5


@given(networks(max_size=7, zeros=0.2, min_states=1, max_states=5), st.integers(0, 2**32), st.integers(0, 4))
def test_cases_follow_the_posterior(net, seed, count):
    findings = random_findings(net, np.random.default_rng(seed), count)
    if (weights := joint(net, findings)).any():
        assert_follows(draw(net, 40_000, seed=seed, findings=findings).codes, weights)
    else:
        with pytest.raises(ImpossibleFindings):
            draw(net, 1, findings=findings)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("logs", [False, True])
def test_a_whole_tree_follows_the_posterior(seed, logs):
    net = random_network(seed, 7, max_parents=4, max_states=4, zeros=0.1)
    findings = {node.name: {state: 1 + index for index, state in enumerate(node.states)} for node in net}
    weights = joint(net, findings)
    if logs:
        # Tests that contradict each other so sharply that their product underflows, and so say nothing.
        sharp = star(4, [[1, 1e-200], [1e-200, 1]])
        net = net.with_nodes(sharp)
        findings |= {"t0": "yes", "t1": "yes", "t2": "no", "t3": "no"}
        weights = np.multiply.outer(weights, [0.3, 0.7])
    assert compile(net).collect(findings).logs == logs
    assert_follows(draw(net, 100_000, seed=seed, findings=findings).codes[: weights.ndim], weights)


def test_a_state_too_rare_for_a_float_is_drawn_when_the_findings_need_it():
    rare = [[1e-300, 1], [0, 1]]
    net = Network((binary("a", (), [1e-300, 1]), binary("b", ["a"], rare), binary("c", ["b"], rare)))
    assert not draw(net, 100, findings={"c": "yes"}).codes.any()


def test_many_states():
    weights = np.arange(300) % 7 / (np.arange(300) % 7).sum()
    net = Network((Node("wide", tuple(map(str, range(300))), (), Table(weights)),))
    assert_follows(draw(net, 50_000, seed=1).codes, weights)
    findings = {"wide": RuledOut("1", "299")}
    assert_follows(draw(net, 50_000, seed=1, findings=findings).codes, joint(net, findings))


@pytest.mark.parametrize("findings", [None, {"n7": "s0"}])
def test_the_seed_alone_fixes_the_rows(findings, monkeypatch):
    net, options = random_network(3, 10), {"findings": findings, "blank": 0.1}
    monkeypatch.setattr(chunks, "cores", lambda: 3)
    codes = draw(net, 70_000, seed=5, **options).codes
    monkeypatch.setattr(chunks, "cores", lambda: 1)
    assert (draw(net, 70_000, seed=5, **options).codes == codes).all()
    assert (Sampler(net, seed=5, **options).rows(123, 20_000).codes == codes[:, 123:20_123]).all()
    assert (draw(net, 99, seed=6, **options).codes != codes[:, :99]).any()
    assert (draw(net, 99, **options).codes != draw(net, 99, **options).codes).any()


def test_blanks_are_independent_and_change_no_other_cell():
    net = random_network(4, 3)
    whole, gappy = (draw(net, 50_000, seed=1, blank=share).codes for share in (0, 0.2))
    assert (gappy == whole)[gappy >= 0].all()
    weights = np.einsum("abc,d,e,f->abcdef", joint(net), *[[0.8, 0.2]] * 3)
    assert_follows(np.vstack([whole, gappy < 0]), weights)
    assert (draw(net, 100, blank=1).codes == -1).all()


@pytest.mark.parametrize(
    "options",
    [{"n": -1}, {"n": 1.5}, {"seed": -1}, {"blank": 20}, {"blank": np.nan}, {"findings": {"nobody": "s0"}}],
)
def test_bad_requests_are_refused(options):
    with pytest.raises(StudioError):
        draw(random_network(0), **{"n": 5, **options})


def test_the_smallest_and_largest_requests():
    assert draw(random_network(0), 0).codes.shape == (6, 0)
    assert draw(Network(), 3).codes.shape == (0, 3)
    with pytest.raises(TooLarge, match="would not fit"):
        draw(random_network(0), 10**12)
