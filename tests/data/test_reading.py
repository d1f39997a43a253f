import gzip
import zipfile
from datetime import date
from xml.etree import ElementTree

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from pgmstudio import Network, StudioError
from pgmstudio.data import (
    Dataset,
    dataset,
    delimited,
    match,
    nodes_from_columns,
    observe,
    read_table,
    write_table,
)
from pgmstudio.model.edits import add_node

CLEAN = "Größe,Smoker,Code\nklein,yes,01\ngroß,no,1\nklein,,2\n"
ROWS = [("klein", "yes", "01"), ("groß", "no", "1"), ("klein", None, "2")]


def saved(folder, content, name="cases.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in ";\t|"),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", ",,\n", "\n,,\n", "\n  \n")),
        *(CLEAN.encode(encoding) for encoding in ("cp1252", "utf-16", "utf-8-sig")),
        *(
            title + CLEAN
            for title in ("Ward 3\n\n", "Ward 3, May\n", "Ward 3,,\n,,\n", "# a, b, c\n", "sep=,\n")
        ),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace(",yes", ', "yes"'),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_a_file_as_people_save_it_equals_the_clean_one(tmp_path, content):
    frame = read_table(saved(tmp_path, content))
    assert (frame.columns, frame.rows()) == (["Größe", "Smoker", "Code"], ROWS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (CLEAN + "klein,no\n", "Line 5 has 2 values"),
        (CLEAN + "klein;no;1\ngroß;no;2\n", "Line 5 has 1 value"),
        (CLEAN + "klein,no,1,5\n", "Line 5 has 4 values"),
        (CLEAN + 'klein,"no,1\nklein,no,1\n', "Line 5 has a quotation mark"),
        ("a,b\n1,x,y\n2,x,y\n3,x,y\n", "Line 1 names 2 columns"),
        (b"PK\x03\x04broken", "not a workbook"),
        (b"PAR1broken", "not Parquet"),
    ],
)
def test_a_broken_file_is_named(tmp_path, content, message):
    with pytest.raises(StudioError, match=f"cases.csv.*{message}"):
        read_table(saved(tmp_path, content))


def test_a_file_without_a_header_keeps_its_first_row(tmp_path):
    data = Dataset.of(saved(tmp_path, "63.0,a\n67.5,b\n41.0,a\n"))
    assert data.frame["Column 1"].to_list() == ["63.0", "67.5", "41.0"]
    assert "no header" in data.notes[0]


