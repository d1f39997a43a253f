"""CSV and its kin, Netica's case files among them. Long files are read in blocks, and never mapped."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO, StringIO
from itertools import chain, islice
from pathlib import Path

import polars as pl

from pgmstudio.data import grid
from pgmstudio.data.header import HEAD_ROWS, find_header
from pgmstudio.data.kinds import extension
from pgmstudio.data.repeats import without_repeated_header
from pgmstudio.errors import FileError
from pgmstudio.notation import counted
from pgmstudio.storage.reading import decoded, read_bytes

BLOCK_BYTES = 8 * 2**20
_LINES_IN_A_CELL = 1000
# In order of preference: a comma may also be a decimal mark.
_SEPARATORS = "\t;|,"
_PREAMBLE = re.compile(r'(?:(?://|# |"?sep=."?(?=\r?\n)).*\n|\r?\n)*')
_GUARD = f"^'({grid.FORMULA})"


def read(path: Path, notes: grid.Notes, skips: list[int]) -> Iterator[tuple[pl.DataFrame, float]]:
    blocks = _blocks(path)
    first, done = next(blocks, (b"", 1))
    text = first.decode()
    # Comments become empty lines, which keeps the lines' numbers.
    comments = found[0] if (found := _PREAMBLE.match(text)) else ""
    text = "\n" * comments.count("\n") + text[len(comments) :]
    lines = list(islice(StringIO(text[: 2**21]), 5 * HEAD_ROWS))
    separator = _separator(lines, extension(path))
    head, ends = _head(lines, separator)
    header = find_header([list(map(_unguarded, row)) for row in head], notes)
    line = ends[header.end - 1] if header.end else 0
    body = text[sum(map(len, lines[:line])) :].encode()
    names = header.columns
    needed = max((at + 1 for at, name in enumerate(header.names) if name), default=1)
    kept: list[str] = []
    cases = 0
    for block, fraction in chain([(body, done)], blocks):
        breaks = block.count(b"\n")
        frame = _regular(block, separator, names)
        if frame is None:
            frame = _irregular(block.decode(), separator, names, needed, line, notes)
        frame = without_repeated_header(frame, header, notes)
        rows = grid.without_empty_rows(frame, skips, cases)
        cases += rows.height
        grid.note_empty_rows(len(skips), notes)
        if done == 1:  # Only a file of one block has all that a total adds up.
            rows = grid.without_total_row(rows, notes)
        used = grid.without_spare_columns(rows, header.unnamed).columns
        kept = kept or used
        if late := [name for name in used if name not in kept]:
            raise FileError(f"{late[0]} has values after line {line:,}, but no name. Name it in the header.")
        line += breaks
        yield _plain(rows[kept], block), fraction


def _blocks(path: Path) -> Iterator[tuple[bytes, float]]:
    """Whole rows in UTF-8, each block with the fraction of the file that is done."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(2**16)
        file.seek(0)
        # Compressed files, UTF-16 and lines that end in a lone CR cannot be cut at a byte for “new line”.
        whole = size <= BLOCK_BYTES or b"\0" in start or b"\n" not in start
        content = b""
        if whole:
            content = decoded(read_bytes(path)).encode()
            if b"\0" in content:
                raise FileError("The file is not a table of text.")
            content = content if b"\n" in content else content.replace(b"\r", b"\n")
            size = len(content)
        source = BytesIO(content) if whole else file
        while block := source.read(BLOCK_BYTES) + source.readline(BLOCK_BYTES):
            parts = [block]
            quotes = block.count(b'"') if b'"' in block else 0
            while quotes % 2 and len(parts) < _LINES_IN_A_CELL:
                parts.append(source.readline(BLOCK_BYTES))
                quotes += parts[-1].count(b'"')
            block = b"".join(parts)
            if source.tell() < size and not block.endswith(b"\n"):
                raise FileError(f"A line is longer than the limit of {BLOCK_BYTES // 2**20} MB.")
            yield block if whole or block.isascii() else decoded(block).encode(), source.tell() / size


