from itertools import combinations

import polars as pl
import pytest
import xlsxwriter

import pgmstudio as pgm
from pgmstudio.data import observe
from pgmstudio.graph.boxes import Box
from pgmstudio.graph.cards import card_size
from pgmstudio.model import Network, Node
from pgmstudio.model.table import Table
from pgmstudio.ui.fitting.changes import GIVEN, Changes
from tests.ui.data.driving import cells, choose, click_cell, click_heading, dropped, tick

CLEAN = "Rain,Grass\nYes,Wet\nNo,Dry\nNo,Wet\nNo,\n"


@pytest.fixture
def garden(studio):
    rain = Node("Rain", ("Yes", "No"), (), Table([0.2, 0.8]), position=(0, 0))
    grass = Node("Grass", ("Wet", "Dry"), ("Rain",), Table([[0.9, 0.1], [0.3, 0.7]]), position=(0, 200))
    studio.window.file.adopt(Network((rain, grass)))
    studio.settle()
    return studio


def rows_page(studio, folder, text=CLEAN):
    dropped(studio, folder, text)
    studio.click_button("Rows")
    return studio.window.workbench.pages["Rows"]


def next_step(studio):
    return studio.window.data_desk.next_step.button


def coded(studio):
    return observe(studio.session.network, studio.session.data)


def test_what_is_undecided_comes_first_and_can_be_settled(garden, tmp_path):
    page = dropped(garden, tmp_path, "rain,Lawn,n,Who\nyes,Wet,2,a\nno,soaked,3,b\nno,odd,4,c\n")
    assert [entry.name for entry in page.columns.entries] == ["n", "Lawn", "Who", "rain"]
    assert not next_step(garden).isEnabled()
    choose(garden, page.columns, "n", "Number of cases")
    choose(garden, page.columns, "Who", "Ignore")
    choose(garden, page.columns, "Lawn", "Grass")
    assert [entry.choice for entry in page.values.entries] == [None, None, "Wet"]
    choose(garden, page.values, "soaked", "Wet")
    choose(garden, page.values, "odd", "Leave")
    assert next_step(garden).isEnabled()
    assert coded(garden).codes.tolist() == [[0, 1], [0, 0]]
    assert coded(garden).weights.tolist() == [2, 3]
    assert "Who" in page.notes.text()


def test_columns_become_nodes_on_an_empty_canvas_in_one_step(studio, tmp_path):
    lines = "".join(f"{'ab'[row % 2]},{'xyz'[row % 3]},{row * 1.5}\n" for row in range(60))
    page = dropped(studio, tmp_path, f"Kind,Place,Age\n{lines}")
    studio.click_button("Add as nodes")
    network = studio.session.network
    assert network.names == ("Kind", "Place", "Age")
    assert network["Age"].intervals
    for one, other in combinations([Box.around(node.position, card_size(node)) for node in network], 2):
        assert (
            one.right <= other.left
            or other.right <= one.left
            or one.bottom <= other.top
            or other.bottom <= one.top
        )
    assert next_step(studio).text() == "Next: Learn the arcs"
    click_cell(studio, page.columns.table, 2)
    studio.click_button("Change intervals")
    assert studio.session.selection == ("Age",)
    assert studio.window.workbench.currentWidget() is not page
    studio.session.undo()
    studio.settle()
    assert not len(studio.session.network) and not studio.session.data.choices.columns


def test_the_matching_follows_renaming_and_its_undoing(garden, tmp_path):
    dropped(garden, tmp_path, CLEAN)
    session, before = garden.session, coded(garden).codes.tolist()
    session.apply("rename", session.document.rename_node("Rain", "Storm"))
    session.apply("rename", session.document.rename_state("Storm", "Yes", "Often"))
    session.apply("rename", session.document.rename_state("Storm", "No", "Yes"))
    for _ in range(4):
        garden.settle()
        assert coded(garden).codes.tolist() == before
        session.undo()


