"""What a person should be told about a fit."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from pgmstudio.learning.parameters.priors import is_fittable
from pgmstudio.learning.parameters.repeats import Repeat
from pgmstudio.learning.parameters.results import Fit
from pgmstudio.model import Table
from pgmstudio.notation import counted, listed, quoted

MOST_LISTED = 8


def fit_notes(
    fit: Fit,
    hidden: Collection[str],
    earlier: Collection[str],
    held: Collection[str],
    unlocked: Collection[str],
    repeat: Repeat,
) -> Iterator[str]:
    """`earlier` tables added to their counts, `held` ones had these data, `unlocked` ones were forgotten."""

    named = partial(_named, fit)

    if fit.impossible_rows:
        yield f"Left out, as the model calls them impossible: {_rows(fit.impossible_rows)}."
    if fit.overruling_rows:
        yield f"Counted, though a 0 in an unlocked table ruled them out: {_rows(fit.overruling_rows)}."
    if not fit.converged:
        yield f"EM had not settled after {counted(len(fit.trace), 'iteration')}, so numbers may be off."
    if repeat is Repeat.YES:
        yield "These cases were fitted before, and have not been counted twice."
    elif repeat is Repeat.PERHAPS:
        yield "These cases were added, but look like some fitted before. If they are the same, fit afresh."
    if held:
        yield f"Left alone, as they hold these cases already: {named(held)}. Fit afresh to redo them."
    if earlier:
        yield f"The cases were added to those that {counted(len(earlier), 'table')} had counted earlier."
    if unlocked:
        yield f"Fitted afresh though locked, as their numbers came from earlier data: {named(unlocked)}."
    if locked := [node.name for node in fit.nodes if node.locked and is_fittable(fit.network[node.name])]:
        yield f"Locked, and so not fitted: {named(locked)}."
    unreached = [node for node in fit.nodes if not (node.locked or node.fitted)]
    if kept := [node.name for node in unreached if node.new is node.old]:
        yield f"Left alone, as the data say nothing about them: {named(kept)}."
    if emptied := [node.name for node in unreached if node.new is not node.old]:
        yield f"Back to placeholders, as these data say nothing about them: {named(emptied)}."
    if empty := {
        n.name: len(n.rows_without_data) for n in fit.nodes if n.fitted and len(n.rows_without_data)
    }:
        rows = counted(sum(empty.values()), "table row")
        yield f"Marked for review, for want of data: {rows} in {named(empty)}."
    if drafts := [
        n.name for n in fit.nodes if n.fitted and isinstance(n.new, Table) and n.new.drafts is not None
    ]:
        yield f"Draft rows still cover fitted numbers in {named(drafts)}. Finish or discard them."
    if hidden:
        yield f"Never seen: {named(hidden)}. Data cannot tell which hidden state is which, so check that."
    if untold := [node.name for node in fit.nodes if node.fitted and node.untold_rows]:
        yield f"Some rows may be far off, as nothing shows that the data settle them: {named(untold)}."
    filled = [node.new for node in fit.nodes if node.approximate and isinstance(node.new, Table)]
    if any(table.worth is None for table in filled):
        yield "Gaps were filled by EM. Intervals are rough: they go by the cases without gaps alone."
    elif fit.trace:
        yield "Gaps were filled by EM. Intervals allow for that, and are approximate."


def kind_notes(fit: Fit, without_em: Collection[str]) -> Iterator[str]:
    if fixed := [node.name for node in fit.network if not is_fittable(node)]:
        yield f"Left alone, as their kind is not fitted to data: {_named(fit, fixed)}."
    if kinds := [node.name for node in fit.nodes if node.fitted and not isinstance(node.new, Table)]:
        why = "as only tables keep earlier cases or take your prior"
        yield f"Fitted to these data alone, {why}: {_named(fit, kinds)}."
    if without_em:
        yield f"Too large for EM, so only cases that show all its parents counted: {_named(fit, without_em)}."


def _named(fit: Fit, names: Collection[str]) -> str:
    return quoted(sorted(fit.network[name].label for name in names), MOST_LISTED)


def _rows(rows: Sequence[int]) -> str:
    numbers = listed((f"{row + 1}" for row in rows), MOST_LISTED, ", ")
    return f"{counted(len(rows), 'row')} of data (number {numbers})"
