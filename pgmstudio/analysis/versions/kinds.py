"""How a distribution that is not a table differs, in the terms in which the expert gave it."""

from collections.abc import Iterator
from functools import partial

from pgmstudio.analysis.versions.changes import Change, How
from pgmstudio.analysis.wording.figures import same, side_by_side
from pgmstudio.analysis.wording.kind_terms import effects, settings
from pgmstudio.model import Network, Node
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.model.kinds.logit import Logit


def changed_settings(was: Node, now: Node) -> Iterator[Change]:
    """The kind itself or, within a kind, what is set once for the whole node."""
    change = partial(Change, "distribution", How.CHANGED, now.label, node=now.name)
    if was.distribution.title != now.distribution.title:
        yield change("kind", was.distribution.title, now.distribution.title)
    shared = set(was.states) & set(now.states)
    before, after = settings(was, shared), settings(now, shared)
    for what in after:
        if before.get(what, after[what]) != after[what]:
            yield change(what, before[what], after[what])


def changed_effects(old: Network, new: Network, name: str) -> Iterator[Change]:
    """Of two additive distributions of one kind, each parent's own effect. This never makes a table."""
    kind = new[name].distribution
    ratios = isinstance(kind, Logit) and kind.ratios
    before, after = effects(old, name, ratios), effects(new, name, ratios)
    for source in after.rows | before.rows:
        earlier, later = before.rows.get(source, before.neutral), after.rows.get(source, after.neutral)
        states = [state for state in later if state in earlier]
        if same([earlier[state] for state in states], [later[state] for state in states]).all():
            continue
        what = after.base_name
        if source is not None:
            what = f"{after.block_name} {(new if source[0] in new else old)[source[0]].label} = {source[1]}"
        texts = side_by_side(earlier, later, chances=isinstance(kind, Gate))
        yield Change(
            "number", How.CHANGED, new[name].label, what, *texts, name, old_numbers=earlier, new_numbers=later
        )
