from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import pgmstudio as pgm
from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.learning.continuous.regression import Moments, regress
from pgmstudio.model import Mark, Network, Node, Table
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.threshold import SoftThreshold, Threshold

GROUP = Node("G", ("a", "b"), (), Table.placeholder([2]))


def value(name, *parents, **details):
    return Node(name, (), parents, Gaussian.placeholder([2 * (each == "G") for each in parents]), **details)


def frame(**columns):
    return pl.DataFrame(columns, nan_to_null=True)


def ward(rows, seed=0, gaps=0.0):
    random = np.random.default_rng(seed)
    g, x = random.random(rows) < 0.3, random.normal(50, 10, rows)
    y = np.where(g, 130 - 0.2 * x, 90 + 0.5 * x) + random.normal(size=rows) * np.where(g, 2, 4)
    lost = random.random((3, rows)) < gaps
    states = [None if gap else "ab"[int(each)] for each, gap in zip(g, lost[0], strict=True)]
    return frame(
        G=pl.Series(states, dtype=pl.String), X=np.where(lost[1], np.nan, x), Y=np.where(lost[2], np.nan, y)
    )


WARD = Network([GROUP, value("X"), value("Y", "X", "G")])
MIXTURE = Network([GROUP, value("waiting", "G")])


def ward_log_likelihood(net, data):
    """By enumeration of the groups, each a dense normal."""
    x, y, total = net["X"].distribution, net["Y"].distribution, 0.0
    for state, *values in data.iter_rows():
        seen, chance = [at for at in (0, 1) if values[at] is not None], 0.0
        for g in (0, 1) if state is None else ["ab".index(state)]:
            slope = np.array([1, y.weights[g, 0]])
            mean = slope * x.intercept + [0, y.intercept[g]]
            covariance = np.outer(slope, slope) * x.variance + np.diag([0, y.variance[g]])
            point = [values[at] for at in seen]
            density = (
                stats.multivariate_normal.pdf(point, mean[seen], covariance[np.ix_(seen, seen)])
                if seen
                else 1
            )
            chance += net["G"].distribution.probabilities[g] * density
        total += np.log(chance)
    return total


def test_each_combination_matches_statsmodels():
    sm = pytest.importorskip("statsmodels.api")
    data = ward(60)
    result = pgm.fit(WARD, data)
    low, high = result["Y"].intervals()
    for g, state in enumerate("ab"):
        part, own = data.filter(G=state), result.network["Y"].distribution
        peer = sm.OLS(part["Y"].to_numpy(), sm.add_constant(part["X"].to_numpy())).fit()
        assert [own.intercept[g], *own.weights[g], own.variance[g]] == approx(
            [*peer.params, peer.ssr / peer.nobs]
        )
        assert np.column_stack([low[g, :2], high[g, :2]]) == approx(peer.conf_int())
        assert [low[g, 2], high[g, 2]] == approx(peer.ssr / stats.chi2.ppf([0.975, 0.025], peer.df_resid))


def test_tables_are_fitted_as_usual_and_the_likelihood_is_the_whole_models():
    data = ward(60)
    result = pgm.fit(WARD, data)
    assert result.network["G"] == pgm.fit(Network([GROUP]), data.select("G")).network["G"]
    assert result.log_likelihood == approx(ward_log_likelihood(result.network, data))
    assert (result.parameters, result.trace) == (9, ())
    assert result.apply_to(WARD) == result.network
    assert pgm.fit(result.network, data).network == result.network


def test_intervals_cover_the_truth_in_small_samples():
    random, hits = np.random.default_rng(0), 0
    for _ in range(2000):
        x = random.normal(3, 1, 6)
        low, high = regress(Moments.of(np.column_stack([x, 1 + 2 * x + random.normal(0, 3, 6)]))).intervals()
        hits += (low < [1, 2, 9]) & (high > [1, 2, 9])
    assert hits / 2000 == approx([0.95] * 3, abs=0.015)


