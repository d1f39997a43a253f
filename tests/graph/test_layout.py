import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.graph import dot, layout
from pgmstudio.graph.layout import arrange, placed
from pgmstudio.graph.spread import at_file_scale
from pgmstudio.model import Network, Node, Table
from pgmstudio.model.node import Note
from pgmstudio.model.plates import Plate
from pgmstudio.progress import Cancelled
from tests.graph.drawings import arcs_through_cards, covering, overlaps
from tests.networks import networks, random_network


def uneven(net):
    """With cards of many widths."""
    return net.with_nodes(replace(node, title="w" * (7 * index % 45)) for index, node in enumerate(net))


def at(net, positions):
    return net.with_nodes(replace(node, position=p) for node, p in zip(net, positions, strict=True))


def undrawn(net):
    return net.with_nodes(replace(node, position=None, routes={}) for node in net)


def check_arranged(net):
    drawn = arrange(net)
    assert overlaps(drawn) == arcs_through_cards(drawn) == []
    assert all(drawn[parent].position[1] < drawn[child].position[1] for parent, child in net.arcs)
    assert undrawn(drawn) == undrawn(net)
    assert placed(drawn) is drawn
    return drawn


@pytest.fixture
def without_dot(monkeypatch):
    monkeypatch.setattr(layout, "_DOT_NODES", 0)


@pytest.fixture
def only_dot(monkeypatch):
    monkeypatch.delattr(layout, "grid_drawing")
    monkeypatch.setattr(dot, "TIME_LIMIT", 100)
    monkeypatch.setattr(layout, "_DOT_BREADTH", 1000)


@settings(max_examples=20)
@given(networks(max_size=40, max_parents=4, min_states=1, max_states=7).filter(lambda net: net.arcs))
def test_dot_leaves_cards_clear(only_dot, net):
    check_arranged(uneven(net))


@settings(max_examples=20)
@given(networks(max_size=60, max_parents=4, min_states=1, max_states=7))
def test_the_grid_leaves_cards_clear(without_dot, net):
    check_arranged(uneven(net))


def test_curves_that_dot_omits_are_replaced(only_dot, monkeypatch):
    parsed = dot._parsed
    monkeypatch.setattr(dot, "_parsed", lambda *given: parsed(*given)._replace(routes={}))
    assert any(node.routes for node in check_arranged(uneven(random_network(1, 40, max_states=7))))


@pytest.mark.parametrize("name", ["child", "hepar2", "pathfinder", "win95pts"])
def test_public_networks(only_dot, shared, name):
    check_arranged(pgm.load(shared / "networks" / f"{name}.bif.gz"))


def test_a_very_long_layer_is_folded():
    leaves = [Node(f"leaf {index}", ("on",), ("root",), Table([[1]])) for index in range(450)]
    drawn = check_arranged(Network([Node("root", ("on",), (), Table([1])), *leaves]))
    width, height = np.ptp([node.position for node in drawn], axis=0)
    assert width < 3 * height


def test_an_empty_network():
    assert arrange(Network()) == placed(Network()) == Network()


def test_names_mean_nothing_to_graphviz(only_dot):
    names = ['a" -> "b', "<b>", "node", "x:y", "back\\", "two\nlines", "0", "Größe"]
    nodes = [Node(names[0], ("on",), (), Table([1]))]
    nodes += [Node(name, ("on",), (names[0],), Table([[1]])) for name in names[1:]]
    check_arranged(Network(nodes))


def test_the_same_network_gets_the_same_drawing():
    assert arrange(random_network(1, 30)) == arrange(random_network(1, 30))


@pytest.mark.parametrize("program", ["raise SystemExit(1)", "import time; time.sleep(60)"])
def test_the_grid_takes_over_when_dot_fails_or_is_slow(monkeypatch, program):
    monkeypatch.setattr(dot, "_PROGRAM", program)
    monkeypatch.setattr(dot, "TIME_LIMIT", 0.2)
    check_arranged(random_network(1, 12))


def test_cancelling_ends_the_process(monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[0])

    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        arrange(random_network(1), cancel)
    assert started[0].returncode not in (None, 0)


def test_covered_notes_move_aside_and_others_stay():
    net = arrange(random_network(1, 10))
    notes = (*(Note("Under a card", node.position) for node in net), Note("Clear", (-900, 0)))
    drawn = arrange(replace(net, notes=notes))
    assert drawn.notes[-1] == notes[-1]
    assert len({note.position for note in drawn.notes}) == len(notes)
    assert not covering(drawn, np.array([note.position for note in drawn.notes]))


@given(st.data(), networks(max_size=25, max_states=6), st.sampled_from([0, 100, 600, 5000, 7 * 10**7]))
def test_any_positions_end_without_overlaps(without_dot, data, net, spread):
    points = st.none() | st.tuples(*[st.integers(-spread, spread)] * 2)
    drawn = placed(at(uneven(net), [data.draw(points) for _ in net]))
    assert overlaps(drawn) == []
    assert undrawn(drawn) == undrawn(uneven(net))
    assert placed(drawn) is drawn


def test_a_drawing_of_small_nodes_keeps_its_shape():
    small = np.array([(70 * (index % 4), 50 * (index // 4)) for index in range(12)])
    drawn = placed(at(random_network(1, 12), map(tuple, small.tolist())))
    large = np.array([node.position for node in drawn])
    assert overlaps(drawn) == []
    np.testing.assert_allclose(large, small * large.max() / small.max(), atol=1)


@pytest.mark.parametrize("position", [None, (815, 106)])
def test_one_stray_card_moves_no_other(position):
    net = pgm.load("alarm")
    drawn = placed(net.with_nodes([replace(net["BP"], position=position)]))
    assert overlaps(drawn) == []
    assert [node.name for node in drawn if node != net[node.name]] == ["BP"]


def test_cards_all_on_one_spot_are_arranged():
    net = random_network(1, 8)
    assert placed(at(net, [(0, 0)] * 8)) == placed(net) == arrange(net)


def test_a_spread_drawing_keeps_its_bends():
    bends = ((0, 10), (20, 15), (20, 25), (0, 30))
    child = Node("B", ("Yes", "No"), ("A",), Table(np.eye(2)), position=(0, 40), routes={"A": bends})
    net = Network((Node("A", ("Yes", "No"), (), Table([0.5, 0.5]), position=(0, 0)), child))
    spread = placed(net, foreign=True)
    assert spread["B"].position != child.position
    assert np.allclose(at_file_scale(spread)["B"].routes["A"], bends)


def test_a_plate_holds_only_its_own_cards(only_dot):
    root = Node("Root", ("Yes", "No"), (), Table([0.5, 0.5]))
    leaves = [Node(name, root.states, ("Root",), Table(np.eye(2))) for name in "ABCDE"]
    drawn = check_arranged(Network((root, *leaves), plates=(Plate("Items", ("A", "C", "E")),)))
    inside = [drawn[name].position[0] for name in "ACE"]
    assert not any(min(inside) < drawn[name].position[0] < max(inside) for name in "BD")
