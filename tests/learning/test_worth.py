"""Intervals after EM: how often they hold the truth, and that every view of them agrees."""

import numpy as np
import pytest
from pytest import approx

import pgmstudio as pgm
from pgmstudio.inference import draw
from pgmstudio.learning import belief_intervals, table_intervals
from pgmstudio.model import Table
from pgmstudio.model.observations import Observations
from tests.formats.models import rain
from tests.learning.test_continuous import MIXTURE, frame, overlapping
from tests.learning.test_em import gappy, latent_class
from tests.learning.test_fitting import cases


def test_the_worth_of_a_share_is_that_of_its_closed_form():
    # P(Rain) = Σ P(Wet) P(Rain | Wet), whose three estimates are independent.
    data = cases((0, 0), (1, 0), (0, 1), (1, 1), (-1, 0), weights=[30, 10, 10, 30, 120])
    variance = 0.5**2 * 0.8 * 0.2 / 200 + (0.8**2 + 0.2**2) * 0.75 * 0.25 / 40
    worth = pgm.fit(rain(), data, prior=0).network.tables["Rain"].worth
    assert worth.item() == approx(0.65 * 0.35 / variance, rel=1e-3)


@pytest.mark.parametrize("hidden", [True, False])
def test_a_tables_intervals_cover_the_truth_with_a_hidden_node_or_lopsided_gaps(hidden):
    net, bounds = latent_class(4, 0.85, 0.2) if hidden else latent_class(1, 0.7, 0.4), []
    for seed in range(60):
        codes = draw(net, 1000, seed=seed).codes.copy()
        codes[0, hidden | ((codes[1] == 1) & (np.arange(1000) % 20 > 0))] = -1
        bounds.append(pgm.fit(net, Observations(codes), restarts=1)["C"].intervals())
    low, high = np.array(bounds)[:, :, 0].T
    assert np.mean((low < 0.3) & (high > 0.3)) >= 0.88 and np.median(high - low) < 0.2


def test_what_the_data_cannot_tell_is_said():
    net = latent_class(1, 0.85, 0.2)
    result = pgm.fit(net, gappy(net, 2000, 0, ["C"]))
    low, high = result["C"].intervals()
    assert (high - low > 0.7).all() and "may be far off" in repr(result)
    low, high = table_intervals(Table([0.999, 0.001], inferred=500, imagined=1))
    assert (high - low > 0.9).all()


def test_groups_that_are_not_there_get_no_narrow_intervals():
    result = pgm.fit(MIXTURE, frame(waiting=np.random.default_rng(0).normal(size=300)), restarts=1)
    assert np.isnan(result["waiting"].intervals()).all() and "cannot tell the groups apart" in repr(result)


def test_the_fit_the_saved_table_and_the_sampled_interval_agree(tmp_path):
    net = latent_class(4, 0.85, 0.2)
    discrete, mixture = pgm.fit(net, gappy(net, 800, 0.1, ["C"])), pgm.fit(MIXTURE, overlapping(800, 0))
    for result, name in ((discrete, "C"), (mixture, "G")):
        pgm.save(result.network, tmp_path / "model.json")
        stored = table_intervals(pgm.load(tmp_path / "model.json").tables[name])
        assert (
            np.array(stored) == approx(np.array(result[name].intervals())) and np.ptp(stored, 0).max() < 0.2
        )
    sampled = belief_intervals(discrete.network)
    assert np.array([sampled.low["C"], sampled.high["C"]]) == approx(
        np.array(discrete["C"].intervals()), abs=0.015
    )