def test_a_walk_down_the_rows_is_one_undo_step(garden, tmp_path):
    page = rows_page(garden, tmp_path)
    click_cell(garden, page.table, 0)
    assert garden.session.findings == {"Rain": "Yes", "Grass": "Wet"}
    garden.press("Down", "Down", "Down")
    assert garden.session.findings == {"Rain": "No"}
    garden.press("Ctrl+Z")
    assert garden.session.findings == {}
    assert garden.session.history.undo_label is None
    assert not page.table.selectionModel().hasSelection()


def test_sorting_filtering_charting_and_exporting(garden, tmp_path):
    page = rows_page(garden, tmp_path)
    click_heading(garden, page.table, 1)
    assert [share.in_data for share in page.chart.shares] == pytest.approx([2 / 3, 1 / 3])
    assert [share.in_model for share in page.chart.shares] == pytest.approx([0.42, 0.58])
    click_heading(garden, page.table, 1)
    assert cells(page.model, 1) == ["Dry", "Wet", "Wet", ""]
    click_cell(garden, page.table, 0)
    assert garden.session.findings == {"Rain": "No", "Grass": "Dry"}
    garden.click(page.filter)
    garden.type("w")
    assert cells(page.model, 0) == ["Yes", "No"]
    assert "2 of 4 rows" in page.summary.text()
    garden.click_button("Export…")
    garden.choose_path(tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").rows() == [("Yes", "Wet"), ("No", "Wet")]


def test_sampling_given_findings_is_charted_against_their_beliefs(garden):
    garden.session.set_findings("finding", {"Grass": "Wet"})
    garden.click_button("Sample")
    form = garden.window.workbench.pages["Sample"]
    tick(garden, form.given)
    form.hidden_nodes.setFocus()
    garden.press("End", "Space")
    form.rows.setFocus()
    garden.press("Ctrl+A")
    garden.type("500\n")
    expected = pgm.sample(garden.session.network, 500, seed=1, findings={"Grass": "Wet"}, hide=["Grass"])
    assert garden.session.data.frame.equals(expected)
    assert garden.window.workbench.pages["Rows"].chart.shares[0].in_model == pytest.approx(0.18 / 0.42)


def test_a_bad_file_leaves_the_data_and_another_model_closes_it(garden, tmp_path):
    dropped(garden, tmp_path, CLEAN)
    data = garden.session.data
    (tmp_path / "bad.parquet").write_text("not a table")
    garden.click_button("Import data")
    garden.choose_path(tmp_path / "bad.parquet")
    assert "bad.parquet" in garden.notice()
    assert garden.session.data is data
    garden.open("asia")
    assert garden.window.workbench.isHidden()


def test_a_huge_file_says_that_only_its_first_part_is_held(garden, tmp_path, monkeypatch):
    monkeypatch.setattr("pgmstudio.data.dataset.HELD_ROWS", 2)
    piece = pl.DataFrame({"Rain": ["Yes", "No"]})
    monkeypatch.setattr("pgmstudio.data.files.DataFile.pieces", lambda _: iter([(piece, 0.5), (piece, 1)]))
    page = rows_page(garden, tmp_path)
    assert page.warning.isVisible()
    assert "first 2 rows" in page.warning.text()


def test_another_sheet_of_a_workbook_can_be_read(garden, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name in ("Rain", "Grass"):
            book.add_worksheet(name).write_column(0, 0, [name, *garden.session.network[name].states])
    garden.drop_file(tmp_path / "book.xlsx")
    garden.window.workbench.pages["Columns"].sheet.setFocus()
    garden.press("End")
    assert garden.session.data.frame.columns == ["Grass"]


def test_a_model_with_arcs_goes_from_its_data_to_fitting(garden, tmp_path):
    dropped(garden, tmp_path, CLEAN)
    garden.click_button("Next: Fit")
    assert garden.window.workbench.currentWidget() is garden.window.workbench.pages["Fit"]


def test_matching_is_undone_in_turn_with_edits_until_its_data_goes(garden, tmp_path):
    session = garden.session
    page = dropped(garden, tmp_path, "rain,Lawn\nyes,Wet\nno,soaked\n")
    choose(garden, page.columns, "Lawn", "Grass")
    garden.click_state("Rain", "Yes")
    choose(garden, page.values, "soaked", "Wet")
    garden.press("Ctrl+Z")
    assert session.findings and "soaked" in page.problem.text()
    garden.press("Ctrl+Z", "Ctrl+Z")
    assert not session.findings and coded(garden).codes.tolist() == [[0, 1], [-1, -1]]
    garden.press(*["Ctrl+Shift+Z"] * 3)
    assert coded(garden).codes.tolist() == [[0, 1], [0, 0]]
    dropped(garden, tmp_path, CLEAN)
    garden.press("Ctrl+Z")
    assert not session.findings and session.history.undo_label is None
    assert "Lawn" not in session.data.frame.columns


def test_a_first_row_in_doubt_makes_no_model(studio, tmp_path):
    studio.session.open(Network())
    page = dropped(studio, tmp_path, "red,big\nblue,small\nred,small\nblue,big\n")
    assert "add a header" in page.problem.text()
    studio.click_button("Next: Learn a new model")
    assert "add a header" in studio.notice() and not len(studio.session.network)


def test_one_column_that_matches_by_chance_still_leads_to_a_new_model(studio, tmp_path):
    studio.open("asia")
    smoking = next(node for node in studio.session.network if "smok" in node.name.casefold())
    rows = "".join(f"{smoking.states[n % 2]},{'ab'[n % 3 > 0]},{'cd'[n % 5 > 0]}\n" for n in range(30))
    dropped(studio, tmp_path, f"{smoking.name},Gums,Teeth\n{rows}")
    assert studio.window.data_desk.view.matching[smoking.name].node == smoking.name
    assert next_step(studio).text() == "Next: Learn a new model"


def test_serial_numbers_are_not_offered_as_a_node(studio, tmp_path):
    studio.session.open(Network())
    page = dropped(studio, tmp_path, "Pump,Noise\n" + "".join(f"P{n},{'ab'[n % 2]}\n" for n in range(50)))
    studio.click_button("Add as nodes", page)
    assert studio.session.network.names == ("Noise",)


def test_a_learning_curve_of_tables_without_numbers_says_so(studio):
    studio.session.open(Network((Node("Rain", ("Yes", "No"), (), Table.placeholder([2])),)))
    studio.command("Learning curve")
    assert "no numbers yet" in studio.window.workbench.pages["Learning curve"].answer.text()


@pytest.mark.parametrize(
    ("example", "name", "runs_down"), [("asia", "dysp", False), ("alarm", "Catechol", True)]
)
def test_only_long_parent_states_run_down_the_fit(qtbot, example, name, runs_down):
    net = pgm.load(example)
    model = Changes()
    model.show(
        net, next(each for each in pgm.fit(net, pgm.sample(net, 200, seed=1)).nodes if each.name == name)
    )
    first, second = (model.text(line, GIVEN) for line in (0, 1))
    assert len(f"{first} {second}".split()) == len(net[name].parents)
    assert first.endswith(",") == bool(second) == runs_down


def test_a_stray_word_can_be_read_as_missing_before_its_column_has_a_node(studio, tmp_path):
    lines = "".join(f"{'ab'[row % 2]},{row * 1.5}\n" for row in range(600))
    page = dropped(studio, tmp_path, f"Kind,Heat\n{lines}a,refused\n")
    click_cell(studio, page.columns.table, 1)
    choose(studio, page.values, "refused", "Missing value")
    assert page.values.entries[0].choice == "Missing value"
    choose(studio, page.columns, "Heat", "Make a new node")
    assert studio.session.network["Heat"].intervals
    assert (coded(studio).codes[0] < 0).nonzero()[0].tolist() == [600]
