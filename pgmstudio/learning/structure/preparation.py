"""From a table as people keep it to the nodes of a network."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import polars as pl

from pgmstudio.data import Data, Dataset, column_numbers, nodes_from_columns
from pgmstudio.data.columns import assign
from pgmstudio.data.matching import dash_notes, gap_notes
from pgmstudio.data.new_nodes import INTERVALS, MAX_STATES, are_slips
from pgmstudio.data.numbers import NumberReader, unread
from pgmstudio.data.spelling import squeezed
from pgmstudio.data.values import Coder
from pgmstudio.errors import StudioError, TooLarge, UnclearColumn, suggest
from pgmstudio.learning.counting import count
from pgmstudio.model import Network, Node
from pgmstudio.model.observations import MISSING, Observations
from pgmstudio.notation import quoted
from pgmstudio.progress import Progress, unwatched

_IDENTIFIER = "It identifies rows, and says nothing about other cases."
_NAMES = "It identifies people or things by their names, which say nothing about other cases."
_AS_ASKED = "Ignored as asked."
_NAMED_AS_IDENTIFIER = re.compile(r"(?i:(\b|_)(id|idnum|identifier|mrn|serial)(\b|_))|[a-z]I[dD]$")
_NAMED_AS_PERSON = re.compile(r"(?i)name|patient|person")
#: Whatever stands under these tells who someone is, however few the values.
_NAMED_AS_PERSONAL = re.compile(
    r"(?i)((first|last|full|given|family|sur|fore)[ _]?name"
    r"|(patient|person|subject|participant|client|customer)('?s)?[ _]?(name|id|no|number|#)"
    r"|mrn|ssn|nhs[ _]?(no|number)|dob|date[ _]of[ _]birth|birth[ _]?date)\W*"
)
_NAMED_AS_STAFF = re.compile(
    r"(?i)((doctor|physician|clinician|surgeon|nurse|technician|engineer|mechanic|inspector|operator|staff)"
    r"('?s)?([ _]?name)?"
    r"|(seen|done|checked|signed|entered|logged|reported|recorded|repaired|fixed)[ _]?by)\W*"
)
_NAMED_AS_REMARKS = re.compile(r"(?i)(\w+[ _])?(notes|comments?|remarks?|memo)\W*|note")
_PERSON = re.compile(r"\b(Dr|Mr|Mrs|Ms|Miss|Prof)\b\.? ?[A-Z]|\w@\w+\.\w")
_DATE = r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|\p{L}{3,9})[-/. ](\d{4}|\d\d))([ T]\d.*)?$"
#: With fewer rows, values may all differ, or two columns agree, by chance.
_ROWS_TO_IDENTIFY, _ROWS_TO_REPEAT = 5, 20
_MANY_VALUES = 20
#: “abnromal” is this much like “abnormal”, and “normal” is not.
_ALIKE = 0.87


@dataclass(frozen=True)
class Prepared:
    """`network` has a node for each column in use, and no arcs. `dataset` ignores the other columns."""

    network: Network
    dataset: Dataset
    #: By column, why it makes no node.
    left_aside: Mapping[str, str]
    #: What reading passed over, and how numbers became states.
    notes: tuple[str, ...]
    #: On dashes and sentinels, which make a wrong model if they are misread.
    warnings: tuple[str, ...]


def prepare(data: Data, ignore: Iterable[str] = (), progress: Progress = unwatched) -> Prepared:
    """The nodes that a table's columns make. A column that the choices give a node is never left aside."""
    dataset = Dataset.of(data)
    dataset.check_header()
    choices, columns = dataset.choices, dataset.frame.columns
    # What made no node before is tried again, as its values may have been settled since.
    asked = {name: node for name, node in choices.columns.items() if node or name not in choices.aside}
    choices = replace(choices, columns=asked)
    if choices.counts is None:
        choices = choices.with_counts(next((name for name in columns if squeezed(name) == "numcases"), None))
    for column in ignore:
        choices = choices.with_column(column, None)
    for column in (*choices.columns, *(name for name, _ in choices.values), *filter(None, [choices.counts])):
        if column not in columns:
            raise StudioError(f"There is no column “{column}”.{suggest(column, columns)}")
    dataset = dataset.with_choices(choices)
    nodes, left_aside = {}, {}
    for done, column in enumerate(name for name in columns if name != choices.counts):
        progress(done / len(columns))
        made = _node_or_reason(dataset, column) if choices.columns.get(column, column) else _AS_ASKED
        if isinstance(made, Node):
            nodes[column] = replace(made, name=choices.columns.get(column) or column)
        else:
            left_aside[column] = made
    if not nodes:
        reasons = "".join(f" “{column}”: {reason}" for column, reason in list(left_aside.items())[:5])
        raise StudioError(f"No column can be learned from.{reasons}")
    _refuse_likely_counts(dataset, nodes)
    network = Network(tuple(nodes.values()), title=Path(dataset.name).stem)
    used = {column: node.name for column, node in nodes.items()}
    aside = frozenset(column for column, reason in left_aside.items() if reason != _AS_ASKED)
    matched = replace(choices, columns={**dict.fromkeys(left_aside), **used}, aside=aside)
    notes = list(dataset.notes)
    if choices.counts:
        notes.append(f"The column “{choices.counts}” says how many cases each row stands for.")
    if cut := [node.name for node in network if node.intervals]:
        notes.append(
            f"Numbers were cut into up to {INTERVALS} intervals, with as nearly equal numbers of rows as "
            f"ties allow: {quoted(cut)}."
        )
    warnings = (*dash_notes(network), *gap_notes(network, dataset, used))
    return Prepared(network, dataset.with_choices(matched), left_aside, (*notes,), warnings)


