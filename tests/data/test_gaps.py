import numpy as np
import polars as pl
import pytest

import pgmstudio as pgm
from pgmstudio.data import Choices, Dataset, column_numbers, data_notes, match
from pgmstudio.data.coding import observe
from pgmstudio.learning.structure.preparation import prepare

HEAT = [f"{36 + row % 50 / 10:.1f}" for row in range(200)]
AGES = [str(18 + row % 70) for row in range(200)]


def table(values):
    return pl.DataFrame({"x": values})


@pytest.mark.parametrize("mark", ["999", "999.0", "-1", "-99", "9999", "-", " – "])
def test_a_plain_mark_among_measurements_equals_an_empty_cell(mark):
    marked, clean = (prepare(table([*[each] * 30, *HEAT])) for each in (mark, None))
    assert marked.network["x"].intervals == clean.network["x"].intervals
    codes = [observe(each.network, each.dataset).codes for each in (marked, clean)]
    assert np.array_equal(*codes)
    assert any("is read as missing" in note for note in marked.warnings) == mark[-1].isdigit()


def test_a_sentinel_is_missing_for_a_model_that_exists_and_in_a_column_of_floats():
    net, data = prepare(table(HEAT)).network, table([999.0, *map(float, HEAT)])
    assert match(net, data)["x"].missing == 1
    assert "999 is read as missing" in match(net, data).notes[0]


def test_the_users_choice_comes_first():
    net = prepare(table(HEAT)).network
    data = Dataset(table(["999", *HEAT]), choices=Choices().with_value("x", "999", net["x"].states[-1]))
    assert observe(net, data).codes[0, 0] == 2
    assert not data_notes(net, data)


def test_a_doubtful_sentinel_counts_and_is_pointed_out_first():
    data = table(["-1"] * 5 + AGES)
    assert column_numbers(Dataset(data), "x").min() == -1
    assert "-1 counts as a measurement" in pgm.learn(data).notes[0]


@pytest.mark.parametrize("values", [range(-20, 30), range(100), range(0, 1000, 9), [-1, *range(30)]])
def test_numbers_among_their_like_are_left_alone(values):
    prepared = prepare(table([*map(float, values), 0.5]))
    assert column_numbers(prepared.dataset, "x").null_count() == 0
    assert not prepared.warnings


@pytest.mark.parametrize(
    ("words", "is_state", "warned"),
    [(["Yes", "No"], 0, 0), (["High", "normal "], 0, 0), (["Mild", "Severe"], 1, 1), (["+", "no"], 1, 0)],
)
def test_a_dash_is_missing_only_beside_a_word_for_nothing_found(words, is_state, warned):
    prepared = prepare(table([*words, "-"] * 10))
    assert ("-" in prepared.network["x"].states, len(prepared.warnings)) == (is_state, warned)
    assert match(prepared.network, prepared.dataset)["x"].missing == (0 if is_state else 10)


def test_a_dash_that_may_mean_no_or_zero_is_asked_about():
    assert match(prepare(table(["Yes", "No"])).network, table(["Yes", "-"])).problems
    assert column_numbers(Dataset(table(["-", *map(str, range(1, 40))])), "x") is None


def test_a_wrapped_heading_and_degrees_without_the_ring(tmp_path):
    pl.DataFrame({"Temp\n(°C)": ["39.5 C", "38°c", *HEAT]}).write_csv(tmp_path / "log.csv")
    assert column_numbers(Dataset.of(tmp_path / "log.csv"), "Temp (°C)")[:2].to_list() == [39.5, 38]


def test_only_what_was_asked_is_ignored_as_asked():
    data = pl.DataFrame({"id": range(200), "x": HEAT, "age": AGES})
    prepared = prepare(data, ["age"])
    assert data_notes(prepared.network, prepared.dataset) == [
        "Ignored as asked: “age”.",
        "Left aside as unsuitable for a node: “id”.",
    ]
    assert prepare(prepared.dataset).left_aside == prepared.left_aside
