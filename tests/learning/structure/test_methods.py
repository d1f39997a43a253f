from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.data import observe
from pgmstudio.graph.equivalence import arcs_of, distance, essential_graph, graph_of
from pgmstudio.learning.structure import trees
from pgmstudio.learning.structure.bootstrap import arc_confidence
from pgmstudio.learning.structure.finding import search_graph
from pgmstudio.learning.structure.methods import METHODS
from pgmstudio.learning.structure.pc import pc
from pgmstudio.learning.structure.scores import Scorer
from pgmstudio.learning.validation import validating
from pgmstudio.model import edits
from pgmstudio.model.knowledge import Knowledge
from tests.formats.features import FEATURES, plain
from tests.networks import networks, random_network


def admits(rules, graph):
    return all(
        len(parents) <= rules.max_parents
        and set(rules.required[child]) <= set(parents)
        and rules.allowed[list(parents), child].all()
        for child, parents in enumerate(graph)
    )


def digraph(graph):
    whole = nx.DiGraph(arcs_of(graph))
    whole.add_nodes_from(range(len(graph)))
    return whole


def chain(rows=1500, blank=0.0):
    """a → b → c → d, each a noisy copy of the last."""
    rng = np.random.default_rng(0)
    columns = np.cumsum(rng.random((4, rows)) < [[0.5], [0.15], [0.15], [0.15]], axis=0) % 2
    cells = np.where(rng.random(columns.shape) < blank, "", np.array(["no", "yes"])[columns])
    return pl.DataFrame(dict(zip("abcd", cells, strict=True)))


def links(arcs):
    return {"".join(sorted(arc)) for arc in arcs}


@st.composite
def knowledge_of(draw, names):
    order = draw(st.permutations(names))
    forward = [(a, b) for a, b in permutations(order, 2) if order.index(a) < order.index(b)]
    required = draw(st.lists(st.sampled_from(forward), max_size=2))
    forbidden = draw(st.sets(st.sampled_from(list(permutations(order, 2))), max_size=6)) - set(required)
    tiers = draw(st.sampled_from([(), (order[:2], order[3:])]))
    return Knowledge(required, sorted(forbidden), tiers, draw(st.sampled_from([None, 2])))


@given(networks(2, 9))
def test_pc_with_an_oracle_returns_the_true_class(net):
    truth = graph_of(net)
    whole = digraph(truth)
    found = pc(
        lambda a, b, given: float(nx.is_d_separator(whole, a, b, set(given))),
        [2] * len(net),
        Knowledge().bound(net.names),
    )
    assert distance(found.graph, truth) == 0
    assert found.unsure & set(arcs_of(truth)) == essential_graph(truth).undecided


@given(st.integers(0, 2**32), knowledge_of(list("abcdefg")))
def test_pc_gives_a_lawful_graph_whatever_the_tests_say(seed, knowledge):
    rng, rules = np.random.default_rng(seed), knowledge.bound("abcdefg")
    graph = pc(lambda *_: rng.random() * (rng.random() < 0.12), [2] * 7, rules).graph
    assert nx.is_directed_acyclic_graph(digraph(graph))
    assert admits(rules, graph)


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=10)
@given(st.integers(0, 99), st.sampled_from([0, 0.1]), knowledge_of([f"n{i}" for i in range(5)]))
def test_every_method_keeps_the_knowledge_in_any_order_of_nodes(method, seed, blank, knowledge):
    net = random_network(seed, 5)
    data = pgm.sample(net, 400, seed=seed, blank=blank)
    found, again = (
        search_graph(each, observe(each, data), method=method, target="n0", knowledge=knowledge)
        for each in (net, replace(net, nodes=net.nodes[::-1]))
    )
    assert found == again
    assert admits(knowledge.bound(net.names), graph_of(found.applied_to(net)))
    assert not set(found.undecided) & set(knowledge.required)


@settings(max_examples=25)
@given(networks(3, 7), st.booleans())
def test_trees_have_the_greatest_likelihood(net, augmented):
    cases, sizes = observe(net, pgm.sample(net, 300, seed=1)), [len(node.states) for node in net]
    rules, given = Knowledge().bound(net.names), [0] * augmented

    def entropy(nodes):
        counts = np.unique(cases.codes[nodes], axis=1, return_counts=True)[1] / 300 if nodes else np.ones(1)
        return -counts @ np.log(counts)

    pairs = nx.Graph()
    for a, b in permutations(range(augmented, len(net)), 2):
        shared = entropy([*given, a]) + entropy([*given, b]) - entropy([*given, a, b]) - entropy(given)
        pairs.add_edge(a, b, weight=shared)
    graph = (
        trees.augmented_naive_bayes(cases, sizes, rules, 0)
        if augmented
        else trees.chow_liu(cases, sizes, rules)
    )
    tree = [arc for arc in arcs_of(graph) if arc[0] not in given]
    assert len(tree) == len(pairs) - 1
    assert max(map(len, graph)) <= 1 + augmented
    best = nx.maximum_spanning_tree(pairs).size("weight")
    assert sum(pairs.edges[arc]["weight"] for arc in tree) == pytest.approx(best)


@pytest.mark.parametrize("method", ["order", "hill-climbing", "pc", "chow-liu"])
@pytest.mark.parametrize("blank", [0, 0.2])
def test_a_chain_is_found_and_its_directions_are_left_open(method, blank):
    learned = pgm.learn(chain(blank=blank), method=method)
    assert links(learned.arcs) == links(learned.undecided) == {"ab", "bc", "cd"}


