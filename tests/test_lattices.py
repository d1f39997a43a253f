import json
import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.plots.covariance import covariances
from pgmstudio.analysis.reports.pages import consultation_report
from pgmstudio.cli.app import run
from pgmstudio.formats import native
from pgmstudio.model import edits
from pgmstudio.model.fields import set_weights
from pgmstudio.model.lattices import at_temperature

HEART = """
................ ................ ...####..####... ..############.. .##############. .##############.
.##############. .##############. ..############.. ...##########... ....########.... .....######.....
......####...... .......##....... ................ ................
"""


@settings(max_examples=15)
@given(st.integers(1, 2), st.integers(1, 3), st.integers(2, 3), st.floats(-2, 2), st.floats(-1, 1))
def test_the_partition_function_is_that_of_the_textbook_energy(rows, columns, states, coupling, field):
    total = 0
    for cells in product(range(states), repeat=rows * columns):
        grid = np.reshape(cells, (rows, columns))
        terms = [grid[1:] == grid[:-1], grid[:, 1:] == grid[:, :-1], grid == states - 1]
        down, across, last = ((2 * each - 1 if states == 2 else each).sum() for each in terms)
        total += math.exp((coupling * (down + across) + field * last) / 1.7)
    net = pgm.lattice(rows, columns, states, coupling=coupling, field=field, temperature=1.7)
    assert pgm.compile(net).log_partition() == pytest.approx(math.log(total))
    assert [replace(node) for node in net] == list(net)


@pytest.mark.parametrize("temperature", [0.5, 2, 6])
def test_a_chain_has_the_covariance_of_its_closed_form(temperature):
    ising = covariances(pgm.compile(at_temperature(pgm.lattice(1, 20), temperature)))
    assert ising == pytest.approx(math.tanh(1 / temperature) ** np.arange(15))
    potts, weight = pgm.lattice(1, 20, 3, temperature=temperature), math.exp(1 / temperature)
    assert covariances(pgm.compile(potts)) == pytest.approx(((weight - 1) / (weight + 2)) ** np.arange(15))


def test_edited_weights_follow_the_temperature_and_are_saved():
    plain = pgm.lattice(2, temperature=2)
    assert at_temperature(plain, 1) == pgm.lattice(2, temperature=1)
    edited = at_temperature(set_weights(plain, "r1c1", [0, 3]), 1)
    assert edited["r1c1"].distribution.weights.tolist() == [0, 9]
    for net in (plain, edited):
        assert native.loads(native.dumps(net)) == net
        assert ("nodes" in json.loads(native.dumps(net))) == (net is edited)


def test_a_grid_without_one_of_its_cells_is_no_lattice():
    assert edits.rename_node(pgm.lattice(2), "r1c1", "corner").lattice is None


@pytest.mark.parametrize(
    "wrong",
    [{"rows": 0}, {"rows": 10**9}, {"states": 1}, {"states": 10**9}, {"states": ["a", "a"]}]
    + [{"temperature": each} for each in (0, 1e-9, math.nan)]
    + [{"field": math.nan}],
)
def test_a_bad_recipe_is_refused(wrong):
    with pytest.raises(pgm.StudioError):
        pgm.lattice(**{"rows": 3, **wrong})


def test_the_command(tmp_path):
    assert (
        run(["lattice", "2", "3", "--states", "4", "--coupling", "-1", "-o", str(tmp_path / "a.json")]) == 0
    )
    assert pgm.load(tmp_path / "a.json") == pgm.lattice(2, 3, 4, coupling=-1)


def test_the_noisy_picture_is_cleaned_exactly():
    net = pgm.load("denoise")
    findings = net.case("Noisy picture").findings
    truth = dict(zip(net.lattice.cells, (mark == "#" for mark in "".join(HEART.split())), strict=True))
    beliefs = pgm.query(net, findings)
    flipped = sum((seen["ink"] > 0.5) != truth[name] for name, seen in findings.items())
    wrong = sum((beliefs[name]["ink"] > 0.5) != ink for name, ink in truth.items())
    assert beliefs.exact and len(findings) < 220
    assert wrong < flipped


def test_when_cold_one_spin_turns_the_sample():
    assert pgm.query(at_temperature(pgm.load("ising"), 1.2), {"r6c6": "up"})["r1c1"]["up"] > 0.9


def test_a_field_without_diagnoses_has_a_report_of_its_beliefs():
    field = replace(pgm.lattice(1, 2), lattice=None)
    page = consultation_report(pgm.compile(field), {"r1c1": "up"})
    assert f"up: <b>{50 + 50 * math.tanh(1 / 2.5):.1f}%" in page and "<h2>Diagnoses" not in page
    assert "2 variables · 1 factor" in page
