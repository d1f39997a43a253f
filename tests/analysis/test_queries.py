import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.consultation.queries import case_probability
from pgmstudio.errors import ModelError, TooLarge
from pgmstudio.model import Network, Node, Table
from tests.inference.builders import binary, chain, random_findings, star
from tests.networks import joint, networks, random_network

NOISY = [[0.9, 0.1], [0.2, 0.8]]


def summed_to(net, findings, names):
    table = np.einsum(joint(net, findings), range(len(net)), [net.names.index(name) for name in names])
    return table / table.sum()


def assert_ranked(net, found, table, names, k):
    cells = [tuple(net[name].index(each.states[name]) for name in names) for each in found]
    best = np.sort(table[table > 0], axis=None)[::-1][:k]
    assert len(set(cells)) == len(cells)
    assert all(list(each.states) == list(names) for each in found)
    np.testing.assert_allclose([each.probability for each in found], best, rtol=1e-9)
    np.testing.assert_allclose([table[cell] for cell in cells], best, rtol=1e-9)
    assert (found[0].probability == 1) == (np.count_nonzero(table) == 1)


def check_all_questions(net, seed, k):
    rng = np.random.default_rng(seed)
    findings = random_findings(net, rng, rng.integers(4))
    names = [str(name) for name in rng.permutation(net.names)[: rng.integers(1, len(net) + 1)]]
    engine, total = pgm.compile(net), joint(net, findings).sum()
    assert case_probability(engine, findings).probability == pytest.approx(total, rel=1e-9, abs=0)
    if total == 0:
        with pytest.raises(pgm.ImpossibleFindings):
            pgm.most_probable(engine, findings)
        return
    whole, part = summed_to(net, findings, net.names), summed_to(net, findings, names)
    assert_ranked(net, pgm.most_probable(engine, findings, k), whole, net.names, k)
    assert_ranked(net, pgm.most_probable(engine, findings, k, names), part, names, k)
    np.testing.assert_allclose(pgm.joint(engine, findings, names).probabilities, part, rtol=1e-9)


@given(networks(max_size=8, min_states=1, zeros=0.2), st.integers(0, 2**32), st.sampled_from([1, 2, 40]))
def test_answers_match_enumeration(net, seed, k):
    check_all_questions(net, seed, k)


@pytest.mark.parametrize("seed", range(25))
def test_wide_cliques_match_enumeration(seed):
    check_all_questions(random_network(seed, 9, max_parents=4, max_states=5, zeros=0.1), seed, 12)


def test_the_best_state_alone_is_not_that_of_the_best_pair():
    a = Node("a", ("0", "1"), (), Table([3 / 7, 4 / 7]))
    engine = pgm.compile(Network((a, Node("b", ("0", "1"), ("a",), Table([[0, 1], [0.5, 0.5]])))))
    (pair,), (alone,) = pgm.most_probable(engine), pgm.most_probable(engine, names=["a"])
    assert (pair.states, pair.probability) == ({"a": "0", "b": "1"}, pytest.approx(3 / 7))
    assert (alone.states, alone.probability) == ({"a": "1"}, pytest.approx(4 / 7))
    table = pgm.joint(engine, {}, ["b", "a"])
    assert (table["0", "0"], table["1", "0"]) == (0, pytest.approx(3 / 7))
    assert dict(table)[("0", "1")] == pytest.approx(2 / 7)


def test_ties_are_all_listed_and_always_in_one_order():
    net = chain(4, [[0.5, 0.5], [0.5, 0.5]])
    found = pgm.most_probable(pgm.compile(net), k=99)
    assert len({tuple(each.states.values()) for each in found}) == len(found) == 16
    for k in (1, 3, 9):
        assert pgm.most_probable(pgm.compile(net), k=k) == found[:k]


def test_nothing_underflows():
    engine = pgm.compile(star(3000, [[0.6, 0.4], [0.45, 0.55]]))
    (best,) = pgm.most_probable(engine)
    assert best.log_probability == pytest.approx(math.log(0.3) + 3000 * math.log(0.6))
    findings = {f"t{index}": "yes" for index in range(2999)}
    first, second = pgm.most_probable(engine, findings, 2, ["cause"])
    assert first.probability < 1
    assert second.log_probability == pytest.approx(math.log(7 / 3) + 2999 * math.log(0.75))
    table = pgm.joint(engine, findings, ["cause", "t2999"])
    assert table["yes", "yes"] == pytest.approx(0.6)
    assert table["no", "yes"] > 0


def test_an_intervention_tells_nothing_about_causes():
    engine, findings = pgm.compile(chain(3, NOISY)), {"c1": pgm.Do("yes")}
    (best,) = pgm.most_probable(engine, findings)
    assert (best.states, best.probability) == ({"c0": "no", "c1": "yes", "c2": "yes"}, pytest.approx(0.63))
    assert pgm.joint(engine, findings, ["c0", "c2"])["yes", "no"] == pytest.approx(0.03)
    case = case_probability(engine, {**findings, "c2": "no"})
    assert case.sentence == "Probability of this case, given the interventions: 0.1 (about 1 in 10)."


def test_large_questions_are_refused():
    engine = pgm.compile(star(60, NOISY))
    tests = [f"t{index}" for index in range(60)]
    with pytest.raises(TooLarge, match="Choose fewer nodes, or all"):
        pgm.most_probable(engine, names=tests)
    with pytest.raises(TooLarge, match="1,048,576 rows"):
        pgm.joint(engine, {}, tests[:21])
    with pytest.raises(TooLarge, match="limit is 1,000"):
        pgm.most_probable(engine, k=1001)
    # Knowing the cause unties its tests.
    assert pgm.most_probable(engine, {"cause": "no"}, names=tests[1:])[0].probability == pytest.approx(
        0.8**59
    )


def test_nodes_that_cannot_matter_cost_nothing():
    causes = [binary(f"c{index}", (), [0.3, 0.7]) for index in range(12)]
    signs = [binary(f"{a.name}{b.name}", [a.name, b.name], [NOISY] * 2) for a, b in combinations(causes, 2)]
    question = pgm.compile(Network((*causes, *signs))).posed({})._replace(memory=8000)
    ((states, log),) = question.best([node.name for node in causes], 1, lambda _: None)
    assert (states, log) == ([1] * 12, pytest.approx(12 * math.log(0.7)))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"k": 0}, "one explanation"), ({"names": []}, "at least one"), ({"names": ["C1"]}, "Did you mean")],
)
def test_slips_are_named(options, message):
    with pytest.raises(ModelError, match=message):
        pgm.most_probable(pgm.compile(chain(2, NOISY)), **options)


def test_an_empty_network_has_one_explanation():
    (only,) = pgm.most_probable(pgm.compile(Network()), k=2)
    assert (only.states, only.probability) == ({}, 1)


def test_an_engine_is_shared_while_only_looks_change():
    net = chain(3, NOISY)
    engine, forced = pgm.compile(net), {"c1": pgm.Do("no")}
    engine.query(forced)
    titled = net.with_nodes([replace(net["c1"], title="Middle", position=(1, 2))])
    twin = engine.for_network(titled)
    assert (twin.network, engine.network) == (titled, net)
    assert np.shares_memory(twin.query().vector("c2"), engine.query().vector("c2"))
    assert twin.intervened(forced)[0].network["c1"].title == "Middle"
    renamed = net.with_nodes([replace(net["c2"], states=("on", "off"))])
    assert list(engine.for_network(renamed).query()["c2"]) == ["on", "off"]
