import json
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import pgmstudio as pgm
from pgmstudio.analysis.structure import race
from pgmstudio.analysis.structure.cliques import junction_tree, maximal_cliques
from pgmstudio.analysis.structure.costly_arcs import costly_arcs
from pgmstudio.analysis.structure.diagrams import factor_diagram, moral_diagram, tree_diagram
from pgmstudio.cli import main
from pgmstudio.errors import ImpossibleFindings, TooLarge
from pgmstudio.graph.moral import moral_links
from pgmstudio.inference.methods import METHODS
from pgmstudio.model import Network
from pgmstudio.model.edits import remove_arc
from pgmstudio.model.fields import markov_field
from tests.networks import marginals, networks, random_network


def field(graph, states=2):
    variables = {str(node): tuple("012"[:states]) for node in graph}
    return markov_field(variables, [((str(a), str(b)), 0.1 * np.eye(states) + 1) for a, b in graph.edges])


def assert_junction_tree(cliques, links, structure):
    graph = nx.Graph(links)
    graph.add_nodes_from(range(len(cliques)))
    assert nx.is_forest(graph)
    assert not any(one <= other for one, other in permutations(cliques, 2))
    assert all(any(clique.issuperset(scope) for clique in cliques) for scope in structure.scopes)
    for variable in range(len(structure.sizes)):
        assert nx.is_connected(graph.subgraph(at for at, each in enumerate(cliques) if variable in each))


def assert_sound(tree):
    links = [(at, each.parent) for at, each in enumerate(tree.cliques) if each.parent is not None]
    assert_junction_tree([each.members for each in tree.cliques], links, tree.structure)
    for at, parent in links:
        assert tree.cliques[at].separator == tree.cliques[at].members & tree.cliques[parent].members
    assert not any(a.box.overlaps(b.box) for a, b in combinations(tree_diagram(tree).shapes, 2))


@given(networks(max_size=14))
def test_the_tree_has_the_running_intersection_property(net):
    tree = junction_tree(net)
    assert_sound(tree)
    assert_junction_tree(*maximal_cliques(tree.structure, tree.order[: len(net) // 2]), tree.structure)


@given(networks(max_size=10))
def test_moral_links_are_those_of_networkx(net):
    links = moral_links(net)
    expected = nx.moral_graph(nx.DiGraph(net.arcs)).edges
    assert sorted(map(sorted, links)) == sorted(map(sorted, expected))
    assert {link for link, added in links.items() if not added} == set(net.arcs)


def test_the_chest_clinic_is_as_lauritzen_and_spiegelhalter_drew_it():
    net = pgm.load("asia")
    assert sorted(each.cells for each in junction_tree(net).cliques) == [4, 4, 8, 8, 8, 8]
    assert sum(line.added for line in moral_diagram(net).lines) == 2
    factors = factor_diagram(net)
    assert (len(factors.shapes), len(factors.lines)) == (16, 16)


@pytest.mark.parametrize(("rows", "columns"), [(32, 40), (40, 32)])
def test_a_lattice_too_large_to_solve_has_cliques_as_wide_as_its_shorter_side(rows, columns):
    tree = junction_tree(pgm.lattice(rows, columns))
    assert tree.too_large and len(tree.cliques[0].members) == 33


def test_a_model_of_gates_that_is_too_large_to_solve_has_a_tree():
    tree = junction_tree(pgm.load("medical-noisy-or"))
    assert len(tree.owners) == len(tree.structure.sizes)
    assert "too large" in str(tree)
    assert_sound(tree)


def test_an_empty_model():
    net = Network(())
    tree = junction_tree(net)
    assert not (tree_diagram(tree).shapes or moral_diagram(net).shapes or costly_arcs(net, tree).savings)


def test_a_saving_is_what_deleting_the_arc_gives():
    net = random_network(3, size=12)
    tree, priors = junction_tree(net), pgm.query(net).vector
    left = {arc: junction_tree(remove_arc(net, *arc, priors)).cells for arc in net.arcs}
    savings = costly_arcs(net, tree).savings
    assert {each.arc: each.cells for each in savings} == {a: n for a, n in left.items() if n < tree.cells}
    assert savings[0].cells == min(left.values())


def test_screening_finds_the_links_of_the_dense_part():
    net = field(nx.lollipop_graph(10, 400), states=3)
    costly = costly_arcs(net, junction_tree(net))
    assert costly.tried < costly.candidates == 445
    assert all(int(name) < 10 for each in costly.savings[:8] for name in net[each.arc[1]].parents)
    assert len(costly.savings) >= 8


def test_the_command_gives_json(capsys):
    assert main(["cliques", "asia", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["cells"], len(found["cliques"]), found["arcs_tried"]) == (40, 6, 8)


def test_errors_are_measured_against_enumeration():
    net = random_network(1)
    findings = {net.names[-1]: net.nodes[-1].states[0]}
    truth, result = marginals(net, findings), race.compare_methods(net, findings)
    assert result.reference == "junction-tree"
    assert [run.method for run in result.runs] == list(METHODS)[1:]
    for run in result.runs:
        worst = max(np.abs(run.beliefs.vector(name) - truth[name]).max() for name in net.names)
        assert run.errors[-1] == pytest.approx(worst, abs=1e-9)
        assert len(run.seconds) == len(run.errors)


def test_without_an_exact_answer_there_are_refusals_and_disagreements():
    result = race.compare_methods(field(nx.complete_graph(30), states=3), {"0": "1"}, seconds=1)
    assert result.reference is None
    with pytest.raises(TooLarge) as refusal:
        pgm.compile(field(nx.complete_graph(30), states=3), method="junction-tree").query({"0": "1"})
    assert result.runs[0].remark == str(refusal.value)
    assert sum(bool(run.errors) for run in result.runs) >= 2


def test_impossible_findings_are_an_error():
    net = pgm.load("asia")
    either = next(node for node in net if (node.distribution.expanded().probabilities == 0).any())
    with pytest.raises(ImpossibleFindings):
        race.compare_methods(net, {either.name: "no", either.parents[0]: "yes"})
