from pgmstudio.analysis.structure.cliques import junction_tree


def opened(studio, model, command, title):
    studio.open(model)
    studio.command(command)
    studio.settle()
    return studio.window.workbench.pages[title]


def test_an_expensive_arc_is_a_click_from_the_canvas(studio):
    page = opened(studio, "alarm", "structure junction tree", "Structure")
    before, (name, _, tip), view = page.summary.text(), page.arcs.rows[0], page.arcs.view
    studio.click(view.viewport(), view.visualRect(page.arcs.index(0, 0)).center())
    assert " → ".join(studio.session.network[end].label for end in studio.canvas.selection.arc) == name
    studio.canvas.setFocus()
    studio.press("Delete")
    cells = f"{junction_tree(studio.session.network).cells:,} cells"
    assert cells in tip
    assert cells in page.summary.text() != before


def test_diagrams_follow_the_selection_and_zoom(studio):
    page = opened(studio, "asia", "moral graph", "Structure")
    view, name = page.view, studio.session.network.names[2]
    assert "2 links added" in page.summary.text()
    studio.click(view.viewport(), view.mapFromScene(view.rects[2].center()))
    assert studio.session.selection == (name,)
    studio.command("structure junction tree")
    assert view.holders() == [at for at, shape in enumerate(view.diagram.shapes) if name in shape.names] != []
    zoom = view.zoom
    studio.press("+")
    assert view.zoom > zoom


def test_a_comparison_goes_away_with_its_findings(studio):
    page = opened(studio, "asia", "compare methods", "Compare methods")
    assert page.runs.rowCount() == len(page.plot.item.listDataItems()) == 5
    assert "exact answer (junction tree)" in page.summary.text()
    node = studio.session.network.nodes[0]
    studio.click_state(node.name, node.states[0])
    assert page.runs.rowCount() == 0
    assert "Press Compare" in page.summary.text()
