from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from pytest import approx

import pgmstudio as pgm
from pgmstudio.data import Choices, Dataset, Reading, discretise
from pgmstudio.errors import StudioError
from pgmstudio.learning.validation.foretelling import foretell
from pgmstudio.learning.validation.validating import refitting
from pgmstudio.model import Network, Node, Table, edits
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Cancelled, unwatched
from tests.networks import joint, marginals, networks

YES_NO = ("Yes", "No")
CLINIC = Network(
    (
        Node("Ill", YES_NO, (), Table([0.2, 0.8])),
        Node("Test", ("Pos", "Neg", "Void"), ("Ill",), Table([[0.9, 0.1, 0], [0.2, 0.8, 0]])),
    )
)
TALLY = pl.DataFrame(
    {"Ill": ["Yes", "Yes", "No", "No"], "Test": ["Pos", "Neg", "Pos", "Neg"], "n": [40, 10, 20, 80]}
)


def counting(frame):
    return Dataset.of(frame).with_choices(Choices(counts="n"))


def noise():
    """A coin toss with so many parents that most cases have a row of its table to themselves."""
    rng = np.random.default_rng(0)
    parents = [Node(f"x{i}", tuple("abcd"), (), Table.placeholder([4])) for i in range(5)]
    toss = Node("Toss", YES_NO, tuple(node.name for node in parents), Table.placeholder([4] * 5 + [2]))
    net = Network((*parents, toss))
    return net, pl.DataFrame({node.name: rng.choice(node.states, 400) for node in net})


def without_counts(node):
    return replace(node, distribution=Table(node.distribution.probabilities))


@pytest.mark.parametrize("kind", [{"folds": 5}, {"hold_out": 0.5}])
@pytest.mark.parametrize(
    ("prior", "then"),
    [(1, replace), (0, replace), (1, without_counts), (1, lambda node: replace(node, locked=True))],
    ids=["fitted", "by maximum likelihood", "counts lost", "locked"],
)
def test_a_model_that_has_learnt_noise_by_heart_gains_nothing_by_it(kind, prior, then):
    blank, cases = noise()
    fitted = pgm.fit(blank, cases, prior=prior).network
    fitted = fitted.with_nodes(map(then, fitted))
    assert pgm.validate(fitted, cases, "Toss", as_is=True).scores.roc("Yes").auc > 0.95
    scores, fresh = (pgm.validate(net, cases, "Toss", **kind).scores for net in (fitted, blank))
    assert scores.roc("Yes").auc == approx(0.5, abs=0.08)
    assert (scores.probabilities == fresh.probabilities).all()


def test_testing_a_fitted_model_as_it_is_warns():
    data = counting(TALLY)
    assert pgm.validate(CLINIC, data, "Ill", as_is=True).warnings == ()
    assert (
        "seen the answers" in pgm.validate(pgm.fit(CLINIC, data).network, data, "Ill", as_is=True).warnings[0]
    )


def test_counted_rows_are_split_as_cases():
    seen = []

    def learner(net, cases, progress):
        seen.append(cases.cases)
        return refitting()(net, cases, progress)

    scores = pgm.validate(CLINIC, counting(TALLY), "Ill", learner=learner).scores
    assert seen == [135] * 10
    assert scores.confusion.tolist() == [[40, 10], [20, 80]]


def test_leaving_one_out_gives_what_counting_by_hand_does():
    scores = pgm.validate(CLINIC, counting(TALLY), "Ill", folds=150, learner=refitting(prior=0)).scores
    assert scores.log_loss == approx(-np.log([39 / 59, 9 / 89, 19 / 59, 79 / 89]) @ [40, 10, 20, 80] / 150)


def test_a_learner_may_change_the_arcs_and_sees_no_old_counts():
    def learner(net, cases, progress):
        assert all(node.distribution.counts is None for node in net)
        bare = net.with_nodes([replace(net["Test"], parents=(), distribution=Table.placeholder([3]))])
        return Network(pgm.fit(bare, cases).network.nodes[::-1])

    data = counting(TALLY)
    assert (
        pgm.validate(pgm.fit(CLINIC, data).network, data, "Ill", learner=learner).scores.roc("Yes").auc == 0.5
    )


def test_the_seed_decides_the_folds():
    first, again, other = (
        pgm.validate(CLINIC, counting(TALLY), "Ill", seed=s).scores.brier for s in (1, 1, 2)
    )
    assert first == again != other


