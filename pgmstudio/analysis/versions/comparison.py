"""Lists what differs between two versions of a model. The drawing is no part of that."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import zip_longest
from typing import Any

from pgmstudio.analysis.versions.changes import Change, Difference, How
from pgmstudio.analysis.versions.numbers import changed_numbers
from pgmstudio.analysis.versions.renames import Renames, follow_renames
from pgmstudio.analysis.versions.saved import changed_cases, changed_checks
from pgmstudio.formats.extras import carried
from pgmstudio.model import Network, Node
from pgmstudio.model.intervals import wording
from pgmstudio.progress import Progress, unwatched

#: The most rows of one table that are listed, unless the caller says otherwise.
LISTED_ROWS = 50
#: How many characters of a carried part are shown.
_SHOWN = 80

_TEXTS: dict[str, Callable[[Any], str]] = {
    "title": lambda owner: owner.title,
    "description": lambda owner: owner.description,
    "source": lambda owner: owner.source,
}
_DETAILS: dict[str, Callable[[Node], str]] = {
    **_TEXTS,
    "role": lambda node: node.role or "",
    "fault states": lambda node: ", ".join(sorted(node.faults)),
    "cost": lambda node: "" if node.cost is None else f"{node.cost:.12g}",
    "advice": lambda node: "; ".join(
        f"{state} from {100 * each.threshold:.10g}%: {each.message}"
        for state, each in sorted(node.advice.items())
    ),
    "unit": lambda node: node.unit,
    "intervals": lambda node: "; ".join(
        f"{state}: {wording(each)}"
        for state, each in sorted(zip(node.states, node.intervals, strict=False))
        if each
    ),
    "labels of states": lambda node: _by_state(node.state_titles),
    "values of states": lambda node: _by_state(node.state_values),
    "decision": lambda node: "yes" * node.decision,
    "submodel": lambda node: node.verbatim.get(carried.WITHIN, ""),
    "locked": lambda node: {None: "", True: "yes", False: "no"}[node.locked],
}


def compare(
    old: Network, new: Network, rows: int | None = LISTED_ROWS, progress: Progress = unwatched
) -> Difference:
    """Of each table, the `rows` that moved most are listed and the rest counted. None lists them all."""
    for net in (old, new):
        net.require_plain("Comparing versions", "Only tables of probabilities are compared.")
    renames = follow_renames(old, new)
    old = renames.network
    changes = [*_details(_TEXTS, old, new, "The model"), *_carried(old, new, "The model")]
    for done, node in enumerate(new):
        progress(done / len(new))
        if node.name in old:
            changes += _names(renames, node)
            changes += _arcs(old, new, node.name)
            changes += changed_numbers(old, new, node.name, rows)
            changes += _details(_DETAILS, old[node.name], node, node.label, node.name)
            changes += _carried(old[node.name], node, node.label, node.name)
        else:
            changes.append(Change("node", How.ADDED, node.label, "node", "", _states(node), node.name))
            changes += _arcs(old, new, node.name)
    for node in old:
        if node.name not in new:
            changes.append(Change("node", How.REMOVED, node.label, "node", _states(node), "", node.name))
            changes += _arcs(old, new, node.name)
    return Difference((*changes, *changed_cases(renames, new), *changed_checks(old, new)))


def _names(renames: Renames, node: Node) -> Iterator[Change]:
    change = partial(Change, subject=node.label, node=node.name)
    if node.name in renames.nodes:
        yield change("node", How.RENAMED, what="node", old=renames.nodes[node.name], new=node.name)
    for now, was in renames.states.get(node.name, {}).items():
        yield change("state", How.RENAMED, what="state", old=was, new=now)
    before = renames.network[node.name].states
    yield from (change("state", How.ADDED, what="state", new=s) for s in node.states if s not in before)
    yield from (change("state", How.REMOVED, what="state", old=s) for s in before if s not in node.states)


def _arcs(old: Network, new: Network, child: str) -> Iterator[Change]:
    """The changes among the arcs into a node."""

    def parents(net: Network, name: str) -> tuple[str, ...]:
        return net[name].parents if name in net else ()

    def label(name: str) -> str:
        return (new if name in new else old)[name].label

    for parent in dict.fromkeys((*parents(new, child), *parents(old, child))):
        was, now = parent in parents(old, child), parent in parents(new, child)
        change = partial(Change, "arc", subject=label(child), what="arc", node=child, arc=(parent, child))
        text = f"{label(parent)} → {label(child)}"
        if now and child in parents(old, parent):
            yield change(How.REVERSED, old=f"{label(child)} → {label(parent)}", new=text)
        elif now and not was:
            yield change(How.ADDED, new=text)
        elif not now and child not in parents(new, parent):
            yield change(How.REMOVED, old=text)


def _details(
    details: Mapping[str, Callable[[Any], str]],
    old: object,
    new: object,
    subject: str,
    node: str | None = None,
) -> Iterator[Change]:
    for what, read in details.items():
        if read(old) != read(new):
            yield Change("detail", How.CHANGED, subject, what, str(read(old)), str(read(new)), node)


def _carried(
    old: carried.Owner, new: carried.Owner, subject: str, node: str | None = None
) -> Iterator[Change]:
    """Utilities, equations and the like, which no answer here depends on but their own program's do."""
    before, after = carried.contents(old), carried.contents(new)
    for what in before | after:
        if (was := before.get(what, "")) != (now := after.get(what, "")):
            how = How.CHANGED if was and now else How.ADDED if now else How.REMOVED
            yield Change("detail", how, subject, what, *_where_they_differ(was, now), node)


def _where_they_differ(was: str, now: str) -> tuple[str, str]:
    first = next((at for at, (one, other) in enumerate(zip_longest(was, now)) if one != other), 0)
    start = max(0, first - _SHOWN // 4)
    old, new = (
        "…" * bool(start) + text[start : start + _SHOWN] + "…" * (len(text) > start + _SHOWN)
        for text in (was, now)
    )
    return old, new


def _by_state(values: Mapping[str, object]) -> str:
    return "; ".join(f"{state}: {values[state]}" for state in sorted(values))


def _states(node: Node) -> str:
    return ", ".join(node.states)
