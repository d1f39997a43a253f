"""GeNIe's format: what we write, and what comes back."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings

import pgmstudio as pgm
from pgmstudio import formats
from pgmstudio.formats import xdsl
from pgmstudio.formats.reading import Reading
from pgmstudio.graph.layout import placed
from pgmstudio.model import Case, Network, Node, Table
from pgmstudio.model.kinds.gate import Gate
from tests.formats.models import awkward_network, rich_networks
from tests.formats.test_xdsl import REFUSED, cpt, genie
from tests.networks import marginals, random_network

#: The order of children in SMILE's schema.
SEQUENCES = {
    "smile": "(properties )?nodes (observationcost )?(cases )?extensions ",
    "cpt": "(state ){2,}(parents )?probabilities (property )*",
    "deterministic": "(state ){2,}(parents )?resultingstates (property )*",
    "noisymax": "(state ){2,}(parents )?(strengths )?parameters (property )*",
    "decision": "(state ){2,}(parents )?(property )*",
    "genie": "(comment )?(node |textbox |submodel )*",
    "textbox": "caption font position ",
    "node": "cost |name interior outline font position (comment )?(barchart )?",
}


def back(data):
    return xdsl.loads(data, Reading())


def without_properties(data):
    return re.sub(rb"<property .*</property>", b"", data)


def assert_keeps_the_rules(data):
    root, seen = ElementTree.fromstring(data), set()
    for each in root.iter():
        assert re.fullmatch(SEQUENCES.get(each.tag, ".*"), "".join(f"{child.tag} " for child in each))
        assert re.fullmatch(r"[^\W\d_]\w*", each.get("id", "none"))
        assert each.tag != "position" or re.fullmatch(r"(-?\d+ ){3}-?\d+", each.text)
    for node in root.find("nodes"):
        assert set(node.findtext("parents", "").split()) <= seen
        assert node.get("id") not in seen
        seen.add(node.get("id"))


@settings(max_examples=60)
@given(rich_networks())
def test_any_model_keeps_the_rules_and_comes_back(net):
    assert_keeps_the_rules(data := xdsl.dumps(net))
    assert back(data) == net


def test_awkward_names_are_labels():
    net = awkward_network()
    assert back(xdsl.dumps(net)) == net
    data = xdsl.dumps(Network([Node("Age, years", ("<5", ">5"), (), Table([0.5, 0.5]))]))
    assert b"<name>Age, years</name>" in data
    assert b'<state id="lt_5" label="&lt;5" />' in data


def gated(seed):
    rng = np.random.default_rng(seed)
    severity, nodes = rng.permutation(3), [Node("A", "abc", (), Table([0.2, 0.3, 0.5]))]
    for name, parents in (("B", "A"), ("C", "AB")):
        blocks = rng.dirichlet(np.ones(3), (len(parents), 3))
        blocks[:, rng.integers(3)] = np.eye(3)[severity[0]]
        nodes.append(Node(name, "abc", parents, Gate.noisy_max(blocks, rng.dirichlet(np.ones(3)), severity)))
    return Network([*nodes, Node("D", "ab", "C", Table(rng.dirichlet(np.ones(2), 3)).for_review())])


@pytest.mark.parametrize("seed", range(12))
def test_gates_stay_gates_in_any_order_of_severity(seed):
    net = gated(seed)
    assert_keeps_the_rules(data := xdsl.dumps(net))
    assert data.count(b"<noisymax") == 2
    assert back(data) == net
    seen = pgm.compile(back(without_properties(data))).query({})
    for name, expected in marginals(net).items():
        assert [seen[name][state] for state in net[name].states] == pytest.approx(expected)


def test_a_gate_without_a_harmless_state_is_written_as_its_table():
    gate = Gate.noisy_max([[[0.5, 0.5], [0.9, 0.1]]], [1, 0])
    net = Network([Node("A", "ab", (), Table([0.5, 0.5])), Node("B", "ab", "A", gate)])
    data = xdsl.dumps(net)
    assert b"<noisymax" not in data
    assert back(data) == net
    edited = back(data.replace(b"0.9 0.1<", b"0.6 0.4<"))
    assert edited["B"].distribution.rows[1] == pytest.approx([0.6, 0.4])


def test_changes_made_in_genie_win_over_our_properties():
    node = Node("Age, years", ("<5", ">5"), (), Table([0.5, 0.5]), position=(100.25, 100.0), source="Survey")
    data = xdsl.dumps(Network([node], cases=[Case("Baby", {"Age, years": "<5"})]))
    data = re.sub(rb"<position>.*<", b"<position>0 0 20 10<", data).replace(b'id="Age_years"', b'id="Age"')
    net = xdsl.loads(data, reading := Reading())
    assert (net["Age"].position, net["Age"].source, net["Age"].states) == ((10, 5), "Survey", ("<5", ">5"))
    assert "cases" in str(reading.omitted)


def drawn(data):
    root = ElementTree.fromstring(data)
    found = {"id": root.get("id"), "name": root.find("*/genie").get("name")}
    for each in [*root.find("nodes"), *root.find("*/genie")]:
        parts = [(part.tag, part.attrib, (part.text or "").strip()) for part in each]
        numbers = ("probabilities", "parameters")
        key = each.tag, each.get("id") or each.findtext("position")
        found[key] = (
            each.attrib,
            (each.text or "").strip(),
            [part for part in parts if part[0] not in numbers],
        )
    return found


@pytest.mark.parametrize(
    "name", ["baylib_AsiaDiagnosis", "baylib_NoisyAND", "baylib_Coma", "pgmpyfork_Alarm"]
)
def test_a_changed_file_is_handed_back_intact(shared, name):
    path = shared / f"corpus/xdsl/{name}.xdsl"
    net = pgm.load(path)
    root = net[net.order[0]]
    changed = replace(root, distribution=Table(np.full(len(root.states), 1 / len(root.states))))
    assert drawn(xdsl.dumps(net.with_nodes([changed]))) == drawn(path.read_bytes())


def test_a_spread_drawing_goes_back_at_its_own_scale():
    icons = "".join(
        f'<node id="{name}"><position>{left} 11 {left + 51} 40</position></node>'
        for name, left in zip("ABCD", (13, 90, 170, 251), strict=True)
    )
    net = back(f"<smile><nodes>{''.join(map(cpt, 'ABCD'))}</nodes>{genie(icons)}</smile>".encode())
    net = placed(net, foreign=True)
    x, y = net["D"].position
    assert x > 500
    net = net.with_nodes([replace(net["D"], position=(x, y + 300.0))])
    boxes = re.findall(rb"<position>(.*)<", data := xdsl.dumps(net))
    assert boxes[:3] == [b"13 11 64 40", b"90 11 141 40", b"170 11 221 40"]
    assert 50 < int(boxes[3].split()[1]) < 200
    assert back(data) == net


def test_public_files_survive(shared):
    for path in (shared / "corpus/xdsl").iterdir():
        if path.name not in REFUSED:
            net = formats.read(path).network
            net = pgm.unroll(net, 2) if net.temporal else placed(net, foreign=True)
            assert_keeps_the_rules(data := xdsl.dumps(net))
            assert back(data) == net, path.name


@pytest.mark.filterwarnings("ignore")
def test_pgmpy_reads_the_same_marginals(tmp_path):
    readwrite, inference = (pytest.importorskip(f"pgmpy.{name}") for name in ("readwrite", "inference"))
    net = random_network(5, 8)
    pgm.save(net, path := tmp_path / "model.xdsl")
    engine = inference.VariableElimination(readwrite.XDSLReader(str(path)).get_model())
    for name, expected in marginals(net).items():
        assert engine.query([name], show_progress=False).values == pytest.approx(expected)
