"""What holds for every kind, and for a gate whose table could never be made."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.reports.tables import printed_tables
from pgmstudio.errors import ModelError, StudioError, TooLarge
from pgmstudio.formats.schema.kinds import RECORDS
from pgmstudio.model import Mark, Table, edits
from pgmstudio.model.document import Change, Document
from pgmstudio.model.kinds.formula import Formula
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.problems import node_problems
from pgmstudio.model.rough_priors import rough_priors
from tests.kinds import MAKERS, many_causes, with_kind
from tests.networks import marginals, random_network

# Those that cannot stand in for a table are tested in test_fields.py and test_continuous.py.
KINDS = [record.saves for record in RECORDS if not issubclass(record.saves, Potential | Linear)]
every_kind = pytest.mark.parametrize("kind", KINDS)


def example(kind, seed):
    net = edits.add_node(random_network(seed, size=4), "spare")
    name = max(net, key=lambda node: len(node.parents)).name
    return with_kind(net, name, kind, seed), name


def beliefs(net):
    return {
        (name, state): chance
        for name, chances in marginals(net).items()
        for state, chance in zip(net[name].states, chances, strict=True)
    }


def reloaded(net, extension, change=lambda text: text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"model{extension}")
        pgm.save(net, path)
        path.write_text(change(path.read_text()))
        return pgm.load(path)


def test_every_kind_has_an_example():
    assert set(MAKERS) == set(KINDS)


@every_kind
@settings(max_examples=10)
@given(seed=st.integers(0, 10**6))
def test_edits_keep_beliefs_and_the_kind_and_survive_every_format(kind, seed):
    net, name = example(kind, seed)
    node, before = net[name], beliefs(net)
    steps = [
        (edits.add_arc, "spare", name),
        (edits.reorder_parents, name, ["spare", *node.parents[::-1]]),
        *(
            (edits.reorder_states, each, np.roll(net[each].states, 1).tolist())
            for each in (name, *node.parents)
        ),
        *((edits.add_state, each, "new") for each in (*node.parents[:1], name)),
        *((edits.remove_state, each, "new") for each in (*node.parents[:1], name)),
        (edits.rename_node, "spare", "other"),
        (edits.remove_arc, "other", name, lambda _: np.array([0.5, 0.5])),
        (edits.rename_node, "other", "spare"),
    ]
    for edit, *arguments in steps:
        net = edit(net, *arguments)
        assert type(net[name].distribution) is kind
        now = beliefs(net)
        shared = now.keys() & before.keys()
        assert {key: now[key] for key in shared} == pytest.approx({key: before[key] for key in shared})
    for extension in (".json", ".xml", ".bif"):
        assert reloaded(net, extension) == net
    converted = edits.to_table(net, name)
    assert type(converted[name].distribution) is Table and beliefs(converted) == beliefs(net)


@every_kind
def test_nothing_converts_a_kind_unasked(kind):
    net, name = example(kind, 3)
    with pytest.raises(ModelError, match=f"“{name}”.*Convert it to a table"):
        edits.reverse_arc(net, net[name].parents[0], name)
    with pytest.raises(ModelError, match="Convert it to a table"):
        edits.set_rows(net, name, 0, np.eye(len(net[name].states))[0])


def test_a_mark_is_a_problem_until_reviewed_and_changes_no_number():
    net, name = example(Gate, 3)
    marked = edits.add_arc(net, "spare", name)
    assert [problem.summary for problem in node_problems(marked[name])] == ["numbers to review"]
    reviewed = edits.mark_reviewed(marked, name)
    assert not node_problems(reviewed[name])
    assert not Document(reviewed).change_from(Document(marked)) & Change.MODEL
    assert Document(with_kind(net, name, Gate, 4)).change_from(Document(net)) & Change.NUMBERS


def test_a_table_that_another_program_changed_wins_over_the_property():
    net = many_causes(1)
    assert reloaded(net, ".xml", lambda text: text.replace("0.608", "0.6080000001")) == net
    edited = reloaded(net, ".xml", lambda text: text.replace("0.02 0.98", "0.25 0.75"))["effect"].distribution
    assert type(edited) is Table and edited.mark == Mark.REVIEW and edited.rows[1].tolist() == [0.25, 0.75]


def test_a_formula_that_reads_measurements_survives_bif():
    net = edits.set_cuts(edits.add_node(edits.add_node(pgm.Network(), "load"), "trip"), "load", [10, 20])
    net = edits.update_node(edits.add_arc(net, "load", "trip"), "trip", distribution=Formula("load >= 20"))
    assert reloaded(net, ".bif") == net


def test_forty_causes_are_edited_saved_and_printed_without_a_table():
    net = many_causes()
    assert rough_priors(net)("effect")[1] == pytest.approx(0.98 * (1 - 0.05 * 0.6) ** 40)
    net = edits.add_arc(edits.add_node(net, "spare"), "spare", "effect")
    net = edits.set_cuts(edits.add_state(net, "c0", "Perhaps"), "c1", [1, 2])
    net = edits.remove_nodes(net, ["c2"], rough_priors(net))
    net = edits.paste(net, edits.copy_nodes(net, ["effect"], rough_priors(net)))
    assert reloaded(net, ".json") == net
    [printed] = printed_tables(net, [net["effect"]])
    assert printed.cut and printed.height == 9 * 2**38 and len(printed.rows[0].given) == 40


@pytest.mark.parametrize(
    "need",
    [
        lambda net: edits.to_table(net, "effect"),
        lambda net: reloaded(net, ".bif"),
        lambda net: reloaded(net, ".xml"),
    ],
)
def test_what_needs_the_table_of_forty_causes_names_the_node(need):
    with pytest.raises(StudioError, match="needs the whole table of “effect”"):
        need(many_causes())


def test_a_kind_has_the_limit_on_parents():
    with pytest.raises(TooLarge, match="61 parents"):
        edits.add_arc(edits.add_node(many_causes(60), "spare"), "spare", "effect")
