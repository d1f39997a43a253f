"""Moving a node through an order, while each node keeps good parents among those before it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgmstudio.inference.jit import any_int, entry, inlined, kernel
from pgmstudio.learning.structure.packing import Ints, Packed
from pgmstudio.learning.structure.score_kernels import score_additions
from pgmstudio.model import Floats

# About how many rows are counted before a kernel returns, so that its caller can report or stop.
_WORK_AT_ONCE = 50_000_000


class Ordering(NamedTuple):
    """An order of the nodes, and a graph that agrees with it. A node has the first `counts` of `parents`."""

    order: Ints
    place: Ints
    counts: Ints
    parents: Ints
    scores: Floats


class Walk(NamedTuple):
    """What a search over orders works with. Matrices have axes `(child, parent)`."""

    now: Ordering
    saved: Ordering
    by_name: Ints
    candidate: NDArray[np.bool_]
    required: NDArray[np.bool_]
    max_parents: int
    max_cells: int
    tolerance: float
    #: Nodes that may have a better place, because a family of theirs has changed.
    waiting: NDArray[np.bool_]
    kept: Ints
    extras: Ints
    found: Floats


@kernel
def _copy(source: Ordering, target: Ordering) -> None:
    for node in range(len(source.order)):
        target.order[node], target.place[node] = source.order[node], source.place[node]
        target.counts[node], target.scores[node] = source.counts[node], source.scores[node]
        for index in range(source.counts[node]):
            target.parents[node, index] = source.parents[node, index]


@kernel
def _position(now: Ordering, child: int, parent: int) -> int:
    """Where the node stands among the child's parents, or -1."""
    found = -1
    for index in range(now.counts[child]):
        if now.parents[child, index] == parent:
            found = index
    return found


@kernel
def _drop(now: Ordering, child: int, index: int) -> None:
    now.counts[child] -= 1
    now.parents[child, index] = now.parents[child, now.counts[child]]


@kernel
def _choose_parents(data: Packed, walk: Walk, child: int, newcomer: int) -> None:
    """Grows and shrinks the child's parents for as long as that helps.

    If only one node is new before the child, nothing can help unless adding it or swapping it in does.
    """
    now, nobody = walk.now, len(walk.by_name)
    while True:
        best, dropped, added = now.scores[child], -1, -1
        for drop in range(-1, now.counts[child]):
            if drop >= 0 and walk.required[child, now.parents[child, drop]]:
                continue
            kept, cells = 0, float(data.rows.sizes[child])
            for index in range(now.counts[child]):
                if index != drop:
                    walk.kept[kept] = now.parents[child, index]
                    cells *= data.rows.sizes[walk.kept[kept]]
                    kept += 1
            walk.extras[0], extras = nobody, 1
            room = walk.max_cells / cells if kept < walk.max_parents else 0.0
            if newcomer >= 0:
                walk.extras[0], extras = newcomer, int(data.rows.sizes[newcomer] <= room)
            elif drop < 0:
                for node in walk.by_name:
                    free = walk.candidate[child, node] and now.place[node] < now.place[child]
                    if free and data.rows.sizes[node] <= room and _position(now, child, node) < 0:
                        walk.extras[extras] = node
                        extras += 1
            score_additions(data, child, walk.kept[:kept], walk.extras[:extras], walk.found)
            for index in range(extras):
                if walk.found[index] > best + walk.tolerance:
                    best, dropped, added = walk.found[index], drop, walk.extras[index]
        if added < 0:
            return
        now.scores[child], newcomer = best, -1
        if dropped >= 0:
            _drop(now, child, dropped)
        if added != nobody:
            now.parents[child, now.counts[child]] = added
            now.counts[child] += 1


@inlined
def _choose_afresh(data: Packed, walk: Walk, child: int) -> None:
    """Many stand-in parents make any further one too dear, even the one that they stand in for."""
    for index in range(walk.now.counts[child] - 1, -1, -1):
        if not walk.required[child, walk.now.parents[child, index]]:
            _drop(walk.now, child, index)
    walk.now.scores[child] = -np.inf
    _choose_parents(data, walk, child, any_int(-1))


@kernel
def _slide(data: Packed, walk: Walk, node: int, goal: int) -> tuple[float, int]:
    """Moves the node to a place, or up to a required arc. Returns the best gain on the way, and where."""
    now = walk.now
    gain, best, best_place = 0.0, 0.0, any_int(now.place[node])
    while now.place[node] != goal:
        left = now.place[node] - (1 if goal < now.place[node] else 0)
        first, second = any_int(now.order[left]), any_int(now.order[left + 1])
        if walk.required[second, first]:
            break
        now.order[left], now.order[left + 1] = second, first
        now.place[second], now.place[first] = left, left + 1
        before = now.scores[first] + now.scores[second]
        index = _position(now, second, first)
        if index >= 0:
            _drop(now, second, index)
            now.scores[second] = -np.inf
            _choose_parents(data, walk, second, any_int(-1))
        if walk.candidate[first, second]:
            _choose_parents(data, walk, first, second)
        gain += now.scores[first] + now.scores[second] - before
        if gain > best + walk.tolerance:
            best, best_place = gain, now.place[node]
    return best, best_place


@kernel
def _wake_changed(walk: Walk) -> None:
    for child in range(len(walk.waiting)):
        if abs(walk.now.scores[child] - walk.saved.scores[child]) > walk.tolerance:
            walk.waiting[child] = True
            for state in (walk.now, walk.saved):
                for parent in state.parents[child, : state.counts[child]]:
                    walk.waiting[parent] = True


@entry
def advance(data: Packed, walk: Walk, pushes: Ints, turns: Ints) -> bool:
    """Pushes nodes to places, and then moves each waiting node in turn to its best place.

    A push is a node, a place, and whether its parents are then chosen afresh. Returns whether none is left
    waiting. If not, it is to be called again.
    """
    _copy(walk.now, walk.saved)
    for push in range(len(pushes)):
        _slide(data, walk, any_int(pushes[push, 0]), any_int(pushes[push, 1]))
    for push in range(len(pushes)):
        if pushes[push, 2]:
            _choose_afresh(data, walk, any_int(pushes[push, 0]))
    _wake_changed(walk)
    pause, settled = data.work[0] + _WORK_AT_ONCE, False
    while not settled:
        settled = True
        for node in turns:
            if not walk.waiting[node]:
                continue
            if data.work[0] > pause:
                return False
            data.work[0] += 500 * len(turns)
            _copy(walk.now, walk.saved)
            best, best_place = 0.0, -1
            for end in (0, len(turns) - 1):
                gain, place = _slide(data, walk, any_int(node), end)
                _copy(walk.saved, walk.now)
                if gain > best + walk.tolerance:
                    best, best_place = gain, place
            if best_place >= 0:
                _slide(data, walk, any_int(node), any_int(best_place))
                _wake_changed(walk)
                settled = False
            walk.waiting[node] = False
    return True
