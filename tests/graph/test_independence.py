from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.graph.factorisation import factorisation, readable
from pgmstudio.graph.independence import ancestors, d_connected, descendants, markov_blanket
from pgmstudio.graph.trails import active_trail, trails
from pgmstudio.model import Network, Node, RuledOut, Table
from tests.networks import joint, networks, random_network

KINDS = {
    "seen": "s0",
    "all but one out": RuledOut("s0", "s1"),
    "one weight": {"s0": 0, "s1": 0.3, "s2": 0},
    "one out": RuledOut("s0"),
    "likelihood": {"s0": 1, "s1": 0.2, "s2": 0.5},
    "flat": {"s0": 0.5, "s1": 0.5, "s2": 0.5},
    "done": pgm.Do("s1"),
}


@st.composite
def situations(draw):
    net = draw(networks(2, 7, min_states=3, max_parents=2))
    kinds = draw(st.dictionaries(st.sampled_from(net.names), st.sampled_from(list(KINDS)), max_size=4))
    return net, kinds, {name: KINDS[kind] for name, kind in kinds.items()}


def mutilated(net, kinds):
    done = [name for name, kind in kinds.items() if kind == "done"]
    return net.with_nodes(replace(net[n], parents=(), distribution=Table(np.full(3, 1 / 3))) for n in done)


def digraph(net):
    graph = nx.DiGraph(net.arcs)
    graph.add_nodes_from(net.names)
    return graph


@given(situations())
def test_separation_agrees_with_networkx(situation):
    net, kinds, findings = situation
    for a, b in permutations(net.names, 2):
        graph, known = digraph(mutilated(net, kinds)), set()
        for name, kind in kinds.items():
            if kind in ("one out", "likelihood"):
                graph.add_edge(name, f"report of {name}")
                known.add(f"report of {name}")
            elif kind != "flat":
                known.add(name)
        connected = not nx.is_d_separator(graph, a, b, known - {a, b})
        trail = active_trail(net, a, b, findings)
        assert (b in d_connected(net, a, findings)) == connected == (trail is not None)
        active = [each for each in trails(net, a, b, findings, limit=999).shortest if each.active]
        assert bool(active) == connected
        if connected:
            assert trail in active
            assert len(trail.nodes) == len(active[0].nodes)


@given(situations())
def test_separation_is_numerical_independence(situation):
    net, kinds, findings = situation
    seen = {name: "s1" if kinds[name] == "done" else finding for name, finding in findings.items()}
    for (i, a), (j, b) in permutations(enumerate(net.names), 2):
        table = joint(mutilated(net, kinds), {n: each for n, each in seen.items() if n not in (a, b)})
        pair = np.einsum(table / table.sum(), range(len(net)), [i, j])
        dependence = abs(pair - np.outer(pair.sum(1), pair.sum(0))).max()
        assert (dependence > 1e-13) == (b in d_connected(net, a, findings))


@given(situations())
def test_relatives_agree_with_networkx(situation):
    net, kinds, findings = situation
    graph = digraph(mutilated(net, kinds))
    for name in net.names:
        assert sorted(ancestors(net, name, findings)) == sorted(nx.ancestors(graph, name))
        assert sorted(descendants(net, name, findings)) == sorted(nx.descendants(graph, name))
        assert sorted(markov_blanket(net, name, findings)) == sorted(nx.moral_graph(graph)[name])


@given(networks(2, 7), st.integers(1, 6))
def test_trails_come_shortest_first_and_say_when_there_are_more(net, limit):
    a, b = net.names[:2]
    every = sorted(map(tuple, nx.all_simple_paths(digraph(net).to_undirected(), a, b)))
    assert sorted(trail.nodes for trail in trails(net, a, b, limit=999).shortest) == every
    some = trails(net, a, b, limit=limit)
    assert [len(trail.nodes) for trail in some.shortest] == sorted(map(len, every))[:limit]
    assert some.more == (len(every) > limit)


@pytest.mark.parametrize(
    ("ends", "findings", "junction", "blocks", "words"),
    [
        (("Burglary", "Earthquake"), {}, "common effect", True, "Nothing is known"),
        (("Burglary", "Earthquake"), {"JohnCalls": "True"}, "common effect", False, "John calls, which"),
        (("Burglary", "JohnCalls"), {"Alarm": RuledOut("True")}, "chain", True, "It is known"),
        (("JohnCalls", "Burglary"), {"Alarm": {"True": 2, "False": 1}}, "chain", False, "more than one"),
        (("JohnCalls", "MaryCalls"), {}, "common cause", False, "not known"),
        (("JohnCalls", "MaryCalls"), {"Alarm": pgm.Do("True")}, "common cause", True, "intervention"),
    ],
)
def test_steps_are_named(ends, findings, junction, blocks, words):
    (trail,) = trails(pgm.load("burglary"), *ends, findings).shortest
    (step,) = trail.steps
    assert (step.node, step.junction, step.blocks) == ("Alarm", junction, blocks)
    assert junction in step.sentence
    assert words in step.sentence


def test_a_very_long_chain_is_followed():
    root, link = Table(np.full(2, 0.5)), Table(np.full((2, 2), 0.5))
    nodes = [Node(f"n{i}", ("a", "b"), (f"n{i - 1}",) if i else (), link if i else root) for i in range(5000)]
    (trail,) = trails(Network(nodes), "n0", "n4999", {"n7": "a"}).shortest
    assert [step.node for step in trail.steps if step.blocks] == ["n7"]


def test_bad_questions_are_refused():
    net = random_network(1)
    for ask in (
        lambda: descendants(net, "nobody"),
        lambda: active_trail(net, "n0", "nobody"),
        lambda: trails(net, "n0", "n0"),
        lambda: trails(net, "n0", "n1", limit=0),
        lambda: d_connected(net, "n0", {"n1": "no such state"}),
    ):
        with pytest.raises(pgm.StudioError):
            ask()


def test_factorisation_counts_parameters():
    found = factorisation(pgm.load("burglary"))
    assert (found.parameters, found.joint_parameters) == (10, 31)
    assert str(found).startswith("P(Burglary) × P(Earthquake) × P(Alarm rings | Burglary, Earthquake)")
    assert readable(factorisation(pgm.load("alarm")).joint_parameters) == "about 1.7 × 10¹⁶"
    assert readable(10**20_000 - 10**19_990) == "about 1.0 × 10²⁰⁰⁰⁰"


def test_a_continuous_model_has_no_joint_table_to_count():
    assert factorisation(pgm.load("heights")).joint_parameters is None