@pytest.mark.parametrize("hidden", [False, True])
def test_intervals_after_em_cover_the_truth(hidden):
    truth = Gaussian.of([90, 130], [[0.5], [-0.2]], [16, 4])
    net, hits = Network([GROUP, value("X"), replace(value("Y", "X", "G"), distribution=truth)]), []
    numbers = np.array([[90, 0.5, 16], [130, -0.2, 4]])
    for seed in range(30):
        data = ward(400, seed).drop("G") if hidden else ward(400, seed, gaps=0.25)
        low, high = pgm.fit(net, data, restarts=1)["Y"].intervals()
        hits.append((low < numbers) & (numbers < high))
    assert 0.9 < np.mean(hits) < 0.99


def test_collinear_parents_and_exact_rules_are_said():
    x = 1e6 + np.random.default_rng(0).normal(size=20)
    net = Network([value("C"), value("F", "C"), value("Y", "C", "F")])
    result = pgm.fit(net, frame(C=x, F=1.8 * x + 32, Y=x + np.arange(20) % 3))
    assert result.network["F"].distribution.variance == 0
    assert result.network["Y"].distribution.weights[1] == 0
    assert result.network["Y"].distribution.mark == Mark.REVIEW
    assert np.isnan(result["Y"].intervals()[0]).tolist() == [[False, False, True, False]]
    assert np.isfinite(result.log_likelihood)
    assert "no spread" in result.notes[0] and "“F”" in result.notes[0] and "collinear" in result.notes[1]


def test_a_combination_with_too_few_rows_is_pooled_or_kept():
    data = frame(G=["a", "a", "a", "b"], waiting=[1.0, 2.0, 3.0, 10.0])
    result = pgm.fit(MIXTURE, data)
    assert result.network["waiting"].distribution.intercept.tolist() == approx([2, 4])
    assert "Too few cases" in result.notes[0] and "“waiting” given b" in result.notes[0]
    given = MIXTURE.with_nodes([replace(MIXTURE["waiting"], distribution=Gaussian.of([5, 9]))])
    assert pgm.fit(given, data).network["waiting"].distribution.intercept.tolist() == approx([2, 9])
    assert pgm.fit(MIXTURE, data.head(1)).network["waiting"] == MIXTURE["waiting"]


def test_counts_stand_for_repeated_rows():
    data = ward(40, gaps=0.1)
    one = pgm.fit(WARD, data.with_columns(NumCases=pl.Series([3] * 20 + [0] * 20)))
    other = pgm.fit(WARD, pl.concat([data.head(20)] * 3))
    assert one.log_likelihood == approx(other.log_likelihood)
    assert np.array(one["Y"].intervals()) == approx(np.array(other["Y"].intervals()), rel=1e-3, nan_ok=True)


@settings(max_examples=6, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([0.1, 0.4]), st.sampled_from([(), ("G",), ("X",)]))
def test_em_never_falls_and_scores_every_row(seed, gaps, hidden):
    data = ward(50, seed, gaps).with_columns(pl.lit(None).alias(name) for name in hidden)
    result = pgm.fit(WARD, data.drop(hidden), seed=seed, restarts=2, max_iterations=40)
    assert np.diff(result.trace).min() > -1e-7
    assert result.cases == 50
    assert result.log_likelihood == approx(ward_log_likelihood(result.network, data))


def test_em_ends_at_a_maximum():
    data = ward(80, gaps=0.25)
    result = pgm.fit(WARD, data, prior=0)
    for name, part in (("X", "intercept"), ("X", "variance"), ("Y", "weights"), ("Y", "variance")):
        for factor in (0.998, 1.002):
            node = result.network[name]
            own = replace(node.distribution, **{part: getattr(node.distribution, part) * factor})
            moved = result.network.with_nodes([replace(node, distribution=own)])
            assert ward_log_likelihood(moved, data) < result.log_likelihood


def test_old_faithful(shared):
    path = shared / "corpus/data/seaborn_old_faithful.csv"
    result = pgm.fit(MIXTURE, path, prior=0)
    assert result.network["waiting"].distribution.intercept.round(3).tolist() == [54.615, 80.091]
    assert result.network["G"].distribution.probabilities.round(3).tolist() == [0.361, 0.639]
    assert round(result.log_likelihood, 3) == -1034.002
    usual = pgm.fit(MIXTURE, path)
    assert usual.log_likelihood == approx(-1034.002, abs=0.001)
    assert pgm.fit(usual.network, path).network["G"].distribution.inferred.sum() == approx(272)


