from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtWidgets import QApplication

import pgmstudio as pgm
from pgmstudio.ui.canvas.emphasis import Emphasis
from pgmstudio.ui.canvas.pointer import Hit, tooltip
from pgmstudio.ui.export import render


def read(studio, model, *names):
    studio.open(model)
    for name in names:
        point = studio.canvas.header_point(name)
        studio.click(studio.canvas.viewport(), point, Qt.KeyboardModifier.ControlModifier)
    studio.show_tab(studio.window.inspector, "Graph")
    return studio.window.inspector.graph


def lines(page):
    return [page.list.item(row).text() for row in range(page.list.count())]


def test_explaining_away_can_be_seen(studio):
    page = read(studio, "burglary", "Burglary", "Earthquake")
    assert page.summary.text().startswith("Independent")
    heading, step = lines(page)
    assert heading == "Blocked: Burglary → Alarm rings ← Earthquake"
    assert step.startswith("✕ Alarm rings is a common effect.")
    assert studio.canvas.emphasis.tints == {"Alarm": "error"}
    studio.click_state("JohnCalls", "True")
    assert page.summary.text().startswith("Connected")
    assert "explain the other away" in tooltip(studio.canvas, Hit("Alarm"))
    assert studio.canvas.emphasis.lit_arcs == {(n, "Alarm"): "success" for n in ("Burglary", "Earthquake")}


def test_the_lighting_follows_findings_and_goes_with_the_tab(studio):
    page = read(studio, "burglary", "Burglary")
    assert studio.canvas.emphasis.faded == {"Earthquake"}
    studio.click_state("Alarm", "True")
    assert studio.canvas.emphasis.faded == {"JohnCalls", "MaryCalls"}
    assert lines(page) == ["Alarm rings  ·  direct effect  ·  has a finding", "Earthquake"]
    studio.show_tab(studio.window.inspector, "Table")
    assert studio.canvas.emphasis == Emphasis()
    studio.command("Effects (descendants)")
    assert set(studio.canvas.emphasis.tints) == {"Alarm", "JohnCalls", "MaryCalls"}
    page.list.setFocus()
    studio.press("End", "Return")
    assert studio.session.selection == ("MaryCalls",)
    studio.command("Factorisation")
    assert page.summary.text() == "These tables need 10 parameters. One full joint table would need 31."
    assert studio.canvas.emphasis == Emphasis()


def test_the_context_menu_leads_to_the_trails(studio):
    studio.open("burglary")
    studio.session.select(["JohnCalls", "MaryCalls"])
    port, point = studio.canvas.viewport(), studio.canvas.header_point("JohnCalls")
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, port.mapToGlobal(point))
    QApplication.sendEvent(port, event)
    menu = QApplication.activePopupWidget()
    studio.click(menu, menu.actionGeometry(studio.window.commands["trails"]).center())
    assert "common cause" in lines(studio.window.inspector.graph)[1]


def test_picking_a_trail_draws_it(studio):
    page = read(studio, "alarm", "Hypovolemia", "LVFailure")
    first = studio.canvas.emphasis.lit_arcs
    page.list.setFocus()
    studio.press("End")
    assert len(first) == len(studio.canvas.emphasis.lit_arcs) == 2
    assert first != studio.canvas.emphasis.lit_arcs


def test_emphases_are_painted_layered_and_removed(studio):
    studio.open("burglary")
    canvas, arc = studio.canvas, ("Burglary", "Alarm")
    plain = canvas.viewport().grab().toImage()
    for emphasis in (
        Emphasis(tints={"Alarm": "#ff0000", "gone": "accent"}),
        Emphasis(faded={"Alarm"}),
        Emphasis(lit_arcs={arc: "warning"}),
        Emphasis(arc_widths={arc: 1}),
    ):
        canvas.emphasise("one", emphasis)
        assert canvas.viewport().grab().toImage() != plain
    canvas.emphasise("two", Emphasis(arc_widths={arc: 0.5}))
    assert canvas.emphasis.arc_widths == {arc: 0.5}
    canvas.emphasise("two", None)
    assert canvas.emphasis.arc_widths == {arc: 1}
    canvas.emphasise("one", None)
    assert canvas.viewport().grab().toImage() == plain


def red_pixels(image):
    colours = (image.pixelColor(x, y) for x in range(0, image.width(), 2) for y in range(image.height()))
    return sum(each.red() > 150 and each.green() < 70 and each.blue() > 40 for each in colours)


def test_arcs_into_an_intervened_node_are_cut(studio, tmp_path):
    studio.open("burglary")
    canvas = studio.canvas
    area = canvas.to_view(canvas.drawing.links["Burglary", "Alarm"].rect).toRect()
    for finding, cut in (("True", False), (pgm.Do("True"), True), ("False", False)):
        studio.session.set_findings("finding", {"Alarm": finding})
        studio.settle()
        render(studio.session.network, {"Alarm": finding}, tmp_path / "net.png")
        assert bool(red_pixels(canvas.viewport().grab(area).toImage())) == cut
        assert bool(red_pixels(QImage(tmp_path / "net.png").scaledToWidth(400))) == cut
        assert ("Cut" in tooltip(canvas, Hit(arc=("Burglary", "Alarm")))) == cut
