import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.cli.app import run
from pgmstudio.model.fields import set_weights
from pgmstudio.model.observations import Observations

LOOP = pgm.markov_field(
    {"a": "xy", "b": "xyz", "c": "xy"},
    [("ab", np.ones((2, 3))), ("cb", np.ones((2, 3))), ("ac", np.ones((2, 2)))],
)
CELLS = np.array(list(product(range(2), range(3), range(2))))
COUNTS = np.random.default_rng(1).integers(1, 40, len(CELLS)).astype(float)


def cases(rows=CELLS, counts=COUNTS):
    return Observations(np.vstack([rows.T, np.full((3, len(rows)), -1)]).astype(np.int8, order="C"), counts)


def joint(net):
    terms = ",".join("".join(node.family) for node in net)
    weights = np.einsum(f"{terms}->abc", *(node.distribution.cells for node in net))
    return weights / weights.sum()


@pytest.mark.parametrize("prior", [0, 24])
def test_at_the_top_each_factor_has_the_marginal_of_the_data(prior):
    fit = pgm.fit(LOOP, cases(), prior=prior)
    shares = (COUNTS + prior / 12).reshape(2, 3, 2) / (COUNTS.sum() + prior)
    for axis in range(3):
        assert joint(fit.network).sum(axis) == pytest.approx(shares.sum(axis), abs=1e-6)
    assert fit.converged and fit.parameters == 9
    assert fit.log_likelihood == pytest.approx(COUNTS @ np.log(joint(fit.network).ravel()))
    assert fit["f(c, b)"].rows[1].ravel() == pytest.approx(shares.sum(0).T.ravel(), abs=1e-6)


def test_rows_with_gaps_are_shared_out_as_the_fitted_model_expects():
    fit = pgm.fit(LOOP, cases(np.vstack([CELLS, [0, -1, 1]]), np.append(COUNTS, 100)), prior=0)
    model, filled = joint(fit.network), COUNTS.reshape(2, 3, 2).copy()
    filled[0, :, 1] += 100 * model[0, :, 1] / model[0, :, 1].sum()
    for axis in range(3):
        assert model.sum(axis) == pytest.approx(filled.sum(axis) / filled.sum(), abs=1e-6)
    assert fit.log_likelihood == pytest.approx(
        COUNTS @ np.log(model.ravel()) + 100 * np.log(model[0, :, 1].sum())
    )


def test_locks_and_zeros_stay():
    net = set_weights(LOOP, "f(a, c)", [[0, 1], [1, 1]])
    net = net.with_nodes([replace(net["f(a, b)"], locked=True)])
    fit = pgm.fit(net, cases())
    assert fit.network["f(a, b)"] is net["f(a, b)"]
    assert fit.impossible_rows == (0, 2, 4) and joint(fit.network)[0, :, 0].sum() == 0
    assert fit.converged


def test_the_command(tmp_path, capsys):
    model, data, out = (str(tmp_path / name) for name in ("m.json", "d.csv", "o.json"))
    pgm.save(pgm.lattice(1, 2), model)
    (tmp_path / "d.csv").write_text("r1c2,r1c1\nup,up\nup,up\nup,down\ndown,down\ndown,up\n")
    assert run(["fit", model, data, "-o", out, "--prior", "0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["converged"]
    assert pgm.query(pgm.load(out), {"r1c1": "up"})["r1c2"]["up"] == pytest.approx(2 / 3, abs=1e-5)


def test_a_hidden_variable_learns_to_explain_its_neighbours():
    net = pgm.markov_field(dict.fromkeys("abc", "xy"), [("ab", np.ones((2, 2))), ("bc", np.ones((2, 2)))])
    codes = np.array([[0, 0, 1, 1], [-1] * 4, [0, 1, 0, 1], [-1] * 4, [-1] * 4], np.int8)
    fit = pgm.fit(net, Observations(codes, np.array([40.0, 10, 10, 40])), prior=0)
    assert joint(fit.network).sum(1).ravel() == pytest.approx([0.4, 0.1, 0.1, 0.4], abs=1e-4)
    assert any("never show" in note for note in fit.notes)
