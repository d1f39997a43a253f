"""How the saved cases and checks of two versions differ."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pgmstudio.analysis.checks.claims import claim
from pgmstudio.analysis.versions.changes import Change, How
from pgmstudio.analysis.versions.renames import Renames
from pgmstudio.model import Check, Findings, Network
from pgmstudio.model.findings import describe


def changed_cases(renames: Renames, new: Network) -> Iterator[Change]:
    old = renames.network
    before, after = ({case.name: case for case in net.cases} for net in (old, new))
    for name in after | before:
        change = partial(Change, "case", subject=f"Case “{name}”", what="case")
        was, now = before.get(name), after.get(name)
        if name in renames.cases:
            yield change(How.RENAMED, old=renames.cases[name], new=name)
        earlier, later = was.findings if was else {}, now.findings if now else {}
        lost, gained = _own(old, earlier, later), _own(new, later, earlier)
        if was is None or now is None:
            yield change(How.ADDED if was is None else How.REMOVED, old=lost, new=gained)
            continue
        if earlier != later:
            yield change(How.CHANGED, what="findings", old=lost, new=gained)
        if was.description != now.description:
            yield change(How.CHANGED, what="description", old=was.description, new=now.description)


def changed_checks(old: Network, new: Network) -> Iterator[Change]:
    """A check that differs only in its range, or in being broken by an edit, is the same check."""
    change = partial(Change, "check", subject="Checks", what="check")
    gone = [check for check in old.checks if check not in new.checks]
    for check in (each for each in new.checks if each not in old.checks):
        if (was := next((each for each in gone if _gist(each) == _gist(check)), None)) is None:
            yield change(How.ADDED, new=claim(new, check))
        else:
            gone.remove(was)
            yield change(How.CHANGED, old=_worded(old, was), new=_worded(new, check))
    yield from (change(How.REMOVED, old=claim(old, check)) for check in gone)


def _own(net: Network, findings: Findings, others: Findings) -> str:
    return "; ".join(describe(net[name], each) for name, each in findings.items() if others.get(name) != each)


def _gist(check: Check) -> Check:
    return replace(check, low=0, high=1, broken="")


def _worded(net: Network, check: Check) -> str:
    return f"{claim(net, check)} {check.broken}".rstrip()
