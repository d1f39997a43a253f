"""Finding a table's header: below any titles, above any row of units, and perhaps not there at all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from math import prod

from pgmstudio.data.grid import NUMBER, Notes, kind_of_value
from pgmstudio.data.spelling import folded
from pgmstudio.errors import FileError
from pgmstudio.model.edits import unused_name
from pgmstudio.notation import counted

Row = Sequence[str]
Rows = Sequence[Row]

HEAD_ROWS = 200
#: The subject of the note which says that the first row could be a case as well as a header.
DOUBT = "doubt"

_WIDE_TITLES = 4
_OF_A_TITLE = re.compile(r"^\d+$|\d[-./]\d+[-./]\d|:( |$)")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
_UNIT = re.compile(
    r"(in )?(%|‰|° ?[cf]?|deg(rees?)? ?[cf]?|[\w^*×%°]+ ?/ ?[^\W\d]\S*"
    r"|[kmcdnμ]?([glmsvawnj]|mol|pa|hz|bar)[23]?"
    r"|(year|yr|month|week|day|hour|hr|minute|min|second|sec|point|unit|lb)s?"
    r"|[yhdk]|mm ?hg|cm ?h2o|[br]pm|psi|db|k?wh|nm|ppm|iu|kcal|ft|in|percent)"
)
#: With fewer values below it, a column does not show what is usual in it.
_ENOUGH = 5


@dataclass(frozen=True)
class Header:
    """`names` has None for a column without a name. The cases begin at the row numbered `end`."""

    names: tuple[str | None, ...]
    end: int

    @property
    def columns(self) -> list[str]:
        taken = set(filter(None, self.names))
        return [name or unused_name(f"Column {at + 1}", taken) for at, name in enumerate(self.names)]

    @property
    def unnamed(self) -> list[str]:
        return [column for column, name in zip(self.columns, self.names, strict=True) if not name]


def find_header(cells: Rows, notes: Notes) -> Header:
    """The header is the first row that reaches across the table. Most titles are narrower."""
    rows = {number: [cell.strip() for cell in row] for number, row in enumerate(cells)}
    filled = {number: [at for at, cell in enumerate(row) if cell] for number, row in rows.items() if any(row)}
    if not filled:
        raise FileError("The file is empty.")
    widest = max(map(len, filled.values()))
    wide = [number for number, used in filled.items() if 2 * len(used) > widest or len(used) == 1 <= used[0]]
    usage = Counter(at for number in wide for at in filled[number])
    edge = max((at for at, uses in usage.items() if 2 * uses > len(wide)), default=0)
    top = next(number for number in wide if filled[number][-1] >= edge)
    top = _below_wide_titles({number: rows[number] for number in filled if number >= top}, notes)
    above, later = [number for number in filled if number < top], [n for n in filled if n > top]
    first, below = rows[top], [rows[number] for number in later]
    like_a_case = [bool(NUMBER.fullmatch(cell)) or cell in held for cell, held in _over(first, below)]
    if above and above[-1] in wide and 2 * sum(like_a_case) > len(like_a_case):
        raise FileError(
            f"Line {above[-1] + 1} names {counted(len(filled[above[-1]]), 'column')}, but line {top + 1} "
            f"has {len(filled[top])} values. Name every column, and quote values that hold the separator."
        )
    if above:
        title = _quoted(rows[above[0]], " ")
        notes["title"] = f"Passed over {counted(len(above), 'line')} above the header, from {title}."
    is_case = _is_case(first, below)
    if is_case:
        notes["header"] = "The file has no header, so its columns are named Column 1, Column 2 and so on."
        return Header((None,) * len(first), top)
    if below and _holds_units(below[0], below[1:], any_words=True):
        notes["units"] = f"Passed over the row of units below the header: {_quoted(below[0])}."
        return Header(_distinct(first), later[0] + 1)
    if is_case is None:
        notes[DOUBT] = (
            f"The first row, {_quoted(first)}, is read as the header, but it looks like the values below it. "
            "If it is a case, add a header above it. If not, give the columns names that are not values."
        )
    return Header(_distinct(first), top + 1)


def _quoted(row: Row, between: str = ", ") -> str:
    return f"“{between.join(filter(None, row))[:60]}”"


def _over(row: Row, below: Rows) -> list[tuple[str, list[str]]]:
    """Each cell that is filled, with those that are filled below it."""
    return [
        (cell, [other[at] for other in below if at < len(other) and other[at]])
        for at, cell in enumerate(row)
        if cell
    ]


def _is_word(cell: str) -> bool:
    return kind_of_value(cell) not in ("", "0")


def _is_numeric(cells: Row) -> bool:
    tally = Counter(cells).items()
    return sum(count * ((kind_of_value(cell) == "0") - 4 * _is_word(cell)) for cell, count in tally) > 0


def _is_case(row: Row, below: Rows) -> bool | None:
    """Whether the first row is a case and not a header, or None if it could be either.

    A word that comes again below is likely a value, but a column “Rain” may well hold “Rain” and “Dry”.
    So it takes several such words, or one more sign of a case.
    """
    cells = _over(row, below)
    numbers = [cell for cell, _ in cells if NUMBER.fullmatch(cell)]
    # Files that were joined end to end repeat the whole header.
    differing = _over(row, [other for other in below if other != row])
    values, headings, labels, recurring = [], 0, 0, 0
    for (cell, held), (_, elsewhere) in zip(cells, differing, strict=True):
        tally = Counter(held)
        kinds = set(map(folded, tally))
        if cell in numbers or any(f"{no}{folded(cell)}" in kinds for no in ("no ", "not ", "non-", "no_")):
            continue
        is_unique = len(held) >= _ENOUGH and 2 * len(kinds) > len(held)
        shapes: Counter[str] = Counter()
        for each, count in tally.items():
            shapes[re.sub(r"\d+", "0", each)] += count
        if cell in held or (held and not kind_of_value(cell)):
            values.append(cell)
            recurring += cell in elsewhere or not kind_of_value(cell)
        elif is_unique and 2 * shapes[re.sub(r"\d+", "0", cell)] > len(held):
            labels += 1  # Such as a date, or P17 above P18.
        elif not is_unique or 2 * max(shapes.values()) > len(held) or _is_numeric(held):
            headings += 1
    if headings:
        return recurring >= 4 * headings
    alike = [*values, *numbers]
    holders = Counter(value for _, held in cells for value in set(held))
    shared = any(holders[cell] > 1 for cell in values)
    if len(alike) == len(cells) and (len(set(alike)) < len(alike) or re.search("[.,]", "".join(numbers))):
        return True
    if labels or shared or recurring >= 4 or (recurring and numbers):
        return True
    # Years, or questions' numbers, head their columns in order.
    counting = len(numbers) > 2 and all(b.isdigit() and a == str(int(b) - 1) for a, b in pairwise(numbers))
    repeated = all(cell in held for cell, held in cells)
    return None if values or (numbers and (repeated or not counting)) else False


def _holds_units(row: Row, below: Rows, *, any_words: bool) -> bool:
    """Whether a row has no value of its columns, and has units where they have numbers.

    With `any_words`, two different words above numbers pass for units that are not known here.
    """
    cells = [(folded(cell), held) for cell, held in _over(row, below) if _is_word(cell) and cell.strip("-–—")]
    if not below or "0" in map(kind_of_value, row):
        return False
    if not cells:
        # Dashes for “no unit”. Above words, or if it comes again, a dash is a value.
        dashed = [(cell, held) for cell, held in _over(row, below) if _is_word(cell)]
        return bool(dashed) and all(_is_numeric(held) and cell not in held for cell, held in dashed)
    if any(cell in map(folded, set(held)) for cell, held in cells):
        return False
    if all(_BRACKETED.fullmatch(cell) or _lists_values(cell, held) for cell, held in cells):
        return True
    measures = [(cell, held) for cell, held in cells if _is_numeric(held)]
    known = sum(bool(_UNIT.fullmatch(cell) or _BRACKETED.fullmatch(cell)) for cell, _ in measures)
    words = {cell for cell, held in measures if len(held) >= _ENOUGH and not re.search(r"\d", cell)}
    return 2 * known > len(measures) or (any_words and len(words) > 1)


def _lists_values(cell: str, held: Row) -> bool:
    """As “yes/no” does."""
    parts = {part.strip() for part in cell.split("/")}
    return len(parts) > 1 and parts == {folded(each) for each in held if kind_of_value(each)}


def _below_wide_titles(rows: dict[int, list[str]], notes: Notes) -> int:
    """The header's number: the first row's, unless a row just below it is far too odd to be a case.

    Such a row has only words that its columns never hold again. The share of such words in each column
    gives the chance of that in a case (Good 1953).
    """
    top, *later = rows
    columns = [Counter(filter(None, cells)) for cells in zip_longest(*rows.values(), fillvalue="")]

    def is_odd(at: int, cell: str) -> bool:
        return columns[at][cell] == 1 and _is_word(cell)

    header = top
    for before, number in pairwise([top, *later[:_WIDE_TITLES]]):
        title, names = ([(at, cell) for at, cell in enumerate(rows[n]) if cell] for n in (before, number))
        if 2 * sum(is_odd(*each) for each in title) < len(title):
            break
        if len(names) < len(title) or not all(is_odd(*each) and each[1][0] not in "([" for each in names):
            continue
        cases = [rows[n] for n in later if n > number]
        if _holds_units(rows[number], cases, any_words=False):
            break
        below = [(at, cells) for (at, _), (_, cells) in zip(names, _over(rows[number], cases), strict=True)]
        chance = prod((1 + sum(is_odd(at, c) for c in cells)) / (1 + len(cells)) for at, cells in below)
        titled = number > before + 1 or any(_OF_A_TITLE.search(cell) for _, cell in title)
        # Words above nothing but numbers may as well be their units.
        has_states = any(columns[at][cell] > 1 and _is_word(cell) for at, cells in below for cell in cells)
        if len(names) > 1 and (chance < 0.05 if titled else chance < 0.001 and has_states):
            header = number
            notes.pop(DOUBT, None)
        elif len(names) > 1 and has_states and chance < 0.02 and before == header:
            notes[DOUBT] = (
                f"Line {number + 1}, {_quoted(rows[number])}, is read as a case, but it looks like a second "
                "header. If it is one, keep just one header. If not, move it further down."
            )
    return header


def _distinct(names: Row) -> tuple[str | None, ...]:
    """A name that comes again gets “ (2)”, which matching takes as a rival to the first."""
    # A heading that was wrapped to fit its cell is still one line of text.
    names = [re.sub(r" *[\r\n]\s*", " ", name) for name in names]
    seen: Counter[str] = Counter()
    taken = set(names)
    distinct: list[str | None] = []
    for name in names:
        seen[name] += 1
        if name and seen[name] > 1:
            name = unused_name(f"{name} ({seen[name]})", taken)
            taken.add(name)
        distinct.append(name or None)
    return tuple(distinct)
