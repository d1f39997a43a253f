"""Expected counts and predictions for many rows, checked against enumeration."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgmstudio.errors import ModelError
from pgmstudio.inference import compile, draw
from pgmstudio.inference.cases import chunks
from pgmstudio.model import Network
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Cancelled
from tests.inference.builders import binary, star
from tests.networks import joint, networks, random_network


@given(networks(max_size=6, zeros=0.25, min_states=1, max_states=4), st.integers(0, 2**32), st.floats(0, 1))
def test_counts_and_predictions_match_enumeration(net, seed, gaps):
    rng = np.random.default_rng(seed)
    codes = np.array([rng.integers(len(node.states), size=8) for node in net], np.int8)
    codes[rng.random(codes.shape) < gaps] = -1
    rows, engine = Observations(codes, rng.integers(4, size=8) / 2), compile(net)
    counted, predicted = engine.expected_counts(rows), engine.predict(rows, reversed(net.names))
    axes, total = list(range(len(net))), np.zeros_like(joint(net))
    for row, case in enumerate(codes.T):
        table = joint(net, {n.name: n.states[code] for n, code in zip(net, case, strict=True) if code >= 0})
        chance = table.sum()
        for result in (counted, predicted):
            assert result.log_likelihoods[row] == pytest.approx(math.log(chance) if chance else -math.inf)
        posterior = table / chance if chance else table * math.nan
        total += rows.weights[row] * np.nan_to_num(posterior)
        for axis, name in enumerate(net.names):
            np.testing.assert_allclose(predicted.posteriors[name][row], np.einsum(posterior, axes, [axis]))
    for node in net:
        family = [net.names.index(name) for name in (*node.parents, node.name)]
        np.testing.assert_allclose(counted.counts[node.name], np.einsum(total, axes, family))


def test_complete_rows_give_plain_counts():
    net = random_network(1)
    rows = draw(net, 500, seed=1)
    counts = compile(net).expected_counts(rows).counts
    for node in net:
        plain = np.zeros(node.distribution.shape)
        np.add.at(plain, tuple(rows.codes[net.names.index(n)] for n in (*node.parents, node.name)), 1)
        assert (counts[node.name] == plain).all()


def test_rows_that_need_logarithms():
    net = star(5, [[1, 1e-200], [1e-200, 1]])
    rows, engine = Observations(np.array([[-1], [0], [0], [1], [1], [-1]], np.int8)), compile(net)
    result = engine.expected_counts(rows)
    assert result.log_likelihoods[0] == pytest.approx(2 * math.log(1e-200))
    np.testing.assert_allclose(result.counts["t0"], [[0.3, 0], [0.7, 0]])
    np.testing.assert_allclose(result.counts["t4"], [[0.3, 0.3e-200], [0.7e-200, 0.7]])
    np.testing.assert_allclose(engine.predict(rows, ["cause"]).posteriors["cause"], [[0.3, 0.7]])


def test_sums_do_not_depend_on_the_number_of_threads(monkeypatch):
    net = random_network(2, 20)
    rows, engine = draw(net, 9000, seed=1, blank=0.4), compile(net)
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(chunks, "cores", lambda threads=threads: threads)
        reported = []
        result = engine.expected_counts(rows, reported.append)
        assert len(reported) > 3 and reported == sorted(reported) and reported[-1] == 1
        results.append(np.concatenate([*result.counts.values(), result.log_likelihoods], axis=None))
    assert (results[0] == results[1]).all()


def test_cancelling_leaves_the_remaining_chunks_undone():
    started = []

    def cancel(fraction):
        if fraction:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(chunks.in_chunks(started.append, 1000, 1, cancel))
    assert 0 < len(started) < 20


def test_no_rows_and_rows_of_another_network():
    engine = compile(Network((binary("a", (), [0.5, 0.5]),)))
    nothing = Observations(np.empty((1, 0), np.int8))
    assert engine.expected_counts(nothing).counts["a"].tolist() == [0, 0]
    assert engine.predict(nothing, ["a"]).posteriors["a"].shape == (0, 2)
    for codes in ([[2]], [[-2]], [[0], [0]]):
        with pytest.raises(ModelError, match="The cases"):
            engine.expected_counts(Observations(np.array(codes, np.int8)))
