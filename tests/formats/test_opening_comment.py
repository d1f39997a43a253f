from dataclasses import replace

import pgmstudio as pgm
from tests.learning.test_validation import CLINIC

COMMENTS = "<!-- © A & B <lab>,\n  for teaching only -->\n<!--second-->\n"


def test_comments_above_a_genie_model_come_back_even_by_way_of_our_own_format(tmp_path):
    path = tmp_path / "a.xdsl"
    pgm.save(CLINIC, path)
    path.write_text(path.read_text("utf-8").replace("<smile", f"{COMMENTS}<smile"), "utf-8")
    pgm.save(pgm.load(path), tmp_path / "b.json")
    pgm.save(pgm.load(tmp_path / "b.json"), tmp_path / "c.xdsl")
    text = (tmp_path / "c.xdsl").read_text("utf-8")
    assert f"?>\n{COMMENTS}<smile" in text
    assert text.count("teaching") == 1


def test_a_comment_cannot_break_the_file(tmp_path):
    pgm.save(replace(CLINIC, verbatim={"xdsl comment 1": "a ---> <b> -"}), tmp_path / "a.xdsl")
    assert pgm.load(tmp_path / "a.xdsl").names == CLINIC.names
