"""Models too large for exact beliefs get marked estimates, or a refusal if an exact method was chosen."""

from functools import partial

import pytest

import pgmstudio as pgm
from pgmstudio.errors import TooLarge
from pgmstudio.inference import methods
from pgmstudio.inference.approximate import dispatch
from pgmstudio.inference.oversize import fallback
from pgmstudio.model import edits
from pgmstudio.notation import approximate
from tests.inference.builders import dense
from tests.networks import random_network


@pytest.fixture
def cramped(studio, tmp_path, monkeypatch):
    pgm.save(dense(4), tmp_path / "dense.json")
    monkeypatch.setattr(pgm, "compile", partial(pgm.compile, memory=1))
    studio.open(tmp_path / "dense.json")
    return studio


def test_the_bars_are_estimates_unless_the_junction_tree_is_chosen(cramped):
    reasoner = cramped.session.reasoner
    cramped.click_state("e1_0", "yes")
    expected = pgm.query(dense(4), {"e1_0": "yes"})["c0"]["yes"]
    assert cramped.belief("c0", "yes") == pytest.approx(expected, abs=0.01)
    look = cramped.canvas.look()
    assert approximate(look.beliefs("c0")) and not approximate(look.beliefs("e1_0"))
    assert "effective sample size" in cramped.window.statusBar().method.text()
    cramped.command("Junction tree (exact)")
    assert isinstance(reasoner.failure, TooLarge) and reasoner.beliefs is None
    assert "exact probabilities" in cramped.notice("failure")
    cramped.command("Automatic")
    assert reasoner.beliefs is not None and "failure" not in cramped.window.notices.shown


def test_refining_can_be_stopped_and_restarts_on_a_change(studio, monkeypatch):
    studio.open("asia")
    reasoner, status = studio.session.reasoner, studio.window.statusBar()
    with monkeypatch.context() as endless:
        endless.setattr(dispatch, "PRECISION", 0)
        endless.setattr(dispatch, "_MOST_DRAWS", 10**15)
        reasoner.choose("weighting")
        studio.qtbot.waitUntil(status.stop.isVisible, timeout=60_000)
        first = reasoner.beliefs.samples
        studio.qtbot.waitUntil(lambda: reasoner.beliefs.samples > first)
        studio.click(status.stop)
    assert reasoner.fresh and status.method.text().startswith("Approximate")
    studio.click_state("smoke", "yes")
    assert studio.belief("lung", "yes") == pytest.approx(0.1, abs=0.01)
    studio.command("Automatic")
    assert status.method.text() == "Exact"


def test_stop_reaches_the_panels(cramped, monkeypatch):
    monkeypatch.setattr(dispatch, "PRECISION", 0)
    monkeypatch.setattr(dispatch, "_MOST_DRAWS", 10**15)
    monkeypatch.setattr(methods, "MOST_SECONDS", 10**6)
    session, stop = cramped.session, cramped.window.statusBar().stop
    session.set_findings("see", {"e1_0": "yes"})
    cramped.qtbot.waitUntil(lambda: stop.isVisible() and len(session.jobs.active) > 1, timeout=60_000)
    cramped.click(stop)
    cramped.settle()
    assert "stopped early" in session.reasoner.beliefs.remark
    assert not cramped.window.show_panel("Diagnosis").results._answer.consultation.exact
    monkeypatch.setattr(dispatch, "PRECISION", 0.005)
    cramped.command("Automatic")
    assert "stopped" not in session.reasoner.beliefs.remark


def test_beliefs_that_end_without_converging_bring_a_warning(studio, monkeypatch):
    monkeypatch.setattr("pgmstudio.inference.approximate.loopy.MOST_ROUNDS", 1)
    studio.open("asia")
    studio.command("Loopy belief propagation")
    assert "have not converged" in studio.notice("convergence")
    studio.command("Automatic")
    assert "convergence" not in studio.window.notices.shown


def test_compared_cases_and_pictures_are_marked(cramped, tmp_path):
    cramped.session.edit("save case", lambda net: edits.add_case(net, "One", {"e1_0": "yes"}))
    cramped.command("Compare cases")
    (page,) = cramped.window.workbench.pages.values()
    assert page.model.index(0, 1).data().startswith("≈") and "Approximate" in page.message.text()
    cramped.command("Export a picture")
    cramped.choose_path(tmp_path / "dense.svg")
    assert "≈" in (tmp_path / "dense.svg").read_text()


def test_findings_that_make_the_query_feasible_get_an_exact_answer(studio, tmp_path, monkeypatch):
    net = dense(4)
    pgm.save(net, tmp_path / "dense.json")
    solve = fallback.pruned_beliefs

    def only_with_findings(net, findings, *rest):
        if not findings:
            raise TooLarge("Too dense.")
        return solve(net, findings, net.names, 10**6, rest[-1])

    monkeypatch.setattr(fallback, "pruned_beliefs", only_with_findings)
    monkeypatch.setattr(pgm, "compile", partial(pgm.compile, memory=1))
    studio.open(tmp_path / "dense.json")
    assert not studio.session.reasoner.beliefs.exact
    studio.click_state("e1_0", "yes")
    look = studio.canvas.look()
    assert studio.window.statusBar().method.text() == "Exact"
    assert approximate(look.priors("c0")) and not approximate(look.beliefs("c0"))


def test_the_window_improves_a_quick_tree_unasked(studio, tmp_path):
    net = random_network(3, 70, max_parents=4)
    assert pgm.compile(net).improvable
    pgm.save(net, tmp_path / "knotty.json")
    studio.open(tmp_path / "knotty.json")
    reasoner = studio.session.reasoner
    studio.qtbot.waitUntil(lambda: not reasoner.engine.improvable)
    assert reasoner.fresh and reasoner.beliefs.exact
