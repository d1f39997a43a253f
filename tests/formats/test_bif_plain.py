"""The bulk reader must give what the full reader gives, or nothing."""

import re
from graphlib import TopologicalSorter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgmstudio.formats import bif
from pgmstudio.formats.bif.plain import plain_network
from pgmstudio.formats.reading import Reading
from pgmstudio.model import Network, Node
from pgmstudio.storage.reading import read_bytes
from tests.networks import networks

PLAIN = """network unknown {
}
variable a { type discrete [ 2 ] { x, y }; }
variable b { type discrete [ 3 ] { <5, 5-12, 12+ }; }
variable c { type discrete [ 2 ] { x, y }; }
probability ( c | a, b ) {
  (x, <5) 0.1, 0.9; (y, <5) 0.2, 0.8; (x, 5-12) 0.3, 0.7;
  (y, 5-12) 0.4, 0.6; (x, 12+) 1, 0; (y, 12+) 5e-1, 0.5;
}
probability ( a ) { table 0.25, 0.75; }
probability ( b ) { table 0.333, 0.333, 0.333; }
"""


def is_plain(text):
    if (plain := plain_network(text.encode())) is not None:
        assert plain == bif.reader._read_fully(text.encode(), Reading())
    return plain is not None


def test_rows_go_by_their_labels():
    assert is_plain(PLAIN)
    table = plain_network(PLAIN.encode())["c"].distribution
    assert table.probabilities[..., 0].tolist() == [[0.1, 0.3, 1], [0.2, 0.4, 0.5]]
    assert not (table.probabilities.flags.writeable or table.marks.flags.writeable)


def test_tables_may_stand_between_variables():
    more = "variable d { type discrete [ 2 ] { x, y }; }\n"
    table = "probability ( d | a ) { (x) 0.1, 0.9; (y) 0.2, 0.8; }\n"
    assert is_plain(PLAIN + more + table)
    assert not is_plain(PLAIN + table + more)


@given(networks(max_size=6, max_parents=3, min_states=1, max_states=4))
def test_our_own_files_are_plain_but_for_their_properties(net):
    assert is_plain(re.sub(r"(?m)^ *property .*\n", "", bif.dumps(net).decode()))


@settings(max_examples=600)
@given(
    st.integers(0, len(PLAIN)),
    st.integers(0, 12),
    st.sampled_from(["", *'(){}[];,|" 0-ax', "],[", "(x, <5) 0, 1;", "table 1, 0;", "NaN"]),
)
def test_damage_is_never_read_differently(at, lost, added):
    is_plain(PLAIN[:at] + added + PLAIN[at + lost :])


@pytest.mark.parametrize("name", ["child", "hepar2", "water", "munin1"])
def test_the_repository_is_plain(shared, name):
    assert is_plain(read_bytes(shared / "networks" / f"{name}.bif.gz").decode())


@given(networks(max_size=8, max_parents=3), st.randoms())
def test_the_shortcuts_give_the_usual_nodes_and_order(net, random):
    nodes = [Node.bare(node.name, node.states, node.parents, node.distribution) for node in net]
    assert nodes == [Node(node.name, node.states, node.parents, node.distribution) for node in net]
    random.shuffle(nodes)
    usual = TopologicalSorter({node.name: node.parents for node in nodes}).static_order()
    assert Network(nodes).order == tuple(usual)


def test_finely_rounded_rows_are_rescaled_as_by_the_full_reader():
    assert is_plain(PLAIN.replace("0.333, 0.333, 0.333", "0.33333, 0.33333, 0.33333"))
