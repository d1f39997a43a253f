"""Temporal networks, held against the plain networks that they unroll to."""

import json
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.consultation import conflict, queries
from pgmstudio.analysis.sensitivity import influence
from pgmstudio.analysis.structure import cliques, diagrams, race
from pgmstudio.cli import main
from pgmstudio.errors import FileError, ModelError, TooLarge
from pgmstudio.formats import FORMATS, native
from pgmstudio.graph.cards import card_size
from pgmstudio.graph.factorisation import factorisation
from pgmstudio.model import Do, Network, Table, edits, fields
from pgmstudio.model.document import Change, Document
from pgmstudio.model.edits.continuous import add_continuous_node, make_continuous, make_discrete
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.problems import ProblemFinder
from pgmstudio.model.rough_priors import rough_priors
from pgmstudio.model.temporal import transition, unroll
from tests.networks import joint, random_network

SHADOW = "Die (previous)"


@pytest.fixture
def casino():
    return pgm.load("casino")


def random_temporal(seed):
    net, rng = random_network(seed, size=3), np.random.default_rng(seed)
    for parent, child in {tuple(map(str, rng.choice(net.names, 2))) for _ in range(3)}:
        net = edits.add_temporal_arc(net, parent, child)
    later = (node for node in net if node.first)
    return net.with_nodes(
        replace(node, distribution=Table(rng.dirichlet(np.ones(shape[-1]), shape[:-1])))
        for node in later
        for shape in [net.shape(node)]
    )


def test_unrolling_gives_the_forward_algorithm(casino):
    move, emit = (casino[name].distribution.probabilities for name in ("Die", "Roll"))
    alpha = np.array([0.5, 0.5]) * emit[:, 5]
    for face in (5, 0, 5):
        alpha = alpha @ move * emit[:, face]
    beliefs = pgm.query(unroll(casino, 4), {f"Roll_{step}": face for step, face in enumerate("6616", 1)})
    assert beliefs.vector("Die_4") == pytest.approx(alpha / alpha.sum())
    assert beliefs.log_evidence == pytest.approx(np.log(alpha.sum()))


def test_unrolled_cards_do_not_cover_each_other(casino):
    long = edits.update_node(edits.add_node(casino, "Mood", position=(400, 0)), "Die", title="The die " * 6)
    nodes = list(pgm.unroll(long, 3))
    for index, one in enumerate(nodes):
        for other in nodes[:index]:
            room = (np.array(card_size(one)) + card_size(other)) / 2
            assert (np.abs(np.subtract(one.position, other.position)) >= room).any()


def test_unrolling_has_limits(casino, tmp_path):
    with pytest.raises(TooLarge):
        unroll(casino, 10**9)
    with pytest.raises(ModelError, match="at least one step"):
        unroll(casino, 0)
    with pytest.raises(ModelError, match="arc to the next step"):
        unroll(pgm.load("flu"), 2)


def test_the_command_line_unrolls_and_says_which_step_it_answers_for(tmp_path, capsys):
    for words in (["convert", "casino", str(tmp_path / "a.bif"), "--unroll", "3"], ["query", "casino"]):
        with suppress(SystemExit):
            main(words)
    assert len(pgm.load(tmp_path / "a.bif")) == 6
    said = capsys.readouterr()
    assert "first step" in said.err
    assert "Loaded" in said.out


def test_queries_are_for_the_first_step_and_say_so(casino):
    casino = edits.update_node(casino, "Die", first=Table([0.9, 0.1]))
    engine = pgm.compile(pgm.load("casino")).for_network(casino)
    beliefs = engine.query({"Roll": "6"})
    assert list(beliefs) == ["Die", "Roll"]
    assert beliefs["Die"]["Loaded"] == pytest.approx(0.25)
    assert "first step" in beliefs.standing
    assert "first step" in repr(beliefs)
    assert engine.query({"Die": Do("Loaded")})["Roll"]["6"] == pytest.approx(0.5)
    with pytest.raises(ModelError, match="one step earlier"):
        engine.query({SHADOW: "Fair"})
    with pytest.raises(ModelError, match="takes no finding"):
        Document(casino).with_findings({SHADOW: "Fair"})


