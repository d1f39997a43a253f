"""Reading what was typed, and summing steps up into pixels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.sequences import text as sequence_text
from pgmstudio.model import edits
from pgmstudio.ui.timeline import lanes

ROLL = pgm.load("casino")["Roll"]
SKY = pgm.Node("Sky", ("Rain", "No rain"), (), pgm.Table(np.array([0.5, 0.5])))
LEVEL = edits.add_continuous_node(pgm.Network(), "Level")["Level"]


@pytest.mark.parametrize(
    ("node", "text", "values"),
    [
        (ROLL, "3 1 ? 6", "3|1|?|6"),
        (ROLL, "31?6", "3|1|?|6"),
        (ROLL, "3, 1,, 6,", "3|1||6"),
        (ROLL, "3\r\n\r\n6\r\n", "3||6"),
        (ROLL, "3\t\t6", "3||6"),
        (ROLL, "315\n\n666", "3|1|5|6|6|6"),
        (ROLL, "3 12 6", "3|12|6"),
        (ROLL, "31 NA 66", "3|1|NA|6|6"),
        (SKY, "rain no rain Rain", "rain|no rain|Rain"),
        (LEVEL, "1,5 2,25 ? -3", "1,5|2,25|?|-3"),
        (LEVEL, "1,5\n2,25\n", "1,5|2,25"),
        (LEVEL, "1.5,2.5, 3", "1.5|2.5|3"),
    ],
)
def test_one_nodes_values_typed_or_pasted(node, text, values):
    assert sequence_text.line_values(node, text) == values.split("|")
    assert sequence_text.block([node], text) == {node.name: values.split("|")}


def test_a_block_fills_nodes_from_the_left():
    assert sequence_text.block([ROLL, SKY], "3\tRain\n\tNo rain\n") == {
        "Roll": ["3", ""],
        "Sky": ["Rain", "No rain"],
    }
    for text in ("1\t3\n2\t6\n", "1,3\n2,6\n", "1;3\n2;6\n"):
        with pytest.raises(pgm.StudioError, match="2 columns"):
            sequence_text.block([ROLL], text)


@given(st.lists(st.integers(-1, 2), min_size=1, max_size=40), st.sets(st.integers(0, 50), min_size=2))
def test_a_pixel_holds_the_shares_of_its_steps(codes, edges):
    codes, edges = np.array(codes, np.int8), np.array(sorted(edges))
    parts = np.split(codes, edges)[1:-1]
    expected = np.array([[(part == state).sum() / max(len(part), 1) for part in parts] for state in range(3)])
    assert lanes.shares(codes, 3, edges) == pytest.approx(expected)
    assert lanes.averaged(np.arange(3)[:, None] == codes, edges) == pytest.approx(expected)
