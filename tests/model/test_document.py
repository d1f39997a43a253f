import math

import pytest

from pgmstudio.model import Network, RuledOut, edits
from pgmstudio.model.document import Change, Document
from pgmstudio.model.history import History
from pgmstudio.model.rough_priors import rough_priors
from pgmstudio.notation import from_log, percent

NET = edits.add_node(edits.add_node(Network(), "A", "xyz", position=(0, 0)), "B")
WEIGHTS = {"x": 0.1, "y": 0.2, "z": 0.3}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x", "w"),
        ("y", "y"),
        (RuledOut("x", "y"), RuledOut("w", "y")),
        (WEIGHTS, {"w": 0.1, "y": 0.2, "z": 0.3}),
    ],
)
def test_findings_follow_renames(before, after):
    document = Document(NET, {"A": before}).rename_state("A", "x", "w").rename_node("A", "C")
    assert document.findings == {"C": after}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x", "y"),
        (RuledOut("x"), None),
        (RuledOut("y"), None),
        (RuledOut("x", "y"), RuledOut("y")),
        (WEIGHTS, None),
    ],
)
def test_findings_follow_a_merge_only_where_they_still_hold(before, after):
    assert (
        Document(NET, {"A": before}).merge_state("A", "x", "y", rough_priors(NET)).findings.get("A") == after
    )


def test_findings_go_with_their_node_or_state():
    document = Document(NET, {"A": "x", "B": "Yes"})
    assert document.with_network(edits.remove_state(NET, "A", "x")).findings == {"B": "Yes"}
    assert document.with_network(edits.remove_nodes(NET, ["B"], rough_priors(NET))).findings == {"A": "x"}


def test_a_change_says_what_must_be_computed_again():
    def change(network):
        return Document(network).change_from(Document(NET)) & Change.BELIEFS

    assert change(edits.move_nodes(NET, {"A": (5, 5)})) == Change.NONE
    assert change(edits.set_rows(NET, "A", 0, [0.9, 0.9, 0])) == Change.NONE
    assert change(edits.set_rows(NET, "A", 0, [0.9, 0.1, 0])) == Change.NUMBERS
    assert change(edits.add_arc(NET, "A", "B")) == Change.MODEL
    assert Document(NET, {"B": "No"}).change_from(Document(NET)) == Change.FINDINGS


def test_a_tie_is_rounded_alike_whatever_its_last_bits_and_two_sides_add_up():
    for noise in (-1e-15, 0, 1e-15):
        assert [percent(p + noise) for p in (0.0735, 0.9265, 0.0515)] == ["7.4", "92.6", "5.2"]
    assert percent(0.07349999) == "7.3"


def test_only_certainty_prints_as_0_or_100():
    assert [percent(p) for p in (0, 1e-300, 0.8244, 0.99996, 1)] == ["0", "<0.1", "82.4", ">99.9", "100"]
    logs = (0, math.log(0.999), math.log(0.0851), math.log(9.99e-7), -2000 * math.log(10) + math.log(3.1))
    assert [from_log(value) for value in logs] == ["1", ">0.99", "0.085", "1.0e-6", "3.1e-2000"]


def test_old_steps_drop_their_indexes_and_still_answer():
    first = edits.add_arc(edits.add_node(edits.add_node(Network(), "A"), "B"), "A", "B")
    history, children = History(Document(first)), first.children
    for name in "CD":
        history.record("add", Document(edits.add_node(history.present.network, name)))
    assert not {"children", "arcs", "_by_name"} & vars(first).keys()
    assert (first.children, first["B"].parents) == (children, ("A",))
