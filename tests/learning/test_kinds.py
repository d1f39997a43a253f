"""Fitting and validating networks that are not all tables."""

from dataclasses import replace

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.inference import draw
from pgmstudio.learning import fit
from pgmstudio.learning.validation.validating import refitting, validate
from pgmstudio.model import Table, edits
from pgmstudio.model.kinds.component import Component
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.model.kinds.logit import Logit
from pgmstudio.model.observations import Observations
from pgmstudio.progress import unwatched
from tests.kinds import many_causes, with_kind
from tests.networks import joint


def strengths(net):
    return np.array([block[0, 0] for block in net["effect"].distribution.blocks])


def with_gaps(cases, share):
    gaps = np.random.default_rng(0).random(cases.codes.shape) < share
    return Observations(np.where(gaps, -1, cases.codes).astype(cases.codes.dtype))


def even(net):
    return net.with_nodes(replace(net[name], distribution=Table([0.5, 0.5])) for name in net.tables)


def test_forty_causes_are_fitted_from_complete_cases():
    result = fit(many_causes(strength=0.1), draw(many_causes(), 20_000, seed=1))
    assert strengths(result.network) == pytest.approx(0.6, abs=0.1)
    assert result.nodes[0].name == "effect" and result.parameters == 40 + 41
    assert np.isfinite(result.log_likelihood) and result.network["effect"].distribution.fitted


def test_forty_causes_with_gaps_say_which_cases_counted():
    result = fit(many_causes(strength=0.1), with_gaps(draw(many_causes(), 2000, seed=1), 0.005))
    assert strengths(result.network).mean() == pytest.approx(0.6, abs=0.1)
    assert any("Too large for EM" in note and "“effect”" in note for note in result.notes)


@pytest.mark.parametrize("kind", [Gate, Logit])
def test_em_fits_a_kind_and_reports_the_likelihood_of_enumeration(kind):
    truth = with_kind(even(many_causes(3)), "effect", kind, 1)
    cases = with_gaps(draw(truth, 8000, seed=1), 0.3)
    result = fit(with_kind(truth, "effect", kind, 2), cases)
    found = result.network["effect"].distribution
    assert type(found) is kind and result.converged and result.trace
    assert found.expanded().rows == pytest.approx(truth["effect"].distribution.expanded().rows, abs=0.05)
    table = joint(result.network)
    chances = [table[tuple(slice(None) if c < 0 else c for c in row)].sum() for row in cases.codes.T]
    assert result.log_likelihood == pytest.approx(np.log(chances).sum())


def test_kinds_that_are_locked_or_have_no_fitter_are_left_alone():
    net = even(many_causes(2))
    cases = draw(net, 200, seed=1)
    for kept in (with_kind(net, "effect", Component), edits.update_node(net, "effect", locked=True)):
        result = fit(kept, cases)
        assert result.network["effect"] is kept["effect"] and not result["effect"].fitted
        assert any("“effect”" in note for note in result.notes)


def test_a_locked_gate_sets_impossible_rows_aside():
    net = edits.update_node(many_causes(1), "effect", distribution=Gate.noisy_or([0.5]), locked=True)
    assert fit(net, Observations(np.array([[0, 1, 1], [0, 0, 1]], np.int8))).impossible_rows == (1,)


@pytest.mark.parametrize("kind", [Gate, Logit])
@pytest.mark.parametrize("locked", [False, True])
def test_validation_does_not_leak_through_a_fitted_kind(kind, locked):
    net = with_kind(even(many_causes(4)), "effect", kind)
    data, scores, starts = pgm.sample(net, 60, seed=1), [], []

    def learner(blank, cases, progress):
        starts.append(blank["effect"].distribution.expanded().rows)
        return refitting()(blank, cases, unwatched)

    for seen in (data, pgm.sample(net, 60, seed=2)):
        fitted = edits.update_node(fit(net, seen).network, "effect", locked=locked)
        scores.append(validate(fitted, data, "effect", folds=2, learner=learner).scores.log_loss)
    assert starts[0] == pytest.approx(starts[-1]) and scores[0] == pytest.approx(scores[1], rel=1e-6)
    assert "fitted to data" in validate(fitted, data, "effect", as_is=True).warnings[0]


def test_the_objective_of_em_never_falls_with_a_logit_under_a_hidden_parent():
    causes = [pgm.Node(name, ("a", "b", "c"), (), pgm.Table([0.2, 0.3, 0.5])) for name in "AB"]
    logit = pgm.Logit.without_effects((3, 3, 2), 0, (0, 0)).with_effect(0, 1, 1, 6).with_effect(1, 2, 1, 0.2)
    net = pgm.Network((*causes, pgm.Node("C", ("no", "yes"), ("A", "B"), logit)))
    result = pgm.fit(net, pgm.sample(net, 60, seed=3, hide=["A"], blank=0.1), restarts=1, max_iterations=30)
    assert len(result.trace) > 3 and np.diff(result.trace).min() > -1e-7