def repeated_columns(net: Network, observations: Observations) -> Iterator[str]:
    """A sentence for each set of nodes whose columns are the same but for the names of their values."""
    if observations.cases < _ROWS_TO_REPEAT:
        return
    alike: dict[int, list[str]] = {}
    for node, codes in zip(net, observations.codes, strict=True):
        states, firsts = np.unique(codes, return_index=True)
        if (states >= 0).sum() > 1:
            first_row = np.full(len(node.states) + 1, -1)
            first_row[states[states >= 0]] = firsts[states >= 0]
            alike.setdefault(hash(first_row[codes].tobytes()), []).append(node.label)
    for labels in alike.values():
        if len(labels) > 1:
            yield (
                f"These columns repeat one another: {quoted(labels)}. Each gives the others away, so ignore "
                "all but one."
            )


def lone_values(net: Network, observations: Observations) -> Iterator[str]:
    """A slip of the keyboard makes a state of its own, which only its rarity gives away."""
    if observations.cases < _ROWS_TO_REPEAT:
        return
    tallies = count(observations, [len(node.states) for node in net], [(at,) for at in range(len(net))])
    lone = [
        f"{node.label} = {state}"
        for node, tally in zip(net, tallies, strict=True)
        for state, cases in zip(node.states, tally, strict=True)
        if cases == 1 and not (node.intervals or state.isdigit())
    ]
    if lone:
        yield f"Seen in only one case, so check that they are not slips: {quoted(lone)}."
    for node, tally in zip(net, tallies, strict=True):
        words = {state: cases for state, cases in zip(node.states, tally, strict=True) if state.isalpha()}
        for state, cases in words.items():
            common = [other for other in words if words[other] > 10 * cases > 10]
            for other in get_close_matches(state, common, 1, _ALIKE):
                yield f"In “{node.label}”, “{state}” is a state of its own. Is it a slip for “{other}”?"


