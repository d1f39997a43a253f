import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.consultation import zeros
from pgmstudio.analysis.consultation.conflict import conflict
from pgmstudio.analysis.consultation.explanation import explain, summarise
from pgmstudio.analysis.sensitivity.influence import influence
from pgmstudio.model import Network, Node, Role, RuledOut, Table
from pgmstudio.model.findings import Do
from tests.networks import joint, networks, random_network

YES_NO = ("Yes", "No")


def enumerated(net, findings):
    """The joint table, with the arcs into intervened nodes cut."""
    forced = {name: each.state for name, each in findings.items() if isinstance(each, Do)}
    cut = [
        replace(
            net[name], parents=(), distribution=Table([float(each == state) for each in net[name].states])
        )
        for name, state in forced.items()
    ]
    return joint(net.with_nodes(cut), {**findings, **forced})


def chance(net, findings, name):
    table = np.moveaxis(enumerated(net, findings), net.names.index(name), 0)
    return table[0].sum() / table.sum() if table.sum() else None


def some_findings(net, seed, count):
    rng = np.random.default_rng(seed)
    found = {}
    for node in net.nodes[:count]:
        state = str(rng.choice(node.states))
        soft = {each: rng.random() + 0.1 for each in node.states}
        found[node.name] = [state, state, RuledOut(state), soft, Do(state)][rng.integers(5)]
    return found


def without(findings, name):
    return {other: each for other, each in findings.items() if other != name}


def signs(prior, **tables):
    """A disease and its signs, each given as P(sign | disease), P(sign | none)."""
    children = [
        Node(name, YES_NO, ("Flu",), Table([[ill, 1 - ill], [well, 1 - well]]))
        for name, (ill, well) in tables.items()
    ]
    return Network((Node("Flu", YES_NO, (), Table([prior, 1 - prior])), *children))


def told(net, findings=None):
    findings = dict.fromkeys(net.names[1:], "Yes") if findings is None else findings
    return explain(pgm.compile(net), findings, "Flu", "Yes")


@given(networks(2, 6, zeros=0.2), st.integers(0, 999), st.integers(0, 5))
def test_every_number_matches_enumeration(net, seed, count):
    findings, name = some_findings(net, seed, count), net.names[-1]
    assume(enumerated(net, findings).sum() > 0)
    engine = pgm.compile(net)
    why = explain(engine, findings, name, ["s0"])
    assert why.sentence == summarise(engine, findings, name, ["s0"])
    assert why.prior + sum(step.change for step in why.steps) == pytest.approx(why.posterior, abs=1e-12)
    assert (why.prior, why.posterior) == pytest.approx((chance(net, {}, name), chance(net, findings, name)))
    so_far = {}
    for step in why.steps:
        so_far[step.node] = findings[step.node]
        rest = chance(net, without(findings, step.node), name)
        alone = chance(net, {step.node: findings[step.node]}, name)
        assert (step.after, step.without, step.alone) == pytest.approx(
            (chance(net, so_far, name), rest, alone)
        )
        if rest is not None and 0 < why.posterior < 1 and 1e-9 < rest < 1 - 1e-9:
            ratio = why.posterior / (1 - why.posterior) * (1 - rest) / rest
            assert step.bits == pytest.approx(math.log2(ratio), abs=1e-6)
    assert so_far == findings


@pytest.mark.parametrize(
    ("net", "words"),
    [
        (signs(0.2), "Flu stands at 20% before any finding."),
        (signs(0.2, Fever=(0.8, 0.2)), "Flu rose from 20% to 50%, because fever is present."),
        (signs(0.2, Fever=(0.5, 0.5)), "stays at 20%: the findings make little or no difference"),
        (
            signs(0.2, Fever=(0.8, 0.2), Itch=(0.2, 0.8)),
            "stays at 20%, because the findings pull opposite ways",
        ),
        (
            signs(0.01, Fever=(0.8, 0.04), Ache=(0.8, 0.04)),
            "first it would be 17%, and without the second 17%",
        ),
        (
            signs(0.2, Fever=(0.9, 0.01), Itch=(0.2, 0.8)),
            "Pulling the other way, itch is present (96% without",
        ),
        (signs(0.2, Fever=(0.9, 0.01), Ache=(0.9, 0.01)), "back each other up"),
        (signs(0.5, **dict.fromkeys("ABCDE", (0.55, 0.5))), "on several findings together"),
        (signs(0.0002, Fever=(0.8, 0.2)), "rose from 0.020% to 0.080%"),
        (signs(0.2, Fever=(0, 0.2), Ache=(0.6, 0.5)), "fell from 20% to 0%, mainly because fever is present"),
        (signs(0, Fever=(0.8, 0.2)), "was at 0% before any finding, and still is"),
    ],
)
def test_the_sentence_fits_the_numbers(net, words):
    assert words in told(net).sentence


def test_the_sentence_tells_seeing_from_doing():
    net = signs(0.2, Fever=(0.8, 0.2))
    assert told(net, {"Flu": "No", "Fever": "Yes"}).sentence == (
        "Flu is at 0% because it was observed that flu is absent."
    )
    assert "100% by intervention" in told(net, {"Flu": Do("Yes")}).sentence
    assert "stays at 20%" in told(net, {"Fever": Do("Yes")}).sentence


