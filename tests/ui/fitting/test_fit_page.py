import math
from threading import Event

from PySide6.QtWidgets import QFileDialog
from pytest import approx

from pgmstudio.model import edits
from pgmstudio.ui.fitting import nodes, page
from tests.ui.fitting.conftest import WARD, cases


def test_without_data_it_offers_to_get_some(fitting, studio):
    assert fitting.page.buttons["import"].isVisible() and fitting.page.buttons["sample"].isVisible()
    assert not fitting.page.task.button.isEnabled()
    studio.click(fitting.page.buttons["import"])
    assert studio.dialog(QFileDialog) is not None
    studio.dialog(QFileDialog).reject()


def test_a_fit_is_shown_first_and_applied_in_one_step(fitting, studio):
    before = fitting.session.network
    fitting.session.set_data(cases(*WARD))
    fitting.choose(fitting.page.options.method, 1)
    fitting.fit()
    assert fitting.session.network is before
    assert fitting.page.review.table.isVisible()
    assert fitting.page.review.nodes.rows == ["Fever", "Flu"]
    # Wilson's interval for 18 of 20.
    assert fitting.lines()[0] == ["Yes", "Yes", "18 of 20", "50.0", "90.0", "69.9 – 97.2"]
    likelihood = sum(count * math.log(count / 100) for *_, count in WARD)
    assert f"log-likelihood {likelihood:.1f} · AIC {6 - 2 * likelihood:.1f}" in fitting.page.scores.text()
    fitting.apply()
    assert fitting.yes("Fever") + fitting.yes("Flu") == approx([0.9, 0.1, 0.2])
    assert studio.window.data_desk.next_step.button.isEnabled()
    studio.press("Ctrl+Z")
    assert fitting.session.network is before
    assert fitting.page.buttons["apply"].isEnabled()


def test_only_ticked_nodes_change_and_validation_is_offered(fitting, studio):
    fitting.fit(*WARD)
    fitting.tick("Fever", nodes.NAME)
    fitting.apply()
    assert fitting.yes("Fever") + fitting.yes("Flu") == approx([0.5, 0.3, 20.5 / 101])
    studio.click_button("Next: Validate")
    assert studio.window.workbench.currentWidget() is not fitting.page


def test_the_present_tables_count_as_so_many_cases(fitting):
    fitting.session.set_data(cases(*WARD))
    fitting.choose(fitting.page.options.method, 2)
    fitting.fit()
    fitting.apply()
    assert fitting.yes("Flu") == approx([21 / 110])


def test_cases_are_added_only_on_request(fitting):
    for _ in range(2):
        fitting.fit(*WARD)
        fitting.apply()
    assert fitting.session.network["Flu"].distribution.counts.item() == 100
    fitting.session.set_data(cases(("Yes", "Yes", 7), ("No", "No", 3)))
    fitting.choose(fitting.page.options.earlier, 1)
    fitting.fit()
    fitting.apply()
    assert fitting.yes("Flu") == approx([27.5 / 111])


def test_a_locked_node_stays_even_when_starting_afresh(fitting):
    fitting.fit(*WARD)
    fitting.apply()
    kept = fitting.yes("Fever")
    fitting.tick("Fever", nodes.LOCK)
    fitting.fit(("Yes", "No", 30), ("No", "Yes", 10))
    assert fitting.page.review.nodes.accepted == ["Flu"]
    fitting.apply()
    assert fitting.yes("Fever") == kept


def test_a_fit_outlives_a_move_but_not_new_numbers(fitting):
    fitting.fit(*WARD)
    fitting.session.edit("move", lambda net: edits.update_node(net, "Flu", position=(50, 5)))
    assert fitting.page.buttons["apply"].isEnabled()
    fitting.session.edit("type", lambda net: edits.set_rows(net, "Flu", [0], [0.4, 0.6]))
    assert not fitting.page.buttons["apply"].isEnabled()
    assert "has changed" in fitting.page.warning.text()


def test_a_fit_survives_the_loss_of_a_node_but_cannot_be_applied(fitting, studio):
    fitting.fit(*WARD)
    fitting.session.edit("rename", lambda net: edits.rename_node(net, "Fever", "Heat"))
    studio.window.grab()
    assert not fitting.page.buttons["apply"].isEnabled()


def test_rows_without_data_are_explained(fitting):
    fitting.fit(("No", "Yes", 9), ("No", "No", 1))
    assert fitting.lines()[2] == ["Yes", "Yes", "no data", "50.0", "50.0", ""]
    assert "No data for 1 of 2 rows" in fitting.page.review.remark.text()


def test_gaps_give_a_likelihood_curve(fitting, studio):
    fitting.fit(*WARD, (None, "Yes", 30))
    studio.click_button("Likelihood curve")
    (line,) = fitting.page.climb.plot.item.listDataItems()
    assert line.yData.tolist() == list(fitting.page.proposal.fit.trace)


def test_a_bad_value_is_named_on_the_page(fitting):
    fitting.fit(*WARD, ("Perhaps", "Yes", 1))
    assert "Perhaps" in fitting.page.warning.text()
    assert fitting.page.proposal is None


def test_the_curve_is_live_and_the_fit_can_be_stopped(fitting, studio, qtbot, monkeypatch):
    def endless(*_, progress, on_iteration, **options):
        on_iteration(0, 0, -5.0)
        while not Event().wait(0.01):
            progress(0.5)

    monkeypatch.setattr(page, "fit", endless)
    fitting.session.set_data(cases(*WARD))
    fitting.page.task.button.click()
    qtbot.waitUntil(lambda: fitting.page.climb.plot is not None and fitting.page.climb.isVisible())
    studio.click_button("Stop", fitting.page)
    assert fitting.page.proposal is None and fitting.page.task.button.text() == "Fit"
