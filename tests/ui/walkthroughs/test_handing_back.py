"""Open a colleague's GeNIe or Netica model, change it, and hand it back."""

import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from pgmstudio.formats import read
from tests.formats.test_carried import GENIE, NETICA
from tests.ui.studio import LEFT, PLAIN

FILES = [
    ("farm.xdsl", GENIE, ['<submodel id="Row">', "<utilities>700 150<", "Clay soil", "<window>1 2 300 400<"]),
    ("farm.dne", NETICA, ["= (700, 150)", "p (Crop | Rain)", "From the almanac", "nodefont", "0x00ff8000"]),
]


@pytest.mark.parametrize(("name", "text", "untouched"), FILES, ids=["GeNIe", "Netica"])
def test_change_a_model_and_hand_it_back(studio, tmp_path, name, text, untouched):
    (path := tmp_path / name).write_text(text)
    studio.open(path)
    canvas, viewport = studio.canvas, studio.canvas.viewport()
    start = studio.session.network["Rain"].position

    def type_table(node, rows):
        studio.click(viewport, canvas.header_point(node))
        studio.press("Ctrl+T")
        studio.type(rows)

    type_table("Rain", "20\n")
    studio.drag(viewport, canvas.header_point("Rain"), canvas.header_point("Rain") + QPoint(40, 10))
    QTest.mouseDClick(viewport, LEFT, PLAIN, QPoint(viewport.width() - 150, 60))
    studio.type("Late frost\n")
    studio.draw_arc("Rain", "Late frost")
    type_table("Late frost", "5\n30\n")
    studio.press("Ctrl+S")

    assert studio.dialog(QMessageBox) is None
    written, back = path.read_text(), read(path).network
    assert [part for part in untouched if part not in written] == []
    assert re.search(r'(id="|node )Late_frost\b', written)
    assert back["Rain"].distribution.rows.ravel() == pytest.approx([0.2, 0.8])
    assert back["Late frost"].distribution.rows[:, 0] == pytest.approx([0.05, 0.3])
    assert back["Rain"].position == studio.session.network["Rain"].position != start

    # Without its parent the utility has no meaning, and that is said before the file is touched.
    studio.click(viewport, canvas.header_point("Sow" if "Sow" in back else "Crop"))
    studio.press("Delete", "Ctrl+S")
    assert "utility “Gain”" in studio.dialog(QMessageBox).text()
    studio.answer("Cancel")
    assert path.read_text() == written
