import threading
import time

import pytest

import pgmstudio as pgm
from pgmstudio.errors import ModelError
from pgmstudio.model import edits


def test_the_newest_request_wins_and_a_stale_result_is_dropped(session, settle):
    gate, results = threading.Event(), []
    session.jobs.submit("lane", lambda _: gate.wait(10), results.append)
    session.jobs.submit("lane", lambda _: "skipped", results.append)
    session.jobs.submit("lane", lambda _: "newest", results.append)
    gate.set()
    settle(session)
    assert results == ["newest"]


def test_a_cancelled_job_stops_at_its_next_report(session):
    reports = []

    def work(progress):
        for step in range(5000):
            progress(0.5)
            reports.append(step)
            time.sleep(0.001)

    session.jobs.submit("lane", work, reports.append)
    session.jobs.close()
    assert len(reports) < 5000


def test_a_job_without_a_handler_shows_its_error(session, qtbot):
    def work(_):
        raise ModelError("No good.")

    with qtbot.waitSignal(session.notice) as caught:
        session.jobs.submit("lane", work, print)
    assert caught.args == ["No good.", True]


def test_findings_entered_while_compiling_are_answered(session, settle):
    session.open(pgm.load("alarm"))
    session.set_findings("enter", {"BP": "Low", "CVP": "Low", "HRBP": "High"})
    settle(session)
    assert session.reasoner.beliefs["Hypovolemia"]["True"] == pytest.approx(0.8244, abs=5e-5)


def test_removals_wait_for_exact_priors(session, settle):
    net = pgm.load("asia")
    session.open(net)
    for arc in (("smoke", "lung"), ("either", "xray")):
        session.with_priors(
            lambda priors, arc=arc: session.edit("remove", lambda n: edits.remove_arc(n, *arc, priors))
        )
    settle(session)
    assert session.network["xray"].distribution.probabilities[0] == pytest.approx(0.11029004)
    session.undo()
    session.undo()
    assert session.network is net


def test_a_renamed_node_stays_selected_through_undo(session):
    session.open(pgm.load("asia"))
    session.select(["tub"])
    session.apply("rename", session.document.rename_node("tub", "TB"))
    assert session.selection == ("TB",)
    session.undo()
    assert session.selection == ("tub",)


def test_the_target_and_its_states_follow_a_rename(session):
    session.open(pgm.load("asia"))
    session.set_target("tub", ("no",))
    session.apply("rename", session.document.rename_node("tub", "TB"))
    assert (session.target, session.target_states) == ("TB", ("no",))


def test_a_held_paint_gets_the_result_in_the_same_turn(session, qapp, monkeypatch):
    monkeypatch.setattr("pgmstudio.ui.jobs._SECONDS_OF_GRACE", 60)
    results = []
    session.jobs.submit("lane", lambda _: time.sleep(0.05) or "done", results.append)
    session.jobs.hold_paint_for("lane")
    qapp.sendPostedEvents()
    assert results == ["done"]