def test_the_score_is_that_of_the_graph():
    learned = pgm.learn(chain(), score="bdeu")
    scorer = Scorer(observe(learned.network, chain()), [2] * 4, "bdeu")
    assert learned.score == pytest.approx(scorer.total(graph_of(learned.network)))


def test_knowledge_settles_directions_downstream_but_a_fixed_shape_claims_nothing():
    known = Knowledge(required=[("a", "b")])
    learned = pgm.learn(chain(), knowledge=known)
    assert (learned.arcs, learned.undecided) == ((("a", "b"), ("b", "c"), ("c", "d")), ())
    assert links(pgm.learn(chain(), method="chow-liu", knowledge=known).undecided) == {"bc", "cd"}
    naive = pgm.learn(chain(), method="naive-bayes", target="b")
    assert naive.arcs == naive.undecided == (("b", "a"), ("b", "c"), ("b", "d"))


@pytest.mark.parametrize("extension", ["json", "bif", "xml", "net", "dne", "xdsl"])
def test_undecided_arcs_are_saved(tmp_path, extension):
    net = pgm.learn(chain().rename({"a": "a b", "b": "é"})).network
    pgm.save(net, tmp_path / f"m.{extension}", allow_loss=extension != "json")
    back = pgm.load(tmp_path / f"m.{extension}")
    assert sum(len(node.undecided) for node in back) == 3


def test_undecided_arcs_follow_edits():
    net = pgm.learn(chain(), method="chow-liu").network
    assert edits.rename_node(net, "a", "z")["b"].undecided == ("z",)
    turned = edits.reverse_arc(net, "a", "b")
    assert turned["a"].undecided == turned["b"].undecided == ()


def test_structural_em_beats_dropping_rows():
    truth = pgm.load("alarm")
    data = pgm.sample(truth, 2000, seed=1, blank=0.08)
    fresh = observe(truth, pgm.sample(truth, 1000, seed=2))
    blank = pgm.Network(
        [
            replace(n, parents=(), routes={}, distribution=pgm.Table.placeholder([len(n.states)]))
            for n in truth
        ]
    )
    kept, dropped = (pgm.learn(rows, network=blank).network for rows in (data, data.drop_nulls()))
    assert distance(graph_of(kept), graph_of(truth)) < distance(graph_of(dropped), graph_of(truth))
    ours, theirs = (pgm.compile(net).predict(fresh, []).log_likelihoods.mean() for net in (kept, dropped))
    assert ours > theirs + 1


def test_locked_and_unseen_nodes_keep_their_families():
    net = pgm.learn(chain(), method="naive-bayes", target="a").network
    net = edits.update_node(net, "d", locked=True)
    learned = pgm.learn(chain().drop("b"), network=net)
    assert learned.network["d"].distribution == net["d"].distribution
    assert learned.network["d"].parents == learned.network["b"].parents == ("a",)
    assert learned.network.children["b"] == ()
    assert ("a", "d") in learned.undecided


def test_a_stopped_search_gives_its_best_graph_fitted():
    seen, data = [], pgm.sample(pgm.load("alarm"), 500, seed=0)
    learned = pgm.learn(data, on_best=lambda arcs, _: seen.append(arcs), stop=lambda: any(seen))
    assert set(learned.arcs) == set(seen[-1]) != set()
    assert any("stopped early" in note for note in learned.notes)
    assert all(node.distribution.fitted for node in learned.network)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "tam"}, "tan"),
        ({"method": "tan"}, "needs a target"),
        ({"method": "pc", "from_present": True}, "cannot start"),
        ({"score": "aic"}, "bdeu"),
        ({"target": "a", "ignore": ["a"]}, "left aside"),
        ({"ignore": ["z"]}, "no column “z”"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(pgm.StudioError, match=message):
        pgm.learn(chain(50), **options)


def test_relearning_in_folds_leaks_nothing(monkeypatch):
    """Among many columns of noise, some predict the target by chance, and arcs from all rows know which."""
    rng = np.random.default_rng(3)
    noise = pl.DataFrame({f"x{i}": rng.choice(["no", "yes"], 60) for i in range(60)})
    net = pgm.learn(noise, method="naive-bayes", target="x0").network
    same = {name: (noise[name] == noise["x0"]).mean() for name in noise.columns[1:]}
    lucky = sorted(same, key=lambda name: -abs(same[name] - 0.5))[:8]
    others = [("x0", name) for name in same if name not in lucky]
    peeked = pgm.learn(
        noise, method="naive-bayes", target="x0", knowledge=Knowledge(forbidden=others)
    ).network
    peeked = replace(peeked, knowledge=Knowledge())
    flattered = pgm.validate(peeked, noise, "x0", folds=3)
    assert any("flatter" in warning for warning in flattered.warnings)

    searched = []

    def spy(net, cases, **options):
        searched.append(cases.cases)
        return search_graph(net, cases, **options)

    monkeypatch.setattr(validating, "search_graph", spy)
    one, other = (pgm.validate(each, noise, "x0", folds=3, relearn="hill-climbing") for each in (peeked, net))
    assert searched == [40] * 6
    assert one.scores.log_loss == pytest.approx(other.scores.log_loss)
    assert one.scores.accuracy < 0.65 < flattered.scores.accuracy


def test_an_unlocked_gate_keeps_its_parents_in_learning_and_in_the_bootstrap():
    net = FEATURES["Noisy-OR"](plain())
    data = pgm.sample(net, 300, seed=0).with_columns(pl.col("E").shuffle(seed=0))
    learned = pgm.learn(data, network=net).network
    assert not net["E"].protected and learned["E"].parents == net["E"].parents
    assert type(learned["E"].distribution) is type(net["E"].distribution)
    assert "E" in arc_confidence(net, observe(net, data), resamples=1).held
