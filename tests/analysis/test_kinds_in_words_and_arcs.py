"""Kinds in the strength of influence, in the model report and on the clipboard."""

from dataclasses import replace

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.analysis.sensitivity.influence import influence
from pgmstudio.model import Network, Node, Table, edits

YES_NO = ("yes", "no")


def root(name, chance, **more):
    return Node(name, YES_NO, (), Table([chance, 1 - chance]), **more)


def small(gate):
    linked = Node("b", YES_NO, ("a",), Table([[0.9, 0.1], [0.2, 0.8]]))
    return Network((root("a", 0.3), linked, root("c", 0.1), Node("e", YES_NO, ("a", "b", "c"), gate)))


@pytest.mark.parametrize("make", [pgm.Gate.noisy_or, pgm.Gate.noisy_and])
@pytest.mark.parametrize(("strengths", "leak"), [([0.8, 0.3, 0], 0.1), ([1, 1, 0.5], 0), ([1, 0.2, 0.5], 1)])
def test_a_gates_influence_is_that_of_its_table(make, strengths, leak):
    net = small(make(strengths, leak))
    assert influence(pgm.compile(net)) == pytest.approx(influence(pgm.compile(edits.to_table(net, "e"))))


def test_forty_causes_are_weighed_without_a_table():
    causes = [root(f"c{index}", 0.1) for index in range(40)]
    effect = Node("e", YES_NO, tuple(node.name for node in causes), pgm.Gate.noisy_or([0.5] * 40, 0.2))
    strengths = influence(pgm.compile(Network((*causes, effect))))
    assert list(strengths.values()) == pytest.approx([0.5 * 0.8 * 0.95**39] * 40)


def test_the_report_gives_what_the_expert_typed():
    net = small(pgm.Gate.noisy_or([0.8, 0.37, 0], 0.1))
    rule = Node("f", YES_NO, ("a", "c"), pgm.Formula("a and not c"))
    part = Node("p", YES_NO, (), pgm.Component.of(2e-6, 720, failed=0))
    page = pgm.model_report(replace(net, nodes=(*net.nodes, rule, part)))
    for words in ("Effect of b = yes", "yes 37%", "Leak", "a and not c", "720 hours", "2e-06"):
        assert words in page
    assert "Effect of c" not in page


def test_a_pasted_formula_still_reads_its_parents_title():
    rule = Node("f", YES_NO, ("a",), pgm.Formula('not "Main pump"'))
    net = Network((root("a", 0.3, title="Main pump"), rule))
    copy = edits.paste(net, edits.copy_nodes(net, ["f"], lambda _: np.array([0.3, 0.7]))).nodes[-1]
    assert (copy.distribution.text, copy.distribution.kept, copy.distribution.mark) == (
        'not "Main pump"',
        None,
        0,
    )
