"""Rows of units, and files without a header."""

from itertools import product

import pytest

from pgmstudio import Network, StudioError
from pgmstudio.data import Dataset, nodes_from_columns, observe, read_table
from pgmstudio.model.edits import add_node
from tests.data.test_reading import pumps, saved


def lines(*columns, times=2):
    return "".join(",".join(row) + "\n" for row in product(*columns)) * times


@pytest.mark.parametrize("above", ["", "Pump log\n\n", "Site:;North;Year:;2026\n"])
@pytest.mark.parametrize(
    "units",
    [
        ";°C;;",
        ";-;;",
        "-;deg C;-;-",
        "code;K;level;yes/no",
        "[-];[°C];[dB];[y/n]",
        ";;low/high;",
        "\n;mg/L;;",
        ";°C",
    ],
)
def test_a_row_of_units_is_passed_over(tmp_path, above, units):
    data = Dataset.of(saved(tmp_path, pumps(above, units + "\n")))
    assert data.frame.equals(read_table(saved(tmp_path, pumps(), "clean.csv")))
    assert "row of units" in " ".join(data.notes)


def test_units_need_not_be_known(tmp_path):
    frame = read_table(saved(tmp_path, "Alter;Menge\nJahre;Stück\n" + "1;2\n3;4\n" * 5))
    assert (frame.columns, frame.height) == (["Alter", "Menge"], 10)


@pytest.mark.parametrize("first", ["P;hot;;", "P;<5;;", "P;°C;low;no", "P;n/a;;", "P;37°C;;"])
def test_an_odd_case_is_not_taken_for_units(tmp_path, first):
    assert read_table(saved(tmp_path, pumps(below=first + "\n"))).height == 41


@pytest.mark.parametrize(
    "content",
    [
        lines(["yes", "no"], ["no", "yes"], ["low", "high"]),
        lines(["sunny", "wet"], ["hot", "mild"], ["high", "normal"], ["calm", "windy"]),
        lines(["63", "41"], ["male", "female"]),
        "".join(f"P{n},{'ab'[n % 2]}\n" for n in range(9)),
        "".join(f"{n + 1}.02.2025,{'ab'[n % 2]}\n" for n in range(9)),
        "rare,a,c,e,g\n" + lines(["x", "y"], "ab", "cd", "ef", "gh"),
        "?,a,c,e\n" + lines("xy", "ab", "cd", "ef"),
    ],
)
def test_a_file_of_words_without_a_header_keeps_its_first_row(tmp_path, content):
    frame = read_table(saved(tmp_path, content))
    assert frame.rows() == [tuple(line.split(",")) for line in content.splitlines()]


@pytest.mark.parametrize(
    "content", [lines(["Rain", "Dry"], ["Wind", "Calm"]), "yes\nno\nyes\n", "63,1\n41,0\n50,1\n"]
)
def test_a_first_row_that_could_be_either_makes_no_nodes(tmp_path, content):
    data = Dataset.of(saved(tmp_path, content))
    with pytest.raises(StudioError, match=r"first row.*add a header"):
        nodes_from_columns(Network(), data, data.frame.columns)


@pytest.mark.parametrize("times", [2, 3, 7])
def test_a_second_header_above_few_cases_makes_no_states(tmp_path, times):
    content = "Sky,Ground\nRain,Wet\n" + lines(["yes", "no"], ["yes", "no"], times=times)
    data = Dataset.of(saved(tmp_path, content))
    with pytest.raises(StudioError, match=r"Line 2, “Rain, Wet”.*second header"):
        nodes_from_columns(Network(), data, data.frame.columns)


def test_the_nodes_of_a_model_settle_the_doubt(tmp_path):
    network = add_node(add_node(Network(), "Rain", ("Rain", "Dry")), "Wind", ("Wind", "Calm"))
    path = saved(tmp_path, "Rain,Wind\n" + lines(["Rain", "Dry"], ["Wind", "Calm"]))
    assert len(observe(network, path)) == 8


@pytest.mark.parametrize(
    "content",
    [
        "Smoker,Fever\n" + lines(["Smoker", "Non-smoker"], ["Fever", "No fever"]),
        "Rain,Season\n" + lines(["Rain", "Dry"], ["summer", "winter"]),
        "2019,2020,2021\n" + lines("12", "34", "56"),
        "Ward,1,2\n" + lines("AB", "12", "12"),
    ],
)
def test_a_heading_may_be_like_a_value(tmp_path, content):
    data = Dataset.of(saved(tmp_path, content))
    assert ",".join(data.frame.columns) == content.splitlines()[0] and not data.doubt


def test_states_share_the_usual_letter_case_of_their_column(tmp_path):
    path = saved(tmp_path, "Sex\n" + "f\n" * 5 + "F\n" * 4 + "M\n" * 7 + "m\n" * 3)
    assert nodes_from_columns(Network(), path, ["Sex"])["Sex"].states == ("F", "M")


def test_a_word_among_measurements_is_named_and_makes_no_states(tmp_path):
    with pytest.raises(StudioError, match="also “hot”"):
        nodes_from_columns(Network(), saved(tmp_path, pumps(below="P;hot;low;no\n")), ["Heat"])
