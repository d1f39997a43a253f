"""Counts that an expert typed are a prior, which no fit forgets."""

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.formats import native
from pgmstudio.learning.validation.validating import refitting
from pgmstudio.model import Mark, Network, Node, Table, edits, entry
from pgmstudio.model.observations import Observations


def expert():
    table = entry.with_counts(Table.placeholder((2, 2)), 0, np.array([12.0, 68.0]))
    cause = Node("Cause", ("yes", "no"), (), Table([0.5, 0.5]))
    return Network((cause, Node("Sign", ("yes", "no"), ("Cause",), table)))


def cases(yes, no):
    """So many with the cause, and three without."""
    return Observations(np.array([[0] * (yes + no) + [1] * 3, [0] * yes + [1] * no + [0] * 3], np.int8))


def test_fitting_afresh_starts_from_typed_counts_even_after_a_fit_and_a_save():
    assert not expert()["Sign"].distribution.fitted
    first = pgm.fit(expert(), cases(10, 10), prior=0, afresh=True).network
    assert first.tables["Sign"].rows[0, 0] == pytest.approx(22 / 100)
    reopened = native.loads(native.dumps(first))
    assert reopened == first
    second = pgm.fit(reopened, cases(1, 39), prior=0, afresh=True).network
    assert second.tables["Sign"].rows[0, 0] == pytest.approx(13 / 120)
    assert second.tables["Sign"].without_data() == expert().tables["Sign"]


def test_each_fold_of_a_cross_validation_starts_from_typed_counts():
    fitted = pgm.fit(expert(), cases(0, 40)).network
    fold = refitting(prior=0)(fitted, cases(10, 10), lambda _: None)
    assert fold.tables["Sign"].rows[0, 0] == pytest.approx(22 / 100)


def test_typed_counts_follow_edits_and_go_with_their_row():
    net = edits.add_arc(edits.add_node(expert(), "Other"), "Other", "Sign")
    table = net.tables["Sign"].with_state_order([1, 0]).with_new_state().with_new_parent_state(0)
    assert not table.fitted and table.stated[0, 1].tolist() == [34, 6, 0]
    assert not table.without_parent(0, np.ones(3)).fitted
    retyped = expert().tables["Sign"].with_rows([0], [0.3, 0.7])
    assert retyped.stated is None and retyped.marks.flat[0] == Mark.NONE
