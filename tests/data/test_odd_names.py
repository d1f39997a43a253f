"""A node's name may be any text, even one that polars would take for a pattern."""

from dataclasses import replace

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.data import (
    Choices,
    Dataset,
    Reading,
    delimited,
    match,
    nodes_from_columns,
    observe,
    write_table,
)
from pgmstudio.model import edits

PLAIN = ["Cause", "Level", "Size"]
PATTERNS = [
    "^a$",
    "*",
    "^.*$",
    "^($",
    "^Level|a$",
    "a",
    "literal",
    "value",
    "rows",
    "=a",
    'a"b',
    "a,b",
    "len",
]
odd_names = st.lists(st.sampled_from(PATTERNS), min_size=3, max_size=3, unique=True)


def model(cause, level, size):
    return pgm.Network(
        [
            pgm.Node(cause, ("yes", "no"), (), pgm.Table([0.4, 0.6])),
            pgm.Node(level, ("low", "-high"), (cause,), pgm.Table([[0.9, 0.1], [0.2, 0.8]])),
            pgm.Node(size, (), (cause,), pgm.Gaussian.of([0, 3], [], 1)),
        ]
    )


def answers(names, path):
    """Whatever can be done with a table, in terms that do not depend on its headings."""
    net = model(*names)
    discrete = edits.remove_nodes(net, names[2:], pgm.query(net).vector)
    write_table(pgm.sample(net, 200, seed=1, blank=0.3), path)
    data = Dataset.of(path)
    assert data.frame.columns == names
    fewer = data.with_choices(Choices().with_value(names[1], "low", Reading.LEAVE_OUT))
    predicted = pgm.predict(discrete, data, names[:1]).frame
    write_table(predicted, path.with_stem("predicted"))
    return (
        [replace(column, name="", node="") for column in match(net, data).columns],
        [node.states for node in nodes_from_columns(pgm.Network(), data, names)],
        observe(net, fewer).codes.tolist(),
        round(pgm.fit(discrete, data, restarts=0).log_likelihood, 6),
        Dataset.of(path.with_stem("predicted")).frame.rows(),
        {frozenset(map(names.index, arc)) for arc in pgm.learn(data, method="chow-liu").arcs},
    )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@settings(max_examples=3)
@given(names=odd_names)
@example(names=["^a$", "*", "^($"])
@example(names=["*", "^($", "^a$"])
def test_odd_names_give_the_answers_of_plain_ones(tmp_path_factory, suffix, names):
    path = tmp_path_factory.mktemp("odd") / f"cases{suffix}"
    assert answers(names, path) == answers(PLAIN, path)


@pytest.mark.parametrize("name", PATTERNS[:4])
def test_a_long_file_keeps_each_column_apart(tmp_path, monkeypatch, name):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 4000)
    frame = pl.DataFrame({name: ["x", "y"] * 1000, "a": [f"p{row}" for row in range(2000)]})
    write_table(frame, tmp_path / "long.csv")
    held = Dataset.of(tmp_path / "long.csv").frame
    assert held.dtypes == [pl.Categorical, pl.String] and held.rows() == frame.rows()


@pytest.mark.parametrize(("node", "owner"), [("^a$", "*"), ("*", "^a$")])
def test_sequences_take_odd_names(node, owner):
    casino, rolls, games = pgm.load("casino"), [6, 6, 1, 6], ["a", "a", "b", "b"]
    odd = pgm.sequence(edits.rename_node(casino, "Roll", node), {node: rolls, owner: games}, by=owner)
    assert odd.log_likelihood == pgm.sequence(casino, {"Roll": rolls, "By": games}, by="By").log_likelihood


def test_a_full_stop_after_a_word_makes_no_new_state():
    cases = pl.DataFrame({"Sex": ["male", "male.", "Female", "female,", "male", "Female", "n/a."]})
    net = nodes_from_columns(pgm.Network(), cases, ["Sex"])
    assert net["Sex"].states == ("Female", "male")
    assert observe(net, cases).codes.tolist() == [[1, 1, 0, 0, 1, 0, -1]]


def test_states_that_differ_by_a_full_stop_stay_apart():
    net = edits.add_node(pgm.Network(), "Kind", ["no", "no."])
    assert observe(net, pl.DataFrame({"Kind": ["No.", "NO"]})).codes.tolist() == [[1, 0]]
