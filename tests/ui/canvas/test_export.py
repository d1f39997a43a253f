import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from pgmstudio.errors import StudioError
from pgmstudio.model import Network, Note, edits
from pgmstudio.notation import percent
from pgmstudio.ui import export
from pgmstudio.ui.canvas.emphasis import Emphasis
from pgmstudio.ui.canvas.encoding import MAX_SIDE
from pgmstudio.ui.theme import DARK, LIGHT
from tests.networks import marginals, random_network
from tests.ui.canvas.conftest import clinic, pixels_of


def texts(path):
    return [element.text for element in ElementTree.parse(path).iterfind(".//{*}text")]


def test_an_svg_has_the_beliefs_and_keeps_text_as_text(tmp_path):
    net = edits.update_node(clinic(), "Cold", title="<b>&\x01</b>")
    export.render(
        replace(net, notes=(Note("<i>\x02note", (300, 150)),)), {"Sweat": "Yes"}, tmp_path / "a.svg"
    )
    found = texts(tmp_path / "a.svg")
    assert percent(marginals(net, {"Sweat": "Yes"})["Flu"][0]) in found
    assert any(text.startswith("<b>&") for text in found)


def test_a_png_is_laid_out_and_themed(tmp_path):
    export.render(random_network(1), {}, tmp_path / "a.PNG", dark=True)
    image = QImage(str(tmp_path / "a.PNG"))
    assert image.height() > 400
    assert pixels_of(image, DARK.neutral) > 1000


def test_a_png_is_bounded(tmp_path):
    export.render(edits.move_nodes(clinic(), {"Sweat": (9e7, 0)}), {}, tmp_path / "a.png")
    assert 0 < QImage(str(tmp_path / "a.png")).width() <= MAX_SIDE


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_an_empty_network_can_be_drawn(tmp_path, name):
    export.render(Network(), {}, tmp_path / name)
    assert (tmp_path / name).stat().st_size > 50


@pytest.mark.parametrize(("name", "findings"), [("a.gif", {}), ("no/a.png", {}), ("a.png", {"Flu": "Maybe"})])
def test_errors_leave_no_file(tmp_path, name, findings):
    with pytest.raises(StudioError):
        export.render(clinic(), findings, tmp_path / name)
    assert not list(tmp_path.glob("*.*"))


def test_rendering_needs_no_display(tmp_path):
    script = "import pgmstudio as p, pgmstudio.ui.export as e; e.render(p.load('asia'), {}, 'a.pdf')"
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QT_" not in key}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=bare, check=True)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_the_window_exports_fresh_numbers_and_no_selection(user, tmp_path):
    user.click(user.head("Flu"))
    user.click(user.canvas.state_point("Fever", "High"))
    assert not user.session.reasoner.fresh
    export.export_picture(user.canvas, tmp_path / "a.svg")
    user.settle()
    assert percent(marginals(user.net, {"Fever": "High"})["Flu"][0]) in texts(tmp_path / "a.svg")
    assert LIGHT.accent not in (tmp_path / "a.svg").read_text("utf-8")
    assert user.notices == ["Exported a.svg."]


def test_a_thumbnail_shows_the_nodes():
    image = export.thumbnail(clinic(), QSize(240, 150))
    assert image.size() == QSize(240, 150)
    assert pixels_of(image, LIGHT.neutral_soft) > 1000


def test_the_picture_has_the_emphasis_that_the_canvas_shows(user, tmp_path):
    user.canvas.emphasise("test", Emphasis(lit_arcs={("Flu", "Fever"): "#ff00aa"}))
    export.export_picture(user.canvas, tmp_path / "a.svg")
    user.settle()
    assert "#ff00aa" in (tmp_path / "a.svg").read_text()