def test_a_workbook_names_the_sheets_that_were_not_read(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("About").write_column(0, 0, ["Note", "Invented"])
        sheet = book.add_worksheet("Cases")
        for number, row in enumerate(
            [["Ward 3"], [], ["A", "B", "C"], [True, 1.0, "NA"], [], [False, 2.5, "None"]]
        ):
            sheet.write_row(number, 1, row)
    data = Dataset.of(tmp_path / "a.xlsx")
    assert data.frame.rows() == [("true", "1", "NA"), ("false", "2.5", "None")]
    assert "“About”" in data.notes[0]
    assert read_table(tmp_path / "a.xlsx", sheet="About").rows() == [("Invented",)]


def test_arff_dense_sparse_and_weighted(tmp_path):
    text = "@RELATION r\n@attribute 'a b' {x, 'y, z', '?'}\n@attribute n real % note\n@data\n"
    frame = read_table(saved(tmp_path, text + "'y, z', ?\n{1 2.5}\n{0 '?'}, {3}\n", "a.arff"))
    assert frame.columns == ["a b", "n", "NumCases"]
    assert frame.rows() == [("y, z", None, "1"), ("x", "2.5", "1"), ("?", "0", "3")]


def test_netica_cases(tmp_path):
    path = saved(tmp_path, "// ~->[CASE-1]->~\n\nIDnum  NumCases\tA\n1  2.5 \t No\n// x\n2 1 *\n", "a.cas")
    coded = observe(add_node(Network(), "A"), path)
    assert (coded.codes.tolist(), coded.weights.tolist()) == ([[1, -1]], [2.5, 1])


def test_a_long_file_streams_past_what_is_held(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 100)
    monkeypatch.setattr(dataset, "HELD_ROWS", 30)
    network = add_node(Network(), "A")
    path = saved(tmp_path, "A,Note\n" + 'Yes,"two\nlines"\nNo,x\n' * 100)
    data = Dataset.of(path)
    assert data.truncated and data.frame.height < 50
    assert match(network, data)["A"].unknown == 0
    assert observe(network, data).codes.tolist() == [[0, 1] * 100]
    path.write_text(path.read_text() + "Perhaps,x\n")
    with pytest.raises(StudioError, match="has changed"):
        observe(network, data)
    with pytest.raises(StudioError, match=r"row 201 .*Perhaps"):
        observe(network, path)


AWKWARD = [
    "=1+1",
    "-5",
    "<5",
    "NA",
    "'=x",
    "@a",
    "+",
    "a,b",
    'a"b',
    "a;b",
    "a\nb",
    "01",
    "1",
    "TRUE",
    "é",
    "1,5",
    "#",
]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
@given(st.data())
def test_exports_read_back_the_same(tmp_path, suffix, data):
    names = data.draw(st.lists(st.sampled_from(["A", "=B", "c, d", "e;f", "# g"]), min_size=1, unique=True))
    cells = st.lists(st.sampled_from([None, *AWKWARD]), min_size=len(names), max_size=len(names))
    frame = pl.DataFrame(
        data.draw(st.lists(cells, max_size=5)), dict.fromkeys(names, pl.String), orient="row"
    )
    write_table(frame, tmp_path / f"a{suffix}")
    back = read_table(tmp_path / f"a{suffix}")
    assert (back.columns, back.rows()) == (names, frame.rows())


def test_exports_hold_no_formula(tmp_path):
    frame = pl.DataFrame({"=A": ["=1+1", "-5"], "B": ["@x", "{=1}"]})
    write_table(frame, tmp_path / "a.csv")
    write_table(frame, tmp_path / "a.xlsx")
    assert (tmp_path / "a.csv").read_text(encoding="utf-8-sig") == "\"'=A\",B\n'=1+1,'@x\n-5,{=1}\n"
    assert b"<f" not in zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")


def test_infinity_does_not_become_a_gap_in_a_workbook(tmp_path):
    frame = pl.DataFrame({"Ratio": [float("inf"), 1.5, None, -float("inf")], "Ward": list("abab")})
    write_table(frame, tmp_path / "a.xlsx")
    assert Dataset.of(tmp_path / "a.xlsx").frame["Ratio"].to_list() == ["inf", "1.5", None, "-inf"]


def test_a_workbook_keeps_awkward_text_and_the_types_of_cells(tmp_path):
    texts = [" a ", "<b>&amp;", "bell\a", "_x0041_", "cr\r", None]
    numbers = [1.5, float("nan"), 0, -1e-30, None, 2]
    days = [date(2025, 1, 2)] * 6
    frame = pl.DataFrame({"T": texts, "N": numbers, "B": [True, False] * 3, "D": days, "E": [None] * 6})
    write_table(frame, tmp_path / "a.xlsx")
    back = pl.read_excel(tmp_path / "a.xlsx", drop_empty_cols=False)
    assert back["T"].to_list() == texts
    assert back["N"].to_list() == [1.5, None, 0, -1e-30, None, 2]
    assert back["B"].equals(frame["B"]) and back["D"][0] == "2025-01-02"
    ElementTree.fromstring(zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml"))
    with pytest.raises(StudioError, match="more text than a cell holds"):
        write_table(pl.DataFrame({"T": ["x" * 40_000]}), tmp_path / "b.xlsx")


def test_too_many_rows_for_a_sheet(tmp_path):
    with pytest.raises(StudioError, match="CSV or Parquet"):
        write_table(pl.select(pl.int_range(2**20)), tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_every_public_file_imports(shared):
    shapes = {}
    for path in (shared / "corpus" / "data").iterdir():
        data = Dataset.of(path)
        network = nodes_from_columns(Network(), data, data.frame.columns)
        assert not match(network, data).problems
        shapes[path.name] = observe(network, data).codes.shape
    assert shapes["visuff_processed.cleveland.data"] == (14, 303)
    assert shapes["amidst_vote.arff"] == (17, 435)
    assert shapes["cmu_sachs.2005.continuous.txt"] == (11, 7466)


PUMPS = [[f"P{n}", f"{60 + n},5", ["low", "high"][n % 2], ["no", "yes", ""][n % 3]] for n in range(40)]


def pumps(above="", below=""):
    return f"{above}Pump;Heat;Noise;Failed\n{below}" + "".join(";".join(row) + "\n" for row in PUMPS)


@pytest.mark.parametrize(
    "content",
    [
        pumps("Pump log;North;Draft;Private\n"),
        pumps("Log;Log;Log;Log\n\n"),
        pumps("Site:;North;Year:;2026\nBy:;Works;Page:;one\n"),
        pumps().replace(";\n", "\n"),
        pumps() + "Total;3200,0;;\n",
        pumps() + "Total;;40;\n",
        pumps().replace("P20;", "Pump;Heat;Noise;Failed\nP20;"),
        pumps().replace("P20;", "\nPump ;Heat;Noise;Failed\nP20;") + "Total;40;;\n",
    ],
)
def test_wide_titles_and_trimmed_rows_equal_the_clean_file(tmp_path, content):
    data = Dataset.of(saved(tmp_path, content))
    assert data.frame.equals(read_table(saved(tmp_path, pumps(), "clean.csv")))
    assert data.frame.shape == (40, 4) and data.notes


def test_an_odd_first_row_is_not_the_header(tmp_path):
    frame = read_table(saved(tmp_path, pumps(below="first;?;odd;maybe\n")))
    assert "Heat" in frame.columns and frame.height == 41


def test_a_short_row_that_lost_a_middle_cell_is_named(tmp_path):
    with pytest.raises(StudioError, match="Line 42 has 3 values"):
        read_table(saved(tmp_path, pumps().replace(";\n", "\n") + "P40;low;no\n"))


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("Rain,Wind\n" + "Dry,Calm\n" * 300 + "Rain,Wind\n", 301),
        ("Rain,Wind,Fog\n" + "Dry,Calm,Clear\nRain,Wind,Fog\n" * 5, 10),
        ("Sky,Air,Sea\n" + "Dry,Calm,Flat\n" * 300 + "Sky,Air,Sea\n", 300),
        ("Age\n1\n2\nAge\n3\n", 3),
    ],
    ids=["two words", "in doubt", "three words", "numbers"],
)
def test_a_row_like_the_header_goes_only_if_it_cannot_be_a_case(tmp_path, content, rows):
    assert read_table(saved(tmp_path, content)).height == rows


def test_a_state_named_total_is_a_case(tmp_path):
    assert read_table(saved(tmp_path, "Blockage,Age\nNone,50\nPartial,61\nTotal,70\n")).height == 3


def test_netica_state_indexes(tmp_path):
    network = add_node(Network(), "A")
    assert observe(network, saved(tmp_path, "A\n#1\n#0\nNo\n", "a.cas")).codes.tolist() == [[1, 0, 1]]
    for content, name in (("A\n#2\n", "b.cas"), ("A\n#1\n", "b.csv")):
        with pytest.raises(StudioError, match="not a state"):
            observe(network, saved(tmp_path, content, name))
