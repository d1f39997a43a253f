import shutil
import subprocess
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.cli import main
from pgmstudio.model import Network, Node, Table
from pgmstudio.progress import Cancelled
from pgmstudio.ui.report.files import write_model
from tests.analysis.test_report import Page, named


def read(path):
    return Page(path.read_text("utf-8"))


def drawn_words(page):
    (link,) = page.links
    svg = b64decode(link.removeprefix("data:image/svg+xml;base64,"))
    return [word.strip() for word in ElementTree.fromstring(svg).itertext()]


@pytest.fixture
def printed(qapp, tmp_path):
    """The text of each page of a model's PDF."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")

    def pages(net, *options):
        pgm.save(net, model := tmp_path / "model.json")
        out = tmp_path / "out.PDF"
        assert main(["report", str(model), "-o", str(out), *options]) == 0
        text = subprocess.check_output(["pdftotext", "-layout", out, "-"], encoding="utf-8")
        return [" ".join(page.split()) for page in text.split("\f")[:-1]]

    return pages


def test_a_consultation_from_the_window(studio, tmp_path):
    studio.open("alarm")
    for name, state in ("BP", "Low"), ("CVP", "Low"), ("HRBP", "High"):
        studio.click_state(name, state)
    studio.press("Ctrl+P")
    studio.choose_path(tmp_path / "case.html")
    assert studio.notice() == "Exported case.html."
    page = read(tmp_path / "case.html")
    assert "82.4%" in page.text and "82.4" in drawn_words(page)

    # Findings that are no saved case, since the checks quote those.
    studio.click_state("PCWP", "Low")
    figure = f"{100 * studio.belief('Hypovolemia', 'True'):.1f}"
    studio.command("model report")
    studio.choose_path(tmp_path / "model.html")
    page = read(tmp_path / "model.html")
    assert "Open problems" in page.text and figure not in page.text and figure not in drawn_words(page)


def test_a_report_follows_the_last_edit(studio, tmp_path):
    studio.open("asia")
    first = studio.session.network.nodes[0]
    studio.session.edit("Retitle", lambda net: net.with_nodes([replace(first, title="Renamed")]))
    studio.session.set_findings("Find", {first.name: first.states[0]})
    studio.press("Ctrl+P")
    studio.choose_path(tmp_path / "case.html")
    assert f"Renamed: {first.states[0]}" in read(tmp_path / "case.html").text


def test_names_stay_text_in_the_diagram(qapp, tmp_path):
    pgm.save(named("<b>&{{x}}"), model := tmp_path / "model.json")
    assert main(["report", str(model), "-o", str(tmp_path / "out.html")]) == 0
    assert "<b>&{{x}}" in drawn_words(read(tmp_path / "out.html"))


def test_a_long_address_wraps(printed):
    (page,) = printed(Network(source="x&" * 200))
    assert page.count("x&") == 200 and max(map(len, page.split())) < 120


def test_names_stay_text_in_the_pdf(printed):
    word = "</section><b>a & b{{x}}"
    pages = printed(named(word), "-e", f"Sign={word}")
    assert f"{word} 2: {word}" in pages[0] and f"Consultation report: {word} Page 1" in pages[0]


def test_a_long_table_loses_no_row_between_pages(printed):
    cause = Node("Cause", tuple(f"s{index}" for index in range(130)), (), Table(np.full(130, 1 / 130)))
    effect = Node("Effect", ("Yes", "No"), ("Cause",), Table(np.tile([0.25, 0.75], (130, 1))))
    pages = [page for page in printed(Network((effect, cause))) if "25% 75%" in page]
    assert len(pages) > 2 and all("Cause Yes No" in page for page in pages)
    assert [" ".join(pages).count(f"{state} 25% 75%") for state in cause.states] == [1] * 130


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o out.docx", "must end in .html or .pdf"),
        ("-o out.pdf --target Nothing", "no node named"),
        ("-o out.html -e Sign~0:0", "Flu 2"),
    ],
)
def test_bad_input_writes_nothing(qapp, tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    pgm.save(named("Flu"), "model.json")
    assert main(["report", "model.json", *options.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("out*"))


def test_a_very_large_diagram_comes_last(printed):
    def pair(gap):
        table = Table(np.array([0.5, 0.5]))
        places = {"Near": (0, 0), "Far": (gap, gap)}
        return Network([Node(name, ("Yes", "No"), (), table, position=at) for name, at in places.items()])

    for gap, last in (300, False), (9000, True):
        text = " ".join(printed(pair(gap)))
        assert (text.index("Diagram") > text.index("Tables and their sources")) == last


@pytest.mark.parametrize("ending", ["pdf", "html"])
def test_a_report_can_be_stopped_at_every_node_of_its_tables_and_diagram(qapp, tmp_path, ending):
    net, heard = pgm.load("asia"), []
    engine = pgm.compile(net)
    write_model(tmp_path / f"whole.{ending}", net, "", engine, heard.append)
    assert len(set(heard)) >= 2 * len(net)
    for moment in sorted(set(heard))[::4]:

        def stop(fraction, moment=moment):
            if fraction == moment:
                raise Cancelled

        with pytest.raises(Cancelled):
            write_model(tmp_path / f"stopped.{ending}", net, "", engine, stop)
    assert not list(tmp_path.glob("*stopped*"))
