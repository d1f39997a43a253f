"""On the very first start, Python runs the kernels' own source."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.inference import interpreting
from pgmstudio.inference.trees import joining, propagation
from tests.inference.test_engine import assert_beliefs_or_a_minimal_clash
from tests.networks import networks


@pytest.fixture(scope="module", autouse=True)
def nothing_cached():
    with patch("pgmstudio.inference.jit.is_cached", return_value=False):
        yield


def as_at_first():
    kernels = (joining.join_all, propagation.propagate_lean)
    fresh = [interpreting.Prompt(kernel._kernel) for kernel in kernels]
    return patch.object(joining, "join_all", fresh[0]), patch.object(propagation, "propagate_lean", fresh[1])


@settings(max_examples=15)
@given(networks(max_size=7, max_parents=3, min_states=1, max_states=3, zeros=0.3), st.integers(0, 2**32))
def test_interpreted_kernels_match_enumeration(net, seed):
    trees, queries = as_at_first()
    with trees, queries as lean, patch.object(interpreting, "_MOST_INTERPRETED", 10**6):
        assert_beliefs_or_a_minimal_clash(net, seed)
        assert lean in interpreting.uncompiled
    interpreting.uncompiled.clear()


@pytest.mark.parametrize("improved", [False, True])
def test_compiling_follows_the_first_answers_and_changes_none(improved):
    trees, queries = as_at_first()
    with trees, queries as lean:
        net = pgm.load("alarm")
        engine, findings = pgm.compile(net), {net.names[-1]: net.nodes[-1].states[0]}
        first = engine.query(findings)
        assert lean in interpreting.uncompiled and engine.improvable
        if improved:
            engine.improve()
            assert not engine.improvable
        later = [engine.query(findings) for _ in range(1 if improved else 3)][-1]
        assert lean not in interpreting.uncompiled
    interpreting.uncompiled.clear()
    for name in net.names:
        np.testing.assert_allclose(first.vector(name), later.vector(name), rtol=1e-12)
