import numpy as np
import polars as pl
import pytest

import pgmstudio as pgm
from pgmstudio.data import Choices, Dataset
from pgmstudio.learning.structure.preparation import prepare

ROWS = 150
RNG = np.random.default_rng(0)
SICK = RNG.choice(["no", "yes"], ROWS)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("row", RNG.permutation(ROWS), "identifies"),
        ("record", np.arange(ROWS) * 37 + 1000, "identifies"),
        ("PatientID", RNG.integers(1000, 9000, ROWS // 2).repeat(2), "identifies"),
        ("name", [f"P{row}" for row in range(ROWS)], "identifies"),
        ("remark", [f"seen {row % 90}" for row in range(ROWS)], "free text"),
        ("Seen by", ["Achterberg", "Villalobos"] * (ROWS // 2), "people's names"),
        ("Technician", ["j smith", "a jones"] * (ROWS // 2), "people's names"),
        ("Surname", ["Li", "Wu"] * (ROWS // 2), "identifies"),
        ("Patient", ["Achterberg", "Villalobos"] * (ROWS // 2), "identifies"),
        ("Patient no.", [f"H{row % 12:06}" for row in range(ROWS)], "identifies"),
        ("MRN", [7731004, 7731950] * (ROWS // 2), "identifies"),
        ("Date of birth", ["1931-02-11", "1958-07-30"] * (ROWS // 2), "identifies"),
        ("GP", ["Dr Li", "Dr. Wu"] * (ROWS // 2), "people's names"),
        ("contact", ["a@example.org", "b@example.org"] * (ROWS // 2), "people's names"),
        ("Notes", ["call Okafor back", "see letter", None] * (ROWS // 3), "free text"),
        ("mass", [f"{row % 40}{' kg' * (row % 3 == 0)}" for row in range(ROWS)], "“0 kg”"),
        ("site", ["Leeds", "leeds "] * (ROWS // 2), "constant"),
        ("smoker", ["yes", ""] * (ROWS // 2), "If a gap means"),
        ("spare", [None] * ROWS, "no values"),
        ("crp", ["<5", *(str(row % 40) for row in range(1, ROWS))], "“<5”"),
    ],
)
def test_columns_that_are_no_variables_are_left_aside(name, cells, reason):
    learned = pgm.learn(pl.DataFrame({"sick": SICK, name: cells}))
    assert learned.network.names == ("sick",)
    assert reason in learned.left_aside[name]


def test_measurements_are_cut_even_if_all_differ():
    frame = pl.DataFrame({"lipid": RNG.permutation(90_000)[:ROWS], "dose": np.sort(RNG.random(ROWS))})
    prepared = prepare(frame)
    assert [len(node.intervals) for node in prepared.network] == [3, 3]
    assert "“lipid”, “dose”" in prepared.notes[0]


def test_a_repeated_column_is_pointed_out():
    frame = pl.DataFrame({"sick": SICK, "well": SICK == "no", "other": SICK[::-1]})
    [note] = [note for note in pgm.learn(frame).notes if "repeat" in note]
    assert "“sick”, “well”." in note


def test_a_likely_slip_is_pointed_out():
    assert "“sick = yse”" in pgm.learn(pl.DataFrame({"sick": [*SICK, "yse"]})).notes[0]


def test_a_repeated_slip_and_a_dash_are_pointed_out():
    scan = ["abnormal"] * 100 + ["unclear"] * 5 + ["abnromal"] * 3 + ["-"] * 2
    notes = pgm.learn(pl.DataFrame({"scan": scan, "swab": ["+", "-"] * 55})).notes
    assert [note for note in notes if "slip" in note or "gap" in note] == [
        "“-” is a state of “scan”. If it marks a gap, read it as missing.",
        "In “scan”, “abnromal” is a state of its own. Is it a slip for “abnormal”?",
    ]


def test_short_answers_and_the_unit_of_the_heading_equal_the_clean_table():
    heat = [f"{36 + row % 40 / 10:.1f}" for row in range(ROWS)]
    clean = {"sick": list(SICK), "Heat (°C)": heat}
    untidy = {
        "sick": [cell if row % 5 else cell[0].upper() for row, cell in enumerate(SICK)],
        "Heat (°C)": [cell if row % 3 else f"{cell} °C" for row, cell in enumerate(heat)],
    }
    expected, learned = (pgm.learn(pl.DataFrame(columns)) for columns in (clean, untidy))
    assert learned.network["sick"].states == ("no", "yes")
    assert learned.network["Heat (°C)"].intervals == expected.network["Heat (°C)"].intervals
    assert learned.score == pytest.approx(expected.score)


def test_n_is_not_no_where_nothing_says_yes():
    assert prepare(pl.DataFrame({"wind": ["N", "S", "no"] * 9})).network["wind"].states == ("N", "no", "S")


def test_columns_that_name_nobody_are_kept():
    columns = {"Nurse": ["TRUE", "FALSE"], "Operator": ["A", "B"], "Caused by": ["Wear", "Drift"]}
    frame = pl.DataFrame({name: cells * 20 for name, cells in (columns | {"Title": ["Mr", "Mrs"]}).items()})
    assert not prepare(frame).left_aside


def test_a_personal_column_is_used_once_it_is_given_a_node():
    data = Dataset.of(pl.DataFrame({"sick": SICK, "Subject ID": ["a", "b"] * (ROWS // 2)}))
    chosen = data.with_choices(data.choices.with_column("Subject ID", "Subject"))
    assert prepare(chosen).network.names == ("sick", "Subject")


def test_a_table_of_counts_is_never_taken_for_cases():
    frame = pl.DataFrame({"a": list("xxyy"), "b": list("xyxy"), "Freq": [90, 10, 10, 90]})
    with pytest.raises(pgm.StudioError, match="how many cases"):
        pgm.learn(frame)
    counted = pgm.learn(Dataset(frame, choices=Choices(counts="Freq")))
    spelt_out = pgm.learn(frame[np.arange(4).repeat(frame["Freq"])], ignore=["Freq"])
    assert (
        counted.score == pytest.approx(spelt_out.score) == pgm.learn(frame.rename({"Freq": "NumCases"})).score
    )


def test_nothing_to_learn_from():
    with pytest.raises(pgm.StudioError, match="constant"):
        pgm.learn(pl.DataFrame({"a": ["x", "x"]}))


def test_every_public_file_gives_a_network_that_answers(shared):
    for path in sorted((shared / "corpus" / "data").iterdir()):
        net = pgm.learn(path).network
        assert sum(pgm.query(net)[net.names[0]].values()) == pytest.approx(1), path


@pytest.mark.parametrize(
    ("heading", "values", "reason"),
    [
        ("Surname", ["Ash", "Birch", "Cedar", "Elm", "Fir"], "names"),
        ("Seen", [f"2024-03-0{day}" for day in range(1, 7)], "dates"),
        ("Seen", [f"{day}/3/24" for day in range(1, 7)], "dates"),
    ],
)
def test_names_and_dates_that_repeat_make_no_states(heading, values, reason):
    frame = pl.DataFrame({heading: values * 10, "Ill": ["yes", "no"] * 5 * len(values)})
    assert reason in prepare(frame).left_aside[heading]
