"""Long work leaves nothing behind but the undo history."""

import gc
import random
import weakref
from types import SimpleNamespace

import pytest

from benchmarks.endurance import census, forget_history, work
from pgmstudio.ui import application


# pytest-qt would keep an object for each of the offscreen platform's warnings.
@pytest.mark.no_qt_log
def test_objects_stay_flat_over_hundreds_of_edits(studio):
    studio.open("burglary")
    window, chance = studio.window, random.Random(1)
    window.resize(1000, 640)

    def after(rounds):
        steps = len(list(work(window, chance, rounds)))
        # The same node each time, as the inspector's objects depend on it.
        studio.session.select(["Alarm"])
        forget_history(studio.session)
        return steps, census(window)

    # Ten rounds show every panel and tab, and end on the same ones.
    _, (objects, *qt) = after(10)
    steps, (objects_later, *qt_later) = after(20)
    assert steps > 200
    assert qt_later == qt
    # Each kind of step ran twenty times, so even one object left by one kind would show.
    assert objects_later - objects < 20


def test_hidden_tabs_do_not_keep_the_last_history_alive(studio):
    studio.open("burglary")
    studio.session.select(studio.session.network.names[:1])
    for title in ("Table", "States", "About", "Chart"):
        studio.window.inspector.turn_to(title)
    history = weakref.ref(studio.session.history)
    studio.open("alarm")
    gc.collect()
    assert history() is None


def test_a_full_collection_waits_for_a_rest(qapp, monkeypatch):
    clock, collected = [0.0], []
    monkeypatch.setattr(application, "time", SimpleNamespace(thread_time=lambda: clock[0]))
    fake = {"disable": list, "freeze": list, "get_count": lambda: (5000, 0, 500), "collect": collected.append}
    monkeypatch.setattr(application, "gc", SimpleNamespace(**fake))
    collector = application._Collector(qapp)
    collector.stop()
    for seconds_of_work in [0.02] * 30 + [0.0] * 20:
        clock[0] += seconds_of_work
        collector.timeout.emit()
    collector.deleteLater()
    assert collected == [0] * 49 + [2]
