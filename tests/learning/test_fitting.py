"""Fitting complete data, against plain counting."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.inference import draw
from pgmstudio.learning import belief_intervals, fit, is_locked, learning_curve
from pgmstudio.learning.counting import count, families_of
from pgmstudio.model import Mark, Network, Node, Table, edits
from pgmstudio.model.observations import Observations
from tests.formats.models import rain
from tests.networks import networks, random_network


def cases(*rows, weights=None):
    codes = np.ascontiguousarray(np.array(rows, np.int8).T)
    return Observations(codes, None if weights is None else np.array(weights, float))


def table(result, name):
    return result.network[name].distribution


def with_table(net, name, rows, **fields):
    return net.with_nodes([replace(net[name], distribution=Table(rows), **fields)])


def assert_same_tables(ours, theirs):
    for node in ours:
        other = theirs[node.name].distribution
        np.testing.assert_allclose(node.distribution.probabilities, other.probabilities, atol=1e-12)
        np.testing.assert_allclose(node.distribution.tallies(), other.tallies())
        assert np.array_equal(node.distribution.marks, other.marks)


@pytest.mark.parametrize("rows", [0, 5000, 60_000])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_kernel_counts_as_numpy_does(rows, weighted):
    net, rng = random_network(1, 14), np.random.default_rng(0)
    sizes, families = [len(node.states) for node in net], families_of(net)
    codes = np.array([rng.integers(-(place < 2), size, rows) for place, size in enumerate(sizes)], np.int8)
    weights = rng.random(rows) if weighted else np.ones(rows)
    tables = count(Observations(codes, weights if weighted else None), sizes, families)
    for family, counts in zip(families, tables, strict=True):
        whole, expected = (codes[list(family)] >= 0).all(axis=0), np.zeros(counts.shape)
        np.add.at(expected, tuple(codes[list(family)][:, whole]), weights[whole])
        np.testing.assert_allclose(counts, expected)


def test_estimates_and_scores_equal_plain_counting():
    data = cases((0, 0), (0, 1), (1, 1), weights=[3, 1, 6])
    result = fit(rain(), data, prior=0)
    np.testing.assert_allclose(table(result, "Wet").rows, [[0.75, 0.25], [0, 1]])
    log = 3 * np.log(0.3) + np.log(0.1) + 6 * np.log(0.6)
    assert (result.log_likelihood, result.aic) == pytest.approx((log, 6 - 2 * log))
    assert result.bic == pytest.approx(3 * np.log(10) - 2 * log)
    assert [node.name for node in result.nodes] == ["Wet", "Rain"]
    assert table(fit(rain(), data), "Wet").rows[1, 0] == pytest.approx(0.5 / 7)
    assert table(fit(rain(), data, prior=10, prior_from="table"), "Wet").rows[1, 0] == pytest.approx(2 / 16)


@given(networks(), st.sampled_from([0, 1, 7]), st.sampled_from(["uniform", "table"]), st.integers(1, 49))
def test_two_batches_equal_both_at_once(net, prior, source, split):
    data, options = draw(net, 50, seed=1), {"prior": prior, "prior_from": source}
    first = fit(net, data.take(slice(split)), **options).network
    second = fit(first, data.take(slice(split, None)), **options).network
    assert_same_tables(second, fit(net, data, **options).network)


@pytest.mark.parametrize("ending", ["json", "bif", "xmlbif"])
def test_counts_and_locks_survive_files(tmp_path, ending):
    net = fit(rain(), cases((0, 0), (-1, 1), (1, 1))).network
    net = net.with_nodes([replace(net["Rain"], locked=False)])
    pgm.save(net, tmp_path / f"fitted.{ending}")
    assert pgm.load(tmp_path / f"fitted.{ending}").nodes == net.nodes


def test_counts_follow_edits():
    wet = table(fit(rain(), cases((0, 0), (0, 1), (1, 1), weights=[3, 1, 6]), prior=0), "Wet")
    assert wet.with_parent(2).counts.ravel().tolist() == [2, 2, 3, 3]
    assert wet.without_parent(0, [0, 1]).counts.tolist() == [10]
    assert wet.with_merged_parent_state(0, 0, 1, [0, 1]).counts.tolist() == [[10]]
    assert wet.with_parent_states(0, [1, 0]).counts.ravel().tolist() == [6, 4]
    assert wet.without_state(1, None).counts.ravel().tolist() == [3, 0]
    assert wet.with_rows(0, [0.5, 0.5]).counts.ravel().tolist() == [0, 6]
    assert wet.with_rows(0, [0.5, 0.1]).counts.ravel().tolist() == [4, 6]
    assert wet.with_rows([0, 1], [0.5, 0.5]) == Table(np.full((2, 2), 0.5))
    assert Table([1, 0]).derived_from(wet).without_data() == Table.placeholder([2])
    grown = wet.with_new_parent_state(0)
    assert grown.counts.ravel().tolist() == [4, 6, 0]
    assert grown.without_data() == Table.placeholder((3, 2))


def test_rows_without_data_keep_their_numbers_and_drafts_stay():
    net = edits.set_rows(rain(), "Wet", [0], [[0.3, 0.3]])
    net = net.with_nodes([replace(net["Wet"], distribution=net["Wet"].distribution.for_review())])
    result = fit(net, cases((0, 0)))
    wet = table(result, "Wet")
    assert wet.rows.tolist() == [[0.75, 0.25], [0.2, 0.8]]
    assert wet.marks.ravel().tolist() == [Mark.NONE, Mark.REVIEW]
    assert result["Wet"].rows_without_data.tolist() == [1]
    assert wet.draft_rows().tolist() == [0]
    assert "Draft rows" in repr(result)


def test_logical_tables_are_locked_but_not_by_the_chance_of_a_fit():
    logical = with_table(rain(), "Wet", np.eye(2))
    result = fit(logical, cases((0, 0), (0, 1), (1, 1)), prior=0)
    assert result.network["Wet"] == logical["Wet"]
    assert (result.impossible_rows, result.cases) == ((1,), 2)
    assert result.log_likelihood == pytest.approx(2 * np.log(0.5))
    assert not is_locked(fit(rain(), cases((0, 0), (1, 1)), prior=0).network["Wet"])


def test_an_experts_zero_stays_until_a_case_shows_it():
    net = with_table(rain(), "Wet", [[1, 0], [0.2, 0.8]])
    assert table(fit(net, cases((0, 0), (-1, 1)), prior_from="table"), "Wet").rows[0, 1] == 0
    result = fit(net, cases((0, 0), (0, 1)), prior_from="table")
    assert table(result, "Wet").rows[0, 1] == pytest.approx(1 / 3)
    assert (result.overruling_rows, result.impossible_rows) == ((1,), ())


@pytest.mark.parametrize("source", ["uniform", "table"])
@pytest.mark.parametrize("locked", [None, True])
@pytest.mark.parametrize("data", [cases((0, 0)), cases((-1, 0), (-1, 1)), cases((0, -1))])
def test_afresh_leaves_no_trace_of_earlier_data(source, locked, data):
    results = []
    for weights in ([9, 1, 1], [1, 20, 5]):
        earlier = fit(rain(), cases((0, 0), (0, 1), (1, 1), weights=weights)).network
        earlier = earlier.with_nodes([replace(earlier["Wet"], locked=locked)])
        results.append(fit(earlier, data, afresh=True, prior_from=source).network)
    assert results[0] == results[1]


def test_the_same_data_are_not_counted_twice():
    data, other = draw(rain(), 200, seed=0), draw(rain(), 200, seed=1)
    once = fit(rain(), data).network
    twice = fit(once, data)
    assert twice.network == once
    assert "not been counted twice" in repr(twice)
    assert fit(once, data, prior=0).network == fit(rain(), data, prior=0).network
    assert table(fit(once, data, again=True), "Rain").counts == 400
    both = fit(once, other).network
    assert both["Rain"].distribution.counts == 400
    assert fit(both, data).network == both
    unlinked = fit(edits.remove_arc(rain(), "Rain", "Wet", lambda _: [0.5, 0.5]), data).network
    assert_same_tables(fit(edits.add_arc(unlinked, "Rain", "Wet"), data).network, once)


def test_a_fit_applies_by_node_and_not_to_an_edited_table():
    result = fit(rain(), cases((0, 0), (1, 1)))
    assert result.apply_to(rain(), ["Wet"]).nodes == (rain()["Rain"], result.network["Wet"])
    with pytest.raises(pgm.StudioError, match="changed since the fit"):
        result.apply_to(edits.reorder_states(rain(), "Rain", ["no", "yes"]), ["Wet"])


@pytest.mark.parametrize("options", [{"prior": -1}, {"prior": np.nan}, {"prior_from": "x"}, {"seed": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(pgm.StudioError):
        fit(rain(), cases((0, 0)), **options)


@pytest.mark.parametrize("prior", [0, 1])
def test_intervals_cover_the_truth(prior):
    net = random_network(5, 40)
    covered = []
    for seed in range(10):
        for node in fit(net, draw(net, 500, seed=seed), prior=prior).nodes:
            low, high = node.intervals()
            truth = node.old.probabilities
            covered.extend(((low <= truth) & (truth <= high))[~np.isnan(low)])
    assert 0.935 < np.mean(covered) < 0.965


def test_intervals_of_beliefs_cover_the_truth():
    truth, covered = pgm.query(rain(), {"Wet": "yes"}).vector("Rain")[0], []
    for seed in range(60):
        net = fit(rain(), draw(rain(), 200, seed=seed)).network
        bounds = belief_intervals(net, {"Wet": "yes"}, draws=100, seed=seed)
        covered.append(bounds.low["Rain"][0] <= truth <= bounds.high["Rain"][0])
    assert np.mean(covered) > 0.85


def test_intervals_of_a_root_are_its_tables():
    result = fit(rain(), draw(rain(), 100, seed=0))
    bounds = belief_intervals(result.network, draws=1000)
    np.testing.assert_allclose(
        [bounds.low["Rain"], bounds.high["Rain"]], result["Rain"].intervals(), atol=0.012
    )
    assert bounds.fixed == ()


def test_the_learning_curve_of_a_coin_follows_theory():
    coin = Network([Node("Coin", ("h", "t"), (), Table([0.1, 0.9]))])
    curve, n = learning_curve(coin, [10, 100], repeats=600, prior=10), np.array([10, 100])
    np.testing.assert_allclose(curve.variance, n * 0.09 / (n + 10) ** 2, rtol=0.2)
    np.testing.assert_allclose(curve.bias, (4 / (n + 10)) ** 2, rtol=0.2)


@pytest.mark.parametrize("findings", [{}, {"dysp": "yes"}, {"lung": pgm.Do("yes"), "xray": "yes"}])
@pytest.mark.parametrize("has_tree", [True, False])
def test_a_draw_of_tables_is_answered_as_the_network_with_those_tables(monkeypatch, findings, has_tree):
    net = pgm.load("asia")
    # The new numbers allow what the old ones rule out.
    net = edits.set_rows(net, "smoke", [0], [0, 1])
    tables = {"smoke": np.array([0.3, 0.7]), "lung": np.array([[0.4, 0.6], [0.2, 0.8]])}
    other = net.with_nodes(replace(net[name], distribution=Table(own)) for name, own in tables.items())
    expected = np.concatenate([pgm.query(other, findings).vector(name) for name in net.names])
    if not has_tree:
        monkeypatch.setattr("pgmstudio.inference.engine.Engine._whole_for", lambda *_: None)
    engine = pgm.compile(net)
    assert engine.query_with(tables, findings) == pytest.approx(expected)
    assert engine.query_with({"asia": np.array([0.0, 1.0])}, {"asia": "yes"}) is None
