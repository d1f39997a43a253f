"""Stretches of the most probable path, and files of bare values."""

from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.sequences.stretches import stretches

CASINO = pgm.load("casino")


def found_in(rolls):
    return stretches(pgm.sequence(CASINO, {"Roll": list(rolls)}), "Die")


@given(st.lists(st.sampled_from(["6" * 12, "12345" * 4, "3", "6"]), min_size=1, max_size=12).map("".join))
def test_stretches_are_the_loaded_runs_of_the_path(rolls):
    result, found = pgm.sequence(CASINO, {"Roll": list(rolls)}), found_in(rolls)
    path = result.path["Die"]
    runs = [list(run) for state, run in groupby(range(len(path)), path.__getitem__) if state == "Loaded"]
    assert list(zip(found.starts, found.ends, strict=True)) == [(run[0], run[-1] + 1) for run in runs]
    assert found.probabilities == pytest.approx([result.smoothed["Die"][run, 1].mean() for run in runs])


def test_the_answer_in_words():
    assert found_in("6" * 9).sentence == "On the most probable path, Die was Loaded throughout."
    twice = found_in(("6" * 20 + "12345" * 8) * 2)
    assert twice.sentence.endswith("Die was Loaded at steps 1–20 and 61–80, and otherwise Fair.")
    doubtful = found_in("12345" * 4 + "666" + "12345" * 4).sentence
    assert "Die was Fair throughout. The doubt is greatest at step 22:" in doubtful


@pytest.mark.parametrize(
    "text",
    [
        "3156?6624166",
        "315 6?6 624 166\n",
        "3156?6\r\n\r\n624166\r\n",
        "3,1,5,6,,6,6,2,4,1,6,6",
        "3;1;5;6;?;6\n6;2;4;1;6;6\n",
        "\n".join("3156?6624166"),
        "\n".join(["throw", *"3156?6624166"]),
    ],
)
def test_a_file_of_bare_values_is_the_same_sequence(tmp_path, text):
    (path := tmp_path / "rolls.txt").write_text(text)
    result, clean = pgm.sequence(CASINO, path), pgm.sequence(CASINO, {"Roll": list("3156?6624166")})
    assert result.smoothed["Die"] == pytest.approx(clean.smoothed["Die"])
    assert any("Roll" in note for note in result.notes)


@pytest.mark.parametrize(
    ("model", "text", "cause"),
    [
        ("casino", "1 3\n2 6\n3 6\n", "(?i)header|column"),
        ("casino", "3\n1\n\n6\n", "gap or spacing"),
        ("casino", "3\n1\n7\n6\n", "“7”"),
        ("tracking", "seconds\n1.5\n2.5\n", "(?i)header|column"),
    ],
)
def test_a_file_that_could_mean_something_else_is_refused(tmp_path, model, text, cause):
    (path := tmp_path / "values.txt").write_text(text)
    with pytest.raises(pgm.StudioError, match=cause):
        pgm.sequence(pgm.load(model), path)
