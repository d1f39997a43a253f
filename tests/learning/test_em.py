"""Fitting with gaps and hidden nodes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgmstudio.inference import draw
from pgmstudio.learning import fit
from pgmstudio.model import Mark, Network, Node, Table, edits
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Cancelled
from tests.formats.models import rain
from tests.learning.test_fitting import cases, table, with_table
from tests.networks import joint, networks, random_network


def gappy(net, rows, share, hidden=()):
    codes = draw(net, rows, seed=3).codes.copy()
    codes[np.random.default_rng(4).random(codes.shape) < share] = -1
    codes[[net.names.index(name) for name in hidden]] = -1
    return Observations(codes)


@settings(max_examples=30)
@given(
    networks(2, 5, zeros=0.2), st.sampled_from([0, 1]), st.sampled_from(["uniform", "table"]), st.booleans()
)
def test_the_objective_never_falls_and_the_likelihood_is_exact(net, prior, source, hide):
    data = gappy(net, 60, 0.3, net.order[:hide])
    result = fit(net, data, prior=prior, prior_from=source, restarts=2, max_iterations=15)
    assert (np.diff(result.trace) > -1e-9).all()
    whole = joint(result.network)
    logs = [np.log(whole[tuple(slice(None) if c < 0 else c for c in row)].sum()) for row in data.codes.T]
    assert result.log_likelihood == pytest.approx(sum(logs), abs=1e-9)


def test_em_uses_rows_with_gaps():
    # With only Rain ever missing, the likelihood factors as P(Wet) P(Rain | Wet).
    data = cases((0, 0), (1, 0), (0, 1), (1, 1), (-1, 0), weights=[30, 10, 10, 30, 120])
    result = fit(rain(), data, prior=0)
    np.testing.assert_allclose(joint(result.network), [[0.6, 0.05], [0.2, 0.15]], atol=1e-3)
    assert (table(result, "Rain").counts, table(result, "Rain").inferred) == pytest.approx((80, 120))
    assert result["Rain"].approximate
    assert result.converged
    assert "not settled" in repr(fit(rain(), data, max_iterations=1))


def test_a_hidden_class_is_recovered_from_placeholders():
    signs = [Node(f"S{i}", ("y", "n"), ("C",), Table([[0.9, 0.1], [0.2, 0.8]])) for i in range(5)]
    truth = Network([Node("C", ("a", "b"), (), Table([0.3, 0.7])), *signs])
    blank = truth.with_nodes(replace(n, distribution=Table.placeholder(n.distribution.shape)) for n in truth)
    data = gappy(truth, 5000, 0.1, ["C"])
    result = fit(blank, data)
    order = np.argsort(table(result, "C").probabilities)
    for node in truth:
        found = table(result, node.name).probabilities[order]
        np.testing.assert_allclose(found, node.distribution.probabilities, atol=0.04)
    assert not table(result, "C").counts.any()
    for seed in range(4):
        assert table(fit(truth, data, seed=seed), "C").probabilities[0] == pytest.approx(0.3, abs=0.04)


def latent_class(signs, a, b):
    table = Table([[a, 1 - a], [b, 1 - b]])
    nodes = [Node(f"S{i}", ("y", "n"), ("C",), table) for i in range(signs)]
    return Network([Node("C", ("a", "b"), (), Table([0.3, 0.7])), *nodes])


@pytest.mark.parametrize("seed", [0, 2])
def test_a_saddle_where_the_hidden_states_are_alike_is_not_taken_for_the_top(seed):
    truth = latent_class(3, 0.7, 0.4)
    blank = truth.with_nodes(replace(n, distribution=Table.placeholder(n.distribution.shape)) for n in truth)
    data = draw(truth, 20_000, seed=0).codes.copy()
    data[0] = -1
    ours, top = (fit(net, Observations(data), seed=seed, restarts=1) for net in (blank, truth))
    assert ours.converged and (np.diff(ours.trace) > -1e-7).all()
    assert ours.log_likelihood == pytest.approx(top.log_likelihood, abs=0.1)


@settings(max_examples=20)
@given(networks(3, 5, zeros=0.2), st.integers(0, 9), st.integers(1, 40))
def test_wherever_em_ends_locks_and_zeros_hold_and_the_seed_repeats_it(net, seed, limit):
    net = edits.update_node(net, net.order[-1], locked=True)
    data = gappy(net, 80, 0.3, net.order[:1])
    one, two = (fit(net, data, prior_from="table", seed=seed, restarts=2, max_iterations=limit) for _ in "ab")
    assert one.network == two.network and one.trace == two.trace and len(one.trace) <= limit
    assert (np.diff(one.trace) > -1e-9).all() and one.network[net.order[-1]] == net[net.order[-1]]
    for name, old in net.tables.items():
        assert not table(one, name).probabilities[old.probabilities == 0].any()
    assert not one.converged or one.trace[-1] - one.trace[-2] <= 1e-7 * 80


def test_order_of_nodes_and_parents_does_not_matter():
    net = random_network(8, 7)
    data = gappy(net, 300, 0.2, net.order[:1])
    turned = Network(net.nodes[::-1])
    for node in net:
        turned = edits.reorder_parents(turned, node.name, node.parents[::-1])
    ours = fit(net, data, max_iterations=20).network
    theirs = fit(turned, Observations(data.codes[::-1].copy()), max_iterations=20).network
    np.testing.assert_allclose(joint(ours), joint(theirs).T, atol=1e-10)


def test_a_node_that_the_data_say_nothing_about_is_left_alone():
    result = fit(rain(), cases((0, -1), (1, -1)))
    assert result.network["Wet"] == rain()["Wet"]
    assert (result["Wet"].fitted, result.trace, result.parameters) == (False, (), 1)


def test_a_row_that_em_only_echoes_has_no_data():
    net = Network(
        [*rain(), *(replace(n, name=n.name + "2", parents=["Rain2"] * len(n.parents)) for n in rain())]
    )
    result = fit(net, cases((0, 0, -1, 0), (1, -1, -1, 1), weights=[50, 50]))
    assert table(result, "Wet").rows[1].tolist() == [0.2, 0.8]
    assert table(result, "Wet").marks.ravel().tolist() == [Mark.NONE, Mark.REVIEW]


def test_rows_that_no_filling_makes_possible_are_reported():
    net = with_table(rain(), "Wet", [[1, 0], [1, 0]])
    result = fit(net, cases((0, 0), (-1, 0), (-1, 1), (1, 1)))
    assert (result.impossible_rows, result.cases) == ((2, 3), 2)


def test_em_reports_and_can_be_cancelled():
    def stop(start, iteration, objective):
        if iteration == 2:
            raise Cancelled

    net = random_network(8, 7)
    with pytest.raises(Cancelled):
        fit(net, gappy(net, 100, 0.3), on_iteration=stop)
