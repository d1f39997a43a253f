"""Files that Netica wrote, against the answer key and against the beliefs that Netica stored in them."""

import json
import re

import numpy as np
import pytest

from pgmstudio.formats import dne, read
from pgmstudio.formats.dne.syntax import parse as blocks_of
from pgmstudio.formats.extras.properties import STORED_CASE
from pgmstudio.formats.files import parse
from pgmstudio.model import Network
from pgmstudio.model.findings import likelihood


def beliefs(net, findings=None):
    axis = {name: index for index, name in enumerate(net.names)}
    terms = []
    for node in net:
        terms += [node.distribution.probabilities, [axis[name] for name in (*node.parents, node.name)]]
    for name, finding in (findings or {}).items():
        terms += [likelihood(net[name], finding), [axis[name]]]
    weights = {name: np.einsum(*terms, [axis[name]], optimize=("greedy", 10**7)) for name in net.names}
    return {name: each / each.sum() for name, each in weights.items()}


@pytest.fixture
def files(shared):
    return sorted((shared / "corpus/dne").iterdir())


def nodes_in(text):
    return {block.name: block for block in blocks_of(text)[0].within("node", "param")}


def test_the_answer_key(shared):
    answers = json.loads((shared / "corpus/answers.json").read_text())
    ours = [name for name in answers if name.startswith("dne/")]
    assert len(ours) >= 9
    for name in ours:
        net = read(shared / "corpus" / name).network
        found = beliefs(net)
        assert set(found) == set(answers[name])
        for node in net:
            expected = [answers[name][node.name][state] for state in node.states]
            assert found[node.name] == pytest.approx(expected, abs=1e-5), (name, node.name)


def test_the_beliefs_that_netica_stored(files):
    compared = 0
    for path in files:
        net = read(path).network
        stored = {name: block.numbers("belief") for name, block in nodes_in(path.read_text()).items()}
        if not any(stored.values()):
            continue
        found = beliefs(net, net.case(STORED_CASE).findings if net.cases else {})
        # A decision's stored belief is its policy.
        for node in net:
            if stored[node.name] and not node.decision:
                assert found[node.name] == pytest.approx(stored[node.name], abs=1e-5), (path.name, node.name)
                compared += 1
    assert compared > 60


def test_a_file_that_is_handed_back_says_the_same_in_neticas_own_fields(files):
    for path in files:
        net = read(path).network
        written = dne.dumps(net).decode("ascii")
        assert parse(written.encode()).network == net, path.name
        before, after = nodes_in(path.read_text()), nodes_in(written)
        for name in net.names:
            old, new = before[name], after[name]
            assert [old.text(key) for key in ("title", "comment")] == [new.text("title"), new.text("comment")]
            assert (old.items("states"), old.items("parents")) == (new.items("states"), new.items("parents"))
            assert old.numbers("levels") == new.numbers("levels")
            assert old.part("visual").numbers("center") == new.part("visual").numbers("center")
        plain = parse(re.sub(r"(?m)^\s*pgmstudio_.*\n", "", written).encode()).network
        assert Network(plain.nodes, notes=plain.notes) == Network(net.nodes, notes=net.notes), path.name