def test_cases_that_cannot_be_tested_are_counted():
    more = pl.DataFrame({"Ill": [None, "No"], "Test": ["Pos", "Void"], "n": [7, 3]})
    result = pgm.validate(CLINIC, counting(pl.concat([TALLY, more])), "Ill", as_is=True)
    assert (result.scores.cases, result.without_target, result.impossible) == (150, 7, 3)
    assert "7 cases" in result.notes[0]
    assert "3 cases" in result.warnings[0]


def test_cuts_made_against_the_target_are_made_again_from_each_folds_own_cases():
    rng = np.random.default_rng(3)
    ill = rng.integers(0, 2, 200)
    level = rng.normal(1.5 * ill)
    cuts = discretise.against_target(level, ill)
    net = edits.add_arc(Network((CLINIC["Ill"], discretise.numeric_node("Level", cuts))), "Ill", "Level")
    used = []

    def learner(net, cases, progress):
        used.append(net["Level"].intervals)
        return refitting()(net, cases, progress)

    frame = pl.DataFrame({"Ill": np.array(YES_NO)[ill], "Level": level})
    result = pgm.validate(net, frame, "Ill", learner=learner)
    assert len(set(used)) > 1
    assert "chosen again" in result.notes[0]
    assert result.scores.roc("Yes").auc > 0.7
    assert "were kept" in pgm.validate(edits.set_cuts(net, "Level", [9]), frame, "Ill").notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "from 2 folds"),
        ({"folds": 151}, r"each case \(150\)"),
        ({"hold_out": 30}, "such as 0.3"),
        ({"hold_out": 0.001}, "too few"),
        ({"folds": 5, "as_is": True}, "one kind"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(StudioError, match=message):
        pgm.validate(CLINIC, counting(TALLY), "Ill", **options)


def test_a_target_without_values_is_refused():
    with pytest.raises(StudioError, match="No case gives"):
        pgm.validate(CLINIC, TALLY.select("Test"), "Ill")


def test_progress_only_rises_and_can_stop_the_test():
    fractions = []
    pgm.validate(CLINIC, counting(TALLY), "Ill", progress=fractions.append)
    assert np.diff(fractions).min() > -1e-9
    assert fractions[-1] == approx(1)

    def stop(fraction):
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        pgm.validate(CLINIC, counting(TALLY), "Ill", progress=stop)


@settings(max_examples=25)
@given(networks(min_size=2, max_size=5, zeros=0.3))
def test_predictions_are_those_of_enumeration_without_the_targets_own_cell(net):
    rng = np.random.default_rng(0)
    frame = pl.DataFrame({node.name: [node.states[0], *rng.choice([*node.states, None], 7)] for node in net})
    table = pgm.predict(net, frame, net.names).frame
    assert table.select(net.names).equals(frame)
    for row in table.iter_rows(named=True):
        for node in net:
            findings = {name: row[name] for name in net.names if row[name] and name != node.name}
            got = [row[f"P({node.name}={state})"] for state in node.states]
            if joint(net, findings).any():
                assert got == approx(marginals(net, findings)[node.name])
            else:
                assert got == [None] * len(got)
                assert "impossible" in row["Prediction note"].lower()


def test_predictions_keep_every_row_and_column():
    frame = pl.DataFrame(
        {
            "Ill predicted": list("wxyz"),
            "Test": ["pos", None, "Void", "spoilt"],
            "Ill": ["No", "No", None, "No"],
        }
    )
    choices = Choices().with_value("Test", "spoilt", Reading.LEAVE_OUT)
    result = pgm.predict(CLINIC, Dataset.of(frame).with_choices(choices), ["Ill"])
    assert result.frame.select(frame.columns).equals(frame)
    assert result.frame["Ill predicted (2)"].to_list() == ["Yes", "No", None, None]
    assert result.frame["P(Ill=Yes)"].to_list() == [approx(18 / 34), approx(0.2), None, None]
    assert result.frame["Prediction note"].is_null().to_list() == [True, True, False, False]
    assert result.impossible_rows == (2,)


def test_predicting_from_tables_without_numbers_warns():
    assert "no numbers yet" in pgm.predict(*noise(), ["Toss"]).warnings[0]


@settings(max_examples=25)
@given(networks(min_size=2, max_size=6, zeros=0.3))
def test_every_shortcut_of_predicting_agrees_with_the_engine(net):
    random, engine = np.random.default_rng(0), pgm.compile(net)
    codes = np.array([random.integers(len(node.states), size=80) for node in net], np.int8)
    codes[random.random(codes.shape) < 0.15] = -1
    for place, chances in enumerate(foretell(engine, codes, net.names, unwatched)):
        hidden, name = codes.copy(), net.names[place]
        hidden[place] = -1
        np.testing.assert_allclose(
            chances, engine.predict(Observations(hidden), [name]).posteriors[name], atol=1e-12
        )
