"""Long work leaves nothing behind but the undo history."""

import random

from benchmarks.endurance import census, forget_history, work


def test_objects_stay_flat_over_hundreds_of_edits(studio):
    studio.open("burglary")
    window, chance = studio.window, random.Random(1)
    window.resize(1000, 640)

    def after(rounds):
        steps = len(list(work(window, chance, rounds)))
        forget_history(studio.session)
        return steps, census(window)

    # Ten rounds show every panel and tab, and end on the same ones.
    _, (objects, *qt) = after(10)
    steps, (objects_later, *qt_later) = after(20)
    assert steps > 200
    assert qt_later == qt
    # The bounded caches of text take in the new names. A leak of one object for each step would show.
    assert objects_later - objects < steps