def test_a_change_of_the_first_table_is_a_change_of_numbers_and_can_be_a_problem(casino):
    edited = edits.update_node(casino, "Die", first=Table.placeholder([2]).with_rows([0], [[0.2, 0.8]]))
    assert Document(edited).change_from(Document(casino)) & Change.NUMBERS
    marked = edits.update_node(casino, "Die", first=Table.placeholder([2]))
    assert [each.summary for each in ProblemFinder().problems(marked)] == [
        "1 row without numbers (first step)"
    ]


def test_a_shadow_follows_its_node_and_goes_with_its_last_arc(casino):
    net = edits.rename_state(edits.rename_node(casino, "Die", "Dice"), "Dice", "Fair", "True")
    shadow = net[net.shadows["Dice"]]
    assert (shadow.name, shadow.label) == ("Dice (previous)", "Dice, previous step")
    assert shadow.states == ("True", "Loaded")
    plain = edits.remove_arc(net, shadow.name, "Dice", rough_priors(net))
    assert (plain.names, plain["Dice"].first) == (("Dice", "Roll"), None)
    assert edits.remove_nodes(net, ["Dice"], rough_priors(net)).names == ("Roll",)
    with pytest.raises(ModelError, match="Change that node"):
        edits.rename_node(casino, SHADOW, "Other")
    with pytest.raises(ModelError, match="takes no arcs"):
        edits.add_arc(casino, "Roll", SHADOW)


def test_a_copy_has_a_shadow_of_its_own(casino):
    net = edits.paste(casino, edits.copy_nodes(casino, ["Die"], rough_priors(casino)))
    assert net["Die 2"].parents == ("Die 2 (previous)",)
    assert net["Die 2"].distribution == casino["Die"].distribution
    assert net["Die 2 (previous)"].previous == "Die 2"


def test_a_formula_follows_at_both_steps(casino):
    net = edits.add_arc(edits.add_node(casino, "Caught"), "Die", "Caught")
    net = edits.update_node(net, "Caught", distribution=pgm.Formula("Die = Loaded"))
    net = edits.add_temporal_arc(net, "Caught", "Caught")
    net = edits.rename_state(edits.rename_node(net, "Die", "Cube"), "Cube", "Loaded", "Bent")
    assert net["Caught"].first.text == net["Caught"].distribution.text == "Cube = Bent"
    assert pgm.query(unroll(net, 2), {"Cube_2": "Bent"})["Caught_2"]["Yes"] == 1


def test_continuous_nodes_reach_the_next_step(casino):
    net = edits.add_temporal_arc(add_continuous_node(casino, "Level", unit="m"), "Level", "Level")
    net = edits.update_node(net, "Level", distribution=Gaussian.of(0, [0.9], 2), first=Gaussian.of(5, (), 3))
    net = edits.add_arc(net, "Die", "Level")
    assert net["Level"].first.intercept.tolist() == [5, 5]
    assert net[net.shadows["Level"]].unit == "m"
    assert native.loads(native.dumps(net)) == net
    assert unroll(net, 2)["Level_2"].parents == ("Level_1", "Die_2")
    assert edits.add_temporal_arc(net, "Level", "Die")["Die"].first is net["Die"].first
    assert pgm.query(net)["Level"]["mean"] == pytest.approx(5)
    cut = make_discrete(net, "Level", rough_priors(net), iter([4.0, 6.0]))
    assert cut["Level"].distribution.shape == (3, 2, 3)
    assert make_continuous(cut, "Level", rough_priors(cut))["Level"].first.shape == (2, 0)


@given(st.integers(0, 10**6))
def test_edits_that_change_no_belief_change_none_at_any_step(seed):
    net = random_temporal(seed)
    before, name = joint(unroll(net, 2)), net.names[seed % 3]
    node = net[name]
    edited = edits.reorder_parents(net, name, node.parents[::-1])
    edited = edits.rename_node(edits.rename_state(edited, name, node.states[0], "New"), name, "Renamed")
    for parent in edited.variable_names:
        with suppress(ModelError):
            edited = edits.add_arc(edited, parent, "Renamed")
        with suppress(ModelError):
            edited = edits.add_temporal_arc(edited, "Renamed", parent)
    edited = edits.edit_first_step(
        edited, lambda start: edits.reorder_parents(start, "Renamed", start["Renamed"].parents[::-1])
    )
    edited = edits.reorder_states(edited, "Renamed", edited["Renamed"].states[::-1])
    assert joint(unroll(edited, 2)) == pytest.approx(np.flip(before, (seed % 3, seed % 3 + 3)))