def _head(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each ends."""
    reader = csv.reader(_spaced(lines, separator), delimiter=separator, skipinitialspace=True)
    rows, ends = [], []
    with suppress(csv.Error):  # Reading the body names the fault.
        for row in islice(reader, HEAD_ROWS):
            rows.append(row)
            ends.append(reader.line_num)
    return rows, ends


def _spaced(lines: list[str], separator: str) -> list[str]:
    """Where spaces separate, so do tabs, and any number of them counts as one."""
    return [line.replace("\t", " ").strip() + "\n" for line in lines] if separator == " " else lines


def _separator(lines: list[str], suffix: str) -> str:
    """The one that, outside quotation marks, cuts most rows into the same number of cells."""
    bare = re.sub(r'"[^"]*"', "x", "".join(lines))
    rows = [row for row in bare.splitlines() if row.strip()][:HEAD_ROWS]

    def agreement(separator: str) -> int:
        cuts = Counter(row.count(separator) for row in rows if separator in row)
        return max(cuts.values()) if cuts.total() >= min(3, len(rows) / 2 + 0.1) else 0

    if not rows:
        return ","
    if suffix == ".cas" and "," not in rows[0]:
        return " "
    one_heading = len(rows) > 1 and not any(separator in rows[0] for separator in _SEPARATORS)
    if one_heading and all(re.fullmatch(r"-?\d+(,\d+)?", row.strip()) for row in rows[1:]):
        return ";"  # Its commas are decimal marks.
    for other in "\t;":
        # Decimal commas must not outvote the separator where rows differ in length.
        if all(other in row for row in rows if "," in row):
            rows = [re.sub(r"(?<=\d),(?=\d)", ".", row) for row in rows]
    best = max(_SEPARATORS, key=agreement)
    spaced = suffix in (".txt", ".dat", ".data") and all(len(row.split()) > 1 for row in rows)
    return best if agreement(best) else " " if spaced else ","


def _regular(block: bytes, separator: str, names: list[str]) -> pl.DataFrame | None:
    """The quick way, or None if the block needs a closer look."""
    mark = separator.encode()
    if separator == " " or (b'"' in block and mark + b' "' in block):
        return None
    try:
        schema = dict.fromkeys(names, pl.String)
        frame = pl.read_csv(block, has_header=False, separator=separator, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    # polars fills short rows without a word.
    if frame[names[-1]].has_nulls() and block.count(mark) != frame.height * (len(names) - 1):
        return None
    return frame


def _irregular(
    text: str, separator: str, names: list[str], needed: int, before: int, notes: grid.Notes
) -> pl.DataFrame:
    lines = _spaced(StringIO(text, newline="").readlines(), separator)
    padded = separator == " " or f'{separator} "' in text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=not padded)
    rows: list[list[str | None]] = []
    width, start = len(names), 0
    #: The line on which each short row starts, and its cells.
    short: dict[int, list[str]] = {}

    def refusal(at: int, size: int) -> FileError:
        fix = "Quote values that hold the separator" if size > width else "Add the missing cells"
        return FileError(
            f"Line {before + at + 1:,} has {counted(size, 'value')}, but the header has "
            f"{needed}: “{lines[at].strip()[:60]}”. {fix}, or delete the line."
        )

    try:
        for row in reader:
            cells: list[str | None] = [cell or None for cell in row[:width]]
            if not "".join(row).strip():
                cells = [""] if lines[start].startswith('""') else []
            elif separator == " " and row[0].startswith("//"):
                cells = []
            elif "".join(row[width:]).strip():
                raise refusal(start, len(row))
            elif len(row) < needed:
                short[start] = row
            rows.append(cells + [None] * (width - len(cells)))
            start = reader.line_num
    except csv.Error:
        raise FileError(f"Line {before + start + 1:,} has a quotation mark that is out of place.") from None
    if short:
        # Some programs leave off trailing empty cells. One short row alone is more likely to be damaged.
        habit = separator != " " and (len(short) > 1 or "short" in notes)
        complete = [row for row in rows if row[needed - 1] is not None]
        held = [set(map(grid.kind_of_value, set(cells))) for cells in zip(*complete, strict=True)]
        for at, row in short.items():
            if not habit or _is_stray(row, held):
                raise refusal(at, len(row))
        first = before + min(short) + 1
        notes.setdefault("short", f"Read the cells that short lines lack as empty, from line {first:,}.")
    return pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")


def _is_stray(row: list[str], held: list[set[str]]) -> bool:
    """Whether a value that is new to its column stands alone, as in a footer, or belongs further right."""
    kinds = enumerate(map(grid.kind_of_value, row)) if held else ()
    new = [(at, kind) for at, kind in kinds if kind and kind not in held[at]]
    return any(len(row) == 1 or any(kind in later for later in held[at + 1 :]) for at, kind in new)


def _unguarded(cell: str) -> str:
    return re.sub(_GUARD, r"\1", cell) if cell.startswith("'") else cell


def _plain(frame: pl.DataFrame, block: bytes) -> pl.DataFrame:
    """Without the apostrophes that guard formulas, and with null for empty text."""
    if b"'" in block:
        frame = frame.with_columns(pl.all().str.replace(_GUARD, "$1"))
    return frame.with_columns(pl.all().replace("", None)) if b'"' in block and b'""' in block else frame
