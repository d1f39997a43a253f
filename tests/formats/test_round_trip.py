from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given, settings

from pgmstudio.errors import StudioError
from pgmstudio.formats import FORMATS, load, losses, save
from pgmstudio.formats.comparison import differences
from pgmstudio.formats.files import parse
from pgmstudio.formats.registry import format_of_content
from pgmstudio.formats.samples import sample_names
from pgmstudio.formats.schema import records
from pgmstudio.model import Network, Node, Note, Table
from tests.formats.models import awkward_network, rich_networks

LOSSLESS = [known for known in FORMATS if known.lossless]
READ_BACK = [known for known in FORMATS if known.writable and known.loads]
each_format = pytest.mark.parametrize("known", READ_BACK, ids=lambda known: known.name)


@settings(max_examples=80)
@given(rich_networks())
def test_nothing_is_lost(net):
    for known in LOSSLESS:
        data = known.dumps(net)
        assert format_of_content(data) is known
        assert parse(data).network == net
        assert known.dumps(parse(data).network) == data


@pytest.mark.parametrize("name", ["a.json", "a.xml", "a.XMLBIF", "a.bif", "a.bif.gz", "a.JSON.GZ"])
def test_awkward_text_survives_a_file(tmp_path, name):
    net = awkward_network()
    save(net, tmp_path / name)
    assert load(tmp_path / name) == net
    assert losses(net, name) == []


@each_format
def test_samples_survive(known):
    for name in sample_names():
        net = load(name)
        if (net.undirected and not known.undirected) or (net.temporal and known is not FORMATS[0]):
            continue
        if net.continuous and not known.continuous:
            continue
        if name == "medical-noisy-or" and known.name not in ("pgmstudio", "GeNIe XDSL"):
            with pytest.raises(StudioError, match="needs the whole table of “General sign 1”"):
                known.dumps(net)
        elif known.lossless:
            assert parse(known.dumps(net)).network == net
        else:
            back = parse(known.dumps(net))
            assert (back.format, back.omitted, len(back.network.arcs)) == (known, (), len(net.arcs))
            lost = " ".join(differences(net, back.network))
            assert "Changed: probabilities" not in lost
            assert "Changed: parents" not in lost


@each_format
def test_extreme_floats_come_back_exactly(known):
    table = Table([5e-324, 1e-300, 1 / 3, 2 / 3 - 1e-10])
    net = Network([Node("A", tuple("abcd"), (), table, position=(np.float32(0.5), np.float64(1.25)))])
    assert parse(known.dumps(net)).network.nodes[0].distribution == table
    assert not known.lossless or parse(known.dumps(net)).network == net


@pytest.mark.parametrize(
    ("kind", "record"),
    [(Network, records.NetworkRecord), (Node, records.NodeRecord), (Note, records.NoteRecord)],
)
def test_every_field_of_the_model_has_a_record(kind, record):
    assert {part.name for part in fields(kind)} == set(record.__struct_fields__) - set(records.HEADER)


def test_every_field_of_a_table_is_known_to_its_record():
    assert [part.name for part in fields(Table)] == [
        "probabilities",
        "marks",
        "drafts",
        "counts",
        "inferred",
        "imagined",
        "batches",
        "stated",
        "worth",
    ]