def _node_or_reason(dataset: Dataset, column: str) -> Node | str:
    if column not in dataset.choices.columns and _NAMED_AS_PERSONAL.fullmatch(column.strip()):
        return "It identifies people, whose names or numbers would be saved with the model."
    try:
        [node] = nodes_from_columns(Network(), dataset, [column])
    except TooLarge:
        return _fault_of_text(dataset, column) or f"It is text with more than {MAX_STATES} different values."
    except StudioError:
        # Numbers that could be read in two ways are for the user to settle, and this says so.
        column_numbers(dataset, column)
        return "It has no values."
    if column in dataset.choices.columns:
        return node
    if len(node.states) == 1:
        gaps = (Coder(node, dataset, column)(dataset.cells(column)) == MISSING).any()
        advice = " If a gap means “no”, write that in." if gaps else ""
        return f"It is constant: its only value is “{node.states[0]}”.{advice}"
    if node.intervals:
        return _IDENTIFIER if _numbers_identify(dataset, column) else node
    if reason := _fault_of_privacy(column, node.states):
        return reason
    if len(node.states) >= _ROWS_TO_IDENTIFY and column_numbers(dataset, column) is None:
        return _fault_of_text(dataset, column) or node
    return node


def _fault_of_privacy(column: str, states: tuple[str, ...]) -> str:
    """States are saved with the model, so even a few names must not become states unasked."""
    # Codes, and “yes” and “no”, name nobody.
    worded = any(re.search(r"(?i)\b(?!true|false)[^\W\d]{4}", state) for state in states)
    if worded and _NAMED_AS_REMARKS.fullmatch(column.strip()):
        return "It is free text, which would be saved with the model."
    if worded and _NAMED_AS_PERSON.fullmatch(column.strip()):
        return _NAMES
    if (worded and _NAMED_AS_STAFF.fullmatch(column.strip())) or any(map(_PERSON.search, states)):
        return "It holds people's names, which would be saved with the model."
    return ""


def _numbers_identify(dataset: Dataset, column: str) -> bool:
    numbers = column_numbers(dataset, column)
    assert numbers is not None
    values = numbers.drop_nulls().to_numpy()
    if (values != values.round()).any():
        return False
    if _NAMED_AS_IDENTIFIER.search(column):
        return True
    # Measurements this dense, or this many in rising order, would have ties.
    steps = np.diff(np.sort(values))
    dense = np.median(steps) == 1 and (len(values) >= _MANY_VALUES or steps.max() == 1)
    return bool(steps.all() and (dense or (len(values) > MAX_STATES and (np.diff(values) > 0).all())))


def _fault_of_text(dataset: Dataset, column: str) -> str:
    texts = dataset.cells(column).cast(pl.String).drop_nulls()
    distinct = texts.unique(maintain_order=True)
    numbers = NumberReader(dataset, column)(distinct)
    strays = distinct.filter(unread(dataset, distinct, numbers))
    if are_slips(strays, numbers.count()):
        return f"It holds numbers, but also {quoted(strays, 3)}. Correct that, or read it as missing."
    if _NAMED_AS_PERSON.fullmatch(column.strip()):
        return _NAMES
    if distinct.str.contains(_DATE).all():
        return "It holds dates. Work out a number from them, such as an age, to use it."
    if dataset.choices.counts:
        return ""
    if len(distinct) == len(texts):
        return _IDENTIFIER
    if len(distinct) > _MANY_VALUES and (
        2 * len(distinct) > len(texts) or _NAMED_AS_IDENTIFIER.search(column)
    ):
        return f"It is free text or a label: {len(distinct):,} different values in {len(texts):,} rows."
    return ""


def _refuse_likely_counts(dataset: Dataset, nodes: Mapping[str, Node]) -> None:
    """A table of counts has a heading that says so, and a row for each combination of the other columns."""
    for column, doubt in assign(Network(), dataset).doubts.items():
        if column in nodes and column not in dataset.choices.columns and len(nodes) > 1:
            others = [name for name in nodes if name != column]
            if (
                not any(nodes[name].intervals for name in others)
                and column_numbers(dataset, column) is not None
                and dataset.frame[others].is_unique().all()
            ):
                raise UnclearColumn(f"{doubt} If it is a node, choose each column's node.")
