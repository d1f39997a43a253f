"""How a node's numbers differ between two versions, with parents and states lined up by name."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pgmstudio.analysis.versions.changes import Change, How
from pgmstudio.analysis.versions.kinds import changed_effects, changed_settings
from pgmstudio.analysis.wording.figures import same, side_by_side
from pgmstudio.model import Floats, Network
from pgmstudio.model.kinds import Additive
from pgmstudio.notation import counted

#: Nothing is spread over more cells than this, or than a few times what a table of the node has already.
_CELLS = 2**16

#: For each parent, the states that rows are compared for.
Axes = dict[str, tuple[str, ...]]


def changed_numbers(old: Network, new: Network, name: str, listed: int | None) -> Iterator[Change]:
    """A version that lacks a parent is taken to give the same row for all of that parent's states."""
    was, now = old[name], new[name]
    axes = {p: (new if p in now.parents else old)[p].states for p in (*now.parents, *was.parents)}
    same_axes = (was.states, was.parents) == (now.states, now.parents) and all(
        old[parent].states == states for parent, states in axes.items()
    )
    if same_axes and was.distribution == now.distribution:
        return
    states = tuple(dict.fromkeys((*now.states, *was.states)))
    yield from changed_settings(was, now)
    kinds = was.distribution, now.distribution
    held = [math.prod(kind.shape) for kind in kinds if not isinstance(kind, Additive)]
    cells = max(len(states) * math.prod(map(len, axes.values())), math.prod(was.distribution.shape))
    small = cells <= max(_CELLS, 8 * max(held, default=0))
    if not held and type(kinds[0]) is type(kinds[1]):
        rows = list(_rows(old, new, name, axes, states, listed)) if small else []
        # Other weights can give the same table, as when a regression's reference state is another.
        if rows or not small:
            yield from list(changed_effects(old, new, name)) or rows
    elif small:
        yield from _rows(old, new, name, axes, states, listed)
    else:
        yield Change("distribution", How.CHANGED, now.label, "rows too many to compare", node=name)


def _rows(
    old: Network, new: Network, name: str, axes: Axes, states: Sequence[str], listed: int | None
) -> Iterator[Change]:
    was, now = old[name], new[name]
    before, after = (_spread(net, name, axes, states) for net in (old, new))
    changed = np.flatnonzero(~same(before, after).all(axis=1))
    moves = np.nan_to_num(np.abs(before[changed] - after[changed]).max(axis=1), nan=1)
    shown = np.sort(changed[np.argsort(-moves, kind="stable")[:listed]])
    sizes = [len(each) for each in axes.values()]
    change = partial(Change, "row", subject=now.label, node=name)
    for row in shown.tolist():
        given = zip(axes.items(), np.unravel_index(row, sizes), strict=True)
        where = ", ".join(f"{(new if p in new else old)[p].label} = {each[at]}" for (p, each), at in given)
        is_new = math.isnan(before[row, 0])
        earlier = {} if is_new else _numbers(before[row], states, was.states)
        later = _numbers(after[row], states, now.states)
        texts = side_by_side(earlier, later)
        yield change(
            How.ADDED if is_new else How.CHANGED,
            what=f"row for {where}" if where else "probabilities",
            old=texts[0],
            new=texts[1],
            row=row // math.prod(sizes[len(now.parents) :]),
            old_numbers=earlier or None,
            new_numbers=later,
        )
    unlisted = np.isnan(before[np.setdiff1d(changed, shown), 0])
    for how, count in ((How.CHANGED, int((~unlisted).sum())), (How.ADDED, int(unlisted.sum()))):
        if count:
            yield change(how, what=counted(count, "more row"), count=count)


def _numbers(row: Floats, states: Sequence[str], own: Sequence[str]) -> dict[str, float]:
    return {state: number for state, number in zip(states, row.tolist(), strict=True) if state in own}


def _spread(net: Network, name: str, axes: Axes, states: Sequence[str]) -> Floats:
    """The node's rows for these axes: 0 for a state that it lacks, and NaN for one that a parent lacks."""
    node = net[name]
    values = _taken(node.distribution.expanded().probabilities, len(node.parents), node.states, states, 0)
    for axis, parent in enumerate(node.parents):
        values = _taken(values, axis, net[parent].states, axes[parent], math.nan)
    values = values.transpose(*(node.parents.index(p) for p in axes if p in node.parents), len(node.parents))
    values = np.expand_dims(values, [axis for axis, parent in enumerate(axes) if parent not in node.parents])
    return np.broadcast_to(values, (*map(len, axes.values()), len(states))).reshape(-1, len(states))


def _taken(values: Floats, axis: int, own: Sequence[str], wanted: Sequence[str], missing: float) -> Floats:
    if own == wanted:
        return values
    places = {state: place for place, state in enumerate(own)}
    order = np.array([places.get(state, -1) for state in wanted])
    taken = values.take(order, axis)
    np.moveaxis(taken, axis, 0)[order < 0] = missing
    return taken