def test_infinite_weights():
    assert [step.weight for step in told(signs(0.2, A=(0.5, 0), B=(0.8, 0.2))).steps] == ["+∞", "\N{EN DASH}"]
    nearly = told(signs(0.5, A=(1, 1e-20), B=(0.8, 0.2)))
    assert nearly.posterior < 1
    assert nearly.steps[1].bits == pytest.approx(2)


def test_the_cost_is_linear(monkeypatch):
    net = signs(0.2, Fever=(0.9, 0.01), **{f"S{index}": (0.5, 0.5) for index in range(19)})
    engine, asked = pgm.compile(net), []
    query = engine.exact_query
    monkeypatch.setattr(engine, "exact_query", lambda findings: asked.append(findings) or query(findings))
    summarise(engine, dict.fromkeys(net.names[1:], "Yes"), "Flu", "Yes")
    assert len(asked) == 22
    explain(engine, dict.fromkeys(net.names[1:], "Yes"), "Flu", "Yes")
    assert len(asked) - 22 == 61


@given(networks(3, 6), st.integers(0, 999))
def test_conflict_matches_enumeration(net, seed):
    findings = some_findings(net, seed, 4)
    acts = {name: each for name, each in findings.items() if isinstance(each, Do)}
    assume(len(findings) - len(acts) > 1)
    whole = enumerated(net, findings).sum()
    alone = {name: enumerated(net, {**acts, name: findings[name]}).sum() for name in findings.keys() - acts}
    found = conflict(pgm.compile(net), findings, threshold=1e-99)
    rest = enumerated(net, without(findings, found.odd_one)).sum()
    assert found.overall_bits == pytest.approx(math.log2(math.prod(alone.values()) / whole), abs=1e-9)
    assert found.bits == pytest.approx(math.log2(alone[found.odd_one] * rest / whole), abs=1e-9)


def test_conflict_names_the_odd_one_and_spares_the_rare():
    engine = pgm.compile(signs(0.5, **dict.fromkeys("ABCD", (0.99, 0.01)), Rare=(1e-6, 1e-6)))
    assert conflict(engine, {"A": "Yes", "B": "Yes", "Rare": "Yes"}) is None
    found = conflict(engine, {"A": "Yes", "B": "No", "C": "Yes"})
    assert (found.odd_one, found.rivals) == ("B", ())
    assert "The odd one out is that B is absent" in found.sentence
    assert "equally badly" in conflict(engine, {"A": "Yes", "B": "No"}).sentence
    assert conflict(engine, {"A": "Yes", "B": Do("No"), "C": "Yes"}) is None


@pytest.mark.parametrize("count", [3, 16])
def test_typical_cases_seldom_conflict(count):
    net = pgm.load("alarm")
    engine, rng = pgm.compile(net), np.random.default_rng(0)
    tests = [node.name for node in net if node.role is Role.FINDING]
    cases = [
        {name: row[name] for name in rng.permutation(tests)[:count].tolist()}
        for row in pgm.sample(net, 300, seed=2).to_dicts()
    ]
    assert sum(conflict(engine, case) is not None for case in cases) < 0.05 * len(cases)


def forbidden_by(net, cells, findings):
    tables = {node.name: np.ones(node.distribution.rows.shape) for node in net}
    for cell in cells:
        column = net[cell.node].index(cell.state)
        assert net[cell.node].distribution.rows[cell.row, column] == 0
        tables[cell.node][cell.row, column] = 0
    loose = [
        replace(
            net[name], distribution=Table((rows / rows.sum(1, keepdims=True)).reshape(net.shape(net[name])))
        )
        for name, rows in tables.items()
    ]
    return enumerated(net.with_nodes(loose), findings).sum() == 0


def test_zero_cells_suffice_and_none_is_spare():
    impossible = 0
    for seed in range(60):
        net = random_network(seed, zeros=0.7)
        findings = some_findings(net, seed, 4)
        found = zeros.zero_cells(pgm.compile(net), findings)
        assert (found is None) == (enumerated(net, findings).sum() > 0)
        if found is not None:
            impossible += 1
            clash = {
                name: each for name, each in findings.items() if name in found.clash or isinstance(each, Do)
            }
            assert found.minimal and forbidden_by(net, found.cells, clash)
            for fewer in combinations(found.cells, len(found.cells) - 1):
                assert not forbidden_by(net, fewer, clash)
    assert impossible > 15


def test_a_search_cut_short_is_still_sufficient(monkeypatch):
    monkeypatch.setattr(zeros, "EFFORT", 0)
    net, findings = pgm.load("asia"), {"tub": "yes", "either": "no"}
    found = zeros.zero_cells(pgm.compile(net), findings)
    assert not found.minimal and forbidden_by(net, found.cells, findings)


def test_no_cell_is_blamed_when_every_state_is_ruled_out():
    assert zeros.zero_cells(pgm.compile(signs(0.2)), {"Flu": RuledOut(*YES_NO)}).cells == ()


@given(networks(1, 5, zeros=0.3, min_states=1))
def test_influence_matches_its_definition(net):
    strengths = influence(pgm.compile(net))
    assert set(strengths) == set(net.arcs)
    for (parent, child), strength in strengths.items():
        groups = {}
        for index, row in enumerate(net[child].distribution.rows):
            others = without(dict(zip(net[child].parents, net.row_states(child, index), strict=True)), parent)
            groups.setdefault(tuple(others.items()), []).append(row)
        expected = sum(
            joint(net, dict(others)).sum() * max(np.abs(a - b).sum() / 2 for a in rows for b in rows)
            for others, rows in groups.items()
        )
        assert strength == pytest.approx(expected, abs=1e-9)
