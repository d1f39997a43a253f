import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.errors import TooLarge
from pgmstudio.inference import compile
from pgmstudio.inference.factors import lower
from pgmstudio.inference.trees.elimination import best_order
from pgmstudio.inference.trees.tree import build_tree
from pgmstudio.model import Network, Table
from pgmstudio.progress import Cancelled, unwatched
from tests.inference.builders import binary, chain, star
from tests.networks import random_network


def grid(side):
    nodes = []
    for row, column in np.ndindex(side, side):
        parents = [f"{r},{c}" for r, c in ((row - 1, column), (row, column - 1)) if min(r, c) >= 0]
        nodes.append(
            binary(f"{row},{column}", parents, Table.placeholder([2] * (len(parents) + 1)).probabilities)
        )
    return Network(tuple(nodes))


def tree_of(net):
    return build_tree(lower(net).structure, 10**9, unwatched)


def test_a_tree_over_budget_is_refused_before_allocation():
    net = grid(12)
    needed = tree_of(net).bytes
    with pytest.raises(TooLarge, match=r"needs [\d.]+ [kM]B, and the budget is [\d.]+ [kM]B"):
        build_tree(lower(net).structure, needed - 1, unwatched)
    with pytest.raises(TooLarge, match="The model is too densely connected"):
        compile(net, method="junction-tree", memory=1000).query()
    assert compile(net, memory=needed).query()["11,11"]["yes"] == pytest.approx(0.5)


def test_a_hopeless_query_is_refused_in_little_memory():
    causes = [binary(f"c{index}", (), [0.2, 0.8]) for index in range(45)]
    table = [[[0.9, 0.1], [0.5, 0.5]], [[0.5, 0.5], [0.1, 0.9]]]
    effects = [binary(f"{a}+{b}", [f"c{a}", f"c{b}"], table) for a in range(45) for b in range(a)]
    engine = compile(Network((*causes, *effects)))
    beliefs = engine.query({"1+0": "yes"})
    assert beliefs["c0"]["yes"] == pytest.approx(0.2 * 0.58 / 0.26)
    assert beliefs["44+43"]["yes"] == pytest.approx(0.26)
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match=r"These findings .* needs more than .* budget is 2 GB"):
            engine.exact_query({effect.name: "yes" for effect in effects})
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shape", [chain, star])
def test_chains_and_stars_get_trees_of_linear_size(shape):
    assert tree_of(shape(3000, [[0.9, 0.1], [0.2, 0.8]])).cells < 20 * 3000


def test_the_same_network_gets_the_same_tree():
    net = random_network(1, 70, max_parents=4)
    assert tree_of(net).shape.axes.tolist() == tree_of(net).shape.axes.tolist()


def test_compiling_can_be_cancelled():
    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        compile(grid(14), progress=cancel)


def test_link_obeys_the_chain_rule(shared):
    """No peer can solve it, but each marginal must be a ratio of two probabilities of findings."""
    net = pgm.load(shared / "networks" / "link.bif.gz")
    engine, findings = compile(net), {}
    before = engine.query()
    for name in net.names[::100]:
        state, probability = min((item for item in before[name].items() if item[1]), key=lambda item: item[1])
        findings[name] = state
        after = engine.query(findings)
        assert after.log_evidence - before.log_evidence == pytest.approx(np.log(probability), abs=1e-9)
        before = after


def test_the_search_on_a_complete_graph_gives_up_after_few_orders():
    reports = []
    found = best_order([2] * 60, [tuple(range(60))], 10**9, reports.append)
    assert not found.order and len(reports) < 30


@pytest.fixture(scope="module")
def knotty():
    """Its quick tree is not its best."""
    return random_network(3, 70, max_parents=4)


def axes_of(engine):
    return engine._whole.tree.shape.axes.tolist()


def test_queries_earn_the_best_tree_and_keep_their_answers(knotty):
    engine, findings = compile(knotty), {knotty.names[-1]: knotty.nodes[-1].states[0]}
    first, best = engine.query(findings), tree_of(knotty).shape.axes.tolist()
    assert engine.improvable and axes_of(engine) != best
    later = [engine.query(findings) for _ in range(7)][-1]
    assert not engine._search.open and axes_of(engine) == best
    assert later.log_evidence == pytest.approx(first.log_evidence, abs=1e-12)
    for name in knotty.names:
        np.testing.assert_allclose(later.vector(name), first.vector(name), rtol=1e-12)


def test_an_edit_of_numbers_shares_the_search(knotty):
    engine, node = compile(knotty), knotty.nodes[0]
    flat = replace(node, distribution=Table.placeholder(node.distribution.shape))
    edited = engine.for_network(knotty.with_nodes([flat]))
    engine.improve()
    edited.query({node.name: node.states[0]})
    assert axes_of(edited) == tree_of(knotty).shape.axes.tolist()


def test_a_cancelled_search_is_left_for_later(knotty):
    def cancel(fraction):
        raise Cancelled

    engine = compile(knotty)
    with pytest.raises(Cancelled):
        engine.improve(cancel)
    assert engine.improvable
    engine.improve()
    assert not engine.improvable
