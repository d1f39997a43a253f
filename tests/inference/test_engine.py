import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.errors import ImpossibleFindings, ModelError
from pgmstudio.inference import compile, query
from pgmstudio.model import Network, Node, RuledOut, Table
from tests.alarm import ALARM_ANSWERS
from tests.inference.builders import binary, random_findings
from tests.networks import joint, marginals, networks, random_network

COIN = Network((binary("coin", (), [0.25, 0.75]),))


def assert_matches_enumeration(engine, findings):
    net, beliefs = engine.network, engine.query(findings)
    assert beliefs.log_evidence == pytest.approx(math.log(joint(net, findings).sum()), abs=1e-9)
    for name, expected in marginals(net, findings).items():
        np.testing.assert_allclose(beliefs.vector(name), expected, rtol=1e-9, atol=0)
        if np.count_nonzero(expected) == 1:
            assert beliefs.vector(name).max() == 1


@pytest.mark.parametrize("lean_cells", [0, math.inf], ids=["full", "lean"])
@pytest.mark.parametrize("zeros", [0, 0.5])
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_beliefs_or_a_minimal_clash_match_enumeration(lean_cells, zeros, data, seed):
    net = data.draw(networks(max_size=9, max_parents=4, min_states=1, max_states=4, zeros=zeros))
    with patch("pgmstudio.inference.trees.junction._LEAN_CELLS", lean_cells):
        assert_beliefs_or_a_minimal_clash(net, seed)


def assert_beliefs_or_a_minimal_clash(net, seed):
    engine, rng = compile(net), np.random.default_rng(seed)
    for count in (0, 1, 2, 4, 9):
        findings = random_findings(net, rng, count)
        if joint(net, findings).any():
            assert_matches_enumeration(engine, findings)
            continue
        with pytest.raises(ImpossibleFindings) as caught:
            engine.query(findings)
        clash = caught.value.clash
        assert not joint(net, {name: findings[name] for name in clash}).any()
        for spared in clash:
            assert joint(net, {name: findings[name] for name in clash if name != spared}).any()


@pytest.mark.parametrize("seed", range(6))
def test_wide_cliques_match_enumeration(seed):
    net = random_network(seed, 12, max_parents=8, zeros=0.2 * (seed % 2))
    likelihoods = {node.name: dict(zip(node.states, (1, 2, 3), strict=False)) for node in net.nodes[:3]}
    assert_matches_enumeration(compile(net), likelihoods)


def test_a_cached_kernel_loads_without_the_compiler():
    code = "import sys, pgmstudio as p; print(p.query(p.load('alarm')).exact, 'scipy.linalg' in sys.modules)"
    query(COIN)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False"]


def test_an_empty_network_has_no_beliefs():
    beliefs = query(Network())
    assert (dict(beliefs), beliefs.log_evidence) == ({}, 0)


def test_sixty_parents_with_one_state_cost_nothing():
    parents = [Node(f"p{index}", ("only",), (), Table([1.0])) for index in range(60)]
    child = binary("child", [parent.name for parent in parents], np.reshape([0.2, 0.8], (*[1] * 60, 2)))
    beliefs = query(Network((*parents, child)), {"p3": "only"})
    assert beliefs["child"] == pytest.approx({"yes": 0.2, "no": 0.8})
    assert beliefs["p7"] == {"only": 1}


def test_beliefs_are_an_immutable_mapping():
    beliefs = query(COIN)
    assert list(beliefs["coin"].items()) == [("yes", 0.25), ("no", 0.75)]
    assert (beliefs.method, beliefs.exact, beliefs.log_evidence) == ("junction-tree", True, 0)
    assert "coin: yes 0.25, no 0.75" in repr(beliefs)
    assert "coins" not in beliefs
    assert beliefs.get("coins", 7) == 7
    assert beliefs.get("coin") == dict(beliefs)["coin"]
    beliefs["coin"]["yes"] = 1
    assert beliefs["coin"]["yes"] == 0.25
    with pytest.raises(ValueError, match="read-only"):
        beliefs.vector("coin")[0] = 1
    with pytest.raises(AttributeError):
        beliefs.log_evidence = 1
    with pytest.raises(ModelError, match="Did you mean “coin”"):
        beliefs["coins"]


@pytest.mark.parametrize(
    ("findings", "message"),
    [
        ({"Coin": "yes"}, "Did you mean “coin”"),
        ({"coin": "Yes"}, "Did you mean “yes”"),
        ({"coin": RuledOut("maybe")}, "no state “maybe”"),
        ({"coin": {"yes": 1}}, "no weight for “no”"),
        ({"coin": {"yes": math.nan, "no": 1}}, "finite weights"),
        ({"coin": 0}, "as text"),
    ],
)
def test_bad_findings_are_explained(findings, message):
    with pytest.raises(ModelError, match=message):
        query(COIN, findings)


def test_a_clash_is_named_and_leaves_the_engine_usable():
    net = COIN.with_nodes([binary("copy", ["coin"], np.eye(2)), binary("other", (), [0.5, 0.5])])
    engine = compile(net)
    with pytest.raises(ImpossibleFindings, match="coin: yes; copy: not yes") as caught:
        engine.query({"coin": "yes", "other": "no", "copy": RuledOut("yes")})
    assert caught.value.clash == ("coin", "copy")
    assert engine.query({"coin": "yes"})["copy"] == {"yes": 1, "no": 0}


@pytest.mark.parametrize("finding", [RuledOut("yes", "no"), {"yes": 0, "no": 0}])
def test_one_finding_can_be_impossible_alone(finding):
    with pytest.raises(ImpossibleFindings, match="This finding is impossible"):
        query(COIN, {"coin": finding})


def test_new_numbers_keep_the_tree_and_spare_the_old_engine():
    net = random_network(3, 8, zeros=0.6)
    old = compile(net)
    uniform = (replace(node, distribution=Table.placeholder(net.shape(node))) for node in net)
    new = old.for_network(net.with_nodes(uniform))
    assert new._whole.tree is old._whole.tree
    for engine in (new, old):
        assert_matches_enumeration(engine, {"n7": dict.fromkeys(net["n7"].states, 0.5)})


def test_new_structure_gets_a_new_tree():
    engine = compile(random_network(1, 7)).for_network(random_network(2, 7))
    assert_matches_enumeration(engine, {"n6": "s1"})


def test_threads_share_an_engine():
    net = random_network(5, 40, max_parents=4)
    engine = compile(net)
    cases = [{name: "s0"} for name in net.names] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(engine.query, cases)) == [engine.query(case) for case in cases]


def test_importing_does_not_load_numba():
    script = "import sys, pgmstudio.inference; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize(("findings", "expected"), ALARM_ANSWERS)
def test_alarm_gives_its_known_answers(shared, findings, expected):
    beliefs = query(pgm.load(shared / "alarm.bif"), findings)
    for (name, state), probability in expected.items():
        assert beliefs[name][state] == pytest.approx(probability, abs=5e-5)
