"""What other programs' models bring to the window: labels of states, and decisions."""

import pytest

import pgmstudio as pgm
from pgmstudio.analysis.wording.phrases import hypothesis
from pgmstudio.graph.layout import placed
from pgmstudio.model import edits
from pgmstudio.model.findings import describe
from pgmstudio.ui.canvas.lettering import Lettering
from pgmstudio.ui.diagnosis.choices import Choice, _states
from pgmstudio.ui.export import render
from pgmstudio.ui.table.model import TableModel
from tests.formats.features import FEATURES, plain


@pytest.fixture
def words(monkeypatch):
    """All that is written on cards."""
    seen = []
    for name in ("draw", "figure"):
        real = getattr(Lettering, name)
        monkeypatch.setattr(Lettering, name, lambda *given, real=real: (seen.append(given[2]), real(*given)))
    return seen


def test_labels_of_states_are_shown_and_names_identify(studio, tmp_path, words):
    pgm.save(FEATURES["Labels of states"](plain()), path := tmp_path / "a.dne")
    studio.open(path)
    studio.click_state("A", "yes")
    studio.window.grab()
    assert "It is so" in words
    assert studio.session.findings == {"A": "yes"}
    assert describe(studio.session.network["A"], "yes") == "A: It is so"
    studio.session.reveal("A")
    studio.settle()
    grid = studio.window.findChild(TableModel)
    assert grid.heading(0) == "It is so"
    studio.session.reveal("B")
    studio.settle()
    assert (grid.text(0, 0), grid.given(0)) == ("It is so", {"A": "yes"})


@pytest.mark.usefixtures("qapp")
def test_an_unset_decision_is_drawn_without_probabilities(tmp_path, words):
    render(placed(FEATURES["Decisions"](plain())), {}, tmp_path / "a.png")
    assert {"Choose: G", "30.0"} <= set(words)
    assert "50.0" not in words


def test_a_save_says_what_other_programs_will_not_show(studio, tmp_path):
    pgm.save(FEATURES["Formulas"](plain()), path := tmp_path / "a.net")
    studio.open(path)
    studio.window.file.save()
    studio.settle()
    assert "“F” as plain numbers" in studio.notice("unseen")


def test_a_state_is_found_and_spoken_of_by_its_label():
    net = FEATURES["Labels of states"](plain())
    assert _states(net["A"], ["it", "so"]) == [Choice(net["A"], "It is so", "yes")]
    assert (
        hypothesis(net["A"].with_states(["s0", "no"], state_titles={"s0": "severe"}), ["s0"]) == "A (severe)"
    )


def test_an_old_label_does_not_hide_a_new_name():
    net = FEATURES["Labels of states"](plain())
    assert edits.rename_state(net, "A", "yes", "maybe")["A"].state_labels == ("maybe", "no")
    assert edits.rename_state(net, "A", "no", "never")["A"].state_labels == ("It is so", "never")
