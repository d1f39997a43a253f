import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose

import pgmstudio as pgm
from pgmstudio.learning.ascent import Ascent, Effort
from pgmstudio.learning.kinds.gate import GateSteps, fit_gate
from pgmstudio.model import Mark
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.progress import unwatched
from tests.gates import fever, random_gate, random_gates


def cells(gate):
    return np.array(list(np.ndindex(gate.shape)))


@given(random_gates)
def test_the_objective_is_the_penalised_likelihood_and_never_falls(gate):
    states = cells(gate)
    cases = np.random.default_rng(0).poisson(2, len(states)) / 2
    harmless = [gate.harmless(axis)[0] for axis in range(len(gate.blocks))]
    steps = GateSteps(gate, harmless, states, cases)
    ascent = Ascent(steps, steps.start)
    ascent.climb(Effort(limit=30), 0)
    trace, rows = [*ascent.trace, steps.expect(ascent.numbers, unwatched)[0]], ascent.numbers["rows"].rows
    assert np.diff(trace).min() > -1e-10
    *blocks, leak = np.split(rows[:, gate.ranks], np.cumsum(gate.shape[:-1]))
    likelihood = cases @ np.log(Gate.noisy_max(blocks, leak[0], gate.severity).expanded().rows.ravel())
    free = np.log(rows[rows[:, 0] < 1])
    assert_allclose(trace[-1], likelihood + 0.9 * free[:, 0].sum() + 0.1 * free[:, 1:].mean(axis=1).sum())


def test_a_noisy_max_and_its_harmless_states_are_recovered():
    truth = random_gate(3, [3, 2, 3], 3)
    blank = Gate.noisy_max([np.tile(truth.neutral, (n, 1)) for n in (3, 2, 3)], truth.neutral, truth.severity)
    fitted = fit_gate(blank, cells(truth), 1e6 * truth.expanded().rows.ravel())
    assert_allclose(
        np.vstack([*fitted.blocks, fitted.base]), np.vstack([*truth.blocks, truth.base]), atol=5e-3
    )


def test_forty_causes_are_recovered_from_cases():
    rng = np.random.default_rng(0)
    strengths = rng.uniform(0.1, 0.9, 40)
    causes = (rng.random((40_000, 40)) > 0.04).astype(np.intp)
    effect = rng.random(len(causes)) > Gate.noisy_or(strengths, 0.05).rows_at(causes)[:, 0]
    fitted = fit_gate(Gate.noisy_or([0.5] * 40), np.column_stack([causes, effect]), np.ones(len(causes)))
    assert_allclose([block[0, 0] for block in fitted.blocks], strengths, atol=0.07)
    assert abs(fitted.base[0] - 0.05) < 0.01 and fitted.fitted and fitted.mark is Mark.NONE


def test_a_cause_never_seen_is_left_for_review():
    fitted = fit_gate(Gate.noisy_or([0.5]), np.array([[1, 0], [1, 1]]), np.array([5.0, 95.0]))
    assert fitted.mark is Mark.REVIEW
    assert_allclose([fitted.base[0], fitted.blocks[0][0, 0]], [5.1 / 101, 0.1])


def test_a_network_is_fitted_through_its_gate():
    data = pgm.sample(fever(Gate.noisy_or([0.8, 0.4], 0.1)), 20_000, seed=1)
    gate = pgm.fit(fever(Gate.noisy_or([0, 0])), data).network["Fever"].distribution
    assert_allclose([gate.blocks[0][0, 0], gate.blocks[1][0, 0], gate.base[0]], [0.8, 0.4, 0.1], atol=0.025)