@given(st.integers(0, 10**6), st.lists(st.integers(0, 9), max_size=6))
def test_any_edits_leave_a_network_that_saves_and_unrolls(seed, choices):
    net, rng = random_temporal(seed), np.random.default_rng(seed)
    for choice in choices:
        if not net.arcs:
            break
        (one, other), priors = map(str, rng.choice(net.names, 2)), rough_priors(net)
        arc, states = net.arcs[rng.integers(len(net.arcs))], net[one].states
        edit, *arguments = [
            (edits.add_state, one, f"s{rng.integers(10**9)}"),
            (edits.remove_state, one, states[0]),
            (edits.merge_state, one, states[0], states[-1], priors),
            (edits.set_cuts, one, iter([1, 2])),
            (edits.remove_arc, *arc, priors),
            (edits.remove_nodes, [one], priors),
            (edits.reconnect_arc, arc, (one, arc[1]), priors),
            (edits.reconnect_arc, arc, (arc[0], other), priors),
            (edits.reverse_arc, *arc),
            (edits.paste, edits.copy_nodes(net, [one, other], priors)),
        ][choice]
        try:
            net = edit(net, *arguments)
        except ModelError as error:
            reasons = ("cycle", "already a parent", "takes no arcs", "Bayes", "one state", "itself", "meet")
            assert any(reason in str(error) for reason in reasons)
    assert native.loads(native.dumps(net)) == net
    assert all(net.children[shadow] for shadow in net.shadows.values())
    assert not (net.first_step.temporal or transition(net).temporal)
    assert not net.temporal or len(unroll(net, 3)) == 3 * len(net.variables)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda nodes: nodes[0].pop("first"), "needs a table for the first"),
        (lambda nodes: nodes[0]["first"].update(rows=[[0.5, 0.2]]), "At the first step.*adds up"),
        (lambda nodes: nodes[2].update(previous="Dye"), "not a node"),
        (lambda nodes: nodes[1].update(first=nodes[1]["distribution"]), "no arc from the previous"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(casino, tmp_path, change, cause):
    record = json.loads(native.dumps(casino))
    change(record["nodes"])
    (tmp_path / "a.json").write_text(json.dumps(record))
    with pytest.raises(FileError, match=cause):
        pgm.load(tmp_path / "a.json")


def test_what_does_not_apply_refuses(casino, tmp_path):
    engine, seen = pgm.compile(casino), {"Roll": "6"}
    data = pgm.sample(casino.first_step, 50)
    # GeNIe's format has time steps of its own.
    others = [each for each in FORMATS[1:] if each.writable and each.loads and ".xdsl" not in each.extensions]
    for attempt in (
        lambda: pgm.diagnose(engine, seen),
        lambda: pgm.explain(engine, seen, "Die", "Fair"),
        lambda: pgm.joint(engine, seen, ["Die"]),
        lambda: pgm.most_probable(engine, seen),
        lambda: pgm.sensitivity(engine, seen, "Die", "Fair"),
        lambda: pgm.compare_cases(engine),
        lambda: pgm.consultation_report(engine, seen),
        lambda: pgm.model_report(casino),
        lambda: pgm.predict(casino, data, "Die"),
        lambda: pgm.validate(casino, data, "Die"),
        lambda: pgm.review(casino, data),
        lambda: pgm.learn(data, network=casino),
        lambda: conflict.conflict(engine, seen),
        lambda: queries.case_probability(engine, seen),
        lambda: influence.influence(engine),
        lambda: race.compare_methods(casino),
        lambda: cliques.junction_tree(casino),
        lambda: diagrams.moral_diagram(casino),
        lambda: diagrams.factor_diagram(casino),
        lambda: factorisation(casino),
        lambda: fields.to_factor_graph(casino),
        *(
            lambda to=to: pgm.save(casino, tmp_path / f"a{to.extensions[0]}", allow_loss=True)
            for to in others
        ),
    ):
        with pytest.raises(pgm.StudioError, match="changes over time"):
            attempt()
    assert not any(tmp_path.iterdir())
    with pytest.raises(ModelError, match="undirected"):
        edits.add_temporal_arc(edits.add_node(Network(undirected=True), "A"), "A", "A")