def overlapping(rows, seed):
    random = np.random.default_rng(seed)
    return frame(waiting=random.normal(np.where(random.random(rows) < 0.3, 0, 3), 1))


def test_overlapping_groups_reach_scikit_learns_top_in_a_fraction_of_the_iterations():
    peer = pytest.importorskip("sklearn.mixture").GaussianMixture(2, tol=1e-13, reg_covar=0, max_iter=5000)
    data = overlapping(1000, 0)
    peer.set_params(random_state=0).fit(data.to_numpy())
    result, order = pgm.fit(MIXTURE, data, prior=0, restarts=1), peer.means_.ravel().argsort()
    assert result.network["waiting"].distribution.intercept == approx(peer.means_.ravel()[order], abs=1e-3)
    assert result.network["G"].distribution.probabilities == approx(peer.weights_[order], abs=1e-4)
    assert result.converged and len(result.trace) < peer.n_iter_ / 4


def test_the_groups_shares_get_intervals_that_are_narrow_and_cover_the_truth():
    fits = (pgm.fit(MIXTURE, overlapping(1500, seed), restarts=1) for seed in range(60))
    low, high = np.array([fit["G"].intervals() for fit in fits])[:, :, 0].T
    assert 0.88 < np.mean((low < 0.3) & (high > 0.3)) < 1
    assert np.mean(high - low) == approx(2 * 1.96 * np.std((low + high) / 2), rel=0.25)


def test_shares_that_the_data_cannot_tell_keep_their_wide_intervals():
    low, high = pgm.fit(MIXTURE, frame(waiting=np.random.default_rng(0).normal(size=300)))["G"].intervals()
    assert (high - low > 0.5).all()


def test_a_group_cannot_collapse_unnoticed():
    result = pgm.fit(MIXTURE, frame(waiting=[0.0] * 20 + list(np.linspace(50, 60, 20))))
    assert result.network["waiting"].distribution.variance.min() > 0
    assert "lower limit" in result.notes[0] and np.diff(result.trace).min() > -1e-7


def test_a_logistic_child_is_near_its_maximum_likelihood():
    sm = pytest.importorskip("statsmodels.api")
    random = np.random.default_rng(0)
    x = random.normal(50, 10, 2000)
    ill = random.random(2000) < 1 / (1 + np.exp(6 - 0.1 * x))
    net = Network(
        [value("X"), Node("Ill", ("no", "yes"), ("X",), SoftThreshold.from_table(Table([0.5, 0.5])))]
    )
    result = pgm.fit(net, frame(X=x, Ill=np.where(ill, "yes", "no")))
    peer = sm.Logit(ill, sm.add_constant(x)).fit(disp=0)
    assert result["Ill"].estimates()[1].new == approx(peer.params[1], rel=1e-3)
    assert result.log_likelihood == approx(peer.llf + stats.norm.logpdf(x, x.mean(), x.std()).sum())


def test_rules_stay_and_rule_rows_out():
    band = Node("Band", ("low", "high"), ("X",), Threshold.of([2.5]))
    net = Network([value("X"), band, Node("Twice", (), ("X",), Gaussian.of(0, [2], 0))])
    data = frame(
        X=[1, 2, 3, 4, 9, None], Band=["low", "low", "high", "low", "high", "high"], Twice=[2, 4, 6, 8, 1, 12]
    )
    result = pgm.fit(net, data)
    assert result.impossible_rows == (3, 4)
    assert result.network["X"].distribution.intercept == approx(3)
    assert result.network["Twice"] == net["Twice"] and result.network["Band"] == band
    assert any("In 1 row, a value is missing" in note for note in result.notes)


def test_hopeless_data_are_refused():
    for data in (frame(X=pl.Series([None], dtype=pl.Float64)), ward(5).head(0)):
        with pytest.raises(StudioError):
            pgm.fit(WARD, data)
    causes = [replace(GROUP, name=f"G{at}") for at in range(30)]
    net = Network([*causes, *(replace(value(f"Y{n.name}", "G"), parents=(n.name,)) for n in causes)])
    with pytest.raises(TooLarge):
        pgm.fit(net, frame(**{f"Y{node.name}": [1.0, 2.0] for node in causes}))
