"""GeNIe's dynamic networks."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.errors import FileError
from pgmstudio.formats import losses, read, save, xdsl
from pgmstudio.formats.files import parse
from pgmstudio.model import Mark, Network, Node, Table, edits
from pgmstudio.model.kinds.gate import Gate

STATES = '<state id="a"/><state id="b"/>'
PUMP = f"""<smile version="1.0" id="Pump"><nodes>
<cpt id="Make">{STATES}<probabilities>0.4 0.6</probabilities></cpt>
<cpt id="Wear" dynamic="plate">{STATES}<parents>Make</parents><probabilities>1 0 0.5 0.5</probabilities></cpt>
<cpt id="End" dynamic="terminal">{STATES}<parents>Wear</parents><probabilities>1 0 0 1</probabilities></cpt>
</nodes><dynamic numslices="3">
<cpt id="Wear" order="1"><parents>Wear</parents>
<probabilities>0.9 0.1 0 1 0.7 0.3 0.2 0.8</probabilities></cpt>
</dynamic></smile>"""


def test_a_node_outside_the_plate_holds_for_all_steps():
    net = parse(PUMP.encode()).network
    assert "“End”" in net.omitted[0]
    beliefs = pgm.query(pgm.unroll(net, 2), {"Wear_2": "b"})
    weights = np.array([0.4 * 0.1, 0.6 * (0.5 * 0.3 + 0.5 * 0.8)])
    for name in ("Make_1", "Make_2"):
        assert beliefs.vector(name) == pytest.approx(weights / weights.sum())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('order="1"', 'order="2"', "more than one time step.*“Wear”"),
        ('id="Make"', 'id="Make" dynamic="anchor"', "Initial conditions.*“Make”"),
        ('"1"><parents>Wear', '"1"><parents>Tear', "“Tear”"),
        ("0.2 0.8", "", "6 numbers but needs 8"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(old, new, cause):
    with pytest.raises(FileError, match=cause):
        parse(PUMP.replace(old, new).encode())


def test_it_unrolls_as_genie_does(shared):
    ours = pgm.unroll(read(shared / "corpus/xdsl/paleari_Es2.xdsl").network, 5)
    theirs = read(shared / "corpus/xdsl/paleari_Es2_Unrolled.xdsl").network

    def in_genie(name):
        stem, step = name.rsplit("_", 1)
        return stem if step == "1" else f"{stem}_{int(step) - 1}"

    assert sorted(map(in_genie, ours.names)) == sorted(theirs.names)
    for node in ours:
        other = theirs[in_genie(node.name)]
        # GeNIe unrolls a decision to a uniform node without parents.
        if not node.decision:
            assert tuple(map(in_genie, node.parents)) == other.parents
            assert node.table("A test").probabilities == pytest.approx(other.table("A test").probabilities)


def steps_in(data):
    """Where each node is in time, and all that is said of the later steps."""
    root = ElementTree.fromstring(data)
    later = {
        (each.tag, each.get("id"), each.get("order"), part.tag): [
            word if part.tag == "parents" else pytest.approx(float(word)) for word in part.text.split()
        ]
        for each in root.find("dynamic")
        for part in each
    }
    return (
        {each.get("id"): each.get("dynamic") for each in root.find("nodes")},
        root.find("dynamic").attrib,
        later,
    )


def test_it_is_handed_back_in_place_with_its_terminal_node(tmp_path):
    (path := tmp_path / "pump.xdsl").write_text(PUMP)
    net = read(path).network
    assert save(net, path) == []
    assert steps_in(path.read_bytes()) == steps_in(PUMP)
    assert read(path).network == net


@pytest.mark.parametrize("name", ["mb_RS_Latch", "paleari_Es2", "smiletut_tutorial6"])
def test_genies_own_files_are_handed_back(shared, name):
    path = shared / f"corpus/xdsl/{name}.xdsl"
    net = read(path).network
    assert losses(net, "back.xdsl") == []
    data = xdsl.dumps(net)
    assert steps_in(data) == steps_in(path.read_bytes())
    plates = [
        ElementTree.fromstring(each).find("extensions/genie/plate") for each in (data, path.read_bytes())
    ]
    assert (plates[0].text, plates[0].attrib) == (plates[1].text, plates[1].attrib)


def test_the_casino_comes_back():
    net = pgm.load("casino")
    assert parse(xdsl.dumps(net)).network == net


def two_steps(first):
    """The arc from the step before comes first among the parents, which is not where the file has it."""
    load = Node("Load", ("high", "low"), (), Table([0.3, 0.7]))
    net = Network([load, Node("Wear & tear", ("none", "some", "much"), ("Load",), first)])
    net = edits.add_temporal_arc(net, "Wear & tear", "Wear & tear")
    later = Table(np.random.default_rng(0).dirichlet([1, 1, 1], (2, 3)))
    net = edits.update_node(net, "Wear & tear", distribution=later)
    return edits.reorder_parents(net, "Wear & tear", net["Wear & tear"].parents[::-1])


@pytest.mark.parametrize(
    "first",
    [Table([[1, 0, 0], [0, 1, 0]]), Gate.noisy_max([[[0.2, 0.3, 0.5], [1, 0, 0]]], [0.9, 0.1, 0], range(3))],
)
def test_all_steps_are_of_one_kind_in_the_file_and_come_back_as_they_were(first):
    net = two_steps(first)
    data = xdsl.dumps(net)
    assert [each.tag for each in ElementTree.fromstring(data).findall("*/*[@id='Wear_tear']")] == ["cpt"] * 2
    assert parse(data).network == net


def test_what_the_later_steps_lose_is_named():
    net = two_steps(Table([[1, 0, 0], [0, 1, 0]]))
    node = net["Wear & tear"]
    net = net.with_nodes([replace(node, distribution=node.distribution.with_mark(Mark.REVIEW))])
    assert losses(net, "a.xdsl") == ["Not kept: marks on rows to review or fill in (“Wear & tear”)."]
