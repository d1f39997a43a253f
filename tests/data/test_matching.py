import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgmstudio import Network, StudioError
from pgmstudio.cli.data_options import CaseFile, load_dataset
from pgmstudio.data import (
    Choices,
    Dataset,
    Reading,
    column_numbers,
    discretise,
    match,
    observe,
    observe_rows,
    row_findings,
    to_frame,
)
from pgmstudio.model.edits import add_node
from pgmstudio.model.observations import Observations
from tests.networks import networks

YES_NO = add_node(Network(), "A", title="Chest pain")


@pytest.mark.parametrize(
    ("states", "cells", "codes"),
    [
        (["Low", "High"], [" high ", "LOW", "", "?", "NA", None], [1, 0, -1, -1, -1, -1]),
        (["None", "NA", "?"], ["None", "na", "?", "*"], [0, 1, 2, -1]),
        (["01", "1", "2"], ["01", "1", "2.0", "2,0"], [0, 1, 2, 2]),
        (["0", "1"], [1.0, 0.0, float("nan")], [1, 0, -1]),
        (["True", "False"], ["FALSE", "TRUE"], [1, 0]),
        (["no", "yes"], [True, False], [1, 0]),
        (["yes", "true"], ["TRUE"], [1]),
        ([f"s{n}" for n in range(300)], ["s299", None, "S200"], [299, -1, 200]),
    ],
)
def test_values_that_match_by_themselves(states, cells, codes):
    assert observe(add_node(Network(), "A", states), pl.DataFrame({"A": cells})).codes.tolist() == [codes]


@pytest.mark.parametrize(
    ("states", "cell"),
    [
        (["yes", "no"], "1"),
        (["01", "1"], "1.0"),
        (["NA", "Na"], "na"),
        (["a", "b"], "None"),
        (["0", "1"], "TRUE"),
    ],
)
def test_values_that_are_never_guessed(states, cell):
    network, frame = add_node(Network(), "A", states), pl.DataFrame({"A": [states[0], cell]})
    assert match(network, frame)["A"].values[0].meaning is Reading.UNKNOWN
    with pytest.raises(StudioError, match=f"“A”, row 2 .*“{cell}”.*Choose its state"):
        observe(network, frame)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "2,5", "?"], [1.234, 2.5, None]),
        (["1.234", "7"], [1.234, 7]),
        (["1,234", "1,234.5"], [1234, 1234.5]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["0,125", "−3", "1 200"], [0.125, -3, 1200]),
    ],
)
def test_numbers(cells, numbers):
    assert column_numbers(Dataset(pl.DataFrame({"A": cells})), "A").to_list() == numbers


def test_an_ambiguous_number_waits_for_a_decision():
    network = Network([discretise.numeric_node("A", [100])])
    data = Dataset(pl.DataFrame({"A": ["1,234", "80", None]}))
    with pytest.raises(StudioError, match=r"1,234.*decimal mark"):
        observe(network, data)
    assert observe(network, data.with_choices(Choices(decimal="."))).codes.tolist() == [[1, 0, -1]]
    assert observe(network, data.with_choices(Choices(decimal=",", missing=("80.0",)))).codes.tolist() == [
        [0, -1, -1]
    ]


def test_titles_match_and_other_columns_are_listed():
    data = Dataset(pl.DataFrame({"chest_pain": ["no", "Yes", "no"], "Ward": [1, 2, 3]}))
    matching = match(YES_NO, data)
    assert matching["chest_pain"].node == "A"
    assert [(each.text, each.count) for each in matching["chest_pain"].values] == [("no", 2), ("Yes", 1)]
    assert not matching.problems and "“Ward”" in matching.notes[0]
    assert row_findings(YES_NO, matching, data, 2) == {"A": "No"}


def test_rival_columns_wait_for_a_decision(tmp_path):
    (tmp_path / "a.csv").write_text("A,A\nYes,No\n")
    data = Dataset.of(tmp_path / "a.csv")
    with pytest.raises(StudioError, match="all match “A”"):
        observe(YES_NO, data)
    assert observe(YES_NO, data.with_choices(Choices({"A": None}))).codes.tolist() == [[1]]


def test_counts_are_never_passed_over():
    data = Dataset(pl.DataFrame({"A": ["Yes", "No"], "Freq": [3, 4], "Bad": [1, -1]}))
    with pytest.raises(StudioError, match="Use it as counts"):
        observe(YES_NO, data)
    assert observe(YES_NO, data.with_choices(Choices(counts="Freq"))).cases == 7
    with pytest.raises(StudioError, match=r"row 2 .*not a count"):
        observe(YES_NO, data.with_choices(Choices(counts="Bad")))


def test_options_decide_and_say_what_was_left_out(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("P,id\n1,a\nx,b\n0,c\n-9,d\n")
    data = load_dataset(
        YES_NO,
        CaseFile(tmp_path / "a.csv", ["P=A"], ["P:1=Yes", "P:0=No"], missing=["-9"], leave_out=["P:x"]),
    )
    coded, rows = observe_rows(YES_NO, data)
    assert (coded.codes.tolist(), rows.tolist()) == ([[0, 1, -1]], [0, 2, 3])
    told = capsys.readouterr().err
    assert "“id”" in told and "Left out 1 row" in told


@given(networks())
def test_codes_survive_a_frame_in_any_column_order_and_type(network):
    random = np.random.default_rng(0)
    codes = np.array([random.integers(-1, len(node.states), 20) for node in network], np.int8)
    frame = to_frame(network, Observations(codes))[:, ::-1]
    for each in (frame, frame.cast(pl.String), frame.cast(pl.String).cast(pl.Categorical)):
        assert np.array_equal(observe(network, each).codes, codes)


@given(st.lists(st.sampled_from([None, "Yes", "no ", "?"]), max_size=12))
def test_categories_are_coded_as_their_texts_are(cells):
    network, frame = add_node(Network(), "A"), pl.DataFrame({"A": cells}, {"A": pl.String})
    expected = [{"Yes": 0, "no ": 1}.get(cell, -1) for cell in cells]
    assert observe(network, frame.cast(pl.Categorical)).codes.tolist() == [expected]


def test_full_width_digits_are_numbers():
    data = Dataset(pl.DataFrame({"A": ["\uff13\uff16\uff0e\uff15", "−2"]}))
    assert column_numbers(data, "A").to_list() == [36.5, -2]
