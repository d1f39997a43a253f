"""The quick ways of writing give what the general ones do."""

from dataclasses import replace

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.formats import FORMATS, dne, drafted, files, writing, xdsl
from pgmstudio.formats.xdsl import nodes
from pgmstudio.model import Network, Node, Table


def bare(*positions):
    tables = Table([0.25, 0.75]), Table([[1, 0], [0, 1]]), Table([[0.1, 0.9], [1 / 3, 2 / 3]])
    families = zip("ABÇ", ((), ("A",), ("B",)), tables, positions, strict=True)
    return Network([Node(name, ("yes", "no"), *rest, position=at) for name, *rest, at in families])


@pytest.mark.parametrize("middle", [(100, 200), (-300, -7), (0.5, 3), None])
def test_bare_nodes_are_written_to_xdsl_as_any_others(middle, monkeypatch):
    net = bare((100, 100), middle, (100, 300))
    quick = xdsl.dumps(net)
    monkeypatch.setattr(nodes, "is_said_in_full", lambda node, own: False)
    assert quick == xdsl.dumps(net)
    assert files.parse(quick).network == net


@pytest.mark.parametrize("known", [each for each in FORMATS if each.writable], ids=lambda each: each.name)
def test_tables_are_the_same_when_printed_in_pieces(known, monkeypatch):
    rng = np.random.default_rng(0)
    net = bare((0, 0), (0, 100), (0, 200))
    net = Network([*net, Node("D", tuple("vwxyz"), ("A", "B"), Table(rng.dirichlet([0.05] * 5, (2, 2))))])
    whole = known.dumps(net)
    monkeypatch.setattr(writing, "_PIECE", 3)
    assert known.dumps(net) == whole
    if known.loads:
        assert (files.parse(whole).network.nodes[-1].distribution.rows == net["D"].distribution.rows).all()


def test_netica_gets_no_titles_that_repeat_the_states():
    assert b"statetitles" not in dne.dumps(bare(None, None, None))


def test_a_draft_is_read_back_once_and_writes_only_when_asked(tmp_path, monkeypatch):
    net, path, parse, readings = replace(pgm.load("asia"), title="Chest"), tmp_path / "a.uai", files.parse, []
    monkeypatch.setattr(files, "parse", lambda data: readings.append(data) or parse(data))
    draft = drafted(net, path)
    assert "Not kept: the model's title." in draft.losses
    assert not path.exists()
    draft.write()
    assert readings == [path.read_bytes()]
