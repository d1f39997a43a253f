import pytest

from pgmstudio.model import Expect, edits


@pytest.fixture
def panel(studio):
    studio.open("burglary")
    return studio.window.panel["Checks"].widget


def title(studio, panel):
    return studio.window.panels.tabText(studio.window.panels.indexOf(panel.parentWidget()))


def click_row(studio, panel, row):
    studio.show_tab(studio.window.panels, "Checks")
    studio.click(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(row, 1)).center())


def test_checks_rerun_after_edits_while_hidden_and_not_after_findings(studio, panel):
    first = panel.watcher.outcomes
    studio.click_state("JohnCalls", "True")
    assert panel.watcher.outcomes is first and title(studio, panel) == "Checks"
    studio.session.edit("edit", lambda net: edits.set_rows(net, "Burglary", [0], [[0.1, 0.9]]))
    studio.settle()
    assert not panel.isVisible() and title(studio, panel) == "Checks (1 fail)"
    click_row(studio, panel, 0)
    assert panel.list.item(0, 0).text() == "✗ Fail" and "too high" in panel.list.item(0, 1).text()
    assert studio.session.findings == studio.session.network.case("Both neighbours call").findings
    studio.press("Ctrl+Z", "Ctrl+Z")
    assert title(studio, panel) == "Checks" and panel.list.item(0, 0).text() == "✓ Pass"


def test_one_click_saves_the_case_and_a_check_which_is_then_edited_in_place(studio, panel):
    before = studio.session.network
    studio.click_state("MaryCalls", "True")
    assert "saving the findings" in studio.window.commands["add-check"].text()
    studio.show_tab(studio.window.panels, "Checks")
    assert panel.privacy.isVisible()
    studio.click_button("Save case and add check")
    net = studio.session.network
    assert net.case(net.checks[-1].case).findings == {"MaryCalls": "True"}
    assert panel.watcher.outcomes[-1].passed and not panel.privacy.isVisible()
    studio.click(panel.editor.high)
    studio.press("Ctrl+A")
    for typed, refused in (("lots", True), ("0,1", True), ("5", False)):
        studio.type(f"{typed}\n")
        assert panel.editor.error.isVisible() == refused
    assert studio.session.network.checks[-1].high == 0.05 and title(studio, panel) == "Checks (1 fail)"
    panel.editor.kind.setFocus()
    studio.press("Down")
    assert studio.session.network.checks[-1].expect is Expect.FIRST
    studio.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert studio.session.network is before


def test_a_failed_never_shows_its_counter_example(studio, panel):
    studio.click_state("Earthquake", "True")
    studio.session.select(["Burglary"])
    studio.show_tab(studio.window.panels, "Checks")
    panel.others.menu().aboutToShow.emit()
    next(each for each in panel.others.menu().actions() if "never lowers" in each.text()).trigger()
    studio.settle()
    panel.list.setFocus()
    studio.press("Return")
    assert studio.session.findings == {"JohnCalls": "True", "Earthquake": "True"}
    studio.press("Del")
    assert len(studio.session.network.checks) == 4 and not panel.editor.isVisible()


def test_a_check_whose_case_is_deleted_fails_until_it_is_mended(studio, panel):
    studio.session.edit("delete", lambda net: edits.remove_case(net, "Both neighbours call"))
    click_row(studio, panel, 0)
    assert "Its case was deleted" in panel.list.item(0, 1).text()
    studio.session.edit("save", lambda net: edits.add_case(net, "Both neighbours call", {}))
    studio.click_button("Accept")
    assert "too low" in panel.list.item(0, 1).text()


def test_five_tabs_fit_the_narrow_panel(studio, panel):
    tabs = studio.window.panels
    tabs.setTabText(tabs.indexOf(panel.parentWidget()), "Checks (12 fail)")
    studio.window.problems.count_changed.emit(37)
    assert tabs.tabBar().sizeHint().width() <= 390 - 8


def test_the_case_that_a_check_saves_or_shows_becomes_the_chosen_one(studio, panel):
    cases = studio.window.show_panel("Cases")
    studio.click(cases.list.viewport(), cases.list.visualItemRect(cases.list.topLevelItem(0)).center())
    studio.click_state("Earthquake", "False")
    studio.show_tab(studio.window.panels, "Checks")
    studio.click_button("Save case and add check")
    studio.show_tab(studio.window.panels, "Cases")
    assert cases.chosen.name == "Checked case"
    click_row(studio, panel, 0)
    studio.show_tab(studio.window.panels, "Cases")
    assert cases.chosen.name == "Both neighbours call"


def test_a_check_is_not_offered_or_added_twice(studio, panel):
    studio.show_tab(studio.window.panels, "Checks")
    studio.click_button("Add check")
    once = studio.session.network
    studio.click_button("Add check")
    assert studio.session.network is once and "already has this check" in panel.error.text()
    panel.others.menu().aboutToShow.emit()
    kinds = [each.text() for each in panel.others.menu().actions()]
    assert len(kinds) == len(Expect) - 1 and "Probability lies in a range" not in kinds
    while len(studio.session.network.checks) > 2:
        studio.session.edit("delete", lambda net: edits.remove_check(net, 0))
    studio.settle()
    assert panel.summary.text() == "Both checks pass."
