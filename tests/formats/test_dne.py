"""Netica's text format. All numbers are illustrative."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from pgmstudio.errors import BadRows, StudioError
from pgmstudio.formats import dne, losses
from pgmstudio.formats.dne.syntax import parse as blocks_of
from pgmstudio.formats.extras.properties import STORED_CASE
from pgmstudio.formats.files import parse
from pgmstudio.model import Case, Mark, Network, Node, Note, Table
from pgmstudio.model.edits.states import rename_state, reorder_states
from tests.formats.models import awkward_network, rain, rich_networks

ROOT = "node A {states = (yes, no); probs = (0.3, 0.7);};"


def opened(body, **options):
    return parse(f"// ~->[DNET-1]->~\nbnet Demo {{\n{body}\n}};".encode(), **options)


def child(fields, **options):
    return opened(f"{ROOT}\nnode B {{parents = (A); {fields}}};", **options)


def rewritten(net):
    return dne.dumps(net).decode("ascii")


@pytest.mark.parametrize(
    ("fields", "rows"),
    [
        ("probs = ((0.9, 0.1), // yes ;\n (0.2, 0.8));", [[0.9, 0.1], [0.2, 0.8]]),
        ("probs = (.9, .1, 2e-1, 0.8);", [[0.9, 0.1], [0.2, 0.8]]),
        ("probs = ((0.9), (0.2));", [[0.9, 0.1], [0.2, 0.8]]),
        ("probs = (0.9, 0.1), (0.2, 0.8));", [[0.9, 0.1], [0.2, 0.8]]),
        ("probs = (#1, 0.2, 0.8);", [[0, 1], [0.2, 0.8]]),
        ("probs = ((@imposs, 1), (0.2, 0.8));", [[0, 1], [0.2, 0.8]]),
        ("functable = (high, #0);", [[0, 1], [1, 0]]),
        ("levels = (5, 7); functable = (7, 5);", [[0, 1], [1, 0]]),
        ("discrete = FALSE; levels = (0, 10, 20); functable = (20, 9.9);", [[0, 1], [1, 0]]),
        ("discrete = FALSE; levels = (INFINITY, 0, -INFINITY); functable = (-3, 0);", [[0, 1], [1, 0]]),
        ("discrete = FALSE; levels = (0, 0, 9); functable = (0.001, 0);", [[0, 1], [1, 0]]),
    ],
)
def test_ways_to_give_a_table(fields, rows):
    net = child(f"states = (low, high); {fields}").network
    assert net["B"].distribution.rows.tolist() == rows
    assert "pgmstudio" not in rewritten(net)
    assert parse(dne.dumps(net)).network == net


@pytest.mark.parametrize(
    "rows", ["(@imposs, @imposs, 0.2, 0.8)", "(@imposs, (0.2, 0.8))", "((*, *), (0.2, 0.8))"]
)
def test_rows_without_numbers_are_placeholders(rows):
    found = child(f"states = (low, high); probs = {rows};")
    net = found.network
    assert net["B"].distribution == Table([[0.5, 0.5], [0.2, 0.8]], [[Mark.PLACEHOLDER], [Mark.NONE]])
    assert "“B”" in found.omitted[0]


@pytest.mark.parametrize("rows", ["(0.9, 0.1)", "((0.9, 0.1), (0.2))", "((0.9, 0.1), (0.2, 0.2))"])
def test_bad_rows_are_named_and_can_be_repaired(rows):
    fields = f"states = (low, high); probs = {rows};"
    with pytest.raises(BadRows, match="A = no"):
        child(fields)
    assert child(fields, repair=True).network["B"].distribution.mark == Mark.REVIEW


def test_levels_name_states_and_go_back_as_they_came():
    net = child("discrete = FALSE; levels = (-INFINITY, 0, 2.5, INFINITY); evidence = #1; value = 2;").network
    assert net["B"].states == ("< 0", "0 to 2.5", ">= 2.5")
    assert net["B"].intervals == ((None, 0), (0, 2.5), (2.5, None))
    assert net.case(STORED_CASE).findings == {"B": 2.0}
    assert "levels = (-INFINITY, 0, 2.5, INFINITY);" in rewritten(net)
    assert rewritten(net).count("states =") == 1


def test_values_and_titles_follow_their_states():
    net = child('states = (a, b); statetitles = (, "B, or (so)"); levels = (1, 5); probs = (#0, #1);').network
    text = rewritten(reorder_states(rename_state(net, "B", "a", "c"), "B", ["b", "c"]))
    assert 'states = (b, c);\n\tstatetitles = ("B, or (so)", "c");\n\tlevels = (5, 1);' in text


def test_the_names_of_a_titled_network_and_its_constants_go_back():
    text = rewritten(
        opened('title = "My net"; node Heading {kind = CONSTANT; visual V1 {center = (90, 40);};};').network
    )
    assert "bnet Demo {" in text
    assert "node Heading {" in text
    assert "pgmstudio" not in text


def test_experience():
    for given_as, counts in (("12", [12, 12]), ("(3, 4.5)", [3, 4.5])):
        net = child(f"states = (a, b); probs = (#0, #1); numcases = {given_as};").network
        assert net["B"].distribution.counts.ravel().tolist() == counts
        assert parse(dne.dumps(net)).network == net


def test_strings_run_over_lines_and_errors_keep_their_line():
    body = 'comment = "See http://a.b \\\n\t\\"x\\";\\\n\t\\| y\\n\\\n\tz";\n'
    assert opened(body).network.description == 'See http://a.b "x"; y\nz'
    with pytest.raises(StudioError, match="Line 7"):
        opened(body + "node A ]")


def test_inheritance():
    net = opened(
        "define node two {states = (yes, no); probs = (0.5, 0.5);};"
        'define node rare (two) {probs = (0.1, 0.9); title = "Rare";};'
        'node A (rare) {title = "Own";}; node B (two) {};'
    ).network
    assert (net["A"].title, net["A"].states) == ("Own", ("yes", "no"))
    assert [node.distribution.rows.tolist() for node in net] == [[[0.1, 0.9]], [[0.5, 0.5]]]


def test_an_influence_diagram():
    net = opened(
        ROOT + "node D {kind = DECISION; states = (go, stay); parents = (A); functable = (go, go);};"
        "node U {kind = UTILITY; discrete = FALSE; parents = (D); functable = (1, 2);};"
    ).network
    assert net.names == ("A", "D")
    assert net["D"].decision
    assert net.omitted == ("Not used here: utilities (“U”).",)
    assert parse(dne.dumps(net)).network == net


def test_constants_stubs_colours_and_likelihoods():
    net = opened(
        "visual V2 {NodeSet Ill {Color = 0x00FF8000;};};"
        'node T {kind = CONSTANT; discrete = FALSE; title = "Rate"; value = 0.1;};'
        "node K {kind = CONSTANT; states = (a, b); evidence = b;};"
        "param X {kind = DISCONNECTED; states = (a, b);};"
        "node B {states = (a, b); parents = (K, X); functable = (a, a, a, b); likelihood = (1, 0.5);};"
        "NodeSet Ill {Nodes = (B);};"
    ).network
    assert [note.text for note in net.notes] == ["Rate = 0.1"]
    assert net["K"].distribution.rows.tolist() == [[0, 1]]
    assert net["X"].distribution.mark == Mark.PLACEHOLDER
    assert "“X”" in net.omitted[0]
    assert net["B"].colour == "#ff8000"
    assert net.case(STORED_CASE).findings == {"B": {"a": 1, "b": 0.5}}


def test_equations_and_missing_tables():
    fields = 'states = (a, b); equation = "B (A) = A";'
    fresh = child(fields + "functable = (a, b);")
    assert (fresh.omitted, b"B (A) = A" in dne.dumps(fresh.network)) == ((), True)
    assert fresh.network["B"].distribution.mark == Mark.NONE
    assert (
        child(fields + "functable = (a, b); EqnDirty = TRUE;").network["B"].distribution.mark == Mark.REVIEW
    )
    with pytest.raises(BadRows, match="Equation to Table"):
        child(fields)
    for bare in (child(fields, repair=True), child("numstates = 2;")):
        assert bare.network["B"].distribution == Table.placeholder((2, 2))
        assert "“B”" in bare.repaired[0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("states = (a, b); delays = ((1));", "time delay"),
        ("states = (a, b); levels = (1, 2, 3);", "3 levels but needs 2"),
        ("discrete = FALSE; levels = (1, 3, 2);", "rise or all fall"),
        ("states = (a, b); functable = (a, #2);", "no state of “B”"),
        ("states = (a, b) probs = (1, 0);", "semicolon"),
        ("numstates = 1e12;", "cannot have"),
        ("a {" * 200, "nested"),
    ],
)
def test_refusals_name_the_cause(fields, cause):
    with pytest.raises(StudioError, match=cause):
        child(fields)


def test_a_small_file_cannot_ask_for_huge_tables():
    wide = "".join(f"node N{index} {{numstates = 8000; parents = (A);}};" for index in range(3))
    with pytest.raises(StudioError, match="cells in all"):
        opened("node A {numstates = 8000;};" + wide)


def test_a_binary_file_is_named():
    with pytest.raises(StudioError, match=r"binary Netica file.*\.dne"):
        parse(b".NETA\0\x01\x81\xfe")


def assert_keeps_the_rules(net):
    text = rewritten(net)
    assert re.fullmatch(r"// ~->\[DNET-1\]->~\n[ -~\n\t]*", text)
    (bnet,), seen = blocks_of(text), set()
    for block in (bnet, *bnet.within("node")):
        for name in (block.name, *block.items("states"), *block.part("user").fields):
            assert re.fullmatch(r"[A-Za-z]\w{0,29}", name)
        assert set(block.items("parents")) <= seen
        assert min(block.part("visual").numbers("center"), default=0) >= 0
        seen.add(block.name)
    found = parse(text.encode())
    back = found.network
    assert found.omitted == ()
    assert replace(back, nodes=[back[name] for name in net.names]) == net


@settings(max_examples=40)
@given(rich_networks())
def test_random_models_keep_the_rules_and_come_back(net):
    assert_keeps_the_rules(net)


def test_awkward_and_long_names():
    assert_keeps_the_rules(awkward_network())
    long = [f"{'long ' * 9}{letter}" for letter in "abc"]
    nodes = [Node(name, long, (), Table(np.ones(3) / 3)) for name in long]
    net = Network(nodes, cases=[Case(STORED_CASE, {long[1]: long[2]})], notes=[Note("é", (-5.0, 0.5))])
    assert_keeps_the_rules(net)
    assert losses(net, "a.dne") == []


def test_a_change_made_in_netica_wins_over_our_user_fields():
    net = rain()
    net = net.with_nodes([replace(net["Rain"], title="Crêpe", position=(40.5, 20.0), faults=("yes",))])
    text = rewritten(net).replace('"Crepe"', '"Shower"').replace("(40, 20)", "(90, 20)")
    node = parse(text.encode()).network["Rain"]
    assert (node.title, node.position, node.faults) == ("Shower", (90, 20), ("yes",))
    renamed = parse(text.replace("(yes, no)", "(wet, dry)").encode())
    assert renamed.network["Rain"].states == ("wet", "dry")
    assert "no longer fits" in renamed.omitted[0]
