"""Which column is which node, and which holds counts."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from pgmstudio.data.dataset import Dataset
from pgmstudio.data.spelling import folded, squeezed
from pgmstudio.errors import suggest
from pgmstudio.model import Network
from pgmstudio.notation import quoted

_COUNTS = re.compile(r"n|counts?|freq|frequency|cases|(n|no|num|number)(of)?cases|case(count|weight)s?")


@dataclass
class Assignment:
    """`nodes` gives the node of each column that has one, and `doubts` why others need a decision."""

    nodes: dict[str, str] = field(default_factory=dict)
    counts: str | None = None
    doubts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def assign(network: Network, dataset: Dataset) -> Assignment:
    choices, columns = dataset.choices, dataset.frame.columns
    found = Assignment(counts=choices.counts)
    for column in (*choices.columns, *(name for name, _ in choices.values), *filter(None, [choices.counts])):
        if column not in columns:
            found.doubts[column] = f"There is no column “{column}”.{suggest(column, columns)}"
    # A choice lapses when its node is deleted or renamed.
    chosen = {name: node for name, node in choices.columns.items() if node is None or node in network}
    taken = set(chosen.values())
    candidates = _finder(network)
    claims: dict[str, list[str]] = defaultdict(list)
    unmatched = []
    for column in columns:
        if column == choices.counts:
            continue
        if column in chosen:
            nodes = list(filter(None, [chosen[column]]))
        else:
            stem = re.sub(r" \(\d+\)$", "", column)
            nodes = candidates(column) or (candidates(stem) if stem in columns else [])
            nodes = [node for node in nodes if node not in taken]
            if not nodes:
                unmatched.append(column)
        if len(nodes) > 1:
            found.doubts[column] = f"The column “{column}” could be any of {quoted(nodes)}. Choose one."
        elif nodes:
            claims[nodes[0]].append(column)
    for node, rivals in claims.items():
        # The second of two equal headings is no rival once the first is ignored.
        if len(rivals) == 1:
            found.nodes[rivals[0]] = node
        else:
            doubt = f"The columns {quoted(rivals)} all match “{node}”. Ignore all but one."
            found.doubts.update(dict.fromkeys(rivals, doubt))
    _account_for(unmatched, found)
    ignored = [column for column, node in chosen.items() if node is None and column in columns]
    if asked := [column for column in ignored if column not in choices.aside]:
        found.notes.append(f"Ignored as asked: {quoted(asked, None)}.")
    if aside := [column for column in ignored if column in choices.aside]:
        found.notes.append(f"Left aside as unsuitable for a node: {quoted(aside, None)}.")
    if not found.nodes and not found.doubts:
        found.doubts[""] = (
            f"No column matches a node. The columns are {quoted(columns, 6)}. If those are values, the file "
            "needs a header; otherwise choose each column's node, or make nodes of them."
        )
    return found


def _account_for(unmatched: list[str], found: Assignment) -> None:
    ignored = []
    for column in unmatched:
        if found.counts is None and squeezed(column) == "numcases":
            found.counts = column
        elif found.counts is None and _COUNTS.fullmatch(squeezed(column)):
            found.doubts[column] = (
                f"The column “{column}” may say how many cases each row stands for. "
                "Use it as counts or ignore it."
            )
        else:
            ignored.append(column)
    if found.counts is not None:
        found.notes.append(f"The column “{found.counts}” says how many cases each row stands for.")
    if ignored:
        found.notes.append(f"Ignored, as no node matches: {quoted(ignored, None)}.")
    for column in ignored:
        if found.counts is None and re.search(r"(\b|_)(weights?|counts?|freq|total)(\b|_)", folded(column)):
            found.notes.append(f"If “{column}” says how many cases each row stands for, use it as counts.")


def _finder(network: Network) -> Callable[[str], list[str]]:
    """The nodes that a heading fits best: by name before title, and to the letter before loosely."""
    indexes: list[tuple[Callable[[str], str], dict[str, list[str]]]] = []

    def candidates(heading: str) -> list[str]:
        if heading in network:
            return [heading]
        if not indexes:
            for key in (str.strip, folded, squeezed):
                for texts in (network.names, [node.title for node in network]):
                    index = defaultdict(list)
                    for text, name in zip(texts, network.names, strict=True):
                        if text:
                            index[key(text)].append(name)
                    indexes.append((key, index))
        return next((index[key(heading)] for key, index in indexes if key(heading) in index), [])

    return candidates
